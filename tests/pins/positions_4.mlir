// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14, 15, 16, 17, 18]] -> [[5, 4], [11, 14, 15, 14, 15, 16, 17, 18], 14]

func.func @f(%a: tensor<8xi32>, %b: tensor<8xi32>) -> (tensor<2xi32>, tensor<8xi32>, i32) {
  %c0 = arith.constant 0 : index
  %d = tensor.expand_shape %a [[0, 1]] output_shape [4, 2] : tensor<8xi32> into tensor<4x2xi32>
  %e = arith.constant dense<5> : tensor<2x4xi32>
  %f = tensor.extract_slice %b[1] [6] [1] : tensor<8xi32> to tensor<6xi32>
  %g = tensor.extract_slice %e[1, 0] [1, 2] [1, 1] : tensor<2x4xi32> to tensor<2xi32>
  %h = tensor.extract_slice %g[0] [1] [1] : tensor<2xi32> to tensor<1xi32>
  %j = tensor.extract_slice %d[1, 0] [1, 2] [1, 1] : tensor<4x2xi32> to tensor<2xi32>
  %l = tensor.extract_slice %f[1] [4] [1] : tensor<6xi32> to tensor<4xi32>
  %m = tensor.expand_shape %l [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %n = tensor.insert_slice %h into %j[0] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %o = tensor.collapse_shape %m [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %q = tensor.insert_slice %o into %b[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %r = tensor.extract_slice %q[3] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %s = tensor.extract_slice %q[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %t = tensor.extract_slice %s[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %u = tensor.extract %r[%c0] : tensor<2xi32>
  %v = tensor.insert_slice %t into %q[1] [2] [1] : tensor<2xi32> into tensor<8xi32>
  return %n, %v, %u : tensor<2xi32>, tensor<8xi32>, i32
}

// ---- Written by support.pins ----
// Rows at most: 380 in analysis, 228 in storage
// last_write: %a, %d, %j -> %a; %b, %f, %l, %m, %o -> %b; %e, %g, %h -> %e; %n -> %n;
//     %q, %r, %s, %t -> %q; %v -> %v
// in_place: %a in %d; %b in %f; %e in %g; %g in %h; %d in %j; %f in %l; %l in %m; %h in %n;
//     %j in %n; %m in %o; %o in %q; %b in %q; %q in %r; %q in %s; %s in %t; %r in extract;
//     %t in %v; %q in %v; %n in return; %v in return
// alias_set: %a, %d, %j, %n -> %a; %b, %f, %l, %m, %o, %q, %r, %s, %t, %v -> %b; %e, %g, %h -> %e
// equivalent: %a, %d -> %a; %b, %q, %v -> %b; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j, %n -> %j;
//     %l, %m, %o -> %l; %r -> %r; %s -> %s; %t -> %t
// wish: %h in %n, "move", %j in %n; %o in %q, "move", %b in %q; %t in %v, "move", %q in %v
// guest: %h in %n, op %n, end of op %n, %h, %e; %o in %q, op %q, end of op %q, %o, %b;
//     %t in %v, op %v, end of op %v, %t, %b
// blocked: %h in %n, "existing", %e; %h in %n, "part", %g in %h; %o in %q, "existing", %b;
//     %o in %q, "part", %f in %l; %o in %q, "returned", %v in return; %t in %v, "existing", %b;
//     %t in %v, "part", %s in %t; %t in %v, "returned", %v in return
// copy: %h in %n, %o in %q, %t in %v -> "move"
