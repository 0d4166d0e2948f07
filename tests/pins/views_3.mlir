// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14], [21, 22], [[31, 32], [33, 34]]] -> [[21, 22], [11, 12, 13, 14], [[21, 22], [21, 22]], [21, 22], [[27, 28], [29, 30]]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<4xi32>, %d: tensor<2xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, tf.aliasing_output = 3 : i64}, %e: tensor<2x2xi32>) -> (tensor<2xi32>, tensor<4xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2x2xi32>) {
  %k4 = arith.constant 4 : i32
  %f = tensor.extract_slice %a[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %g = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  cf.br ^bb1(%f : tensor<2xi32>)
^bb1(%h: tensor<2xi32>):
  %j = linalg.fill ins(%k4 : i32) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %l = linalg.transpose ins(%j : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  %m = linalg.transpose ins(%g : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  %n = linalg.broadcast ins(%d : tensor<2xi32>) outs(%e : tensor<2x2xi32>) dimensions = [0]
  %o = linalg.sub ins(%e, %l : tensor<2x2xi32>, tensor<2x2xi32>) outs(%n : tensor<2x2xi32>) -> tensor<2x2xi32>
  %q = tensor.collapse_shape %m [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  return %d, %b, %n, %d, %o : tensor<2xi32>, tensor<4xi32>, tensor<2x2xi32>, tensor<2xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 386 in analysis, 239 in storage
// last_write: %a, %f, %h -> %a; %b -> %b; %d -> %d; %e -> %e; %g -> %g; %j -> %j; %l -> %l;
//     %m, %q -> %m; %n -> %n; %o -> %o
// raw_conflict: %e, %e in %g, %e in %o; %e, %e in %j, %e in %o; %e, %e in %l, %e in %o;
//     %e, %e in %m, %e in %o; %e, %e in %n, %e in %o; %n, %n in %o, %n in return
// copy_conflict: %e in %g, %e, %e in %g, %e in %o; %e in %j, %e, %e in %j, %e in %o;
//     %e in %l, %e, %e in %l, %e in %o; %e in %m, %e, %e in %m, %e in %o;
//     %e in %n, %e, %e in %n, %e in %o; %n in %o, %n, %n in %o, %n in return
// copy_reason: %e in %g, %e in %j, %e in %l, %e in %m, %e in %n, %n in %o -> "conflict"
// out_of_place: %e in %g; %e in %j; %e in %l; %e in %m; %e in %n; %n in %o
// in_place: %a in %f; %a in %g; %f in br; %j in %l; %g in %m; %d in %n; %e in %o; %l in %o;
//     %m in %q; %d in return as 0; %b in return; %n in return; %d in return as 3; %o in return
// alias_set: %a, %f, %h -> %a; %b -> %b; %d -> %d; %e -> %e; %g -> %g; %j -> %j; %l -> %l;
//     %m, %q -> %m; %n -> %n; %o -> %o
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %h -> %f; %g -> %g; %j -> %j; %l -> %l;
//     %m, %q -> %m; %n -> %n; %o -> %o
// use_allocates: %e in %g; %e in %j; %e in %l; %e in %m; %e in %n; %n in %o
// transpose_viewed: %e in %l -> %j in %l
// wish: %l in %o, "overwrite", %n in %o; %d in return as 3, "target", %d
// guest: %l in %o, op %o, end of op %o, %l, %e in %j;
//     %d in return as 3, return, end of return, %d, %d
// blocked: %l in %o, "input", %l in %o; %l in %o, "part", %j in %l;
//     %d in return as 3, "existing", %d; %d in return as 3, "returned", %d in return as 0
// return_turn: %d in return as 3 -> 0
// first_escapes: %e in %g; %e in %n; %n in %o
// lifetime: %e in %g, block 0 of func, op %g, %g in %m; %e in %j, block 1 of func, op %j, %l in %o;
//     %e in %m, block 1 of func, op %m, %m in %q; %e in %n, block 1 of func, op %n, %n in return;
//     %n in %o, block 1 of func, op %o, %o in return
// site_kind: %e in %g, "tensor<2x2xi32>", 0, ""; %e in %j, "tensor<2x2xi32>", 0, "";
//     %e in %m, "tensor<2x2xi32>", 0, ""; %e in %n, "tensor<2x2xi32>", 0, "";
//     %n in %o, "tensor<2x2xi32>", 0, ""
