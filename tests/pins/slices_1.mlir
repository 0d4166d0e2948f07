// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14]] -> [[3, 3, 3, 4], [11, 11, 12, 14], [11, 12]]

func.func @f(%a: tensor<4xi32>, %b: tensor<?xi32>) -> (tensor<4xi32>, tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %d = tensor.extract_slice %a[0] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %e = tensor.extract_slice %b[0] [%c2] [1] : tensor<?xi32> to tensor<?xi32>
  %f = scf.forall (%g) in (2) shared_outs(%h = %a) -> (tensor<4xi32>) {
    %j = tensor.extract_slice %h[1] [3] [1] : tensor<4xi32> to tensor<3xi32>
    %l:2 = scf.for %m = %c1 to %c3 step %c1 iter_args(%n = %d, %o = %j) -> (tensor<2xi32>, tensor<3xi32>) {
      scf.yield %d, %o : tensor<2xi32>, tensor<3xi32>
    }
    %q = tensor.extract_slice %l#1[1] [1] [1] : tensor<3xi32> to tensor<1xi32>
    %r = tensor.extract %h[%c0] : tensor<4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %q into %h[%g] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %s = tensor.insert_slice %e into %b[1] [%c2] [1] : tensor<?xi32> into tensor<?xi32>
  return %f, %s, %e : tensor<4xi32>, tensor<?xi32>, tensor<?xi32>
}

// ---- Written by support.pins ----
// Rows at most: 618 in analysis, 246 in storage
// last_write: %a, %d, %l#0, %n -> %a; %b, %e -> %b; %f -> %f; %h, %j, %l#1, %o, %q -> %h; %s -> %s
// raw_conflict: %a, %a in %f, %d in yield; %b, %b in %s, %e in %s; %b, %b in %s, %e in return;
//     %l#1, %h in parallel_insert_slice, %q in parallel_insert_slice
// copy_conflict: %a in %d, %a, %a in %f, %d in yield; %b in %e, %b, %b in %s, %e in return;
//     %j in %l#0, %l#1, %h in parallel_insert_slice, %q in parallel_insert_slice;
//     %e in %s, %b, %b in %s, %e in %s
// copy_reason: %a in %d, %b in %e, %j in %l#0, %e in %s -> "conflict"
// out_of_place: %a in %d; %b in %e; %j in %l#0; %e in %s
// in_place: %a in %f; %h in %j; %d in %l#0; %d in yield; %o in yield; %l#1 in %q; %h in extract;
//     %q in parallel_insert_slice; %h in parallel_insert_slice; %b in %s; %f in return;
//     %s in return; %e in return
// alias_set: %a, %f, %h, %j -> %a; %b, %s -> %b; %d, %l#0, %n -> %d; %e -> %e; %l#1, %o, %q -> %l#1
// equivalent: %a, %f, %h -> %a; %b, %s -> %b; %d, %l#0, %n -> %d; %e -> %e; %j -> %j; %l#1 -> %l#1;
//     %o -> %o; %q -> %q
// use_parallel: %h in %j, %d in %l#0, %j in %l#0, %d in yield, %o in yield, %l#1 in %q,
//     %h in extract, %q in parallel_insert_slice, %h in parallel_insert_slice -> op %f
// value_snapshot: %h -> "threads"
// use_initialized: %b in %e; %j in %l#0; %e in %s
// use_allocates: %a in %d; %b in %e; %j in %l#0; %e in %s
// wish: %q in parallel_insert_slice, "move", %h in parallel_insert_slice;
//     %e in %s, "move", %b in %s
// guest: %q in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %q,
//     %j in %l#0; %e in %s, op %s, end of op %s, %e, %e in %s
// blocked: %q in parallel_insert_slice, "part", %l#1 in %q;
//     %q in parallel_insert_slice, "snapshot", %h; %e in %s, "overlap", 0
// use_copied: %b in %e; %j in %l#0; %e in %s
// copy: %b in %e, %j in %l#0, %e in %s -> "operand"; %h -> "snapshot";
//     %q in parallel_insert_slice, %e in %s -> "move"
// first_escapes: %a in %d; %b in %e
// lifetime: %a in %d, block 0 of func, op %d, end of block 0 of op %f;
//     %b in %e, block 0 of func, op %e, %e in return;
//     %j in %l#0, block 0 of op %f, op %l#0, %q in parallel_insert_slice;
//     %e in %s, block 0 of func, op %s, %e in %s
// site_kind: %a in %d, "tensor<2xi32>", 0, ""; %b in %e, "tensor<?xi32>", 2, "";
//     %j in %l#0, "tensor<3xi32>", 0, ""; %e in %s, "tensor<?xi32>", 2, ""
