// OPTIONS: bufferize-function-boundaries out-params
// CAPS: wait=8
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18]] -> [[2, 4, 6, 2], [11, 12, 13, 14, 15, 16, 17, 18, 11, 12, 13, 14, 15, 16, 17, 18, 11, 12, 13, 14, 15, 16, 17, 18, 11, 12, 13, 14, 15, 16, 17, 18], [1, 2, 3, 4]]

func.func private @h(%a: tensor<2xi32>, %b: tensor<2xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %k6 = arith.constant 6 : i32
  %d = tensor.insert %k6 into %a[%c0] : tensor<2xi32>
  %e = arith.constant dense<2> : tensor<1xi32>
  %f = tensor.insert_slice %e into %b[%c0] [1] [1] : tensor<1xi32> into tensor<2xi32>
  %g = tensor.concat dim(0) %f, %d : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  return %g : tensor<4xi32>
}
func.func private @h2(%h: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
  %j = bufferization.alloc_tensor() copy(%h) {memory_space = 1 : i64} : tensor<4xi32>
  return %j, %h : tensor<4xi32>, tensor<4xi32>
}
func.func @f(%l: tensor<4xi32>, %m: tensor<8xi32>) -> (tensor<4xi32>, tensor<32xi32>, tensor<4xi32>) {
  %n = tensor.extract_slice %l[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %o = tensor.extract_slice %l[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %q:2 = call @h2(%l) : (tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %r = tensor.concat dim(0) %m, %m : (tensor<8xi32>, tensor<8xi32>) -> tensor<16xi32>
  %s = call @h(%o, %n) : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %t = tensor.concat dim(0) %m, %m, %r : (tensor<8xi32>, tensor<8xi32>, tensor<16xi32>) -> tensor<32xi32>
  return %s, %t, %q#1 : tensor<4xi32>, tensor<32xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 455 in analysis, 406 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %j -> %j;
//     %l, %n, %o -> %l; %m -> %m; %q#0 -> %q#0; %q#1 -> %q#1; %r -> %r; %s -> %s; %t -> %t
// raw_conflict: %q#1, %o in %s, %q#1 in return 3; %q#1, %n in %s, %q#1 in return 3
// copy_conflict: %o in %s, %q#1, %o in %s, %q#1 in return 3;
//     %n in %s, %q#1, %n in %s, %q#1 in return 3
// copy_reason: %o in %s, %n in %s -> "conflict"
// out_of_place: %o in %s; %n in %s
// in_place: %a in %d; %e in %f; %b in %f; %f in %g; %d in %g; %g in return 1; %h in %j;
//     %j in return 2; %h in return 2; %l in %n; %l in %o; %l in %q#0; %m in %r as 0; %m in %r as 1;
//     %m in %t as 0; %m in %t as 1; %r in %t; %s in return 3; %t in return 3; %q#1 in return 3
// alias_set: %a, %d -> %a; %b, %f -> %b; %e -> %e; %g -> %g; %h -> %h; %j -> %j;
//     %l, %n, %o, %q#1 -> %l; %m -> %m; %q#0 -> %q#0; %r -> %r; %s -> %s; %t -> %t
// equivalent: %a, %d -> %a; %b, %f -> %b; %e -> %e; %g -> %g; %h -> %h; %j -> %j; %l, %q#1 -> %l;
//     %m -> %m; %n -> %n; %o -> %o; %q#0 -> %q#0; %r -> %r; %s -> %s; %t -> %t
// use_initialized: %o in %s; %n in %s
// use_allocates: %o in %s; %n in %s
// site_fresh: %j
// value_space: %a, %b, %d, %e, %f, %g, %h, %l, %m, %n, %o, %r, %t -> ""; %j -> "1 : i64"
// wish: %e in %f, "move", %b in %f; %f in %g, "embed", %g; %d in %g, "embed", %g;
//     %m in %r as 0, "embed", %r; %m in %r as 1, "embed", %r; %m in %t as 0, "embed", %t;
//     %m in %t as 1, "embed", %t; %r in %t, "embed", %t; %s in return 3, "target", 0;
//     %t in return 3, "target", 0; %q#1 in return 3, "target", 0
// guest: %e in %f, op %f, end of op %f, %e, %e; %f in %g, op %g, end of op %g, %f, %b;
//     %d in %g, op %g, end of op %g, %d, %a; %m in %r as 0, op %r, end of op %r, %m, %m;
//     %m in %r as 1, op %r, end of op %r, %m, %m; %m in %t as 0, op %t, end of op %t, %m, %m;
//     %m in %t as 1, op %t, end of op %t, %m, %m; %r in %t, op %t, end of op %t, %r, %r;
//     %s in return 3, return 3, end of return 3, %s, %s;
//     %t in return 3, return 3, end of return 3, %t, %t;
//     %q#1 in return 3, return 3, end of return 3, %q#1, %l
// blocked: %e in %f, "existing", %e; %f in %g, "existing", %b; %d in %g, "existing", %a;
//     %m in %r as 0, "existing", %m; %m in %r as 1, "existing", %m; %m in %t as 0, "existing", %m;
//     %m in %t as 1, "existing", %m; %s in return 3, "existing", %s; %s in return 3, "space", %s;
//     %q#1 in return 3, "existing", %l; %q#1 in return 3, "space", %l;
//     %q#1 in return 3, "unsure", %q#1
// guest_place: %r, %r in %t, "embed", %t, 0; %t, %t in return 3, "target", 0, 0
// use_copied: %o in %s; %n in %s
// copy: %e in %f, %f in %g, %d in %g, %h in %j, %m in %r as 0, %m in %r as 1, %m in %t as 0,
//     %m in %t as 1, %s in return 3, %q#1 in return 3 -> "move"; %o in %s, %n in %s -> "operand"
// return_turn: %s in return 3, %t in return 3, %q#1 in return 3 -> 0
// first_escapes: %g; %j
// lifetime: %g, block 0 of func 1, op %g, %g in return 1;
//     %j, block 0 of func 2, op %j, %j in return 2; %o in %s, block 0 of func 3, op %s, %o in %s;
//     %n in %s, block 0 of func 3, op %s, %n in %s
// site_kind: %g, "tensor<4xi32>", 0, ""; %j, "tensor<4xi32>", 0, "1 : i64";
//     %o in %s, "tensor<2xi32>", 0, ""; %n in %s, "tensor<2xi32>", 0, ""
// site_placed: %r, %r in %t, %t; %t, %t in return 3, 0
// placed_plainly: %r; %t
