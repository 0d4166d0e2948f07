// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 2, [11, 12], [21, 22, 23, 24]] -> [[1, 2, 3, 4], [11, 12], [21, 22, 23, 24], [1, 2, 3, 4]]
// CALL: [[1, 2, 3, 4], 1, [11, 12], [21, 22, 23, 24]] -> [[1, 2, 3, 4], [11, 12], [21, 22, 23, 24], [1, 2, 3, 4]]

func.func @f(%a: tensor<4xi32>, %b: index, %d: tensor<2xi32>, %e: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 3 : i64}) -> (tensor<4xi32>, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k7 = arith.constant 7 : i32
  %f = arith.constant dense<3> : tensor<4xi32>
  %g = scf.for %h = %c2 to %c2 step %c1 iter_args(%j = %d) -> (tensor<2xi32>) {
    %l = tensor.extract_slice %a[2] [2] [%b] : tensor<4xi32> to tensor<2xi32>
    scf.yield %l : tensor<2xi32>
  }
  %m = tensor.insert %k7 into %g[%c0] : tensor<2xi32>
  %n:2 = scf.for %o = %b to %b step %c1 iter_args(%q = %e, %r = %a) -> (tensor<4xi32>, tensor<4xi32>) {
    %s = linalg.add ins(%q, %q : tensor<4xi32>, tensor<4xi32>) outs(%r : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %r, %s : tensor<4xi32>, tensor<4xi32>
  }
  %t = scf.for %u = %c0 to %c2 step %c1 iter_args(%v = %n#0) -> (tensor<4xi32>) {
    %w = bufferization.materialize_in_destination %v in %f : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %w : tensor<4xi32>
  }
  cf.br ^bb1(%m : tensor<2xi32>)
^bb1(%x: tensor<2xi32>):
  return %n#1, %d, %t, %n#1 : tensor<4xi32>, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 882 in analysis, 360 in storage
// last_write: %a, %g, %j, %l, %n#0, %n#1, %q, %r, %v -> %a; %d, %g, %j -> %d;
//     %e, %n#0, %q, %v -> %e; %f -> %f; %m, %x -> %m; %n#0, %n#1, %q, %r, %s, %v -> %s;
//     %t, %v, %w -> %w
// raw_conflict: %r, %r in %s, %r in yield 2
// copy_conflict: %r in %s, %r, %r in %s, %r in yield 2
// copy_reason: %g in %m, %f in %w -> "read-only"; %r in %s -> "conflict"
// out_of_place: %g in %m; %r in %s; %f in %w
// in_place: %d in %g; %a in %l; %l in yield 1; %e in %n#0; %a in %n#0; %q in %s as 0;
//     %q in %s as 1; %r in yield 2; %s in yield 2; %n#0 in %t; %v in %w; %w in yield 3; %m in br;
//     %n#1 in return as 0; %d in return; %t in return; %n#1 in return as 3
// alias_set: %a, %d, %e, %g, %j, %l, %n#0, %n#1, %q, %r, %s, %t, %v, %w -> %a; %f -> %f;
//     %m, %x -> %m
// equivalent: %a -> %a; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %j -> %j; %l -> %l; %m, %x -> %m;
//     %n#0 -> %n#0; %n#1 -> %n#1; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %v -> %v; %w -> %w
// use_initialized: %g in %m
// use_allocates: %g in %m; %r in %s; %f in %w
// wish: %s in yield 2, "yield", %a in %n#0; %v in %w, "move", %f in %w;
//     %w in yield 3, "yield", %n#0 in %t; %n#1 in return as 3, "target", %e
// guest: %s in yield 2, yield 2, end of yield 2, %s, %r in %s;
//     %v in %w, op %w, end of op %w, %v, %v; %w in yield 3, yield 3, end of yield 3, %w, %f in %w;
//     %n#1 in return as 3, return, end of return, %n#1, %a
// blocked: %v in %w, "existing", %v; %n#1 in return as 3, "escapes", %l in yield 1;
//     %n#1 in return as 3, "escapes", %r in yield 2; %n#1 in return as 3, "existing", %a;
//     %n#1 in return as 3, "returned", %n#1 in return as 0; %n#1 in return as 3, "unsure", %n#1
// guest_place: %r in %s, %s in yield 2, "yield", %a in %n#0, 0;
//     %f in %w, %w in yield 3, "yield", %n#0 in %t, 0
// rotation: %a in %n#0, "carried", %q, 2; %n#0 in %t, "carried", %v, 1
// use_copied: %g in %m
// copy: %g in %m -> "operand"; %v in %w, %n#1 in return as 3 -> "move";
//     %n#1 in return as 0, %d in return, %t in return, %n#1 in return as 3 -> "staging"
// return_turn: %n#1 in return as 3 -> 100
// staged:
//     %n#1 in return as 0, %d in return, %t in return, %n#1 in return as 3 -> %n#1 in return as 3
// lifetime: %g in %m, block 0 of func, op %m, %m in br
// site_kind: %g in %m, "tensor<2xi32>", 0, ""
// site_rotates: %r in %s, %a in %n#0, "carried"; %f in %w, %n#0 in %t, "carried"
