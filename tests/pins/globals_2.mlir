// OPTIONS: bufferize-function-boundaries out-params
// CALL: [[[1, 2], [3, 4]], [11, 12, 13, 14]] -> [[[1, 2], [3, 4]], [[1, 2], [3, 4]], [[1, 2, 1, 2], [3, 4, 3, 4]], [11, 12, 13, 14]]

func.func @h(%a: tensor<4xi32>) -> tensor<4xi32> {
  return %a : tensor<4xi32>
}
func.func @f(%b: tensor<2x2xi32>, %d: tensor<4xi32> {tf.aliasing_output = 3 : i64}) -> (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x4xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %e = tensor.empty() : tensor<4xi32>
  %f = memref.alloc() : memref<2x2xi32>
  %g = bufferization.to_tensor %f : memref<2x2xi32> to tensor<2x2xi32>
  %h = scf.for %j = %c2 to %c3 step %c1 iter_args(%l = %e) -> (tensor<4xi32>) {
    %m = func.call @h(%d) : (tensor<4xi32>) -> tensor<4xi32>
    scf.yield %m : tensor<4xi32>
  }
  %n = scf.for %o = %c1 to %c2 step %c2 iter_args(%q = %g) -> (tensor<2x2xi32>) {
    bufferization.materialize_in_destination %b in writable %f : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
    scf.yield %b : tensor<2x2xi32>
  }
  %r = tensor.concat dim(1) %b, %n : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x4xi32>
  return %b, %b, %r, %h : tensor<2x2xi32>, tensor<2x2xi32>, tensor<2x4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 462 in analysis, 275 in storage
// last_write: %a -> %a; %b, %n, %q -> %b; %d -> %d; %e, %l -> %e; %g, %q -> %g; %h, %l, %m -> %m;
//     %r -> %r
// in_place: %a in return 1; %e in %h; %d in %m; %m in yield 1; %g in %n;
//     %b in materialize_in_destination; %b in yield 2; %b in %r; %n in %r; %b in return 2 as 0;
//     %b in return 2 as 1; %r in return 2; %h in return 2
// alias_set: %a -> %a; %b, %g, %n, %q -> %b; %d -> %d; %e, %h, %l, %m -> %e; %r -> %r
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %g -> %g; %h -> %h; %l -> %l; %m -> %m;
//     %n -> %n; %q -> %q; %r -> %r
// value_snapshot: %g -> "memref"
// store_in_way: %g -> materialize_in_destination
// load_escapes: %g -> %g in %n
// wish: %a in return 1, "target", 0; %m in yield 1, "yield", %e in %h;
//     %b in materialize_in_destination, "target", 0; %b in %r, "embed", %r; %n in %r, "embed", %r;
//     %b in return 2 as 0, "target", 0; %b in return 2 as 1, "target", 0;
//     %r in return 2, "target", 0; %h in return 2, "target", %d
// guest: %a in return 1, return 1, end of return 1, %a, %a;
//     %m in yield 1, yield 1, end of yield 1, %m, %m; %b in materialize_in_destination,
//     materialize_in_destination, end of materialize_in_destination, %b, %b;
//     %b in %r, op %r, end of op %r, %b, %b; %n in %r, op %r, end of op %r, %n, %g;
//     %b in return 2 as 0, return 2, end of return 2, %b, %b;
//     %b in return 2 as 1, return 2, end of return 2, %b, %b;
//     %r in return 2, return 2, end of return 2, %r, %r;
//     %h in return 2, return 2, end of return 2, %h, %e
// blocked: %a in return 1, "existing", %a;
//     %b in materialize_in_destination, "escapes", %b in yield 2;
//     %b in materialize_in_destination, "existing", %b;
//     %b in materialize_in_destination, "memref", 0; %b in %r, "escapes", %b in yield 2;
//     %b in %r, "existing", %b; %n in %r, "existing", %g; %n in %r, "unsure", %n;
//     %n in %r, "untracked", %g; %b in return 2 as 0, "escapes", %b in yield 2;
//     %b in return 2 as 0, "existing", %b; %b in return 2 as 1, "escapes", %b in yield 2;
//     %b in return 2 as 1, "existing", %b; %h in return 2, "busy", end of block 0 of op %h
// guest_place: %m, %m in yield 1, "yield", %e in %h, 0; %r, %r in return 2, "target", 0, 0
// rotation: %e in %h, "carried", %l, 1
// copy: %a in return 1, %b in materialize_in_destination, %b in %r, %n in %r, %b in return 2 as 0,
//     %b in return 2 as 1, %h in return 2 -> "move"; %g -> "snapshot"
// return_turn:
//     %a in return 1, %b in return 2 as 0, %b in return 2 as 1, %r in return 2, %h in return 2 -> 0
// lifetime: %e, block 0 of func 2, op %e, %h in return 2
// site_kind: %e, "tensor<4xi32>", 0, ""
// site_placed: %r, %r in return 2, 0
// site_rotates: %m, %e in %h, "carried"
// placed_plainly: %r
