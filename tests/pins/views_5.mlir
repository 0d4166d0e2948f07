// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CAPS: overwrites=1
// CALL: [[1, 2, 3, 4], [[11, 12], [13, 14]], [[21, 22], [23, 24]], [31, 32, 33, 34], [41, 42, 43, 44]] -> [[[[1, 2, 3, 4], [1, 2, 3, 4]], [[1, 2, 3, 4], [1, 2, 3, 4]]], [[507, 529], [596, 622]], [[0, -1], [1, 0]], [41, 42, 43, 44], [2, 4, 6, 8], 6]

func.func @f(%a: tensor<4xi32> {jax.buffer_donor = true}, %b: tensor<2x2xi32>, %d: tensor<2x2xi32> {bufferization.buffer_layout = affine_map<(d0, d1) -> (d0, d1)>, tf.aliasing_output = 2 : i64}, %e: tensor<4xi32>, %f: tensor<4xi32>) -> (tensor<2x2x4xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>, i32) {
  %c0 = arith.constant 0 : index
  %g = linalg.transpose ins(%d : tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) permutation = [1, 0]
  %h = tensor.empty() : tensor<2x4xi32>
  %j = arith.constant dense<5> : tensor<2x2x4xi32>
  %l = linalg.broadcast ins(%a : tensor<4xi32>) outs(%h : tensor<2x4xi32>) dimensions = [0]
  %m = linalg.broadcast ins(%l : tensor<2x4xi32>) outs(%j : tensor<2x2x4xi32>) dimensions = [0]
  %n = linalg.sub ins(%d, %g : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) -> tensor<2x2xi32>
  %o = tensor.dim %h, %c0 : tensor<2x4xi32>
  %q = linalg.matmul ins(%b, %d : tensor<2x2xi32>, tensor<2x2xi32>) outs(%n : tensor<2x2xi32>) -> tensor<2x2xi32>
  %r = linalg.add ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %s = tensor.extract %r[%o] : tensor<4xi32>
  %t = bufferization.materialize_in_destination %f in %e : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %m, %q, %n, %t, %r, %s : tensor<2x2x4xi32>, tensor<2x2xi32>, tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>, i32
}

// ---- Written by support.pins ----
// Rows at most: 459 in analysis, 288 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %l -> %l; %m -> %m; %n -> %n; %q -> %q; %r -> %r; %t -> %t
// raw_conflict: %b, %b in %g, %b in %q; %b, %b in %n, %b in %q; %n, %n in %q, %n in return;
//     %r, %e in %t, %r in return
// copy_conflict: %b in %g, %b, %b in %g, %b in %q; %b in %n, %b, %b in %n, %b in %q;
//     %n in %q, %n, %n in %q, %n in return; %e in %r, %r, %e in %t, %r in return
// copy_reason: %b in %g, %b in %n, %n in %q, %e in %r -> "conflict"; %j in %m -> "read-only"
// out_of_place: %b in %g; %j in %m; %b in %n; %n in %q; %e in %r
// in_place: %d in %g; %a in %l; %h in %l; %l in %m; %d in %n; %g in %n; %h in dim; %b in %q;
//     %d in %q; %a in %r as 0; %a in %r as 1; %r in extract; %f in %t; %e in %t; %m in return;
//     %q in return; %n in return; %t in return; %r in return
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e, %t -> %e; %f -> %f; %g -> %g; %h, %l -> %h;
//     %j -> %j; %m -> %m; %n -> %n; %q -> %q; %r -> %r
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e, %t -> %e; %f -> %f; %g -> %g; %h, %l -> %h;
//     %j -> %j; %m -> %m; %n -> %n; %q -> %q; %r -> %r
// use_initialized: %n in %q
// value_unbuffered: %h
// use_allocates: %b in %g; %h in %l; %j in %m; %b in %n; %n in %q; %e in %r
// broadcast_delayed: %j in %m, %l in %m, return
// wish: %g in %n, "overwrite", %b in %n; %f in %t, "move", %e in %t; %n in return, "target", %d
// guest: %g in %n, op %n, end of op %n, %g, %b in %g; %f in %t, op %t, end of op %t, %f, %f;
//     %n in return, return, end of return, %n, %b in %n
// blocked: %f in %t, "existing", %f; %n in return, "busy", %d in %q
// use_copied: %n in %q
// copy: %n in %q -> "operand"; %f in %t, %n in return -> "move"
// return_turn: %n in return -> 0
// site_takes: %b in %n -> %g in %n
// first_escapes: %j in %m; %n in %q; %e in %r
// lifetime: %b in %g, block 0 of func, op %g, %n in return;
//     %h in %l, block 0 of func, op %l, return; %j in %m, block 0 of func, return, %m in return;
//     %n in %q, block 0 of func, op %q, %q in return;
//     %e in %r, block 0 of func, op %r, %r in return
// site_kind: %b in %g, "tensor<2x2xi32>", 0, ""; %h in %l, "tensor<2x4xi32>", 0, "";
//     %j in %m, "tensor<2x2x4xi32>", 0, ""; %n in %q, "tensor<2x2xi32>", 0, "";
//     %e in %r, "tensor<4xi32>", 0, ""
// site_overwrites: %b in %n -> %g in %n
