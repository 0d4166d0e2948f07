// OPTIONS: bufferize-function-boundaries
// EXPECT: 1206
// MLIR-22: refuses: cannot avoid RaW conflict
// Each iteration materializes its result in one outer tensor, and then reads the result of the iteration before.

func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k3 = arith.constant 3 : i32
  %k100 = arith.constant 100 : i32
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.fill ins(%k3 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t, %last = %k0) -> (tensor<4xi32>, i32) {
    %n_e = tensor.empty() : tensor<4xi32>
    %n = linalg.add ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%n_e : tensor<4xi32>) -> tensor<4xi32>
    %m = bufferization.materialize_in_destination %n in %e : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    %old = tensor.extract %a[%c0] : tensor<4xi32>
    scf.yield %m, %old : tensor<4xi32>, i32
  }
  %x = tensor.extract %r#0[%c0] : tensor<4xi32>
  %hi = arith.muli %x, %k100 : i32
  %res = arith.addi %hi, %r#1 : i32
  return %res : i32
}

func.func @main() -> i32 {

  %r = call @f() : () -> i32
  return %r : i32
}
