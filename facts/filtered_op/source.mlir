// op_filter.facts denies the linalg dialect, so the fill stays on tensors and its result is not
// writable: the insert needs a copy. Delete that row, and everything is in place.
func.func @fill_then_insert(%t: tensor<4xf32>, %x: f32, %y: f32, %i: index) -> tensor<4xf32> {
  %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %new = tensor.insert %y into %filled[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}
