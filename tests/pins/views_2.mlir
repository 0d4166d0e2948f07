// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CALL: [[[1, 2], [3, 4]], [11, 12], [21, 22, 23, 24]] -> [[[1, 2], [3, 4]], [[1, 2], [3, 4]]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<2xi32>, %d: tensor<4xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %e = arith.constant true
  %f = arith.constant dense<6> : tensor<2x2xi32>
  %g:2 = scf.for %h = %c0 to %c2 step %c1 iter_args(%j = %f, %l = %f) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
    %m = tensor.extract_slice %a[%h, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
    %n = tensor.insert_slice %m into %j[%h, 0] [1, 2] [1, 1] : tensor<1x2xi32> into tensor<2x2xi32>
    scf.yield %n, %a : tensor<2x2xi32>, tensor<2x2xi32>
  }
  cf.cond_br %e, ^bb1, ^bb2
^bb1:
  %o = arith.constant dense<6> : tensor<4xi32>
  %q = linalg.add ins(%d, %d : tensor<4xi32>, tensor<4xi32>) outs(%o : tensor<4xi32>) -> tensor<4xi32>
  cf.br ^bb2
^bb2:
  %r = linalg.broadcast ins(%b : tensor<2xi32>) outs(%f : tensor<2x2xi32>) dimensions = [0]
  %s = bufferization.materialize_in_destination %a in %r : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  return %s, %g#1 : tensor<2x2xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 556 in analysis, 218 in storage
// last_write: %a, %g#1, %l, %m -> %a; %b -> %b; %d -> %d; %f, %j, %l -> %f; %g#0, %j, %n -> %n;
//     %o -> %o; %q -> %q; %r -> %r; %s -> %s
// raw_conflict: %a, %f in %g#0 as 3, %f in %g#0 as 3; %a, %f in %g#0 as 3, %a in yield;
//     %a, %f in %g#0 as 3, %a in %s
// copy_conflict: %f in %g#0 as 3, %a, %f in %g#0 as 3, %f in %g#0 as 3;
//     %f in %g#0 as 3, %a, %f in %g#0 as 3, %a in yield;
//     %f in %g#0 as 3, %a, %f in %g#0 as 3, %a in %s
// copy_reason: %f in %g#0 as 3 -> "conflict"; %o in %q, %f in %r -> "read-only"
// out_of_place: %f in %g#0 as 3; %o in %q; %f in %r
// in_place: %f in %g#0 as 4; %a in %m; %m in %n; %j in %n; %n in yield; %a in yield; %d in %q as 0;
//     %d in %q as 1; %b in %r; %a in %s; %r in %s; %s in return; %g#1 in return
// alias_set: %a, %f, %g#1, %l -> %a; %b -> %b; %d -> %d; %g#0, %j, %m, %n -> %g#0; %o -> %o;
//     %q -> %q; %r, %s -> %r
// equivalent: %a -> %a; %b -> %b; %d -> %d; %f -> %f; %g#0 -> %g#0; %g#1 -> %g#1; %j, %n -> %j;
//     %l -> %l; %m -> %m; %o -> %o; %q -> %q; %r, %s -> %r
// use_initialized: %f in %g#0 as 3
// use_allocates: %f in %g#0 as 3; %o in %q; %f in %r
// wish: %m in %n, "move", %j in %n; %a in %s, "move", %r in %s
// guest: %m in %n, op %n, end of op %n, %m, %j; %a in %s, op %s, end of op %s, %a, %a
// blocked: %m in %n, "existing", %j; %m in %n, "part", %a in %m; %a in %s, "escapes", %a in yield;
//     %a in %s, "existing", %a
// use_copied: %f in %g#0 as 3
// copy: %f in %g#0 as 3 -> "operand"; %a in %s -> "move"
// first_escapes: %f in %r
// lifetime: %f in %g#0 as 3, block 0 of func, op %g#0, end of block 0 of op %g#0;
//     %o in %q, block 1 of func, op %q, %o in %q; %f in %r, block 2 of func, op %r, %s in return
// site_kind: %f in %g#0 as 3, "tensor<2x2xi32>", 0, ""; %o in %q, "tensor<4xi32>", 0, "";
//     %f in %r, "tensor<2x2xi32>", 0, ""
