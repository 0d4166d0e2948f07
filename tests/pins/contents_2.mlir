// OPTIONS: bufferize-function-boundaries
// CALL: [2, [1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22]] -> [[2, 3, 14, 15], [21, 7, 22, 7]]
// CALL: [1, [1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22]] -> [[2, 3, 14, 15], [21, 7, 22, 7]]

func.func @f(%a: index, %b: tensor<4xi32>, %d: tensor<8xi32>, %e: tensor<2xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %f = arith.constant false
  %g = tensor.extract_slice %d[0] [4] [1] : tensor<8xi32> to tensor<4xi32>
  cf.br ^bb1(%a, %g : index, tensor<4xi32>)
^bb1(%h: index, %j: tensor<4xi32>):
  cf.br ^bb2(%c1, %j : index, tensor<4xi32>)
^bb2(%l: index, %m: tensor<4xi32>):
  %n = tensor.empty() : tensor<4xi32>
  %o = tensor.insert_slice %e into %m[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  cf.cond_br %f, ^bb2(%c1, %o : index, tensor<4xi32>), ^bb3(%o : tensor<4xi32>)
^bb3(%q: tensor<4xi32>):
  cf.cond_br %f, ^bb1(%a, %q : index, tensor<4xi32>), ^bb4(%b : tensor<4xi32>)
^bb4(%r: tensor<4xi32>):
  %s = tensor.extract_slice %b[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %t = tensor.insert_slice %s into %g[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %u = tensor.insert_slice %t into %d[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %v = tensor.extract_slice %u[1] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %w = linalg.fill ins(%k7 : i32) outs(%n : tensor<4xi32>) -> tensor<4xi32>
  %x:2 = scf.execute_region -> (tensor<4xi32>, tensor<4xi32>) {
    %y = tensor.insert_slice %e into %w[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
    scf.yield %g, %y : tensor<4xi32>, tensor<4xi32>
  }
  return %v, %x#1 : tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 851 in analysis, 291 in storage
// last_write: %b, %r, %s -> %b; %d, %g, %j, %m, %x#0 -> %d; %e -> %e; %j, %m, %o, %q -> %o;
//     %n -> %n; %t -> %t; %u, %v -> %u; %w -> %w; %x#1, %y -> %y
// raw_conflict: %d, %g in br 1, %g in %t
// copy_conflict: %g in br 1, %d, %g in br 1, %g in %t
// copy_reason: %g in br 1 -> "conflict"
// out_of_place: %g in br 1
// in_place: %d in %g; %j in br 2; %e in %o; %m in %o; %o in cond_br 1 as 2; %o in cond_br 1 as 3;
//     %q in cond_br 2; %b in cond_br 2; %b in %s; %s in %t; %g in %t; %t in %u; %d in %u; %u in %v;
//     %n in %w; %e in %y; %w in %y; %g in yield; %y in yield; %v in return; %x#1 in return
// alias_set: %b, %r, %s -> %b; %d, %g, %t, %u, %v, %x#0 -> %d; %e -> %e; %j, %m, %o, %q -> %j;
//     %n, %w, %x#1, %y -> %n
// equivalent: %b, %r -> %b; %d, %u -> %d; %e -> %e; %g, %t, %x#0 -> %g; %j, %m, %o, %q -> %j;
//     %n, %w, %x#1, %y -> %n; %s -> %s; %v -> %v
// use_initialized: %g in br 1
// use_allocates: %g in br 1
// wish: %e in %o, "move", %m in %o; %s in %t, "move", %g in %t; %t in %u, "move", %d in %u;
//     %e in %y, "move", %w in %y
// guest: %e in %o, op %o, end of op %o, %e, %e; %s in %t, op %t, end of op %t, %s, %b;
//     %t in %u, op %u, end of op %u, %t, %d; %e in %y, op %y, end of op %y, %e, %e
// blocked: %e in %o, "existing", %e; %s in %t, "existing", %b; %s in %t, "part", %b in %s;
//     %t in %u, "existing", %d; %t in %u, "part", %d in %g; %t in %u, "returned", %v in return;
//     %e in %y, "existing", %e
// use_copied: %g in br 1
// copy: %g in br 1 -> "operand"; %e in %o, %s in %t, %e in %y -> "move"
// first_escapes: %g in br 1; %n
// lifetime: %g in br 1, block 0 of func, br 1, %g in br 1;
//     %n, block 2 of func, op %n, %x#1 in return
// site_kind: %g in br 1, "tensor<4xi32>", 0, ""; %n, "tensor<4xi32>", 0, ""
