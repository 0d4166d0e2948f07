"""Carry out the derived decisions: from tensor IR to memref IR."""
