// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2], [11, 12, 13, 14]] -> [[11, 12, 13, 14]]

func.func @f(%a: tensor<2xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : index
  %d = arith.constant false
  %e = arith.constant dense<8> : tensor<4xi32>
  cf.br ^bb1(%c0, %e, %a : index, tensor<4xi32>, tensor<2xi32>)
^bb1(%f: index, %g: tensor<4xi32>, %h: tensor<2xi32>):
  cf.cond_br %d, ^bb1(%c3, %b, %a : index, tensor<4xi32>, tensor<2xi32>), ^bb2(%b, %a : tensor<4xi32>, tensor<2xi32>)
^bb2(%j: tensor<4xi32>, %l: tensor<2xi32>):
  %m:2 = scf.for %n = %c0 to %c3 step %c1 iter_args(%o = %l, %q = %j) -> (tensor<2xi32>, tensor<4xi32>) {
    %r:3 = scf.if %d -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
      scf.yield %q, %q, %q : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
    } else {
      %s:3 = scf.while (%t = %c3, %u = %q, %v = %k2) : (index, tensor<4xi32>, i32) -> (index, tensor<4xi32>, i32) {
        scf.condition(%d) %c3, %u, %k2 : index, tensor<4xi32>, i32
      } do {
      ^bb0(%w: index, %x: tensor<4xi32>, %y: i32):
        %z = tensor.insert_slice %l into %x[1] [2] [1] : tensor<2xi32> into tensor<4xi32>
        scf.yield %w, %z, %k2 : index, tensor<4xi32>, i32
      }
      scf.yield %s#1, %s#1, %b : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
    }
    scf.yield %l, %r#2 : tensor<2xi32>, tensor<4xi32>
  }
  return %m#1 : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 1057 in analysis, 356 in storage
// last_write: %a, %h, %l, %m#0, %o -> %a;
//     %b, %g, %j, %m#1, %q, %r#0, %r#1, %r#2, %s#1, %u, %x -> %b; %e, %g -> %e;
//     %r#0, %r#1, %s#1, %u, %x, %z -> %z
// raw_conflict: %b, %j in %m#0, %b in yield 3; %b, %r#2 in yield 4, %b in yield 3
// copy_conflict: %j in %m#0, %b, %j in %m#0, %b in yield 3;
//     %r#2 in yield 4, %b, %r#2 in yield 4, %b in yield 3
// copy_reason: %j in %m#0, %r#2 in yield 4 -> "conflict"
// out_of_place: %j in %m#0; %r#2 in yield 4
// in_place: %e in br; %a in br; %b in cond_br as 2; %a in cond_br as 3; %b in cond_br as 4;
//     %a in cond_br as 5; %l in %m#0; %q in yield 1 as 0; %q in yield 1 as 1; %q in yield 1 as 2;
//     %q in %s#1; %u in condition; %l in %z; %x in %z; %z in yield 2; %s#1 in yield 3 as 0;
//     %s#1 in yield 3 as 1; %b in yield 3; %l in yield 4; %m#1 in return
// alias_set: %a, %h, %l, %m#0, %o -> %a;
//     %b, %e, %g, %j, %q, %r#0, %r#1, %r#2, %s#1, %u, %x, %z -> %b; %m#1 -> %m#1
// equivalent: %a, %h, %l, %m#0, %o -> %a; %b, %j -> %b; %e -> %e; %g -> %g; %m#1 -> %m#1;
//     %q, %r#0, %r#1, %s#1, %u, %x, %z -> %q; %r#2 -> %r#2
// use_initialized: %j in %m#0; %r#2 in yield 4
// use_allocates: %j in %m#0; %r#2 in yield 4
// wish: %q in yield 1 as 2, "arm", %r#2; %l in %z, "move", %x in %z; %b in yield 3, "arm", %r#2;
//     %r#2 in yield 4, "yield", %j in %m#0
// guest: %q in yield 1 as 2, yield 1, end of yield 1, %q, %q;
//     %l in %z, op %z, end of op %z, %l, %a; %b in yield 3, yield 3, end of yield 3, %b, %b;
//     %r#2 in yield 4, yield 4, end of yield 4, %r#2, %r#2 in yield 4
// blocked: %q in yield 1 as 2, "existing", %q; %l in %z, "escapes", %a in br;
//     %l in %z, "escapes", %a in cond_br as 3; %l in %z, "escapes", %l in yield 4;
//     %l in %z, "existing", %a; %b in yield 3, "escapes", %b in cond_br as 2;
//     %b in yield 3, "existing", %b; %r#2 in yield 4, "carried", %j in %m#0
// use_copied: %j in %m#0; %r#2 in yield 4
// copy: %j in %m#0, %r#2 in yield 4 -> "operand"; %l in %z -> "move"
// first_escapes: %j in %m#0; %r#2 in yield 4
// lifetime: %j in %m#0, block 2 of func, op %m#0, %m#1 in return;
//     %r#2 in yield 4, block 0 of op %m#0, yield 4, %r#2 in yield 4
// site_kind: %j in %m#0, "tensor<4xi32>", 0, ""; %r#2 in yield 4, "tensor<4xi32>", 0, ""
