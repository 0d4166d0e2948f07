// OPTIONS: bufferize-function-boundaries copy-before-write out-params
// CALL: [[1, 2], [11, 12, 13, 14]] -> [[[2, 2], [2, 2]], [11, 12, 13, 14], [11, 12, 13, 14], [11, 12, 13, 14]]

func.func @h(%a: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %b = arith.constant dense<2> : tensor<4xi32>
  %d:3 = scf.for %e = %c1 to %c3 step %c1 iter_args(%f = %b, %g = %a, %h = %a) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    scf.yield %g, %g, %g : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  return %d#1, %d#0 : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%j: tensor<2xi32>, %l: tensor<4xi32>) -> (tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %m = arith.constant dense<2> : tensor<2x2xi32>
  %n = bufferization.materialize_in_destination %m in %m : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %o:2 = call @h(%l) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %q = bufferization.materialize_in_destination %m in %n : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %r:2 = scf.execute_region -> (tensor<4xi32>, tensor<2x2xi32>) {
    %s = tensor.concat dim(0) %j, %j : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
    scf.yield %s, %q : tensor<4xi32>, tensor<2x2xi32>
  }
  return %r#1, %l, %o#0, %o#1 : tensor<2x2xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 792 in analysis, 221 in storage
// last_write: %a, %d#0, %d#1, %d#2, %f, %g, %h -> %a; %b, %f -> %b; %j -> %j; %l -> %l; %m -> %m;
//     %n -> %n; %o#0 -> %o#0; %o#1 -> %o#1; %q, %r#1 -> %q; %r#0, %s -> %s
// raw_conflict: %m, %m in %n as 1, %m in %q
// copy_conflict: %m in %n as 1, %m, %m in %n as 1, %m in %q
// copy_reason: %m in %n as 1 -> "conflict"; %m in %n as 1 -> "read-only"
// out_of_place: %m in %n as 1
// in_place: %b in %d#0; %a in %d#0 as 4; %a in %d#0 as 5; %g in yield 1 as 0; %g in yield 1 as 1;
//     %g in yield 1 as 2; %d#1 in return 1; %d#0 in return 1; %m in %n as 0; %l in %o#0; %m in %q;
//     %n in %q; %j in %s as 0; %j in %s as 1; %s in yield 2; %q in yield 2; %r#1 in return 2;
//     %l in return 2; %o#0 in return 2; %o#1 in return 2
// alias_set: %a, %b, %d#0, %d#1, %d#2, %f, %g, %h -> %a; %j -> %j; %l -> %l; %m -> %m;
//     %n, %q, %r#1 -> %n; %o#0 -> %o#0; %o#1 -> %o#1; %r#0, %s -> %r#0
// equivalent: %a, %d#1, %d#2, %g, %h -> %a; %b -> %b; %d#0 -> %d#0; %f -> %f; %j -> %j; %l -> %l;
//     %m -> %m; %n, %q, %r#1 -> %n; %o#0 -> %o#0; %o#1 -> %o#1; %r#0, %s -> %s
// use_allocates: %m in %n as 1
// wish: %d#1 in return 1, "target", 0; %d#0 in return 1, "target", 0;
//     %m in %n as 0, "move", %m in %n as 1; %m in %q, "move", %n in %q; %j in %s as 0, "embed", %s;
//     %j in %s as 1, "embed", %s; %r#1 in return 2, "target", 0; %l in return 2, "target", 0;
//     %o#0 in return 2, "target", 0; %o#1 in return 2, "target", 0
// guest: %d#1 in return 1, return 1, end of return 1, %d#1, %a;
//     %d#0 in return 1, return 1, end of return 1, %d#0, %b;
//     %m in %n as 0, op %n, end of op %n, %m, %m; %m in %q, op %q, end of op %q, %m, %m;
//     %j in %s as 0, op %s, end of op %s, %j, %j; %j in %s as 1, op %s, end of op %s, %j, %j;
//     %r#1 in return 2, return 2, end of return 2, %r#1, %m in %n as 1;
//     %l in return 2, return 2, end of return 2, %l, %l;
//     %o#0 in return 2, return 2, end of return 2, %o#0, %o#0;
//     %o#1 in return 2, return 2, end of return 2, %o#1, %o#1
// blocked: %d#1 in return 1, "options", 0; %d#0 in return 1, "options", 0;
//     %m in %n as 0, "options", 0; %m in %q, "options", 0; %j in %s as 0, "options", 0;
//     %j in %s as 1, "options", 0; %r#1 in return 2, "options", 0; %l in return 2, "options", 0;
//     %o#0 in return 2, "options", 0; %o#1 in return 2, "options", 0
// copy: %d#1 in return 1, %d#0 in return 1, %m in %n as 0, %m in %q, %j in %s as 0, %j in %s as 1,
//     %r#1 in return 2, %l in return 2, %o#0 in return 2, %o#1 in return 2 -> "move"
// return_turn: %d#1 in return 1, %d#0 in return 1, %r#1 in return 2, %l in return 2,
//     %o#0 in return 2, %o#1 in return 2 -> 0
