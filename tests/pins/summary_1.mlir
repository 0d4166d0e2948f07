// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5], [11, 12, 13, 14, 15], [21, 22, 23, 24], [31, 32, 33, 34, 35, 36, 37, 38]] -> [[176, 192, 208, 224, 240], [21, 22, 23, 24, 35, 36, 37, 38], 21, [24, 22, 23, 24]]

func.func @f(%a: tensor<5xi32>, %b: tensor<5xi32>, %d: tensor<4xi32>, %e: tensor<8xi32>) -> (tensor<5xi32>, tensor<8xi32>, i32, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %f = tensor.extract_slice %d[3] [1] [1] : tensor<4xi32> to tensor<1xi32>
  %g = tensor.extract_slice %d[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %h = tensor.insert_slice %f into %d[0] [1] [1] : tensor<1xi32> into tensor<4xi32>
  %j = tensor.concat dim(0) %g, %f : (tensor<3xi32>, tensor<1xi32>) -> tensor<4xi32>
  %l = tensor.insert_slice %j into %e[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %m = tensor.extract %g[%c0] : tensor<3xi32>
  %n:2 = scf.for %o = %c0 to %c4 step %c1 iter_args(%q = %b, %r = %b) -> (tensor<5xi32>, tensor<5xi32>) {
    %s = linalg.max ins(%r, %q : tensor<5xi32>, tensor<5xi32>) outs(%a : tensor<5xi32>) -> tensor<5xi32>
    %t = linalg.add ins(%r, %s : tensor<5xi32>, tensor<5xi32>) outs(%r : tensor<5xi32>) -> tensor<5xi32>
    %u = linalg.sub ins(%a, %a : tensor<5xi32>, tensor<5xi32>) outs(%a : tensor<5xi32>) -> tensor<5xi32>
    scf.yield %t, %t : tensor<5xi32>, tensor<5xi32>
  }
  return %n#0, %l, %m, %h : tensor<5xi32>, tensor<8xi32>, i32, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 789 in analysis, 379 in storage
// last_write: %a -> %a; %b, %q, %r -> %b; %d, %f, %g -> %d; %e -> %e; %h -> %h; %j -> %j; %l -> %l;
//     %n#0, %n#1, %q, %r, %t -> %t; %s -> %s; %u -> %u
// raw_conflict: %a, %a in %s, %a in %u as 0; %a, %a in %s, %a in %u as 1;
//     %a, %a in %u as 2, %a in %u as 0; %a, %a in %u as 2, %a in %u as 1;
//     %b, %b in %n#0 as 4, %b in %n#0 as 3; %d, %d in %h, %g in extract;
//     %t, %t in yield as 1, %t in yield as 0
// copy_conflict: %d in %g, %d, %d in %h, %g in extract;
//     %b in %n#0 as 4, %b, %b in %n#0 as 4, %b in %n#0 as 3; %a in %s, %a, %a in %s, %a in %u as 0;
//     %a in %s, %a, %a in %s, %a in %u as 1; %a in %u as 2, %a, %a in %u as 2, %a in %u as 0;
//     %a in %u as 2, %a, %a in %u as 2, %a in %u as 1;
//     %t in yield as 1, %t, %t in yield as 1, %t in yield as 0
// copy_reason: %d in %g, %b in %n#0 as 4, %a in %s, %a in %u as 2, %t in yield as 1 -> "conflict"
// out_of_place: %d in %g; %b in %n#0 as 4; %a in %s; %a in %u as 2; %t in yield as 1
// in_place: %d in %f; %f in %h; %d in %h; %g in %j; %f in %j; %j in %l; %e in %l; %g in extract;
//     %b in %n#0 as 3; %r in %s; %q in %s; %r in %t as 0; %s in %t; %r in %t as 2; %a in %u as 0;
//     %a in %u as 1; %t in yield as 0; %n#0 in return; %l in return; %h in return
// alias_set: %a -> %a; %b, %n#0, %q, %r, %t -> %b; %d, %f, %g, %h, %j -> %d; %e, %l -> %e;
//     %n#1 -> %n#1; %s -> %s; %u -> %u
// equivalent: %a -> %a; %b -> %b; %d, %h -> %d; %e, %l -> %e; %f -> %f; %g -> %g; %j -> %j;
//     %n#0 -> %n#0; %n#1 -> %n#1; %q -> %q; %r, %t -> %r; %s -> %s; %u -> %u
// use_initialized: %d in %g; %b in %n#0 as 4; %t in yield as 1
// use_allocates: %d in %g; %b in %n#0 as 4; %a in %s; %a in %u as 2; %t in yield as 1
// wish: %f in %h, "move", %d in %h; %g in %j, "embed", %j; %f in %j, "embed", %j;
//     %j in %l, "move", %e in %l; %t in yield as 1, "yield", %b in %n#0 as 4
// guest: %f in %h, op %h, end of op %h, %f, %d; %g in %j, op %j, end of op %j, %g, %d in %g;
//     %f in %j, op %j, end of op %j, %f, %d; %j in %l, op %l, end of op %l, %j, %j;
//     %t in yield as 1, yield, end of yield, %t, %t in yield as 1
// blocked: %f in %h, "existing", %d; %f in %h, "part", %d in %f;
//     %f in %h, "returned", %h in return; %f in %j, "existing", %d; %f in %j, "part", %d in %f;
//     %f in %j, "returned", %h in return; %j in %l, "host", %g in extract;
//     %t in yield as 1, "carried", %b in %n#0 as 4
// guest_place: %d in %g, %g in %j, "embed", %j, 0
// use_copied: %d in %g; %b in %n#0 as 4; %t in yield as 1
// copy: %d in %g, %b in %n#0 as 4, %t in yield as 1 -> "operand";
//     %f in %h, %f in %j, %j in %l -> "move"
// first_escapes: %b in %n#0 as 4; %t in yield as 1
// lifetime: %j, block 0 of func, op %g, %g in extract;
//     %b in %n#0 as 4, block 0 of func, op %n#0, end of block 0 of op %n#0;
//     %a in %s, block 0 of op %n#0, op %s, %s in %t;
//     %a in %u as 2, block 0 of op %n#0, op %u, %a in %u as 2;
//     %t in yield as 1, block 0 of op %n#0, yield, %t in yield as 1
// site_kind: %j, "tensor<4xi32>", 0, ""; %b in %n#0 as 4, "tensor<5xi32>", 0, "";
//     %a in %s, "tensor<5xi32>", 0, ""; %a in %u as 2, "tensor<5xi32>", 0, "";
//     %t in yield as 1, "tensor<5xi32>", 0, ""
// hoistable: %a in %s, %a in %u as 2 -> op %n#0
// site_placed: %d in %g, %g in %j, %j
// site_hoisted: %a in %s -> op %n#0
// site_reuses: %a in %u as 2 -> %a in %s
// placed_plainly: %d in %g
