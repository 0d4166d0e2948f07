// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: tensor.insert_slice
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], 1] -> [[5, 4], [1, 1, 3, 4]]
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], 0] -> [[5, 4], [11, 12, 3, 4]]

func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %d: i1) -> (tensor<2xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = tensor.extract_slice %a[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %f = arith.constant dense<5> : tensor<1xi32>
  %g:2 = scf.forall (%h) in (2) shared_outs(%j = %a, %l = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %m = tensor.extract_slice %l[%h] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %n:2 = scf.for %o = %h to %c2 step %c1 iter_args(%q = %m, %r = %e) -> (tensor<1xi32>, tensor<2xi32>) {
      %s = tensor.extract_slice %j[%c0] [1] [1] : tensor<4xi32> to tensor<1xi32>
      scf.yield %s, %e : tensor<1xi32>, tensor<2xi32>
    }
    %t = arith.select %d, %n#0, %m : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %j[%h] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %m into %l[%h] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %u = tensor.insert_slice %f into %e[%c0] [1] [1] : tensor<1xi32> into tensor<2xi32>
  return %u, %g#0 : tensor<2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 748 in analysis, 289 in storage
// last_write: %a, %e, %n#1, %r -> %a; %b -> %b; %f -> %f; %g#0 -> %g#0; %g#1 -> %g#1;
//     %j, %n#0, %q, %s, %t -> %j; %l, %m, %n#0, %q, %t -> %l; %u -> %u
// raw_conflict: %a, %a in %g#0, %e in %u;
//     %t, %j in parallel_insert_slice 1, %t in parallel_insert_slice 1
// copy_conflict: %a in %e, %a, %a in %g#0, %e in %u;
//     %s in yield, %t, %j in parallel_insert_slice 1, %t in parallel_insert_slice 1
// copy_reason: %a in %e, %s in yield -> "conflict"; %f in %u -> "read-only"
// out_of_place: %a in %e; %s in yield; %f in %u
// in_place: %a in %g#0; %b in %g#0; %l in %m; %m in %n#0; %e in %n#0; %j in %s; %e in yield;
//     %n#0 in %t; %m in %t; %t in parallel_insert_slice 1; %j in parallel_insert_slice 1;
//     %m in parallel_insert_slice 2; %l in parallel_insert_slice 2; %e in %u; %u in return;
//     %g#0 in return
// alias_set: %a, %g#0, %j, %s -> %a; %b, %g#1, %l, %m, %n#0, %q, %t -> %b;
//     %e, %f, %n#1, %r, %u -> %e
// equivalent: %a, %g#0, %j -> %a; %b, %g#1, %l -> %b; %e, %n#1, %r -> %e; %f -> %f; %m -> %m;
//     %n#0 -> %n#0; %q -> %q; %s -> %s; %t -> %t; %u -> %u
// use_parallel: %l in %m, %m in %n#0, %e in %n#0, %j in %s, %s in yield, %e in yield, %n#0 in %t,
//     %m in %t, %t in parallel_insert_slice 1, %j in parallel_insert_slice 1,
//     %m in parallel_insert_slice 2, %l in parallel_insert_slice 2 -> op %g#0
// value_snapshot: %j -> "threads"
// use_initialized: %a in %e; %s in yield
// use_allocates: %a in %e; %s in yield
// wish: %s in yield, "yield", %m in %n#0;
//     %t in parallel_insert_slice 1, "move", %j in parallel_insert_slice 1;
//     %m in parallel_insert_slice 2, "move", %l in parallel_insert_slice 2
// guest: %s in yield, yield, end of yield, %s, %s in yield; %t in parallel_insert_slice 1,
//     parallel_insert_slice 1, end of parallel_insert_slice 1, %t, %b;
//     %m in parallel_insert_slice 2, parallel_insert_slice 2, end of parallel_insert_slice 2, %m,
//     %b
// blocked: %t in parallel_insert_slice 1, "existing", %b;
//     %t in parallel_insert_slice 1, "snapshot", %j; %t in parallel_insert_slice 1, "unsure", %t;
//     %m in parallel_insert_slice 2, "existing", %b;
//     %m in parallel_insert_slice 2, "part", %l in %m
// guest_place: %s in yield, %s in yield, "yield", %m in %n#0, 0
// rotation: %m in %n#0, "alternating", %q, 1
// use_copied: %a in %e; %s in yield
// copy: %a in %e, %s in yield -> "operand"; %j -> "snapshot";
//     %t in parallel_insert_slice 1 -> "move"
// first_escapes: %a in %e
// lifetime: %a in %e, block 0 of func, op %e, %e in %u
// site_kind: %a in %e, "tensor<2xi32>", 0, ""
// site_rotates: %s in yield, %m in %n#0, "alternating"
