// OPTIONS: bufferize-function-boundaries
// EXPECT: 6
// The first part says that the second has one row, which its own type does not.

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %a = arith.constant dense<[[1, 2]]> : tensor<1x2xi64>
  %b = arith.constant dense<[[5, 6]]> : tensor<1x2xi64>
  %d = tensor.cast %b : tensor<1x2xi64> to tensor<?x?xi64>
  %r = tensor.concat dim(1) %a, %d : (tensor<1x2xi64>, tensor<?x?xi64>) -> tensor<?x?xi64>
  %x = tensor.extract %r[%c0, %c3] : tensor<?x?xi64>
  return %x : i64
}
