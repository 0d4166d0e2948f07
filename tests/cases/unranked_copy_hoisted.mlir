// OPTIONS: bufferize-function-boundaries
// EXPECT: 18
// MLIR-22: refuses: cannot avoid RaW conflict
// A dynamic scratch tensor is passed, unranked, to a writing callee in a loop and is read afterwards.

func.func private @poke(%u: tensor<*xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %t = tensor.cast %u : tensor<*xi32> to tensor<?xi32>
  %w = tensor.insert %k7 into %t[%c0] : tensor<?xi32>
  %x = tensor.extract %w[%c0] : tensor<?xi32>
  return %x : i32
}

func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k2 = arith.constant 2 : i32
  %n = arith.addi %c2, %c2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %k0) -> i32 {
    %s_e = tensor.empty(%n) : tensor<?xi32>
    %s = linalg.fill ins(%k2 : i32) outs(%s_e : tensor<?xi32>) -> tensor<?xi32>
    %u = tensor.cast %s : tensor<?xi32> to tensor<*xi32>
    %x = func.call @poke(%u) : (tensor<*xi32>) -> i32
    %y = tensor.extract %s[%c0] : tensor<?xi32>
    %z = arith.addi %x, %y : i32
    %w = arith.addi %z, %acc : i32
    scf.yield %w : i32
  }
  return %r : i32
}

func.func @main() -> i32 {

  %r = call @f() : () -> i32
  return %r : i32
}
