// OPTIONS: bufferize-function-boundaries
// CALL: [[[1, 2], [3, 4]], [11, 12], [21, 22, 23, 24]] -> [[5, 22, 23, 24], 5, [5, 22, 23, 24]]

func.func @h(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %k5 = arith.constant 5 : i32
  %d = tensor.insert %k5 into %a[%c0] : tensor<4xi32>
  return %d : tensor<4xi32>
}
func.func @f(%e: tensor<2x2xi32>, %f: tensor<2xi32>, %g: tensor<4xi32>) -> (tensor<4xi32>, i32, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k5 = arith.constant 5 : i32
  %h = call @h(%g, %g) : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %j = bufferization.alloc_tensor() : tensor<4xi32>
  %l:2 = scf.for %m = %c1 to %c0 step %c1 iter_args(%n = %k5, %o = %e) -> (i32, tensor<2x2xi32>) {
    %q = linalg.broadcast ins(%f : tensor<2xi32>) outs(%o : tensor<2x2xi32>) dimensions = [0]
    %r:2 = scf.for %s = %c2 to %c0 step %c1 iter_args(%t = %j, %u = %j) -> (tensor<4xi32>, tensor<4xi32>) {
      %v = tensor.insert_slice %f into %t[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
      scf.yield %t, %v : tensor<4xi32>, tensor<4xi32>
    }
    bufferization.dealloc_tensor %r#0 : tensor<4xi32>
    %w = tensor.insert_slice %q into %e[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<2x2xi32>
    %x = tensor.extract %e[%c0, %c0] : tensor<2x2xi32>
    scf.yield %x, %w : i32, tensor<2x2xi32>
  }
  %y = linalg.copy ins(%h : tensor<4xi32>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  return %h, %l#0, %y : tensor<4xi32>, i32, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 810 in analysis, 336 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %l#1, %o -> %e; %f -> %f; %g -> %g; %h -> %h;
//     %j, %r#0, %r#1, %t, %u -> %j; %l#1, %o, %w -> %w; %q -> %q; %r#1, %u, %v -> %v; %y -> %y
// raw_conflict: %e, %e in %l#1, %e in extract; %e, %e in %w, %e in extract;
//     %h, %g in %y, %h in return 2; %t, %t in %v, %t in yield 1
// copy_conflict: %e in %l#1, %e, %e in %l#1, %e in extract; %t in %v, %t, %t in %v, %t in yield 1;
//     %e in %w, %e, %e in %w, %e in extract; %g in %y, %h, %g in %y, %h in return 2
// copy_reason: %e in %l#1, %t in %v, %e in %w, %g in %y -> "conflict"
// out_of_place: %e in %l#1; %t in %v; %e in %w; %g in %y
// in_place: %a in %d; %d in return 1; %g in %h as 0; %g in %h as 1; %f in %q; %o in %q;
//     %j in %r#0 as 3; %j in %r#0 as 4; %f in %v; %t in yield 1; %v in yield 1;
//     %r#0 in dealloc_tensor; %q in %w; %e in extract; %w in yield 2; %h in %y; %h in return 2;
//     %y in return 2
// alias_set: %a, %d -> %a; %b -> %b; %e -> %e; %f -> %f; %g, %h -> %g;
//     %j, %r#0, %r#1, %t, %u, %v -> %j; %l#1, %o, %q, %w -> %l#1; %y -> %y
// equivalent: %a, %d -> %a; %b -> %b; %e -> %e; %f -> %f; %g, %h -> %g; %j, %r#0, %t -> %j;
//     %l#1 -> %l#1; %o, %q -> %o; %r#1 -> %r#1; %u -> %u; %v -> %v; %w -> %w; %y -> %y
// use_allocates: %e in %l#1; %t in %v; %e in %w; %g in %y
// site_fresh: %j
// wish: %f in %v, "move", %t in %v; %v in yield 1, "yield", %j in %r#0 as 4;
//     %q in %w, "move", %e in %w; %w in yield 2, "yield", %e in %l#1; %h in %y, "move", %g in %y
// guest: %f in %v, op %v, end of op %v, %f, %f;
//     %v in yield 1, yield 1, end of yield 1, %v, %t in %v; %q in %w, op %w, end of op %w, %q, %o;
//     %w in yield 2, yield 2, end of yield 2, %w, %e in %w; %h in %y, op %y, end of op %y, %h, %g
// blocked: %f in %v, "existing", %f; %q in %w, "existing", %o; %h in %y, "existing", %g;
//     %h in %y, "returned", %h in return 2; %h in %y, "unsure", %h
// guest_place: %t in %v, %v in yield 1, "yield", %j in %r#0 as 4, 0;
//     %e in %w, %w in yield 2, "yield", %e in %l#1, 0
// rotation: %e in %l#1, "swapped", %o, 1; %j in %r#0 as 4, "alternating", %u, 1
// copy: %f in %v, %q in %w, %h in %y -> "move"
// first_escapes: %j; %g in %y
// lifetime: %j, block 0 of func 2, op %j, end of block 0 of op %l#1;
//     %e in %l#1, block 0 of func 2, op %l#1, end of block 0 of op %l#1;
//     %g in %y, block 0 of func 2, op %y, %y in return 2
// site_kind: %j, "tensor<4xi32>", 0, ""; %e in %l#1, "tensor<2x2xi32>", 0, "";
//     %g in %y, "tensor<4xi32>", 0, ""
// site_rotates: %t in %v, %j in %r#0 as 4, "alternating"; %e in %w, %e in %l#1, "swapped"
