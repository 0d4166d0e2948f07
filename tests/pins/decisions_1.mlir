// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: tensor.concat tensor.insert
// CALL: [2, [[1, 2], [3, 4]], [11, 12, 13, 14]] -> [[3, 13], [[1, 2], [3, 4]], [7, 7, 7, 7]]
// CALL: [1, [[1, 2], [3, 4]], [11, 12, 13, 14]] -> [[3, 12], [[1, 2], [3, 4]], [7, 7, 7, 7]]

func.func @h(%a: tensor<4xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %b:4 = scf.for %d = %c1 to %c1 step %c1 iter_args(%e = %a, %f = %a, %g = %a, %h = %a) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    scf.yield %e, %h, %f, %e : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  return %b#3 : tensor<4xi32>
}
func.func @h2() -> (tensor<4xi32>, tensor<4xi32>) {
  %j = arith.constant dense<7> : tensor<4xi32>
  return %j, %j : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%l: index, %m: tensor<2x2xi32>, %n: tensor<4xi32>) -> (tensor<2xi32>, tensor<2x2xi32>, tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i32
  %o = tensor.extract_slice %n[0] [2] [%l] : tensor<4xi32> to tensor<2xi32>
  %q = tensor.extract_slice %m[1, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<1x2xi32>
  %r:2 = call @h2() : () -> (tensor<4xi32>, tensor<4xi32>)
  %s = tensor.extract_slice %m[0, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %t:3 = scf.for %u = %l to %c1 step %c1 iter_args(%v = %r#0, %w = %r#1, %x = %r#1) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
    scf.yield %x, %w, %r#1 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  %y = call @h(%t#2) : (tensor<4xi32>) -> tensor<4xi32>
  %z = tensor.expand_shape %s [[0, 1]] output_shape [1, 2] : tensor<2xi32> into tensor<1x2xi32>
  %a2 = tensor.insert %k3 into %o[%c0] : tensor<2xi32>
  %b2 = tensor.concat dim(0) %z, %q : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<2x2xi32>
  return %a2, %b2, %y : tensor<2xi32>, tensor<2x2xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1340 in analysis, 376 in storage
// last_write: %a, %b#0, %b#1, %b#2, %b#3, %e, %f, %g, %h -> %a; %j -> %j; %m, %q, %s, %z -> %m;
//     %n, %o -> %n; %r#0, %t#0, %v -> %r#0; %r#1, %t#0, %t#1, %t#2, %v, %w, %x -> %r#1; %y -> %y;
//     %a2 -> %a2; %b2 -> %b2
// copy_reason: %t#2 in %y, %o in %a2 -> "read-only"
// out_of_place: %t#2 in %y; %o in %a2
// in_place: %a in %b#0 as 3; %a in %b#0 as 4; %a in %b#0 as 5; %a in %b#0 as 6; %e in yield 1 as 0;
//     %h in yield 1; %f in yield 1; %e in yield 1 as 3; %b#3 in return 1; %j in return 2 as 0;
//     %j in return 2 as 1; %n in %o; %m in %q; %m in %s; %r#0 in %t#0; %r#1 in %t#0 as 4;
//     %r#1 in %t#0 as 5; %x in yield 2; %w in yield 2; %r#1 in yield 2; %s in %z; %z in %b2;
//     %q in %b2; %a2 in return 3; %b2 in return 3; %y in return 3
// alias_set: %a, %b#0, %b#1, %b#2, %b#3, %e, %f, %g, %h -> %a; %j -> %j; %m, %q, %s, %z, %b2 -> %m;
//     %n, %o, %a2 -> %n; %r#0, %r#1, %t#0, %t#1, %t#2, %v, %w, %x -> %r#0; %y -> %y
// equivalent: %a, %b#0, %b#1, %b#2, %b#3, %e, %f, %g, %h -> %a; %j -> %j; %m -> %m; %n -> %n;
//     %o -> %o; %q -> %q; %r#0 -> %r#0; %r#1, %t#1, %t#2, %w, %x -> %r#1; %s, %z -> %s;
//     %t#0 -> %t#0; %v -> %v; %y -> %y; %a2 -> %a2; %b2 -> %b2
// use_initialized: %t#2 in %y
// use_allocates: %t#2 in %y
// use_copied: %t#2 in %y
// copy: %t#2 in %y -> "operand"
// first_escapes: %t#2 in %y
// lifetime: %t#2 in %y, block 0 of func 3, op %y, %t#2 in %y
// site_kind: %t#2 in %y, "tensor<4xi32>", 0, ""
