// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: arith.select bufferization.materialize_in_destination tensor.extract_slice
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14], [21, 22, 23, 24]] -> [[11, 12, 13, 14]]

func.func @h(%a: tensor<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %k5 = arith.constant 5 : i32
  %d = arith.constant false
  %e = arith.select %d, %a, %b : tensor<4xi32>
  %f = tensor.insert %k5 into %a[%c1] : tensor<4xi32>
  return %e, %f : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%g: tensor<4xi32>, %h: tensor<4xi32>, %j: tensor<4xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  cf.br ^bb1(%g : tensor<4xi32>)
^bb1(%l: tensor<4xi32>):
  %m = tensor.extract_slice %j[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = tensor.insert_slice %m into %j[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %o = bufferization.materialize_in_destination %h in %l : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %q = tensor.insert_slice %m into %n[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %r:2 = scf.for %s = %c3 to %c3 step %c1 iter_args(%t = %o, %u = %q) -> (tensor<4xi32>, tensor<4xi32>) {
    %v:2 = func.call @h(%t, %h) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
    scf.yield %v#1, %v#0 : tensor<4xi32>, tensor<4xi32>
  }
  return %r#0 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 939 in analysis, 361 in storage
// last_write: %a -> %a; %b -> %b; %e -> %e; %f -> %f; %g, %l -> %g; %h -> %h; %j -> %j; %m -> %m;
//     %n -> %n; %o, %r#0, %t -> %o; %q, %r#1, %u -> %q; %r#0, %t, %v#1 -> %v#1;
//     %r#1, %u, %v#0 -> %v#0
// raw_conflict: %a, %a in %e, %a in %f; %e, %a in %f, %e in return 1; %h, %h in %o, %h in %v#0;
//     %h, %h in %v#0, %h in %v#0; %j, %j in %m, %j in %n; %m, %j in %n, %m in %n;
//     %m, %j in %n, %m in %q; %m, %n in %q, %m in %q
// copy_conflict: %a in %e, %a, %a in %e, %a in %f; %a in %f, %e, %a in %f, %e in return 1;
//     %j in %m, %j, %j in %m, %j in %n; %j in %n, %m, %j in %n, %m in %n;
//     %j in %n, %m, %j in %n, %m in %q; %h in %o, %h, %h in %o, %h in %v#0;
//     %m in %q, %m, %n in %q, %m in %q; %h in %v#0, %h, %h in %v#0, %h in %v#0
// copy_reason:
//     %a in %e, %a in %f, %j in %m, %j in %n, %h in %o, %m in %q, %h in %v#0 -> "conflict";
//     %o in %r#0 -> "read-only"
// out_of_place: %a in %e; %a in %f; %j in %m; %j in %n; %h in %o; %m in %q; %o in %r#0; %h in %v#0
// in_place: %b in %e; %e in return 1; %f in return 1; %g in br; %m in %n; %l in %o; %n in %q;
//     %q in %r#0; %t in %v#0; %v#1 in yield; %v#0 in yield; %r#0 in return 2
// alias_set: %a, %b, %e -> %a; %f -> %f; %g, %h, %l, %o -> %g; %j, %m -> %j;
//     %n, %q, %r#0, %r#1, %t, %u, %v#0, %v#1 -> %n
// equivalent: %a -> %a; %b -> %b; %e -> %e; %f -> %f; %g, %l -> %g; %h -> %h; %j -> %j; %m -> %m;
//     %n, %q -> %n; %o -> %o; %r#0 -> %r#0; %r#1 -> %r#1; %t -> %t; %u -> %u; %v#0 -> %v#0;
//     %v#1 -> %v#1
// use_stays_writable: %l in %o
// use_initialized: %a in %f; %j in %n; %m in %q; %o in %r#0; %h in %v#0
// use_allocates: %a in %f; %j in %n; %m in %q; %o in %r#0; %h in %v#0
// wish: %m in %n, "move", %j in %n; %m in %q, "move", %n in %q
// guest: %m in %n, op %n, end of op %n, %m, %j; %m in %q, op %q, end of op %q, %m, %m in %q
// blocked: %m in %n, "existing", %j; %m in %n, "unsure", %m; %m in %n, "untracked", %j;
//     %m in %q, "overlap", 0
// use_copied: %a in %f; %j in %n; %m in %q; %o in %r#0; %h in %v#0
// copy: %a in %f, %j in %n, %m in %q, %o in %r#0, %h in %v#0 -> "operand";
//     %m in %n, %m in %q -> "move"
// first_escapes: %a in %f; %o in %r#0; %h in %v#0
// lifetime: %a in %f, block 0 of func 1, op %f, %f in return 1;
//     %j in %n, block 1 of func 2, op %n, end of block 0 of op %r#0;
//     %m in %q, block 1 of func 2, op %q, %m in %q;
//     %o in %r#0, block 1 of func 2, op %r#0, %r#0 in return 2;
//     %h in %v#0, block 0 of op %r#0, op %v#0, %h in %v#0
// site_kind: %a in %f, "tensor<4xi32>", 0, ""; %j in %n, "tensor<4xi32>", 0, "";
//     %m in %q, "tensor<2xi32>", 0, ""; %o in %r#0, "tensor<4xi32>", 0, "";
//     %h in %v#0, "tensor<4xi32>", 0, ""
