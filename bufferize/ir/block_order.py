"""Order the blocks of a region so that only a loop branches backwards."""

from collections.abc import Callable, Iterable

from bufferize.ir.nodes import Block


def _postorder(
    roots: Iterable[Block], neighbours: Callable[[Block], Iterable[Block]], seen: set[Block]
) -> list[Block]:
    done = []
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, iter(neighbours(root)))]
        while stack:
            block = next((b for b in stack[-1][1] if b not in seen), None)
            if block is None:
                done.append(stack.pop()[0])
            else:
                seen.add(block)
                stack.append((block, iter(neighbours(block))))
    return done


def ordered(blocks: list[Block]) -> list[Block]:
    """Sort the blocks and set their `cycle`.

    The blocks of one loop are adjacent, a block follows those that dominate it, and unreachable
    blocks come last. The loops are the strongly connected components, found as Kosaraju does.
    """
    predecessors: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for successor in block.successors:
            predecessors[successor].append(block)
    result: list[Block] = []
    visited: set[Block] = set()
    for roots in (blocks[:1], blocks[::-1]):
        forward = _postorder(roots, lambda b: reversed(b.successors), visited)[::-1]
        rank = {block: k for k, block in enumerate(forward)}
        placed = set(blocks) - set(forward)
        for head in forward:
            loop = _postorder([head], predecessors.__getitem__, placed)
            loop.sort(key=rank.__getitem__)
            if len(loop) > 1 or (loop and head in head.successors):
                for block in loop:
                    block.cycle = (loop[0], loop[-1])
            result += loop
    return result
