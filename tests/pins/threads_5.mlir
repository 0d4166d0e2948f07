// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: linalg.add
// CAPS: transposed=4
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [[21, 22], [23, 24]]] -> [[22, 24, 26, 28], [1, 2, 3, 4], [11, 12, 13, 14], [[[0, -1], [1, 0]], [[0, -1], [1, 0]]], [4, 4, 4, 4, 4, 4]]

func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %d: tensor<2x2xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<2x2x2xi32>, tensor<6xi32>) {
  %e:2 = scf.forall (%f) in (4) shared_outs(%g = %b, %h = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %j = tensor.extract_slice %h[%f] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %j into %g[%f] [1] [2] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %l:2 = scf.forall (%m) in (4) shared_outs(%n = %e#0, %o = %a) -> (tensor<4xi32>, tensor<4xi32>) {
    %q = tensor.extract_slice %n[%m] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %r = linalg.add ins(%q, %q : tensor<1xi32>, tensor<1xi32>) outs(%q : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %r into %n[%m] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %s = arith.constant dense<4> : tensor<6xi32>
  %t = scf.forall (%u) in (1) shared_outs(%v = %s) -> (tensor<6xi32>) {
    %w = bufferization.materialize_in_destination %v in %v : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %w into %v[0] [6] [1] : tensor<6xi32> into tensor<6xi32>
    }
  }
  %x = arith.constant dense<2> : tensor<2x2x2xi32>
  %y = scf.forall (%z) in (2) shared_outs(%a2 = %x) -> (tensor<2x2x2xi32>) {
    %b2 = arith.constant dense<2> : tensor<2x2xi32>
    %d2 = linalg.transpose ins(%d : tensor<2x2xi32>) outs(%b2 : tensor<2x2xi32>) permutation = [1, 0]
    %e2 = linalg.sub ins(%d, %d2 : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b2 : tensor<2x2xi32>) -> tensor<2x2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %e2 into %a2[%z, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<2x2xi32> into tensor<2x2x2xi32>
    }
  }
  return %l#0, %a, %e#0, %y, %t : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<2x2x2xi32>, tensor<6xi32>
}

// ---- Written by support.pins ----
// Rows at most: 865 in analysis, 449 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e#0 -> %e#0; %e#1 -> %e#1; %g -> %g; %h, %j -> %h;
//     %l#0 -> %l#0; %l#1 -> %l#1; %n, %q -> %n; %o -> %o; %r -> %r; %s -> %s; %t -> %t; %v -> %v;
//     %w -> %w; %x -> %x; %y -> %y; %a2 -> %a2; %b2 -> %b2; %d2 -> %d2; %e2 -> %e2
// raw_conflict: %a, %a in %l#0, %a in return; %e#0, %e#0 in %l#0, %e#0 in return
// copy_conflict: %e#0 in %l#0, %e#0, %e#0 in %l#0, %e#0 in return;
//     %a in %l#0, %a, %a in %l#0, %a in return
// copy_reason: %b in %e#0 as 1 -> "written twice"; %e#0 in %l#0, %a in %l#0 -> "conflict";
//     %s in %t, %x in %y, %b2 in %d2, %b2 in %e2 -> "read-only"
// out_of_place: %b in %e#0 as 1; %e#0 in %l#0; %a in %l#0; %s in %t; %x in %y; %b2 in %d2;
//     %b2 in %e2
// in_place: %b in %e#0 as 0; %h in %j; %j in parallel_insert_slice 1;
//     %g in parallel_insert_slice 1; %n in %q; %q in %r as 0; %q in %r as 1; %q in %r as 2;
//     %r in parallel_insert_slice 2; %n in parallel_insert_slice 2; %v in %w as 0; %v in %w as 1;
//     %w in parallel_insert_slice 3; %v in parallel_insert_slice 3; %d in %d2; %d in %e2;
//     %d2 in %e2; %e2 in parallel_insert_slice 4; %a2 in parallel_insert_slice 4; %l#0 in return;
//     %a in return; %e#0 in return; %y in return; %t in return
// alias_set: %a -> %a; %b, %e#0, %g -> %b; %d -> %d; %e#1 -> %e#1; %h, %j -> %h; %l#0 -> %l#0;
//     %l#1 -> %l#1; %n, %q, %r -> %n; %o -> %o; %s -> %s; %t -> %t; %v, %w -> %v; %x -> %x;
//     %y -> %y; %a2 -> %a2; %b2 -> %b2; %d2 -> %d2; %e2 -> %e2
// equivalent: %a -> %a; %b, %e#0, %g -> %b; %d -> %d; %e#1 -> %e#1; %h -> %h; %j -> %j;
//     %l#0 -> %l#0; %l#1 -> %l#1; %n -> %n; %o -> %o; %q -> %q; %r -> %r; %s -> %s; %t -> %t;
//     %v, %w -> %v; %x -> %x; %y -> %y; %a2 -> %a2; %b2 -> %b2; %d2 -> %d2; %e2 -> %e2
// use_parallel: %h in %j, %j in parallel_insert_slice 1, %g in parallel_insert_slice 1 -> op %e#0;
//     %n in %q, %q in %r as 0, %q in %r as 1, %q in %r as 2, %r in parallel_insert_slice 2,
//     %n in parallel_insert_slice 2 -> op %l#0; %v in %w as 0, %v in %w as 1,
//     %w in parallel_insert_slice 3, %v in parallel_insert_slice 3 -> op %t; %d in %d2, %b2 in %d2,
//     %d in %e2, %d2 in %e2, %b2 in %e2, %e2 in parallel_insert_slice 4,
//     %a2 in parallel_insert_slice 4 -> op %y
// value_snapshot: %n -> "threads"
// use_initialized: %b in %e#0 as 1; %e#0 in %l#0; %a in %l#0; %s in %t; %x in %y
// use_refilled: %s in %t -> %s; %x in %y -> %x
// value_unbuffered: %s; %x
// use_allocates: %b in %e#0 as 1; %e#0 in %l#0; %a in %l#0; %s in %t; %x in %y; %b2 in %d2;
//     %b2 in %e2
// transpose_viewed: %b2 in %d2 -> %d in %d2
// wish: %j in parallel_insert_slice 1, "move", %g in parallel_insert_slice 1;
//     %r in parallel_insert_slice 2, "move", %n in parallel_insert_slice 2;
//     %v in %w as 0, "move", %v in %w as 1;
//     %w in parallel_insert_slice 3, "move", %v in parallel_insert_slice 3;
//     %e2 in parallel_insert_slice 4, "move", %a2 in parallel_insert_slice 4
// guest: %j in parallel_insert_slice 1, parallel_insert_slice 1, end of parallel_insert_slice 1,
//     %j, %b in %e#0 as 1; %r in parallel_insert_slice 2, parallel_insert_slice 2,
//     end of parallel_insert_slice 2, %r, %e#0 in %l#0;
//     %v in %w as 0, op %w, end of op %w, %v, %s in %t; %w in parallel_insert_slice 3,
//     parallel_insert_slice 3, end of parallel_insert_slice 3, %w, %s in %t;
//     %e2 in parallel_insert_slice 4, parallel_insert_slice 4, end of parallel_insert_slice 4, %e2,
//     %b2 in %e2
// blocked: %j in parallel_insert_slice 1, "block", %b in %e#0 as 1;
//     %j in parallel_insert_slice 1, "needed", end of block 0 of op %e#0;
//     %j in parallel_insert_slice 1, "part", %h in %j;
//     %r in parallel_insert_slice 2, "block", %e#0 in %l#0;
//     %r in parallel_insert_slice 2, "needed", %l#0 in return;
//     %r in parallel_insert_slice 2, "returned", %l#0 in return;
//     %r in parallel_insert_slice 2, "snapshot", %n; %r in parallel_insert_slice 2, "unsure", %r;
//     %r in parallel_insert_slice 2, "untracked", %e#0 in %l#0; %v in %w as 0, "block", %s in %t;
//     %v in %w as 0, "needed", %t in return; %v in %w as 0, "returned", %t in return;
//     %w in parallel_insert_slice 3, "block", %s in %t;
//     %w in parallel_insert_slice 3, "needed", %t in return;
//     %w in parallel_insert_slice 3, "returned", %t in return
// guest_place:
//     %b2 in %e2, %e2 in parallel_insert_slice 4, "move", %a2 in parallel_insert_slice 4, 0
// use_copied: %b in %e#0 as 1; %e#0 in %l#0; %a in %l#0
// copy: %b in %e#0 as 1, %e#0 in %l#0, %a in %l#0 -> "operand";
//     %j in parallel_insert_slice 1, %r in parallel_insert_slice 2 -> "move"; %n -> "snapshot"
// first_escapes: %e#0 in %l#0; %s in %t; %x in %y
// lifetime: %b in %e#0 as 1, block 0 of func, op %e#0, end of block 0 of op %e#0;
//     %e#0 in %l#0, block 0 of func, op %l#0, %l#0 in return;
//     %a in %l#0, block 0 of func, op %l#0, end of block 0 of op %l#0;
//     %s in %t, block 0 of func, op %t, %t in return;
//     %x in %y, block 0 of func, op %y, %y in return
// site_kind: %b in %e#0 as 1, "tensor<4xi32>", 0, ""; %e#0 in %l#0, "tensor<4xi32>", 0, "";
//     %a in %l#0, "tensor<4xi32>", 0, ""; %s in %t, "tensor<6xi32>", 0, "";
//     %x in %y, "tensor<2x2x2xi32>", 0, ""
// site_placed: %b2 in %e2, %e2 in parallel_insert_slice 4, %a2
// placed_plainly: %b2 in %e2
