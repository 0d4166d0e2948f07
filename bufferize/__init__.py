"""MLIR's One-Shot Bufferize, with the analysis written as Datalog."""

__version__ = "0.1.0"
