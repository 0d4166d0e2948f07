// OPTIONS: bufferize-function-boundaries allow-unknown-ops optimize-for=memory
// DENY: arith.constant
// CALL: [[1, 2], 1, [11, 12, 13, 14]] -> [[[1, 2], [1, 2]], [11, 12, 13, 14]]
// CALL: [[1, 2], 0, [11, 12, 13, 14]] -> [[[1, 2], [1, 2]], [11, 12, 13, 14]]

func.func @f(%a: tensor<2xi32>, %b: i1, %d: tensor<4xi32>) -> (tensor<2x2xi32>, tensor<4xi32>) {
  %e = bufferization.alloc_tensor() copy(%d) {memory_space = 1 : i64} : tensor<4xi32>
  %f = arith.constant dense<5> : tensor<2x2xi32>
  %g = tensor.extract_slice %e[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %h = linalg.broadcast ins(%a : tensor<2xi32>) outs(%f : tensor<2x2xi32>) dimensions = [0]
  %j = scf.execute_region -> tensor<4xi32> {
    %l = tensor.insert_slice %g into %e[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
    scf.yield %l : tensor<4xi32>
  }
  %m = tensor.insert_slice %g into %j[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %n = tensor.pad %m low[2] high[2] {
  ^bb0(%o: index):
    %q = arith.index_cast %o : index to i32
    tensor.yield %q : i32
  } : tensor<4xi32> to tensor<8xi32>
  %r = scf.if %b -> (tensor<2x2xi32>) {
    scf.yield %h : tensor<2x2xi32>
  } else {
    scf.yield %h : tensor<2x2xi32>
  }
  return %r, %m : tensor<2x2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 436 in analysis, 255 in storage
// last_write: %a -> %a; %d -> %d; %e, %g -> %e; %f -> %f; %h, %r -> %h; %j, %l -> %l; %m -> %m;
//     %n -> %n
// raw_conflict: %e, %e in %l, %g in %m; %e, %j in %m, %g in %m
// copy_conflict: %e in %g, %e, %e in %l, %g in %m; %g in %m, %e, %j in %m, %g in %m
// copy_reason: %e in %g, %g in %m -> "conflict"; %f in %h -> "read-only"
// out_of_place: %e in %g; %f in %h; %g in %m
// in_place: %d in %e; %a in %h; %g in %l; %e in %l; %l in yield 1; %j in %m; %m in %n;
//     %h in yield 2; %h in yield 3; %r in return; %m in return
// alias_set: %a -> %a; %d -> %d; %e, %j, %l, %m -> %e; %f -> %f; %g -> %g; %h, %r -> %h; %n -> %n
// equivalent: %a -> %a; %d -> %d; %e, %j, %l, %m -> %e; %f -> %f; %g -> %g; %h, %r -> %h; %n -> %n
// use_initialized: %e in %g; %g in %m
// use_allocates: %e in %g; %f in %h; %g in %m
// site_fresh: %e; %e in %g
// value_space: %a, %d, %n -> ""; %e, %g, %j, %l, %m -> "1 : i64"
// wish: %g in %l, "move", %e in %l; %g in %m, "move", %j in %m; %m in %n, "embed", %n
// guest: %g in %l, op %l, end of op %l, %g, %e in %g; %g in %m, op %m, end of op %m, %g, %g in %m;
//     %m in %n, op %n, end of op %n, %m, %e
// blocked: %g in %l, "block", %e in %g; %g in %l, "fresh", %e in %g; %g in %l, "needed", %g in %m;
//     %g in %m, "overlap", 0; %m in %n, "fresh", %e; %m in %n, "needed", %m in return;
//     %m in %n, "padding", 0; %m in %n, "returned", %m in return; %m in %n, "space", %e
// use_copied: %e in %g; %g in %m
// copy: %d in %e, %g in %l, %g in %m, %m in %n -> "move"; %e in %g, %g in %m -> "operand"
// first_escapes: %e; %f in %h
// lifetime: %e, block 0 of func, op %e, %m in return; %e in %g, block 0 of func, op %g, %g in %m;
//     %f in %h, block 0 of func, op %h, %r in return; %g in %m, block 0 of func, op %m, %g in %m;
//     %n, block 0 of func, op %n, %n
// site_kind: %e, "tensor<4xi32>", 0, "1 : i64"; %e in %g, "tensor<2xi32>", 0, "1 : i64";
//     %g in %m, "tensor<2xi32>", 0, "1 : i64"; %n, "tensor<8xi32>", 0, ""
