// OPTIONS: bufferize-function-boundaries
// CALL: [[[1], [2], [3], [4]], [11, 12, 13, 14], [21, 22, 23, 24], [[31, 32, 33, 34], [35, 36, 37, 38], [39, 40, 41, 42], [43, 44, 45, 46]], [[41, 42], [43, 44]]] -> [[[31], [35], [39], [43]], [21, 22, 23, 24], [1, 1, 1, 1], [21, 22, 23, 24], [[41, 43], [42, 44]]]

func.func @f(%a: tensor<4x1xi32>, %b: tensor<4xi32>, %d: tensor<4xi32> {tf.aliasing_output = 3 : i64}, %e: tensor<4x4xi32>, %f: tensor<2x2xi32>) -> (tensor<4x1xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %g = arith.constant false
  %h = bufferization.alloc_tensor() copy(%f) {memory_space = 1 : i64} : tensor<2x2xi32>
  %j = tensor.empty() : tensor<4xi32>
  cf.br ^bb1(%c0, %a, %e : index, tensor<4x1xi32>, tensor<4x4xi32>)
^bb1(%l: index, %m: tensor<4x1xi32>, %n: tensor<4x4xi32>):
  %o = tensor.extract_slice %n[0, %c0] [4, 1] [1, 1] : tensor<4x4xi32> to tensor<4x1xi32>
  %q = tensor.insert_slice %o into %n[0, %c0] [4, 1] [1, 1] : tensor<4x1xi32> into tensor<4x4xi32>
  cf.cond_br %g, ^bb1(%c0, %o, %q : index, tensor<4x1xi32>, tensor<4x4xi32>), ^bb2(%o, %q : tensor<4x1xi32>, tensor<4x4xi32>)
^bb2(%r: tensor<4x1xi32>, %s: tensor<4x4xi32>):
  %t = linalg.transpose ins(%h : tensor<2x2xi32>) outs(%h : tensor<2x2xi32>) permutation = [1, 0]
  %u:2 = scf.for %v = %c2 to %c1 step %c3 iter_args(%w = %b, %x = %d) -> (tensor<4xi32>, tensor<4xi32>) {
    scf.yield %x, %j : tensor<4xi32>, tensor<4xi32>
  }
  %y = linalg.fill ins(%k1 : i32) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  %z = tensor.insert %k1 into %y[%c2] : tensor<4xi32>
  %a2 = bufferization.materialize_in_destination %u#1 in %y : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %r, %d, %z, %a2, %t : tensor<4x1xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1161 in analysis, 449 in storage
// last_write: %a, %m -> %a; %b, %u#0, %w -> %b; %d, %u#0, %u#1, %w, %x -> %d;
//     %e, %m, %n, %o, %r -> %e; %f -> %f; %h -> %h; %j, %u#0, %u#1, %w, %x -> %j;
//     %m, %n, %o, %q, %r, %s -> %q; %t -> %t; %y -> %y; %z -> %z; %a2 -> %a2
// raw_conflict: %h, %h in %t as 1, %h in %t as 0; %n, %n in %q, %o in cond_br as 2;
//     %n, %n in %q, %o in cond_br as 4; %n, %q in cond_br as 3, %o in cond_br as 2;
//     %z, %y in %a2, %z in return
// copy_conflict: %n in %o, %n, %n in %q, %o in cond_br as 2;
//     %n in %o, %n, %n in %q, %o in cond_br as 4;
//     %q in cond_br as 3, %n, %q in cond_br as 3, %o in cond_br as 2;
//     %h in %t as 1, %h, %h in %t as 1, %h in %t as 0; %y in %z, %z, %y in %a2, %z in return
// copy_reason: %n in %o, %q in cond_br as 3, %h in %t as 1, %y in %z -> "conflict"
// out_of_place: %n in %o; %q in cond_br as 3; %h in %t as 1; %y in %z
// in_place: %f in %h; %a in br; %e in br; %o in %q; %n in %q; %o in cond_br as 2;
//     %o in cond_br as 4; %q in cond_br as 5; %h in %t as 0; %b in %u#0; %d in %u#0; %x in yield;
//     %j in yield; %b in %y; %u#1 in %a2; %y in %a2; %r in return; %d in return; %z in return;
//     %a2 in return; %t in return
// alias_set: %a, %m, %o, %r -> %a; %b, %d, %j, %u#0, %u#1, %w, %x, %y, %a2 -> %b;
//     %e, %n, %q, %s -> %e; %f -> %f; %h -> %h; %t -> %t; %z -> %z
// equivalent: %a -> %a; %b, %y, %a2 -> %b; %d -> %d; %e -> %e; %f -> %f; %h -> %h; %j -> %j;
//     %m -> %m; %n, %q, %s -> %n; %o, %r -> %o; %t -> %t; %u#0 -> %u#0; %u#1 -> %u#1; %w -> %w;
//     %x -> %x; %z -> %z
// use_initialized: %n in %o; %q in cond_br as 3; %y in %z
// use_refilled: %y in %z -> %y
// use_allocates: %n in %o; %q in cond_br as 3; %h in %t as 1; %y in %z
// site_fresh: %h; %h in %t as 1
// value_space:
//     %a, %b, %d, %e, %f, %j, %m, %n, %o, %q, %r, %s, %u#0, %u#1, %w, %x, %y, %z, %a2 -> "";
//     %h, %t -> "1 : i64"
// wish: %o in %q, "move", %n in %q; %u#1 in %a2, "move", %y in %a2; %a2 in return, "target", %d
// guest: %o in %q, op %q, end of op %q, %o, %n in %o; %u#1 in %a2, op %a2, end of op %a2, %u#1, %d;
//     %a2 in return, return, end of return, %a2, %b
// blocked: %o in %q, "escapes", %o in cond_br as 2; %o in %q, "needed", %r in return;
//     %o in %q, "returned", %r in return; %o in %q, "untracked", %n in %o;
//     %u#1 in %a2, "escapes", %x in yield; %u#1 in %a2, "existing", %d;
//     %u#1 in %a2, "returned", %d in return; %u#1 in %a2, "unsure", %u#1;
//     %a2 in return, "escapes", %b in %u#0; %a2 in return, "existing", %b
// use_copied: %n in %o; %q in cond_br as 3
// copy: %f in %h, %o in %q, %u#1 in %a2, %a2 in return -> "move";
//     %n in %o, %q in cond_br as 3 -> "operand"; %d in return -> "staging"
// return_turn: %a2 in return -> 112
// staged: %d in return -> %a2 in return
// first_escapes: %h; %j; %n in %o; %q in cond_br as 3; %h in %t as 1; %y in %z
// lifetime: %h, block 0 of func, op %h, %h in %t as 0;
//     %j, block 0 of func, op %j, end of block 0 of op %u#0;
//     %n in %o, block 1 of func, op %o, %r in return;
//     %q in cond_br as 3, block 1 of func, cond_br, %q in cond_br as 3;
//     %h in %t as 1, block 2 of func, op %t, %t in return;
//     %y in %z, block 2 of func, op %z, %z in return
// site_kind: %h, "tensor<2x2xi32>", 0, "1 : i64"; %j, "tensor<4xi32>", 0, "";
//     %n in %o, "tensor<4x1xi32>", 0, ""; %q in cond_br as 3, "tensor<4x4xi32>", 0, "";
//     %h in %t as 1, "tensor<2x2xi32>", 0, "1 : i64"; %y in %z, "tensor<4xi32>", 0, ""
