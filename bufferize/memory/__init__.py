"""Free the heap buffers of memref IR, and pack its temporaries into arenas.

The rules in `rules/dealloc/` decide. This package states the facts and carries the decisions out.
"""

from bufferize.memory.arenas import Planner, plan_arenas
from bufferize.memory.frees import free_buffers
from bufferize.memory.plan import Plan
from bufferize.memory.workspace import result_sizes

__all__ = ["Plan", "Planner", "free_buffers", "plan_arenas", "result_sizes"]
