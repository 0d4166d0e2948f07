// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14]] -> [100, [11, 12], [11, 12, 13, 14], [100, 12, 13, 14], [11, 12, 13, 14], [11, 12, 13, 14]]

func.func @h(%a: tensor<4xi32> {tf.aliasing_output = 0 : i64}, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %d = bufferization.materialize_in_destination %a in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %d, %a : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%e: tensor<4xi32> {tf.aliasing_output = 4 : i64}, %f: tensor<4xi32> {tf.aliasing_output = 3 : i64}) -> (i32, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k100 = arith.constant 100 : i32
  %c3 = arith.constant 3 : index
  %g = bufferization.materialize_in_destination %f in %e : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %h = tensor.extract_slice %g[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %j = tensor.extract_slice %g[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %l = tensor.concat dim(0) %j, %h : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %m:7 = scf.for %n = %c0 to %c3 step %c1 iter_args(%o = %f, %q = %e, %r = %h, %s = %h, %t = %j, %u = %j, %v = %g) -> (tensor<4xi32>, tensor<4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<4xi32>) {
    %w = tensor.insert %k100 into %s[%c0] : tensor<2xi32>
    %x:2 = func.call @h(%o, %q) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
    scf.yield %x#0, %x#1, %t, %r, %u, %w, %v : tensor<4xi32>, tensor<4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<4xi32>
  }
  %y = tensor.insert %k100 into %m#1[%c0] : tensor<4xi32>
  return %k100, %j, %l, %y, %m#0, %m#6 : i32, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1729 in analysis, 763 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %q -> %e; %f, %o -> %f;
//     %g, %h, %j, %m#2, %m#3, %m#4, %m#6, %r, %s, %t, %u, %v -> %g; %l -> %l;
//     %m#0, %o, %x#0 -> %x#0; %m#1, %q, %x#1 -> %x#1;
//     %m#2, %m#3, %m#4, %m#5, %r, %s, %t, %u, %w -> %w; %y -> %y
// raw_conflict: %g, %e in %m#0, %g in %m#0; %g, %e in %m#0, %j in return 2;
//     %g, %h in %m#0 as 5, %g in %m#0; %g, %h in %m#0 as 6, %g in %m#0;
//     %g, %j in %m#0 as 7, %j in return 2; %g, %j in %m#0 as 8, %j in return 2;
//     %l, %e in %m#0, %l in return 2; %l, %h in %m#0 as 5, %l in return 2;
//     %l, %h in %m#0 as 6, %l in return 2; %m#0, %m#1 in %y, %m#0 in return 2;
//     %r, %s in %w, %r in yield; %t, %s in %w, %t in yield; %u, %s in %w, %u in yield;
//     %v, %s in %w, %v in yield; %v, %t in yield, %v in yield; %v, %r in yield, %v in yield;
//     %v, %u in yield, %v in yield
// copy_conflict: %e in %m#0, %g, %e in %m#0, %g in %m#0;
//     %e in %m#0, %g, %e in %m#0, %j in return 2; %e in %m#0, %l, %e in %m#0, %l in return 2;
//     %h in %m#0 as 5, %g, %h in %m#0 as 5, %g in %m#0;
//     %h in %m#0 as 5, %l, %h in %m#0 as 5, %l in return 2;
//     %h in %m#0 as 6, %g, %h in %m#0 as 6, %g in %m#0;
//     %h in %m#0 as 6, %l, %h in %m#0 as 6, %l in return 2;
//     %j in %m#0 as 7, %g, %j in %m#0 as 7, %j in return 2;
//     %j in %m#0 as 8, %g, %j in %m#0 as 8, %j in return 2; %s in %w, %r, %s in %w, %r in yield;
//     %s in %w, %t, %s in %w, %t in yield; %s in %w, %u, %s in %w, %u in yield;
//     %s in %w, %v, %s in %w, %v in yield; %t in yield, %v, %t in yield, %v in yield;
//     %r in yield, %v, %r in yield, %v in yield; %u in yield, %v, %u in yield, %v in yield;
//     %m#1 in %y, %m#0, %m#1 in %y, %m#0 in return 2
// copy_reason: %e in %m#0, %h in %m#0 as 5, %h in %m#0 as 6, %j in %m#0 as 7, %j in %m#0 as 8,
//     %s in %w, %t in yield, %r in yield, %u in yield, %m#1 in %y -> "conflict";
//     %h in %m#0 as 5, %h in %m#0 as 6, %x#1 in yield, %r in yield, %u in yield -> "written twice"
// out_of_place: %e in %m#0; %h in %m#0 as 5; %h in %m#0 as 6; %j in %m#0 as 7; %j in %m#0 as 8;
//     %s in %w; %x#1 in yield; %t in yield; %r in yield; %u in yield; %m#1 in %y
// in_place: %a in %d; %b in %d; %d in return 1; %a in return 1; %f in %g; %e in %g; %g in %h;
//     %g in %j; %j in %l; %h in %l; %f in %m#0; %g in %m#0; %o in %x#0; %q in %x#0; %x#0 in yield;
//     %w in yield; %v in yield; %j in return 2; %l in return 2; %y in return 2; %m#0 in return 2;
//     %m#6 in return 2
// alias_set: %a -> %a; %b, %d -> %b; %e, %g, %h, %j, %l, %m#6, %v -> %e;
//     %f, %m#0, %o, %x#0, %x#1 -> %f; %m#1 -> %m#1; %m#2 -> %m#2; %m#3 -> %m#3; %m#4 -> %m#4;
//     %m#5, %u, %w -> %m#5; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %y -> %y
// equivalent: %a -> %a; %b, %d -> %b; %e, %g, %m#6, %v -> %e; %f, %m#0, %o, %x#0, %x#1 -> %f;
//     %h -> %h; %j -> %j; %l -> %l; %m#1 -> %m#1; %m#2 -> %m#2; %m#3 -> %m#3; %m#4 -> %m#4;
//     %m#5 -> %m#5; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %u -> %u; %w -> %w; %y -> %y
// use_initialized: %h in %m#0 as 5; %h in %m#0 as 6; %j in %m#0 as 7; %j in %m#0 as 8; %s in %w;
//     %x#1 in yield; %t in yield; %r in yield; %u in yield; %m#1 in %y
// use_allocates: %e in %m#0; %h in %m#0 as 5; %h in %m#0 as 6; %j in %m#0 as 7; %j in %m#0 as 8;
//     %s in %w; %x#1 in yield; %t in yield; %r in yield; %u in yield; %m#1 in %y
// wish: %a in %d, "move", %b in %d; %d in return 1, "target", %a; %f in %g, "move", %e in %g;
//     %j in %l, "embed", %l; %h in %l, "embed", %l; %x#1 in yield, "yield", %e in %m#0;
//     %t in yield, "yield", %h in %m#0 as 5; %r in yield, "yield", %h in %m#0 as 6;
//     %u in yield, "yield", %j in %m#0 as 7; %w in yield, "yield", %j in %m#0 as 8;
//     %y in return 2, "target", %f; %m#0 in return 2, "target", %e
// guest: %a in %d, op %d, end of op %d, %a, %a; %d in return 1, return 1, end of return 1, %d, %b;
//     %f in %g, op %g, end of op %g, %f, %f; %j in %l, op %l, end of op %l, %j, %e;
//     %h in %l, op %l, end of op %l, %h, %e;
//     %x#1 in yield, yield, end of yield, %x#1, %x#1 in yield;
//     %t in yield, yield, end of yield, %t, %t in yield;
//     %r in yield, yield, end of yield, %r, %r in yield;
//     %u in yield, yield, end of yield, %u, %u in yield;
//     %w in yield, yield, end of yield, %w, %s in %w;
//     %y in return 2, return 2, end of return 2, %y, %m#1 in %y;
//     %m#0 in return 2, return 2, end of return 2, %m#0, %f
// blocked: %a in %d, "existing", %a; %a in %d, "returned", %a in return 1;
//     %d in return 1, "existing", %b; %f in %g, "existing", %f; %j in %l, "existing", %e;
//     %j in %l, "part", %g in %j; %j in %l, "returned", %j in return 2;
//     %j in %l, "returned", %m#6 in return 2; %h in %l, "existing", %e; %h in %l, "part", %g in %h;
//     %h in %l, "returned", %j in return 2; %h in %l, "returned", %m#6 in return 2;
//     %y in return 2, "busy", %m#0 in return 2; %m#0 in return 2, "existing", %f;
//     %m#0 in return 2, "unsure", %m#0
// guest_place: %s in %w, %w in yield, "yield", %j in %m#0 as 8, 0;
//     %x#1 in yield, %x#1 in yield, "yield", %e in %m#0, 0;
//     %t in yield, %t in yield, "yield", %h in %m#0 as 5, 0;
//     %r in yield, %r in yield, "yield", %h in %m#0 as 6, 0;
//     %u in yield, %u in yield, "yield", %j in %m#0 as 7, 0
// rotation: %e in %m#0, "carried", %q, 1; %h in %m#0 as 5, "alternating", %r, 1;
//     %h in %m#0 as 6, "alternating", %s, 1; %j in %m#0 as 7, "alternating", %t, 1;
//     %j in %m#0 as 8, "alternating", %u, 1
// use_copied: %h in %m#0 as 5; %h in %m#0 as 6; %j in %m#0 as 7; %j in %m#0 as 8; %s in %w;
//     %x#1 in yield; %t in yield; %r in yield; %u in yield; %m#1 in %y
// copy: %a in %d, %d in return 1, %f in %g, %j in %l, %h in %l, %y in return 2,
//     %m#0 in return 2 -> "move";
//     %a in return 1, %j in return 2, %m#0 in return 2, %m#6 in return 2 -> "staging";
//     %h in %m#0 as 5, %h in %m#0 as 6, %j in %m#0 as 7, %j in %m#0 as 8, %s in %w, %x#1 in yield,
//     %t in yield, %r in yield, %u in yield, %m#1 in %y -> "operand"
// return_turn: %d in return 1 -> 13; %y in return 2 -> 104; %m#0 in return 2 -> 105
// staged: %a in return 1 -> %d in return 1; %j in return 2, %m#6 in return 2 -> %m#0 in return 2;
//     %m#0 in return 2 -> %y in return 2
// first_escapes: %l; %h in %m#0 as 5; %h in %m#0 as 6; %j in %m#0 as 7
// lifetime: %l, block 0 of func 2, op %l, %l in return 2;
//     %e in %m#0, block 0 of func 2, op %m#0, %m#1 in %y;
//     %h in %m#0 as 5, block 0 of func 2, op %m#0, end of block 0 of op %m#0;
//     %h in %m#0 as 6, block 0 of func 2, op %m#0, end of block 0 of op %m#0;
//     %j in %m#0 as 7, block 0 of func 2, op %m#0, end of block 0 of op %m#0;
//     %j in %m#0 as 8, block 0 of func 2, op %m#0, end of block 0 of op %m#0;
//     %m#1 in %y, block 0 of func 2, op %y, %y in return 2
// site_kind: %l, "tensor<4xi32>", 0, ""; %e in %m#0, "tensor<4xi32>", 0, "";
//     %h in %m#0 as 5, "tensor<2xi32>", 0, ""; %h in %m#0 as 6, "tensor<2xi32>", 0, "";
//     %j in %m#0 as 7, "tensor<2xi32>", 0, ""; %j in %m#0 as 8, "tensor<2xi32>", 0, "";
//     %m#1 in %y, "tensor<4xi32>", 0, ""
// site_rotates: %s in %w, %j in %m#0 as 8, "alternating"; %x#1 in yield, %e in %m#0, "carried";
//     %t in yield, %h in %m#0 as 5, "alternating"; %r in yield, %h in %m#0 as 6, "alternating";
//     %u in yield, %j in %m#0 as 7, "alternating"
