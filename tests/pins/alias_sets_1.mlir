// OPTIONS: bufferize-function-boundaries allow-return-allocs-from-loops=false
// REFUSED: Yield operand #0 is not equivalent to the corresponding iter bbArg

func.func @f(%a: tensor<2xi32>) -> tensor<4xi8> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %b = arith.constant dense<5> : tensor<4xi32>
  %d = scf.for %e = %c3 to %c1 step %c1 iter_args(%f = %b) -> (tensor<4xi32>) {
    %g = scf.forall (%h) in (2) shared_outs(%j = %f) -> (tensor<4xi32>) {
      %l:4 = scf.for %m = %c1 to %c2 step %c1 iter_args(%n = %a, %o = %a, %q = %a, %r = %a) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
        %s = linalg.add ins(%r, %o : tensor<2xi32>, tensor<2xi32>) outs(%o : tensor<2xi32>) -> tensor<2xi32>
        scf.yield %q, %s, %s, %n : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %l#3 into %j[%c1] [2] [2] : tensor<2xi32> into tensor<4xi32>
      }
    }
    scf.yield %g : tensor<4xi32>
  }
  %t = arith.constant dense<5> : tensor<4xi8>
  %u = linalg.copy ins(%d : tensor<4xi32>) outs(%t : tensor<4xi8>) -> tensor<4xi8>
  return %u : tensor<4xi8>
}

// ---- Written by support.pins ----
// Rows at most: 892 in analysis, 314 in storage
// last_write: %a, %l#0, %l#3, %n, %o, %q, %r -> %a; %b, %d, %f -> %b; %d, %f, %g -> %g; %j -> %j;
//     %l#0, %l#1, %l#2, %l#3, %n, %o, %q, %r, %s -> %s; %t -> %t; %u -> %u
// raw_conflict: %a, %a in %l#0 as 4, %a in %l#0 as 3; %a, %a in %l#0 as 4, %a in %l#0 as 4;
//     %a, %a in %l#0 as 4, %a in %l#0 as 5; %a, %a in %l#0 as 4, %a in %l#0 as 6;
//     %s, %s in yield 1 as 1, %s in yield 1 as 2
// copy_conflict: %a in %l#0 as 4, %a, %a in %l#0 as 4, %a in %l#0 as 3;
//     %a in %l#0 as 4, %a, %a in %l#0 as 4, %a in %l#0 as 4;
//     %a in %l#0 as 4, %a, %a in %l#0 as 4, %a in %l#0 as 5;
//     %a in %l#0 as 4, %a, %a in %l#0 as 4, %a in %l#0 as 6;
//     %s in yield 1 as 1, %s, %s in yield 1 as 1, %s in yield 1 as 2
// copy_reason: %b in %d, %t in %u -> "read-only";
//     %a in %l#0 as 4, %s in yield 1 as 1 -> "conflict"; %a in %l#0 as 4 -> "parallel"
// out_of_place: %b in %d; %a in %l#0 as 4; %s in yield 1 as 1; %t in %u
// in_place: %f in %g; %a in %l#0 as 3; %a in %l#0 as 5; %a in %l#0 as 6; %r in %s; %o in %s as 1;
//     %o in %s as 2; %q in yield 1; %s in yield 1 as 2; %n in yield 1;
//     %l#3 in parallel_insert_slice; %j in parallel_insert_slice; %g in yield 2; %d in %u;
//     %u in return
// alias_set: %a, %l#0, %l#2, %l#3, %n, %o, %q, %r, %s -> %a; %b -> %b; %d, %f, %g, %j -> %d;
//     %l#1 -> %l#1; %t -> %t; %u -> %u
// equivalent: %a -> %a; %b -> %b; %d -> %d; %f, %g, %j -> %f; %l#0 -> %l#0; %l#1 -> %l#1;
//     %l#2 -> %l#2; %l#3 -> %l#3; %n -> %n; %o, %s -> %o; %q -> %q; %r -> %r; %t -> %t; %u -> %u
// yield_forbidden: %q in yield 1; %s in yield 1 as 1; %s in yield 1 as 2; %n in yield 1
// use_parallel: %a in %l#0 as 3, %a in %l#0 as 4, %a in %l#0 as 5, %a in %l#0 as 6, %r in %s,
//     %o in %s as 1, %o in %s as 2, %q in yield 1, %s in yield 1 as 1, %s in yield 1 as 2,
//     %n in yield 1, %l#3 in parallel_insert_slice, %j in parallel_insert_slice -> op %g
// use_initialized: %b in %d; %a in %l#0 as 4; %s in yield 1 as 1
// use_refilled: %b in %d -> %b
// value_unbuffered: %b
// use_allocates: %b in %d; %a in %l#0 as 4; %s in yield 1 as 1; %t in %u
// wish: %s in yield 1 as 1, "yield", %a in %l#0 as 4;
//     %l#3 in parallel_insert_slice, "move", %j in parallel_insert_slice
// guest: %s in yield 1 as 1, yield 1, end of yield 1, %s, %s in yield 1 as 1;
//     %l#3 in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %l#3, %a
// blocked: %s in yield 1 as 1, "carried", %a in %l#0 as 4;
//     %l#3 in parallel_insert_slice, "escapes", %a in %l#0 as 3;
//     %l#3 in parallel_insert_slice, "escapes", %a in %l#0 as 6;
//     %l#3 in parallel_insert_slice, "escapes", %q in yield 1;
//     %l#3 in parallel_insert_slice, "escapes", %n in yield 1;
//     %l#3 in parallel_insert_slice, "existing", %a; %l#3 in parallel_insert_slice, "unsure", %l#3
// use_copied: %a in %l#0 as 4; %s in yield 1 as 1
// copy: %a in %l#0 as 4, %s in yield 1 as 1 -> "operand"; %l#3 in parallel_insert_slice -> "move"
// first_escapes: %a in %l#0 as 4; %s in yield 1 as 1; %t in %u
// lifetime: %b in %d, block 0 of func, op %d, %d in %u;
//     %a in %l#0 as 4, block 0 of op %g, op %l#0, end of block 0 of op %l#0;
//     %s in yield 1 as 1, block 0 of op %l#0, yield 1, %s in yield 1 as 1;
//     %t in %u, block 0 of func, op %u, %u in return
// site_kind: %b in %d, "tensor<4xi32>", 0, ""; %a in %l#0 as 4, "tensor<2xi32>", 0, "";
//     %s in yield 1 as 1, "tensor<2xi32>", 0, ""; %t in %u, "tensor<4xi8>", 0, ""
