// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: linalg.sub
// CALL: [[[1, 2], [3, 4]], [11, 12], [21, 22, 23, 24], [31, 32, 33, 34]] -> [[[1, 2], [3, 4]], [11, 12], [84, 88, 92, 96], [31, 32, 33, 34], [84, 88, 92, 96]]

func.func @h(%a: tensor<4xi32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>, jax.buffer_donor = true}) -> tensor<4xi32> {
  %b = tensor.empty() : tensor<4xi32>
  %d = linalg.add ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  return %d : tensor<4xi32>
}
func.func @f(%e: tensor<2x2xi32>, %f: tensor<2xi32>, %g: tensor<4xi32> {tf.aliasing_output = 2 : i64}, %h: tensor<4xi32>) -> (tensor<2x2xi32>, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %c2 = arith.constant 2 : index
  %j = memref.alloc() : memref<2x2xi32>
  cf.br ^bb1(%c2, %e : index, tensor<2x2xi32>)
^bb1(%l: index, %m: tensor<2x2xi32>):
  %n = arith.cmpi slt, %l, %l : index
  %o = tensor.empty() : tensor<2x2xi32>
  %q = bufferization.to_tensor %j : memref<2x2xi32> to tensor<2x2xi32>
  %r = linalg.sub ins(%q, %q : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  bufferization.materialize_in_destination %o in writable %j : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  cf.cond_br %n, ^bb1(%c2, %r : index, tensor<2x2xi32>), ^bb2(%e : tensor<2x2xi32>)
^bb2(%s: tensor<2x2xi32>):
  %t = call @h(%g) : (tensor<4xi32>) -> tensor<4xi32>
  %u = call @h(%t) : (tensor<4xi32>) -> tensor<4xi32>
  return %e, %f, %u, %h, %u : tensor<2x2xi32>, tensor<2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 596 in analysis, 257 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e, %m, %s -> %e; %f -> %f; %g -> %g; %h -> %h;
//     %m, %r -> %r; %o -> %o; %q -> %q; %t -> %t; %u -> %u
// raw_conflict: %e, %e in %r, %e in %r; %e, %e in %r, %e in return 2
// copy_conflict: %e in %r, %e, %e in %r, %e in %r; %e in %r, %e, %e in %r, %e in return 2
// copy_reason: %q in %r as 0, %q in %r as 1 -> "read-only"; %e in %r -> "conflict"
// out_of_place: %q in %r as 0; %q in %r as 1; %e in %r
// in_place: %a in %d as 0; %a in %d as 1; %b in %d; %d in return 1; %e in br;
//     %o in materialize_in_destination; %r in cond_br; %e in cond_br; %g in %t; %t in %u;
//     %e in return 2; %f in return 2; %u in return 2 as 2; %h in return 2; %u in return 2 as 4
// alias_set: %a -> %a; %b, %d -> %b; %e, %m, %q, %r, %s -> %e; %f -> %f; %g -> %g; %h -> %h;
//     %o -> %o; %t -> %t; %u -> %u
// equivalent: %a -> %a; %b, %d -> %b; %e, %s -> %e; %f -> %f; %g -> %g; %h -> %h; %m -> %m;
//     %o -> %o; %q -> %q; %r -> %r; %t -> %t; %u -> %u
// value_snapshot: %q -> "memref"
// load_escapes: %q -> %q in %r as 0; %q -> %q in %r as 1
// value_unbuffered: %b
// use_allocates: %b in %d
// wish: %o in materialize_in_destination, "target", 0; %u in return 2 as 2, "target", %g
// guest: %o in materialize_in_destination, materialize_in_destination,
//     end of materialize_in_destination, %o, %o;
//     %u in return 2 as 2, return 2, end of return 2, %u, %g
// blocked: %o in materialize_in_destination, "busy", %q; %u in return 2 as 2, "existing", %g;
//     %u in return 2 as 2, "returned", %u in return 2 as 4; %u in return 2 as 2, "unsure", %u
// copy: %q -> "snapshot"; %o in materialize_in_destination, %u in return 2 as 2 -> "move";
//     %u in return 2 as 2, %u in return 2 as 4 -> "staging"
// return_turn: %u in return 2 as 2 -> 95
// staged: %u in return 2 as 2, %u in return 2 as 4 -> %u in return 2 as 2
// site_takes: %b in %d -> %a in %d as 0
// first_escapes: %b in %d
// lifetime: %o, block 1 of func 2, op %o, %o in materialize_in_destination
// site_kind: %o, "tensor<2x2xi32>", 0, ""
// site_overwrites: %b in %d -> %a in %d as 0
