// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14]] -> [[11, 12, 13, 14], [1, 2, 9, 4], [1, 2, 3, 4, 5, 6, 7, 8]]

func.func @h(%a: tensor<4xi32> {tf.aliasing_output = 1 : i64}, %b: tensor<4xi32> {jax.buffer_donor = true}) -> (tensor<4xi32>, tensor<4xi32>) {
  %d = tensor.empty() : tensor<4xi32>
  %e = bufferization.materialize_in_destination %b in %d : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %e, %a : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%f: tensor<8xi32>, %g: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k9 = arith.constant 9 : i32
  %h:2 = call @h(%g, %g) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %j = tensor.extract_slice %f[2] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %l = tensor.insert %k9 into %j[%c0] : tensor<2xi32>
  %m = tensor.extract_slice %f[0] [%c2] [1] : tensor<8xi32> to tensor<?xi32>
  %n = tensor.extract_slice %f[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %o = tensor.extract_slice %n[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %q = tensor.insert_slice %o into %n[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.insert_slice %l into %q[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %s = tensor.insert_slice %m into %f[0] [%c2] [1] : tensor<?xi32> into tensor<8xi32>
  return %h#0, %r, %s : tensor<4xi32>, tensor<4xi32>, tensor<8xi32>
}

// ---- Written by support.pins ----
// Rows at most: 532 in analysis, 319 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %j, %m, %n, %o -> %f; %g -> %g;
//     %h#0 -> %h#0; %h#1 -> %h#1; %l -> %l; %q -> %q; %r -> %r; %s -> %s
// raw_conflict: %f, %j in %l, %n in %q; %f, %j in %l, %f in %s; %f, %n in %q, %m in %s;
//     %g, %g in %h#0 as 0, %g in %h#0 as 1
// copy_conflict: %g in %h#0 as 0, %g, %g in %h#0 as 0, %g in %h#0 as 1;
//     %j in %l, %f, %j in %l, %n in %q; %j in %l, %f, %j in %l, %f in %s;
//     %n in %q, %f, %n in %q, %m in %s
// copy_reason: %g in %h#0 as 0, %j in %l, %n in %q -> "conflict"
// out_of_place: %g in %h#0 as 0; %j in %l; %n in %q
// in_place: %b in %e; %d in %e; %e in return 1; %a in return 1; %g in %h#0 as 1; %f in %j;
//     %f in %m; %f in %n; %n in %o; %o in %q; %l in %r; %q in %r; %m in %s; %f in %s;
//     %h#0 in return 2; %r in return 2; %s in return 2
// alias_set: %a -> %a; %b -> %b; %d, %e -> %d; %f, %j, %m, %n, %o, %s -> %f; %g -> %g;
//     %h#0 -> %h#0; %h#1 -> %h#1; %l -> %l; %q, %r -> %q
// equivalent: %a -> %a; %b -> %b; %d, %e -> %d; %f, %s -> %f; %g -> %g; %h#0 -> %h#0; %h#1 -> %h#1;
//     %j -> %j; %l -> %l; %m -> %m; %n -> %n; %o -> %o; %q, %r -> %q
// use_initialized: %g in %h#0 as 0; %j in %l; %n in %q
// value_unbuffered: %d
// use_allocates: %d in %e; %g in %h#0 as 0; %j in %l; %n in %q
// wish: %b in %e, "move", %d in %e; %a in return 1, "target", %a; %o in %q, "move", %n in %q;
//     %l in %r, "move", %q in %r; %m in %s, "move", %f in %s
// guest: %b in %e, op %e, end of op %e, %b, %b; %a in return 1, return 1, end of return 1, %a, %a;
//     %o in %q, op %q, end of op %q, %o, %f; %l in %r, op %r, end of op %r, %l, %j in %l;
//     %m in %s, op %s, end of op %s, %m, %f
// blocked: %b in %e, "existing", %b; %a in return 1, "existing", %a; %o in %q, "existing", %f;
//     %o in %q, "part", %n in %o; %o in %q, "returned", %s in return 2;
//     %l in %r, "late", end of op %q; %m in %s, "existing", %f; %m in %s, "part", %f in %m;
//     %m in %s, "returned", %s in return 2
// use_copied: %g in %h#0 as 0; %j in %l; %n in %q
// copy: %b in %e, %o in %q, %l in %r -> "move"; %g in %h#0 as 0, %j in %l, %n in %q -> "operand"
// return_turn: %a in return 1 -> 0
// first_escapes: %d in %e; %n in %q
// lifetime: %d in %e, block 0 of func 1, op %e, %e in return 1;
//     %g in %h#0 as 0, block 0 of func 2, op %h#0, %g in %h#0 as 0;
//     %j in %l, block 0 of func 2, op %l, %l in %r;
//     %n in %q, block 0 of func 2, op %q, %r in return 2
// site_kind: %d in %e, "tensor<4xi32>", 0, ""; %g in %h#0 as 0, "tensor<4xi32>", 0, "";
//     %j in %l, "tensor<2xi32>", 0, ""; %n in %q, "tensor<4xi32>", 0, ""
// site_destination: %d in %e -> %d
