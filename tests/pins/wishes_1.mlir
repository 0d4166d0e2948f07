// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CALL: [] -> [[[0, 0], [0, 0]]]

func.func private @h(%a: tensor<4xi32>, %b: memref<4xi32>) {
  %d = tensor.empty() : tensor<4xi32>
  bufferization.materialize_in_destination %d in restrict writable %b : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}
func.func private @h2(%e: tensor<2x2xi32>) -> tensor<2x2xi32> {
  return %e : tensor<2x2xi32>
}
func.func @f() -> tensor<2x2xi32> {
  %f = arith.constant dense<5> : tensor<2x2xi32>
  %g = memref.alloc() : memref<4xi32>
  %h = call @h2(%f) : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %j = bufferization.to_tensor %g restrict writable : memref<4xi32> to tensor<4xi32>
  %l = linalg.transpose ins(%f : tensor<2x2xi32>) outs(%h : tensor<2x2xi32>) permutation = [1, 0]
  call @h(%j, %g) : (tensor<4xi32>, memref<4xi32>) -> ()
  %m = linalg.sub ins(%f, %l : tensor<2x2xi32>, tensor<2x2xi32>) outs(%h : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %m : tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 234 in analysis, 149 in storage
// last_write: %a -> %a; %d -> %d; %e -> %e; %f -> %f; %h -> %h; %j -> %j; %l -> %l; %m -> %m
// copy_reason: %h in %l, %h in %m -> "read-only"
// out_of_place: %h in %l; %h in %m
// in_place: %d in materialize_in_destination; %e in return 1; %f in %h; %f in %l; %j in call;
//     %f in %m; %l in %m; %m in return 2
// alias_set: %a -> %a; %d -> %d; %e -> %e; %f, %h -> %f; %j -> %j; %l -> %l; %m -> %m
// equivalent: %a -> %a; %d -> %d; %e -> %e; %f, %h -> %f; %j -> %j; %l -> %l; %m -> %m
// use_allocates: %h in %l; %h in %m
// wish: %d in materialize_in_destination, "target", 0; %l in %m, "overwrite", %h in %m
// guest: %d in materialize_in_destination, materialize_in_destination,
//     end of materialize_in_destination, %d, %d; %l in %m, op %m, end of op %m, %l, %h in %l
// guest_place: %d, %d in materialize_in_destination, "target", 0, 0
// site_takes: %h in %m -> %l in %m
// first_escapes: %h in %l
// lifetime: %h in %l, block 0 of func 3, op %l, %m in return 2
// site_kind: %h in %l, "tensor<2x2xi32>", 0, ""
// site_placed: %d, %d in materialize_in_destination, 0
// site_overwrites: %h in %m -> %l in %m
// placed_plainly: %d
