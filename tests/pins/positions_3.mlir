// OPTIONS: allow-unknown-ops
// CALL: [[1, 2], [[11, 12, 13, 14], [15, 16, 17, 18], [19, 20, 21, 22], [23, 24, 25, 26]], [[21, 22], [23, 24]]] -> [[[2, 2], [4, 4]], [[2, 4], [2, 4]], [22, 24, 26, 28, 30, 32, 34, 36, 38, 40, 42, 44, 46, 48, 50, 52]]

func.func @f(%a: tensor<2xi32>, %b: tensor<?x?xi32>, %d: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = linalg.add ins(%a, %a : tensor<2xi32>, tensor<2xi32>) outs(%a : tensor<2xi32>) -> tensor<2xi32>
  %f = tensor.expand_shape %e [[0, 1]] output_shape [2, 1] : tensor<2xi32> into tensor<2x1xi32>
  %g = tensor.concat dim(1) %f, %f : (tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  %h = memref.alloc() : memref<4xi32>
  %j = linalg.broadcast ins(%e : tensor<2xi32>) outs(%d : tensor<2x2xi32>) dimensions = [0]
  %l = tensor.dim %b, %c1 : tensor<?x?xi32>
  %m = bufferization.to_tensor %h restrict writable : memref<4xi32> to tensor<4xi32>
  %n = tensor.dim %b, %c0 : tensor<?x?xi32>
  %o = tensor.empty(%n, %l) : tensor<?x?xi32>
  bufferization.materialize_in_destination %m in restrict writable %h : (tensor<4xi32>, memref<4xi32>) -> ()
  %q = linalg.add ins(%b, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%o : tensor<?x?xi32>) -> tensor<?x?xi32>
  %r = tensor.collapse_shape %q [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %s = tensor.extract_slice %r[1] [2] [1] : tensor<?xi32> to tensor<2xi32>
  %t = tensor.insert_slice %s into %r[1] [2] [1] : tensor<2xi32> into tensor<?xi32>
  return %g, %j, %t : tensor<2x2xi32>, tensor<2x2xi32>, tensor<?xi32>
}

// ---- Written by support.pins ----
// Rows at most: 347 in analysis, 248 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %f -> %e; %g -> %g; %j -> %j; %m -> %m; %o -> %o;
//     %q, %r, %s -> %q; %t -> %t
// copy_reason: %a in %e as 2, %d in %j -> "read-only"
// out_of_place: %a in %e as 2; %d in %j
// in_place: %a in %e as 0; %a in %e as 1; %e in %f; %f in %g as 0; %f in %g as 1; %e in %j;
//     %b in dim 1; %b in dim 2; %m in materialize_in_destination; %b in %q as 0; %b in %q as 1;
//     %o in %q; %q in %r; %r in %s; %s in %t; %r in %t; %g in return; %j in return; %t in return
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e, %f -> %e; %g -> %g; %j -> %j; %m -> %m;
//     %o, %q, %r, %s, %t -> %o
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e, %f -> %e; %g -> %g; %j -> %j; %m -> %m;
//     %o, %q, %r, %t -> %o; %s -> %s
// value_unbuffered: %o
// use_allocates: %a in %e as 2; %d in %j; %o in %q
// wish: %f in %g as 0, "embed", %g; %f in %g as 1, "embed", %g;
//     %m in materialize_in_destination, "target", 0; %s in %t, "move", %r in %t
// guest: %f in %g as 0, op %g, end of op %g, %f, %a in %e as 2;
//     %f in %g as 1, op %g, end of op %g, %f, %a in %e as 2; %m in materialize_in_destination,
//     materialize_in_destination, end of materialize_in_destination, %m, %m;
//     %s in %t, op %t, end of op %t, %s, %o in %q
// blocked: %f in %g as 0, "needed", %e in %j; %f in %g as 1, "needed", %e in %j;
//     %m in materialize_in_destination, "existing", %m; %s in %t, "needed", %t in return;
//     %s in %t, "part", %r in %s; %s in %t, "returned", %t in return;
//     %s in %t, "untracked", %o in %q
// copy: %f in %g as 0, %f in %g as 1 -> "move"
// first_escapes: %g; %d in %j; %o in %q
// lifetime: %a in %e as 2, block 0 of func, op %e, %e in %j;
//     %g, block 0 of func, op %g, %g in return; %d in %j, block 0 of func, op %j, %j in return;
//     %o in %q, block 0 of func, op %q, %t in return
// site_kind: %a in %e as 2, "tensor<2xi32>", 0, ""; %g, "tensor<2x2xi32>", 0, "";
//     %d in %j, "tensor<2x2xi32>", 0, ""; %o in %q, "tensor<?x?xi32>", 1, ""
// site_destination: %o in %q -> %o
