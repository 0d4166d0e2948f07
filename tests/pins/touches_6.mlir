// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: func.return
// CAPS: transposed=1
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14], [[21, 22], [23, 24]], [31, 32, 33, 34], [41, 42]] -> [2, [84, 88, 92, 96]]

ml_program.global private mutable @g(dense<[1, 2, 3, 4]> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<2x2xi32>, %b: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}, %d: tensor<2x2xi32>, %e: tensor<4xi32>, %f: tensor<2xi32>) -> (i32, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = tensor.empty() : tensor<4xi32>
  %h = memref.alloca() : memref<2x2xi32>
  %j = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %l = linalg.add ins(%b, %e : tensor<4xi32>, tensor<4xi32>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  %m = linalg.transpose ins(%j : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  %n = linalg.transpose ins(%m : tensor<2x2xi32>) outs(%d : tensor<2x2xi32>) permutation = [1, 0]
  bufferization.materialize_in_destination %n in writable %h : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  %o = memref.load %h[%c0, %c1] : memref<2x2xi32>
  %q = linalg.add ins(%l, %l : tensor<4xi32>, tensor<4xi32>) outs(%l : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %n in writable %h : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  ml_program.global_store @g = %q : tensor<4xi32>
  %r = tensor.insert_slice %f into %l[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %s = bufferization.materialize_in_destination %q in %l : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  ml_program.global_store @g = %r : tensor<4xi32>
  return %o, %s : i32, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 411 in analysis, 332 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %j -> %j; %l -> %l;
//     %m -> %m; %n -> %n; %q -> %q; %r -> %r; %s -> %s
// raw_conflict: %l, %l in %q as 2, %l in %r; %r, %l in %s, %r in global_store 2
// copy_conflict: %l in %q as 2, %l, %l in %q as 2, %l in %r;
//     %l in %r, %r, %l in %s, %r in global_store 2
// copy_reason: %a in %m, %d in %n -> "read-only"; %l in %q as 2, %l in %r -> "conflict"
// out_of_place: %a in %m; %d in %n; %l in %q as 2; %l in %r
// in_place: %b in %l; %e in %l; %g in %l; %j in %m; %m in %n; %n in materialize_in_destination 1;
//     %l in %q as 0; %l in %q as 1; %n in materialize_in_destination 2; %q in global_store 1;
//     %f in %r; %q in %s; %l in %s; %r in global_store 2; %s in return
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g, %l, %s -> %g; %j -> %j;
//     %m -> %m; %n -> %n; %q -> %q; %r -> %r
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g, %l, %s -> %g; %j -> %j;
//     %m -> %m; %n -> %n; %q -> %q; %r -> %r
// use_initialized: %l in %r
// value_unbuffered: %g
// use_allocates: %g in %l; %a in %m; %d in %n; %l in %q as 2; %l in %r
// transpose_viewed: %a in %m -> %j in %m
// wish: %n in materialize_in_destination 1, "target", 0;
//     %n in materialize_in_destination 2, "target", 0; %q in global_store 1, "target", 0;
//     %f in %r, "move", %l in %r; %q in %s, "move", %l in %s; %r in global_store 2, "target", 0
// guest: %n in materialize_in_destination 1, materialize_in_destination 1,
//     end of materialize_in_destination 1, %n, %d in %n; %n in materialize_in_destination 2,
//     materialize_in_destination 2, end of materialize_in_destination 2, %n, %d in %n;
//     %q in global_store 1, global_store 1, end of global_store 1, %q, %l in %q as 2;
//     %f in %r, op %r, end of op %r, %f, %f; %q in %s, op %s, end of op %s, %q, %l in %q as 2;
//     %r in global_store 2, global_store 2, end of global_store 2, %r, %l in %r
// blocked: %n in materialize_in_destination 1, "needed", %n in materialize_in_destination 2;
//     %n in materialize_in_destination 2, "busy", end of materialize_in_destination 1 + 1;
//     %q in global_store 1, "needed", %q in %s; %f in %r, "existing", %f;
//     %q in %s, "elsewhere", %q in global_store 1
// guest_place: %l in %r, %r in global_store 2, "target", 0, 0
// use_copied: %l in %r
// copy: %n in materialize_in_destination 1, %n in materialize_in_destination 2,
//     %q in global_store 1, %f in %r, %q in %s -> "move"; %l in %r -> "operand"
// first_escapes: %g in %l
// lifetime: %g in %l, block 0 of func, op %l, %s in return;
//     %d in %n, block 0 of func, op %n, %n in materialize_in_destination 2;
//     %l in %q as 2, block 0 of func, op %q, %q in %s
// site_kind: %g in %l, "tensor<4xi32>", 0, ""; %d in %n, "tensor<2x2xi32>", 0, "";
//     %l in %q as 2, "tensor<4xi32>", 0, ""
// site_destination: %g in %l -> %g
// site_placed: %l in %r, %r in global_store 2, 0
// placed_plainly: %l in %r
