// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [[11, 12, 13, 14], [15, 16, 17, 18], [19, 20, 21, 22], [23, 24, 25, 26]]] -> [[[11], [15], [19], [23]], [[11, 12, 13, 14], [15, 16, 17, 18], [19, 20, 21, 22], [23, 24, 25, 26]], [1, 2, 5, 2], [19, 20, 21, 22, 23, 24, 25, 26]]

func.func @f(%a: tensor<8xi32> {tf.aliasing_output = 3 : i64}, %b: tensor<4x4xi32>) -> (tensor<4x1xi32>, tensor<4x4xi32>, tensor<4xi32>, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k5 = arith.constant 5 : i32
  %d = tensor.extract_slice %a[2] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %e = tensor.extract_slice %b[2, 0] [2, 4] [1, 1] : tensor<4x4xi32> to tensor<2x4xi32>
  %f = bufferization.alloc_tensor() : tensor<4xi32>
  %g = tensor.extract_slice %a[0] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %h = tensor.collapse_shape %e [[0, 1]] : tensor<2x4xi32> into tensor<8xi32>
  %j = tensor.concat dim(0) %g, %d : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %l = tensor.extract_slice %b[0, %c0] [4, 1] [1, 1] : tensor<4x4xi32> to tensor<4x1xi32>
  %m = tensor.insert_slice %l into %b[0, %c0] [4, 1] [1, 1] : tensor<4x1xi32> into tensor<4x4xi32>
  %n = tensor.extract_slice %j[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %o = tensor.insert %k5 into %n[%c0] : tensor<2xi32>
  %q = tensor.insert_slice %o into %j[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r = scf.for %s = %c2 to %c2 step %c2 iter_args(%t = %f) -> (tensor<4xi32>) {
    %u = bufferization.materialize_in_destination %t in %f : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %u : tensor<4xi32>
  }
  bufferization.dealloc_tensor %r : tensor<4xi32>
  %v = scf.execute_region -> tensor<4xi32> {
    %w = tensor.insert_slice %n into %q[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %w : tensor<4xi32>
  }
  return %l, %m, %v, %h : tensor<4x1xi32>, tensor<4x4xi32>, tensor<4xi32>, tensor<8xi32>
}

// ---- Written by support.pins ----
// Rows at most: 714 in analysis, 416 in storage
// last_write: %a, %d, %g -> %a; %b, %e, %h, %l -> %b; %f, %r, %t -> %f; %j, %n -> %j; %m -> %m;
//     %o -> %o; %q -> %q; %r, %t, %u -> %u; %v, %w -> %w
// raw_conflict: %b, %b in %m, %l in return; %b, %b in %m, %h in return; %j, %n in %o, %j in %q;
//     %j, %n in %o, %n in %w; %j, %q in %w, %n in %w
// copy_conflict: %b in %m, %b, %b in %m, %l in return; %b in %m, %b, %b in %m, %h in return;
//     %n in %o, %j, %n in %o, %j in %q; %n in %o, %j, %n in %o, %n in %w;
//     %n in %w, %j, %q in %w, %n in %w
// copy_reason: %b in %m, %n in %o, %n in %w -> "conflict"
// out_of_place: %b in %m; %n in %o; %n in %w
// in_place: %a in %d; %b in %e; %a in %g; %e in %h; %g in %j; %d in %j; %b in %l; %l in %m;
//     %j in %n; %o in %q; %j in %q; %f in %r; %t in %u; %f in %u; %u in yield 1;
//     %r in dealloc_tensor; %q in %w; %w in yield 2; %l in return; %m in return; %v in return;
//     %h in return
// alias_set: %a, %d, %g -> %a; %b, %e, %h, %l -> %b; %f, %r, %t, %u -> %f;
//     %j, %n, %q, %v, %w -> %j; %m -> %m; %o -> %o
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e, %h -> %e; %f, %r, %t, %u -> %f; %g -> %g;
//     %j, %q, %v, %w -> %j; %l -> %l; %m -> %m; %n -> %n; %o -> %o
// use_initialized: %b in %m; %n in %o; %n in %w
// use_allocates: %b in %m; %n in %o; %n in %w
// site_fresh: %f
// wish: %g in %j, "embed", %j; %d in %j, "embed", %j; %l in %m, "move", %b in %m;
//     %o in %q, "move", %j in %q; %t in %u, "move", %f in %u; %n in %w, "move", %q in %w;
//     %h in return, "target", %a
// guest: %g in %j, op %j, end of op %j, %g, %a; %d in %j, op %j, end of op %j, %d, %a;
//     %l in %m, op %m, end of op %m, %l, %b; %o in %q, op %q, end of op %q, %o, %n in %o;
//     %t in %u, op %u, end of op %u, %t, %t; %n in %w, op %w, end of op %w, %n, %n in %w;
//     %h in return, return, end of return, %h, %b
// blocked: %g in %j, "existing", %a; %g in %j, "part", %a in %g; %d in %j, "existing", %a;
//     %d in %j, "part", %a in %d; %l in %m, "existing", %b; %l in %m, "part", %b in %l;
//     %l in %m, "returned", %l in return; %t in %u, "existing", %t; %n in %w, "overlap", 0;
//     %h in return, "existing", %b; %h in return, "part", %b in %e;
//     %h in return, "returned", %l in return
// guest_place: %n in %o, %o in %q, "move", %j in %q, 0
// use_copied: %b in %m; %n in %o; %n in %w
// copy: %g in %j, %d in %j, %l in %m, %t in %u, %n in %w, %h in return -> "move";
//     %b in %m, %n in %o, %n in %w -> "operand"
// return_turn: %h in return -> 0
// first_escapes: %f; %j; %b in %m
// lifetime: %f, block 0 of func, op %f, %r in dealloc_tensor;
//     %j, block 0 of func, op %j, %v in return; %b in %m, block 0 of func, op %m, %m in return;
//     %n in %w, block 0 of op %v, op %w, %n in %w
// site_kind: %f, "tensor<4xi32>", 0, ""; %j, "tensor<4xi32>", 0, "";
//     %b in %m, "tensor<4x4xi32>", 0, ""; %n in %w, "tensor<2xi32>", 0, ""
// site_placed: %n in %o, %o in %q, %j
// placed_plainly: %n in %o
