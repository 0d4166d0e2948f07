// OPTIONS: bufferize-function-boundaries
// CAPS: joins=1
// CALL: [[[1, 2], [3, 4], [5, 6], [7, 8]], 2, [[11, 12]], [21, 22, 23, 24], [31, 32, 33, 34], [41, 42]] -> [[[1, 2], [3, 4], [5, 6], [7, 8]], [[1, 2], [3, 4], [5, 6], [7, 8]], [31, 32, 33, 34], [21, 22, 23, 24], [21, 22, 23, 24]]
// CALL: [[[1, 2], [3, 4], [5, 6], [7, 8]], 1, [[11, 12]], [21, 22, 23, 24], [31, 32, 33, 34], [41, 42]] -> [[[1, 2], [3, 4], [5, 6], [7, 8]], [[1, 2], [3, 4], [5, 6], [7, 8]], [31, 32, 33, 34], [21, 22, 23, 24], [21, 22, 23, 24]]

func.func @f(%a: tensor<?x2xi32>, %b: index, %d: tensor<1x2xi32>, %e: tensor<4xi32>, %f: tensor<4xi32> {tf.aliasing_output = 2 : i64}, %g: tensor<2xi32>) -> (tensor<?x2xi32>, tensor<?x2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  cf.br ^bb1(%g : tensor<2xi32>)
^bb1(%h: tensor<2xi32>):
  %j = scf.for %l = %c2 to %c1 step %b iter_args(%m = %a) -> (tensor<?x2xi32>) {
    %n = tensor.concat dim(0) %m, %d : (tensor<?x2xi32>, tensor<1x2xi32>) -> tensor<?x2xi32>
    scf.yield %n : tensor<?x2xi32>
  }
  %o:4 = scf.for %q = %c0 to %c3 step %c1 iter_args(%r = %e, %s = %e, %t = %e, %u = %e) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %v = bufferization.materialize_in_destination %t in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %s, %r, %v, %u : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %w = scf.for %x = %c0 to %b step %c2 iter_args(%y = %f) -> (tensor<4xi32>) {
    %z = bufferization.alloc_tensor() copy(%y) {memory_space = 1 : i64} : tensor<4xi32>
    %a2 = bufferization.alloc_tensor() copy(%z) : tensor<4xi32>
    %b2 = tensor.concat dim(0) %a, %d : (tensor<?x2xi32>, tensor<1x2xi32>) -> tensor<?x2xi32>
    scf.yield %a2 : tensor<4xi32>
  }
  return %j, %a, %w, %o#3, %o#1 : tensor<?x2xi32>, tensor<?x2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1068 in analysis, 513 in storage
// last_write: %a, %j, %m -> %a; %d -> %d; %e, %o#0, %o#1, %o#3, %r, %s, %t, %u -> %e;
//     %f, %w, %y -> %f; %g, %h -> %g; %j, %m, %n -> %n; %o#2, %t, %v -> %v; %w, %y, %a2 -> %a2;
//     %z -> %z; %b2 -> %b2
// copy_reason: %e in %o#0 as 5 -> "read-only"
// out_of_place: %e in %o#0 as 5
// in_place: %g in br; %a in %j; %m in %n; %d in %n; %n in yield 1; %e in %o#0 as 3;
//     %e in %o#0 as 4; %e in %o#0 as 6; %t in %v as 0; %t in %v as 1; %s in yield 2; %r in yield 2;
//     %v in yield 2; %u in yield 2; %f in %w; %y in %z; %z in %a2; %a in %b2; %d in %b2;
//     %a2 in yield 3; %j in return; %a in return; %w in return; %o#3 in return; %o#1 in return
// alias_set: %a, %j, %m, %n -> %a; %d -> %d; %e, %o#0, %o#1, %o#3, %r, %s, %u -> %e;
//     %f, %w, %y, %a2 -> %f; %g, %h -> %g; %o#2, %t, %v -> %o#2; %z -> %z; %b2 -> %b2
// equivalent: %a -> %a; %d -> %d; %e, %o#0, %o#1, %o#3, %r, %s, %u -> %e; %f -> %f; %g, %h -> %g;
//     %j -> %j; %m -> %m; %n -> %n; %o#2 -> %o#2; %t, %v -> %t; %w -> %w; %y -> %y; %z -> %z;
//     %a2 -> %a2; %b2 -> %b2
// use_initialized: %e in %o#0 as 5
// use_allocates: %e in %o#0 as 5
// site_fresh: %z; %a2
// value_space:
//     %a, %d, %e, %f, %g, %h, %j, %m, %n, %o#0, %o#1, %o#2, %o#3, %r, %s, %t, %u, %v, %b2 -> "";
//     %z, %a2 -> "1 : i64"
// wish: %m in %n, "embed", %n; %d in %n, "embed", %n; %n in yield 1, "yield", %a in %j;
//     %t in %v as 0, "move", %t in %v as 1; %a in %b2, "embed", %b2; %d in %b2, "embed", %b2;
//     %a2 in yield 3, "yield", %f in %w; %w in return, "target", %f
// guest: %m in %n, op %n, end of op %n, %m, %m; %d in %n, op %n, end of op %n, %d, %d;
//     %n in yield 1, yield 1, end of yield 1, %n, %n; %t in %v as 0, op %v, end of op %v, %t, %t;
//     %a in %b2, op %b2, end of op %b2, %a, %a; %d in %b2, op %b2, end of op %b2, %d, %d;
//     %a2 in yield 3, yield 3, end of yield 3, %a2, %a2;
//     %w in return, return, end of return, %w, %f
// blocked: %m in %n, "existing", %m; %d in %n, "existing", %d; %n in yield 1, "carried", %a in %j;
//     %t in %v as 0, "existing", %t; %a in %b2, "existing", %a;
//     %a in %b2, "returned", %j in return; %a in %b2, "returned", %a in return;
//     %d in %b2, "existing", %d; %a2 in yield 3, "fresh", %a2; %a2 in yield 3, "space", %a2;
//     %w in return, "existing", %f; %w in return, "space", %f; %w in return, "unsure", %w
// use_copied: %e in %o#0 as 5
// copy: %m in %n, %d in %n, %y in %z, %z in %a2, %a in %b2, %d in %b2, %w in return -> "move";
//     %e in %o#0 as 5 -> "operand"
// return_turn: %w in return -> 0
// first_escapes: %n; %a2
// lifetime: %n, block 0 of op %j, op %n, %n in yield 1;
//     %e in %o#0 as 5, block 1 of func, op %o#0, end of block 0 of op %o#0;
//     %z, block 0 of op %w, op %z, %z in %a2; %a2, block 0 of op %w, op %a2, %a2 in yield 3;
//     %b2, block 0 of op %w, op %b2, %b2
// site_kind: %n, "tensor<?x2xi32>", 5, ""; %e in %o#0 as 5, "tensor<4xi32>", 0, "";
//     %z, "tensor<4xi32>", 0, "1 : i64"; %a2, "tensor<4xi32>", 0, "1 : i64";
//     %b2, "tensor<?x2xi32>", 7, ""
// hoistable: %z, %b2 -> op %w
// site_hoisted: %z, %b2 -> op %w
