// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]] -> [[22, 24, 26, 28], [11, 12, 13, 14], [31, 32, 33, 34], [23, 24, 23, 24], [23, 24], [23, 24, 23, 24]]

func.func @f(%a: tensor<4xi32> {jax.buffer_donor = true}, %b: tensor<4xi32> {jax.buffer_donor = true}, %d: tensor<4xi32> {jax.buffer_donor = true}, %e: tensor<4xi32> {bufferization.writable = false}) -> (tensor<4xi32>, tensor<4xi8>, tensor<4xi32>, tensor<4xi32>, tensor<2xi32>, tensor<4xi32>) {
  %f = tensor.extract_slice %e[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %g = tensor.empty() : tensor<4xi32>
  %h = bufferization.to_buffer %a read_only : tensor<4xi32> to memref<4xi32>
  %j = linalg.add ins(%d, %a : tensor<4xi32>, tensor<4xi32>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  %l = tensor.extract_slice %e[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %m:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%d, %d : tensor<4xi32>, tensor<4xi32>) outs(%a, %d : tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%n: i32, %o: i32, %q: i32, %r: i32):
    linalg.yield %n, %o : i32, i32
  } -> (tensor<4xi32>, tensor<4xi32>)
  %s = tensor.empty() : tensor<4xi8>
  %t = linalg.copy ins(%b : tensor<4xi32>) outs(%s : tensor<4xi8>) -> tensor<4xi8>
  %u = tensor.extract_slice %m#0[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %v = tensor.concat dim(0) %u, %u : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %w = tensor.concat dim(0) %u, %u : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %x = tensor.concat dim(0) %l, %f : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %j, %t, %x, %v, %u, %w : tensor<4xi32>, tensor<4xi8>, tensor<4xi32>, tensor<4xi32>, tensor<2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 428 in analysis, 314 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %f, %l -> %e; %g -> %g; %j -> %j; %m#0, %u -> %m#0;
//     %m#1 -> %m#1; %s -> %s; %t -> %t; %v -> %v; %w -> %w; %x -> %x
// use_exposes: %a in to_buffer
// copy_reason: %a in %m#0 -> "exposed"
// out_of_place: %a in %m#0
// in_place: %e in %f; %a in to_buffer; %d in %j; %a in %j; %g in %j; %e in %l; %d in %m#0 as 0;
//     %d in %m#0 as 1; %d in %m#0 as 3; %b in %t; %s in %t; %m#0 in %u; %u in %v as 0;
//     %u in %v as 1; %u in %w as 0; %u in %w as 1; %l in %x; %f in %x; %j in return; %t in return;
//     %x in return; %v in return; %u in return; %w in return
// alias_set: %a -> %a; %b -> %b; %d, %m#1 -> %d; %e, %f, %l -> %e; %g, %j -> %g; %m#0, %u -> %m#0;
//     %s, %t -> %s; %v -> %v; %w -> %w; %x -> %x
// equivalent: %a -> %a; %b -> %b; %d, %m#1 -> %d; %e -> %e; %f -> %f; %g, %j -> %g; %l -> %l;
//     %m#0 -> %m#0; %s, %t -> %s; %u -> %u; %v -> %v; %w -> %w; %x -> %x
// value_unbuffered: %g; %s
// use_allocates: %g in %j; %a in %m#0; %s in %t
// wish: %u in %v as 0, "embed", %v; %u in %v as 1, "embed", %v; %u in %w as 0, "embed", %w;
//     %l in %x, "embed", %x; %f in %x, "embed", %x
// guest: %u in %v as 0, op %v, end of op %v, %u, %a in %m#0;
//     %u in %v as 1, op %v, end of op %v, %u, %a in %m#0;
//     %u in %w as 0, op %w, end of op %w, %v, %v; %l in %x, op %x, end of op %x, %l, %e;
//     %f in %x, op %x, end of op %x, %f, %e
// blocked: %u in %v as 0, "part", %m#0 in %u; %u in %v as 0, "returned", %u in return;
//     %u in %v as 1, "part", %m#0 in %u; %u in %v as 1, "returned", %u in return;
//     %u in %w as 0, "returned", %v in return; %l in %x, "existing", %e;
//     %l in %x, "part", %e in %l; %f in %x, "existing", %e; %f in %x, "part", %e in %f
// copy: %u in %v as 0, %u in %v as 1, %u in %w as 0, %l in %x, %f in %x -> "move"
// first_escapes: %g in %j; %a in %m#0; %s in %t; %v; %w; %x
// lifetime: %g in %j, block 0 of func, op %j, %j in return;
//     %a in %m#0, block 0 of func, op %m#0, %u in return;
//     %s in %t, block 0 of func, op %t, %t in return; %v, block 0 of func, op %v, %v in return;
//     %w, block 0 of func, op %w, %w in return; %x, block 0 of func, op %x, %x in return
// site_kind: %g in %j, "tensor<4xi32>", 0, ""; %a in %m#0, "tensor<4xi32>", 0, "";
//     %s in %t, "tensor<4xi8>", 0, ""; %v, "tensor<4xi32>", 0, ""; %w, "tensor<4xi32>", 0, "";
//     %x, "tensor<4xi32>", 0, ""
// site_destination: %g in %j -> %g; %s in %t -> %s
