// OPTIONS: bufferize-function-boundaries allow-unknown-ops allow-return-allocs-from-loops=false
// DENY: scf.yield
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24]] -> [[11, 12, 13, 14], [[18, 19, 20, 21]]]

func.func @h(%a: tensor<4xi32> {jax.buffer_donor = true}, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %d = bufferization.materialize_in_destination %a in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %d, %a : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%e: tensor<4xi32> {bufferization.writable = false}, %f: tensor<4xi32>, %g: tensor<4xi32>) -> (tensor<4xi32>, tensor<1x4xi32>) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k7 = arith.constant 7 : i32
  %h = tensor.splat %k7 : tensor<4xi32>
  %j = bufferization.alloc_tensor() : tensor<4xi32>
  %l = tensor.extract %h[%c3] : tensor<4xi32>
  %m:3 = scf.for %n = %c0 to %c3 step %c3 iter_args(%o = %f, %q = %e, %r = %g) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %s:2 = func.call @h(%o, %q) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
    scf.yield %s#0, %s#1, %s#1 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %t = linalg.fill ins(%l : i32) outs(%j : tensor<4xi32>) -> tensor<4xi32>
  %u = bufferization.materialize_in_destination %m#2 in %j : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %v = linalg.add ins(%t, %m#1 : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %w = tensor.expand_shape %v [[0, 1]] output_shape [1, 4] : tensor<4xi32> into tensor<1x4xi32>
  %x = tensor.empty() : tensor<1x4xi32>
  %y = bufferization.materialize_in_destination %w in %x : (tensor<1x4xi32>, tensor<1x4xi32>) -> tensor<1x4xi32>
  return %u, %y : tensor<4xi32>, tensor<1x4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 896 in analysis, 447 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %m#0 -> %m#0; %m#1 -> %m#1; %m#2 -> %m#2; %o -> %o; %q -> %q; %r -> %r; %s#0 -> %s#0;
//     %s#1 -> %s#1; %t -> %t; %u -> %u; %v, %w -> %v; %x -> %x; %y -> %y
// raw_conflict: %t, %j in %u, %t in %v
// copy_conflict: %j in %t, %t, %j in %u, %t in %v
// copy_reason:
//     %e in %m#0, %q in %s#0, %s#1 in yield as 1, %s#1 in yield as 2, %e in %v -> "read-only";
//     %j in %t -> "conflict"
// out_of_place: %e in %m#0; %q in %s#0; %s#1 in yield as 1; %s#1 in yield as 2; %j in %t; %e in %v
// in_place: %a in %d; %b in %d; %d in return 1; %a in return 1; %h in extract; %f in %m#0;
//     %g in %m#0; %o in %s#0; %s#0 in yield; %m#2 in %u; %j in %u; %t in %v; %m#1 in %v; %v in %w;
//     %w in %y; %x in %y; %u in return 2; %y in return 2
// alias_set: %a -> %a; %b, %d -> %b; %e, %f, %g, %m#0, %m#1, %m#2, %o, %q, %r, %s#0, %s#1 -> %e;
//     %h -> %h; %j, %u -> %j; %t -> %t; %v, %w -> %v; %x, %y -> %x
// equivalent: %a -> %a; %b, %d -> %b; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j, %u -> %j;
//     %m#0 -> %m#0; %m#1 -> %m#1; %m#2 -> %m#2; %o, %s#1 -> %o; %q -> %q; %r -> %r; %s#0 -> %s#0;
//     %t -> %t; %v, %w -> %v; %x, %y -> %x
// use_stays_writable: %f in %m#0
// value_unbuffered: %j; %x
// use_allocates: %q in %s#0; %j in %t; %j in %u; %e in %v; %x in %y
// site_fresh: %j; %j in %t; %j in %u
// wish: %a in %d, "move", %b in %d; %m#2 in %u, "move", %j in %u; %t in %v, "overwrite", %e in %v;
//     %w in %y, "move", %x in %y
// guest: %a in %d, op %d, end of op %d, %a, %a; %m#2 in %u, op %u, end of op %u, %m#2, %m#2;
//     %t in %v, op %v, end of op %v, %t, %j in %t; %w in %y, op %y, end of op %y, %w, %e in %v
// blocked: %a in %d, "existing", %a; %a in %d, "returned", %a in return 1;
//     %m#2 in %u, "existing", %m#2; %t in %v, "fresh", %j in %t
// guest_place: %e in %v, %w in %y, "move", %x in %y, 1
// copy: %a in %d, %m#2 in %u -> "move"
// first_escapes: %q in %s#0; %j in %u; %x in %y
// lifetime: %h, block 0 of func 2, op %h, %h in extract;
//     %q in %s#0, block 0 of op %m#0, op %s#0, %q in %s#0;
//     %j in %t, block 0 of func 2, op %t, %t in %v;
//     %j in %u, block 0 of func 2, op %u, %u in return 2;
//     %x in %y, block 0 of func 2, op %v, %y in return 2
// site_kind: %h, "tensor<4xi32>", 0, ""; %q in %s#0, "tensor<4xi32>", 0, "";
//     %j in %t, "tensor<4xi32>", 0, ""; %j in %u, "tensor<4xi32>", 0, "";
//     %x in %y, "tensor<1x4xi32>", 0, ""
// site_destination: %j in %t, %j in %u -> %j; %x in %y -> %x
// site_placed: %e in %v, %w in %y, %x in %y
