// OPTIONS: bufferize-function-boundaries plan-memory
// CALL: [1, [1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14], [21, 22, 23, 24]] -> [1, [1, 2, 3, 1, 2, 6, 7, 8]]
// CALL: [0, [1, 2, 3, 4, 5, 6, 7, 8], [11, 12, 13, 14], [21, 22, 23, 24]] -> [1, [1, 2, 3, 1, 2, 6, 7, 8]]

func.func @f(%a: i1, %b: tensor<8xi32>, %d: tensor<4xi32>, %e: tensor<4xi32>) -> (i32, tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %c1 = arith.constant 1 : index
  %f = tensor.extract_slice %b[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %g = tensor.extract_slice %b[0] [2] [1] : tensor<8xi32> to tensor<2xi32>
  %h = tensor.extract_slice %f[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %j = scf.for %l = %c1 to %c0 step %c1 iter_args(%m = %k1) -> (i32) {
    %n:2 = scf.if %a -> (tensor<4xi32>, tensor<2xi32>) {
      scf.yield %d, %h : tensor<4xi32>, tensor<2xi32>
    } else {
      scf.yield %e, %g : tensor<4xi32>, tensor<2xi32>
    }
    %o = bufferization.to_buffer %n#0 read_only : tensor<4xi32> to memref<4xi32>
    %q = memref.load %o[%l] : memref<4xi32>
    scf.yield %q : i32
  }
  %r = tensor.insert_slice %g into %b[3] [2] [1] : tensor<2xi32> into tensor<8xi32>
  return %j, %r : i32, tensor<8xi32>
}

// ---- Written by support.pins ----
// Rows at most: 360 in analysis, 163 in storage
// last_write: %b, %f, %g, %h, %n#1 -> %b; %d, %n#0 -> %d; %e, %n#0 -> %e; %r -> %r
// use_exposes: %n#0 in to_buffer
// in_place: %b in %f; %b in %g; %f in %h; %d in yield 1; %h in yield 1; %e in yield 2;
//     %g in yield 2; %n#0 in to_buffer; %g in %r; %b in %r; %r in return
// alias_set: %b, %f, %g, %h, %n#1, %r -> %b; %d, %e, %n#0 -> %d
// equivalent: %b, %r -> %b; %d -> %d; %e -> %e; %f -> %f; %g -> %g; %h -> %h; %n#0 -> %n#0;
//     %n#1 -> %n#1
// wish: %d in yield 1, "arm", %n#0; %e in yield 2, "arm", %n#0; %g in %r, "move", %b in %r
// guest: %d in yield 1, yield 1, end of yield 1, %d, %d;
//     %e in yield 2, yield 2, end of yield 2, %e, %e; %g in %r, op %r, end of op %r, %g, %b
// blocked: %d in yield 1, "existing", %d; %e in yield 2, "existing", %e; %g in %r, "existing", %b;
//     %g in %r, "part", %b in %g; %g in %r, "returned", %r in return
// copy: %g in %r -> "move"
