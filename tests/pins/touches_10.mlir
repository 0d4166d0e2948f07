// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], 2, [11, 12, 13, 14], [21, 22, 23, 24], [[31, 32], [33, 34]], [41, 42, 43, 44]] -> [2, [1, 2, 3, 4, 5, 6, 7, 8], 2, [11, 12, 26, 28], [[13, 14]], [12, 12, 12, 12], [41, 42, 43, 44]]
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], 1, [11, 12, 13, 14], [21, 22, 23, 24], [[31, 32], [33, 34]], [41, 42, 43, 44]] -> [2, [1, 2, 3, 4, 5, 6, 7, 8], 2, [11, 24, 26, 14], [[12, 13]], [24, 24, 24, 24], [41, 42, 43, 44]]

func.func @f(%a: tensor<8xi32>, %b: index, %d: tensor<4xi32>, %e: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 5 : i64}, %f: tensor<2x2xi32>, %g: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}) -> (i32, tensor<8xi32>, i32, tensor<4xi32>, tensor<1x2xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %h = tensor.extract_slice %d[%b] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %j = tensor.expand_shape %h [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %l = linalg.add ins(%h, %h : tensor<2xi32>, tensor<2xi32>) outs(%h : tensor<2xi32>) -> tensor<2xi32>
  %m = bufferization.to_buffer %a : tensor<8xi32> to memref<8xi32>
  %n = tensor.insert_slice %l into %d[%b] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %o = tensor.empty() : tensor<2x2xi32>
  %q = linalg.transpose ins(%f : tensor<2x2xi32>) outs(%o : tensor<2x2xi32>) permutation = [1, 0]
  %r = tensor.empty() : tensor<4xi32>
  %s = tensor.insert_slice %j into %o[%c1, 0] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<2x2xi32>
  %t = memref.load %m[%c1] : memref<8xi32>
  %u = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%e : tensor<4xi32>) outs(%d : tensor<4xi32>) {
  ^bb0(%v: i32, %w: i32):
    %x = tensor.extract %n[%c1] : tensor<4xi32>
    linalg.yield %x : i32
  } -> tensor<4xi32>
  %y = linalg.sub ins(%q, %q : tensor<2x2xi32>, tensor<2x2xi32>) outs(%s : tensor<2x2xi32>) -> tensor<2x2xi32>
  %z = linalg.copy ins(%g : tensor<4xi32>) outs(%r : tensor<4xi32>) -> tensor<4xi32>
  return %t, %a, %t, %n, %j, %u, %z : i32, tensor<8xi32>, i32, tensor<4xi32>, tensor<1x2xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 501 in analysis, 371 in storage
// last_write: %a -> %a; %d, %h, %j -> %d; %e -> %e; %f -> %f; %g -> %g; %l -> %l; %n -> %n;
//     %o -> %o; %q -> %q; %r -> %r; %s -> %s; %u -> %u; %y -> %y; %z -> %z
// use_exposes: %a in to_buffer
// raw_conflict: %a, %a in to_buffer, %a in return; %d, %h in %l as 2, %j in return;
//     %d, %d in %n, %j in return; %d, %d in %u, %j in return
// copy_conflict: %d in %h, %d, %d in %n, %j in return;
//     %h in %l as 2, %d, %h in %l as 2, %j in return;
//     %a in to_buffer, %a, %a in to_buffer, %a in return; %d in %u, %d, %d in %u, %j in return
// copy_reason: %d in %h, %h in %l as 2, %a in to_buffer, %d in %u -> "conflict";
//     %o in %s -> "shared destination"
// out_of_place: %d in %h; %h in %l as 2; %a in to_buffer; %o in %s; %d in %u
// in_place: %h in %j; %h in %l as 0; %h in %l as 1; %l in %n; %d in %n; %f in %q; %o in %q;
//     %j in %s; %e in %u; %n in extract; %q in %y as 0; %q in %y as 1; %s in %y; %g in %z;
//     %r in %z; %a in return; %n in return; %j in return; %u in return; %z in return
// alias_set: %a -> %a; %d, %n -> %d; %e -> %e; %f -> %f; %g -> %g; %h, %j -> %h; %l -> %l;
//     %o, %q -> %o; %r, %z -> %r; %s, %y -> %s; %u -> %u
// equivalent: %a -> %a; %d, %n -> %d; %e -> %e; %f -> %f; %g -> %g; %h, %j -> %h; %l -> %l;
//     %o, %q -> %o; %r, %z -> %r; %s, %y -> %s; %u -> %u
// use_parallel: %n in extract -> op %u
// use_initialized: %d in %h; %a in to_buffer
// value_unbuffered: %o; %r
// use_allocates: %d in %h; %h in %l as 2; %a in to_buffer; %o in %q; %o in %s; %d in %u; %r in %z
// wish: %l in %n, "move", %d in %n; %j in %s, "move", %o in %s; %g in %z, "move", %r in %z;
//     %u in return, "target", %e
// guest: %l in %n, op %n, end of op %n, %l, %h in %l as 2;
//     %j in %s, op %s, end of op %s, %j, %d in %h; %g in %z, op %z, end of op %z, %g, %g;
//     %u in return, return, end of return, %u, %d in %u
// blocked: %l in %n, "busy", %h in %l as 1; %j in %s, "needed", %j in return;
//     %j in %s, "reshaped", %d in %h; %j in %s, "returned", %j in return; %g in %z, "existing", %g
// guest_place: %d in %u, %u in return, "target", %e, 0
// use_copied: %d in %h; %a in to_buffer
// copy: %d in %h, %a in to_buffer -> "operand"; %l in %n, %j in %s, %g in %z -> "move"
// return_turn: %u in return -> 0
// first_escapes: %d in %h; %a in to_buffer; %r in %z
// lifetime: %d in %h, block 0 of func, op %h, %j in return;
//     %h in %l as 2, block 0 of func, op %l, %l in %n;
//     %a in to_buffer, block 0 of func, to_buffer, %a in to_buffer;
//     %o in %q, block 0 of func, op %q, %q in %y as 1; %o in %s, block 0 of func, op %s, %s in %y;
//     %r in %z, block 0 of func, op %z, %z in return
// site_kind: %d in %h, "tensor<2xi32>", 0, ""; %h in %l as 2, "tensor<2xi32>", 0, "";
//     %a in to_buffer, "tensor<8xi32>", 0, ""; %o in %q, "tensor<2x2xi32>", 0, "";
//     %o in %s, "tensor<2x2xi32>", 0, ""; %r in %z, "tensor<4xi32>", 0, ""
// site_destination: %o in %q, %o in %s -> %o; %r in %z -> %r
// site_placed: %d in %u, %u in return, %e
// placed_plainly: %d in %u
