// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18]] -> [[1, 2, 2, 3], [2, 4, 6, 8], [11, 12, 13, 14, 15, 16, 17, 18], [1, 2, 3, 4]]

ml_program.global private mutable @g(dense<3> : tensor<4xi32>) : tensor<4xi32>
func.func @f(%a: tensor<4xi32>, %b: tensor<8xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<8xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %k5 = arith.constant 5 : i32
  %d:3 = scf.for %e = %c1 to %c1 step %c1 iter_args(%f = %b, %g = %b, %h = %b) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %j = linalg.sub ins(%h, %g : tensor<8xi32>, tensor<8xi32>) outs(%f : tensor<8xi32>) -> tensor<8xi32>
    scf.yield %g, %j, %h : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }
  %l = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %a in writable %l : (tensor<4xi32>, memref<4xi32>) -> ()
  %m = bufferization.to_tensor %l : memref<4xi32> to tensor<4xi32>
  %n = tensor.extract_slice %m[1] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %o = linalg.add ins(%a, %m : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
  memref.store %k5, %l[%c1] : memref<4xi32>
  ml_program.global_store @g = %o : tensor<4xi32>
  %q = tensor.extract_slice %n[0] [2] [1] : tensor<3xi32> to tensor<2xi32>
  %r = arith.constant dense<4> : tensor<4xi32>
  %s = tensor.insert_slice %q into %a[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %t = bufferization.materialize_in_destination %a in %r : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %u = scf.for %v = %c1 to %c1 step %c1 iter_args(%w = %o) -> (tensor<4xi32>) {
    %x = bufferization.materialize_in_destination %r in %w : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  return %s, %u, %d#0, %t : tensor<4xi32>, tensor<4xi32>, tensor<8xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1025 in analysis, 450 in storage
// last_write: %a -> %a; %b, %d#0, %d#1, %d#2, %f, %g, %h -> %b; %d#0, %d#1, %f, %g, %j -> %j;
//     %m, %n, %q -> %m; %o, %u, %w -> %o; %r -> %r; %s -> %s; %t -> %t; %u, %w, %x -> %x
// raw_conflict: %a, %a in %o as 2, %a in %s; %a, %a in %o as 2, %a in %t; %a, %a in %s, %a in %t;
//     %b, %b in %d#0 as 3, %b in %d#0 as 5; %b, %b in %d#0 as 4, %b in %d#0 as 5;
//     %g, %f in %j, %g in yield 1; %h, %f in %j, %h in yield 1; %h, %g in yield 1, %h in yield 1;
//     %r, %r in %t, %r in %x
// copy_conflict: %b in %d#0 as 3, %b, %b in %d#0 as 3, %b in %d#0 as 5;
//     %b in %d#0 as 4, %b, %b in %d#0 as 4, %b in %d#0 as 5; %f in %j, %g, %f in %j, %g in yield 1;
//     %f in %j, %h, %f in %j, %h in yield 1; %g in yield 1, %h, %g in yield 1, %h in yield 1;
//     %a in %o as 2, %a, %a in %o as 2, %a in %s; %a in %o as 2, %a, %a in %o as 2, %a in %t;
//     %a in %s, %a, %a in %s, %a in %t; %r in %t, %r, %r in %t, %r in %x
// copy_reason: %b in %d#0 as 3, %b in %d#0 as 4, %f in %j, %g in yield 1, %a in %o as 2, %a in %s,
//     %r in %t -> "conflict"; %b in %d#0 as 4 -> "written twice"; %r in %t -> "read-only"
// out_of_place: %b in %d#0 as 3; %b in %d#0 as 4; %f in %j; %g in yield 1; %a in %o as 2; %a in %s;
//     %r in %t
// in_place: %b in %d#0 as 5; %h in %j; %g in %j; %j in yield 1; %h in yield 1;
//     %a in materialize_in_destination; %m in %n; %a in %o as 0; %m in %o; %o in global_store;
//     %n in %q; %q in %s; %a in %t; %o in %u; %r in %x; %w in %x; %x in yield 2; %s in return;
//     %u in return; %d#0 in return; %t in return
// alias_set: %a -> %a; %b, %d#2, %h -> %b; %d#0 -> %d#0; %d#1, %g, %j -> %d#1; %f -> %f;
//     %m, %n, %q -> %m; %o, %u, %w, %x -> %o; %r -> %r; %s -> %s; %t -> %t
// equivalent: %a -> %a; %b, %d#2, %h -> %b; %d#0 -> %d#0; %d#1 -> %d#1; %f -> %f; %g -> %g;
//     %j -> %j; %m -> %m; %n -> %n; %o, %u, %w, %x -> %o; %q -> %q; %r -> %r; %s -> %s; %t -> %t
// value_snapshot: %m -> "memref"
// store_in_way: %m -> end of op %o + 1
// use_initialized: %b in %d#0 as 3; %b in %d#0 as 4; %g in yield 1; %a in %s
// use_allocates: %b in %d#0 as 3; %b in %d#0 as 4; %f in %j; %g in yield 1; %a in %o as 2;
//     %a in %s; %r in %t
// wish: %g in yield 1, "yield", %b in %d#0 as 3; %j in yield 1, "yield", %b in %d#0 as 4;
//     %a in materialize_in_destination, "target", 0; %o in global_store, "target", 0;
//     %q in %s, "move", %a in %s; %a in %t, "move", %r in %t; %r in %x, "move", %w in %x
// guest: %g in yield 1, yield 1, end of yield 1, %g, %g in yield 1;
//     %j in yield 1, yield 1, end of yield 1, %j, %f in %j; %a in materialize_in_destination,
//     materialize_in_destination, end of materialize_in_destination, %a, %a;
//     %o in global_store, global_store, end of global_store, %o, %a in %o as 2;
//     %q in %s, op %s, end of op %s, %q, %m; %a in %t, op %t, end of op %t, %a, %a;
//     %r in %x, op %x, end of op %x, %r, %r
// blocked: %a in materialize_in_destination, "existing", %a;
//     %o in global_store, "needed", %u in return; %o in global_store, "returned", %u in return;
//     %q in %s, "existing", %m; %q in %s, "part", %n in %q; %q in %s, "untracked", %m;
//     %a in %t, "existing", %a; %r in %x, "existing", %r
// guest_place: %f in %j, %j in yield 1, "yield", %b in %d#0 as 4, 0;
//     %g in yield 1, %g in yield 1, "yield", %b in %d#0 as 3, 0
// rotation: %b in %d#0 as 3, "carried", %f, 1; %b in %d#0 as 4, "swapped", %g, 1
// use_copied: %b in %d#0 as 3; %b in %d#0 as 4; %g in yield 1; %a in %s
// copy: %b in %d#0 as 3, %b in %d#0 as 4, %g in yield 1, %a in %s -> "operand";
//     %a in materialize_in_destination, %o in global_store, %q in %s, %a in %t, %r in %x -> "move";
//     %m -> "snapshot"
// first_escapes: %b in %d#0 as 3; %a in %o as 2; %a in %s; %r in %t
// lifetime: %b in %d#0 as 3, block 0 of func, op %d#0, %d#0 in return;
//     %b in %d#0 as 4, block 0 of func, op %d#0, end of block 0 of op %d#0;
//     %a in %o as 2, block 0 of func, op %o, %u in return;
//     %a in %s, block 0 of func, op %s, %s in return;
//     %r in %t, block 0 of func, op %t, %t in return
// site_kind: %b in %d#0 as 3, "tensor<8xi32>", 0, ""; %b in %d#0 as 4, "tensor<8xi32>", 0, "";
//     %a in %o as 2, "tensor<4xi32>", 0, ""; %a in %s, "tensor<4xi32>", 0, "";
//     %r in %t, "tensor<4xi32>", 0, ""
// site_rotates: %f in %j, %b in %d#0 as 4, "swapped"; %g in yield 1, %b in %d#0 as 3, "carried"
