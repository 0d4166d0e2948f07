// OPTIONS: bufferize-function-boundaries analysis-heuristic=bottom-up optimize-for=memory
// CALL: [] -> [[[5, 5], [5, 5]]]

func.func @f() -> tensor<2x2xi32> {
  %a = arith.constant dense<5> : tensor<2xi32>
  %b = arith.constant dense<5> : tensor<2x2xi32>
  %d = linalg.broadcast ins(%a : tensor<2xi32>) outs(%b : tensor<2x2xi32>) dimensions = [0]
  return %d : tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 63 in analysis, 20 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d
// copy_reason: %b in %d -> "read-only"
// out_of_place: %b in %d
// in_place: %a in %d; %d in return
// alias_set: %a -> %a; %b -> %b; %d -> %d
// equivalent: %a -> %a; %b -> %b; %d -> %d
// use_allocates: %b in %d
