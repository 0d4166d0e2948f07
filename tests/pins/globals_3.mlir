// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 2] -> [[1, 2, 3, 4], 3, [1, 3]]
// CALL: [[1, 2, 3, 4], 1] -> [[2, 4, 6, 8], 4, [1, 2]]

ml_program.global private mutable @g(dense<[1, 2, 3, 4]> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<4xi32>, %b: index) -> (tensor<4xi32>, i32, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = ml_program.global_load @g : tensor<4xi32>
  %e = linalg.add ins(%d, %d : tensor<4xi32>, tensor<4xi32>) outs(%d : tensor<4xi32>) -> tensor<4xi32>
  %f = tensor.extract_slice %d[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %g = tensor.extract %f[%c0] : tensor<2xi32>
  %h = ml_program.global_load @g : tensor<4xi32>
  %j = bufferization.to_buffer %h read_only : tensor<4xi32> to memref<4xi32>
  ml_program.global_store @g = %e : tensor<4xi32>
  %l = tensor.extract_slice %a[0] [2] [%b] : tensor<4xi32> to tensor<2xi32>
  %m = scf.for %n = %b to %c1 step %c1 iter_args(%o = %l) -> (tensor<2xi32>) {
    %q = arith.constant dense<2> : tensor<2xi32>
    %r = tensor.insert %g into %q[%c0] : tensor<2xi32>
    ml_program.global_store @g = %e : tensor<4xi32>
    scf.yield %r : tensor<2xi32>
  }
  %s = memref.load %j[%b] : memref<4xi32>
  return %h, %s, %m : tensor<4xi32>, i32, tensor<2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 363 in analysis, 221 in storage
// last_write: %a, %l, %m, %o -> %a; %d, %f -> %d; %e -> %e; %h -> %h; %m, %o, %r -> %r; %q -> %q
// use_exposes: %h in to_buffer
// raw_conflict: %d, %d in %e as 2, %f in extract
// copy_conflict: %d in %e as 2, %d, %d in %e as 2, %f in extract
// copy_reason: %d in %e as 2 -> "conflict"; %d in %e as 2, %q in %r -> "read-only"
// out_of_place: %d in %e as 2; %q in %r
// in_place: %d in %e as 0; %d in %e as 1; %d in %f; %f in extract; %h in to_buffer;
//     %e in global_store 1; %a in %l; %l in %m; %e in global_store 2; %r in yield; %h in return;
//     %m in return
// alias_set: %a, %l, %m, %o, %r -> %a; %d, %f -> %d; %e -> %e; %h -> %h; %q -> %q
// equivalent: %a -> %a; %d -> %d; %e -> %e; %f -> %f; %h -> %h; %l -> %l; %m -> %m; %o -> %o;
//     %q -> %q; %r -> %r
// value_snapshot: %h -> "global"
// store_in_way: %h -> global_store 1; %h -> global_store 2
// load_escapes: %h -> %h in to_buffer; %h -> %h in return
// use_initialized: %q in %r
// use_refilled: %q in %r -> %q
// value_unbuffered: %q
// use_allocates: %d in %e as 2; %q in %r
// wish: %e in global_store 1, "target", 0; %e in global_store 2, "target", 0;
//     %r in yield, "yield", %l in %m
// guest: %e in global_store 1, global_store 1, end of global_store 1, %e, %d in %e as 2;
//     %e in global_store 2, global_store 2, end of global_store 2, %e, %d in %e as 2;
//     %r in yield, yield, end of yield, %r, %q in %r
// blocked: %e in global_store 1, "busy", %h;
//     %e in global_store 1, "needed", end of block 0 of op %m;
//     %e in global_store 2, "block", %d in %e as 2
// guest_place: %q in %r, %r in yield, "yield", %l in %m, 0
// rotation: %l in %m, "alternating", %o, 1
// copy: %h -> "snapshot"; %e in global_store 1, %e in global_store 2 -> "move"
// lifetime: %d in %e as 2, block 0 of func, op %e, end of block 0 of op %m
// site_kind: %d in %e as 2, "tensor<4xi32>", 0, ""
// site_rotates: %q in %r, %l in %m, "alternating"
