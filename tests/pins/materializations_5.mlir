// OPTIONS: bufferize-function-boundaries allow-unknown-ops check-parallel-regions=false no-analysis-func-filter=f
// DENY: scf.yield
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24]] -> [[1, 2, 3, 4], [21, 22, 23, 3], [3, 3, 3, 9]]

func.func @h(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %d = bufferization.materialize_in_destination %a in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %d : tensor<4xi32>
}
func.func @f(%e: tensor<4xi32> {tf.aliasing_output = 2 : i64}, %f: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 0 : i64}, %g: tensor<?xi32> {tf.aliasing_output = 1 : i64}) -> (tensor<4xi32>, tensor<?xi32>, tensor<4xi32>) {
  %k3 = arith.constant 3 : i32
  %c3 = arith.constant 3 : index
  %k9 = arith.constant 9 : i32
  %h = tensor.empty() : tensor<4xi32>
  %j = linalg.fill ins(%k3 : i32) outs(%h : tensor<4xi32>) -> tensor<4xi32>
  %l = tensor.insert %k3 into %g[%c3] : tensor<?xi32>
  %m:3 = scf.for %n = %c3 to %c3 step %c3 iter_args(%o = %f, %q = %e, %r = %e) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %s = func.call @h(%o, %q) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %r, %s, %o : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %t = tensor.insert %k9 into %j[%c3] : tensor<4xi32>
  return %m#1, %l, %t : tensor<4xi32>, tensor<?xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 779 in analysis, 396 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %l -> %l; %m#0 -> %m#0; %m#1 -> %m#1; %m#2 -> %m#2; %o -> %o; %q -> %q; %r -> %r; %s -> %s;
//     %t -> %t
// use_unanalyzed: %h in %j; %g in %l; %j in %t
// copy_reason: %h in %j, %g in %l, %j in %t -> "no analysis";
//     %q in %s, %r in yield, %o in yield -> "read-only"
// out_of_place: %h in %j; %g in %l; %q in %s; %r in yield; %o in yield; %j in %t
// in_place: %a in %d; %b in %d; %d in return 1; %f in %m#0; %e in %m#0 as 4; %e in %m#0 as 5;
//     %o in %s; %s in yield; %m#1 in return 2; %l in return 2; %t in return 2
// alias_set: %a -> %a; %b, %d -> %b; %e, %f, %m#0, %m#1, %m#2, %o, %q, %r, %s -> %e; %g -> %g;
//     %h -> %h; %j -> %j; %l -> %l; %t -> %t
// equivalent: %a -> %a; %b, %d -> %b; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j; %l -> %l;
//     %m#0 -> %m#0; %m#1 -> %m#1; %m#2 -> %m#2; %o -> %o; %q -> %q; %r -> %r; %s -> %s; %t -> %t
// use_initialized: %g in %l; %j in %t
// use_refilled: %j in %t -> %j
// value_unbuffered: %h; %j
// use_allocates: %g in %l; %q in %s; %j in %t
// wish: %a in %d, "move", %b in %d; %m#1 in return 2, "target", %f; %l in return 2, "target", %g;
//     %t in return 2, "target", %e
// guest: %a in %d, op %d, end of op %d, %a, %a;
//     %m#1 in return 2, return 2, end of return 2, %m#1, %m#1;
//     %l in return 2, return 2, end of return 2, %l, %g in %l;
//     %t in return 2, return 2, end of return 2, %t, %j in %t
// blocked: %a in %d, "existing", %a; %m#1 in return 2, "existing", %m#1;
//     %t in return 2, "busy", %t in return 2
// guest_place: %g in %l, %l in return 2, "target", %g, 0
// copy: %a in %d, %m#1 in return 2, %t in return 2 -> "move"; %m#1 in return 2 -> "staging"
// return_turn: %m#1 in return 2 -> 77; %l in return 2 -> 0; %t in return 2 -> 79
// staged: %m#1 in return 2 -> %m#1 in return 2
// first_escapes: %q in %s
// lifetime: %q in %s, block 0 of op %m#0, op %s, %q in %s;
//     %j in %t, block 0 of func 2, op %t, %t in return 2
// site_kind: %q in %s, "tensor<4xi32>", 0, ""; %j in %t, "tensor<4xi32>", 0, ""
// site_destination: %j in %t -> %h
// site_placed: %g in %l, %l in return 2, %g
// placed_plainly: %g in %l
