// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14]] -> [[1, 2, 3, 4], [13, 14], [11, 12, 13, 14]]

func.func @f(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 2 : i64}, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<2xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %k7 = arith.constant 7 : i32
  %d = tensor.empty() : tensor<4xi32>
  %e:4 = scf.for %f = %c0 to %c3 step %c2 iter_args(%g = %a, %h = %a, %j = %d, %l = %a) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    %m = tensor.insert %k7 into %h[%c1] : tensor<4xi32>
    scf.yield %l, %d, %m, %l : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %n = tensor.extract_slice %b[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %o = tensor.extract_slice %b[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %q = tensor.concat dim(0) %o, %n : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %r:2 = scf.for %s = %c3 to %c2 step %c1 iter_args(%t = %e#3, %u = %q) -> (tensor<4xi32>, tensor<4xi32>) {
    %v = scf.forall (%w) in (2) shared_outs(%x = %q) -> (tensor<4xi32>) {
      %y:2 = scf.for %z = %w to %c3 step %c1 iter_args(%a2 = %n, %b2 = %n) -> (tensor<2xi32>, tensor<2xi32>) {
        %d2 = linalg.add ins(%a2, %b2 : tensor<2xi32>, tensor<2xi32>) outs(%n : tensor<2xi32>) -> tensor<2xi32>
        %e2 = linalg.add ins(%a2, %d2 : tensor<2xi32>, tensor<2xi32>) outs(%b2 : tensor<2xi32>) -> tensor<2xi32>
        scf.yield %e2, %e2 : tensor<2xi32>, tensor<2xi32>
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %y#1 into %x[%s] [2] [1] : tensor<2xi32> into tensor<4xi32>
      }
    }
    scf.yield %u, %v : tensor<4xi32>, tensor<4xi32>
  }
  return %e#3, %n, %r#1 : tensor<4xi32>, tensor<2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1553 in analysis, 645 in storage
// last_write: %a, %e#0, %e#3, %g, %h, %l, %r#0, %t -> %a; %b, %n, %o, %y#0, %y#1, %a2, %b2 -> %b;
//     %d, %e#1, %h, %j -> %d; %e#2, %j, %m -> %m; %q, %r#0, %r#1, %t, %u -> %q;
//     %r#0, %r#1, %t, %u, %v -> %v; %x -> %x; %y#0, %y#1, %a2, %b2, %e2 -> %e2; %d2 -> %d2
// raw_conflict: %a, %a in %e#0 as 4, %a in %e#0 as 6; %b, %n in %y#0 as 4, %n in return;
//     %b, %n in %d2, %n in return; %d, %d in yield 1, %d in yield 1;
//     %l, %h in %m, %l in yield 1 as 0; %l, %h in %m, %l in yield 1 as 3; %q, %q in %v, %q in %r#0;
//     %q, %q in %v, %q in %v; %e2, %e2 in yield 2 as 1, %e2 in yield 2 as 0
// copy_conflict: %a in %e#0 as 4, %a, %a in %e#0 as 4, %a in %e#0 as 6;
//     %h in %m, %l, %h in %m, %l in yield 1 as 0; %h in %m, %l, %h in %m, %l in yield 1 as 3;
//     %d in yield 1, %d, %d in yield 1, %d in yield 1; %q in %v, %q, %q in %v, %q in %r#0;
//     %q in %v, %q, %q in %v, %q in %v; %n in %y#0 as 4, %b, %n in %y#0 as 4, %n in return;
//     %n in %d2, %b, %n in %d2, %n in return;
//     %e2 in yield 2 as 1, %e2, %e2 in yield 2 as 1, %e2 in yield 2 as 0
// copy_reason: %a in %e#0 as 4, %h in %m, %d in yield 1, %q in %v, %n in %y#0 as 4, %n in %d2,
//     %e2 in yield 2 as 1 -> "conflict"; %n in %y#0 as 4, %n in %d2 -> "parallel"
// out_of_place: %a in %e#0 as 4; %h in %m; %d in yield 1; %q in %v; %n in %y#0 as 4; %n in %d2;
//     %e2 in yield 2 as 1
// in_place: %a in %e#0 as 3; %d in %e#0; %a in %e#0 as 6; %l in yield 1 as 0; %m in yield 1;
//     %l in yield 1 as 3; %b in %n; %b in %o; %o in %q; %n in %q; %e#3 in %r#0; %q in %r#0;
//     %n in %y#0 as 3; %a2 in %d2; %b2 in %d2; %a2 in %e2; %d2 in %e2; %b2 in %e2;
//     %e2 in yield 2 as 0; %y#1 in parallel_insert_slice; %x in parallel_insert_slice;
//     %u in yield 3; %v in yield 3; %e#3 in return; %n in return; %r#1 in return
// alias_set: %a, %e#0, %e#3, %g, %l, %q, %r#0, %r#1, %t, %u, %v -> %a;
//     %b, %n, %o, %y#0, %a2, %b2, %e2 -> %b; %d, %e#2, %j, %m -> %d; %e#1 -> %e#1; %h -> %h;
//     %x -> %x; %y#1 -> %y#1; %d2 -> %d2
// equivalent: %a, %e#0, %e#3, %g, %l -> %a; %b -> %b; %d -> %d; %e#1 -> %e#1; %e#2 -> %e#2;
//     %h -> %h; %j -> %j; %m -> %m; %n -> %n; %o -> %o; %q -> %q; %r#0 -> %r#0; %r#1 -> %r#1;
//     %t -> %t; %u -> %u; %v -> %v; %x -> %x; %y#0 -> %y#0; %y#1 -> %y#1; %a2 -> %a2;
//     %b2, %e2 -> %b2; %d2 -> %d2
// use_parallel: %n in %y#0 as 3, %n in %y#0 as 4, %a2 in %d2, %b2 in %d2, %n in %d2, %a2 in %e2,
//     %d2 in %e2, %b2 in %e2, %e2 in yield 2 as 0, %e2 in yield 2 as 1,
//     %y#1 in parallel_insert_slice, %x in parallel_insert_slice -> op %v
// use_initialized: %a in %e#0 as 4; %h in %m; %q in %v; %n in %y#0 as 4; %e2 in yield 2 as 1
// use_allocates: %a in %e#0 as 4; %h in %m; %d in yield 1; %q in %v; %n in %y#0 as 4; %n in %d2;
//     %e2 in yield 2 as 1
// wish: %d in yield 1, "yield", %a in %e#0 as 4; %m in yield 1, "yield", %d in %e#0;
//     %o in %q, "embed", %q; %n in %q, "embed", %q; %e2 in yield 2 as 1, "yield", %n in %y#0 as 4;
//     %y#1 in parallel_insert_slice, "move", %x in parallel_insert_slice;
//     %v in yield 3, "yield", %q in %r#0; %r#1 in return, "target", %a
// guest: %d in yield 1, yield 1, end of yield 1, %d, %d in yield 1;
//     %m in yield 1, yield 1, end of yield 1, %m, %h in %m; %o in %q, op %q, end of op %q, %o, %b;
//     %n in %q, op %q, end of op %q, %n, %b;
//     %e2 in yield 2 as 1, yield 2, end of yield 2, %e2, %e2 in yield 2 as 1;
//     %y#1 in parallel_insert_slice, parallel_insert_slice, end of parallel_insert_slice, %y#1,
//     %n in %y#0 as 4; %v in yield 3, yield 3, end of yield 3, %v, %q in %v;
//     %r#1 in return, return, end of return, %r#1, %q
// blocked: %o in %q, "existing", %b; %o in %q, "part", %b in %o;
//     %o in %q, "returned", %n in return; %n in %q, "existing", %b; %n in %q, "part", %b in %n;
//     %n in %q, "returned", %n in return; %e2 in yield 2 as 1, "carried", %n in %y#0 as 4;
//     %y#1 in parallel_insert_slice, "escapes", %e2 in yield 2 as 0;
//     %y#1 in parallel_insert_slice, "unsure", %y#1; %r#1 in return, "escapes", %u in yield 3;
//     %r#1 in return, "unsure", %r#1
// guest_place: %h in %m, %m in yield 1, "yield", %d in %e#0, 0;
//     %d in yield 1, %d in yield 1, "yield", %a in %e#0 as 4, 0;
//     %q in %v, %v in yield 3, "yield", %q in %r#0, 0
// rotation: %a in %e#0 as 4, "carried", %h, 1; %d in %e#0, "alternating", %j, 1;
//     %q in %r#0, "alternating", %t, 2
// use_copied: %a in %e#0 as 4; %h in %m; %q in %v; %n in %y#0 as 4; %e2 in yield 2 as 1
// copy: %a in %e#0 as 4, %h in %m, %q in %v, %n in %y#0 as 4, %e2 in yield 2 as 1 -> "operand";
//     %o in %q, %n in %q, %y#1 in parallel_insert_slice, %r#1 in return -> "move";
//     %e#3 in return, %r#1 in return -> "staging"
// return_turn: %r#1 in return -> 146
// staged: %e#3 in return, %r#1 in return -> %r#1 in return
// first_escapes: %q; %n in %y#0 as 4; %e2 in yield 2 as 1
// lifetime: %d, block 0 of func, op %d, end of block 0 of op %e#0;
//     %a in %e#0 as 4, block 0 of func, op %e#0, end of block 0 of op %e#0;
//     %q, block 0 of func, op %q, %r#1 in return;
//     %n in %y#0 as 4, block 0 of op %v, op %y#0, %y#1 in parallel_insert_slice;
//     %n in %d2, block 0 of op %y#0, op %d2, %d2 in %e2;
//     %e2 in yield 2 as 1, block 0 of op %y#0, yield 2, %e2 in yield 2 as 1
// site_kind: %d, "tensor<4xi32>", 0, ""; %a in %e#0 as 4, "tensor<4xi32>", 0, "";
//     %q, "tensor<4xi32>", 0, ""; %n in %y#0 as 4, "tensor<2xi32>", 0, "";
//     %n in %d2, "tensor<2xi32>", 0, ""; %e2 in yield 2 as 1, "tensor<2xi32>", 0, ""
// hoistable: %n in %d2 -> op %y#0
// site_rotates: %h in %m, %d in %e#0, "alternating"; %d in yield 1, %a in %e#0 as 4, "carried";
//     %q in %v, %q in %r#0, "alternating"
// site_hoisted: %n in %d2 -> op %y#0
// site_reuses: %q -> %a in %e#0 as 4
