// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [[11, 12], [13, 14]], [21, 22, 23, 24], [31, 32, 33, 34], [41, 42, 43, 44, 45, 46, 47, 48]] -> [[2, 4, 6, 8], [31, 32, 33, 34], [[0, 0], [0, 0]]]

func.func @f(%a: tensor<4xi32> {jax.buffer_donor = true}, %b: tensor<2x2xi32>, %d: tensor<?xi32>, %e: tensor<?xi32>, %f: tensor<8xi32>) -> (tensor<4xi32>, tensor<?xi32>, tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %g:4 = scf.for %h = %c0 to %c3 step %c1 iter_args(%j = %d, %l = %e, %m = %d, %n = %d) -> (tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>) {
    %o = linalg.add ins(%e, %m : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %l, %o, %o, %e : tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>
  }
  %q = bufferization.to_buffer %f : tensor<8xi32> to memref<8xi32>
  %r = tensor.empty() : tensor<2x2xi32>
  %s = tensor.empty() : tensor<4xi32>
  %t = linalg.copy ins(%a : tensor<4xi32>) outs(%s : tensor<4xi32>) -> tensor<4xi32>
  cf.br ^bb1(%t : tensor<4xi32>)
^bb1(%u: tensor<4xi32>):
  %v = linalg.sub ins(%b, %b : tensor<2x2xi32>, tensor<2x2xi32>) outs(%r : tensor<2x2xi32>) -> tensor<2x2xi32>
  %w = memref.load %q[%c3] : memref<8xi32>
  %x = linalg.fill ins(%w : i32) outs(%r : tensor<2x2xi32>) -> tensor<2x2xi32>
  %y = tensor.insert_slice %v into %x[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<2x2xi32>
  %z = linalg.add ins(%u, %a : tensor<4xi32>, tensor<4xi32>) outs(%s : tensor<4xi32>) -> tensor<4xi32>
  return %z, %g#3, %y : tensor<4xi32>, tensor<?xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1139 in analysis, 378 in storage
// last_write: %a -> %a; %b -> %b; %d, %j, %m, %n -> %d; %e, %g#0, %g#3, %j, %l, %n -> %e; %f -> %f;
//     %g#0, %g#1, %g#2, %j, %l, %m, %o -> %o; %r -> %r; %s -> %s; %t, %u -> %t; %v -> %v; %x -> %x;
//     %y -> %y; %z -> %z
// use_exposes: %f in to_buffer
// raw_conflict: %e, %e in %o as 2, %e in yield; %v, %r in %x, %v in %y
// copy_conflict: %e in %o as 2, %e, %e in %o as 2, %e in yield; %r in %x, %v, %r in %x, %v in %y
// copy_reason: %e in %o as 2, %r in %x -> "conflict"; %s in %z -> "shared destination"
// out_of_place: %e in %o as 2; %r in %x; %s in %z
// in_place: %d in %g#0 as 3; %e in %g#0; %d in %g#0 as 5; %d in %g#0 as 6; %e in %o as 0; %m in %o;
//     %l in yield; %o in yield as 1; %o in yield as 2; %e in yield; %f in to_buffer; %a in %t;
//     %s in %t; %t in br; %b in %v as 0; %b in %v as 1; %r in %v; %v in %y; %x in %y; %u in %z;
//     %a in %z; %z in return; %g#3 in return; %y in return
// alias_set: %a -> %a; %b -> %b; %d, %e, %g#0, %g#1, %g#2, %g#3, %j, %l, %m, %n, %o -> %d;
//     %f -> %f; %r, %v -> %r; %s, %t, %u -> %s; %x, %y -> %x; %z -> %z
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g#0 -> %g#0; %g#1 -> %g#1;
//     %g#2 -> %g#2; %g#3 -> %g#3; %j -> %j; %l -> %l; %m -> %m; %n -> %n; %o -> %o; %r, %v -> %r;
//     %s, %t, %u -> %s; %x, %y -> %x; %z -> %z
// value_unbuffered: %s
// use_allocates: %e in %o as 2; %s in %t; %r in %x; %s in %z
// wish: %o in yield as 1, "yield", %e in %g#0; %o in yield as 2, "yield", %d in %g#0 as 5;
//     %a in %t, "move", %s in %t; %v in %y, "move", %x in %y; %u in %z, "overwrite", %s in %z
// guest: %o in yield as 1, yield, end of yield, %o, %e in %o as 2;
//     %o in yield as 2, yield, end of yield, %o, %e in %o as 2;
//     %a in %t, op %t, end of op %t, %a, %a; %v in %y, op %y, end of op %y, %v, %r;
//     %u in %z, op %z, end of op %z, %u, %s in %t
// blocked: %o in yield as 1, "carried", %e in %g#0; %o in yield as 1, "escapes", %o in yield as 2;
//     %o in yield as 2, "escapes", %o in yield as 1; %a in %t, "existing", %a;
//     %v in %y, "block", %r; %v in %y, "untracked", %r; %u in %z, "block", %s in %t;
//     %u in %z, "input", %u in %z; %u in %z, "untracked", %s in %t
// copy: %a in %t, %v in %y -> "move"
// first_escapes: %e in %o as 2; %r; %s in %t; %r in %x; %s in %z
// lifetime: %e in %o as 2, block 0 of op %g#0, op %o, %o in yield as 2;
//     %r, block 0 of func, op %r, %v in %y; %s in %t, block 0 of func, op %t, %u in %z;
//     %r in %x, block 1 of func, op %x, %y in return;
//     %s in %z, block 1 of func, op %z, %z in return
// site_kind: %e in %o as 2, "tensor<?xi32>", 2, ""; %r, "tensor<2x2xi32>", 0, "";
//     %s in %t, "tensor<4xi32>", 0, ""; %r in %x, "tensor<2x2xi32>", 0, "";
//     %s in %z, "tensor<4xi32>", 0, ""
// site_destination: %s in %t, %s in %z -> %s; %r in %x -> %r
