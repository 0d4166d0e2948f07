// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14]] -> [[2, 3], [11, 12, 13, 14]]

func.func @h(%a: tensor<4xi32>, %b: memref<4xi32>) {
  bufferization.materialize_in_destination %a in writable %b : (tensor<4xi32>, memref<4xi32>) -> ()
  return
}
func.func @f(%d: tensor<4xi32>, %e: tensor<4xi32>) -> (tensor<2xi32>, tensor<4xi8>) {
  %f = memref.alloc() : memref<4xi32>
  call @h(%d, %f) : (tensor<4xi32>, memref<4xi32>) -> ()
  %g = bufferization.to_tensor %f : memref<4xi32> to tensor<4xi32>
  %h = memref.alloc() : memref<4xi32>
  %j = tensor.extract_slice %g[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %l = memref.alloc() : memref<4xi32>
  %m = bufferization.to_tensor %l restrict writable : memref<4xi32> to tensor<4xi32>
  %n = bufferization.materialize_in_destination %d in %g : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %o = linalg.add ins(%m, %n : tensor<4xi32>, tensor<4xi32>) outs(%g : tensor<4xi32>) -> tensor<4xi32>
  bufferization.materialize_in_destination %o in restrict writable %h : (tensor<4xi32>, memref<4xi32>) -> ()
  %q = arith.constant dense<4> : tensor<4xi8>
  %r = linalg.copy ins(%e : tensor<4xi32>) outs(%q : tensor<4xi8>) -> tensor<4xi8>
  %s:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%r : tensor<4xi8>) outs(%r, %q : tensor<4xi8>, tensor<4xi8>) {
  ^bb0(%t: i8, %u: i8, %v: i8):
    linalg.yield %t, %u : i8, i8
  } -> (tensor<4xi8>, tensor<4xi8>)
  return %j, %s#1 : tensor<2xi32>, tensor<4xi8>
}

// ---- Written by support.pins ----
// Rows at most: 358 in analysis, 231 in storage
// last_write: %a -> %a; %d -> %d; %e -> %e; %g, %j -> %g; %m -> %m; %n -> %n; %o -> %o; %q -> %q;
//     %r -> %r; %s#0 -> %s#0; %s#1 -> %s#1
// raw_conflict: %g, %g in %n, %j in return; %g, %g in %o, %j in return
// copy_conflict: %g in %n, %g, %g in %n, %j in return; %g in %o, %g, %g in %o, %j in return
// copy_reason: %g in %n, %g in %o -> "conflict";
//     %g in %n, %g in %o, %q in %r, %q in %s#0 -> "read-only"
// out_of_place: %g in %n; %g in %o; %q in %r; %q in %s#0
// in_place: %a in materialize_in_destination 1; %d in call; %g in %j; %d in %n; %m in %o; %n in %o;
//     %o in materialize_in_destination 2; %e in %r; %r in %s#0 as 0; %r in %s#0 as 1; %j in return;
//     %s#1 in return
// alias_set: %a -> %a; %d -> %d; %e -> %e; %g, %j -> %g; %m -> %m; %n -> %n; %o -> %o; %q -> %q;
//     %r, %s#0 -> %r; %s#1 -> %s#1
// equivalent: %a -> %a; %d -> %d; %e -> %e; %g -> %g; %j -> %j; %m -> %m; %n -> %n; %o -> %o;
//     %q -> %q; %r, %s#0 -> %r; %s#1 -> %s#1
// use_allocates: %g in %n; %g in %o; %q in %r; %q in %s#0
// wish: %a in materialize_in_destination 1, "target", 0; %d in %n, "move", %g in %n;
//     %n in %o, "overwrite", %g in %o; %o in materialize_in_destination 2, "target", 0;
//     %r in %s#0 as 0, "overwrite", %q in %s#0
// guest: %a in materialize_in_destination 1, materialize_in_destination 1,
//     end of materialize_in_destination 1, %a, %a; %d in %n, op %n, end of op %n, %d, %d;
//     %n in %o, op %o, end of op %o, %n, %g in %n; %o in materialize_in_destination 2,
//     materialize_in_destination 2, end of materialize_in_destination 2, %o, %g in %o;
//     %r in %s#0 as 0, op %s#0, end of op %s#0, %r, %q in %r
// blocked: %a in materialize_in_destination 1, "existing", %a;
//     %a in materialize_in_destination 1, "memref", 0; %d in %n, "existing", %d;
//     %r in %s#0 as 0, "input", %r in %s#0 as 1
// guest_place: %g in %n, %n in %o, "overwrite", %g in %o, 0;
//     %g in %o, %o in materialize_in_destination 2, "target", 0, 0
// copy: %a in materialize_in_destination 1, %d in %n -> "move"
// first_escapes: %q in %s#0
// lifetime: %q in %r, block 0 of func 2, op %r, %r in %s#0 as 1;
//     %q in %s#0, block 0 of func 2, op %s#0, %s#1 in return
// site_kind: %q in %r, "tensor<4xi8>", 0, ""; %q in %s#0, "tensor<4xi8>", 0, ""
// site_placed: %g in %o, %o in materialize_in_destination 2, 0
// site_overwrites: %g in %o -> %n in %o
// placed_plainly: %g in %o
