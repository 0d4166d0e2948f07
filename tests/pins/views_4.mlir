// OPTIONS: bufferize-function-boundaries
// CAPS: transposed=1
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [[21, 22, 23, 24], [25, 26, 27, 28], [29, 30, 31, 32], [33, 34, 35, 36]], [31, 32, 33, 34]] -> [[[1, 2], [3, 4]]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>, %d: tensor<?x?xi32>, %e: tensor<?xi32>) -> tensor<2x2xi32> {
  %c4 = arith.constant 4 : index
  %f = tensor.empty(%c4, %c4) : tensor<?x?xi32>
  %g = linalg.transpose ins(%b : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  %h = tensor.empty() : tensor<1xi32>
  %j = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (-d0 + 1, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%g : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) {
  ^bb0(%l: i32, %m: i32):
    linalg.yield %m : i32
  } -> tensor<2x2xi32>
  %n = tensor.cast %e : tensor<?xi32> to tensor<4xi32>
  %o = tensor.insert_slice %h into %n[1] [1] [1] : tensor<1xi32> into tensor<4xi32>
  %q = linalg.transpose ins(%d : tensor<?x?xi32>) outs(%f : tensor<?x?xi32>) permutation = [1, 0]
  %r = tensor.cast %q : tensor<?x?xi32> to tensor<4x?xi32>
  return %j : tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 261 in analysis, 150 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %n -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %o -> %o; %q, %r -> %q
// raw_conflict: %a, %a in %g, %a in %j
// copy_conflict: %a in %g, %a, %a in %g, %a in %j
// copy_reason: %a in %g -> "conflict"
// out_of_place: %a in %g
// in_place: %b in %g; %g in %j; %a in %j; %e in %n; %h in %o; %n in %o; %d in %q; %f in %q;
//     %q in %r; %j in return
// alias_set: %a, %j -> %a; %b -> %b; %d -> %d; %e, %n, %o -> %e; %f, %q, %r -> %f; %g -> %g;
//     %h -> %h
// equivalent: %a, %j -> %a; %b -> %b; %d -> %d; %e, %n, %o -> %e; %f, %q, %r -> %f; %g -> %g;
//     %h -> %h
// value_unbuffered: %f
// use_allocates: %a in %g; %f in %q
// transpose_viewed: %f in %q -> %d in %q
// wish: %h in %o, "move", %n in %o
// guest: %h in %o, op %o, end of op %o, %h, %h
// blocked: %h in %o, "late", end of op %n
// copy: %h in %o -> "move"
// lifetime: %a in %g, block 0 of func, op %g, %g in %j; %h, block 0 of func, op %h, %h in %o
// site_kind: %a in %g, "tensor<2x2xi32>", 0, ""; %h, "tensor<1xi32>", 0, ""
