// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11], [21, 22, 23, 24]] -> [[121, 121, 121, 121], [1, 2, 3, 4], [1, 2, 3, 4], [21, 22, 23, 24], [1, 2, 3, 4]]

func.func @f(%a: tensor<4xi32> {tf.aliasing_output = 2 : i64}, %b: tensor<1xi32>, %d: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %e = scf.for %f = %c1 to %c2 step %c1 iter_args(%g = %d) -> (tensor<4xi32>) {
    %h:2 = scf.forall (%j) in (4) shared_outs(%l = %g, %m = %g) -> (tensor<4xi32>, tensor<4xi32>) {
      %n = tensor.extract_slice %l[%j] [1] [2] : tensor<4xi32> to tensor<1xi32>
      %o = linalg.mul ins(%b, %b : tensor<1xi32>, tensor<1xi32>) outs(%n : tensor<1xi32>) -> tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %o into %m[%j] [1] [1] : tensor<1xi32> into tensor<4xi32>
        tensor.parallel_insert_slice %b into %l[%j] [1] [1] : tensor<1xi32> into tensor<4xi32>
      }
    }
    scf.yield %h#1 : tensor<4xi32>
  }
  %q = tensor.extract_slice %a[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %r = tensor.extract_slice %a[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %s = tensor.concat dim(0) %r, %q : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %t = scf.for %u = %c3 to %c3 step %c3 iter_args(%v = %d) -> (tensor<4xi32>) {
    %w = linalg.mul ins(%v, %s : tensor<4xi32>, tensor<4xi32>) outs(%v : tensor<4xi32>) -> tensor<4xi32>
    %x = linalg.add ins(%v, %w : tensor<4xi32>, tensor<4xi32>) outs(%s : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %x : tensor<4xi32>
  }
  return %e, %s, %s, %t, %a : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 849 in analysis, 419 in storage
// last_write: %a, %q, %r -> %a; %b -> %b; %d, %g, %t, %v -> %d; %e, %g, %h#1 -> %h#1; %h#0 -> %h#0;
//     %l, %n -> %l; %m -> %m; %o -> %o; %s -> %s; %t, %v, %x -> %x; %w -> %w
// raw_conflict: %d, %d in %e, %d in %t; %s, %s in %x, %s in return as 1;
//     %s, %s in %x, %s in return as 2; %v, %v in %w as 2, %v in %x
// copy_conflict: %d in %e, %d, %d in %e, %d in %t; %v in %w as 2, %v, %v in %w as 2, %v in %x;
//     %s in %x, %s, %s in %x, %s in return as 1; %s in %x, %s, %s in %x, %s in return as 2
// copy_reason: %d in %e, %v in %w as 2, %s in %x -> "conflict"; %g in %h#0 as 1 -> "written twice"
// out_of_place: %d in %e; %g in %h#0 as 1; %v in %w as 2; %s in %x
// in_place: %g in %h#0 as 0; %l in %n; %b in %o as 0; %b in %o as 1; %n in %o;
//     %o in parallel_insert_slice 1; %m in parallel_insert_slice 1; %b in parallel_insert_slice 2;
//     %l in parallel_insert_slice 2; %h#1 in yield 1; %a in %q; %a in %r; %r in %s; %q in %s;
//     %d in %t; %v in %w as 0; %s in %w; %v in %x; %w in %x; %x in yield 2; %e in return;
//     %s in return as 1; %s in return as 2; %t in return; %a in return
// alias_set: %a, %q, %r, %s -> %a; %b -> %b; %d, %t, %v, %x -> %d;
//     %e, %g, %h#0, %h#1, %l, %n, %o -> %e; %m -> %m; %w -> %w
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %g, %h#0, %l -> %g; %h#1 -> %h#1; %m -> %m;
//     %n, %o -> %n; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %v -> %v; %w -> %w; %x -> %x
// use_parallel: %l in %n, %b in %o as 0, %b in %o as 1, %n in %o, %o in parallel_insert_slice 1,
//     %m in parallel_insert_slice 1, %b in parallel_insert_slice 2,
//     %l in parallel_insert_slice 2 -> op %h#0
// use_initialized: %d in %e; %g in %h#0 as 1
// use_allocates: %d in %e; %g in %h#0 as 1; %v in %w as 2; %s in %x
// concat_rejoins: %s -> %a
// wish: %o in parallel_insert_slice 1, "move", %m in parallel_insert_slice 1;
//     %b in parallel_insert_slice 2, "move", %l in parallel_insert_slice 2;
//     %h#1 in yield 1, "yield", %d in %e; %w in %x, "overwrite", %s in %x;
//     %x in yield 2, "yield", %d in %t; %s in return as 2, "target", %a
// guest: %o in parallel_insert_slice 1, parallel_insert_slice 1, end of parallel_insert_slice 1,
//     %o, %g; %b in parallel_insert_slice 2, parallel_insert_slice 2,
//     end of parallel_insert_slice 2, %b, %b;
//     %h#1 in yield 1, yield 1, end of yield 1, %h#1, %g in %h#0 as 1;
//     %w in %x, op %x, end of op %x, %w, %v in %w as 2;
//     %x in yield 2, yield 2, end of yield 2, %x, %s in %x;
//     %s in return as 2, return, end of return, %s, %a
// blocked: %o in parallel_insert_slice 1, "existing", %g;
//     %o in parallel_insert_slice 1, "part", %l in %n;
//     %b in parallel_insert_slice 2, "existing", %b; %w in %x, "busy", %v in %x;
//     %s in return as 2, "existing", %a; %s in return as 2, "returned", %s in return as 1;
//     %s in return as 2, "returned", %a in return
// guest_place: %g in %h#0 as 1, %h#1 in yield 1, "yield", %d in %e, 0;
//     %s in %x, %x in yield 2, "yield", %d in %t, 0
// rotation: %d in %e, "swapped", %g, 1; %d in %t, "carried", %v, 1
// use_copied: %d in %e; %g in %h#0 as 1
// copy: %d in %e, %g in %h#0 as 1 -> "operand";
//     %o in parallel_insert_slice 1, %b in parallel_insert_slice 2 -> "move"
// return_turn: %s in return as 2 -> 0
// first_escapes: %d in %e
// lifetime: %d in %e, block 0 of func, op %e, %e in return;
//     %v in %w as 2, block 0 of op %t, op %w, %w in %x
// site_kind: %d in %e, "tensor<4xi32>", 0, ""; %v in %w as 2, "tensor<4xi32>", 0, ""
// hoistable: %v in %w as 2 -> op %t
// site_rotates: %g in %h#0 as 1, %d in %e, "swapped"; %s in %x, %d in %t, "carried"
// site_hoisted: %v in %w as 2 -> op %t
