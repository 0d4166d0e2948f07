// OPTIONS: bufferize-function-boundaries
// REFUSED: not bufferizable under the given constraints: cannot avoid RaW conflict

func.func @h(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %d = bufferization.materialize_in_destination %a in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %d : tensor<4xi32>
}
func.func @f() -> tensor<4xi32> {
  %e = memref.alloc() : memref<4xi32>
  %f = bufferization.to_tensor %e restrict : memref<4xi32> to tensor<4xi32>
  %g = arith.constant dense<5> : tensor<4xi32>
  %h = call @h(%g, %f) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %h : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 161 in analysis, 80 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %f -> %f; %g -> %g; %h -> %h
// copy_reason: %f in %h -> "read-only"
// out_of_place: %f in %h
// in_place: %a in %d; %b in %d; %d in return 1; %g in %h; %h in return 2
// alias_set: %a -> %a; %b, %d -> %b; %f -> %f; %g -> %g; %h -> %h
// equivalent: %a -> %a; %b, %d -> %b; %f -> %f; %g -> %g; %h -> %h
// write_impossible: %f in %h
// use_allocates: %f in %h
// wish: %a in %d, "move", %b in %d
// guest: %a in %d, op %d, end of op %d, %a, %a
// blocked: %a in %d, "existing", %a
// copy: %a in %d -> "move"
// first_escapes: %f in %h
// lifetime: %f in %h, block 0 of func 2, op %h, %f in %h
// site_kind: %f in %h, "tensor<4xi32>", 0, ""
