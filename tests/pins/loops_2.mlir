// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2], [[11, 12, 13, 14], [15, 16, 17, 18], [19, 20, 21, 22], [23, 24, 25, 26]]] -> [[11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26]]

func.func @f(%a: tensor<2xi32>, %b: tensor<?x?xi32>) -> tensor<?xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %k9 = arith.constant 9 : i32
  %d = tensor.collapse_shape %b [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %e = scf.for %f = %c2 to %c2 step %c2 iter_args(%g = %d) -> (tensor<?xi32>) {
    %h = tensor.insert_slice %a into %g[2] [2] [1] : tensor<2xi32> into tensor<?xi32>
    scf.yield %d : tensor<?xi32>
  }
  %j = scf.for %l = %c3 to %c1 step %c1 iter_args(%m = %e) -> (tensor<?xi32>) {
    %n = tensor.insert %k9 into %a[%c3] : tensor<2xi32>
    %o = tensor.insert_slice %n into %d[2] [2] [1] : tensor<2xi32> into tensor<?xi32>
    scf.yield %o : tensor<?xi32>
  }
  return %j : tensor<?xi32>
}

// ---- Written by support.pins ----
// Rows at most: 431 in analysis, 254 in storage
// last_write: %a -> %a; %b, %d, %e, %g, %j, %m -> %b; %h -> %h; %j, %m, %o -> %o; %n -> %n
// raw_conflict: %a, %a in %n, %a in %n; %b, %d in %e, %d in %e; %b, %d in %e, %d in yield 1;
//     %b, %d in %e, %d in %o; %b, %d in yield 1, %d in %e; %b, %d in yield 1, %d in yield 1;
//     %b, %d in yield 1, %d in %o; %b, %d in %o, %d in %o
// copy_conflict: %d in %e, %b, %d in %e, %d in %e; %d in %e, %b, %d in %e, %d in yield 1;
//     %d in %e, %b, %d in %e, %d in %o; %d in yield 1, %b, %d in yield 1, %d in %e;
//     %d in yield 1, %b, %d in yield 1, %d in yield 1; %d in yield 1, %b, %d in yield 1, %d in %o;
//     %a in %n, %a, %a in %n, %a in %n; %d in %o, %b, %d in %o, %d in %o
// copy_reason: %d in %e, %d in yield 1, %a in %n, %d in %o -> "conflict"
// out_of_place: %d in %e; %d in yield 1; %a in %n; %d in %o
// in_place: %b in %d; %a in %h; %g in %h; %e in %j; %n in %o; %o in yield 2; %j in return
// alias_set: %a -> %a; %b, %d -> %b; %e, %j, %m, %o -> %e; %g, %h -> %g; %n -> %n
// equivalent: %a -> %a; %b, %d -> %b; %e -> %e; %g, %h -> %g; %j -> %j; %m -> %m; %n -> %n;
//     %o -> %o
// use_initialized: %d in %e; %d in yield 1; %a in %n; %d in %o
// use_allocates: %d in %e; %d in yield 1; %a in %n; %d in %o
// wish: %a in %h, "move", %g in %h; %d in yield 1, "yield", %d in %e; %n in %o, "move", %d in %o;
//     %o in yield 2, "yield", %e in %j
// guest: %a in %h, op %h, end of op %h, %a, %a;
//     %d in yield 1, yield 1, end of yield 1, %d, %d in yield 1;
//     %n in %o, op %o, end of op %o, %n, %a in %n;
//     %o in yield 2, yield 2, end of yield 2, %o, %d in %o
// blocked: %a in %h, "existing", %a; %d in yield 1, "carried", %d in %e
// guest_place: %a in %n, %n in %o, "move", %d in %o, 0;
//     %d in %o, %o in yield 2, "yield", %e in %j, 0
// rotation: %e in %j, "alternating", %m, 1
// use_copied: %d in %e; %d in yield 1; %a in %n; %d in %o
// copy: %d in %e, %d in yield 1, %a in %n, %d in %o -> "operand"; %a in %h -> "move"
// first_escapes: %d in %e; %d in yield 1
// lifetime: %d in %e, block 0 of func, op %e, %j in return;
//     %d in yield 1, block 0 of op %e, yield 1, %d in yield 1
// site_kind: %d in %e, "tensor<?xi32>", 3, ""; %d in yield 1, "tensor<?xi32>", 3, ""
// site_placed: %a in %n, %n in %o, %d in %o
// site_rotates: %d in %o, %e in %j, "alternating"
// placed_plainly: %a in %n
