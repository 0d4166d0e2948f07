// Each iteration takes a tile, fills it and puts it back. All of it happens in the buffer of %t.
func.func @fill_tiles(%t: tensor<16xf32>, %x: f32) -> tensor<16xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %done = scf.for %i = %c0 to %c16 step %c4 iter_args(%acc = %t) -> tensor<16xf32> {
    %tile = tensor.extract_slice %acc[%i] [4] [1] : tensor<16xf32> to tensor<4xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %filled into %acc[%i] [4] [1] : tensor<4xf32> into tensor<16xf32>
    scf.yield %next : tensor<16xf32>
  }
  return %done : tensor<16xf32>
}
