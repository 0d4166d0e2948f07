// OPTIONS: bufferize-function-boundaries
// REFUSED: not bufferizable under the given constraints: cannot avoid RaW conflict

func.func @f(%a: tensor<4xi32> {tf.aliasing_output = 0 : i64}) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  %b = bufferization.materialize_in_destination %a in %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %d:2 = scf.execute_region -> (tensor<4xi32>, tensor<4xi32>) {
    %e = bufferization.materialize_in_destination %b in %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    scf.yield %e, %e : tensor<4xi32>, tensor<4xi32>
  }
  %f = bufferization.materialize_in_destination %b in %d#0 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %g = bufferization.materialize_in_destination %d#0 in %d#0 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %f, %g, %d#1 : tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 407 in analysis, 225 in storage
// last_write: %a -> %a; %b -> %b; %d#0, %d#1, %e -> %e; %f -> %f; %g -> %g
// raw_conflict: %b, %b in %e as 1, %b in %f; %d#0, %d#0 in %f, %d#0 in %g as 0;
//     %d#1, %d#0 in %f, %d#1 in return; %d#1, %d#0 in %g as 1, %d#1 in return;
//     %f, %d#0 in %g as 1, %f in return
// copy_conflict: %b in %e as 1, %b, %b in %e as 1, %b in %f;
//     %d#0 in %f, %d#1, %d#0 in %f, %d#1 in return;
//     %d#0 in %g as 0, %d#0, %d#0 in %f, %d#0 in %g as 0;
//     %d#0 in %g as 1, %d#1, %d#0 in %g as 1, %d#1 in return;
//     %d#0 in %g as 1, %f, %d#0 in %g as 1, %f in return
// copy_reason: %b in %e as 1, %d#0 in %f, %d#0 in %g as 0, %d#0 in %g as 1 -> "conflict"
// out_of_place: %b in %e as 1; %d#0 in %f; %d#0 in %g as 0; %d#0 in %g as 1
// in_place: %a in %b as 0; %a in %b as 1; %b in %e as 0; %e in yield as 0; %e in yield as 1;
//     %b in %f; %f in return; %g in return; %d#1 in return
// alias_set: %a, %b -> %a; %d#0, %d#1, %e -> %d#0; %f -> %f; %g -> %g
// equivalent: %a, %b -> %a; %d#0, %d#1, %e -> %e; %f -> %f; %g -> %g
// write_impossible: %b in %e as 1
// saved_early: %d#0 in %g as 0, %d#0 in %f, op %f
// use_initialized: %d#0 in %g as 0
// use_allocates: %b in %e as 1; %d#0 in %f; %d#0 in %g as 0; %d#0 in %g as 1
// wish: %a in %b as 0, "move", %a in %b as 1; %b in %e as 0, "move", %b in %e as 1;
//     %e in yield as 0, "arm", %d#0; %e in yield as 1, "arm", %d#1; %b in %f, "move", %d#0 in %f;
//     %d#0 in %g as 0, "move", %d#0 in %g as 1; %f in return, "target", %a
// guest: %a in %b as 0, op %b, end of op %b, %a, %a; %b in %e as 0, op %e, end of op %e, %b, %a;
//     %e in yield as 0, yield, end of yield, %e, %b in %e as 1;
//     %e in yield as 1, yield, end of yield, %e, %b in %e as 1;
//     %b in %f, op %f, end of op %f, %b, %a;
//     %d#0 in %g as 0, op %g, end of op %g, %d#0, %d#0 in %g as 0;
//     %f in return, return, end of return, %f, %d#0 in %f
// blocked: %a in %b as 0, "existing", %a; %b in %e as 0, "existing", %a;
//     %e in yield as 0, "escapes", %e in yield as 1; %e in yield as 1, "escapes", %e in yield as 0;
//     %b in %f, "existing", %a; %d#0 in %g as 0, "existing", %d#0 in %g as 0;
//     %d#0 in %g as 0, "overlap", 0
// guest_place: %d#0 in %f, %f in return, "target", %a, 0
// use_copied: %d#0 in %g as 0
// copy: %b in %e as 0, %b in %f, %d#0 in %g as 0 -> "move"; %d#0 in %g as 0 -> "operand"
// return_turn: %f in return -> 0
// first_escapes: %b in %e as 1; %d#0 in %g as 1
// lifetime: %b in %e as 1, block 0 of op %d#0, op %e, %e in yield as 1;
//     %d#0 in %g as 1, block 0 of func, op %g, %g in return
// site_kind: %b in %e as 1, "tensor<4xi32>", 0, ""; %d#0 in %g as 1, "tensor<4xi32>", 0, ""
// site_placed: %d#0 in %f, %f in return, %a
// placed_plainly: %d#0 in %f
