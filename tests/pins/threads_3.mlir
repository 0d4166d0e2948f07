// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22]] -> [[5, 5, 3, 4], [1, 2, 3, 4], [4, 4, 4, 4], [42, 44, 16, 18]]

func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}, %d: tensor<2xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %e = arith.constant dense<5> : tensor<1xi32>
  %f:2 = scf.forall (%g) in (2) shared_outs(%h = %a, %j = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %l = tensor.extract_slice %h[%g] [1] [1] : tensor<4xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %e into %h[%g] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %l into %j[%g] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %m = tensor.extract_slice %a[%c0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = tensor.insert_slice %m into %a[%c0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %o = tensor.insert_slice %m into %a[%c0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %q = tensor.empty() : tensor<4xi32>
  %r = linalg.add ins(%b, %o : tensor<4xi32>, tensor<4xi32>) outs(%q : tensor<4xi32>) -> tensor<4xi32>
  %s = tensor.extract %o[%c3] : tensor<4xi32>
  %t = linalg.add ins(%d, %d : tensor<2xi32>, tensor<2xi32>) outs(%m : tensor<2xi32>) -> tensor<2xi32>
  %u = tensor.insert_slice %t into %r[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %v = linalg.fill ins(%s : i32) outs(%r : tensor<4xi32>) -> tensor<4xi32>
  return %f#0, %n, %v, %u : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 684 in analysis, 407 in storage
// last_write: %a, %m -> %a; %b -> %b; %d -> %d; %e -> %e; %f#0 -> %f#0; %f#1 -> %f#1; %h, %l -> %h;
//     %j -> %j; %n -> %n; %o -> %o; %q -> %q; %r -> %r; %t -> %t; %u -> %u; %v -> %v
// raw_conflict: %a, %a in %f#0, %m in %o; %a, %a in %f#0, %a in %o; %a, %a in %n, %m in %o;
//     %b, %b in %f#0, %b in %r; %n, %a in %o, %n in return; %n, %m in %t, %n in return;
//     %u, %r in %v, %u in return
// copy_conflict: %a in %f#0, %a, %a in %f#0, %m in %o; %a in %f#0, %a, %a in %f#0, %a in %o;
//     %b in %f#0, %b, %b in %f#0, %b in %r; %a in %m, %a, %a in %n, %m in %o;
//     %a in %o, %n, %a in %o, %n in return; %m in %t, %n, %m in %t, %n in return;
//     %r in %v, %u, %r in %v, %u in return
// copy_reason: %a in %f#0, %b in %f#0, %a in %m, %a in %o, %m in %t, %r in %v -> "conflict"
// out_of_place: %a in %f#0; %b in %f#0; %a in %m; %a in %o; %m in %t; %r in %v
// in_place: %h in %l; %e in parallel_insert_slice 1; %h in parallel_insert_slice 1;
//     %l in parallel_insert_slice 2; %j in parallel_insert_slice 2; %m in %n; %a in %n; %m in %o;
//     %b in %r; %o in %r; %q in %r; %o in extract; %d in %t as 0; %d in %t as 1; %t in %u;
//     %r in %u; %f#0 in return; %n in return; %v in return; %u in return
// alias_set: %a, %n -> %a; %b -> %b; %d -> %d; %e -> %e; %f#0 -> %f#0; %f#1 -> %f#1; %h, %l -> %h;
//     %j -> %j; %m -> %m; %o -> %o; %q, %r, %u -> %q; %t -> %t; %v -> %v
// equivalent: %a, %n -> %a; %b -> %b; %d -> %d; %e -> %e; %f#0 -> %f#0; %f#1 -> %f#1; %h -> %h;
//     %j -> %j; %l -> %l; %m -> %m; %o -> %o; %q, %r, %u -> %q; %t -> %t; %v -> %v
// use_parallel: %h in %l, %e in parallel_insert_slice 1, %h in parallel_insert_slice 1,
//     %l in parallel_insert_slice 2, %j in parallel_insert_slice 2 -> op %f#0
// value_snapshot: %h -> "threads"
// use_initialized: %a in %f#0; %b in %f#0; %a in %m; %a in %o
// value_unbuffered: %q
// use_allocates: %a in %f#0; %b in %f#0; %a in %m; %a in %o; %q in %r; %m in %t; %r in %v
// wish: %e in parallel_insert_slice 1, "move", %h in parallel_insert_slice 1;
//     %l in parallel_insert_slice 2, "move", %j in parallel_insert_slice 2;
//     %m in %n, "move", %a in %n; %m in %o, "move", %a in %o; %t in %u, "move", %r in %u
// guest: %e in parallel_insert_slice 1, parallel_insert_slice 1, end of parallel_insert_slice 1,
//     %e, %e; %l in parallel_insert_slice 2, parallel_insert_slice 2,
//     end of parallel_insert_slice 2, %l, %a in %f#0; %m in %n, op %n, end of op %n, %m, %a in %m;
//     %m in %o, op %o, end of op %o, %m, %a in %m; %t in %u, op %u, end of op %u, %t, %m in %t
// blocked: %e in parallel_insert_slice 1, "existing", %e;
//     %e in parallel_insert_slice 1, "snapshot", %h;
//     %l in parallel_insert_slice 2, "block", %a in %f#0;
//     %l in parallel_insert_slice 2, "needed", %f#0 in return;
//     %l in parallel_insert_slice 2, "part", %h in %l;
//     %l in parallel_insert_slice 2, "returned", %f#0 in return;
//     %l in parallel_insert_slice 2, "untracked", %a in %f#0; %m in %n, "needed", %m in %o
// guest_place: %a in %m, %m in %o, "move", %a in %o, 0; %m in %t, %t in %u, "move", %r in %u, 0
// use_copied: %a in %f#0; %b in %f#0; %a in %m; %a in %o
// copy: %a in %f#0, %b in %f#0, %a in %m, %a in %o -> "operand"; %h -> "snapshot";
//     %e in parallel_insert_slice 1, %l in parallel_insert_slice 2, %m in %n -> "move"
// first_escapes: %a in %f#0; %q in %r; %r in %v
// lifetime: %a in %f#0, block 0 of func, op %f#0, %f#0 in return;
//     %b in %f#0, block 0 of func, op %f#0, end of block 0 of op %f#0;
//     %a in %o, block 0 of func, op %m, %o in extract;
//     %q in %r, block 0 of func, op %r, %u in return;
//     %r in %v, block 0 of func, op %v, %v in return
// site_kind: %a in %f#0, "tensor<4xi32>", 0, ""; %b in %f#0, "tensor<4xi32>", 0, "";
//     %a in %o, "tensor<4xi32>", 0, ""; %q in %r, "tensor<4xi32>", 0, "";
//     %r in %v, "tensor<4xi32>", 0, ""
// site_destination: %q in %r -> %q
// site_placed: %a in %m, %m in %o, %a in %o; %m in %t, %t in %u, %r
// site_reuses: %a in %o, %r in %v -> %b in %f#0
// placed_plainly: %a in %m; %m in %t
