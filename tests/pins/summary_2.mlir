// OPTIONS: bufferize-function-boundaries
// CALL: [[[1, 2]], [[11, 12], [13, 14]], [21, 22, 23, 24, 25, 26, 27, 28]] -> [[21, 22, 23, 24, 1, 2, 1, 2], [[5, 5, 5, 5], [22, 24, 26, 28]], [[-10, -11], [-11, -12]]]

func.func private @h(%a: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %b = linalg.transpose ins(%a : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  return %b : tensor<2x2xi32>
}
func.func @f(%d: tensor<1x2xi32>, %e: tensor<2x2xi32>, %f: tensor<8xi32>) -> (tensor<8xi32>, tensor<2x4xi32>, tensor<2x2xi32>) {
  %k2 = arith.constant 2 : i32
  %g = arith.constant dense<5> : tensor<2x4xi32>
  %h = tensor.concat dim(0) %d, %d : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<2x2xi32>
  %j = call @h(%h) : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %l = arith.constant dense<7> : tensor<2x2xi32>
  %m = linalg.add ins(%e, %e : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %n = tensor.collapse_shape %m [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %o = tensor.expand_shape %n [[0, 1]] output_shape [1, 4] : tensor<4xi32> into tensor<1x4xi32>
  %q = tensor.collapse_shape %h [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %r = tensor.insert_slice %o into %g[1, 0] [1, 4] [1, 1] : tensor<1x4xi32> into tensor<2x4xi32>
  %s = linalg.fill ins(%k2 : i32) outs(%j : tensor<2x2xi32>) -> tensor<2x2xi32>
  %t = tensor.insert_slice %q into %f[4] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %u = linalg.transpose ins(%s : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  %v = linalg.sub ins(%j, %e : tensor<2x2xi32>, tensor<2x2xi32>) outs(%l : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %t, %r, %v : tensor<8xi32>, tensor<2x4xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 446 in analysis, 350 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h, %q -> %h; %j -> %j;
//     %l -> %l; %m, %n, %o -> %m; %r -> %r; %s -> %s; %t -> %t; %u -> %u; %v -> %v
// raw_conflict: %a, %a in %b as 1, %a in %b as 0; %e, %e in %m as 2, %e in %v;
//     %e, %e in %u, %e in %v; %j, %j in %s, %j in %v
// copy_conflict: %a in %b as 1, %a, %a in %b as 1, %a in %b as 0;
//     %e in %m as 2, %e, %e in %m as 2, %e in %v; %j in %s, %j, %j in %s, %j in %v;
//     %e in %u, %e, %e in %u, %e in %v
// copy_reason: %a in %b as 1, %e in %m as 2, %j in %s, %e in %u -> "conflict";
//     %g in %r, %l in %v -> "read-only"
// out_of_place: %a in %b as 1; %e in %m as 2; %g in %r; %j in %s; %e in %u; %l in %v
// in_place: %a in %b as 0; %b in return 1; %d in %h as 0; %d in %h as 1; %h in %j; %e in %m as 0;
//     %e in %m as 1; %m in %n; %n in %o; %h in %q; %o in %r; %q in %t; %f in %t; %s in %u;
//     %j in %v; %e in %v; %t in return 2; %r in return 2; %v in return 2
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %t -> %f; %g -> %g; %h, %q -> %h;
//     %j -> %j; %l -> %l; %m, %n, %o -> %m; %r -> %r; %s -> %s; %u -> %u; %v -> %v
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %t -> %f; %g -> %g; %h, %q -> %h;
//     %j -> %j; %l -> %l; %m, %n, %o -> %m; %r -> %r; %s -> %s; %u -> %u; %v -> %v
// use_initialized: %g in %r
// use_refilled: %g in %r -> %g
// value_unbuffered: %g
// use_allocates: %a in %b as 1; %e in %m as 2; %g in %r; %j in %s; %e in %u; %l in %v
// wish: %d in %h as 0, "embed", %h; %d in %h as 1, "embed", %h; %o in %r, "move", %g in %r;
//     %q in %t, "move", %f in %t
// guest: %d in %h as 0, op %h, end of op %h, %d, %d; %d in %h as 1, op %h, end of op %h, %d, %d;
//     %o in %r, op %r, end of op %r, %o, %e in %m as 2; %q in %t, op %t, end of op %t, %q, %h
// blocked: %d in %h as 0, "existing", %d; %d in %h as 1, "existing", %d
// guest_place: %h, %q in %t, "move", %f in %t, 1; %e in %m as 2, %o in %r, "move", %g in %r, 1
// place_view: %h in %q -> %q in %t
// copy: %d in %h as 0, %d in %h as 1 -> "move"
// first_escapes: %a in %b as 1; %g in %r; %l in %v
// lifetime: %a in %b as 1, block 0 of func 1, op %b, %b in return 1;
//     %g in %r, block 0 of func 2, op %m, %r in return 2;
//     %j in %s, block 0 of func 2, op %s, %s in %u; %e in %u, block 0 of func 2, op %u, %e in %u;
//     %l in %v, block 0 of func 2, op %v, %v in return 2
// site_kind: %a in %b as 1, "tensor<2x2xi32>", 0, ""; %g in %r, "tensor<2x4xi32>", 0, "";
//     %j in %s, "tensor<2x2xi32>", 0, ""; %e in %u, "tensor<2x2xi32>", 0, "";
//     %l in %v, "tensor<2x2xi32>", 0, ""
// site_placed: %h, %q in %t, %f; %e in %m as 2, %o in %r, %g in %r
// site_reuses: %l in %v -> %e in %u
