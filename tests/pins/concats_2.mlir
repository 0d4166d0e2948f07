// OPTIONS: bufferize-function-boundaries allow-unknown-ops
// DENY: tensor.dim
// CALL: [[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]], [11, 12, 13, 14]] -> [[11, 12, 13, 14]]

func.func @f(%a: tensor<?x?xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %d = arith.constant false
  cf.br ^bb1(%c0, %a : index, tensor<?x?xi32>)
^bb1(%e: index, %f: tensor<?x?xi32>):
  cf.br ^bb2(%c0, %d : index, i1)
^bb2(%g: index, %h: i1):
  cf.cond_br %d, ^bb1(%c0, %a : index, tensor<?x?xi32>), ^bb3(%a : tensor<?x?xi32>)
^bb3(%j: tensor<?x?xi32>):
  %l = tensor.extract_slice %b[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %m = tensor.extract_slice %b[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %n = linalg.add ins(%l, %m : tensor<2xi32>, tensor<2xi32>) outs(%m : tensor<2xi32>) -> tensor<2xi32>
  %o = tensor.concat dim(0) %n, %n : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %q = tensor.dim %o, %c0 : tensor<4xi32>
  return %b : tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 353 in analysis, 157 in storage
// last_write: %a, %f, %j -> %a; %b, %l, %m -> %b; %n -> %n; %o -> %o
// raw_conflict: %b, %m in %n as 2, %b in return
// copy_conflict: %m in %n as 2, %b, %m in %n as 2, %b in return
// copy_reason: %m in %n as 2 -> "conflict"
// out_of_place: %m in %n as 2
// in_place: %a in br; %a in cond_br as 2; %a in cond_br as 3; %b in %l; %b in %m; %l in %n;
//     %m in %n as 1; %n in %o as 0; %n in %o as 1; %o in dim; %b in return
// alias_set: %a, %f, %j -> %a; %b, %l, %m -> %b; %n -> %n; %o -> %o
// equivalent: %a, %f, %j -> %a; %b -> %b; %l -> %l; %m -> %m; %n -> %n; %o -> %o
// use_allocates: %m in %n as 2
// wish: %n in %o as 0, "embed", %o; %n in %o as 1, "embed", %o
// guest: %n in %o as 0, op %o, end of op %o, %n, %m in %n as 2;
//     %n in %o as 1, op %o, end of op %o, %n, %m in %n as 2
// blocked: %n in %o as 1, "elsewhere", %n in %o as 0
// guest_place: %m in %n as 2, %n in %o as 0, "embed", %o, 0
// copy: %n in %o as 1 -> "move"
// first_escapes: %o
// lifetime: %o, block 3 of func, op %n, %o in dim
// site_kind: %o, "tensor<4xi32>", 0, ""
// site_placed: %m in %n as 2, %n in %o as 0, %o
// placed_plainly: %m in %n as 2
