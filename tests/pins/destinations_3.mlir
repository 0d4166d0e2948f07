// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], 2, [11, 12], [[21, 22], [23, 24]], [[31, 32, 33, 34], [35, 36, 37, 38], [39, 40, 41, 42], [43, 44, 45, 46]]] -> [[1, 32, 33, 4], [7, 12], [[21, 22], [23, 24]], [7, 7, 7, 7]]
// CALL: [[1, 2, 3, 4], 1, [11, 12], [[21, 22], [23, 24]], [[31, 32, 33, 34], [35, 36, 37, 38], [39, 40, 41, 42], [43, 44, 45, 46]]] -> [[1, 32, 33, 4], [7, 7], [[21, 22], [23, 24]], [7, 7, 7, 7]]

func.func private @h(%a: tensor<4xi32>) -> (memref<4xi32>, tensor<4xi32>) {
  %b = bufferization.to_buffer %a : tensor<4xi32> to memref<4xi32>
  return %b, %a : memref<4xi32>, tensor<4xi32>
}
func.func @f(%d: tensor<?xi32>, %e: index, %f: tensor<2xi32>, %g: tensor<2x2xi32>, %h: tensor<?x?xi32>) -> (tensor<?xi32>, tensor<2xi32>, tensor<2x2xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %j = tensor.collapse_shape %h [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %l = tensor.extract_slice %j[1] [2] [1] : tensor<?xi32> to tensor<2xi32>
  %m = tensor.empty() : tensor<4xi32>
  %n = linalg.fill ins(%k7 : i32) outs(%m : tensor<4xi32>) -> tensor<4xi32>
  %o = tensor.extract %n[%e] : tensor<4xi32>
  %q = tensor.insert_slice %f into %n[0] [2] [2] : tensor<2xi32> into tensor<4xi32>
  %r = tensor.extract_slice %q[0] [2] [%e] : tensor<4xi32> to tensor<2xi32>
  %s = tensor.insert_slice %l into %d[1] [2] [1] : tensor<2xi32> into tensor<?xi32>
  %t = tensor.insert %o into %r[%c0] : tensor<2xi32>
  %u:2 = call @h(%q) : (tensor<4xi32>) -> (memref<4xi32>, tensor<4xi32>)
  %v = linalg.fill ins(%o : i32) outs(%u#1 : tensor<4xi32>) -> tensor<4xi32>
  return %s, %t, %g, %v : tensor<?xi32>, tensor<2xi32>, tensor<2x2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 394 in analysis, 251 in storage
// last_write: %a -> %a; %d -> %d; %f -> %f; %g -> %g; %h, %j, %l -> %h; %m -> %m; %n -> %n;
//     %q, %r -> %q; %s -> %s; %t -> %t; %u#1 -> %u#1; %v -> %v
// use_exposes: %a in to_buffer; %q in %u#1
// raw_conflict: %a, %a in to_buffer, %a in return 1; %q, %r in %t, %q in %u#1
// copy_conflict: %a in to_buffer, %a, %a in to_buffer, %a in return 1;
//     %r in %t, %q, %r in %t, %q in %u#1
// copy_reason: %a in to_buffer, %r in %t -> "conflict"; %r in %t, %u#1 in %v -> "read-only"
// out_of_place: %a in to_buffer; %r in %t; %u#1 in %v
// in_place: %a in return 1; %h in %j; %j in %l; %m in %n; %n in extract; %f in %q; %n in %q;
//     %q in %r; %l in %s; %d in %s; %q in %u#1; %s in return 2; %t in return 2; %g in return 2;
//     %v in return 2
// alias_set: %a -> %a; %d, %s -> %d; %f -> %f; %g -> %g; %h, %j, %l -> %h;
//     %m, %n, %q, %r, %u#1 -> %m; %t -> %t; %v -> %v
// equivalent: %a -> %a; %d, %s -> %d; %f -> %f; %g -> %g; %h, %j -> %h; %l -> %l;
//     %m, %n, %q, %u#1 -> %m; %r -> %r; %t -> %t; %v -> %v
// use_initialized: %a in to_buffer; %r in %t
// value_unbuffered: %m
// use_allocates: %a in to_buffer; %m in %n; %r in %t; %u#1 in %v
// wish: %f in %q, "move", %n in %q; %l in %s, "move", %d in %s
// guest: %f in %q, op %q, end of op %q, %f, %f; %l in %s, op %s, end of op %s, %l, %h
// blocked: %f in %q, "existing", %f; %l in %s, "existing", %h; %l in %s, "part", %j in %l
// use_copied: %a in to_buffer; %r in %t
// copy: %a in to_buffer, %r in %t -> "operand"; %f in %q, %l in %s -> "move"
// first_escapes: %a in to_buffer; %m in %n; %r in %t; %u#1 in %v
// lifetime: %a in to_buffer, block 0 of func 1, to_buffer, %a in to_buffer;
//     %m in %n, block 0 of func 2, op %n, %q in %u#1;
//     %r in %t, block 0 of func 2, op %t, %t in return 2;
//     %u#1 in %v, block 0 of func 2, op %v, %v in return 2
// site_kind: %a in to_buffer, "tensor<4xi32>", 0, ""; %m in %n, "tensor<4xi32>", 0, "";
//     %r in %t, "tensor<2xi32>", 0, ""; %u#1 in %v, "tensor<4xi32>", 0, ""
// site_destination: %m in %n -> %m
