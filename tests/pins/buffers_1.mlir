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
// Rows at most: 1060 in analysis, 583 in storage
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
// wish: %m in yield 1 as 0, "arm", %l#0; %n in yield 1, "arm", %l#1; %h in yield 1, "arm", %l#2;
//     %m in yield 1 as 3, "arm", %l#3; %m in yield 1 as 4, "arm", %l#4;
//     %m in yield 1 as 5, "arm", %l#5; %h in yield 2 as 0, "arm", %l#0;
//     %h in yield 2 as 1, "arm", %l#1; %j in yield 2, "arm", %l#2; %a in yield 2 as 3, "arm", %l#3;
//     %h in yield 2 as 4, "arm", %l#4; %a in yield 2 as 5, "arm", %l#5;
//     %l#5 in yield 3, "yield", %a in %f#0 as 3; %l#1 in yield 3, "yield", %a in %f#0 as 4;
//     %t in global_store, "target", 0
// guest: %m in yield 1 as 0, yield 1, end of yield 1, %m, %m;
//     %n in yield 1, yield 1, end of yield 1, %n, %n;
//     %h in yield 1, yield 1, end of yield 1, %h, %h;
//     %m in yield 1 as 3, yield 1, end of yield 1, %m, %m;
//     %m in yield 1 as 4, yield 1, end of yield 1, %m, %m;
//     %m in yield 1 as 5, yield 1, end of yield 1, %m, %m;
//     %h in yield 2 as 0, yield 2, end of yield 2, %h, %h;
//     %h in yield 2 as 1, yield 2, end of yield 2, %h, %h;
//     %j in yield 2, yield 2, end of yield 2, %j, %j;
//     %a in yield 2 as 3, yield 2, end of yield 2, %a, %a;
//     %h in yield 2 as 4, yield 2, end of yield 2, %h, %h;
//     %a in yield 2 as 5, yield 2, end of yield 2, %a, %a;
//     %l#5 in yield 3, yield 3, end of yield 3, %l#5, %l#5;
//     %l#1 in yield 3, yield 3, end of yield 3, %l#1, %l#1;
//     %t in global_store, global_store, end of global_store, %t, %f#0 in %o
// blocked: %m in yield 1 as 0, "escapes", %m in yield 1 as 3;
//     %m in yield 1 as 0, "escapes", %m in yield 1 as 4;
//     %m in yield 1 as 0, "escapes", %m in yield 1 as 5; %m in yield 1 as 0, "fresh", %m;
//     %n in yield 1, "existing", %n; %h in yield 1, "escapes", %h in yield 2 as 1;
//     %h in yield 1, "existing", %h; %m in yield 1 as 3, "escapes", %m in yield 1 as 0;
//     %m in yield 1 as 3, "escapes", %m in yield 1 as 4;
//     %m in yield 1 as 3, "escapes", %m in yield 1 as 5; %m in yield 1 as 3, "fresh", %m;
//     %m in yield 1 as 4, "escapes", %m in yield 1 as 0;
//     %m in yield 1 as 4, "escapes", %m in yield 1 as 3;
//     %m in yield 1 as 4, "escapes", %m in yield 1 as 5; %m in yield 1 as 4, "fresh", %m;
//     %m in yield 1 as 5, "escapes", %m in yield 1 as 0;
//     %m in yield 1 as 5, "escapes", %m in yield 1 as 3;
//     %m in yield 1 as 5, "escapes", %m in yield 1 as 4; %m in yield 1 as 5, "fresh", %m;
//     %h in yield 2 as 0, "escapes", %h in yield 1;
//     %h in yield 2 as 0, "escapes", %h in yield 2 as 1; %h in yield 2 as 0, "existing", %h;
//     %h in yield 2 as 0, "space", %h; %h in yield 2 as 1, "escapes", %h in yield 1;
//     %h in yield 2 as 1, "existing", %h; %j in yield 2, "existing", %j;
//     %a in yield 2 as 3, "escapes", %h in yield 1;
//     %a in yield 2 as 3, "escapes", %h in yield 2 as 1;
//     %a in yield 2 as 3, "escapes", %j in yield 2; %a in yield 2 as 3, "existing", %a;
//     %a in yield 2 as 3, "returned", %f#1 in return; %a in yield 2 as 3, "space", %a;
//     %h in yield 2 as 4, "escapes", %h in yield 1;
//     %h in yield 2 as 4, "escapes", %h in yield 2 as 1; %h in yield 2 as 4, "existing", %h;
//     %h in yield 2 as 4, "space", %h; %a in yield 2 as 5, "escapes", %h in yield 1;
//     %a in yield 2 as 5, "escapes", %h in yield 2 as 1;
//     %a in yield 2 as 5, "escapes", %j in yield 2; %a in yield 2 as 5, "existing", %a;
//     %a in yield 2 as 5, "returned", %f#1 in return; %a in yield 2 as 5, "space", %a;
//     %l#5 in yield 3, "carried", %a in %f#0 as 3; %l#5 in yield 3, "space", %l#5;
//     %l#1 in yield 3, "carried", %a in %f#0 as 4; %l#1 in yield 3, "unsure", %l#1;
//     %t in global_store, "busy", %e in %o
// branch_shared: %l#0, %l#3, %l#4, %l#5 -> "1 : i64"
// use_copied: %f#0 in %o
// copy: %e in %m, %m in yield 1 as 0, %m in yield 1 as 3, %m in yield 1 as 4, %m in yield 1 as 5,
//     %h in yield 2 as 0, %a in yield 2 as 3, %h in yield 2 as 4, %a in yield 2 as 5,
//     %t in global_store -> "move"; %f#0 in %o -> "operand"
// first_escapes: %l#5
// lifetime: %l#0, block 0 of op %f#0, op %l#0, %l#0; %l#3, block 0 of op %f#0, op %l#0, %l#3;
//     %l#4, block 0 of op %f#0, op %l#0, %l#4; %l#5, block 0 of op %f#0, op %l#0, %l#5 in yield 3;
//     %m, block 0 of op %l#0, op %m, %m in yield 1 as 5;
//     %f#0 in %o, block 0 of func, op %o, %t in global_store
