// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14, 15, 16, 17, 18], 2, [21, 22], [[31, 32], [33, 34], [35, 36], [37, 38]], 2] -> [[63, 4, 66, 4]]
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14, 15, 16, 17, 18], 1, [21, 22], [[31, 32], [33, 34], [35, 36], [37, 38]], 1] -> [[63, 4, 66, 4]]

func.func @f(%a: tensor<8xi32>, %b: tensor<8xi32>, %d: index, %e: tensor<2xi32>, %f: tensor<?x2xi32>, %g: index) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = arith.constant false
  cf.br ^bb1(%c1, %b : index, tensor<8xi32>)
^bb1(%j: index, %l: tensor<8xi32>):
  %m:3 = scf.for %n = %c0 to %d step %c1 iter_args(%o = %f, %q = %f, %r = %b) -> (tensor<?x2xi32>, tensor<?x2xi32>, tensor<8xi32>) {
    %s = tensor.extract_slice %f[%n, 0] [1, 2] [1, 1] : tensor<?x2xi32> to tensor<1x2xi32>
    %t = tensor.concat dim(0) %o, %s : (tensor<?x2xi32>, tensor<1x2xi32>) -> tensor<?x2xi32>
    scf.yield %q, %f, %r : tensor<?x2xi32>, tensor<?x2xi32>, tensor<8xi32>
  }
  %u:4 = scf.for %v = %c1 to %d step %c1 iter_args(%w = %b, %x = %l, %y = %l, %z = %b) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %a2:5 = scf.execute_region -> (tensor<8xi32>, tensor<?x2xi32>, tensor<8xi32>, tensor<8xi32>, tensor<2xi32>) {
      %b2 = linalg.sub ins(%y, %x : tensor<8xi32>, tensor<8xi32>) outs(%w : tensor<8xi32>) -> tensor<8xi32>
      scf.yield %b2, %m#1, %b2, %a, %e : tensor<8xi32>, tensor<?x2xi32>, tensor<8xi32>, tensor<8xi32>, tensor<2xi32>
    }
    scf.yield %x, %a2#3, %a2#2, %a : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }
  cf.cond_br %h, ^bb1(%g, %m#2 : index, tensor<8xi32>), ^bb2(%u#1 : tensor<8xi32>)
^bb2(%d2: tensor<8xi32>):
  %e2 = tensor.empty() : tensor<2xi32>
  %f2 = linalg.add ins(%e, %e : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %g2 = linalg.add ins(%e, %f2 : tensor<2xi32>, tensor<2xi32>) outs(%e2 : tensor<2xi32>) -> tensor<2xi32>
  %h2 = arith.constant dense<4> : tensor<4xi32>
  %j2 = tensor.insert_slice %g2 into %h2[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
  return %j2 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1861 in analysis, 632 in storage
// last_write: %a, %u#0, %u#1, %u#3, %w, %x, %z, %a2#3, %d2 -> %a;
//     %b, %l, %m#2, %r, %u#0, %u#1, %u#2, %u#3, %w, %x, %y, %z, %d2 -> %b; %e, %a2#4 -> %e;
//     %f, %m#0, %m#1, %o, %q, %s, %a2#1 -> %f; %t -> %t; %u#2, %y, %a2#0, %a2#2, %b2 -> %b2;
//     %e2 -> %e2; %f2 -> %f2; %g2 -> %g2; %h2 -> %h2; %j2 -> %j2
// raw_conflict: %a, %a2#3 in yield 3, %a in yield 3; %b, %b in br, %b in %m#0;
//     %b, %b in %u#0 as 3, %b in %m#0; %b, %l in %u#0 as 4, %b in %m#0;
//     %b, %m#2 in cond_br, %b in %m#0; %e, %e in %f2 as 2, %e in %g2;
//     %l, %l in %u#0 as 4, %l in %u#0 as 5; %m#2, %l in %u#0 as 4, %m#2 in cond_br
// copy_conflict: %b in br, %b, %b in br, %b in %m#0;
//     %b in %u#0 as 3, %b, %b in %u#0 as 3, %b in %m#0;
//     %l in %u#0 as 4, %b, %l in %u#0 as 4, %b in %m#0;
//     %l in %u#0 as 4, %l, %l in %u#0 as 4, %l in %u#0 as 5;
//     %l in %u#0 as 4, %m#2, %l in %u#0 as 4, %m#2 in cond_br;
//     %a2#3 in yield 3, %a, %a2#3 in yield 3, %a in yield 3;
//     %m#2 in cond_br, %b, %m#2 in cond_br, %b in %m#0;
//     %e in %f2 as 2, %e, %e in %f2 as 2, %e in %g2
// copy_reason: %b in br, %b in %u#0 as 3, %l in %u#0 as 4, %a2#3 in yield 3, %m#2 in cond_br,
//     %e in %f2 as 2 -> "conflict"; %h2 in %j2 -> "read-only"
// out_of_place: %b in br; %b in %u#0 as 3; %l in %u#0 as 4; %a2#3 in yield 3; %m#2 in cond_br;
//     %e in %f2 as 2; %h2 in %j2
// in_place: %f in %m#0 as 3; %f in %m#0 as 4; %b in %m#0; %f in %s; %o in %t; %s in %t;
//     %q in yield 1; %f in yield 1; %r in yield 1; %l in %u#0 as 5; %b in %u#0 as 6; %y in %b2;
//     %x in %b2; %w in %b2; %b2 in yield 2 as 0; %m#1 in yield 2; %b2 in yield 2 as 2;
//     %a in yield 2; %e in yield 2; %x in yield 3; %a2#2 in yield 3; %a in yield 3;
//     %u#1 in cond_br; %e in %f2 as 0; %e in %f2 as 1; %e in %g2; %f2 in %g2; %e2 in %g2;
//     %g2 in %j2; %j2 in return
// alias_set: %a, %b, %m#2, %r, %u#3, %z, %a2#3 -> %a; %e, %a2#4 -> %e;
//     %f, %m#0, %m#1, %o, %q, %s, %a2#1 -> %f; %l, %u#0, %u#2, %w, %x, %y, %a2#0, %a2#2, %b2 -> %l;
//     %t -> %t; %u#1, %d2 -> %u#1; %e2, %g2 -> %e2; %f2 -> %f2; %h2 -> %h2; %j2 -> %j2
// equivalent: %a, %a2#3 -> %a; %b, %m#2, %r -> %b; %e, %a2#4 -> %e;
//     %f, %m#0, %m#1, %o, %q, %a2#1 -> %f; %l -> %l; %s -> %s; %t -> %t; %u#0 -> %u#0;
//     %u#1, %d2 -> %u#1; %u#2 -> %u#2; %u#3 -> %u#3; %w, %a2#0, %a2#2, %b2 -> %w; %x -> %x;
//     %y -> %y; %z -> %z; %e2, %g2 -> %e2; %f2 -> %f2; %h2 -> %h2; %j2 -> %j2
// use_initialized: %b in br; %l in %u#0 as 4; %a2#3 in yield 3; %m#2 in cond_br; %h2 in %j2
// use_refilled: %h2 in %j2 -> %h2
// value_unbuffered: %e2; %h2
// use_allocates: %b in br; %b in %u#0 as 3; %l in %u#0 as 4; %a2#3 in yield 3; %m#2 in cond_br;
//     %e in %f2 as 2; %e2 in %g2; %h2 in %j2
// wish: %o in %t, "embed", %t; %s in %t, "embed", %t; %a2#3 in yield 3, "yield", %l in %u#0 as 4;
//     %f2 in %g2, "overwrite", %e2 in %g2; %g2 in %j2, "move", %h2 in %j2
// guest: %o in %t, op %t, end of op %t, %o, %o; %s in %t, op %t, end of op %t, %s, %f;
//     %a2#3 in yield 3, yield 3, end of yield 3, %a2#3, %a2#3 in yield 3;
//     %f2 in %g2, op %g2, end of op %g2, %f2, %e in %f2 as 2;
//     %g2 in %j2, op %j2, end of op %j2, %g2, %e2 in %g2
// blocked: %o in %t, "existing", %o; %s in %t, "escapes", %f in %m#0 as 3;
//     %s in %t, "escapes", %q in yield 1; %s in %t, "escapes", %f in yield 1;
//     %s in %t, "existing", %f; %s in %t, "part", %f in %s;
//     %a2#3 in yield 3, "carried", %l in %u#0 as 4
// guest_place: %e in %f2 as 2, %f2 in %g2, "overwrite", %e2 in %g2, 0;
//     %e2 in %g2, %g2 in %j2, "move", %h2 in %j2, 0
// use_copied: %b in br; %l in %u#0 as 4; %a2#3 in yield 3; %m#2 in cond_br
// copy: %b in br, %l in %u#0 as 4, %a2#3 in yield 3, %m#2 in cond_br -> "operand";
//     %o in %t, %s in %t -> "move"
// first_escapes: %b in br; %b in %u#0 as 3; %l in %u#0 as 4; %a2#3 in yield 3; %m#2 in cond_br;
//     %h2 in %j2
// lifetime: %b in br, block 0 of func, br, %b in br; %t, block 0 of op %m#0, op %t, %t;
//     %b in %u#0 as 3, block 1 of func, op %u#0, end of block 0 of op %u#0;
//     %l in %u#0 as 4, block 1 of func, op %u#0, %u#1 in cond_br;
//     %a2#3 in yield 3, block 0 of op %u#0, yield 3, %a2#3 in yield 3;
//     %m#2 in cond_br, block 1 of func, cond_br, %m#2 in cond_br;
//     %h2 in %j2, block 2 of func, op %f2, %j2 in return
// site_kind: %b in br, "tensor<8xi32>", 0, ""; %t, "tensor<?x2xi32>", 7, "";
//     %b in %u#0 as 3, "tensor<8xi32>", 0, ""; %l in %u#0 as 4, "tensor<8xi32>", 0, "";
//     %a2#3 in yield 3, "tensor<8xi32>", 0, ""; %m#2 in cond_br, "tensor<8xi32>", 0, "";
//     %h2 in %j2, "tensor<4xi32>", 0, ""
// site_placed: %e2 in %g2, %g2 in %j2, %h2 in %j2
// site_overwrites: %e2 in %g2 -> %f2 in %g2
// placed_plainly: %e2 in %g2
