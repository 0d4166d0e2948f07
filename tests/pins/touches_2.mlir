// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: tensor.empty
// CALL: [[1, 2, 3, 4]] -> [[2, 4, 6, 8]]

func.func @f(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}) -> tensor<4xi32> {
  %b = arith.constant dense<7> : tensor<2x2xi32>
  %d:2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%b : tensor<2x2xi32>) outs(%b, %b : tensor<2x2xi32>, tensor<2x2xi32>) {
  ^bb0(%e: i32, %f: i32, %g: i32):
    linalg.yield %e, %g : i32, i32
  } -> (tensor<2x2xi32>, tensor<2x2xi32>)
  %h = tensor.collapse_shape %d#1 [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %j = tensor.expand_shape %h [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %l = bufferization.alloc_tensor() : tensor<4xi32>
  %m = tensor.extract_slice %j[1, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %n = tensor.insert_slice %m into %j[1, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
  %o = linalg.add ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%l : tensor<4xi32>) -> tensor<4xi32>
  %q = tensor.insert_slice %m into %n[0, 0] [1, 2] [2, 1] : tensor<2xi32> into tensor<2x2xi32>
  %r = tensor.empty() : tensor<4xi32>
  %s:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%o, %h : tensor<4xi32>, tensor<4xi32>) outs(%r, %r : tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%t: i32, %u: i32, %v: i32, %w: i32):
    linalg.yield %t, %t : i32, i32
  } -> (tensor<4xi32>, tensor<4xi32>)
  return %s#0 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 375 in analysis, 294 in storage
// last_write: %a -> %a; %b -> %b; %d#0 -> %d#0; %d#1, %h, %j, %m -> %d#1; %l -> %l; %n -> %n;
//     %o -> %o; %q -> %q; %r -> %r; %s#0 -> %s#0; %s#1 -> %s#1
// raw_conflict: %d#1, %j in %n, %m in %q
// copy_conflict: %j in %m, %d#1, %j in %n, %m in %q
// copy_reason: %b in %d#0 as 1, %b in %d#0 as 2, %r in %s#0 as 2, %r in %s#0 as 3 -> "read-only";
//     %j in %m -> "conflict"
// out_of_place: %b in %d#0 as 1; %b in %d#0 as 2; %j in %m; %r in %s#0 as 2; %r in %s#0 as 3
// in_place: %b in %d#0 as 0; %d#1 in %h; %h in %j; %m in %n; %j in %n; %a in %o as 0;
//     %a in %o as 1; %l in %o; %m in %q; %n in %q; %o in %s#0; %h in %s#0; %s#0 in return
// alias_set: %a -> %a; %b -> %b; %d#0 -> %d#0; %d#1, %h, %j, %n, %q -> %d#1; %l, %o -> %l;
//     %m -> %m; %r -> %r; %s#0 -> %s#0; %s#1 -> %s#1
// equivalent: %a -> %a; %b -> %b; %d#0 -> %d#0; %d#1, %h, %j, %n, %q -> %d#1; %l, %o -> %l;
//     %m -> %m; %r -> %r; %s#0 -> %s#0; %s#1 -> %s#1
// use_initialized: %b in %d#0 as 2; %j in %m
// use_refilled: %b in %d#0 as 2 -> %b
// value_unbuffered: %l
// use_allocates: %b in %d#0 as 1; %b in %d#0 as 2; %j in %m; %l in %o; %r in %s#0 as 2;
//     %r in %s#0 as 3
// site_fresh: %l; %l in %o
// wish: %m in %n, "move", %j in %n; %m in %q, "move", %n in %q;
//     %o in %s#0, "overwrite", %r in %s#0 as 2; %h in %s#0, "overwrite", %r in %s#0 as 2
// guest: %m in %n, op %n, end of op %n, %m, %j in %m; %m in %q, op %q, end of op %q, %m, %j in %m;
//     %o in %s#0, op %s#0, end of op %s#0, %o, %l in %o;
//     %h in %s#0, op %s#0, end of op %s#0, %h, %b in %d#0 as 2
// blocked: %m in %n, "needed", %m in %q; %m in %q, "late", end of op %n;
//     %o in %s#0, "fresh", %l in %o
// use_copied: %j in %m
// copy: %j in %m -> "operand"; %m in %n, %m in %q -> "move"
// site_takes: %r in %s#0 as 2 -> %h in %s#0
// first_escapes: %b in %d#0 as 2
// lifetime: %b in %d#0 as 1, block 0 of func, op %d#0, %b in %d#0 as 1;
//     %b in %d#0 as 2, block 0 of func, op %d#0, %s#0 in return;
//     %j in %m, block 0 of func, op %m, %m in %q; %l in %o, block 0 of func, op %o, %o in %s#0;
//     %r in %s#0 as 3, block 0 of func, op %s#0, %r in %s#0 as 3
// site_kind: %b in %d#0 as 1, "tensor<2x2xi32>", 0, ""; %b in %d#0 as 2, "tensor<2x2xi32>", 0, "";
//     %j in %m, "tensor<2xi32>", 0, ""; %l in %o, "tensor<4xi32>", 0, "";
//     %r in %s#0 as 3, "tensor<4xi32>", 0, ""
// site_destination: %l in %o -> %l
// site_overwrites: %r in %s#0 as 2 -> %h in %s#0
