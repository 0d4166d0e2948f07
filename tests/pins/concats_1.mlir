// OPTIONS: bufferize-function-boundaries analysis-heuristic=bottom-up
// CALL: [[1, 2, 3, 4]] -> [[1, 2, 3, 4]]

func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %b = tensor.extract_slice %a[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %d = tensor.extract_slice %a[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %e = tensor.concat dim(0) %b, %d : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %e : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 63 in analysis, 43 in storage
// last_write: %a, %b, %d -> %a; %e -> %e
// in_place: %a in %b; %a in %d; %b in %e; %d in %e; %e in return
// alias_set: %a, %b, %d -> %a; %e -> %e
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e
// wish: %b in %e, "embed", %e; %d in %e, "embed", %e
// guest: %b in %e, op %e, end of op %e, %b, %a; %d in %e, op %e, end of op %e, %d, %a
// blocked: %b in %e, "options", 0; %d in %e, "options", 0
// copy: %b in %e, %d in %e -> "move"
