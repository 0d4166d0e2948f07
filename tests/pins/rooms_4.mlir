// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]] -> [[21, 22, 23, 24], [62, 64, 66, 68]]

func.func @f(%a: tensor<8xi32>, %b: tensor<4xi32>, %d: tensor<4xi32>, %e: tensor<?xi32>) -> (tensor<4xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %f = arith.constant dense<7> : tensor<1x8xi32>
  %g = tensor.collapse_shape %f [[0, 1]] : tensor<1x8xi32> into tensor<8xi32>
  %h:5 = scf.for %j = %c1 to %c1 step %c1 iter_args(%l = %a, %m = %a, %n = %a, %o = %e, %q = %b) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<?xi32>, tensor<4xi32>) {
    %r = linalg.sub ins(%n, %g : tensor<8xi32>, tensor<8xi32>) outs(%l : tensor<8xi32>) -> tensor<8xi32>
    scf.yield %m, %g, %g, %o, %q : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<?xi32>, tensor<4xi32>
  }
  %s = scf.for %t = %c1 to %c2 step %c2 iter_args(%u = %e) -> (tensor<?xi32>) {
    %v = tensor.dim %h#3, %c0 : tensor<?xi32>
    %w = tensor.empty(%v) : tensor<?xi32>
    %x = linalg.add ins(%u, %u : tensor<?xi32>, tensor<?xi32>) outs(%w : tensor<?xi32>) -> tensor<?xi32>
    %y = tensor.expand_shape %x [[0, 1]] output_shape [2, 2] : tensor<?xi32> into tensor<2x?xi32>
    %z = tensor.collapse_shape %y [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
    scf.yield %z : tensor<?xi32>
  }
  %a2:3 = scf.for %b2 = %c0 to %c2 step %c1 iter_args(%d2 = %b, %e2 = %b, %f2 = %h#4) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %g2:5 = scf.execute_region -> (tensor<4xi32>, tensor<8xi32>, tensor<8xi32>, tensor<?xi32>, tensor<?xi32>) {
      %h2 = linalg.add ins(%d2, %d : tensor<4xi32>, tensor<4xi32>) outs(%h#4 : tensor<4xi32>) -> tensor<4xi32>
      scf.yield %h2, %h#0, %h#1, %e, %e : tensor<4xi32>, tensor<8xi32>, tensor<8xi32>, tensor<?xi32>, tensor<?xi32>
    }
    scf.yield %g2#0, %d, %f2 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  return %a2#1, %s : tensor<4xi32>, tensor<?xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1949 in analysis, 607 in storage
// last_write: %a, %h#0, %h#1, %h#2, %l, %m, %n, %g2#1, %g2#2 -> %a;
//     %b, %h#4, %q, %a2#2, %d2, %e2, %f2 -> %b; %d, %a2#1, %e2 -> %d;
//     %e, %h#3, %o, %u, %g2#3, %g2#4 -> %e;
//     %f, %g, %h#0, %h#1, %h#2, %l, %m, %n, %g2#1, %g2#2 -> %f; %r -> %r; %s, %u, %x, %y, %z -> %x;
//     %w -> %w; %a2#0, %d2, %g2#0, %h2 -> %h2
// raw_conflict: %a, %a in %h#0 as 3, %a in %h#0 as 5; %a, %a in %h#0 as 4, %a in %h#0 as 5;
//     %f, %g in yield 1 as 1, %g in yield 1 as 1; %f, %g in yield 1 as 1, %g in yield 1 as 2;
//     %m, %l in %r, %m in yield 1; %f2, %h#4 in %h2, %f2 in yield 4
// copy_conflict: %a in %h#0 as 3, %a, %a in %h#0 as 3, %a in %h#0 as 5;
//     %a in %h#0 as 4, %a, %a in %h#0 as 4, %a in %h#0 as 5; %l in %r, %m, %l in %r, %m in yield 1;
//     %g in yield 1 as 1, %f, %g in yield 1 as 1, %g in yield 1 as 1;
//     %g in yield 1 as 1, %f, %g in yield 1 as 1, %g in yield 1 as 2;
//     %h#4 in %h2, %f2, %h#4 in %h2, %f2 in yield 4
// copy_reason:
//     %a in %h#0 as 3, %a in %h#0 as 4, %l in %r, %g in yield 1 as 1, %h#4 in %h2 -> "conflict";
//     %a in %h#0 as 4 -> "written twice"; %g in yield 1 as 1 -> "read-only"
// out_of_place: %a in %h#0 as 3; %a in %h#0 as 4; %l in %r; %g in yield 1 as 1; %h#4 in %h2
// in_place: %f in %g; %a in %h#0 as 5; %e in %h#0; %b in %h#0; %n in %r; %g in %r; %m in yield 1;
//     %g in yield 1 as 2; %o in yield 1; %q in yield 1; %e in %s; %h#3 in dim; %u in %x as 0;
//     %u in %x as 1; %w in %x; %x in %y; %y in %z; %z in yield 2; %b in %a2#0 as 3;
//     %b in %a2#0 as 4; %h#4 in %a2#0; %d2 in %h2; %d in %h2; %h2 in yield 3; %h#0 in yield 3;
//     %h#1 in yield 3; %e in yield 3 as 3; %e in yield 3 as 4; %g2#0 in yield 4; %d in yield 4;
//     %f2 in yield 4; %a2#1 in return; %s in return
// alias_set: %a, %f, %g, %h#2, %n -> %a;
//     %b, %d, %h#4, %q, %a2#0, %a2#1, %a2#2, %d2, %e2, %f2, %g2#0, %h2 -> %b;
//     %e, %h#3, %o, %s, %u, %w, %x, %y, %z, %g2#3, %g2#4 -> %e; %h#0, %l, %m, %g2#1 -> %h#0;
//     %h#1, %g2#2 -> %h#1; %r -> %r
// equivalent: %a -> %a; %b, %h#4, %q, %a2#2, %f2 -> %b; %d -> %d; %e, %h#3, %o, %g2#3, %g2#4 -> %e;
//     %f, %g -> %f; %h#0, %g2#1 -> %h#0; %h#1, %g2#2 -> %h#1; %h#2 -> %h#2; %l -> %l; %m -> %m;
//     %n -> %n; %r -> %r; %s -> %s; %u -> %u; %w, %x, %y, %z -> %w; %a2#0 -> %a2#0; %a2#1 -> %a2#1;
//     %d2 -> %d2; %e2 -> %e2; %g2#0, %h2 -> %h2
// value_unbuffered: %w
// use_allocates: %a in %h#0 as 3; %a in %h#0 as 4; %l in %r; %g in yield 1 as 1; %w in %x;
//     %h#4 in %h2
// wish: %g in yield 1 as 1, "yield", %a in %h#0 as 4; %z in yield 2, "yield", %e in %s;
//     %h2 in yield 3, "arm", %g2#0; %g2#0 in yield 4, "yield", %b in %a2#0 as 3
// guest: %g in yield 1 as 1, yield 1, end of yield 1, %g, %g in yield 1 as 1;
//     %z in yield 2, yield 2, end of yield 2, %z, %w in %x;
//     %h2 in yield 3, yield 3, end of yield 3, %h2, %h#4 in %h2;
//     %g2#0 in yield 4, yield 4, end of yield 4, %g2#0, %g2#0
// blocked: %z in yield 2, "carried", %e in %s; %z in yield 2, "reshaped", %w in %x
// guest_place: %g in yield 1 as 1, %g in yield 1 as 1, "yield", %a in %h#0 as 4, 0;
//     %g2#0, %g2#0 in yield 4, "yield", %b in %a2#0 as 3, 0;
//     %h#4 in %h2, %h2 in yield 3, "arm", %g2#0, 0
// branch_shared: %g2#0 -> ""
// rotation: %a in %h#0 as 4, "alternating", %l, 2; %b in %a2#0 as 3, "swapped", %d2, 1
// first_escapes: %a in %h#0 as 3; %a in %h#0 as 4; %w in %x
// lifetime: %a in %h#0 as 3, block 0 of func, op %h#0, end of block 0 of op %a2#0;
//     %a in %h#0 as 4, block 0 of func, op %h#0, end of block 0 of op %a2#0;
//     %l in %r, block 0 of op %h#0, op %r, %l in %r;
//     %w in %x, block 0 of op %s, op %x, %z in yield 2
// site_kind: %a in %h#0 as 3, "tensor<8xi32>", 0, ""; %a in %h#0 as 4, "tensor<8xi32>", 0, "";
//     %l in %r, "tensor<8xi32>", 0, ""; %w in %x, "tensor<?xi32>", 3, ""
// site_destination: %w in %x -> %w
// hoistable: %l in %r -> op %h#0
// site_placed: %h#4 in %h2, %h2 in yield 3, %g2#0
// site_rotates: %g in yield 1 as 1, %a in %h#0 as 4, "alternating";
//     %g2#0, %b in %a2#0 as 3, "swapped"
// site_hoisted: %l in %r -> op %h#0
// placed_plainly: %h#4 in %h2
