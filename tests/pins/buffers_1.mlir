// OPTIONS: bufferize-function-boundaries plan-memory
// CALL: [[1, 2, 3, 4], 1] -> [[1, 2, 3, 4]]
// CALL: [[1, 2, 3, 4], 0] -> [[1, 2, 3, 4]]

ml_program.global private mutable @g(dense<3> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<4xi32>, %b: i1) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %d = memref.alloc() : memref<4xi32>
  %e = ml_program.global_load @g : tensor<4xi32>
  %f:2 = scf.for %g = %c3 to %c1 step %c1 iter_args(%h = %a, %j = %a) -> (tensor<4xi32>, tensor<4xi32>) {
    %l:6 = scf.if %b -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
      %m = bufferization.alloc_tensor() copy(%e) {memory_space = 1 : i64} : tensor<4xi32>
      %n = bufferization.to_tensor %d : memref<4xi32> to tensor<4xi32>
      scf.yield %m, %n, %h, %m, %m, %m : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
    } else {
      scf.yield %h, %h, %j, %a, %h, %a : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
    }
    scf.yield %l#5, %l#1 : tensor<4xi32>, tensor<4xi32>
  }
  %o = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%e : tensor<4xi32>) outs(%f#0 : tensor<4xi32>) {
  ^bb0(%q: i32, %r: i32):
    linalg.yield %r : i32
  } -> tensor<4xi32>
  %s = tensor.expand_shape %o [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %t = tensor.collapse_shape %s [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  ml_program.global_store @g = %t : tensor<4xi32>
  return %f#1 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1060 in analysis, 384 in storage
// last_write: %a, %f#0, %f#1, %h, %j, %l#0, %l#1, %l#2, %l#3, %l#4, %l#5 -> %a; %e -> %e;
//     %f#0, %f#1, %h, %j, %l#0, %l#1, %l#2, %l#3, %l#4, %l#5, %m -> %m;
//     %f#1, %j, %l#1, %l#2, %n -> %n; %o, %s, %t -> %o
// raw_conflict: %f#1, %f#0 in %o, %f#1 in return
// copy_conflict: %f#0 in %o, %f#1, %f#0 in %o, %f#1 in return
// copy_reason: %f#0 in %o -> "conflict"
// out_of_place: %f#0 in %o
// in_place: %a in %f#0 as 3; %a in %f#0 as 4; %e in %m; %m in yield 1 as 0; %n in yield 1;
//     %h in yield 1; %m in yield 1 as 3; %m in yield 1 as 4; %m in yield 1 as 5;
//     %h in yield 2 as 0; %h in yield 2 as 1; %j in yield 2; %a in yield 2 as 3;
//     %h in yield 2 as 4; %a in yield 2 as 5; %l#5 in yield 3; %l#1 in yield 3; %e in %o; %o in %s;
//     %s in %t; %t in global_store; %f#1 in return
// alias_set: %a, %f#0, %f#1, %h, %j, %l#0, %l#1, %l#2, %l#3, %l#4, %l#5, %m, %n -> %a; %e -> %e;
//     %o, %s, %t -> %o
// equivalent: %a -> %a; %e -> %e; %f#0 -> %f#0; %f#1 -> %f#1; %h -> %h; %j -> %j; %l#0 -> %l#0;
//     %l#1 -> %l#1; %l#2 -> %l#2; %l#3 -> %l#3; %l#4 -> %l#4; %l#5 -> %l#5; %m -> %m; %n -> %n;
//     %o, %s, %t -> %o
// use_initialized: %f#0 in %o
// use_allocates: %f#0 in %o
// site_fresh: %m
// value_space: %a, %e, %n -> ""; %m -> "1 : i64"
// wish: %t in global_store, "target", 0
// guest: %t in global_store, global_store, end of global_store, %t, %f#0 in %o
// blocked: %t in global_store, "space", %f#0 in %o
// use_copied: %f#0 in %o
// copy: %e in %m, %t in global_store -> "move"; %f#0 in %o -> "operand"
// first_escapes: %m
// lifetime: %m, block 0 of op %l#0, op %m, %m in yield 1 as 5;
//     %f#0 in %o, block 0 of func, op %o, %t in global_store
