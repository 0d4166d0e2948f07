// OPTIONS: bufferize-function-boundaries
// CALL: [[[1, 2], [3, 4]]] -> [[8, 8], [5, 2, 5, 4, 5, 6, 5, 8]]

func.func private @h(%a: tensor<i32>) {
  return
}
ml_program.global private mutable @g(dense<3> : tensor<i32>) : tensor<i32>
func.func private @h2() {
  %b = ml_program.global_load @g : tensor<i32>
  %d = arith.constant dense<5> : tensor<i32>
  call @h(%d) : (tensor<i32>) -> ()
  ml_program.global_store @g = %b : tensor<i32>
  return
}
func.func @f(%e: tensor<2x2xi32>) -> (tensor<2xi32>, tensor<8xi32>) {
  %c4 = arith.constant 4 : index
  %f = tensor.empty() : tensor<2x2xi32>
  call @h2() : () -> ()
  %g = linalg.add ins(%e, %e : tensor<2x2xi32>, tensor<2x2xi32>) outs(%f : tensor<2x2xi32>) -> tensor<2x2xi32>
  %h = arith.constant dense<8> : tensor<4xi32>
  %j = tensor.cast %g : tensor<2x2xi32> to tensor<2x?xi32>
  %l = tensor.collapse_shape %j [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
  %m = tensor.extract_slice %h[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = arith.constant dense<5> : tensor<8xi32>
  %o = tensor.insert_slice %l into %n[1] [%c4] [2] : tensor<?xi32> into tensor<8xi32>
  return %m, %o : tensor<2xi32>, tensor<8xi32>
}

// ---- Written by support.pins ----
// Rows at most: 221 in analysis, 158 in storage
// last_write: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f -> %f; %g, %j, %l -> %g; %h, %m -> %h;
//     %n -> %n; %o -> %o
// copy_reason: %n in %o -> "read-only"
// out_of_place: %n in %o
// in_place: %d in call 1; %b in global_store; %e in %g as 0; %e in %g as 1; %f in %g; %g in %j;
//     %j in %l; %h in %m; %l in %o; %m in return; %o in return
// alias_set: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %g, %j, %l -> %f; %h, %m -> %h; %n -> %n;
//     %o -> %o
// equivalent: %a -> %a; %b -> %b; %d -> %d; %e -> %e; %f, %g, %j, %l -> %f; %h -> %h; %m -> %m;
//     %n -> %n; %o -> %o
// use_initialized: %n in %o
// use_refilled: %n in %o -> %n
// value_unbuffered: %f; %n
// use_allocates: %f in %g; %n in %o
// wish: %b in global_store, "target", 0; %l in %o, "move", %n in %o
// guest: %b in global_store, global_store, end of global_store, %b, %b;
//     %l in %o, op %o, end of op %o, %l, %f in %g
// blocked: %b in global_store, "existing", %b; %l in %o, "reshaped", %f in %g
// copy: %l in %o -> "move"
// first_escapes: %n in %o
// lifetime: %f in %g, block 0 of func 3, op %g, %l in %o;
//     %n in %o, block 0 of func 3, op %o, %o in return
// site_kind: %f in %g, "tensor<2x2xi32>", 0, ""; %n in %o, "tensor<8xi32>", 0, ""
// site_destination: %f in %g -> %f
