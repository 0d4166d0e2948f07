// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: linalg.transpose
// CAPS: overwrites=1
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34], [41]] -> [[[0, -1], [1, 0]], [11, 12, 32, 34]]

ml_program.global private mutable @g(dense<[1, 2, 3, 4]> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<2x2xi32> {bufferization.buffer_layout = affine_map<(d0, d1) -> (d0, d1)>, tf.aliasing_output = 0 : i64}, %b: tensor<4xi32> {tf.aliasing_output = 1 : i64}, %d: tensor<4xi32>, %e: tensor<4xi32>, %f: tensor<1xi32>) -> (tensor<2x2xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  %h = tensor.extract_slice %e[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %j = linalg.sub ins(%a, %g : tensor<2x2xi32>, tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
  %l:2 = scf.forall (%m) in (4) shared_outs(%n = %d, %o = %d) -> (tensor<4xi32>, tensor<4xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %n[%m] [1] [2] : tensor<1xi32> into tensor<4xi32>
    }
  }
  ml_program.global_store @g = %b : tensor<4xi32>
  %q:2 = scf.for %r = %c1 to %c0 step %c1 iter_args(%s = %e, %t = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    scf.yield %t, %s : tensor<4xi32>, tensor<4xi32>
  }
  ml_program.global_store @g = %l#1 : tensor<4xi32>
  %u = tensor.insert_slice %h into %q#1[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %j, %u : tensor<2x2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 851 in analysis, 373 in storage
// last_write: %a -> %a; %b, %q#0, %q#1, %s, %t -> %b; %d -> %d; %e, %h, %q#0, %q#1, %s, %t -> %e;
//     %f -> %f; %g -> %g; %j -> %j; %l#0 -> %l#0; %l#1 -> %l#1; %n -> %n; %o -> %o; %u -> %u
// raw_conflict: %a, %a in %g as 0, %a in %j as 0; %a, %a in %g as 1, %a in %j as 0;
//     %e, %q#1 in %u, %h in %u; %g, %a in %j as 2, %g in %j
// copy_conflict: %a in %g as 0, %a, %a in %g as 0, %a in %j as 0;
//     %a in %g as 1, %a, %a in %g as 1, %a in %j as 0; %a in %j as 2, %g, %a in %j as 2, %g in %j;
//     %h in %u, %e, %q#1 in %u, %h in %u
// copy_reason: %a in %g as 0, %a in %g as 1, %a in %j as 2, %h in %u -> "conflict";
//     %d in %l#0 as 1 -> "written twice"
// out_of_place: %a in %g as 0; %a in %g as 1; %a in %j as 2; %d in %l#0 as 1; %h in %u
// in_place: %e in %h; %a in %j as 0; %g in %j; %d in %l#0 as 0; %f in parallel_insert_slice;
//     %n in parallel_insert_slice; %b in global_store 1; %e in %q#0; %b in %q#0; %t in yield;
//     %s in yield; %l#1 in global_store 2; %q#1 in %u; %j in return; %u in return
// alias_set: %a, %g -> %a; %b, %e, %h, %q#0, %q#1, %s, %t, %u -> %b; %d, %l#0, %n -> %d; %f -> %f;
//     %j -> %j; %l#1 -> %l#1; %o -> %o
// equivalent: %a -> %a; %b -> %b; %d, %l#0, %n -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h;
//     %j -> %j; %l#1 -> %l#1; %o -> %o; %q#0 -> %q#0; %q#1, %u -> %q#1; %s -> %s; %t -> %t
// use_parallel: %f in parallel_insert_slice, %n in parallel_insert_slice -> op %l#0
// use_initialized: %d in %l#0 as 1; %h in %u
// use_allocates: %a in %j as 2; %d in %l#0 as 1; %h in %u
// wish: %f in parallel_insert_slice, "move", %n in parallel_insert_slice;
//     %b in global_store 1, "target", 0; %l#1 in global_store 2, "target", 0;
//     %h in %u, "move", %q#1 in %u; %j in return, "target", %a; %u in return, "target", %b
// guest: %f in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %f, %f;
//     %b in global_store 1, global_store 1, end of global_store 1, %b, %b;
//     %l#1 in global_store 2, global_store 2, end of global_store 2, %l#1, %d in %l#0 as 1;
//     %h in %u, op %u, end of op %u, %h, %h in %u;
//     %j in return, return, end of return, %j, %a in %j as 2;
//     %u in return, return, end of return, %u, %b
// blocked: %f in parallel_insert_slice, "existing", %f;
//     %b in global_store 1, "escapes", %b in %q#0; %b in global_store 1, "escapes", %t in yield;
//     %b in global_store 1, "existing", %b; %l#1 in global_store 2, "busy", global_store 1;
//     %h in %u, "overlap", 0; %j in return, "busy", %j in return;
//     %u in return, "escapes", %b in %q#0; %u in return, "escapes", %t in yield;
//     %u in return, "existing", %b; %u in return, "unsure", %q#1
// use_copied: %d in %l#0 as 1; %h in %u
// copy: %d in %l#0 as 1, %h in %u -> "operand"; %f in parallel_insert_slice, %b in global_store 1,
//     %l#1 in global_store 2, %h in %u, %j in return, %u in return -> "move"
// return_turn: %j in return, %u in return -> 0
// lifetime: %a in %j as 2, block 0 of func, op %j, %j in return;
//     %d in %l#0 as 1, block 0 of func, op %l#0, %l#1 in global_store 2;
//     %h in %u, block 0 of func, op %u, %h in %u
// site_kind: %a in %j as 2, "tensor<2x2xi32>", 0, ""; %d in %l#0 as 1, "tensor<4xi32>", 0, "";
//     %h in %u, "tensor<2xi32>", 0, ""
