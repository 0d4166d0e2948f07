// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 2, [11, 12]] -> [[1, 8, 22, 24]]
// CALL: [[1, 2, 3, 4], 1, [11, 12]] -> [[1, 22, 24, 12]]

func.func @f(%a: tensor<4xi32>, %b: index, %d: tensor<2xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %k8 = arith.constant 8 : i32
  %e = tensor.extract_slice %a[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %f = tensor.insert %k8 into %e[%c1] : tensor<2xi32>
  %g = tensor.insert %k8 into %f[%c1] : tensor<2xi32>
  %h = tensor.insert_slice %g into %a[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %j = tensor.insert_slice %d into %h[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %l = tensor.extract_slice %j[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %m = tensor.extract_slice %j[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = tensor.insert_slice %l into %j[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %o = linalg.add ins(%d, %d : tensor<2xi32>, tensor<2xi32>) outs(%f : tensor<2xi32>) -> tensor<2xi32>
  %q = tensor.insert_slice %m into %n[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %q in writable %r : (tensor<4xi32>, memref<4xi32>) -> ()
  %s = bufferization.to_tensor %r restrict : memref<4xi32> to tensor<4xi32>
  %t = tensor.insert_slice %o into %s[%b] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %t : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 596 in analysis, 332 in storage
// last_write: %a, %e -> %a; %d -> %d; %f -> %f; %g -> %g; %h -> %h; %j, %l, %m -> %j; %n -> %n;
//     %o -> %o; %q -> %q; %s -> %s; %t -> %t
// raw_conflict: %j, %j in %n, %m in %q; %n, %f in %o, %n in %q
// copy_conflict: %j in %m, %j, %j in %n, %m in %q; %f in %o, %n, %f in %o, %n in %q
// copy_reason: %j in %m, %f in %o -> "conflict"; %s in %t -> "read-only"
// out_of_place: %j in %m; %f in %o; %s in %t
// in_place: %a in %e; %e in %f; %f in %g; %g in %h; %a in %h; %d in %j; %h in %j; %j in %l;
//     %l in %n; %j in %n; %d in %o as 0; %d in %o as 1; %m in %q; %n in %q;
//     %q in materialize_in_destination; %o in %t; %t in return
// alias_set: %a, %e, %f, %g, %h, %j, %l, %n, %q -> %a; %d -> %d; %m -> %m; %o -> %o; %s -> %s;
//     %t -> %t
// equivalent: %a, %h, %j, %n, %q -> %a; %d -> %d; %e, %f, %g -> %e; %l -> %l; %m -> %m; %o -> %o;
//     %s -> %s; %t -> %t
// use_initialized: %j in %m; %s in %t
// use_allocates: %j in %m; %f in %o; %s in %t
// wish: %g in %h, "move", %a in %h; %d in %j, "move", %h in %j; %l in %n, "move", %j in %n;
//     %m in %q, "move", %n in %q; %q in materialize_in_destination, "target", 0;
//     %o in %t, "move", %s in %t
// guest: %g in %h, op %h, end of op %h, %g, %a; %d in %j, op %j, end of op %j, %d, %d;
//     %l in %n, op %n, end of op %n, %l, %a; %m in %q, op %q, end of op %q, %m, %j in %m;
//     %q in materialize_in_destination, materialize_in_destination,
//     end of materialize_in_destination, %q, %a; %o in %t, op %t, end of op %t, %o, %f in %o
// blocked: %g in %h, "existing", %a; %g in %h, "part", %a in %e; %d in %j, "existing", %d;
//     %l in %n, "existing", %a; %l in %n, "part", %j in %l; %m in %q, "busy", %l in %n;
//     %q in materialize_in_destination, "existing", %a; %o in %t, "late", end of op %s
// use_copied: %j in %m; %s in %t
// copy:
//     %g in %h, %d in %j, %l in %n, %m in %q, %q in materialize_in_destination, %o in %t -> "move";
//     %j in %m, %s in %t -> "operand"
// first_escapes: %s in %t
// lifetime: %j in %m, block 0 of func, op %m, %m in %q; %f in %o, block 0 of func, op %o, %o in %t;
//     %s in %t, block 0 of func, op %t, %t in return
// site_kind: %j in %m, "tensor<2xi32>", 0, ""; %f in %o, "tensor<2xi32>", 0, "";
//     %s in %t, "tensor<4xi32>", 0, ""
