// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: linalg.sub
// CAPS: transposed=1
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [21, 22, 23, 24], [31, 32, 33, 34], [41, 42, 43, 44]] -> [[[-10, -9], [-11, -10]]]

func.func @h(%a: tensor<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %d = bufferization.materialize_in_destination %a in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %d, %a : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%e: tensor<2x2xi32>, %f: tensor<2x2xi32>, %g: tensor<4xi32>, %h: tensor<4xi32>, %j: tensor<4xi32>) -> tensor<2x2xi32> {
  %c3 = arith.constant 3 : index
  %l = memref.alloc() : memref<4xi32>
  %m = bufferization.to_tensor %l restrict writable : memref<4xi32> to tensor<4xi32>
  %n = linalg.transpose ins(%e : tensor<2x2xi32>) outs(%f : tensor<2x2xi32>) permutation = [1, 0]
  %o = linalg.add ins(%m, %g : tensor<4xi32>, tensor<4xi32>) outs(%j : tensor<4xi32>) -> tensor<4xi32>
  %q:4 = scf.for %r = %c3 to %c3 step %c3 iter_args(%s = %h, %t = %j, %u = %g, %v = %g) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %w:2 = func.call @h(%s, %u) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
    scf.yield %v, %j, %w#1, %w#0 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  bufferization.materialize_in_destination %o in restrict writable %l : (tensor<4xi32>, memref<4xi32>) -> ()
  cf.br ^bb1(%q#3 : tensor<4xi32>)
^bb1(%x: tensor<4xi32>):
  %y = linalg.sub ins(%n, %f : tensor<2x2xi32>, tensor<2x2xi32>) outs(%f : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1151 in analysis, 402 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f;
//     %g, %q#0, %q#2, %q#3, %s, %u, %v, %x -> %g; %h, %q#0, %s -> %h; %j, %q#1, %t -> %j; %m -> %m;
//     %n -> %n; %o -> %o; %q#0, %q#3, %s, %v, %w#0, %x -> %w#0; %q#2, %u, %w#1 -> %w#1; %y -> %y
// raw_conflict: %f, %f in %n, %f in %y as 1; %f, %f in %n, %f in %y as 2;
//     %g, %g in %q#0 as 5, %g in %q#0 as 6; %j, %j in %o, %j in yield; %s, %u in %w#0, %s in %w#0;
//     %v, %u in %w#0, %v in yield; %v, %w#1 in yield, %v in yield;
//     %w#0, %w#1 in yield, %w#0 in yield
// copy_conflict: %f in %n, %f, %f in %n, %f in %y as 1; %f in %n, %f, %f in %n, %f in %y as 2;
//     %j in %o, %j, %j in %o, %j in yield; %g in %q#0 as 5, %g, %g in %q#0 as 5, %g in %q#0 as 6;
//     %u in %w#0, %s, %u in %w#0, %s in %w#0; %u in %w#0, %v, %u in %w#0, %v in yield;
//     %w#1 in yield, %v, %w#1 in yield, %v in yield;
//     %w#1 in yield, %w#0, %w#1 in yield, %w#0 in yield
// copy_reason: %f in %n, %j in %o, %g in %q#0 as 5, %u in %w#0, %w#1 in yield -> "conflict"
// out_of_place: %f in %n; %j in %o; %g in %q#0 as 5; %u in %w#0; %w#1 in yield
// in_place: %a in %d; %b in %d; %d in return 1; %a in return 1; %e in %n; %m in %o; %g in %o;
//     %h in %q#0; %j in %q#0; %g in %q#0 as 6; %s in %w#0; %v in yield; %j in yield; %w#0 in yield;
//     %o in materialize_in_destination; %q#3 in br; %n in %y; %f in %y as 1; %f in %y as 2;
//     %y in return 2
// alias_set: %a -> %a; %b, %d -> %b; %e -> %e; %f, %n, %y -> %f;
//     %g, %h, %q#0, %q#3, %s, %v, %w#0, %w#1, %x -> %g; %j, %q#1, %t -> %j; %m -> %m; %o -> %o;
//     %q#2 -> %q#2; %u -> %u
// equivalent: %a -> %a; %b, %d -> %b; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j, %q#1, %t -> %j;
//     %m -> %m; %n -> %n; %o -> %o; %q#0 -> %q#0; %q#2 -> %q#2; %q#3, %x -> %q#3; %s -> %s;
//     %u -> %u; %v -> %v; %w#0 -> %w#0; %w#1 -> %w#1; %y -> %y
// use_allocates: %f in %n; %j in %o; %g in %q#0 as 5; %u in %w#0; %w#1 in yield
// wish: %a in %d, "move", %b in %d; %w#1 in yield, "yield", %g in %q#0 as 5;
//     %o in materialize_in_destination, "target", 0
// guest: %a in %d, op %d, end of op %d, %a, %a;
//     %w#1 in yield, yield, end of yield, %w#1, %w#1 in yield; %o in materialize_in_destination,
//     materialize_in_destination, end of materialize_in_destination, %o, %j in %o
// blocked: %a in %d, "existing", %a; %a in %d, "returned", %a in return 1;
//     %o in materialize_in_destination, "busy", %m in %o
// guest_place: %w#1 in yield, %w#1 in yield, "yield", %g in %q#0 as 5, 0
// rotation: %g in %q#0 as 5, "alternating", %u, 1
// copy: %a in %d, %o in materialize_in_destination -> "move"
// first_escapes: %f in %n; %u in %w#0
// lifetime: %f in %n, block 0 of func 2, op %n, %n in %y;
//     %j in %o, block 0 of func 2, op %o, %o in materialize_in_destination;
//     %g in %q#0 as 5, block 0 of func 2, op %q#0, end of block 0 of op %q#0;
//     %u in %w#0, block 0 of op %q#0, op %w#0, %u in %w#0
// site_kind: %f in %n, "tensor<2x2xi32>", 0, ""; %j in %o, "tensor<4xi32>", 0, "";
//     %g in %q#0 as 5, "tensor<4xi32>", 0, ""; %u in %w#0, "tensor<4xi32>", 0, ""
// site_rotates: %w#1 in yield, %g in %q#0 as 5, "alternating"
