// OPTIONS: bufferize-function-boundaries allow-return-allocs-from-loops=false
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [21, 22, 23, 24], [31, 32, 33, 34, 35, 36, 37, 38]] -> [[23, 24, 23, 24], [21, 22, 23, 24], [23, 24, 3, 3], [3, 32, 3, 34, 3, 36, 3, 38]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>, %d: tensor<4xi32>, %e: tensor<8xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %f = arith.constant false
  %g = bufferization.alloc_tensor() : tensor<4xi32>
  cf.br ^bb1(%c0, %a : index, tensor<2x2xi32>)
^bb1(%h: index, %j: tensor<2x2xi32>):
  cf.cond_br %f, ^bb1(%c2, %b : index, tensor<2x2xi32>), ^bb2(%a : tensor<2x2xi32>)
^bb2(%l: tensor<2x2xi32>):
  %m = tensor.empty(%c2) : tensor<2x?xi32>
  %n = tensor.extract_slice %d[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %o = tensor.insert_slice %n into %d[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %q = linalg.fill ins(%k3 : i32) outs(%m : tensor<2x?xi32>) -> tensor<2x?xi32>
  %r = linalg.fill ins(%k3 : i32) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  %s = tensor.insert_slice %n into %r[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %t = tensor.collapse_shape %q [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  %u = tensor.cast %t : tensor<?xi32> to tensor<4xi32>
  %v = tensor.insert_slice %n into %d[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %w = tensor.insert_slice %u into %e[0] [4] [2] : tensor<4xi32> into tensor<8xi32>
  return %v, %o, %s, %w : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<8xi32>
}

// ---- Written by support.pins ----
// Rows at most: 677 in analysis, 264 in storage
// last_write: %a, %j, %l -> %a; %b, %j -> %b; %d, %n -> %d; %e -> %e; %g -> %g; %m -> %m; %o -> %o;
//     %q, %t, %u -> %q; %r -> %r; %s -> %s; %v -> %v; %w -> %w
// raw_conflict: %d, %d in %o, %n in %v; %d, %d in %o, %d in %v
// copy_conflict: %d in %o, %d, %d in %o, %n in %v; %d in %o, %d, %d in %o, %d in %v
// copy_reason: %d in %o -> "conflict"
// out_of_place: %d in %o
// in_place: %a in br; %b in cond_br; %a in cond_br; %d in %n; %n in %o; %m in %q; %g in %r;
//     %n in %s; %r in %s; %q in %t; %t in %u; %n in %v; %d in %v; %u in %w; %e in %w; %v in return;
//     %o in return; %s in return; %w in return
// alias_set: %a, %b, %j, %l -> %a; %d, %n, %v -> %d; %e, %w -> %e; %g, %r, %s -> %g;
//     %m, %q, %t, %u -> %m; %o -> %o
// equivalent: %a, %l -> %a; %b -> %b; %d, %v -> %d; %e, %w -> %e; %g, %r, %s -> %g; %j -> %j;
//     %m, %q, %t, %u -> %m; %n -> %n; %o -> %o
// use_initialized: %d in %o
// value_unbuffered: %m
// use_allocates: %d in %o; %m in %q
// site_fresh: %g
// wish: %n in %o, "move", %d in %o; %n in %s, "move", %r in %s; %n in %v, "move", %d in %v;
//     %u in %w, "move", %e in %w
// guest: %n in %o, op %o, end of op %o, %n, %d; %n in %s, op %s, end of op %s, %n, %d;
//     %n in %v, op %v, end of op %v, %n, %d; %u in %w, op %w, end of op %w, %u, %m in %q
// blocked: %n in %o, "existing", %d; %n in %o, "part", %d in %n;
//     %n in %o, "returned", %v in return; %n in %s, "existing", %d; %n in %s, "part", %d in %n;
//     %n in %s, "returned", %v in return; %n in %v, "existing", %d; %n in %v, "part", %d in %n;
//     %n in %v, "returned", %v in return; %u in %w, "reshaped", %m in %q
// use_copied: %d in %o
// copy: %n in %o, %n in %s, %n in %v, %u in %w -> "move"; %d in %o -> "operand"
// first_escapes: %g; %d in %o
// lifetime: %g, block 0 of func, op %g, %s in return;
//     %d in %o, block 2 of func, op %o, %o in return; %m in %q, block 2 of func, op %q, %u in %w
// site_kind: %g, "tensor<4xi32>", 0, ""; %d in %o, "tensor<4xi32>", 0, "";
//     %m in %q, "tensor<2x?xi32>", 1, ""
// site_destination: %m in %q -> %m
