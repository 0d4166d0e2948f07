// OPTIONS: bufferize-function-boundaries out-params
// CALL: [2, [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]], [11, 12, 13, 14]] -> [[[1], [5], [9], [13]], [[1, 2, 1, 4], [5, 6, 5, 8], [9, 10, 9, 12], [13, 14, 13, 16]], [11, 23, 25, 14], [[1], [5], [9], [13]]]
// CALL: [1, [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]], [11, 12, 13, 14]] -> [[[1], [5], [9], [13]], [[1, 1, 3, 4], [5, 5, 7, 8], [9, 9, 11, 12], [13, 13, 15, 16]], [11, 23, 25, 14], [[1], [5], [9], [13]]]

func.func @f(%a: index, %b: tensor<4x4xi32>, %d: tensor<4xi32>) -> (tensor<4x1xi32>, tensor<4x4xi32>, tensor<4xi32>, tensor<4x1xi32>) {
  %c0 = arith.constant 0 : index
  %e = tensor.extract_slice %d[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %f = tensor.extract_slice %b[0, %c0] [4, 1] [1, 1] : tensor<4x4xi32> to tensor<4x1xi32>
  %g = tensor.extract_slice %d[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %h = tensor.extract_slice %b[0, %c0] [4, 1] [1, 1] : tensor<4x4xi32> to tensor<4x1xi32>
  %j = tensor.insert_slice %h into %b[0, %a] [4, 1] [1, 1] : tensor<4x1xi32> into tensor<4x4xi32>
  %l = linalg.add ins(%g, %e : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %m = tensor.cast %h : tensor<4x1xi32> to tensor<?x1xi32>
  %n = tensor.insert_slice %l into %d[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %o = tensor.cast %m : tensor<?x1xi32> to tensor<4x1xi32>
  %q:2 = scf.forall (%r) in (4) shared_outs(%s = %n, %t = %n) -> (tensor<4xi32>, tensor<4xi32>) {
    %u = tensor.extract_slice %s[%r] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %v:2 = scf.forall (%w) in (1) shared_outs(%x = %u, %y = %u) -> (tensor<1xi32>, tensor<1xi32>) {
      %z = linalg.add ins(%x, %y : tensor<1xi32>, tensor<1xi32>) outs(%y : tensor<1xi32>) -> tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %z into %y[%w] [1] [1] : tensor<1xi32> into tensor<1xi32>
      }
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v#1 into %s[%r] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %a2 = tensor.insert_slice %q#1 into %q#1[0] [4] [1] : tensor<4xi32> into tensor<4xi32>
  return %o, %j, %a2, %f : tensor<4x1xi32>, tensor<4x4xi32>, tensor<4xi32>, tensor<4x1xi32>
}

// ---- Written by support.pins ----
// Rows at most: 974 in analysis, 572 in storage
// last_write: %b, %f, %h, %m, %o -> %b; %d, %e, %g -> %d; %j -> %j; %l -> %l; %n -> %n;
//     %q#0 -> %q#0; %q#1 -> %q#1; %s, %u -> %s; %t -> %t; %v#0 -> %v#0; %v#1 -> %v#1; %x -> %x;
//     %y -> %y; %z -> %z; %a2 -> %a2
// raw_conflict: %b, %b in %j, %h in %j; %b, %b in %j, %o in return; %b, %b in %j, %f in return;
//     %d, %e in %l as 2, %g in %l; %d, %e in %l as 2, %d in %n
// copy_conflict: %b in %f, %b, %b in %j, %o in return; %b in %f, %b, %b in %j, %f in return;
//     %b in %h, %b, %b in %j, %o in return; %b in %h, %b, %b in %j, %f in return;
//     %h in %j, %b, %b in %j, %h in %j; %e in %l as 2, %d, %e in %l as 2, %g in %l;
//     %e in %l as 2, %d, %e in %l as 2, %d in %n
// copy_reason: %b in %f, %b in %h, %h in %j, %e in %l as 2 -> "conflict";
//     %n in %q#0 as 1, %u in %v#0 as 1 -> "written twice"; %y in %z as 2 -> "parallel"
// out_of_place: %b in %f; %b in %h; %h in %j; %e in %l as 2; %n in %q#0 as 1; %u in %v#0 as 1;
//     %y in %z as 2
// in_place: %d in %e; %d in %g; %b in %j; %g in %l; %e in %l as 1; %h in %m; %l in %n; %d in %n;
//     %m in %o; %n in %q#0 as 0; %s in %u; %u in %v#0 as 0; %x in %z; %y in %z as 1;
//     %z in parallel_insert_slice 1; %y in parallel_insert_slice 1;
//     %v#1 in parallel_insert_slice 2; %s in parallel_insert_slice 2; %q#1 in %a2 as 0;
//     %q#1 in %a2 as 1; %o in return; %j in return; %a2 in return; %f in return
// alias_set: %b, %j -> %b; %d, %e, %g, %n, %q#0, %s, %u, %v#0, %x -> %d; %f -> %f;
//     %h, %m, %o -> %h; %l -> %l; %q#1, %a2 -> %q#1; %t -> %t; %v#1 -> %v#1; %y -> %y; %z -> %z
// equivalent: %b, %j -> %b; %d, %n, %q#0, %s -> %d; %e -> %e; %f -> %f; %g -> %g; %h, %m, %o -> %h;
//     %l -> %l; %q#1, %a2 -> %q#1; %t -> %t; %u, %v#0, %x -> %u; %v#1 -> %v#1; %y -> %y; %z -> %z
// use_parallel: %s in %u, %u in %v#0 as 0, %u in %v#0 as 1, %v#1 in parallel_insert_slice 2,
//     %s in parallel_insert_slice 2 -> op %q#0; %x in %z, %y in %z as 1, %y in %z as 2,
//     %z in parallel_insert_slice 1, %y in parallel_insert_slice 1 -> op %v#0
// use_initialized: %b in %f; %b in %h; %h in %j; %n in %q#0 as 1; %u in %v#0 as 1
// use_allocates: %b in %f; %b in %h; %h in %j; %e in %l as 2; %n in %q#0 as 1; %u in %v#0 as 1;
//     %y in %z as 2
// wish: %h in %j, "move", %b in %j; %l in %n, "move", %d in %n;
//     %z in parallel_insert_slice 1, "move", %y in parallel_insert_slice 1;
//     %v#1 in parallel_insert_slice 2, "move", %s in parallel_insert_slice 2;
//     %q#1 in %a2 as 0, "move", %q#1 in %a2 as 1; %o in return, "target", 0;
//     %j in return, "target", 0; %a2 in return, "target", 0; %f in return, "target", 0
// guest: %h in %j, op %j, end of op %j, %h, %h in %j;
//     %l in %n, op %n, end of op %n, %l, %e in %l as 2; %z in parallel_insert_slice 1,
//     parallel_insert_slice 1, end of parallel_insert_slice 1, %z, %y in %z as 2;
//     %v#1 in parallel_insert_slice 2, parallel_insert_slice 2, end of parallel_insert_slice 2,
//     %v#1, %u in %v#0 as 1; %q#1 in %a2 as 0, op %a2, end of op %a2, %q#1, %n in %q#0 as 1;
//     %o in return, return, end of return, %o, %b in %h;
//     %j in return, return, end of return, %j, %b;
//     %a2 in return, return, end of return, %a2, %n in %q#0 as 1;
//     %f in return, return, end of return, %f, %b in %f
// blocked: %h in %j, "overlap", 0; %l in %n, "busy", %e in %l as 1;
//     %z in parallel_insert_slice 1, "busy", %y in %z as 1;
//     %v#1 in parallel_insert_slice 2, "busy", %v#1 in parallel_insert_slice 2;
//     %q#1 in %a2 as 0, "needed", %a2 in return; %j in return, "existing", %b
// guest_place: %b in %f, %f in return, "target", 0, 0; %b in %h, %o in return, "target", 0, 0;
//     %n in %q#0 as 1, %a2 in return, "target", 0, 0
// use_copied: %b in %f; %b in %h; %h in %j; %n in %q#0 as 1; %u in %v#0 as 1
// copy: %b in %f, %b in %h, %h in %j, %n in %q#0 as 1, %u in %v#0 as 1 -> "operand"; %h in %j,
//     %l in %n, %z in parallel_insert_slice 1, %v#1 in parallel_insert_slice 2,
//     %j in return -> "move"
// return_turn: %o in return, %j in return, %a2 in return, %f in return -> 0
// lifetime: %h in %j, block 0 of func, op %j, %h in %j;
//     %e in %l as 2, block 0 of func, op %l, %l in %n;
//     %u in %v#0 as 1, block 0 of op %q#0, op %v#0, %v#1 in parallel_insert_slice 2;
//     %y in %z as 2, block 0 of op %v#0, op %z, %z in parallel_insert_slice 1
// site_kind: %h in %j, "tensor<4x1xi32>", 0, ""; %e in %l as 2, "tensor<2xi32>", 0, "";
//     %u in %v#0 as 1, "tensor<1xi32>", 0, ""; %y in %z as 2, "tensor<1xi32>", 0, ""
// site_placed: %b in %f, %f in return, 0; %b in %h, %o in return, 0;
//     %n in %q#0 as 1, %a2 in return, 0
// placed_plainly: %b in %f; %b in %h; %n in %q#0 as 1
