// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: tensor.concat
// CALL: [[[1, 2], [3, 4]], [[11, 12], [13, 14], [15, 16], [17, 18]], [[[21, 22], [23, 24]], [[25, 26], [27, 28]]]] -> [[[11, 12], [13, 14], [15, 16], [17, 18]]]

func.func @f(%a: tensor<2x2xi32> {jax.buffer_donor = true}, %b: tensor<?x2xi32>, %d: tensor<2x2x2xi32>) -> tensor<?x2xi32> {
  %k0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<1x2x2xi32>
  %f = linalg.fill ins(%k0 : i32) outs(%d : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  %g:2 = scf.for %h = %c1 to %c1 step %c1 iter_args(%j = %b, %l = %a) -> (tensor<?x2xi32>, tensor<2x2xi32>) {
    %m = tensor.extract_slice %b[%h, 0] [1, 2] [1, 1] : tensor<?x2xi32> to tensor<1x2xi32>
    %n = linalg.add ins(%m, %m : tensor<1x2xi32>, tensor<1x2xi32>) outs(%m : tensor<1x2xi32>) -> tensor<1x2xi32>
    %o = tensor.concat dim(0) %b, %m : (tensor<?x2xi32>, tensor<1x2xi32>) -> tensor<?x2xi32>
    scf.yield %o, %l : tensor<?x2xi32>, tensor<2x2xi32>
  }
  %q = tensor.empty() : tensor<2x2xi32>
  %r = linalg.add ins(%g#1, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%q : tensor<2x2xi32>) -> tensor<2x2xi32>
  %s = linalg.broadcast ins(%r : tensor<2x2xi32>) outs(%e : tensor<1x2x2xi32>) dimensions = [0]
  %t = tensor.insert_slice %s into %f[1, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<1x2x2xi32> into tensor<2x2x2xi32>
  return %b : tensor<?x2xi32>
}

// ---- Written by support.pins ----
// Rows at most: 651 in analysis, 215 in storage
// last_write: %a, %g#1, %l -> %a; %b, %g#0, %j, %m -> %b; %d -> %d; %e -> %e; %f -> %f;
//     %g#0, %j, %o -> %o; %n -> %n; %q -> %q; %r, %s -> %r; %t -> %t
// raw_conflict: %b, %m in %n as 2, %m in %o; %b, %m in %n as 2, %b in return;
//     %b, %b in %o, %m in %o; %b, %b in %o, %b in return; %b, %m in %o, %b in return
// copy_conflict: %m in %n as 2, %b, %m in %n as 2, %m in %o;
//     %m in %n as 2, %b, %m in %n as 2, %b in return; %b in %o, %b, %b in %o, %m in %o;
//     %b in %o, %b, %b in %o, %b in return; %m in %o, %b, %m in %o, %b in return
// copy_reason: %m in %n as 2, %b in %o, %m in %o -> "conflict"
// out_of_place: %m in %n as 2; %b in %o; %m in %o
// in_place: %d in %f; %b in %g#0; %a in %g#0; %b in %m; %m in %n as 0; %m in %n as 1; %o in yield;
//     %l in yield; %g#1 in %r; %a in %r; %q in %r; %r in %s; %e in %s; %s in %t; %f in %t;
//     %b in return
// alias_set: %a, %g#1, %l -> %a; %b, %g#0, %j, %m, %o -> %b; %d, %f, %t -> %d; %e -> %e; %n -> %n;
//     %q, %r, %s -> %q
// equivalent: %a, %g#1, %l -> %a; %b -> %b; %d, %f, %t -> %d; %e -> %e; %g#0 -> %g#0; %j -> %j;
//     %m -> %m; %n -> %n; %o -> %o; %q, %r, %s -> %q
// value_unbuffered: %e; %q
// use_allocates: %m in %n as 2; %q in %r
// wish: %s in %t, "move", %f in %t
// guest: %s in %t, op %t, end of op %t, %s, %q in %r
// guest_place: %q in %r, %s in %t, "move", %f in %t, 1
// lifetime: %m in %n as 2, block 0 of op %g#0, op %n, %m in %n as 2
// site_kind: %m in %n as 2, "tensor<1x2xi32>", 0, ""
// hoistable: %m in %n as 2 -> op %g#0
// site_placed: %q in %r, %s in %t, %f
// site_hoisted: %m in %n as 2 -> op %g#0
