// OPTIONS: bufferize-function-boundaries analysis-heuristic=bottom-up
// CALL: [] -> [[9, 0], [1, 1]]

func.func @f() -> (tensor<2xi32>, tensor<2xi32>) {
  %k0 = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %a = tensor.empty() : tensor<2xi32>
  %b = linalg.fill ins(%k0 : i32) outs(%a : tensor<2xi32>) -> tensor<2xi32>
  %d = tensor.insert %k9 into %b[%c0] : tensor<2xi32>
  %e = linalg.fill ins(%k1 : i32) outs(%b : tensor<2xi32>) -> tensor<2xi32>
  return %d, %e : tensor<2xi32>, tensor<2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 189 in analysis, 35 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e
// raw_conflict: %d, %b in %e, %d in return
// copy_conflict: %b in %d, %d, %b in %e, %d in return
// copy_reason: %b in %d -> "conflict"
// out_of_place: %b in %d
// in_place: %a in %b; %b in %e; %d in return; %e in return
// alias_set: %a, %b, %e -> %a; %d -> %d
// equivalent: %a, %b, %e -> %a; %d -> %d
// use_initialized: %b in %d
// use_allocates: %b in %d
// use_copied: %b in %d
// copy: %b in %d -> "operand"
