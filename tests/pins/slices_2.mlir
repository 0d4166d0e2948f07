// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14], 2, [21, 22, 23, 24], [[31, 32, 33, 34], [35, 36, 37, 38], [39, 40, 41, 42], [43, 44, 45, 46]]] -> [[1, 2, 3, 4, 5, 6, 7, 8], [13, 14], [11, 13], [[33], [37], [41], [45]]]
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14], 1, [21, 22, 23, 24], [[31, 32, 33, 34], [35, 36, 37, 38], [39, 40, 41, 42], [43, 44, 45, 46]]] -> [[1, 2, 3, 4, 5, 6, 7, 8], [12, 13], [11], [[32], [36], [40], [44]]]

func.func @h(%a: tensor<4xi32>, %b: tensor<4xi32> {tf.aliasing_output = 2 : i64}) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  return %b, %a, %b : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
func.func @f(%d: tensor<8xi32>, %e: tensor<4xi32>, %f: index, %g: tensor<4xi32>, %h: tensor<4x4xi32>) -> (tensor<8xi32>, tensor<?xi32>, tensor<?xi32>, tensor<4x1xi32>) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %j:2 = scf.execute_region -> (tensor<4x1xi32>, tensor<4x4xi32>) {
    %l = tensor.extract_slice %h[0, %f] [4, 1] [1, 1] : tensor<4x4xi32> to tensor<4x1xi32>
    %m = tensor.insert_slice %l into %h[0, %f] [4, 1] [1, 1] : tensor<4x1xi32> into tensor<4x4xi32>
    scf.yield %l, %m : tensor<4x1xi32>, tensor<4x4xi32>
  }
  %n = tensor.extract_slice %e[%f] [%c2] [1] : tensor<4xi32> to tensor<?xi32>
  %o = tensor.extract_slice %e[0] [%f] [2] : tensor<4xi32> to tensor<?xi32>
  %q:4 = scf.for %r = %f to %c3 step %c3 iter_args(%s = %g, %t = %e, %u = %e, %v = %d) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<8xi32>) {
    %w:3 = func.call @h(%g, %t) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
    scf.yield %w#1, %w#2, %w#0, %v : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<8xi32>
  }
  return %q#3, %n, %o, %j#0 : tensor<8xi32>, tensor<?xi32>, tensor<?xi32>, tensor<4x1xi32>
}

// ---- Written by support.pins ----
// Rows at most: 963 in analysis, 394 in storage
// last_write: %a -> %a; %b -> %b; %d, %q#3, %v -> %d; %e, %n, %o, %q#1, %q#2, %t, %u -> %e;
//     %g, %q#0, %s -> %g; %h, %j#0, %l -> %h; %j#1, %m -> %m; %q#0, %s, %w#1 -> %w#1;
//     %q#1, %t, %w#2 -> %w#2; %q#2, %u, %w#0 -> %w#0
// raw_conflict: %e, %e in %q#0 as 4, %n in return 2; %e, %e in %q#0 as 4, %o in return 2;
//     %h, %h in %m, %l in yield 1; %w#0, %w#2 in yield 2, %w#0 in yield 2
// copy_conflict: %h in %m, %h, %h in %m, %l in yield 1;
//     %e in %q#0 as 4, %e, %e in %q#0 as 4, %n in return 2;
//     %e in %q#0 as 4, %e, %e in %q#0 as 4, %o in return 2;
//     %w#2 in yield 2, %w#0, %w#2 in yield 2, %w#0 in yield 2
// copy_reason: %h in %m, %e in %q#0 as 4, %w#2 in yield 2 -> "conflict"
// out_of_place: %h in %m; %e in %q#0 as 4; %w#2 in yield 2
// in_place: %b in return 1 as 0; %a in return 1; %b in return 1 as 2; %h in %l; %l in %m;
//     %l in yield 1; %m in yield 1; %e in %n; %e in %o; %g in %q#0; %e in %q#0 as 5; %d in %q#0;
//     %g in %w#0; %t in %w#0; %w#1 in yield 2; %w#0 in yield 2; %v in yield 2; %q#3 in return 2;
//     %n in return 2; %o in return 2; %j#0 in return 2
// alias_set: %a -> %a; %b -> %b; %d, %q#3, %v -> %d; %e, %n, %o, %q#2, %t, %u, %w#0, %w#2 -> %e;
//     %g, %q#0, %s, %w#1 -> %g; %h, %j#0, %l -> %h; %j#1, %m -> %j#1; %q#1 -> %q#1
// equivalent: %a -> %a; %b -> %b; %d, %q#3, %v -> %d; %e -> %e; %g, %q#0, %s, %w#1 -> %g; %h -> %h;
//     %j#0, %l -> %l; %j#1, %m -> %m; %n -> %n; %o -> %o; %q#1 -> %q#1; %q#2 -> %q#2;
//     %t, %w#0, %w#2 -> %t; %u -> %u
// use_initialized: %h in %m; %e in %q#0 as 4; %w#2 in yield 2
// use_allocates: %h in %m; %e in %q#0 as 4; %w#2 in yield 2
// wish: %b in return 1 as 2, "target", %b; %l in %m, "move", %h in %m; %m in yield 1, "arm", %j#1;
//     %w#2 in yield 2, "yield", %e in %q#0 as 4
// guest: %b in return 1 as 2, return 1, end of return 1, %b, %b;
//     %l in %m, op %m, end of op %m, %l, %h; %m in yield 1, yield 1, end of yield 1, %m, %h in %m;
//     %w#2 in yield 2, yield 2, end of yield 2, %w#2, %w#2 in yield 2
// blocked: %b in return 1 as 2, "existing", %b;
//     %b in return 1 as 2, "returned", %b in return 1 as 0; %l in %m, "existing", %h;
//     %l in %m, "part", %h in %l; %l in %m, "returned", %j#0 in return 2;
//     %w#2 in yield 2, "carried", %e in %q#0 as 4
// guest_place: %h in %m, %m in yield 1, "arm", %j#1, 0
// branch_shared: %j#1 -> ""
// use_copied: %h in %m; %e in %q#0 as 4; %w#2 in yield 2
// copy: %l in %m -> "move"; %h in %m, %e in %q#0 as 4, %w#2 in yield 2 -> "operand"
// return_turn: %b in return 1 as 2 -> 0
// first_escapes: %e in %q#0 as 4; %w#2 in yield 2
// lifetime: %j#1, block 0 of func 2, op %j#0, %m in yield 1;
//     %e in %q#0 as 4, block 0 of func 2, op %q#0, end of block 0 of op %q#0;
//     %w#2 in yield 2, block 0 of op %q#0, yield 2, %w#2 in yield 2
// site_kind: %j#1, "tensor<4x4xi32>", 0, ""; %e in %q#0 as 4, "tensor<4xi32>", 0, "";
//     %w#2 in yield 2, "tensor<4xi32>", 0, ""
// site_placed: %h in %m, %m in yield 1, %j#1
// placed_plainly: %h in %m
