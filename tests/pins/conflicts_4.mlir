// OPTIONS: bufferize-function-boundaries out-params
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], 1, [21, 22, 23, 24]] -> [[21, 22, 23, 24], [11, 12, 13, 14, 15, 16, 17, 18], [1, 2, 3, 4]]
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], 0, [21, 22, 23, 24]] -> [[21, 22, 23, 24], [11, 12, 13, 14, 15, 16, 17, 18], [1, 2, 3, 4]]

func.func @h(%a: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  return %a, %a : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%b: tensor<4xi32>, %d: tensor<8xi32>, %e: i1, %f: tensor<4xi32>) -> (tensor<4xi32>, tensor<8xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g:4 = scf.for %h = %c1 to %c0 step %c1 iter_args(%j = %d, %l = %d, %m = %d, %n = %d) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %o = linalg.sub ins(%m, %l : tensor<8xi32>, tensor<8xi32>) outs(%n : tensor<8xi32>) -> tensor<8xi32>
    scf.yield %o, %l, %o, %m : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }
  %q:2 = scf.for %r = %c0 to %c0 step %c1 iter_args(%s = %b, %t = %f) -> (tensor<4xi32>, tensor<4xi32>) {
    %u:3 = scf.if %e -> (tensor<4xi32>, tensor<4xi32>, tensor<8xi32>) {
      %v:2 = func.call @h(%s) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
      scf.yield %v#0, %v#1, %d : tensor<4xi32>, tensor<4xi32>, tensor<8xi32>
    } else {
      %w:2 = func.call @h(%b) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
      scf.yield %w#0, %w#1, %d : tensor<4xi32>, tensor<4xi32>, tensor<8xi32>
    }
    scf.yield %b, %u#1 : tensor<4xi32>, tensor<4xi32>
  }
  return %q#1, %g#2, %b : tensor<4xi32>, tensor<8xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1433 in analysis, 642 in storage
// last_write: %a -> %a; %b, %q#0, %s -> %b; %d, %g#0, %g#1, %g#2, %g#3, %j, %l, %m, %n, %u#2 -> %d;
//     %f, %q#1, %t -> %f; %g#0, %g#2, %g#3, %j, %m, %n, %o -> %o; %q#1, %t, %u#1, %v#1 -> %v#1;
//     %q#1, %t, %u#1, %w#1 -> %w#1; %u#0, %v#0 -> %v#0; %u#0, %w#0 -> %w#0
// raw_conflict: %d, %d in %g#0 as 5, %d in %g#0 as 4; %d, %d in %g#0 as 6, %d in %g#0 as 4;
//     %l, %n in %o, %l in yield 1; %l, %m in yield 1, %l in yield 1; %m, %n in %o, %m in yield 1;
//     %o, %o in yield 1 as 2, %o in yield 1 as 0
// copy_conflict: %d in %g#0 as 5, %d, %d in %g#0 as 5, %d in %g#0 as 4;
//     %d in %g#0 as 6, %d, %d in %g#0 as 6, %d in %g#0 as 4; %n in %o, %l, %n in %o, %l in yield 1;
//     %n in %o, %m, %n in %o, %m in yield 1;
//     %o in yield 1 as 2, %o, %o in yield 1 as 2, %o in yield 1 as 0;
//     %m in yield 1, %l, %m in yield 1, %l in yield 1
// copy_reason:
//     %d in %g#0 as 5, %d in %g#0 as 6, %n in %o, %o in yield 1 as 2, %m in yield 1 -> "conflict";
//     %d in %g#0 as 6 -> "written twice"
// out_of_place: %d in %g#0 as 5; %d in %g#0 as 6; %n in %o; %o in yield 1 as 2; %m in yield 1
// in_place: %a in return 1 as 0; %a in return 1 as 1; %d in %g#0 as 3; %d in %g#0 as 4; %m in %o;
//     %l in %o; %o in yield 1 as 0; %l in yield 1; %b in %q#0; %f in %q#0; %s in %v#0;
//     %v#0 in yield 2; %v#1 in yield 2; %d in yield 2; %b in %w#0; %w#0 in yield 3;
//     %w#1 in yield 3; %d in yield 3; %b in yield 4; %u#1 in yield 4; %q#1 in return 2;
//     %g#2 in return 2; %b in return 2
// alias_set: %a -> %a; %b, %q#0, %s -> %b; %d, %g#0, %g#1, %j, %l, %o, %u#2 -> %d;
//     %f, %q#1, %t, %u#1, %v#1, %w#1 -> %f; %g#2 -> %g#2; %g#3 -> %g#3; %m -> %m; %n -> %n;
//     %u#0, %v#0, %w#0 -> %u#0
// equivalent: %a -> %a; %b, %q#0, %s -> %b; %d, %g#1, %l, %u#2 -> %d; %f -> %f; %g#0 -> %g#0;
//     %g#2 -> %g#2; %g#3 -> %g#3; %j -> %j; %m -> %m; %n -> %n; %o -> %o; %q#1 -> %q#1; %t -> %t;
//     %u#0 -> %u#0; %u#1 -> %u#1; %v#0 -> %v#0; %v#1 -> %v#1; %w#0 -> %w#0; %w#1 -> %w#1
// use_initialized: %d in %g#0 as 5; %o in yield 1 as 2
// use_allocates: %d in %g#0 as 5; %d in %g#0 as 6; %n in %o; %o in yield 1 as 2; %m in yield 1
// wish: %a in return 1 as 0, "target", 0; %a in return 1 as 1, "target", 0;
//     %o in yield 1 as 0, "yield", %d in %g#0 as 3; %o in yield 1 as 2, "yield", %d in %g#0 as 5;
//     %m in yield 1, "yield", %d in %g#0 as 6; %v#0 in yield 2, "arm", %u#0;
//     %v#1 in yield 2, "arm", %u#1; %w#0 in yield 3, "arm", %u#0; %w#1 in yield 3, "arm", %u#1;
//     %u#1 in yield 4, "yield", %f in %q#0; %q#1 in return 2, "target", 0;
//     %g#2 in return 2, "target", 0; %b in return 2, "target", 0
// guest: %a in return 1 as 0, return 1, end of return 1, %a, %a;
//     %a in return 1 as 1, return 1, end of return 1, %a, %a;
//     %o in yield 1 as 0, yield 1, end of yield 1, %o, %n in %o;
//     %o in yield 1 as 2, yield 1, end of yield 1, %o, %o in yield 1 as 2;
//     %m in yield 1, yield 1, end of yield 1, %m, %m in yield 1;
//     %v#0 in yield 2, yield 2, end of yield 2, %v#0, %v#0;
//     %v#1 in yield 2, yield 2, end of yield 2, %v#1, %v#1;
//     %w#0 in yield 3, yield 3, end of yield 3, %w#0, %w#0;
//     %w#1 in yield 3, yield 3, end of yield 3, %w#1, %w#1;
//     %u#1 in yield 4, yield 4, end of yield 4, %u#1, %u#1;
//     %q#1 in return 2, return 2, end of return 2, %q#1, %f;
//     %g#2 in return 2, return 2, end of return 2, %g#2, %d in %g#0 as 5;
//     %b in return 2, return 2, end of return 2, %b, %b
// blocked: %a in return 1 as 0, "existing", %a; %a in return 1 as 1, "existing", %a;
//     %q#1 in return 2, "existing", %f; %q#1 in return 2, "unsure", %q#1;
//     %b in return 2, "escapes", %b in yield 4; %b in return 2, "existing", %b
// guest_place: %d in %g#0 as 5, %g#2 in return 2, "target", 0, 0;
//     %n in %o, %o in yield 1 as 0, "yield", %d in %g#0 as 3, 0;
//     %o in yield 1 as 2, %o in yield 1 as 2, "yield", %d in %g#0 as 5, 0;
//     %m in yield 1, %m in yield 1, "yield", %d in %g#0 as 6, 0;
//     %u#1, %u#1 in yield 4, "yield", %f in %q#0, 0; %v#0, %v#0 in yield 2, "arm", %u#0, 0;
//     %v#1, %v#1 in yield 2, "arm", %u#1, 0; %w#0, %w#0 in yield 3, "arm", %u#0, 0;
//     %w#1, %w#1 in yield 3, "arm", %u#1, 0
// branch_shared: %u#0, %u#1 -> ""
// rotation: %d in %g#0 as 3, "alternating", %j, 1; %d in %g#0 as 5, "carried", %m, 1;
//     %d in %g#0 as 6, "carried", %n, 1; %f in %q#0, "carried", %t, 1
// use_copied: %d in %g#0 as 5; %o in yield 1 as 2
// copy: %a in return 1 as 0, %a in return 1 as 1, %q#1 in return 2, %b in return 2 -> "move";
//     %d in %g#0 as 5, %o in yield 1 as 2 -> "operand"
// return_turn: %a in return 1 as 0, %a in return 1 as 1, %q#1 in return 2, %g#2 in return 2,
//     %b in return 2 -> 0
// first_escapes: %d in %g#0 as 6
// lifetime: %d in %g#0 as 6, block 0 of func 2, op %g#0, end of block 0 of op %g#0;
//     %u#0, block 0 of op %q#0, op %u#0, %w#0 in yield 3
// site_kind: %d in %g#0 as 6, "tensor<8xi32>", 0, ""; %u#0, "tensor<4xi32>", 0, ""
// hoistable: %u#0 -> op %q#0
// site_placed: %d in %g#0 as 5, %g#2 in return 2, 0; %v#0, %v#0 in yield 2, %u#0;
//     %v#1, %v#1 in yield 2, %u#1; %w#0, %w#0 in yield 3, %u#0; %w#1, %w#1 in yield 3, %u#1
// site_rotates: %n in %o, %d in %g#0 as 3, "alternating";
//     %o in yield 1 as 2, %d in %g#0 as 5, "carried"; %m in yield 1, %d in %g#0 as 6, "carried";
//     %u#1, %f in %q#0, "carried"
// site_hoisted: %u#0 -> op %q#0
// placed_plainly: %d in %g#0 as 5; %v#0; %v#1; %w#0; %w#1
