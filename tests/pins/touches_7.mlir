// OPTIONS: bufferize-function-boundaries no-analysis-func-filter=f optimize-for=memory out-params
// CALL: [[1, 2, 3, 4], [11, 12], [[21, 22], [23, 24]], [[31, 32]]] -> [[1, 2, 3, 4], [[22, 22], [24, 24]], [[0, 0], [0, 0]]]

func.func private @h(%a: tensor<2x2xi32>) -> tensor<2x2xi32> {
  return %a : tensor<2x2xi32>
}
func.func @f(%b: tensor<4xi32>, %d: tensor<2xi32>, %e: tensor<2x2xi32>, %f: tensor<1x2xi32>) -> (tensor<4xi32>, tensor<2x2xi32>, tensor<2x2xi32>) {
  cf.br ^bb1(%f, %f : tensor<1x2xi32>, tensor<1x2xi32>)
^bb1(%g: tensor<1x2xi32>, %h: tensor<1x2xi32>):
  %j = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%b : tensor<4xi32>) outs(%b : tensor<4xi32>) {
  ^bb0(%l: i32, %m: i32):
    %n = tensor.cast %b : tensor<4xi32> to tensor<?xi32>
    linalg.yield %l : i32
  } -> tensor<4xi32>
  %o = linalg.add ins(%d, %d : tensor<2xi32>, tensor<2xi32>) outs(%d : tensor<2xi32>) -> tensor<2xi32>
  %q = bufferization.materialize_in_destination %j in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.expand_shape %o [[0, 1]] output_shape [2, 1] : tensor<2xi32> into tensor<2x1xi32>
  %s = tensor.concat dim(1) %r, %r : (tensor<2x1xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  %t = call @h(%e) : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %u = linalg.transpose ins(%t : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  %v = linalg.sub ins(%u, %u : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %q, %s, %v : tensor<4xi32>, tensor<2x2xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 522 in analysis, 354 in storage
// last_write: %a -> %a; %b, %n -> %b; %d -> %d; %e -> %e; %f, %g, %h -> %f; %j -> %j; %o, %r -> %o;
//     %q -> %q; %s -> %s; %t -> %t; %u -> %u; %v -> %v
// use_unanalyzed: %b in %j as 1; %d in %o as 2; %e in %u; %e in %v
// copy_reason: %b in %j as 1, %d in %o as 2, %e in %u, %e in %v -> "no analysis"
// out_of_place: %b in %j as 1; %d in %o as 2; %e in %u; %e in %v
// in_place: %a in return 1; %f in br as 0; %f in br as 1; %b in %j as 0; %b in %n; %d in %o as 0;
//     %d in %o as 1; %j in %q; %b in %q; %o in %r; %r in %s as 0; %r in %s as 1; %e in %t;
//     %t in %u; %u in %v as 0; %u in %v as 1; %q in return 2; %s in return 2; %v in return 2
// alias_set: %a -> %a; %b, %n, %q -> %b; %d -> %d; %e, %t -> %e; %f, %g, %h -> %f; %j -> %j;
//     %o, %r -> %o; %s -> %s; %u -> %u; %v -> %v
// equivalent: %a -> %a; %b, %n, %q -> %b; %d -> %d; %e, %t -> %e; %f, %g, %h -> %f; %j -> %j;
//     %o, %r -> %o; %s -> %s; %u -> %u; %v -> %v
// use_parallel: %b in %n -> op %j
// use_allocates: %b in %j as 1; %d in %o as 2; %e in %u; %e in %v
// wish: %j in %q, "move", %b in %q; %r in %s as 0, "embed", %s; %r in %s as 1, "embed", %s;
//     %u in %v as 0, "overwrite", %e in %v; %u in %v as 1, "overwrite", %e in %v;
//     %q in return 2, "target", 0; %s in return 2, "target", 0; %v in return 2, "target", 0
// guest: %j in %q, op %q, end of op %q, %j, %b in %j as 1;
//     %r in %s as 0, op %s, end of op %s, %r, %d in %o as 2;
//     %r in %s as 1, op %s, end of op %s, %r, %d in %o as 2;
//     %u in %v as 0, op %v, end of op %v, %u, %e in %u;
//     %u in %v as 1, op %v, end of op %v, %u, %e in %u;
//     %q in return 2, return 2, end of return 2, %q, %b;
//     %s in return 2, return 2, end of return 2, %s, %s;
//     %v in return 2, return 2, end of return 2, %v, %e in %v
// blocked: %j in %q, "busy", %b in %j as 0; %r in %s as 1, "elsewhere", %r in %s as 0;
//     %u in %v as 1, "elsewhere", %u in %v as 0; %q in return 2, "existing", %b
// guest_place: %d in %o as 2, %r in %s as 0, "embed", %s, 1; %s, %s in return 2, "target", 0, 0;
//     %e in %u, %u in %v as 0, "overwrite", %e in %v, 0; %e in %v, %v in return 2, "target", 0, 0
// copy: %j in %q, %r in %s as 1, %q in return 2 -> "move"
// return_turn: %q in return 2, %s in return 2, %v in return 2 -> 0
// lifetime: %b in %j as 1, block 1 of func 2, op %j, %j in %q
// site_kind: %b in %j as 1, "tensor<4xi32>", 0, ""
// site_placed: %d in %o as 2, %r in %s as 0, %s; %s, %s in return 2, 0; %e in %v, %v in return 2, 0
// site_overwrites: %e in %v -> %u in %v as 0
// placed_plainly: %s; %e in %v
