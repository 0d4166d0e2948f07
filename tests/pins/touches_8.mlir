// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [21, 22], [31, 32, 33, 34], [41, 42, 43, 44]] -> [[[44, 44], [44, 44]], [[0, 9], [-9, 0]], [113, 116, 119, 122], [82, 84, 86, 88]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32> {tf.aliasing_output = 1 : i64}, %d: tensor<2xi32>, %e: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}, %f: tensor<4xi32> {jax.buffer_donor = true}) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %g = tensor.empty() : tensor<4xi32>
  %h = tensor.insert_slice %d into %b[0, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
  %j = tensor.empty() : tensor<2x2xi32>
  %l = linalg.transpose ins(%h : tensor<2x2xi32>) outs(%j : tensor<2x2xi32>) permutation = [1, 0]
  %m = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%j : tensor<2x2xi32>) permutation = [1, 0]
  %n = tensor.extract_slice %d[1] [1] [1] : tensor<2xi32> to tensor<1xi32>
  %o = linalg.add ins(%n, %n : tensor<1xi32>, tensor<1xi32>) outs(%n : tensor<1xi32>) -> tensor<1xi32>
  %q = tensor.insert_slice %o into %d[0] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %r = tensor.insert_slice %o into %q[1] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %s = linalg.sub ins(%h, %l : tensor<2x2xi32>, tensor<2x2xi32>) outs(%j : tensor<2x2xi32>) -> tensor<2x2xi32>
  %t = linalg.broadcast ins(%r : tensor<2xi32>) outs(%s : tensor<2x2xi32>) dimensions = [0]
  %u = tensor.dim %m, %c0 : tensor<2x2xi32>
  %v = linalg.add ins(%f, %f : tensor<4xi32>, tensor<4xi32>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  %w = linalg.add ins(%e, %v : tensor<4xi32>, tensor<4xi32>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  return %t, %s, %w, %v : tensor<2x2xi32>, tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 600 in analysis, 346 in storage
// last_write: %a -> %a; %b -> %b; %d, %n -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %l -> %l; %m -> %m; %o -> %o; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %v -> %v; %w -> %w
// raw_conflict: %s, %s in %t, %s in return
// copy_conflict: %s in %t, %s, %s in %t, %s in return
// copy_reason: %j in %m, %j in %s, %g in %w -> "shared destination"; %s in %t -> "conflict"
// out_of_place: %j in %m; %j in %s; %s in %t; %g in %w
// in_place: %d in %h; %b in %h; %h in %l; %j in %l; %a in %m; %d in %n; %n in %o as 0;
//     %n in %o as 1; %n in %o as 2; %o in %q; %d in %q; %o in %r; %q in %r; %h in %s; %l in %s;
//     %r in %t; %m in dim; %f in %v as 0; %f in %v as 1; %g in %v; %e in %w; %v in %w;
//     %t in return; %s in return; %w in return; %v in return
// alias_set: %a -> %a; %b, %h -> %b; %d, %n, %o, %q, %r -> %d; %e -> %e; %f -> %f; %g, %v -> %g;
//     %j, %l -> %j; %m -> %m; %s -> %s; %t -> %t; %w -> %w
// equivalent: %a -> %a; %b, %h -> %b; %d, %q, %r -> %d; %e -> %e; %f -> %f; %g, %v -> %g;
//     %j, %l -> %j; %m -> %m; %n, %o -> %n; %s -> %s; %t -> %t; %w -> %w
// value_unbuffered: %g; %j
// use_allocates: %j in %l; %j in %m; %j in %s; %s in %t; %g in %v; %g in %w
// transpose_viewed: %j in %l -> %h in %l; %j in %m -> %a in %m
// broadcast_delayed: %s in %t, %r in %t, return
// wish: %d in %h, "move", %b in %h; %o in %q, "move", %d in %q; %o in %r, "move", %q in %r;
//     %s in return, "target", %b
// guest: %d in %h, op %h, end of op %h, %d, %d; %o in %q, op %q, end of op %q, %o, %d;
//     %o in %r, op %r, end of op %r, %o, %d; %s in return, return, end of return, %s, %j in %s
// there_unless: %o in %r -> %d in %n
// blocked: %d in %h, "existing", %d; %o in %q, "existing", %d; %o in %q, "part", %d in %n;
//     %o in %r, "existing", %d; %o in %r, "part", %d in %n; %s in return, "busy", %l in %s
// copy: %d in %h, %o in %q, %s in return -> "move"
// return_turn: %s in return -> 0
// site_takes: %g in %v -> %f in %v as 0; %g in %w -> %e in %w
// first_escapes: %s in %t; %g in %v; %g in %w
// lifetime: %j in %s, block 0 of func, op %s, %s in return;
//     %s in %t, block 0 of func, return, %t in return
// site_kind: %j in %s, "tensor<2x2xi32>", 0, ""; %s in %t, "tensor<2x2xi32>", 0, ""
// site_overwrites: %g in %v -> %f in %v as 0; %g in %w -> %e in %w
