// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2], 1, [11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]] -> [[3, 3], [21, 22, 23, 24], [11, 12, 13, 14]]
// CALL: [[1, 2], 0, [11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]] -> [[3, 3], [31, 32, 33, 34], [11, 12, 13, 14]]

func.func @f(%a: tensor<2xi32>, %b: i1, %d: tensor<4xi32>, %e: tensor<?xi32>, %f: tensor<?xi32>) -> (tensor<2xi32>, tensor<?xi32>, tensor<4xi32>) {
  %k3 = arith.constant 3 : i32
  %g = tensor.empty() : tensor<2xi32>
  %h = scf.execute_region -> tensor<4xi32> {
    %j = tensor.concat dim(0) %a, %g : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
    scf.yield %j : tensor<4xi32>
  }
  %l = scf.if %b -> (tensor<?xi32>) {
    scf.yield %e : tensor<?xi32>
  } else {
    scf.yield %f : tensor<?xi32>
  }
  %m = tensor.extract_slice %h[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = linalg.fill ins(%k3 : i32) outs(%m : tensor<2xi32>) -> tensor<2xi32>
  %o = tensor.insert_slice %a into %h[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %q = memref.alloc() : memref<4xi32>
  %r = bufferization.to_tensor %q restrict writable : memref<4xi32> to tensor<4xi32>
  %s = bufferization.materialize_in_destination %d in %r : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %t = bufferization.materialize_in_destination %d in %o : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %u = bufferization.materialize_in_destination %s in %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %n, %l, %u : tensor<2xi32>, tensor<?xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 525 in analysis, 280 in storage
// last_write: %a -> %a; %d -> %d; %e, %l -> %e; %f, %l -> %f; %g -> %g; %h, %j, %m -> %j; %n -> %n;
//     %o -> %o; %r -> %r; %s -> %s; %t -> %t; %u -> %u
// raw_conflict: %h, %m in %n, %h in %o
// copy_conflict: %m in %n, %h, %m in %n, %h in %o
// copy_reason: %m in %n -> "conflict"
// out_of_place: %m in %n
// in_place: %a in %j; %g in %j; %j in yield 1; %e in yield 2; %f in yield 3; %h in %m; %a in %o;
//     %h in %o; %d in %s; %r in %s; %d in %t; %o in %t; %s in %u; %t in %u; %n in return;
//     %l in return; %u in return
// alias_set: %a -> %a; %d -> %d; %e, %f, %l -> %e; %g -> %g; %h, %j, %m, %o, %t, %u -> %h;
//     %n -> %n; %r, %s -> %r
// equivalent: %a -> %a; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h, %j, %o, %t, %u -> %j; %l -> %l;
//     %m -> %m; %n -> %n; %r, %s -> %r
// use_allocates: %m in %n
// wish: %a in %j, "embed", %j; %g in %j, "embed", %j; %j in yield 1, "arm", %h;
//     %a in %o, "move", %h in %o; %d in %s, "move", %r in %s; %d in %t, "move", %o in %t;
//     %s in %u, "move", %t in %u
// guest: %a in %j, op %j, end of op %j, %a, %a; %g in %j, op %j, end of op %j, %g, %g;
//     %j in yield 1, yield 1, end of yield 1, %j, %j; %a in %o, op %o, end of op %o, %a, %a;
//     %d in %s, op %s, end of op %s, %d, %d; %d in %t, op %t, end of op %t, %d, %d;
//     %s in %u, op %u, end of op %u, %s, %r
// blocked: %a in %j, "existing", %a; %g in %j, "block", %g;
//     %g in %j, "needed", end of block 0 of op %h; %a in %o, "existing", %a;
//     %d in %s, "existing", %d; %d in %t, "existing", %d; %s in %u, "existing", %r
// guest_place: %j, %j in yield 1, "arm", %h, 0
// branch_shared: %h -> ""
// copy: %a in %j, %g in %j, %a in %o, %d in %s, %d in %t, %s in %u -> "move"
// first_escapes: %h; %m in %n
// lifetime: %g, block 0 of func, op %g, end of block 0 of op %h;
//     %h, block 0 of func, op %h, %u in return; %m in %n, block 0 of func, op %n, %n in return
// site_kind: %g, "tensor<2xi32>", 0, ""; %h, "tensor<4xi32>", 0, "";
//     %m in %n, "tensor<2xi32>", 0, ""
// site_placed: %j, %j in yield 1, %h
// site_reuses: %m in %n -> %g
// placed_plainly: %j
