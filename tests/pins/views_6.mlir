// OPTIONS: allow-unknown-ops optimize-for=memory
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [[21, 22, 23, 24], [25, 26, 27, 28]], [31, 32], [[41, 42], [43, 44]], 1] -> [[[3, 8], [7, 13]], [[3, 3, 3, 3], [3, 3, 3, 3]], [[31, 32], [31, 32]]]
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14]], [[21, 22, 23, 24], [25, 26, 27, 28]], [31, 32], [[41, 42], [43, 44]], 0] -> [[[3, 8], [7, 13]], [[3, 3, 3, 3], [3, 3, 3, 3]], [[31, 32], [31, 32]]]

ml_program.global private mutable @g(dense<[[1, 2], [3, 5]]> : tensor<2x2xi32>) : tensor<2x2xi32>
func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>, %d: tensor<2x4xi32>, %e: tensor<2xi32>, %f: tensor<2x2xi32> {tf.aliasing_output = 2 : i64}, %g: i1) -> (tensor<2x2xi32>, tensor<2x4xi32>, tensor<2x2xi32>) {
  %h = ml_program.global_load @g : tensor<2x2xi32>
  %j = linalg.transpose ins(%h : tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) permutation = [1, 0]
  %l = memref.alloc() : memref<2x2xi32>
  bufferization.materialize_in_destination %a in writable %l : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  %m = bufferization.to_tensor %l restrict : memref<2x2xi32> to tensor<2x2xi32>
  %n = linalg.add ins(%m, %j : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) -> tensor<2x2xi32>
  %o = arith.select %g, %e, %e : tensor<2xi32>
  %q = linalg.transpose ins(%m : tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) permutation = [1, 0]
  %r = linalg.add ins(%q, %n : tensor<2x2xi32>, tensor<2x2xi32>) outs(%f : tensor<2x2xi32>) -> tensor<2x2xi32>
  %s = linalg.broadcast ins(%o : tensor<2xi32>) outs(%a : tensor<2x2xi32>) dimensions = [0]
  %t = arith.constant dense<3> : tensor<4xi32>
  %u = linalg.broadcast ins(%t : tensor<4xi32>) outs(%d : tensor<2x4xi32>) dimensions = [0]
  %v = linalg.copy ins(%u : tensor<2x4xi32>) outs(%u : tensor<2x4xi32>) -> tensor<2x4xi32>
  return %r, %v, %s : tensor<2x2xi32>, tensor<2x4xi32>, tensor<2x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 482 in analysis, 308 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %o -> %e; %f -> %f; %h -> %h; %j -> %j; %m -> %m;
//     %n -> %n; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %u -> %u; %v -> %v
// raw_conflict: %a, %a in %j, %a in materialize_in_destination
// copy_conflict: %a in %j, %a, %a in %j, %a in materialize_in_destination
// copy_reason: %a in %j -> "conflict";
//     %a in %j, %b in %n, %b in %q, %f in %r, %a in %s, %d in %u -> "read-only"
// out_of_place: %a in %j; %b in %n; %b in %q; %f in %r; %a in %s; %d in %u
// in_place: %h in %j; %a in materialize_in_destination; %m in %n; %j in %n; %e in %o as 1;
//     %e in %o as 2; %m in %q; %q in %r; %n in %r; %o in %s; %t in %u; %u in %v as 0;
//     %u in %v as 1; %r in return; %v in return; %s in return
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e, %o -> %e; %f -> %f; %h -> %h; %j -> %j; %m -> %m;
//     %n -> %n; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %u, %v -> %u
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e, %o -> %e; %f -> %f; %h -> %h; %j -> %j; %m -> %m;
//     %n -> %n; %q -> %q; %r -> %r; %s -> %s; %t -> %t; %u, %v -> %u
// use_allocates: %a in %j; %b in %n; %b in %q; %f in %r; %a in %s; %d in %u
// wish: %a in materialize_in_destination, "target", 0; %j in %n, "overwrite", %b in %n;
//     %q in %r, "overwrite", %f in %r; %n in %r, "overwrite", %f in %r;
//     %u in %v as 0, "move", %u in %v as 1
// guest: %a in materialize_in_destination, materialize_in_destination,
//     end of materialize_in_destination, %a, %a; %j in %n, op %n, end of op %n, %j, %a in %j;
//     %q in %r, op %r, end of op %r, %q, %b in %q; %n in %r, op %r, end of op %r, %n, %b in %n;
//     %u in %v as 0, op %v, end of op %v, %u, %d in %u
// blocked: %a in materialize_in_destination, "existing", %a; %u in %v as 0, "needed", %v in return;
//     %u in %v as 0, "returned", %v in return; %u in %v as 0, "untracked", %d in %u
// copy: %a in materialize_in_destination -> "move"
// return_turn: %s in return -> 0
// site_takes: %b in %n -> %j in %n; %f in %r -> %q in %r
// first_escapes: %b in %q; %a in %s; %d in %u
// lifetime: %a in %j, block 0 of func, op %j, %n in %r;
//     %b in %q, block 0 of func, op %q, %r in return;
//     %a in %s, block 0 of func, op %s, %s in return;
//     %d in %u, block 0 of func, op %u, %v in return
// site_kind: %a in %j, "tensor<2x2xi32>", 0, ""; %b in %q, "tensor<2x2xi32>", 0, "";
//     %a in %s, "tensor<2x2xi32>", 0, ""; %d in %u, "tensor<2x4xi32>", 0, ""
// site_overwrites: %b in %n -> %j in %n; %f in %r -> %q in %r
// site_reuses: %a in %s -> %a in %j
