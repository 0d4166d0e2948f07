// OPTIONS: bufferize-function-boundaries
// EXPECT: 1
// MLIR-22: refuses: to_tensor without restrict
// The memref is materialized into while the tensor is needed.

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<4xi32>)
  %plain = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  %n = tensor.splat %k7 : tensor<4xi32>
  bufferization.materialize_in_destination %n in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %h = tensor.extract %plain[%c0] : tensor<4xi32>
  return %h : i32
}
