// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14], [21, 22, 23, 24], [31, 32]] -> [[[0, -29], [29, 0]], [11, 12, 13, 14], [21, 21, 21, 21]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}, %d: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}, %e: tensor<2xi32>) -> (tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %f = tensor.empty() : tensor<4xi32>
  %g = tensor.insert_slice %e into %a[0, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
  %h = linalg.transpose ins(%g : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  %j = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%d : tensor<4xi32>) outs(%f : tensor<4xi32>) {
  ^bb0(%l: i32, %m: i32):
    %n = tensor.extract %d[%c0] : tensor<4xi32>
    linalg.yield %n : i32
  } -> tensor<4xi32>
  %o = linalg.sub ins(%h, %g : tensor<2x2xi32>, tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
  %q:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%b, %j : tensor<4xi32>, tensor<4xi32>) outs(%j, %f : tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%r: i32, %s: i32, %t: i32, %u: i32):
    linalg.yield %u, %r : i32, i32
  } -> (tensor<4xi32>, tensor<4xi32>)
  return %o, %q#1, %j : tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 408 in analysis, 179 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %o -> %o; %q#0 -> %q#0; %q#1 -> %q#1
// raw_conflict: %g, %a in %h, %g in %h; %g, %a in %h, %g in %o; %j, %j in %q#0 as 2, %j in return
// copy_conflict: %a in %h, %g, %a in %h, %g in %h; %a in %h, %g, %a in %h, %g in %o;
//     %j in %q#0 as 2, %j, %j in %q#0 as 2, %j in return
// copy_reason: %a in %h, %j in %q#0 as 2 -> "conflict"; %f in %q#0 -> "shared destination"
// out_of_place: %a in %h; %j in %q#0 as 2; %f in %q#0
// in_place: %e in %g; %a in %g; %g in %h; %d in %j; %f in %j; %d in extract; %h in %o; %g in %o;
//     %a in %o; %b in %q#0; %j in %q#0 as 1; %o in return; %q#1 in return; %j in return
// alias_set: %a, %g, %o -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %j -> %f; %h -> %h; %q#0 -> %q#0;
//     %q#1 -> %q#1
// equivalent: %a, %g, %o -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %j -> %f; %h -> %h; %q#0 -> %q#0;
//     %q#1 -> %q#1
// use_parallel: %d in extract -> op %j
// value_unbuffered: %f
// use_allocates: %a in %h; %f in %j; %j in %q#0 as 2; %f in %q#0
// wish: %e in %g, "move", %a in %g
// guest: %e in %g, op %g, end of op %g, %e, %e
// blocked: %e in %g, "existing", %e
// copy: %e in %g -> "move"
// site_takes: %j in %q#0 as 2 -> %b in %q#0
// first_escapes: %f in %j; %f in %q#0
// lifetime: %a in %h, block 0 of func, op %h, %h in %o;
//     %f in %j, block 0 of func, op %j, %j in return;
//     %f in %q#0, block 0 of func, op %q#0, %q#1 in return
// site_kind: %a in %h, "tensor<2x2xi32>", 0, ""; %f in %j, "tensor<4xi32>", 0, "";
//     %f in %q#0, "tensor<4xi32>", 0, ""
// site_overwrites: %j in %q#0 as 2 -> %b in %q#0
