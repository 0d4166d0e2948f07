// OPTIONS: bufferize-function-boundaries plan-memory
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21], [31, 32, 33, 34], 1] -> [[1, 2, 3, 4]]
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21], [31, 32, 33, 34], 0] -> [[1, 2, 3, 4]]

func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %d: tensor<1xi32>, %e: tensor<4xi32>, %f: i1) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %g:3 = scf.for %h = %c0 to %c3 step %c1 iter_args(%j = %e, %l = %b, %m = %b) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %n:4 = scf.if %f -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
      %o:2 = scf.for %q = %c0 to %h step %c1 iter_args(%r = %l, %s = %d) -> (tensor<4xi32>, tensor<1xi32>) {
        %t = tensor.insert_slice %s into %r[%h] [1] [2] : tensor<1xi32> into tensor<4xi32>
        scf.yield %t, %s : tensor<4xi32>, tensor<1xi32>
      }
      scf.yield %m, %b, %o#0, %m : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
    } else {
      scf.yield %b, %l, %e, %e : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
    }
    scf.yield %n#3, %a, %n#2 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  return %g#1 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1417 in analysis, 473 in storage
// last_write: %a, %g#0, %g#1, %g#2, %j, %l, %m, %n#0, %n#1, %n#2, %n#3, %o#0, %r -> %a;
//     %b, %g#0, %g#2, %j, %l, %m, %n#0, %n#1, %n#2, %n#3, %o#0, %r -> %b; %d, %o#1, %s -> %d;
//     %e, %g#0, %g#2, %j, %m, %n#0, %n#2, %n#3 -> %e;
//     %g#0, %g#2, %j, %m, %n#0, %n#2, %n#3, %o#0, %r, %t -> %t
// raw_conflict: %a, %a in yield 4, %a in yield 4
// copy_conflict: %a in yield 4, %a, %a in yield 4, %a in yield 4
// copy_reason: %a in yield 4 -> "conflict"
// out_of_place: %a in yield 4
// in_place: %e in %g#0; %b in %g#0 as 4; %b in %g#0 as 5; %l in %o#0; %d in %o#0; %s in %t;
//     %r in %t; %t in yield 1; %s in yield 1; %m in yield 2 as 0; %b in yield 2; %o#0 in yield 2;
//     %m in yield 2 as 3; %b in yield 3; %l in yield 3; %e in yield 3 as 2; %e in yield 3 as 3;
//     %n#3 in yield 4; %n#2 in yield 4; %g#1 in return
// alias_set: %a -> %a;
//     %b, %e, %g#0, %g#1, %g#2, %j, %l, %m, %n#0, %n#1, %n#2, %n#3, %o#0, %r, %t -> %b;
//     %d, %o#1, %s -> %d
// equivalent: %a -> %a; %b -> %b; %d, %o#1, %s -> %d; %e -> %e; %g#0 -> %g#0; %g#1 -> %g#1;
//     %g#2 -> %g#2; %j -> %j; %l, %o#0, %r, %t -> %l; %m -> %m; %n#0 -> %n#0; %n#1 -> %n#1;
//     %n#2 -> %n#2; %n#3 -> %n#3
// use_initialized: %a in yield 4
// use_allocates: %a in yield 4
// wish: %s in %t, "move", %r in %t; %m in yield 2 as 0, "arm", %n#0; %b in yield 2, "arm", %n#1;
//     %o#0 in yield 2, "arm", %n#2; %m in yield 2 as 3, "arm", %n#3; %b in yield 3, "arm", %n#0;
//     %l in yield 3, "arm", %n#1; %e in yield 3 as 2, "arm", %n#2; %e in yield 3 as 3, "arm", %n#3;
//     %n#3 in yield 4, "yield", %e in %g#0; %a in yield 4, "yield", %b in %g#0 as 4;
//     %n#2 in yield 4, "yield", %b in %g#0 as 5
// guest: %s in %t, op %t, end of op %t, %s, %s;
//     %m in yield 2 as 0, yield 2, end of yield 2, %m, %m;
//     %b in yield 2, yield 2, end of yield 2, %b, %b;
//     %o#0 in yield 2, yield 2, end of yield 2, %o#0, %l;
//     %m in yield 2 as 3, yield 2, end of yield 2, %m, %m;
//     %b in yield 3, yield 3, end of yield 3, %b, %b;
//     %l in yield 3, yield 3, end of yield 3, %l, %l;
//     %e in yield 3 as 2, yield 3, end of yield 3, %e, %e;
//     %e in yield 3 as 3, yield 3, end of yield 3, %e, %e;
//     %n#3 in yield 4, yield 4, end of yield 4, %n#3, %n#3;
//     %a in yield 4, yield 4, end of yield 4, %a, %a in yield 4;
//     %n#2 in yield 4, yield 4, end of yield 4, %n#2, %n#2
// blocked: %s in %t, "existing", %s; %m in yield 2 as 0, "existing", %m;
//     %b in yield 2, "existing", %b; %b in yield 2, "returned", %g#1 in return;
//     %o#0 in yield 2, "existing", %l; %m in yield 2 as 3, "existing", %m;
//     %b in yield 3, "existing", %b; %b in yield 3, "returned", %g#1 in return;
//     %l in yield 3, "existing", %l; %e in yield 3 as 2, "existing", %e;
//     %e in yield 3 as 3, "existing", %e
// guest_place: %n#2, %n#2 in yield 4, "yield", %b in %g#0 as 5, 0;
//     %n#3, %n#3 in yield 4, "yield", %e in %g#0, 0;
//     %a in yield 4, %a in yield 4, "yield", %b in %g#0 as 4, 0
// branch_shared: %n#0, %n#1, %n#2, %n#3 -> ""
// rotation: %e in %g#0, "alternating", %j, 1; %b in %g#0 as 4, "carried", %l, 1;
//     %b in %g#0 as 5, "alternating", %m, 1
// use_copied: %a in yield 4
// copy: %s in %t, %m in yield 2 as 0, %b in yield 2, %o#0 in yield 2, %m in yield 2 as 3,
//     %b in yield 3, %l in yield 3, %e in yield 3 as 2, %e in yield 3 as 3 -> "move";
//     %a in yield 4 -> "operand"
// lifetime: %n#0, block 0 of op %g#0, op %n#0, %n#0; %n#1, block 0 of op %g#0, op %n#0, %n#1
// site_rotates: %n#2, %b in %g#0 as 5, "alternating"; %n#3, %e in %g#0, "alternating";
//     %a in yield 4, %b in %g#0 as 4, "carried"
