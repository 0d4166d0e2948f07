"""MLIR's One-Shot Bufferize, with the analysis written as Datalog."""
