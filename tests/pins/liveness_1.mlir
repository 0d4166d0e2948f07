// OPTIONS: bufferize-function-boundaries allow-unknown-ops copy-before-write
// DENY: cf.cond_br
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22, 23, 24], [31, 32, 33, 34, 35, 36, 37, 38]] -> [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], [15, 16, 17, 18]]

func.func @f(%a: tensor<4xi32>, %b: tensor<8xi32>, %d: tensor<4xi32>, %e: tensor<8xi32>) -> (tensor<4xi32>, tensor<8xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %f = tensor.extract_slice %b[4] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %g:4 = scf.for %h = %c1 to %c1 step %c1 iter_args(%j = %e, %l = %b, %m = %b, %n = %b) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %o = bufferization.materialize_in_destination %m in %j : (tensor<8xi32>, tensor<8xi32>) -> tensor<8xi32>
    scf.yield %m, %e, %l, %o : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }
  %q:2 = scf.execute_region -> (tensor<4xi32>, tensor<8xi32>) no_inline {
    cf.br ^bb1(%c0, %f, %d : index, tensor<4xi32>, tensor<4xi32>)
  ^bb1(%r: index, %s: tensor<4xi32>, %t: tensor<4xi32>):
    %u = arith.cmpi ult, %c1, %r : index
    cf.cond_br %u, ^bb1(%c1, %a, %f : index, tensor<4xi32>, tensor<4xi32>), ^bb2
  ^bb2:
    scf.yield %f, %g#3 : tensor<4xi32>, tensor<8xi32>
  }
  return %a, %q#1, %q#0 : tensor<4xi32>, tensor<8xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 995 in analysis, 199 in storage
// last_write: %a -> %a; %b, %f, %g#0, %g#1, %g#2, %g#3, %j, %l, %m, %n, %q#0, %q#1 -> %b; %d -> %d;
//     %e, %g#0, %g#1, %g#2, %j, %l, %m -> %e; %g#3, %n, %o, %q#1 -> %o; %s -> %s; %t -> %t
// raw_conflict: %a, %a in cond_br, %a in return; %b, %b in %g#0 as 4, %f in br;
//     %b, %b in %g#0 as 4, %f in cond_br; %b, %b in %g#0 as 4, %f in yield 2;
//     %b, %b in %g#0 as 5, %f in br; %b, %b in %g#0 as 5, %f in cond_br;
//     %b, %b in %g#0 as 5, %f in yield 2; %b, %f in br, %f in cond_br;
//     %b, %f in cond_br, %f in cond_br; %e, %e in %g#0, %e in yield 1;
//     %e, %e in yield 1, %e in yield 1
// copy_conflict: %e in %g#0, %e, %e in %g#0, %e in yield 1;
//     %b in %g#0 as 4, %b, %b in %g#0 as 4, %f in br;
//     %b in %g#0 as 4, %b, %b in %g#0 as 4, %f in cond_br;
//     %b in %g#0 as 4, %b, %b in %g#0 as 4, %f in yield 2;
//     %b in %g#0 as 5, %b, %b in %g#0 as 5, %f in br;
//     %b in %g#0 as 5, %b, %b in %g#0 as 5, %f in cond_br;
//     %b in %g#0 as 5, %b, %b in %g#0 as 5, %f in yield 2;
//     %e in yield 1, %e, %e in yield 1, %e in yield 1; %f in br, %b, %f in br, %f in cond_br;
//     %a in cond_br, %a, %a in cond_br, %a in return;
//     %f in cond_br, %b, %f in cond_br, %f in cond_br
// copy_reason: %e in %g#0, %b in %g#0 as 4, %b in %g#0 as 5, %e in yield 1, %f in br,
//     %a in cond_br, %f in cond_br -> "conflict"
// out_of_place: %e in %g#0; %b in %g#0 as 4; %b in %g#0 as 5; %e in yield 1; %f in br;
//     %a in cond_br; %f in cond_br
// in_place: %b in %f; %b in %g#0 as 6; %m in %o; %j in %o; %m in yield 1; %l in yield 1;
//     %o in yield 1; %d in br; %f in yield 2; %g#3 in yield 2; %a in return; %q#1 in return;
//     %q#0 in return
// alias_set: %a, %b, %d, %f, %g#0, %g#2, %g#3, %j, %l, %m, %n, %o, %q#0, %q#1, %s, %t -> %a;
//     %e -> %e; %g#1 -> %g#1
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %q#0 -> %f; %g#0 -> %g#0; %g#1 -> %g#1;
//     %g#2 -> %g#2; %g#3, %q#1 -> %g#3; %j, %o -> %j; %l -> %l; %m -> %m; %n -> %n; %s -> %s;
//     %t -> %t
// use_initialized: %b in %g#0 as 4; %b in %g#0 as 5; %e in yield 1
// use_allocates: %e in %g#0; %b in %g#0 as 4; %b in %g#0 as 5; %e in yield 1
// wish: %m in %o, "move", %j in %o
// guest: %m in %o, op %o, end of op %o, %m, %m
// blocked: %m in %o, "options", 0
// use_copied: %b in %g#0 as 4; %b in %g#0 as 5; %e in yield 1
// copy: %b in %g#0 as 4, %b in %g#0 as 5, %e in yield 1 -> "operand"; %m in %o -> "move"
