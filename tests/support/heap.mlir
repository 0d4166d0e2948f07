// A checking heap in the LLVM dialect, which replaces malloc and free in programs under test.
//
// A block is [size, state][data][guard]. Fresh data is filled with 0x5A and freed data with 0xA5.
// Freed blocks are never reused, so a second free cannot be mistaken for that of a newer block.

llvm.func @malloc(i64) -> !llvm.ptr
llvm.mlir.global internal @heap_live(0 : i64) : i64
llvm.mlir.global internal @heap_bad_frees(0 : i64) : i64
llvm.mlir.global internal @heap_overruns(0 : i64) : i64

llvm.func @heap_add(%counter: !llvm.ptr, %step: i64) {
  %old = llvm.load %counter : !llvm.ptr -> i64
  %new = llvm.add %old, %step : i64
  llvm.store %new, %counter : i64, !llvm.ptr
  llvm.return
}

llvm.func @heap_malloc(%size: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %overhead = llvm.mlir.constant(24 : i64) : i64
  %mark = llvm.mlir.constant(0x11FE11FE11FE11FE : i64) : i64
  %poison = llvm.mlir.constant(0x5A : i8) : i8
  %total = llvm.add %size, %overhead : i64
  %block = llvm.call @malloc(%total) : (i64) -> !llvm.ptr
  %state = llvm.getelementptr %block[8] : (!llvm.ptr) -> !llvm.ptr, i8
  %data = llvm.getelementptr %block[16] : (!llvm.ptr) -> !llvm.ptr, i8
  %guard = llvm.getelementptr %data[%size] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.store %size, %block : i64, !llvm.ptr
  llvm.store %mark, %state : i64, !llvm.ptr
  llvm.store %mark, %guard {alignment = 1} : i64, !llvm.ptr
  "llvm.intr.memset"(%data, %poison, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %live = llvm.mlir.addressof @heap_live : !llvm.ptr
  llvm.call @heap_add(%live, %one) : (!llvm.ptr, i64) -> ()
  llvm.return %data : !llvm.ptr
}

llvm.func @heap_free(%data: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i64) : i64
  %minus_one = llvm.mlir.constant(-1 : i64) : i64
  %mark = llvm.mlir.constant(0x11FE11FE11FE11FE : i64) : i64
  %poison = llvm.mlir.constant(0xA5 : i8) : i8
  %state = llvm.getelementptr %data[-8] : (!llvm.ptr) -> !llvm.ptr, i8
  %found = llvm.load %state : !llvm.ptr -> i64
  %is_live = llvm.icmp "eq" %found, %mark : i64
  llvm.cond_br %is_live, ^release, ^refuse
^release:
  %block = llvm.getelementptr %data[-16] : (!llvm.ptr) -> !llvm.ptr, i8
  %size = llvm.load %block : !llvm.ptr -> i64
  %guard = llvm.getelementptr %data[%size] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %after = llvm.load %guard {alignment = 1} : !llvm.ptr -> i64
  %broken = llvm.icmp "ne" %after, %mark : i64
  %overrun = llvm.zext %broken : i1 to i64
  %overruns = llvm.mlir.addressof @heap_overruns : !llvm.ptr
  llvm.call @heap_add(%overruns, %overrun) : (!llvm.ptr, i64) -> ()
  llvm.store %minus_one, %state : i64, !llvm.ptr
  "llvm.intr.memset"(%data, %poison, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %live = llvm.mlir.addressof @heap_live : !llvm.ptr
  llvm.call @heap_add(%live, %minus_one) : (!llvm.ptr, i64) -> ()
  llvm.return
^refuse:
  %bad_frees = llvm.mlir.addressof @heap_bad_frees : !llvm.ptr
  llvm.call @heap_add(%bad_frees, %one) : (!llvm.ptr, i64) -> ()
  llvm.return
}

llvm.func @printI64(i64)
llvm.func @printNewline()

llvm.func @heap_print(%n: i64) {
  llvm.call @printI64(%n) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}

// Prints the counter and resets it.
llvm.func @heap_take(%counter: !llvm.ptr) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %n = llvm.load %counter : !llvm.ptr -> i64
  llvm.store %zero, %counter : i64, !llvm.ptr
  llvm.call @heap_print(%n) : (i64) -> ()
  llvm.return
}

// Prints an entry point's result, then its leaks, bad frees and overruns.
llvm.func @heap_report(%result: i64) {
  %live = llvm.mlir.addressof @heap_live : !llvm.ptr
  %bad_frees = llvm.mlir.addressof @heap_bad_frees : !llvm.ptr
  %overruns = llvm.mlir.addressof @heap_overruns : !llvm.ptr
  llvm.call @heap_print(%result) : (i64) -> ()
  llvm.call @heap_take(%live) : (!llvm.ptr) -> ()
  llvm.call @heap_take(%bad_frees) : (!llvm.ptr) -> ()
  llvm.call @heap_take(%overruns) : (!llvm.ptr) -> ()
  llvm.return
}
