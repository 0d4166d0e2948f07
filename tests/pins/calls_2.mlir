// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 2, [11, 12, 13, 14], [21, 22]] -> [[11, 12, 13, 14], [2, 4]]
// CALL: [[1, 2, 3, 4], 1, [11, 12, 13, 14], [21, 22]] -> [[11, 12, 13, 14], [2, 3]]

func.func @h(%a: tensor<4xi32> {bufferization.writable = false}, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  return %b, %a : tensor<4xi32>, tensor<4xi32>
}
func.func private @h2(%d: tensor<2xi32> {jax.buffer_donor = true}, %e: tensor<4xi32>, %f: index) -> (tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %g = tensor.extract_slice %e[1] [2] [%f] : tensor<4xi32> to tensor<2xi32>
  %h:2 = scf.for %j = %c0 to %c3 step %c3 iter_args(%l = %d, %m = %g) -> (tensor<2xi32>, tensor<2xi32>) {
    scf.yield %d, %m : tensor<2xi32>, tensor<2xi32>
  }
  return %h#1, %g : tensor<2xi32>, tensor<2xi32>
}
func.func @f(%n: tensor<4xi32>, %o: index, %q: tensor<4xi32>, %r: tensor<2xi32>) -> (tensor<4xi32>, tensor<2xi32>) {
  %s = arith.constant false
  %t:2 = call @h(%n, %q) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  cf.cond_br %s, ^bb1, ^bb2(%n : tensor<4xi32>)
^bb1:
  cf.br ^bb2(%t#1 : tensor<4xi32>)
^bb2(%u: tensor<4xi32>):
  %v = linalg.copy ins(%t#0 : tensor<4xi32>) outs(%t#0 : tensor<4xi32>) -> tensor<4xi32>
  %w:2 = call @h2(%r, %u, %o) : (tensor<2xi32>, tensor<4xi32>, index) -> (tensor<2xi32>, tensor<2xi32>)
  return %v, %w#1 : tensor<4xi32>, tensor<2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 756 in analysis, 228 in storage
// last_write: %a -> %a; %b -> %b; %d, %h#0, %l -> %d; %e, %g, %h#1, %m -> %e; %n, %u -> %n;
//     %q -> %q; %r -> %r; %t#0 -> %t#0; %t#1, %u -> %t#1; %v -> %v; %w#0 -> %w#0; %w#1 -> %w#1
// in_place: %b in return 1; %a in return 1; %e in %g; %d in %h#0; %g in %h#0; %d in yield;
//     %m in yield; %h#1 in return 2; %g in return 2; %n in %t#0; %q in %t#0; %n in cond_br;
//     %t#1 in br; %t#0 in %v as 0; %t#0 in %v as 1; %r in %w#0; %u in %w#0; %v in return 3;
//     %w#1 in return 3
// alias_set: %a -> %a; %b -> %b; %d, %h#0, %l -> %d; %e, %g, %h#1, %m -> %e;
//     %n, %t#1, %u, %w#0, %w#1 -> %n; %q, %t#0, %v -> %q; %r -> %r
// equivalent: %a -> %a; %b -> %b; %d, %h#0, %l -> %d; %e -> %e; %g, %h#1, %m -> %g;
//     %n, %t#1, %u -> %n; %q, %t#0, %v -> %q; %r -> %r; %w#0 -> %w#0; %w#1 -> %w#1
// wish: %t#0 in %v as 0, "move", %t#0 in %v as 1
// guest: %t#0 in %v as 0, op %v, end of op %v, %t#0, %q
// blocked: %t#0 in %v as 0, "existing", %q; %t#0 in %v as 0, "returned", %v in return 3;
//     %t#0 in %v as 0, "unsure", %t#0
