// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6], 2, [11, 12, 13, 14]] -> [[7, 7, 7, 7], [13, 14, 13, 14]]
// CALL: [[1, 2, 3, 4, 5, 6], 1, [11, 12, 13, 14]] -> [[7, 7, 7, 7], [13, 14, 13, 14]]

func.func @f(%a: tensor<6xi32>, %b: index, %d: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %e = arith.constant false
  cf.br ^bb1(%c0, %a : index, tensor<6xi32>)
^bb1(%f: index, %g: tensor<6xi32>):
  cf.cond_br %e, ^bb2, ^bb3
^bb2:
  cf.br ^bb1(%b, %a : index, tensor<6xi32>)
^bb3:
  %h = tensor.empty() : tensor<4xi32>
  %j = linalg.fill ins(%k7 : i32) outs(%h : tensor<4xi32>) -> tensor<4xi32>
  %l:2 = scf.for %m = %c0 to %c2 step %c1 iter_args(%n = %d, %o = %h) -> (tensor<4xi32>, tensor<4xi32>) {
    %q = tensor.insert %k9 into %o[%m] : tensor<4xi32>
    %r = bufferization.materialize_in_destination %n in %o : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %q, %r : tensor<4xi32>, tensor<4xi32>
  }
  %s = tensor.insert %k7 into %j[%c0] : tensor<4xi32>
  %t = bufferization.materialize_in_destination %l#0 in %j : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %u = tensor.extract_slice %t[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %v = tensor.insert_slice %u into %t[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %w = tensor.insert_slice %u into %v[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  return %s, %w : tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 811 in analysis, 327 in storage
// last_write: %a, %g -> %a; %d, %n -> %d; %h, %o -> %h; %j -> %j; %l#0, %n, %q -> %q;
//     %l#1, %o, %r -> %r; %s -> %s; %t, %u -> %t; %v -> %v; %w -> %w
// raw_conflict: %q, %o in %r, %q in yield; %t, %t in %v, %u in %w
// copy_conflict: %o in %r, %q, %o in %r, %q in yield; %t in %u, %t, %t in %v, %u in %w
// copy_reason: %h in %l#0, %j in %s -> "shared destination"; %o in %r, %t in %u -> "conflict"
// out_of_place: %h in %l#0; %o in %r; %j in %s; %t in %u
// in_place: %a in br 1; %a in br 2; %h in %j; %d in %l#0; %o in %q; %n in %r; %q in yield;
//     %r in yield; %l#0 in %t; %j in %t; %u in %v; %t in %v; %u in %w; %v in %w; %s in return;
//     %w in return
// alias_set: %a, %g -> %a; %d, %l#0, %l#1, %n, %o, %q, %r -> %d; %h, %j, %t, %v, %w -> %h;
//     %s -> %s; %u -> %u
// equivalent: %a, %g -> %a; %d -> %d; %h, %j, %t, %v, %w -> %h; %l#0 -> %l#0; %l#1 -> %l#1;
//     %n -> %n; %o, %q -> %o; %r -> %r; %s -> %s; %u -> %u
// use_initialized: %j in %s; %t in %u
// use_refilled: %j in %s -> %j
// value_unbuffered: %h
// use_allocates: %h in %j; %h in %l#0; %o in %r; %j in %s; %t in %u
// wish: %n in %r, "move", %o in %r; %r in yield, "yield", %h in %l#0; %l#0 in %t, "move", %j in %t;
//     %u in %v, "move", %t in %v; %u in %w, "move", %v in %w
// guest: %n in %r, op %r, end of op %r, %n, %n; %r in yield, yield, end of yield, %r, %o in %r;
//     %l#0 in %t, op %t, end of op %t, %l#0, %d; %u in %v, op %v, end of op %v, %u, %t in %u;
//     %u in %w, op %w, end of op %w, %u, %t in %u
// blocked: %n in %r, "existing", %n; %r in yield, "carried", %h in %l#0;
//     %l#0 in %t, "existing", %d; %l#0 in %t, "unsure", %l#0; %u in %v, "needed", %u in %w
// guest_place: %t in %u, %u in %w, "move", %v in %w, 0
// use_copied: %t in %u
// copy: %n in %r, %l#0 in %t, %u in %v -> "move"; %t in %u -> "operand"
// first_escapes: %h in %j; %h in %l#0; %o in %r; %j in %s
// lifetime: %h in %j, block 3 of func, op %j, %w in return;
//     %h in %l#0, block 3 of func, op %l#0, end of block 0 of op %l#0;
//     %o in %r, block 0 of op %l#0, op %r, %r in yield;
//     %j in %s, block 3 of func, op %s, %s in return
// site_kind: %h in %j, "tensor<4xi32>", 0, ""; %h in %l#0, "tensor<4xi32>", 0, "";
//     %o in %r, "tensor<4xi32>", 0, ""; %j in %s, "tensor<4xi32>", 0, ""
// site_destination: %h in %j, %h in %l#0, %j in %s -> %h
// site_placed: %t in %u, %u in %w, %t
// placed_plainly: %t in %u
