// OPTIONS: bufferize-function-boundaries analysis-heuristic=bottom-up
// CALL: [[1, 2, 3, 4]] -> [[1, 2, 3, 4], [1, 2, 3, 4]]

func.func @f(%a: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %b = arith.constant dense<5> : tensor<4xi32>
  %d = bufferization.materialize_in_destination %a in %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %e = bufferization.materialize_in_destination %a in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %e, %d : tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 120 in analysis, 44 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e
// copy_reason: %b in %e -> "read-only"
// out_of_place: %b in %e
// in_place: %a in %d as 0; %a in %d as 1; %a in %e; %e in return; %d in return
// alias_set: %a, %d -> %a; %b -> %b; %e -> %e
// equivalent: %a, %d -> %a; %b -> %b; %e -> %e
// use_allocates: %b in %e
// wish: %a in %d as 0, "move", %a in %d as 1; %a in %e, "move", %b in %e
// guest: %a in %d as 0, op %d, end of op %d, %a, %a; %a in %e, op %e, end of op %e, %a, %a
// blocked: %a in %d as 0, "options", 0; %a in %e, "options", 0
// copy: %a in %e -> "move"
