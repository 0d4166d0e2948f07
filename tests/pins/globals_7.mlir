// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14]] -> [[4, 9, 2, 6, 5], [1, 2, 3, 4], [12, 2, 14, 4]]

func.func private @h(%a: tensor<5xi32>) -> tensor<5xi32> {
  ml_program.global_store @g = %a : tensor<5xi32>
  return %a : tensor<5xi32>
}
ml_program.global private mutable @g(dense<[4, 9, 2, 6, 5]> : tensor<5xi32>) : tensor<5xi32>
func.func @f(%b: tensor<4xi32>, %d: tensor<4xi32>) -> (tensor<5xi32>, tensor<4xi32>, tensor<4xi32>) {
  %e = arith.constant true
  %f = tensor.extract_slice %b[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %g = ml_program.global_load @g : tensor<5xi32>
  %h = scf.forall (%j) in (1) shared_outs(%l = %d) -> (tensor<4xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %l[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    }
  }
  %m = call @h(%g) : (tensor<5xi32>) -> tensor<5xi32>
  %n = bufferization.alloc_tensor() copy(%m) {memory_space = 1 : i64} : tensor<5xi32>
  %o = tensor.extract_slice %b[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %q = tensor.extract_slice %d[1] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %r = tensor.concat dim(0) %f, %o : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %s = bufferization.materialize_in_destination %r in %d : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %t = scf.if %e -> (tensor<4xi32>) {
    scf.yield %r : tensor<4xi32>
  } else {
    scf.yield %h : tensor<4xi32>
  }
  %u = tensor.insert_slice %q into %t[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
  return %n, %s, %u : tensor<5xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 603 in analysis, 408 in storage
// last_write: %a -> %a; %b, %f, %o -> %b; %d, %q -> %d; %g -> %g; %h, %t -> %h; %l -> %l; %m -> %m;
//     %n -> %n; %r, %t -> %r; %s -> %s; %u -> %u
// raw_conflict: %d, %d in %h, %q in %u; %d, %d in %s, %q in %u
// copy_conflict: %d in %h, %d, %d in %h, %q in %u; %d in %q, %d, %d in %s, %q in %u
// copy_reason: %d in %h, %d in %q -> "conflict"
// out_of_place: %d in %h; %d in %q
// in_place: %a in global_store; %a in return 1; %b in %f; %f in parallel_insert_slice;
//     %l in parallel_insert_slice; %g in %m; %m in %n; %b in %o; %f in %r; %o in %r; %r in %s;
//     %d in %s; %r in yield 1; %h in yield 2; %q in %u; %t in %u; %n in return 2; %s in return 2;
//     %u in return 2
// alias_set: %a -> %a; %b, %f, %h, %o, %r, %t, %u -> %b; %d, %s -> %d; %g, %m -> %g; %l -> %l;
//     %n -> %n; %q -> %q
// equivalent: %a -> %a; %b -> %b; %d, %s -> %d; %f -> %f; %g, %m -> %g; %h -> %h; %l -> %l;
//     %n -> %n; %o -> %o; %q -> %q; %r -> %r; %t, %u -> %t
// use_parallel: %f in parallel_insert_slice, %l in parallel_insert_slice -> op %h
// value_snapshot: %g -> "global"
// store_in_way: %g -> op %m
// load_escapes: %g -> %g in %m
// use_initialized: %d in %h; %d in %q
// use_allocates: %d in %h; %d in %q
// site_fresh: %n
// value_space: %a, %b, %d, %f, %g, %h, %l, %o, %q, %r, %s, %t, %u -> ""; %n -> "1 : i64"
// wish: %a in global_store, "target", 0;
//     %f in parallel_insert_slice, "move", %l in parallel_insert_slice; %f in %r, "embed", %r;
//     %o in %r, "embed", %r; %r in %s, "move", %d in %s; %r in yield 1, "arm", %t;
//     %h in yield 2, "arm", %t; %q in %u, "move", %t in %u
// guest: %a in global_store, global_store, end of global_store, %a, %a;
//     %f in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %f, %b;
//     %f in %r, op %r, end of op %r, %f, %b; %o in %r, op %r, end of op %r, %o, %b;
//     %r in %s, op %s, end of op %s, %r, %r; %r in yield 1, yield 1, end of yield 1, %r, %r;
//     %h in yield 2, yield 2, end of yield 2, %h, %d in %h;
//     %q in %u, op %u, end of op %u, %q, %d in %q
// blocked: %a in global_store, "existing", %a; %a in global_store, "returned", %a in return 1;
//     %f in parallel_insert_slice, "existing", %b; %f in parallel_insert_slice, "part", %b in %f;
//     %f in %r, "existing", %b; %f in %r, "part", %b in %f; %o in %r, "existing", %b;
//     %o in %r, "part", %b in %o; %r in %s, "escapes", %r in yield 1;
//     %r in %s, "needed", end of block 1 of op %t; %r in yield 1, "block", %r;
//     %r in yield 1, "needed", end of block 1 of op %t; %h in yield 2, "block", %d in %h;
//     %h in yield 2, "needed", end of block 1 of op %t; %q in %u, "late", end of op %t
// use_copied: %d in %h; %d in %q
// copy: %a in global_store, %f in parallel_insert_slice, %m in %n, %f in %r, %o in %r, %r in %s,
//     %q in %u -> "move"; %g -> "snapshot"; %d in %h, %d in %q -> "operand"
// first_escapes: %d in %h; %n; %r
// lifetime: %d in %h, block 0 of func 2, op %h, end of block 1 of op %t;
//     %n, block 0 of func 2, op %n, %n in return 2; %d in %q, block 0 of func 2, op %q, %q in %u;
//     %r, block 0 of func 2, op %r, end of block 1 of op %t
// site_kind: %d in %h, "tensor<4xi32>", 0, ""; %n, "tensor<5xi32>", 0, "1 : i64";
//     %d in %q, "tensor<2xi32>", 0, ""; %r, "tensor<4xi32>", 0, ""
