// OPTIONS: bufferize-function-boundaries out-params
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12], [21, 22, 23, 24]] -> [[21, 22, 23, 24], [2, 6, 12, 5, 5, 6, 7, 8], [11, 12]]

func.func private @h(%a: tensor<4xi32>) -> tensor<4xi32> {
  return %a : tensor<4xi32>
}
func.func @f(%b: tensor<8xi32>, %d: tensor<2xi32>, %e: tensor<4xi32>) -> (tensor<4xi32>, tensor<8xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %k6 = arith.constant 6 : i32
  %f = call @h(%e) : (tensor<4xi32>) -> tensor<4xi32>
  cf.br ^bb1(%f : tensor<4xi32>)
^bb1(%g: tensor<4xi32>):
  %h = tensor.empty() : tensor<2x4xi32>
  %j = tensor.insert %k6 into %d[%c0] : tensor<2xi32>
  %l = tensor.extract_slice %h[1, 0] [1, 2] [1, 1] : tensor<2x4xi32> to tensor<2xi32>
  %m = tensor.collapse_shape %h [[0, 1]] : tensor<2x4xi32> into tensor<8xi32>
  %n = tensor.extract_slice %b[1] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %o = tensor.insert_slice %j into %n[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %q = tensor.expand_shape %m [[0, 1]] output_shape [4, 2] : tensor<8xi32> into tensor<4x2xi32>
  %r = tensor.insert_slice %l into %q[1, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<4x2xi32>
  %s = tensor.insert_slice %o into %b[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %g, %s, %d : tensor<4xi32>, tensor<8xi32>, tensor<2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 489 in analysis, 287 in storage
// last_write: %a -> %a; %b, %n -> %b; %d -> %d; %e -> %e; %f, %g -> %f; %h, %l, %m, %q -> %h;
//     %j -> %j; %o -> %o; %r -> %r; %s -> %s
// raw_conflict: %d, %d in %j, %d in return 2; %o, %b in %s, %o in %s
// copy_conflict: %d in %j, %d, %d in %j, %d in return 2; %o in %s, %o, %b in %s, %o in %s
// copy_reason: %d in %j, %o in %s -> "conflict"
// out_of_place: %d in %j; %o in %s
// in_place: %a in return 1; %e in %f; %f in br; %h in %l; %h in %m; %b in %n; %j in %o; %n in %o;
//     %m in %q; %l in %r; %q in %r; %b in %s; %g in return 2; %s in return 2; %d in return 2
// alias_set: %a -> %a; %b, %n, %o, %s -> %b; %d -> %d; %e, %f, %g -> %e; %h, %l, %m, %q, %r -> %h;
//     %j -> %j
// equivalent: %a -> %a; %b, %s -> %b; %d -> %d; %e, %f, %g -> %e; %h, %m, %q, %r -> %h; %j -> %j;
//     %l -> %l; %n, %o -> %n
// use_initialized: %d in %j; %o in %s
// use_allocates: %d in %j; %o in %s
// wish: %j in %o, "move", %n in %o; %l in %r, "move", %q in %r; %o in %s, "move", %b in %s;
//     %g in return 2, "target", 0; %s in return 2, "target", 0; %d in return 2, "target", 0
// guest: %j in %o, op %o, end of op %o, %j, %d in %j; %l in %r, op %r, end of op %r, %l, %h;
//     %o in %s, op %s, end of op %s, %o, %o in %s;
//     %g in return 2, return 2, end of return 2, %g, %e;
//     %s in return 2, return 2, end of return 2, %s, %b;
//     %d in return 2, return 2, end of return 2, %d, %d
// blocked: %l in %r, "part", %h in %l; %o in %s, "overlap", 0; %g in return 2, "existing", %e;
//     %g in return 2, "unsure", %g; %s in return 2, "existing", %b; %d in return 2, "existing", %d
// guest_place: %d in %j, %j in %o, "move", %n in %o, 0
// use_copied: %d in %j; %o in %s
// copy: %d in %j, %o in %s -> "operand";
//     %l in %r, %o in %s, %g in return 2, %s in return 2, %d in return 2 -> "move"
// return_turn: %g in return 2, %s in return 2, %d in return 2 -> 0
// lifetime: %h, block 1 of func 2, op %h, %q in %r; %o in %s, block 1 of func 2, op %s, %o in %s
// site_kind: %h, "tensor<2x4xi32>", 0, ""; %o in %s, "tensor<4xi32>", 0, ""
// site_placed: %d in %j, %j in %o, %b
