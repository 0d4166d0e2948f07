"""Free the heap buffers of memref IR, and pack its temporaries into arenas.

The rules in `rules/dealloc/` decide. This package states the facts and carries the decisions out.
"""

from bufferize.memory.arenas import plan_arenas
from bufferize.memory.frees import free_buffers
from bufferize.memory.plan import Plan

__all__ = ["Plan", "free_buffers", "plan_arenas"]
