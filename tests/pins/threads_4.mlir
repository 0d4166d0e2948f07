// OPTIONS: bufferize-function-boundaries allow-unknown-ops copy-before-write
// DENY: ml_program.global_store
// CALL: [[1, 2, 3, 4]] -> [[4, 9, 2, 6, 5], [[2, 4, 6, 8], [2, 4, 6, 8]]]

func.func @h(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}) -> tensor<4xi32> {
  %b = tensor.empty() : tensor<4xi32>
  %d = linalg.add ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  return %d : tensor<4xi32>
}
ml_program.global private mutable @g(dense<[4, 9, 2, 6, 5]> : tensor<5xi32>) : tensor<5xi32>
func.func @f(%e: tensor<4xi32>) -> (tensor<5xi32>, tensor<2x4xi32>) {
  %k6 = arith.constant 6 : i32
  %f = ml_program.global_load @g : tensor<5xi32>
  %g = tensor.empty() : tensor<2x4xi32>
  %h = call @h(%e) : (tensor<4xi32>) -> tensor<4xi32>
  %j = scf.forall (%l) in (2) shared_outs(%m = %g) -> (tensor<2x4xi32>) {
    %n = tensor.pad %m low[1, 0] high[1, 0] {
    ^bb0(%o: index, %q: index):
      tensor.yield %k6 : i32
    } : tensor<2x4xi32> to tensor<4x4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %h into %m[%l, 0] [1, 4] [1, 1] : tensor<4xi32> into tensor<2x4xi32>
    }
  }
  ml_program.global_store @g = %f : tensor<5xi32>
  return %f, %j : tensor<5xi32>, tensor<2x4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 268 in analysis, 77 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %m -> %m; %n -> %n
// use_unanalyzed: %b in %d; %g in %j
// raw_conflict: %f, %f in global_store, %f in return 2
// copy_conflict: %f in global_store, %f, %f in global_store, %f in return 2
// copy_reason: %b in %d, %g in %j -> "no analysis"; %f in global_store -> "conflict";
//     %f in global_store -> "read-only"
// out_of_place: %b in %d; %g in %j; %f in global_store
// in_place: %a in %d as 0; %a in %d as 1; %d in return 1; %e in %h; %m in %n;
//     %h in parallel_insert_slice; %m in parallel_insert_slice; %f in return 2; %j in return 2
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %m -> %m; %n -> %n
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %m -> %m; %n -> %n
// use_parallel: %m in %n, %h in parallel_insert_slice, %m in parallel_insert_slice -> op %j
// value_unbuffered: %b; %g
// use_allocates: %b in %d; %g in %j
// wish: %m in %n, "embed", %n; %h in parallel_insert_slice, "move", %m in parallel_insert_slice
// guest: %m in %n, op %n, end of op %n, %m, %g in %j;
//     %h in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %h, %h
// blocked: %m in %n, "options", 0; %h in parallel_insert_slice, "options", 0
// copy: %m in %n, %h in parallel_insert_slice -> "move"
