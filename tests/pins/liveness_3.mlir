// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: linalg.sub tensor.extract_slice
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14], 1] -> [[11, 13], [11, 11, 13, 13]]
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14], 0] -> [[11, 13], [11, 11, 13, 13]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<4xi32>, %d: i1) -> (tensor<2xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %e = arith.constant false
  cf.br ^bb1(%c1, %a : index, tensor<2x2xi32>)
^bb1(%f: index, %g: tensor<2x2xi32>):
  %h = memref.alloc() : memref<2x2xi32>
  bufferization.materialize_in_destination %g in writable %h : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  %j = memref.alloc() : memref<4xi32>
  %l = bufferization.to_tensor %h : memref<2x2xi32> to tensor<2x2xi32>
  bufferization.materialize_in_destination %b in writable %j : (tensor<4xi32>, memref<4xi32>) -> ()
  cf.cond_br %e, ^bb2, ^bb3(%g : tensor<2x2xi32>)
^bb2:
  %m = linalg.sub ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%l : tensor<2x2xi32>) -> tensor<2x2xi32>
  cf.br ^bb3(%m : tensor<2x2xi32>)
^bb3(%n: tensor<2x2xi32>):
  cf.cond_br %e, ^bb1(%c1, %a : index, tensor<2x2xi32>), ^bb4(%a : tensor<2x2xi32>)
^bb4(%o: tensor<2x2xi32>):
  %q = bufferization.to_tensor %j restrict : memref<4xi32> to tensor<4xi32>
  %r = tensor.extract_slice %q[0] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %s = scf.forall (%t) in (1) shared_outs(%u = %q) -> (tensor<4xi32>) {
    %v = arith.select %d, %u, %b : tensor<4xi32>
    %w = tensor.extract_slice %v[0] [2] [2] : tensor<4xi32> to tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %w into %u[1] [2] [2] : tensor<2xi32> into tensor<4xi32>
    }
  }
  return %r, %s : tensor<2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 833 in analysis, 272 in storage
// last_write: %a, %g, %n, %o -> %a; %b, %v -> %b; %l -> %l; %m, %n -> %m; %q -> %q; %r -> %r;
//     %s -> %s; %u, %v -> %u; %w -> %w
// raw_conflict: %a, %a in %m as 0, %a in cond_br 2 as 2; %a, %a in %m as 1, %a in cond_br 2 as 2;
//     %q, %q in %r, %q in %s; %w, %u in parallel_insert_slice, %w in parallel_insert_slice
// copy_conflict: %a in %m as 0, %a, %a in %m as 0, %a in cond_br 2 as 2;
//     %a in %m as 1, %a, %a in %m as 1, %a in cond_br 2 as 2; %q in %r, %q, %q in %r, %q in %s;
//     %u in %v, %w, %u in parallel_insert_slice, %w in parallel_insert_slice
// copy_reason: %a in %m as 0, %a in %m as 1, %q in %r, %u in %v -> "conflict";
//     %l in %m, %q in %r, %q in %s, %v in %w -> "read-only"
// out_of_place: %a in %m as 0; %a in %m as 1; %l in %m; %q in %r; %q in %s; %u in %v; %v in %w
// in_place: %a in br 1; %g in materialize_in_destination 1; %b in materialize_in_destination 2;
//     %g in cond_br 1; %m in br 2; %a in cond_br 2 as 2; %a in cond_br 2 as 3; %b in %v;
//     %w in parallel_insert_slice; %u in parallel_insert_slice; %r in return; %s in return
// alias_set: %a, %g, %l, %m, %n, %o -> %a; %b, %v, %w -> %b; %q, %r -> %q; %s -> %s; %u -> %u
// equivalent: %a, %g, %o -> %a; %b -> %b; %l -> %l; %m -> %m; %n -> %n; %q -> %q; %r -> %r;
//     %s -> %s; %u -> %u; %v -> %v; %w -> %w
// use_parallel: %u in %v, %b in %v, %v in %w, %w in parallel_insert_slice,
//     %u in parallel_insert_slice -> op %s
// use_initialized: %q in %s; %u in %v
// use_allocates: %q in %s; %u in %v
// wish: %g in materialize_in_destination 1, "target", 0;
//     %b in materialize_in_destination 2, "target", 0;
//     %w in parallel_insert_slice, "move", %u in parallel_insert_slice
// guest: %g in materialize_in_destination 1, materialize_in_destination 1,
//     end of materialize_in_destination 1, %g, %g; %b in materialize_in_destination 2,
//     materialize_in_destination 2, end of materialize_in_destination 2, %b, %b;
//     %w in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %w, %v
// blocked: %g in materialize_in_destination 1, "escapes", %g in cond_br 1;
//     %g in materialize_in_destination 1, "existing", %g;
//     %b in materialize_in_destination 2, "escapes", %b in %v;
//     %b in materialize_in_destination 2, "existing", %b;
//     %w in parallel_insert_slice, "existing", %v; %w in parallel_insert_slice, "unsure", %w;
//     %w in parallel_insert_slice, "untracked", %v
// use_copied: %q in %s; %u in %v
// copy: %g in materialize_in_destination 1, %b in materialize_in_destination 2,
//     %w in parallel_insert_slice -> "move"; %q in %s, %u in %v -> "operand"
// first_escapes: %q in %s; %u in %v
// lifetime: %q in %s, block 4 of func, op %s, %s in return;
//     %u in %v, block 0 of op %s, op %v, %u in %v
// site_kind: %q in %s, "tensor<4xi32>", 0, ""; %u in %v, "tensor<4xi32>", 0, ""
