// OPTIONS: bufferize-function-boundaries optimize-for=memory
// CAPS: windows=1
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]]] -> [[[1, 2], [3, 4]], [[7, 7], [7, 7]]]

func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %d = arith.constant false
  %e = tensor.extract_slice %a[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  cf.br ^bb1(%c0, %k7, %k7 : index, i32, i32)
^bb1(%f: index, %g: i32, %h: i32):
  cf.cond_br %d, ^bb1(%c0, %g, %h : index, i32, i32), ^bb2(%k7, %k7 : i32, i32)
^bb2(%j: i32, %l: i32):
  %m = tensor.insert %l into %e[%c0] : tensor<2xi32>
  %n = tensor.expand_shape %m [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %o = tensor.extract_slice %a[1, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
  %q = tensor.concat dim(0) %n, %o : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<2x2xi32>
  %r = linalg.transpose ins(%b : tensor<2x2xi32>) outs(%q : tensor<2x2xi32>) permutation = [1, 0]
  %s = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (-d0 + 1, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%r : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) {
  ^bb0(%t: i32, %u: i32):
    linalg.yield %l : i32
  } -> tensor<2x2xi32>
  return %a, %s : tensor<2x2xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 298 in analysis, 183 in storage
// last_write: %a, %e, %o -> %a; %b -> %b; %m, %n -> %m; %q -> %q; %r -> %r; %s -> %s
// raw_conflict: %a, %e in %m, %a in return; %a, %q in %r, %a in return; %a, %a in %s, %a in return
// copy_conflict: %e in %m, %a, %e in %m, %a in return; %q in %r, %a, %q in %r, %a in return;
//     %a in %s, %a, %a in %s, %a in return
// copy_reason: %e in %m, %q in %r, %a in %s -> "conflict"
// out_of_place: %e in %m; %q in %r; %a in %s
// in_place: %a in %e; %m in %n; %a in %o; %n in %q; %o in %q; %b in %r; %r in %s; %a in return;
//     %s in return
// alias_set: %a, %e, %m, %n, %o, %q -> %a; %b -> %b; %r -> %r; %s -> %s
// equivalent: %a -> %a; %b -> %b; %e -> %e; %m, %n -> %m; %o -> %o; %q -> %q; %r -> %r; %s -> %s
// use_initialized: %e in %m
// use_allocates: %e in %m; %q in %r; %a in %s
// transpose_viewed: %q in %r -> %b in %r
// wish: %n in %q, "embed", %q; %o in %q, "embed", %q
// guest: %n in %q, op %q, end of op %q, %n, %e in %m; %o in %q, op %q, end of op %q, %o, %a
// blocked: %o in %q, "existing", %a; %o in %q, "part", %a in %o; %o in %q, "returned", %a in return
// guest_place: %e in %m, %n in %q, "embed", %q, 1
// use_copied: %e in %m
// copy: %e in %m -> "operand"; %o in %q -> "move"
// first_escapes: %a in %s
// lifetime: %q, block 2 of func, op %m, %n in %q; %a in %s, block 2 of func, op %s, %s in return
// site_kind: %q, "tensor<2x2xi32>", 0, ""; %a in %s, "tensor<2x2xi32>", 0, ""
// site_placed: %e in %m, %n in %q, %q
// site_reuses: %a in %s -> %q
