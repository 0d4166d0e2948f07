// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 1, [[11, 12], [13, 14]], [21, 22, 23, 24]] -> [4, [42, 44, 46, 48], [1, 2, 3, 4], [0, 0, 0, 0], [42, 44, 46, 48], [21, 22, 23, 24]]
// CALL: [[1, 2, 3, 4], 0, [[11, 12], [13, 14]], [21, 22, 23, 24]] -> [4, [22, 24, 26, 28], [1, 2, 3, 4], [0, 0, 0, 0], [22, 24, 26, 28], [1, 2, 3, 4]]

func.func @h(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 0 : i64}) -> tensor<4xi32> {
  return %a : tensor<4xi32>
}
func.func @f(%b: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 2 : i64}, %d: i1, %e: tensor<2x2xi32> {jax.buffer_donor = true}, %f: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}) -> (i32, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %k4 = arith.constant 4 : i32
  %g = tensor.empty() : tensor<2x2xi32>
  %h = tensor.empty() : tensor<4xi32>
  %j = linalg.sub ins(%e, %e : tensor<2x2xi32>, tensor<2x2xi32>) outs(%g : tensor<2x2xi32>) -> tensor<2x2xi32>
  %l:2 = scf.if %d -> (tensor<4xi32>, tensor<4xi32>) {
    scf.yield %b, %b : tensor<4xi32>, tensor<4xi32>
  } else {
    %m = func.call @h(%b) : (tensor<4xi32>) -> tensor<4xi32>
    scf.yield %m, %m : tensor<4xi32>, tensor<4xi32>
  }
  %n = tensor.collapse_shape %j [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %o = arith.select %d, %f, %l#1 : tensor<4xi32>
  %q = linalg.add ins(%f, %o : tensor<4xi32>, tensor<4xi32>) outs(%h : tensor<4xi32>) -> tensor<4xi32>
  return %k4, %q, %l#1, %n, %q, %o : i32, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 493 in analysis, 247 in storage
// last_write: %a -> %a; %b, %l#0, %l#1, %o -> %b; %e -> %e; %f, %o -> %f; %g -> %g; %h -> %h;
//     %j, %n -> %j; %l#0, %l#1, %m, %o -> %m; %q -> %q
// in_place: %a in return 1; %e in %j as 0; %e in %j as 1; %g in %j; %b in yield 1 as 0;
//     %b in yield 1 as 1; %b in %m; %m in yield 2 as 0; %m in yield 2 as 1; %j in %n; %f in %o;
//     %l#1 in %o; %f in %q; %o in %q; %h in %q; %q in return 2 as 1; %l#1 in return 2;
//     %n in return 2; %q in return 2 as 4; %o in return 2
// alias_set: %a -> %a; %b, %f, %l#0, %l#1, %m, %o -> %b; %e -> %e; %g, %j, %n -> %g; %h, %q -> %h
// equivalent: %a -> %a; %b, %l#0, %l#1, %m -> %b; %e -> %e; %f -> %f; %g, %j, %n -> %g;
//     %h, %q -> %h; %o -> %o
// value_unbuffered: %g; %h
// use_allocates: %g in %j; %h in %q
// wish: %a in return 1, "target", %a; %l#1 in return 2, "target", %b
// guest: %a in return 1, return 1, end of return 1, %a, %a;
//     %l#1 in return 2, return 2, end of return 2, %l#1, %b
// blocked: %a in return 1, "existing", %a; %l#1 in return 2, "escapes", %l#1 in %o;
//     %l#1 in return 2, "existing", %b; %l#1 in return 2, "unsure", %l#1
// copy: %l#1 in return 2 -> "move"; %l#1 in return 2, %o in return 2 -> "staging"
// return_turn: %a in return 1 -> 0; %l#1 in return 2 -> 89
// staged: %l#1 in return 2, %o in return 2 -> %l#1 in return 2
// first_escapes: %g in %j; %h in %q
// lifetime: %g in %j, block 0 of func 2, op %j, %n in return 2;
//     %h in %q, block 0 of func 2, op %q, %q in return 2 as 4
// site_kind: %g in %j, "tensor<2x2xi32>", 0, ""; %h in %q, "tensor<4xi32>", 0, ""
// site_destination: %g in %j -> %g; %h in %q -> %h
