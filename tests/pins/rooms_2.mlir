// OPTIONS: bufferize-function-boundaries allow-unknown-ops function-boundary-type-conversion=identity-layout-map
// DENY: linalg.fill
// CALL: [[1, 2, 3, 4], [11], [21, 22, 23, 24], [[31, 32], [33, 34], [35, 36]]] -> [[[22, 24], [26, 28], [35, 36]], [[1, 2, 3, 4]], [22, 24, 26, 28]]

func.func @f(%a: tensor<4xi32>, %b: tensor<1xi32>, %d: tensor<4xi32> {jax.buffer_donor = true}, %e: tensor<3x2xi32>) -> (tensor<3x2xi32>, tensor<1x4xi32>, tensor<4xi32>) {
  %c2 = arith.constant 2 : index
  %k7 = arith.constant 7 : i32
  %f = linalg.add ins(%a, %d : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
  %g = tensor.empty(%c2) : tensor<2x?xi32>
  %h = tensor.empty() : tensor<4xi32>
  %j = tensor.expand_shape %a [[0, 1]] output_shape [1, 4] : tensor<4xi32> into tensor<1x4xi32>
  %l = linalg.fill ins(%k7 : i32) outs(%g : tensor<2x?xi32>) -> tensor<2x?xi32>
  %m = tensor.collapse_shape %l [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  %n = tensor.expand_shape %f [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %o = tensor.insert_slice %n into %e[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<3x2xi32>
  %q = linalg.add ins(%a, %d : tensor<4xi32>, tensor<4xi32>) outs(%h : tensor<4xi32>) -> tensor<4xi32>
  %r = tensor.cast %m : tensor<?xi32> to tensor<4xi32>
  %s = tensor.insert_slice %b into %r[0] [1] [2] : tensor<1xi32> into tensor<4xi32>
  %t = tensor.expand_shape %q [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %u = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  return %o, %j, %u : tensor<3x2xi32>, tensor<1x4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 366 in analysis, 273 in storage
// last_write: %a, %j -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %n -> %f; %g -> %g; %h -> %h;
//     %l, %m, %r -> %l; %o -> %o; %q, %t, %u -> %q; %s -> %s
// raw_conflict: %a, %a in %f as 2, %j in return
// copy_conflict: %a in %f as 2, %a, %a in %f as 2, %j in return
// copy_reason: %a in %f as 2 -> "conflict"; %r in %s -> "read-only"
// out_of_place: %a in %f as 2; %r in %s
// in_place: %a in %f as 0; %d in %f; %a in %j; %g in %l; %l in %m; %f in %n; %n in %o; %e in %o;
//     %a in %q; %d in %q; %h in %q; %m in %r; %b in %s; %q in %t; %t in %u; %o in return;
//     %j in return; %u in return
// alias_set: %a, %j -> %a; %b -> %b; %d -> %d; %e, %o -> %e; %f, %n -> %f; %g, %l, %m, %r -> %g;
//     %h, %q, %t, %u -> %h; %s -> %s
// equivalent: %a, %j -> %a; %b -> %b; %d -> %d; %e, %o -> %e; %f, %n -> %f; %g -> %g;
//     %h, %q, %t, %u -> %h; %l, %m, %r -> %l; %s -> %s
// use_initialized: %r in %s
// value_unbuffered: %h
// use_allocates: %a in %f as 2; %h in %q; %r in %s
// wish: %n in %o, "move", %e in %o; %b in %s, "move", %r in %s
// guest: %n in %o, op %o, end of op %o, %n, %a in %f as 2; %b in %s, op %s, end of op %s, %b, %b
// blocked: %b in %s, "existing", %b
// guest_place: %a in %f as 2, %n in %o, "move", %e in %o, 1
// use_copied: %r in %s
// copy: %b in %s -> "move"; %r in %s -> "operand"
// site_takes: %h in %q -> %d in %q
// first_escapes: %g; %h in %q
// lifetime: %g, block 0 of func, op %g, %r in %s; %r in %s, block 0 of func, op %s, %r in %s
// site_kind: %g, "tensor<2x?xi32>", 1, ""; %r in %s, "tensor<4xi32>", 0, ""
// site_placed: %a in %f as 2, %n in %o, %e
// site_overwrites: %h in %q -> %d in %q
