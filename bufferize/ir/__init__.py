"""Parsing, printing, types and locations: the only package that touches MLIR's bindings."""
