// OPTIONS: bufferize-function-boundaries
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22], 2] -> [[1, 2, 3, 4], [21, 22, 3, 4, 15, 16, 17, 18], [11, 13, 15, 17], [8, 8, 8, 8]]
// CALL: [[1, 2, 3, 4], [11, 12, 13, 14, 15, 16, 17, 18], [21, 22], 1] -> [[1, 2, 3, 4], [21, 22, 2, 3, 15, 16, 17, 18], [11, 13, 15, 17], [8, 8, 8, 8]]

func.func @f(%a: tensor<4xi32>, %b: tensor<8xi32>, %d: tensor<2xi32>, %e: index) -> (tensor<4xi32>, tensor<8xi32>, tensor<4xi32>, tensor<4xi32>) {
  %f = tensor.extract_slice %a[3] [1] [1] : tensor<4xi32> to tensor<1xi32>
  %g = tensor.extract_slice %a[%e] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %h = bufferization.materialize_in_destination %a in %a : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %j = tensor.concat dim(0) %d, %g : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %l = linalg.add ins(%f, %f : tensor<1xi32>, tensor<1xi32>) outs(%f : tensor<1xi32>) -> tensor<1xi32>
  %m = tensor.concat dim(0) %g, %d : (tensor<2xi32>, tensor<2xi32>) -> tensor<4xi32>
  %n = tensor.extract_slice %b[0] [4] [2] : tensor<8xi32> to tensor<4xi32>
  %o = tensor.insert_slice %g into %m[2] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %q = tensor.insert_slice %j into %b[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %r:2 = scf.forall (%s) in (4) shared_outs(%t = %o, %u = %o) -> (tensor<4xi32>, tensor<4xi32>) {
    %v = linalg.mul ins(%l, %l : tensor<1xi32>, tensor<1xi32>) outs(%f : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %v into %u[%s] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %l into %t[%s] [1] [2] : tensor<1xi32> into tensor<4xi32>
    }
  }
  return %h, %q, %n, %r#0 : tensor<4xi32>, tensor<8xi32>, tensor<4xi32>, tensor<4xi32>
}

// ---- Written by support.pins ----
// Rows at most: 732 in analysis, 482 in storage
// last_write: %a, %f, %g -> %a; %b, %n -> %b; %d -> %d; %h -> %h; %j -> %j; %l -> %l; %m -> %m;
//     %o -> %o; %q -> %q; %r#0 -> %r#0; %r#1 -> %r#1; %t -> %t; %u -> %u; %v -> %v
// raw_conflict: %a, %a in %h as 1, %f in %l as 0; %a, %a in %h as 1, %f in %l as 1;
//     %a, %a in %h as 1, %g in %o; %a, %f in %l as 2, %g in %o; %b, %b in %q, %n in return
// copy_conflict: %a in %f, %a, %a in %h as 1, %f in %l as 0;
//     %a in %f, %a, %a in %h as 1, %f in %l as 1; %a in %g, %a, %a in %h as 1, %g in %o;
//     %f in %l as 2, %a, %f in %l as 2, %g in %o; %b in %n, %b, %b in %q, %n in return
// copy_reason: %a in %f, %a in %g, %f in %l as 2, %b in %n -> "conflict";
//     %o in %r#0 as 1 -> "written twice"; %f in %v -> "parallel"
// out_of_place: %a in %f; %a in %g; %f in %l as 2; %b in %n; %o in %r#0 as 1; %f in %v
// in_place: %a in %h as 0; %a in %h as 1; %d in %j; %g in %j; %f in %l as 0; %f in %l as 1;
//     %g in %m; %d in %m; %g in %o; %m in %o; %j in %q; %b in %q; %o in %r#0 as 0; %l in %v as 0;
//     %l in %v as 1; %v in parallel_insert_slice 1; %u in parallel_insert_slice 1;
//     %l in parallel_insert_slice 2; %t in parallel_insert_slice 2; %h in return; %q in return;
//     %n in return; %r#0 in return
// alias_set: %a, %h -> %a; %b, %q -> %b; %d -> %d; %f -> %f; %g -> %g; %j -> %j; %l -> %l;
//     %m, %o, %r#0, %t -> %m; %n -> %n; %r#1 -> %r#1; %u -> %u; %v -> %v
// equivalent: %a, %h -> %a; %b, %q -> %b; %d -> %d; %f -> %f; %g -> %g; %j -> %j; %l -> %l;
//     %m, %o, %r#0, %t -> %m; %n -> %n; %r#1 -> %r#1; %u -> %u; %v -> %v
// use_parallel: %l in %v as 0, %l in %v as 1, %f in %v, %v in parallel_insert_slice 1,
//     %u in parallel_insert_slice 1, %l in parallel_insert_slice 2,
//     %t in parallel_insert_slice 2 -> op %r#0
// use_initialized: %a in %f; %a in %g; %b in %n; %o in %r#0 as 1
// use_allocates: %a in %f; %a in %g; %f in %l as 2; %b in %n; %o in %r#0 as 1; %f in %v
// wish: %a in %h as 0, "move", %a in %h as 1; %d in %j, "embed", %j; %g in %j, "embed", %j;
//     %f in %l as 0, "overwrite", %f in %l as 2; %f in %l as 1, "overwrite", %f in %l as 2;
//     %g in %m, "embed", %m; %d in %m, "embed", %m; %g in %o, "move", %m in %o;
//     %j in %q, "move", %b in %q;
//     %v in parallel_insert_slice 1, "move", %u in parallel_insert_slice 1;
//     %l in parallel_insert_slice 2, "move", %t in parallel_insert_slice 2
// guest: %a in %h as 0, op %h, end of op %h, %a, %a; %d in %j, op %j, end of op %j, %d, %d;
//     %g in %j, op %j, end of op %j, %g, %a in %g;
//     %f in %l as 0, op %l, end of op %l, %f, %a in %f;
//     %f in %l as 1, op %l, end of op %l, %f, %a in %f;
//     %g in %m, op %m, end of op %m, %g, %a in %g; %d in %m, op %m, end of op %m, %d, %d;
//     %g in %o, op %o, end of op %o, %g, %a in %g; %j in %q, op %q, end of op %q, %j, %j;
//     %v in parallel_insert_slice 1, parallel_insert_slice 1, end of parallel_insert_slice 1, %v,
//     %f in %v; %l in parallel_insert_slice 2, parallel_insert_slice 2,
//     end of parallel_insert_slice 2, %l, %f in %l as 2
// blocked: %a in %h as 0, "existing", %a; %a in %h as 0, "returned", %h in return;
//     %d in %j, "existing", %d; %f in %l as 1, "elsewhere", %f in %l as 0;
//     %g in %m, "needed", %g in %o; %d in %m, "existing", %d; %g in %o, "elsewhere", %g in %j;
//     %j in %q, "busy", %b in %n; %l in parallel_insert_slice 2, "block", %f in %l as 2;
//     %l in parallel_insert_slice 2, "needed", end of block 0 of op %r#0
// guest_place: %a in %g, %g in %j, "embed", %j, 0;
//     %f in %v, %v in parallel_insert_slice 1, "move", %u in parallel_insert_slice 1, 0
// use_copied: %a in %f; %a in %g; %b in %n; %o in %r#0 as 1
// copy: %a in %f, %a in %g, %b in %n, %o in %r#0 as 1 -> "operand";
//     %d in %j, %g in %m, %d in %m, %g in %o, %j in %q, %l in parallel_insert_slice 2 -> "move"
// site_takes: %f in %l as 2 -> %f in %l as 0
// first_escapes: %m; %b in %n
// lifetime: %a in %f, block 0 of func, op %f, end of block 0 of op %r#0;
//     %j, block 0 of func, op %g, %j in %q; %m, block 0 of func, op %m, %r#0 in return;
//     %b in %n, block 0 of func, op %n, %n in return;
//     %o in %r#0 as 1, block 0 of func, op %r#0, end of block 0 of op %r#0
// site_kind: %a in %f, "tensor<1xi32>", 0, ""; %j, "tensor<4xi32>", 0, "";
//     %m, "tensor<4xi32>", 0, ""; %b in %n, "tensor<4xi32>", 0, "";
//     %o in %r#0 as 1, "tensor<4xi32>", 0, ""
// site_placed: %a in %g, %g in %j, %j; %f in %v, %v in parallel_insert_slice 1, %u
// site_overwrites: %f in %l as 2 -> %f in %l as 0
// site_reuses: %o in %r#0 as 1 -> %j
// placed_plainly: %a in %g; %f in %v
