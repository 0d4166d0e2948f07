// OPTIONS: bufferize-function-boundaries plan-memory
// CAPS: overwrites=2
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24], 1] -> [[21, 22]]
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24], 0] -> [[21, 22]]

func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %d: tensor<4xi32>, %e: i1) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k4 = arith.constant 4 : i32
  %f = scf.for %g = %c0 to %c0 step %c2 iter_args(%h = %d) -> (tensor<4xi32>) {
    %j = scf.execute_region -> tensor<4xi32> {
      %l:2 = scf.if %e -> (tensor<4xi32>, tensor<4xi32>) {
        scf.yield %a, %b : tensor<4xi32>, tensor<4xi32>
      } else {
        scf.yield %b, %h : tensor<4xi32>, tensor<4xi32>
      }
      scf.yield %l#1 : tensor<4xi32>
    }
    bufferization.dealloc_tensor %d : tensor<4xi32>
    scf.yield %j : tensor<4xi32>
  }
  %m = tensor.extract_slice %f[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = tensor.extract_slice %f[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %o = tensor.insert %k4 into %m[%c0] : tensor<2xi32>
  %q = tensor.insert_slice %n into %f[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r:3 = scf.for %s = %c0 to %c2 step %c2 iter_args(%t = %q, %u = %n, %v = %b) -> (tensor<4xi32>, tensor<2xi32>, tensor<4xi32>) {
    %w = tensor.insert_slice %o into %t[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
    scf.yield %v, %u, %w : tensor<4xi32>, tensor<2xi32>, tensor<4xi32>
  }
  return %r#1 : tensor<2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1239 in analysis, 502 in storage
// last_write: %a, %l#0 -> %a; %b, %f, %h, %j, %l#0, %l#1, %m, %n, %r#0, %r#1, %t, %u, %v -> %b;
//     %d, %f, %h, %j, %l#1, %m, %n, %r#1, %u -> %d; %o -> %o; %q, %t -> %q;
//     %r#0, %r#2, %t, %v, %w -> %w
// raw_conflict: %b, %m in %o, %b in %r#0; %b, %f in %q, %b in %r#0; %f, %q in %r#0, %n in %r#0;
//     %f, %b in %r#0, %n in %r#0; %j, %d in dealloc_tensor, %j in yield 4; %o, %f in %q, %o in %w;
//     %u, %t in %w, %u in yield 5; %u, %v in yield 5, %u in yield 5
// copy_conflict: %d in dealloc_tensor, %j, %d in dealloc_tensor, %j in yield 4;
//     %m in %o, %b, %m in %o, %b in %r#0; %f in %q, %b, %f in %q, %b in %r#0;
//     %f in %q, %o, %f in %q, %o in %w; %q in %r#0, %f, %q in %r#0, %n in %r#0;
//     %b in %r#0, %f, %b in %r#0, %n in %r#0; %t in %w, %u, %t in %w, %u in yield 5;
//     %v in yield 5, %u, %v in yield 5, %u in yield 5
// copy_reason: %d in dealloc_tensor, %m in %o, %f in %q, %q in %r#0, %b in %r#0, %t in %w,
//     %v in yield 5 -> "conflict"
// out_of_place: %d in dealloc_tensor; %m in %o; %f in %q; %q in %r#0; %b in %r#0; %t in %w;
//     %v in yield 5
// in_place: %d in %f; %a in yield 1; %b in yield 1; %b in yield 2; %h in yield 2; %l#1 in yield 3;
//     %j in yield 4; %f in %m; %f in %n; %n in %q; %n in %r#0; %o in %w; %u in yield 5;
//     %w in yield 5; %r#1 in return
// alias_set: %a, %b, %d, %f, %h, %j, %l#0, %l#1, %m, %n, %r#1, %u -> %a; %o -> %o; %q -> %q;
//     %r#0 -> %r#0; %r#2, %v, %w -> %r#2; %t -> %t
// equivalent: %a -> %a; %b -> %b; %d -> %d; %f -> %f; %h -> %h; %j, %l#1 -> %l#1; %l#0 -> %l#0;
//     %m -> %m; %n, %r#1, %u -> %n; %o -> %o; %q -> %q; %r#0 -> %r#0; %r#2 -> %r#2; %t -> %t;
//     %v -> %v; %w -> %w
// use_initialized: %m in %o; %f in %q; %q in %r#0; %b in %r#0; %t in %w; %v in yield 5
// use_allocates: %m in %o; %f in %q; %q in %r#0; %b in %r#0; %t in %w; %v in yield 5
// wish: %a in yield 1, "arm", %l#0; %b in yield 1, "arm", %l#1; %b in yield 2, "arm", %l#0;
//     %h in yield 2, "arm", %l#1; %l#1 in yield 3, "arm", %j; %j in yield 4, "yield", %d in %f;
//     %n in %q, "move", %f in %q; %o in %w, "move", %t in %w; %v in yield 5, "yield", %q in %r#0;
//     %w in yield 5, "yield", %b in %r#0
// guest: %a in yield 1, yield 1, end of yield 1, %a, %a;
//     %b in yield 1, yield 1, end of yield 1, %b, %b;
//     %b in yield 2, yield 2, end of yield 2, %b, %b;
//     %h in yield 2, yield 2, end of yield 2, %h, %h;
//     %l#1 in yield 3, yield 3, end of yield 3, %l#1, %l#1;
//     %j in yield 4, yield 4, end of yield 4, %j, %j; %n in %q, op %q, end of op %q, %n, %d;
//     %o in %w, op %w, end of op %w, %o, %m in %o;
//     %v in yield 5, yield 5, end of yield 5, %v, %v in yield 5;
//     %w in yield 5, yield 5, end of yield 5, %w, %t in %w
// blocked: %a in yield 1, "existing", %a; %b in yield 1, "escapes", %b in yield 2;
//     %b in yield 1, "existing", %b; %b in yield 2, "escapes", %b in yield 1;
//     %b in yield 2, "existing", %b; %h in yield 2, "existing", %h;
//     %l#1 in yield 3, "unsure", %l#1; %j in yield 4, "carried", %d in %f;
//     %j in yield 4, "unsure", %j; %n in %q, "escapes", %h in yield 2; %n in %q, "existing", %d;
//     %n in %q, "part", %f in %n; %n in %q, "returned", %r#1 in return; %n in %q, "untracked", %d;
//     %o in %w, "block", %m in %o; %o in %w, "needed", end of block 0 of op %r#0
// guest_place: %t in %w, %w in yield 5, "yield", %b in %r#0, 0;
//     %v in yield 5, %v in yield 5, "yield", %q in %r#0, 0
// rotation: %q in %r#0, "alternating", %t, 1; %b in %r#0, "alternating", %v, 1
// use_copied: %m in %o; %f in %q; %q in %r#0; %b in %r#0; %t in %w; %v in yield 5
// copy: %m in %o, %f in %q, %q in %r#0, %b in %r#0, %t in %w, %v in yield 5 -> "operand";
//     %n in %q, %o in %w -> "move"
// first_escapes: %q in %r#0
// lifetime: %m in %o, block 0 of func, op %o, end of block 0 of op %r#0;
//     %f in %q, block 0 of func, op %q, %q in %r#0;
//     %q in %r#0, block 0 of func, op %r#0, end of block 0 of op %r#0;
//     %b in %r#0, block 0 of func, op %r#0, end of block 0 of op %r#0
// site_rotates: %t in %w, %b in %r#0, "alternating"; %v in yield 5, %q in %r#0, "alternating"
