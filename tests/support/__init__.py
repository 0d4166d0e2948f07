"""Shared by the tests: MLIR's tools, execution of memref IR, and random programs."""
