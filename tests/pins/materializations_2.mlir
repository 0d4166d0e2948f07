// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CALL: [[1, 2], 1, [11, 12, 13, 14], 2] -> [[[4, 4], [4, 4]], 13, [2], [13, 14], 13]
// CALL: [[1, 2], 0, [11, 12, 13, 14], 1] -> [[[4, 4], [4, 4]], 12, [2], [12, 13], 12]

func.func @f(%a: tensor<2xi32>, %b: i1, %d: tensor<4xi32>, %e: index) -> (tensor<2x2xi32>, i32, tensor<?xi32>, tensor<2xi32>, i32) {
  %c0 = arith.constant 0 : index
  %f = tensor.extract_slice %a[1] [1] [1] : tensor<2xi32> to tensor<1xi32>
  %g = linalg.add ins(%f, %f : tensor<1xi32>, tensor<1xi32>) outs(%f : tensor<1xi32>) -> tensor<1xi32>
  %h = tensor.insert_slice %g into %a[0] [1] [2] : tensor<1xi32> into tensor<2xi32>
  %j = arith.select %b, %f, %f : tensor<1xi32>
  %l = tensor.extract_slice %d[%e] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %m = tensor.cast %j : tensor<1xi32> to tensor<?xi32>
  %n = tensor.insert_slice %g into %h[1] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %o = bufferization.materialize_in_destination %l in %l : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %q = tensor.insert_slice %l into %d[%e] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.extract %l[%c0] : tensor<2xi32>
  %s = arith.constant dense<2> : tensor<2x2xi32>
  %t = tensor.extract %q[%e] : tensor<4xi32>
  %u = linalg.broadcast ins(%n : tensor<2xi32>) outs(%s : tensor<2x2xi32>) dimensions = [0]
  return %u, %r, %m, %o, %t : tensor<2x2xi32>, i32, tensor<?xi32>, tensor<2xi32>, i32
}

// ---- Written by support.pins ----
// Rows at most: 549 in analysis, 309 in storage
// last_write: %a, %f, %j, %m -> %a; %d, %l -> %d; %g -> %g; %h -> %h; %n -> %n; %o -> %o; %q -> %q;
//     %s -> %s; %u -> %u
// raw_conflict: %a, %f in %g as 2, %f in %j as 1; %a, %f in %g as 2, %f in %j as 2;
//     %d, %l in %o as 1, %l in extract 1; %d, %d in %q, %l in extract 1; %j, %h in %n, %m in return
// copy_conflict: %f in %g as 2, %a, %f in %g as 2, %f in %j as 1;
//     %f in %g as 2, %a, %f in %g as 2, %f in %j as 2; %d in %l, %d, %d in %q, %l in extract 1;
//     %h in %n, %j, %h in %n, %m in return; %l in %o as 1, %d, %l in %o as 1, %l in extract 1
// copy_reason: %f in %g as 2, %d in %l, %h in %n, %l in %o as 1 -> "conflict";
//     %s in %u -> "read-only"
// out_of_place: %f in %g as 2; %d in %l; %h in %n; %l in %o as 1; %s in %u
// in_place: %a in %f; %f in %g as 0; %f in %g as 1; %g in %h; %a in %h; %f in %j as 1;
//     %f in %j as 2; %j in %m; %g in %n; %l in %o as 0; %l in %q; %d in %q; %l in extract 1;
//     %q in extract 2; %n in %u; %u in return; %m in return; %o in return
// alias_set: %a, %f, %h, %j, %m -> %a; %d, %q -> %d; %g -> %g; %l -> %l; %n -> %n; %o -> %o;
//     %s -> %s; %u -> %u
// equivalent: %a, %h -> %a; %d, %q -> %d; %f, %j, %m -> %f; %g -> %g; %l -> %l; %n -> %n; %o -> %o;
//     %s -> %s; %u -> %u
// use_initialized: %d in %l; %h in %n
// use_allocates: %f in %g as 2; %d in %l; %h in %n; %l in %o as 1; %s in %u
// broadcast_delayed: %s in %u, %n in %u, return
// wish: %g in %h, "move", %a in %h; %g in %n, "move", %h in %n;
//     %l in %o as 0, "move", %l in %o as 1; %l in %q, "move", %d in %q
// guest: %g in %h, op %h, end of op %h, %g, %f in %g as 2;
//     %g in %n, op %n, end of op %n, %g, %f in %g as 2;
//     %l in %o as 0, op %o, end of op %o, %l, %d in %l; %l in %q, op %q, end of op %q, %l, %d in %l
// blocked: %g in %h, "needed", %g in %n; %g in %n, "late", end of op %h;
//     %l in %o as 0, "needed", %l in extract 1; %l in %q, "needed", %l in extract 1
// use_copied: %d in %l; %h in %n
// copy: %g in %h, %g in %n, %l in %o as 0, %l in %q -> "move"; %d in %l, %h in %n -> "operand"
// first_escapes: %l in %o as 1; %s in %u
// lifetime: %f in %g as 2, block 0 of func, op %g, %g in %n;
//     %d in %l, block 0 of func, op %l, %l in extract 1; %h in %n, block 0 of func, op %n, return;
//     %l in %o as 1, block 0 of func, op %o, %o in return;
//     %s in %u, block 0 of func, return, %u in return
// site_kind: %f in %g as 2, "tensor<1xi32>", 0, ""; %d in %l, "tensor<2xi32>", 0, "";
//     %h in %n, "tensor<2xi32>", 0, ""; %l in %o as 1, "tensor<2xi32>", 0, "";
//     %s in %u, "tensor<2x2xi32>", 0, ""
