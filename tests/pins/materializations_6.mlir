// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: func.return
// REFUSED: not bufferizable under the given constraints: cannot avoid RaW conflict

func.func @f(%a: tensor<4xi32>, %b: tensor<1x4xi32>, %d: tensor<2xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = tensor.collapse_shape %b [[0, 1]] : tensor<1x4xi32> into tensor<4xi32>
  %f = bufferization.materialize_in_destination %e in %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %g = bufferization.materialize_in_destination %a in %e : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %h:3 = scf.for %j = %c0 to %c0 step %c1 iter_args(%l = %g, %m = %g, %n = %f) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %o:3 = scf.execute_region -> (tensor<4xi32>, tensor<1x4xi32>, tensor<4xi32>) {
      %q = tensor.insert_slice %d into %l[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
      scf.yield %q, %b, %n : tensor<4xi32>, tensor<1x4xi32>, tensor<4xi32>
    }
    scf.yield %o#2, %o#0, %f : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  return %h#1 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 738 in analysis, 329 in storage
// last_write: %a -> %a; %b, %e, %o#1 -> %b; %d -> %d; %f, %h#0, %h#2, %l, %n, %o#2 -> %f;
//     %g, %h#0, %h#1, %l, %m -> %g; %h#1, %m, %o#0, %q -> %q
// raw_conflict: %a, %a in %f, %a in %g; %f, %f in %h#0, %f in %h#0; %f, %f in %h#0, %f in yield 2;
//     %f, %f in yield 2, %f in %h#0; %f, %f in yield 2, %f in yield 2;
//     %g, %g in %h#0 as 3, %g in %h#0 as 4
// copy_conflict: %a in %f, %a, %a in %f, %a in %g;
//     %g in %h#0 as 3, %g, %g in %h#0 as 3, %g in %h#0 as 4;
//     %f in %h#0, %f, %f in %h#0, %f in %h#0; %f in %h#0, %f, %f in %h#0, %f in yield 2;
//     %f in yield 2, %f, %f in yield 2, %f in %h#0; %f in yield 2, %f, %f in yield 2, %f in yield 2
// copy_reason: %a in %f, %g in %h#0 as 3, %f in %h#0, %f in yield 2 -> "conflict";
//     %a in %f, %e in %g -> "read-only"
// out_of_place: %a in %f; %e in %g; %g in %h#0 as 3; %f in %h#0; %f in yield 2
// in_place: %b in %e; %e in %f; %a in %g; %g in %h#0 as 4; %d in %q; %l in %q; %q in yield 1;
//     %b in yield 1; %n in yield 1; %o#2 in yield 2; %o#0 in yield 2; %h#1 in return
// alias_set: %a -> %a; %b, %e, %o#1 -> %b; %d -> %d; %f -> %f;
//     %g, %h#0, %h#1, %l, %m, %n, %o#0, %o#2, %q -> %g; %h#2 -> %h#2
// equivalent: %a -> %a; %b, %e, %o#1 -> %b; %d -> %d; %f -> %f; %g -> %g; %h#0 -> %h#0;
//     %h#1 -> %h#1; %h#2 -> %h#2; %l, %o#0, %q -> %l; %m -> %m; %n, %o#2 -> %n
// write_impossible: %a in %f; %e in %g
// use_initialized: %g in %h#0 as 3; %f in %h#0; %f in yield 2
// use_allocates: %a in %f; %e in %g; %g in %h#0 as 3; %f in %h#0; %f in yield 2
// wish: %e in %f, "move", %a in %f; %a in %g, "move", %e in %g; %d in %q, "move", %l in %q;
//     %f in yield 2, "yield", %f in %h#0
// guest: %e in %f, op %f, end of op %f, %e, %b; %a in %g, op %g, end of op %g, %a, %a;
//     %d in %q, op %q, end of op %q, %d, %d;
//     %f in yield 2, yield 2, end of yield 2, %f, %f in yield 2
// blocked: %e in %f, "existing", %b; %a in %g, "existing", %a; %d in %q, "existing", %d;
//     %f in yield 2, "carried", %f in %h#0
// use_copied: %g in %h#0 as 3; %f in %h#0; %f in yield 2
// copy: %e in %f, %a in %g, %d in %q -> "move";
//     %g in %h#0 as 3, %f in %h#0, %f in yield 2 -> "operand"
// first_escapes: %e in %g; %g in %h#0 as 3; %f in %h#0; %f in yield 2
// lifetime: %a in %f, block 0 of func, op %f, end of block 0 of op %h#0;
//     %e in %g, block 0 of func, op %g, %h#1 in return;
//     %g in %h#0 as 3, block 0 of func, op %h#0, end of block 0 of op %h#0;
//     %f in %h#0, block 0 of func, op %h#0, end of block 0 of op %h#0;
//     %f in yield 2, block 0 of op %h#0, yield 2, %f in yield 2
// site_kind: %a in %f, "tensor<4xi32>", 0, ""; %e in %g, "tensor<4xi32>", 0, "";
//     %g in %h#0 as 3, "tensor<4xi32>", 0, ""; %f in %h#0, "tensor<4xi32>", 0, "";
//     %f in yield 2, "tensor<4xi32>", 0, ""
