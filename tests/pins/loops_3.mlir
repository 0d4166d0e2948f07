// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: tensor.parallel_insert_slice
// CAPS: joins=1
// CALL: [[1], [11, 12, 13, 14], [21, 22, 23, 24], [31], [41, 42]] -> [[1]]

func.func @f(%a: tensor<1xi32>, %b: tensor<4xi32>, %d: tensor<4xi32>, %e: tensor<1xi32>, %f: tensor<2xi32>) -> tensor<1xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %g = bufferization.alloc_tensor() : tensor<4xi32>
  %h:2 = scf.forall (%j) in (1) shared_outs(%l = %a, %m = %e) -> (tensor<1xi32>, tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %e into %l[%c0] [1] [1] : tensor<1xi32> into tensor<1xi32>
      tensor.parallel_insert_slice %l into %m[%c0] [1] [1] : tensor<1xi32> into tensor<1xi32>
    }
  }
  %n:2 = scf.for %o = %c0 to %c1 step %c1 iter_args(%q = %d, %r = %g) -> (tensor<4xi32>, tensor<4xi32>) {
    %s = tensor.insert_slice %f into %r[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
    scf.yield %r, %s : tensor<4xi32>, tensor<4xi32>
  }
  %t:4 = scf.for %u = %c0 to %c2 step %c1 iter_args(%v = %d, %w = %d, %x = %b, %y = %n#1) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %z = linalg.add ins(%v, %b : tensor<4xi32>, tensor<4xi32>) outs(%d : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %z, %n#1, %x, %y : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  bufferization.dealloc_tensor %t#3 : tensor<4xi32>
  %a2:2 = scf.forall (%b2) in (1) shared_outs(%d2 = %h#1, %e2 = %h#0) -> (tensor<1xi32>, tensor<1xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %d2 into %e2[%c0] [1] [2] : tensor<1xi32> into tensor<1xi32>
    }
  }
  return %a2#1 : tensor<1xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1476 in analysis, 478 in storage
// last_write: %a -> %a; %b, %t#2, %x -> %b; %d, %q, %v, %w -> %d; %e -> %e; %f -> %f;
//     %g, %n#0, %q, %r -> %g; %h#0 -> %h#0; %h#1 -> %h#1; %l -> %l; %m -> %m;
//     %n#0, %n#1, %q, %r, %s, %t#1, %t#3, %w, %y -> %s; %t#0, %v, %z -> %z; %a2#0 -> %a2#0;
//     %a2#1 -> %a2#1; %d2 -> %d2; %e2 -> %e2
// raw_conflict: %e, %e in %h#0, %e in %h#0; %e, %e in %h#0, %e in parallel_insert_slice 1;
//     %r, %r in %s, %r in yield 1
// copy_conflict: %e in %h#0, %e, %e in %h#0, %e in %h#0;
//     %e in %h#0, %e, %e in %h#0, %e in parallel_insert_slice 1;
//     %r in %s, %r, %r in %s, %r in yield 1
// copy_reason: %e in %h#0, %r in %s -> "conflict"; %l in parallel_insert_slice 1,
//     %l in parallel_insert_slice 2, %m in parallel_insert_slice 2, %d in %z,
//     %t#3 in dealloc_tensor, %h#1 in %a2#0, %h#0 in %a2#0, %d2 in parallel_insert_slice 3,
//     %e2 in parallel_insert_slice 3 -> "read-only"
// out_of_place: %e in %h#0; %l in parallel_insert_slice 1; %l in parallel_insert_slice 2;
//     %m in parallel_insert_slice 2; %r in %s; %d in %z; %t#3 in dealloc_tensor; %h#1 in %a2#0;
//     %h#0 in %a2#0; %d2 in parallel_insert_slice 3; %e2 in parallel_insert_slice 3
// in_place: %a in %h#0; %e in parallel_insert_slice 1; %d in %n#0; %g in %n#0; %f in %s;
//     %r in yield 1; %s in yield 1; %d in %t#0 as 3; %d in %t#0 as 4; %b in %t#0; %n#1 in %t#0;
//     %v in %z; %b in %z; %z in yield 2; %n#1 in yield 2; %x in yield 2; %y in yield 2;
//     %a2#1 in return
// alias_set: %a, %e, %h#0, %h#1, %l, %m, %a2#0, %a2#1, %d2, %e2 -> %a; %b, %t#2, %x -> %b;
//     %d, %g, %n#0, %n#1, %q, %r, %s, %t#0, %t#1, %t#3, %v, %w, %y, %z -> %d; %f -> %f
// equivalent: %a -> %a; %b, %t#2, %x -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h#0 -> %h#0;
//     %h#1 -> %h#1; %l -> %l; %m -> %m; %n#0 -> %n#0; %n#1 -> %n#1; %q -> %q; %r -> %r; %s -> %s;
//     %t#0 -> %t#0; %t#1 -> %t#1; %t#3 -> %t#3; %v -> %v; %w -> %w; %y -> %y; %z -> %z;
//     %a2#0 -> %a2#0; %a2#1 -> %a2#1; %d2 -> %d2; %e2 -> %e2
// use_parallel: %e in parallel_insert_slice 1, %l in parallel_insert_slice 1,
//     %l in parallel_insert_slice 2, %m in parallel_insert_slice 2 -> op %h#0;
//     %d2 in parallel_insert_slice 3, %e2 in parallel_insert_slice 3 -> op %a2#0
// use_initialized: %r in %s
// use_allocates: %r in %s; %d in %z
// site_fresh: %g
// wish: %f in %s, "move", %r in %s; %s in yield 1, "yield", %g in %n#0;
//     %z in yield 2, "yield", %d in %t#0 as 3
// guest: %f in %s, op %s, end of op %s, %f, %f;
//     %s in yield 1, yield 1, end of yield 1, %s, %r in %s;
//     %z in yield 2, yield 2, end of yield 2, %z, %d in %z
// blocked: %f in %s, "existing", %f; %s in yield 1, "carried", %g in %n#0;
//     %s in yield 1, "untracked", %r in %s
// guest_place: %d in %z, %z in yield 2, "yield", %d in %t#0 as 3, 0
// rotation: %d in %t#0 as 3, "alternating", %v, 1
// use_copied: %r in %s
// copy: %f in %s -> "move"; %r in %s -> "operand"
// first_escapes: %g; %r in %s
// lifetime: %g, block 0 of func, op %g, %t#3 in dealloc_tensor;
//     %r in %s, block 0 of op %n#0, op %s, %s in yield 1
// site_kind: %g, "tensor<4xi32>", 0, ""; %r in %s, "tensor<4xi32>", 0, ""
// site_rotates: %d in %z, %d in %t#0 as 3, "alternating"
