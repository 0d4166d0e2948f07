// OPTIONS: bufferize-function-boundaries no-analysis-func-filter=f out-params
// CALL: [[1, 2, 3, 4]] -> [[1, 2, 2, 4], 1]

func.func @h(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 0 : i64}) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %b = arith.constant true
  %d = arith.constant dense<2> : tensor<2xi32>
  %e:3 = scf.if %b -> (tensor<2xi32>, tensor<4xi32>, tensor<4xi32>) {
    %f = bufferization.materialize_in_destination %d in %d : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    scf.yield %f, %a, %a : tensor<2xi32>, tensor<4xi32>, tensor<4xi32>
  } else {
    %g = tensor.empty() : tensor<2xi32>
    scf.yield %g, %a, %a : tensor<2xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %h = tensor.insert_slice %e#0 into %e#2[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %h, %a, %e#1 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}
func.func @f(%j: tensor<4xi32>) -> (tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %l:2 = scf.for %m = %c0 to %c3 step %c1 iter_args(%n = %j, %o = %j) -> (tensor<4xi32>, tensor<4xi32>) {
    %q:3 = func.call @h(%n) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
    scf.yield %q#0, %q#2 : tensor<4xi32>, tensor<4xi32>
  }
  %r = bufferization.to_buffer %l#1 : tensor<4xi32> to memref<4xi32>
  %s = memref.load %r[%c0] : memref<4xi32>
  return %l#0, %s : tensor<4xi32>, i32
}

// ---- Written by support.pins ----
// Rows at most: 817 in analysis, 481 in storage
// last_write: %a, %e#1, %e#2 -> %a; %d -> %d; %e#0, %f -> %f; %e#0, %g -> %g; %h -> %h;
//     %j, %n, %o -> %j; %l#0, %n, %q#0 -> %q#0; %l#1, %o, %q#2 -> %q#2; %q#1 -> %q#1
// use_unanalyzed: %n in %q#0; %l#1 in to_buffer
// use_exposes: %l#1 in to_buffer
// raw_conflict: %a, %e#2 in %h, %a in return 1; %e#1, %e#2 in %h, %e#1 in return 1
// copy_conflict: %e#2 in %h, %a, %e#2 in %h, %a in return 1;
//     %e#2 in %h, %e#1, %e#2 in %h, %e#1 in return 1
// copy_reason: %d in %f as 1 -> "read-only"; %e#2 in %h -> "conflict";
//     %n in %q#0, %l#1 in to_buffer -> "no analysis"
// out_of_place: %d in %f as 1; %e#2 in %h; %n in %q#0; %l#1 in to_buffer
// in_place: %d in %f as 0; %f in yield 1; %a in yield 1 as 1; %a in yield 1 as 2; %g in yield 2;
//     %a in yield 2 as 1; %a in yield 2 as 2; %e#0 in %h; %h in return 1; %a in return 1;
//     %e#1 in return 1; %j in %l#0 as 3; %j in %l#0 as 4; %q#0 in yield 3; %q#2 in yield 3;
//     %l#0 in return 2
// alias_set: %a, %e#1, %e#2 -> %a; %d -> %d; %e#0, %f, %g -> %e#0; %h -> %h;
//     %j, %l#0, %l#1, %n, %o, %q#0, %q#2 -> %j; %q#1 -> %q#1
// equivalent: %a, %e#1, %e#2 -> %a; %d -> %d; %e#0 -> %e#0; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %l#0 -> %l#0; %l#1 -> %l#1; %n -> %n; %o -> %o; %q#0 -> %q#0; %q#1 -> %q#1; %q#2 -> %q#2
// use_initialized: %e#2 in %h; %n in %q#0; %l#1 in to_buffer
// use_allocates: %d in %f as 1; %e#2 in %h; %n in %q#0; %l#1 in to_buffer
// wish: %d in %f as 0, "move", %d in %f as 1; %f in yield 1, "arm", %e#0;
//     %g in yield 2, "arm", %e#0; %e#0 in %h, "move", %e#2 in %h; %h in return 1, "target", %a;
//     %a in return 1, "target", 0; %e#1 in return 1, "target", 0;
//     %q#0 in yield 3, "yield", %j in %l#0 as 3; %q#2 in yield 3, "yield", %j in %l#0 as 4;
//     %l#0 in return 2, "target", 0
// guest: %d in %f as 0, op %f, end of op %f, %d, %d;
//     %f in yield 1, yield 1, end of yield 1, %f, %d in %f as 1;
//     %g in yield 2, yield 2, end of yield 2, %g, %g; %e#0 in %h, op %h, end of op %h, %e#0, %e#0;
//     %h in return 1, return 1, end of return 1, %h, %e#2 in %h;
//     %a in return 1, return 1, end of return 1, %a, %a;
//     %e#1 in return 1, return 1, end of return 1, %e#1, %a;
//     %q#0 in yield 3, yield 3, end of yield 3, %q#0, %n in %q#0;
//     %q#2 in yield 3, yield 3, end of yield 3, %q#2, %q#2;
//     %l#0 in return 2, return 2, end of return 2, %l#0, %j
// blocked: %d in %f as 0, "existing", %d; %e#0 in %h, "late", end of op %e#0;
//     %h in return 1, "busy", %e#1 in return 1; %a in return 1, "existing", %a;
//     %e#1 in return 1, "existing", %a; %l#0 in return 2, "existing", %j;
//     %l#0 in return 2, "unsure", %l#0; %l#0 in return 2, "untracked", %j
// guest_place: %d in %f as 1, %f in yield 1, "arm", %e#0, 0; %g, %g in yield 2, "arm", %e#0, 0;
//     %q#2, %q#2 in yield 3, "yield", %j in %l#0 as 4, 0;
//     %n in %q#0, %q#0 in yield 3, "yield", %j in %l#0 as 3, 0
// branch_shared: %e#0 -> ""
// rotation: %j in %l#0 as 3, "alternating", %n, 1; %j in %l#0 as 4, "alternating", %o, 1
// use_copied: %e#2 in %h; %n in %q#0; %l#1 in to_buffer
// copy: %d in %f as 0, %e#0 in %h, %h in return 1, %a in return 1, %e#1 in return 1,
//     %l#0 in return 2 -> "move"; %e#2 in %h, %n in %q#0, %l#1 in to_buffer -> "operand"
// return_turn: %h in return 1 -> 45; %a in return 1, %e#1 in return 1, %l#0 in return 2 -> 0
// first_escapes: %l#1 in to_buffer
// lifetime: %e#0, block 0 of func 1, op %e#0, %e#0 in %h;
//     %e#2 in %h, block 0 of func 1, op %h, %h in return 1;
//     %q#1, block 0 of op %l#0, op %q#0, %q#1;
//     %l#1 in to_buffer, block 0 of func 2, to_buffer, %l#1 in to_buffer
// site_kind: %e#0, "tensor<2xi32>", 0, ""; %e#2 in %h, "tensor<4xi32>", 0, "";
//     %q#1, "tensor<4xi32>", 0, ""; %l#1 in to_buffer, "tensor<4xi32>", 0, ""
// hoistable: %q#1 -> op %l#0
// site_placed: %d in %f as 1, %f in yield 1, %e#0; %g, %g in yield 2, %e#0
// site_rotates: %q#2, %j in %l#0 as 4, "alternating"; %n in %q#0, %j in %l#0 as 3, "alternating"
// site_hoisted: %q#1 -> op %l#0
// placed_plainly: %d in %f as 1; %g
