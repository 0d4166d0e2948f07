// OPTIONS: bufferize-function-boundaries analysis-heuristic=bottom-up
// CALL: [[1, 2, 3, 4]] -> [[3, 4, 3, 4]]

func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %b = scf.forall (%d) in (1) shared_outs(%e = %a) -> (tensor<4xi32>) {
    %f = tensor.extract_slice %e[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %e[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  return %b : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 163 in analysis, 43 in storage
// last_write: %a -> %a; %b -> %b; %e, %f -> %e
// raw_conflict: %e, %e in parallel_insert_slice, %f in parallel_insert_slice
// copy_conflict: %e in %f, %e, %e in parallel_insert_slice, %f in parallel_insert_slice
// copy_reason: %e in %f -> "conflict"
// out_of_place: %e in %f
// in_place: %a in %b; %f in parallel_insert_slice; %e in parallel_insert_slice; %b in return
// alias_set: %a, %b, %e -> %a; %f -> %f
// equivalent: %a, %b, %e -> %a; %f -> %f
// use_parallel: %e in %f, %f in parallel_insert_slice, %e in parallel_insert_slice -> op %b
// use_initialized: %e in %f
// use_allocates: %e in %f
// wish: %f in parallel_insert_slice, "move", %e in parallel_insert_slice
// guest: %f in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %f,
//     %e in %f
// blocked: %f in parallel_insert_slice, "options", 0
// use_copied: %e in %f
// copy: %e in %f -> "operand"; %f in parallel_insert_slice -> "move"
