// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [[11, 12], [13, 14], [15, 16]]] -> [[1, 2, 3, 4], [[11, 12], [1, 2], [3, 4]]]

ml_program.global private mutable @g(dense<[4, 9, 2, 6, 5]> : tensor<5xi32>) : tensor<5xi32>
func.func @f(%a: tensor<4xi32>, %b: tensor<3x2xi32>) -> (tensor<4xi32>, tensor<3x2xi32>) {
  %c1 = arith.constant 1 : index
  %d = tensor.generate  {
  ^bb0(%e: index):
    %f = tensor.extract %a[%e] : tensor<4xi32>
    tensor.yield %f : i32
  } : tensor<4xi32>
  %g = memref.alloc() : memref<4xi32>
  %h = tensor.expand_shape %d [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  bufferization.materialize_in_destination %d in writable %g : (tensor<4xi32>, memref<4xi32>) -> ()
  %j = ml_program.global_load @g : tensor<5xi32>
  %l = tensor.extract_slice %j[0] [5] [1] : tensor<5xi32> to tensor<5xi32>
  ml_program.global_store @g = %l : tensor<5xi32>
  %m = scf.for %n = %c1 to %c1 step %c1 iter_args(%o = %a) -> (tensor<4xi32>) {
    %q = bufferization.to_tensor %g : memref<4xi32> to tensor<4xi32>
    scf.yield %q : tensor<4xi32>
  }
  %r = tensor.insert_slice %h into %b[1, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<3x2xi32>
  return %m, %r : tensor<4xi32>, tensor<3x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 315 in analysis, 160 in storage
// last_write: %a, %m, %o -> %a; %b -> %b; %d, %h -> %d; %j, %l -> %j; %m, %o, %q -> %q; %r -> %r
// in_place: %a in extract; %d in %h; %d in materialize_in_destination; %j in %l;
//     %l in global_store; %a in %m; %q in yield; %h in %r; %b in %r; %m in return; %r in return
// alias_set: %a, %m, %o, %q -> %a; %b, %r -> %b; %d, %h -> %d; %j, %l -> %j
// equivalent: %a -> %a; %b, %r -> %b; %d, %h -> %d; %j, %l -> %j; %m -> %m; %o -> %o; %q -> %q
// use_parallel: %a in extract -> op %d
// value_snapshot: %j -> "global"
// store_in_way: %j -> global_store
// wish: %d in materialize_in_destination, "target", 0; %l in global_store, "target", 0;
//     %h in %r, "move", %b in %r
// guest: %d in materialize_in_destination, materialize_in_destination,
//     end of materialize_in_destination, %d, %d;
//     %l in global_store, global_store, end of global_store, %l, %j;
//     %h in %r, op %r, end of op %r, %h, %d
// blocked: %d in materialize_in_destination, "memref", 0;
//     %d in materialize_in_destination, "needed", %h in %r; %l in global_store, "existing", %j;
//     %l in global_store, "untracked", %j; %h in %r, "layout", %d
// copy: %d in materialize_in_destination, %l in global_store, %h in %r -> "move"; %j -> "snapshot"
// lifetime: %d, block 0 of func, op %d, %h in %r
// site_kind: %d, "tensor<4xi32>", 0, ""
