// OPTIONS: bufferize-function-boundaries analysis-heuristic=bottom-up
// CALL: [[1, 2, 3, 4, 5, 6, 7, 8]] -> [[1, 2, 3, 4, 5, 6, 7, 8]]

func.func @f(%a: tensor<8xi32>) -> tensor<8xi32> {
  %c1 = arith.constant 1 : index
  %b:3 = scf.for %d = %c1 to %c1 step %c1 iter_args(%e = %a, %f = %a, %g = %a) -> (tensor<8xi32>, tensor<8xi32>, tensor<8xi32>) {
    %h = linalg.sub ins(%g, %e : tensor<8xi32>, tensor<8xi32>) outs(%e : tensor<8xi32>) -> tensor<8xi32>
    scf.yield %f, %h, %h : tensor<8xi32>, tensor<8xi32>, tensor<8xi32>
  }
  return %b#1 : tensor<8xi32>
}

// ---- Written by support.pins ----
// Rows at most: 615 in analysis, 91 in storage
// last_write: %a, %b#0, %b#1, %b#2, %e, %f, %g -> %a; %b#0, %b#1, %b#2, %e, %f, %g, %h -> %h
// raw_conflict: %a, %a in %b#0 as 3, %a in %b#0 as 4; %a, %a in %b#0 as 3, %a in %b#0 as 5;
//     %a, %a in %b#0 as 4, %a in %b#0 as 3; %a, %a in %b#0 as 5, %a in %b#0 as 3
// copy_conflict: %a in %b#0 as 4, %a, %a in %b#0 as 3, %a in %b#0 as 4;
//     %a in %b#0 as 4, %a, %a in %b#0 as 4, %a in %b#0 as 3;
//     %a in %b#0 as 5, %a, %a in %b#0 as 3, %a in %b#0 as 5;
//     %a in %b#0 as 5, %a, %a in %b#0 as 5, %a in %b#0 as 3
// copy_reason: %a in %b#0 as 4, %a in %b#0 as 5 -> "conflict";
//     %a in %b#0 as 4, %a in %b#0 as 5 -> "written twice"
// out_of_place: %a in %b#0 as 4; %a in %b#0 as 5
// in_place: %a in %b#0 as 3; %g in %h; %e in %h as 1; %e in %h as 2; %f in yield; %h in yield as 1;
//     %h in yield as 2; %b#1 in return
// alias_set: %a, %b#0, %b#1, %b#2, %e, %f, %g, %h -> %a
// equivalent: %a -> %a; %b#0 -> %b#0; %b#1 -> %b#1; %b#2 -> %b#2; %e, %h -> %e; %f -> %f; %g -> %g
// use_initialized: %a in %b#0 as 4; %a in %b#0 as 5
// use_allocates: %a in %b#0 as 4; %a in %b#0 as 5
// use_copied: %a in %b#0 as 4; %a in %b#0 as 5
// copy: %a in %b#0 as 4, %a in %b#0 as 5 -> "operand"
