// OPTIONS: bufferize-function-boundaries
// CAPS: insertions=1
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]] -> [[1, 2, 3, 4, 5, 6, 7, 8], 12, [21, 22, 23, 24], [21, 22, 23, 24], [11, 11, 12, 12], [11, 12, 13, 14]]

func.func @f(%a: tensor<8xi32>, %b: tensor<4xi32>, %d: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 3 : i64}, %e: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 4 : i64}) -> (tensor<8xi32>, i32, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %f = tensor.extract_slice %b[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %g = bufferization.to_buffer %f : tensor<2xi32> to memref<2xi32>
  %h:4 = scf.for %j = %c1 to %c2 step %c1 iter_args(%l = %d, %m = %d, %n = %b, %o = %d) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    scf.yield %l, %e, %o, %n : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %q = tensor.insert_slice %f into %b[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.insert_slice %f into %q[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
  %s:6 = scf.for %t = %c2 to %c0 step %c1 iter_args(%u = %a, %v = %a, %w = %a, %x = %h#2, %y = %h#1, %z = %h#2) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %a2 = linalg.sub ins(%v, %u : tensor<8xi32>, tensor<8xi32>) outs(%a : tensor<8xi32>) -> tensor<8xi32>
    scf.yield %w, %a2, %a2, %y, %z, %d : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %b2 = tensor.insert_slice %f into %r[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %d2 = memref.load %g[%c1] : memref<2xi32>
  return %s#2, %d2, %h#0, %h#0, %b2, %h#3 : tensor<8xi32>, i32, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 2422 in analysis, 669 in storage
// last_write: %a, %s#0, %s#1, %s#2, %u, %v, %w -> %a;
//     %b, %f, %h#2, %h#3, %n, %o, %s#3, %s#4, %s#5, %x, %y, %z -> %b;
//     %d, %h#0, %h#2, %h#3, %l, %m, %n, %o, %s#3, %s#4, %s#5, %x, %y, %z -> %d;
//     %e, %h#1, %m, %s#3, %s#4, %x, %y -> %e; %q -> %q; %r -> %r;
//     %s#0, %s#1, %s#2, %u, %v, %w, %a2 -> %a2; %b2 -> %b2
// use_exposes: %f in to_buffer
// raw_conflict: %b, %f in to_buffer, %b in %h#0; %b, %f in to_buffer, %b in %q;
//     %b, %f in to_buffer, %f in %b2; %b, %q in %r, %f in %r; %b, %q in %r, %f in %b2;
//     %b, %r in %b2, %f in %b2; %h#3, %b in %q, %h#3 in return; %w, %a in %a2, %w in yield 2
// copy_conflict: %f in to_buffer, %b, %f in to_buffer, %b in %h#0;
//     %f in to_buffer, %b, %f in to_buffer, %b in %q;
//     %f in to_buffer, %b, %f in to_buffer, %f in %b2; %b in %q, %h#3, %b in %q, %h#3 in return;
//     %q in %r, %b, %q in %r, %f in %r; %q in %r, %b, %q in %r, %f in %b2;
//     %a in %a2, %w, %a in %a2, %w in yield 2; %r in %b2, %b, %r in %b2, %f in %b2
// copy_reason: %f in to_buffer, %b in %q, %q in %r, %a in %a2, %r in %b2 -> "conflict";
//     %q in %r, %r in %b2 -> "exposed"
// out_of_place: %f in to_buffer; %b in %q; %q in %r; %a in %a2; %r in %b2
// in_place: %b in %f; %d in %h#0 as 3; %d in %h#0 as 4; %b in %h#0; %d in %h#0 as 6; %l in yield 1;
//     %e in yield 1; %o in yield 1; %n in yield 1; %f in %q; %f in %r; %a in %s#0 as 3;
//     %a in %s#0 as 4; %a in %s#0 as 5; %h#2 in %s#0 as 6; %h#1 in %s#0; %h#2 in %s#0 as 8;
//     %v in %a2; %u in %a2; %w in yield 2; %a2 in yield 2 as 1; %a2 in yield 2 as 2; %y in yield 2;
//     %z in yield 2; %d in yield 2; %f in %b2; %s#2 in return; %h#0 in return as 2;
//     %h#0 in return as 3; %b2 in return; %h#3 in return
// alias_set: %a, %s#0, %s#1, %s#2, %u, %v, %w, %a2 -> %a;
//     %b, %d, %e, %f, %h#0, %h#1, %h#2, %h#3, %l, %m, %n, %o, %s#3, %s#4, %s#5, %x, %y, %z -> %b;
//     %q -> %q; %r -> %r; %b2 -> %b2
// equivalent: %a -> %a; %b -> %b; %d, %h#0, %l -> %d; %e -> %e; %f -> %f; %h#1 -> %h#1;
//     %h#2 -> %h#2; %h#3 -> %h#3; %m -> %m; %n -> %n; %o -> %o; %q -> %q; %r -> %r; %s#0 -> %s#0;
//     %s#1 -> %s#1; %s#2 -> %s#2; %s#3 -> %s#3; %s#4 -> %s#4; %s#5 -> %s#5; %u -> %u; %v -> %v;
//     %w -> %w; %x -> %x; %y -> %y; %z -> %z; %a2 -> %a2; %b2 -> %b2
// use_initialized: %f in to_buffer; %b in %q; %q in %r; %r in %b2
// use_allocates: %f in to_buffer; %b in %q; %q in %r; %a in %a2; %r in %b2
// wish: %f in %q, "move", %b in %q; %f in %r, "move", %q in %r;
//     %a2 in yield 2 as 1, "yield", %a in %s#0 as 4; %a2 in yield 2 as 2, "yield", %a in %s#0 as 5;
//     %f in %b2, "move", %r in %b2; %h#0 in return as 3, "target", %d; %b2 in return, "target", %e
// guest: %f in %q, op %q, end of op %q, %f, %b; %f in %r, op %r, end of op %r, %f, %b;
//     %a2 in yield 2 as 1, yield 2, end of yield 2, %a2, %a in %a2;
//     %a2 in yield 2 as 2, yield 2, end of yield 2, %a2, %a in %a2;
//     %f in %b2, op %b2, end of op %b2, %f, %b;
//     %h#0 in return as 3, return, end of return, %h#0, %d;
//     %b2 in return, return, end of return, %b2, %r in %b2
// blocked: %f in %q, "escapes", %b in %h#0; %f in %q, "escapes", %n in yield 1;
//     %f in %q, "escapes", %h#2 in %s#0 as 6; %f in %q, "escapes", %z in yield 2;
//     %f in %q, "existing", %b; %f in %q, "part", %b in %f; %f in %q, "untracked", %b;
//     %f in %r, "escapes", %b in %h#0; %f in %r, "escapes", %n in yield 1;
//     %f in %r, "escapes", %h#2 in %s#0 as 6; %f in %r, "escapes", %z in yield 2;
//     %f in %r, "existing", %b; %f in %r, "part", %b in %f; %f in %r, "untracked", %b;
//     %a2 in yield 2 as 1, "escapes", %a2 in yield 2 as 2;
//     %a2 in yield 2 as 2, "carried", %a in %s#0 as 5;
//     %a2 in yield 2 as 2, "escapes", %a2 in yield 2 as 1; %f in %b2, "escapes", %b in %h#0;
//     %f in %b2, "escapes", %n in yield 1; %f in %b2, "escapes", %h#2 in %s#0 as 6;
//     %f in %b2, "escapes", %z in yield 2; %f in %b2, "existing", %b; %f in %b2, "part", %b in %f;
//     %f in %b2, "untracked", %b; %h#0 in return as 3, "escapes", %d in %h#0 as 6;
//     %h#0 in return as 3, "escapes", %o in yield 1; %h#0 in return as 3, "escapes", %h#1 in %s#0;
//     %h#0 in return as 3, "escapes", %y in yield 2; %h#0 in return as 3, "escapes", %d in yield 2;
//     %h#0 in return as 3, "existing", %d; %h#0 in return as 3, "returned", %h#0 in return as 2;
//     %h#0 in return as 3, "returned", %h#3 in return; %b2 in return, "busy", %b2 in return
// use_copied: %f in to_buffer; %b in %q; %q in %r; %r in %b2
// copy: %f in to_buffer, %b in %q, %q in %r, %r in %b2 -> "operand";
//     %f in %q, %f in %r, %f in %b2, %b2 in return -> "move";
//     %h#0 in return as 2, %h#3 in return -> "staging"
// return_turn: %h#0 in return as 3 -> 0; %b2 in return -> 118
// staged: %h#0 in return as 2, %h#3 in return -> %b2 in return
// first_escapes: %f in to_buffer; %a in %a2
// lifetime: %f in to_buffer, block 0 of func, to_buffer, %f in to_buffer;
//     %b in %q, block 0 of func, op %q, %q in %r; %q in %r, block 0 of func, op %r, %r in %b2;
//     %a in %a2, block 0 of op %s#0, op %a2, %a2 in yield 2 as 2;
//     %r in %b2, block 0 of func, op %b2, %b2 in return
// site_kind: %f in to_buffer, "tensor<2xi32>", 0, ""; %b in %q, "tensor<4xi32>", 0, "";
//     %q in %r, "tensor<4xi32>", 0, ""; %a in %a2, "tensor<8xi32>", 0, "";
//     %r in %b2, "tensor<4xi32>", 0, ""
// site_reuses: %r in %b2 -> %b in %q
