// OPTIONS: bufferize-function-boundaries plan-memory
// CAPS: insertions=1
// CALL: [[1, 2], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22, 23, 24, 25, 26, 27, 28], 2, [31, 32]] -> [[2, 4, 2, 4, 15, 16, 17, 18], 21]
// CALL: [[1, 2], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22, 23, 24, 25, 26, 27, 28], 1, [31, 32]] -> [[2, 4, 2, 4, 15, 16, 17, 18], 21]

func.func @f(%a: tensor<2xi32>, %b: tensor<8xi32>, %d: tensor<8xi32>, %e: index, %f: tensor<2xi32>) -> (tensor<8xi32>, i32) {
  %c0 = arith.constant 0 : index
  %g = bufferization.to_buffer %d : tensor<8xi32> to memref<8xi32>
  %h:4 = scf.execute_region -> (tensor<8xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
    %j:3 = scf.for %l = %c0 to %e step %e iter_args(%m = %d, %n = %d, %o = %b) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
      %q = linalg.sub ins(%o, %m : tensor<8xi32>, tensor<8xi32>) outs(%m : tensor<8xi32>) -> tensor<8xi32>
      scf.yield %n, %o, %q : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
    }
    scf.yield %j#2, %f, %a, %a : tensor<8xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
  }
  %r = linalg.add ins(%a, %h#3 : tensor<2xi32>, tensor<2xi32>) outs(%h#2 : tensor<2xi32>) -> tensor<2xi32>
  %s = tensor.insert_slice %a into %b[1] [2] [2] : tensor<2xi32> into tensor<8xi32>
  %t = tensor.insert_slice %r into %s[0] [2] [1] : tensor<2xi32> into tensor<8xi32>
  %u = memref.load %g[%c0] : memref<8xi32>
  %v = tensor.insert_slice %r into %t[2] [2] [1] : tensor<2xi32> into tensor<8xi32>
  return %v, %u : tensor<8xi32>, i32
}

// ---- Written by support.pins ----
// Rows at most: 1112 in analysis, 498 in storage
// last_write: %a, %h#2, %h#3 -> %a; %b, %h#0, %j#0, %j#1, %j#2, %m, %n, %o -> %b;
//     %d, %j#0, %j#1, %m, %n -> %d; %f, %h#1 -> %f; %h#0, %j#0, %j#1, %j#2, %m, %n, %o, %q -> %q;
//     %r -> %r; %s -> %s; %t -> %t; %v -> %v
// use_exposes: %d in to_buffer
// raw_conflict: %a, %h#2 in %r, %a in %s; %b, %b in %j#0, %b in %s;
//     %d, %d in to_buffer, %d in %j#0 as 3; %d, %d in to_buffer, %d in %j#0 as 4;
//     %n, %m in %q as 2, %n in yield 1; %o, %m in %q as 2, %o in yield 1
// copy_conflict: %d in to_buffer, %d, %d in to_buffer, %d in %j#0 as 3;
//     %d in to_buffer, %d, %d in to_buffer, %d in %j#0 as 4; %b in %j#0, %b, %b in %j#0, %b in %s;
//     %m in %q as 2, %n, %m in %q as 2, %n in yield 1;
//     %m in %q as 2, %o, %m in %q as 2, %o in yield 1; %h#2 in %r, %a, %h#2 in %r, %a in %s
// copy_reason: %d in to_buffer, %b in %j#0, %m in %q as 2, %h#2 in %r -> "conflict";
//     %d in %j#0 as 3, %d in %j#0 as 4, %m in %q as 2, %n in yield 1, %o in yield 1,
//     %q in yield 1 -> "exposed"; %d in %j#0 as 4, %o in yield 1 -> "written twice"
// out_of_place: %d in to_buffer; %d in %j#0 as 3; %d in %j#0 as 4; %b in %j#0; %m in %q as 2;
//     %n in yield 1; %o in yield 1; %q in yield 1; %h#2 in %r
// in_place: %o in %q; %m in %q as 1; %j#2 in yield 2; %f in yield 2; %a in yield 2 as 2;
//     %a in yield 2 as 3; %a in %r; %h#3 in %r; %a in %s; %b in %s; %r in %t; %s in %t; %r in %v;
//     %t in %v; %v in return
// alias_set: %a, %h#2, %h#3 -> %a; %b, %s, %t, %v -> %b; %d -> %d; %f, %h#1 -> %f;
//     %h#0, %j#2 -> %h#0; %j#0 -> %j#0; %j#1 -> %j#1; %m -> %m; %n -> %n; %o -> %o; %q -> %q;
//     %r -> %r
// equivalent: %a, %h#2, %h#3 -> %a; %b, %s, %t, %v -> %b; %d -> %d; %f, %h#1 -> %f;
//     %h#0, %j#2 -> %j#2; %j#0 -> %j#0; %j#1 -> %j#1; %m -> %m; %n -> %n; %o -> %o; %q -> %q;
//     %r -> %r
// use_initialized: %d in to_buffer; %d in %j#0 as 3; %d in %j#0 as 4; %b in %j#0; %n in yield 1;
//     %o in yield 1; %q in yield 1
// use_allocates: %d in to_buffer; %d in %j#0 as 3; %d in %j#0 as 4; %b in %j#0; %m in %q as 2;
//     %n in yield 1; %o in yield 1; %q in yield 1; %h#2 in %r
// wish: %n in yield 1, "yield", %d in %j#0 as 3; %o in yield 1, "yield", %d in %j#0 as 4;
//     %q in yield 1, "yield", %b in %j#0; %j#2 in yield 2, "arm", %h#0; %a in %s, "move", %b in %s;
//     %r in %t, "move", %s in %t; %r in %v, "move", %t in %v
// guest: %n in yield 1, yield 1, end of yield 1, %n, %n in yield 1;
//     %o in yield 1, yield 1, end of yield 1, %o, %o in yield 1;
//     %q in yield 1, yield 1, end of yield 1, %q, %q in yield 1;
//     %j#2 in yield 2, yield 2, end of yield 2, %j#2, %b in %j#0;
//     %a in %s, op %s, end of op %s, %a, %a; %r in %t, op %t, end of op %t, %r, %h#2 in %r;
//     %r in %v, op %v, end of op %v, %r, %h#2 in %r
// blocked: %j#2 in yield 2, "unsure", %j#2; %a in %s, "existing", %a; %r in %t, "needed", %r in %v;
//     %r in %v, "late", end of op %s
// guest_place: %n in yield 1, %n in yield 1, "yield", %d in %j#0 as 3, 0;
//     %o in yield 1, %o in yield 1, "yield", %d in %j#0 as 4, 0;
//     %q in yield 1, %q in yield 1, "yield", %b in %j#0, 0
// rotation: %d in %j#0 as 3, "carried", %m, 1; %d in %j#0 as 4, "swapped", %n, 1;
//     %b in %j#0, "swapped", %o, 1
// use_copied: %d in to_buffer; %d in %j#0 as 3; %d in %j#0 as 4; %b in %j#0; %n in yield 1;
//     %o in yield 1; %q in yield 1
// copy: %d in to_buffer, %d in %j#0 as 3, %d in %j#0 as 4, %b in %j#0, %n in yield 1,
//     %o in yield 1, %q in yield 1 -> "operand"; %a in %s, %r in %t, %r in %v -> "move"
// first_escapes: %d in to_buffer; %d in %j#0 as 3; %d in %j#0 as 4; %b in %j#0
// lifetime: %d in to_buffer, block 0 of func, to_buffer, %d in to_buffer;
//     %d in %j#0 as 3, block 0 of op %h#0, op %j#0, end of block 0 of op %j#0;
//     %d in %j#0 as 4, block 0 of op %h#0, op %j#0, end of block 0 of op %j#0;
//     %b in %j#0, block 0 of op %h#0, op %j#0, %j#2 in yield 2;
//     %m in %q as 2, block 0 of op %j#0, op %q, %q in yield 1;
//     %h#2 in %r, block 0 of func, op %r, %r in %v
// site_rotates: %n in yield 1, %d in %j#0 as 3, "carried";
//     %o in yield 1, %d in %j#0 as 4, "swapped"; %q in yield 1, %b in %j#0, "swapped"
