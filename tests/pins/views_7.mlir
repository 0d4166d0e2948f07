// OPTIONS: bufferize-function-boundaries
// CAPS: transposed=4
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [21, 22, 23, 24, 25, 26, 27, 28], [[31, 32], [33, 34]], [[41, 42], [43, 44]], [51, 52, 53, 54]] -> [[[0, 0], [0, 0]], [21, 22, 23, 24, 25, 26, 27, 28], [51, 52, 53, 54]]

func.func private @h(%a: memref<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %d = bufferization.to_tensor %a : memref<4xi32> to tensor<4xi32>
  return %d, %b : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%e: tensor<2x2xi32> {jax.buffer_donor = true}, %f: tensor<2x2xi32> {bufferization.buffer_layout = affine_map<(d0, d1) -> (d0, d1)>, bufferization.writable = false}, %g: tensor<8xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, bufferization.writable = false}, %h: tensor<2x2xi32>, %j: tensor<2x2xi32>, %l: tensor<4xi32>) -> (tensor<2x2xi32>, tensor<8xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %m = tensor.empty() : tensor<2x2xi32>
  %n = linalg.transpose ins(%e : tensor<2x2xi32>) outs(%f : tensor<2x2xi32>) permutation = [1, 0]
  %o = bufferization.to_buffer %l read_only : tensor<4xi32> to memref<4xi32>
  %q:4 = scf.for %r = %c1 to %c1 step %c1 iter_args(%s = %g, %t = %g, %u = %g, %v = %g) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %w = linalg.sub ins(%v, %t : tensor<8xi32>, tensor<8xi32>) outs(%v : tensor<8xi32>) -> tensor<8xi32>
    scf.yield %u, %w, %w, %t : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }
  %x = linalg.sub ins(%e, %n : tensor<2x2xi32>, tensor<2x2xi32>) outs(%m : tensor<2x2xi32>) -> tensor<2x2xi32>
  %y = linalg.transpose ins(%h : tensor<2x2xi32>) outs(%j : tensor<2x2xi32>) permutation = [1, 0]
  %z:2 = call @h(%o, %l) : (memref<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %a2 = linalg.sub ins(%y, %y : tensor<2x2xi32>, tensor<2x2xi32>) outs(%x : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %a2, %q#2, %z#1 : tensor<2x2xi32>, tensor<8xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 959 in analysis, 429 in storage
// last_write: %b -> %b; %d -> %d; %e -> %e; %f -> %f;
//     %g, %q#0, %q#1, %q#2, %q#3, %s, %t, %u, %v -> %g; %h -> %h; %j -> %j; %l -> %l; %m -> %m;
//     %n -> %n; %q#0, %q#1, %q#2, %q#3, %s, %t, %u, %v, %w -> %w; %x -> %x; %y -> %y; %z#0 -> %z#0;
//     %z#1 -> %z#1; %a2 -> %a2
// use_exposes: %l in to_buffer
// raw_conflict: %u, %v in %w as 2, %u in yield; %u, %t in yield, %u in yield;
//     %w, %w in yield as 1, %w in yield as 2; %w, %t in yield, %w in yield as 2
// copy_conflict: %v in %w as 2, %u, %v in %w as 2, %u in yield;
//     %w in yield as 1, %w, %w in yield as 1, %w in yield as 2;
//     %t in yield, %u, %t in yield, %u in yield; %t in yield, %w, %t in yield, %w in yield as 2
// copy_reason: %f in %n, %g in %q#0 as 4, %g in %q#0 as 6 -> "read-only";
//     %v in %w as 2, %w in yield as 1, %t in yield -> "conflict"; %t in yield -> "written twice"
// out_of_place: %f in %n; %g in %q#0 as 4; %g in %q#0 as 6; %v in %w as 2; %w in yield as 1;
//     %t in yield
// in_place: %d in return 1; %b in return 1; %e in %n; %l in to_buffer; %g in %q#0 as 3;
//     %g in %q#0 as 5; %v in %w as 0; %t in %w; %u in yield; %w in yield as 2; %e in %x; %n in %x;
//     %m in %x; %h in %y; %j in %y; %l in %z#0; %y in %a2 as 0; %y in %a2 as 1; %x in %a2;
//     %a2 in return 2; %q#2 in return 2; %z#1 in return 2
// alias_set: %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g, %q#0, %q#2, %s, %u, %w -> %g; %h -> %h;
//     %j, %y -> %j; %l, %z#1 -> %l; %m, %x, %a2 -> %m; %n -> %n; %q#1 -> %q#1; %q#3 -> %q#3;
//     %t -> %t; %v -> %v; %z#0 -> %z#0
// equivalent: %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j, %y -> %j;
//     %l, %z#1 -> %l; %m, %x, %a2 -> %m; %n -> %n; %q#0 -> %q#0; %q#1 -> %q#1; %q#2 -> %q#2;
//     %q#3 -> %q#3; %s -> %s; %t -> %t; %u -> %u; %v -> %v; %w -> %w; %z#0 -> %z#0
// use_initialized: %g in %q#0 as 4; %g in %q#0 as 6; %w in yield as 1; %t in yield
// value_unbuffered: %m
// use_allocates: %f in %n; %g in %q#0 as 4; %g in %q#0 as 6; %v in %w as 2; %w in yield as 1;
//     %t in yield; %m in %x
// transpose_viewed: %f in %n -> %e in %n
// wish: %w in yield as 1, "yield", %g in %q#0 as 4; %w in yield as 2, "yield", %g in %q#0 as 5;
//     %t in yield, "yield", %g in %q#0 as 6
// guest: %w in yield as 1, yield, end of yield, %w, %w in yield as 1;
//     %w in yield as 2, yield, end of yield, %w, %v in %w as 2;
//     %t in yield, yield, end of yield, %t, %t in yield
// guest_place: %v in %w as 2, %w in yield as 2, "yield", %g in %q#0 as 5, 0;
//     %w in yield as 1, %w in yield as 1, "yield", %g in %q#0 as 4, 0;
//     %t in yield, %t in yield, "yield", %g in %q#0 as 6, 0
// rotation: %g in %q#0 as 4, "swapped", %t, 1; %g in %q#0 as 5, "alternating", %s, 2;
//     %g in %q#0 as 6, "carried", %v, 1
// use_copied: %g in %q#0 as 4; %g in %q#0 as 6; %w in yield as 1; %t in yield
// copy: %g in %q#0 as 4, %g in %q#0 as 6, %w in yield as 1, %t in yield -> "operand"
// first_escapes: %g in %q#0 as 6; %m in %x
// lifetime: %g in %q#0 as 4, block 0 of func 2, op %q#0, end of block 0 of op %q#0;
//     %g in %q#0 as 6, block 0 of func 2, op %q#0, end of block 0 of op %q#0;
//     %m in %x, block 0 of func 2, op %x, %a2 in return 2
// site_kind: %g in %q#0 as 4, "tensor<8xi32>", 0, ""; %g in %q#0 as 6, "tensor<8xi32>", 0, "";
//     %m in %x, "tensor<2x2xi32>", 0, ""
// site_destination: %m in %x -> %m
// site_rotates: %v in %w as 2, %g in %q#0 as 5, "alternating";
//     %w in yield as 1, %g in %q#0 as 4, "swapped"; %t in yield, %g in %q#0 as 6, "carried"
