// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 2, [11, 12, 13, 14], [21, 22, 23, 24]] -> [[1, 2, 3, 4]]
// CALL: [[1, 2, 3, 4], 1, [11, 12, 13, 14], [21, 22, 23, 24]] -> [[1, 2, 3, 4]]

func.func @h(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 0 : i64}, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  return %b, %a, %a : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
func.func @f(%d: tensor<4xi32>, %e: index, %f: tensor<4xi32>, %g: tensor<4xi32> {tf.aliasing_output = 0 : i64}) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k9 = arith.constant 9 : i32
  %h = arith.constant false
  %j = tensor.extract_slice %f[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %l = tensor.insert_slice %j into %f[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %m = tensor.insert %k9 into %j[%c0] : tensor<2xi32>
  %n:3 = scf.while (%o = %c0, %q = %l, %r = %f) : (index, tensor<4xi32>, tensor<4xi32>) -> (index, tensor<4xi32>, tensor<4xi32>) {
    scf.condition(%h) %c1, %q, %r : index, tensor<4xi32>, tensor<4xi32>
  } do {
  ^bb0(%s: index, %t: tensor<4xi32>, %u: tensor<4xi32>):
    scf.yield %e, %u, %g : index, tensor<4xi32>, tensor<4xi32>
  }
  %v = tensor.insert_slice %j into %f[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %w = tensor.insert_slice %m into %v[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %x:3 = scf.for %y = %n#0 to %c2 step %c1 iter_args(%z = %d, %a2 = %w, %b2 = %d) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %d2:3 = func.call @h(%b2, %l) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
    scf.yield %b2, %d2#2, %d2#1 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %e2 = linalg.copy ins(%x#1 : tensor<4xi32>) outs(%x#0 : tensor<4xi32>) -> tensor<4xi32>
  return %e2 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1389 in analysis, 493 in storage
// last_write: %a -> %a; %b -> %b; %d, %x#0, %x#2, %z, %b2 -> %d;
//     %f, %j, %n#1, %n#2, %q, %r, %t, %u -> %f; %g, %n#1, %n#2, %q, %r, %t, %u -> %g;
//     %l, %n#1, %q, %t -> %l; %m -> %m; %v -> %v; %w, %x#1, %a2 -> %w;
//     %x#0, %x#2, %z, %b2, %d2#1 -> %d2#1; %x#1, %a2, %d2#2 -> %d2#2; %d2#0 -> %d2#0; %e2 -> %e2
// raw_conflict: %f, %j in %m, %j in %v; %f, %j in %m, %f in %v; %l, %f in %v, %l in %d2#0;
//     %x#1, %x#0 in %e2, %x#1 in %e2; %b2, %b2 in %d2#0, %b2 in yield 2
// copy_conflict: %j in %m, %f, %j in %m, %j in %v; %j in %m, %f, %j in %m, %f in %v;
//     %f in %v, %l, %f in %v, %l in %d2#0; %b2 in %d2#0, %b2, %b2 in %d2#0, %b2 in yield 2;
//     %x#0 in %e2, %x#1, %x#0 in %e2, %x#1 in %e2
// copy_reason: %j in %m, %f in %v, %b2 in %d2#0, %x#0 in %e2 -> "conflict"
// out_of_place: %j in %m; %f in %v; %b2 in %d2#0; %x#0 in %e2
// in_place: %b in return 1; %a in return 1 as 1; %a in return 1 as 2; %f in %j; %j in %l; %f in %l;
//     %l in %n#1; %f in %n#1; %q in condition; %r in condition; %u in yield 1; %g in yield 1;
//     %j in %v; %m in %w; %v in %w; %d in %x#0 as 3; %w in %x#0; %d in %x#0 as 5; %l in %d2#0;
//     %b2 in yield 2; %d2#2 in yield 2; %d2#1 in yield 2; %x#1 in %e2; %e2 in return 2
// alias_set: %a -> %a; %b -> %b; %d, %x#0, %x#2, %z, %b2, %d2#1 -> %d;
//     %f, %g, %j, %l, %n#1, %n#2, %q, %r, %t, %u -> %f; %m -> %m; %v, %w, %x#1, %a2, %d2#2 -> %v;
//     %d2#0 -> %d2#0; %e2 -> %e2
// equivalent: %a -> %a; %b -> %b; %d -> %d; %f, %l -> %f; %g -> %g; %j -> %j; %m -> %m;
//     %n#1, %q, %t -> %q; %n#2, %r, %u -> %r; %v, %w -> %v; %x#0 -> %x#0; %x#1 -> %x#1;
//     %x#2 -> %x#2; %z -> %z; %a2 -> %a2; %b2 -> %b2; %d2#0 -> %d2#0; %d2#1 -> %d2#1;
//     %d2#2 -> %d2#2; %e2 -> %e2
// use_initialized: %j in %m; %f in %v; %b2 in %d2#0
// use_allocates: %j in %m; %f in %v; %b2 in %d2#0; %x#0 in %e2
// wish: %b in return 1, "target", %a; %j in %l, "move", %f in %l; %j in %v, "move", %f in %v;
//     %m in %w, "move", %v in %w; %x#1 in %e2, "move", %x#0 in %e2; %e2 in return 2, "target", %g
// guest: %b in return 1, return 1, end of return 1, %b, %b; %j in %l, op %l, end of op %l, %j, %f;
//     %j in %v, op %v, end of op %v, %j, %f; %m in %w, op %w, end of op %w, %m, %j in %m;
//     %x#1 in %e2, op %e2, end of op %e2, %x#1, %f in %v;
//     %e2 in return 2, return 2, end of return 2, %e2, %x#0 in %e2
// blocked: %b in return 1, "existing", %b; %j in %l, "escapes", %l in %n#1;
//     %j in %l, "escapes", %u in yield 1; %j in %l, "existing", %f; %j in %l, "part", %f in %j;
//     %j in %v, "escapes", %l in %n#1; %j in %v, "escapes", %u in yield 1;
//     %j in %v, "existing", %f; %j in %v, "part", %f in %j; %x#1 in %e2, "unsure", %x#1;
//     %e2 in return 2, "busy", %e2 in return 2
// guest_place: %j in %m, %m in %w, "move", %v in %w, 0
// use_copied: %j in %m; %f in %v; %b2 in %d2#0
// copy: %b in return 1, %j in %l, %j in %v, %x#1 in %e2, %e2 in return 2 -> "move";
//     %a in return 1 as 1, %a in return 1 as 2 -> "staging";
//     %j in %m, %f in %v, %b2 in %d2#0 -> "operand"
// return_turn: %b in return 1 -> 8; %e2 in return 2 -> 0
// staged: %a in return 1 as 1, %a in return 1 as 2 -> %b in return 1
// first_escapes: %b2 in %d2#0
// lifetime: %f in %v, block 0 of func 2, op %m, %x#1 in %e2;
//     %b2 in %d2#0, block 0 of op %x#0, op %d2#0, %b2 in %d2#0;
//     %x#0 in %e2, block 0 of func 2, op %e2, %e2 in return 2
// site_kind: %f in %v, "tensor<4xi32>", 0, ""; %b2 in %d2#0, "tensor<4xi32>", 0, "";
//     %x#0 in %e2, "tensor<4xi32>", 0, ""
// site_placed: %j in %m, %m in %w, %f in %v
// placed_plainly: %j in %m
