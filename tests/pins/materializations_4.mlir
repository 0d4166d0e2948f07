// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: bufferization.materialize_in_destination
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24], 1] -> [[1, 2, 3, 4]]
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24], 0] -> [[1, 2, 3, 4]]

ml_program.global private mutable @g(dense<3> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %d: tensor<4xi32>, %e: i1) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i32
  %c3 = arith.constant 3 : index
  %f = linalg.add ins(%b, %d : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
  %g = memref.alloc() : memref<4xi32>
  %h = bufferization.to_tensor %g restrict writable : memref<4xi32> to tensor<4xi32>
  ml_program.global_store @g = %f : tensor<4xi32>
  %j:2 = scf.if %e -> (tensor<4xi32>, tensor<4xi32>) {
    scf.yield %d, %b : tensor<4xi32>, tensor<4xi32>
  } else {
    %l = bufferization.materialize_in_destination %f in %h : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    %m = tensor.insert %k3 into %l[%c1] : tensor<4xi32>
    scf.yield %m, %b : tensor<4xi32>, tensor<4xi32>
  }
  %n = scf.for %o = %c0 to %c3 step %c1 iter_args(%q = %f) -> (tensor<4xi32>) {
    %r = bufferization.materialize_in_destination %a in %j#0 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %r : tensor<4xi32>
  }
  return %n : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 673 in analysis, 253 in storage
// last_write: %a -> %a; %b, %j#1 -> %b; %d, %j#0 -> %d; %f, %q -> %f; %h -> %h; %j#0, %m -> %m;
//     %l -> %l; %n, %q, %r -> %r
// raw_conflict: %a, %a in %f, %a in %r; %a, %a in %r, %a in %r; %j#0, %j#0 in %r, %j#0 in %r
// copy_conflict: %a in %f, %a, %a in %f, %a in %r; %a in %r, %a, %a in %r, %a in %r;
//     %j#0 in %r, %j#0, %j#0 in %r, %j#0 in %r
// copy_reason: %a in %f, %a in %r, %j#0 in %r -> "conflict"; %l in %m -> "read-only"
// out_of_place: %a in %f; %l in %m; %a in %r; %j#0 in %r
// in_place: %b in %f; %d in %f; %f in global_store; %d in yield 1; %b in yield 1; %f in %l;
//     %h in %l; %m in yield 2; %b in yield 2; %f in %n; %r in yield 3; %n in return
// alias_set: %a, %d, %f, %h, %j#0, %l, %m, %n, %q, %r -> %a; %b, %j#1 -> %b
// equivalent: %a -> %a; %b, %j#1 -> %b; %d -> %d; %f -> %f; %h -> %h; %j#0 -> %j#0; %l -> %l;
//     %m -> %m; %n -> %n; %q -> %q; %r -> %r
// use_stays_writable: %h in %l
// use_initialized: %l in %m
// use_allocates: %a in %f; %l in %m
// wish: %f in global_store, "target", 0; %d in yield 1, "arm", %j#0; %m in yield 2, "arm", %j#0
// guest: %f in global_store, global_store, end of global_store, %f, %a in %f;
//     %d in yield 1, yield 1, end of yield 1, %d, %d;
//     %m in yield 2, yield 2, end of yield 2, %m, %l in %m
// blocked: %f in global_store, "escapes", %f in %l; %f in global_store, "needed", %n in return;
//     %f in global_store, "returned", %n in return; %f in global_store, "untracked", %a in %f;
//     %d in yield 1, "existing", %d
// use_copied: %l in %m
// copy: %f in global_store -> "move"; %l in %m -> "operand"
// first_escapes: %a in %f; %l in %m
// lifetime: %a in %f, block 0 of func, op %f, %n in return;
//     %l in %m, block 1 of op %j#0, op %m, %m in yield 2
// site_kind: %a in %f, "tensor<4xi32>", 0, ""; %l in %m, "tensor<4xi32>", 0, ""
