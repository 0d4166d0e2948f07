// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: bufferization.alloc_tensor tensor.parallel_insert_slice
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [[21, 22], [23, 24]], [31, 32, 33, 34]] -> [[68, 68, 68, 68], [[21, 22], [23, 24]]]

ml_program.global private mutable @g(dense<3> : tensor<2x2xi32>) : tensor<2x2xi32>
func.func @f(%a: tensor<?xi32>, %b: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 0 : i64}, %d: tensor<2x2xi32>, %e: tensor<4xi32>) -> (tensor<4xi32>, tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %c3 = arith.constant 3 : index
  %f = bufferization.alloc_tensor() copy(%d) {memory_space = 1 : i64} : tensor<2x2xi32>
  %g:2 = scf.forall (%h) in (4) shared_outs(%j = %b, %l = %e) -> (tensor<4xi32>, tensor<4xi32>) {
    %m = tensor.extract_slice %l[%c3] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %n = linalg.add ins(%m, %m : tensor<1xi32>, tensor<1xi32>) outs(%m : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %n into %j[%h] [1] [2] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %o:3 = scf.for %q = %c3 to %c2 step %c1 iter_args(%r = %a, %s = %k3, %t = %g#0) -> (tensor<?xi32>, i32, tensor<4xi32>) {
    %u = linalg.add ins(%r, %r : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
    %v = tensor.extract %r[%c0] : tensor<?xi32>
    scf.yield %u, %v, %g#1 : tensor<?xi32>, i32, tensor<4xi32>
  }
  %w:2 = scf.for %x = %c3 to %c3 step %c1 iter_args(%y = %f, %z = %d) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
    ml_program.global_store @g = %y : tensor<2x2xi32>
    scf.yield %z, %f : tensor<2x2xi32>, tensor<2x2xi32>
  }
  return %o#2, %w#0 : tensor<4xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1052 in analysis, 423 in storage
// last_write: %a, %o#0, %r -> %a; %b -> %b; %d, %w#0, %w#1, %y, %z -> %d; %e -> %e;
//     %f, %w#0, %w#1, %y, %z -> %f; %g#0, %o#2, %t -> %g#0; %g#1, %o#2, %t -> %g#1; %j -> %j;
//     %l, %m -> %l; %n -> %n; %o#0, %r, %u -> %u
// raw_conflict: %d, %d in %f, %d in %w#0; %r, %a in %u, %r in extract
// copy_conflict: %d in %f, %d, %d in %f, %d in %w#0; %a in %u, %r, %a in %u, %r in extract
// copy_reason: %d in %f, %a in %u -> "conflict";
//     %m in %n as 2, %j in parallel_insert_slice -> "read-only"
// out_of_place: %d in %f; %m in %n as 2; %j in parallel_insert_slice; %a in %u
// in_place: %b in %g#0; %e in %g#0; %l in %m; %m in %n as 0; %m in %n as 1;
//     %n in parallel_insert_slice; %a in %o#0; %g#0 in %o#0; %r in %u as 0; %r in %u as 1;
//     %r in extract; %u in yield 1; %g#1 in yield 1; %f in %w#0; %d in %w#0; %y in global_store;
//     %z in yield 2; %f in yield 2; %o#2 in return; %w#0 in return
// alias_set: %a, %o#0, %r, %u -> %a; %b, %e, %g#0, %g#1, %j, %l, %m, %o#2, %t -> %b;
//     %d, %f, %w#0, %w#1, %y, %z -> %d; %n -> %n
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g#0 -> %g#0; %g#1 -> %g#1;
//     %j -> %j; %l -> %l; %m -> %m; %n -> %n; %o#0 -> %o#0; %o#2 -> %o#2; %r -> %r; %t -> %t;
//     %u -> %u; %w#0 -> %w#0; %w#1 -> %w#1; %y -> %y; %z -> %z
// use_parallel: %l in %m, %m in %n as 0, %m in %n as 1, %m in %n as 2, %n in parallel_insert_slice,
//     %j in parallel_insert_slice -> op %g#0
// use_allocates: %m in %n as 2; %a in %u
// site_fresh: %f
// value_space: %a, %b, %d, %e, %o#0, %r, %u -> ""; %f -> "1 : i64"
// wish: %u in yield 1, "yield", %a in %o#0; %y in global_store, "target", 0;
//     %o#2 in return, "target", %b
// guest: %u in yield 1, yield 1, end of yield 1, %u, %a in %u;
//     %y in global_store, global_store, end of global_store, %y, %y;
//     %o#2 in return, return, end of return, %o#2, %g#0
// blocked: %y in global_store, "existing", %y; %y in global_store, "space", %y;
//     %o#2 in return, "existing", %g#0; %o#2 in return, "space", %g#0;
//     %o#2 in return, "unsure", %o#2
// guest_place: %a in %u, %u in yield 1, "yield", %a in %o#0, 0
// rotation: %a in %o#0, "alternating", %r, 1
// copy: %y in global_store, %o#2 in return -> "move"; %o#2 in return -> "staging"
// return_turn: %o#2 in return -> 125
// staged: %o#2 in return -> %o#2 in return
// first_escapes: %m in %n as 2
// lifetime: %m in %n as 2, block 0 of op %g#0, op %n, %n in parallel_insert_slice
// site_rotates: %a in %u, %a in %o#0, "alternating"
