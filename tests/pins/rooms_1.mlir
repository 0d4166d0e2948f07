// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: linalg.broadcast tensor.insert_slice
// CALL: [[1, 2, 3, 4], [11, 12], [21, 22, 23, 24, 25, 26, 27, 28]] -> [[11, 12, 11, 12], [[9, 9, 9, 9], [9, 9, 9, 9]], [11, 12, 11, 12], [21, 22, 23, 24, 25, 26, 27, 28, 9, 9, 9, 9, 9, 9, 9, 9, 9]]

ml_program.global private mutable @g(dense<3> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<4xi32>, %b: tensor<2xi32>, %d: tensor<8xi32>) -> (tensor<4xi32>, tensor<2x4xi32>, tensor<4xi32>, tensor<17xi32>) {
  %k9 = arith.constant 9 : i32
  %e = tensor.empty() : tensor<17xi32>
  %f = linalg.fill ins(%k9 : i32) outs(%e : tensor<17xi32>) -> tensor<17xi32>
  %g = tensor.splat %k9 : tensor<4xi32>
  %h = tensor.insert_slice %d into %f[0] [8] [1] : tensor<8xi32> into tensor<17xi32>
  %j = arith.constant dense<6> : tensor<2x4xi32>
  %l = linalg.broadcast ins(%g : tensor<4xi32>) outs(%j : tensor<2x4xi32>) dimensions = [0]
  %m = tensor.concat dim(0) %b, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %n = tensor.concat dim(0) %b, %b : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  ml_program.global_store @g = %n : tensor<4xi32>
  %o = bufferization.materialize_in_destination %m in %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %q = bufferization.materialize_in_destination %n in %g : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %q, %l, %o, %h : tensor<4xi32>, tensor<2x4xi32>, tensor<4xi32>, tensor<17xi32>
}

// ---- Written by support.pins ----
// Rows at most: 444 in analysis, 326 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %l -> %l; %m -> %m; %n -> %n; %o -> %o; %q -> %q
// raw_conflict: %l, %g in %q, %l in return
// copy_conflict: %g in %q, %l, %g in %q, %l in return
// copy_reason: %j in %l -> "read-only"; %g in %q -> "conflict"
// out_of_place: %j in %l; %g in %q
// in_place: %e in %f; %d in %h; %f in %h; %g in %l; %b in %m as 0; %b in %m as 1; %b in %n as 0;
//     %b in %n as 1; %n in global_store; %m in %o; %a in %o; %n in %q; %q in return; %l in return;
//     %o in return; %h in return
// alias_set: %a, %o -> %a; %b -> %b; %d, %e, %f, %h -> %d; %g, %j, %l -> %g; %m -> %m; %n -> %n;
//     %q -> %q
// equivalent: %a, %o -> %a; %b -> %b; %d -> %d; %e, %f -> %e; %g -> %g; %h -> %h; %j -> %j;
//     %l -> %l; %m -> %m; %n -> %n; %q -> %q
// value_unbuffered: %e
// use_allocates: %e in %f; %g in %q
// wish: %b in %m as 0, "embed", %m; %b in %m as 1, "embed", %m; %b in %n as 0, "embed", %n;
//     %n in global_store, "target", 0; %m in %o, "move", %a in %o; %n in %q, "move", %g in %q
// guest: %b in %m as 0, op %m, end of op %m, %b, %b; %b in %m as 1, op %m, end of op %m, %b, %b;
//     %b in %n as 0, op %n, end of op %n, %m, %m;
//     %n in global_store, global_store, end of global_store, %n, %n;
//     %m in %o, op %o, end of op %o, %m, %m; %n in %q, op %q, end of op %q, %n, %n
// blocked: %b in %m as 0, "existing", %b; %b in %m as 1, "existing", %b;
//     %b in %n as 0, "late", end of op %m; %m in %o, "elsewhere", %b in %n as 0;
//     %n in %q, "elsewhere", %n in global_store
// guest_place: %n, %n in global_store, "target", 0, 0
// copy: %b in %m as 0, %b in %m as 1, %b in %n as 0, %m in %o, %n in %q -> "move"
// first_escapes: %e in %f; %g; %g in %q
// lifetime: %e in %f, block 0 of func, op %f, %f in %h; %g, block 0 of func, op %g, %g in %l;
//     %m, block 0 of func, op %m, %m in %o; %g in %q, block 0 of func, op %q, %q in return
// site_kind: %e in %f, "tensor<17xi32>", 0, ""; %g, "tensor<4xi32>", 0, "";
//     %m, "tensor<4xi32>", 0, ""; %g in %q, "tensor<4xi32>", 0, ""
// site_destination: %e in %f -> %e
// site_placed: %n, %n in global_store, 0
// site_reuses: %g in %q -> %m
// placed_plainly: %n
