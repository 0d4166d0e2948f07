"""Random memref programs that alias and pass on buffers in every way, and free none.

Each read goes into a checksum, so that a use of freed or shared memory changes the result.
"""

import random
from collections.abc import Iterable
from itertools import count

T = "memref<4xi32>"
PRELUDE = f"""
memref.global "private" @state : memref<3xi32> = dense<0>
memref.global "private" @table : {T} = dense<7>
"""
SUM, DICE, FUEL = "%c0", "%c1", "%c2"


def batch(seeds: Iterable[int]) -> str:
    """Return a module with a function `@main_SEED` for each seed."""
    return PRELUDE + "\n".join(line for seed in seeds for line in _Program(seed).lines)


def _types(n: int) -> str:
    return ", ".join([T] * n)


def _typed(values: list[str]) -> str:
    return f"{', '.join(values)} : {_types(len(values))}" if values else ""


def _declared(values: list[str]) -> str:
    return ", ".join(f"{value}: {T}" for value in values)


class _Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[str] = []
        self.numbers = count()
        self.callees = [
            (f"@f{seed}_{k}", self.random.randint(0, 2), self.random.randint(0, 3))
            for k in range(self.random.randint(1, 3))
        ]
        for name, parameters, results in self.callees:
            arguments = self.names(parameters)
            self.open(f"private {name}({_declared(arguments)}) -> ({_types(results)})")
            self.region(arguments, 2, "func.return", results)
            self.emit("}")
        self.open(f"@main_{seed}() -> i32")
        self.store(self.constant(0), SUM)
        self.store(self.constant(seed), DICE)
        self.emit(f"scf.for {self.names(1)[0]} = %c0 to %c8 step %c1 {{")
        self.store(self.constant(12), FUEL)
        pool: list[str] = []
        self.statements(pool, 2)
        for callee in self.callees:
            pool += self.call(pool, callee)
        self.statements(pool, 1)
        self.emit("}")
        self.emit(f"func.return {self.load(SUM)} : i32 }}")

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def names(self, n: int) -> list[str]:
        return [f"%v{next(self.numbers)}" for _ in range(n)]

    def define(self, text: str, n: int) -> list[str]:
        names = self.names(n)
        self.emit(f"{', '.join(names)} = {text}" if names else text)
        return names

    def value(self, text: str) -> str:
        return self.define(text, 1)[0]

    def open(self, signature: str) -> None:
        self.emit(f"func.func {signature} {{\n%state = memref.get_global @state : memref<3xi32>")
        for k in (0, 1, 2, 8):
            self.emit(f"%c{k} = arith.constant {k} : index")

    def constant(self, number: int) -> str:
        return self.value(f"arith.constant {number} : i32")

    def load(self, cell: str) -> str:
        return self.value(f"memref.load %state[{cell}] : memref<3xi32>")

    def store(self, value: str, cell: str) -> None:
        self.emit(f"memref.store {value}, %state[{cell}] : memref<3xi32>")

    def mix(self, cell: str, factor: int, term: str) -> str:
        scaled = self.value(f"arith.muli {self.load(cell)}, {self.constant(factor)} : i32")
        mixed = self.value(f"arith.addi {scaled}, {term} : i32")
        self.store(mixed, cell)
        return mixed

    def roll(self, sides: int) -> str:
        state = self.mix(DICE, 1103515245, self.constant(12345))
        high = self.value(f"arith.shrui {state}, {self.constant(16)} : i32")
        return self.value(f"arith.remui {high}, {self.constant(sides)} : i32")

    def index(self, sides: int) -> str:
        return self.value(f"arith.index_cast {self.roll(sides)} : i32 to index")

    def coin(self) -> str:
        return self.value(f"arith.trunci {self.roll(2)} : i32 to i1")

    def again(self) -> str:
        """Return a condition that holds only finitely often."""
        fuel = self.mix(FUEL, 1, self.constant(-1))
        left = self.value(f"arith.cmpi sgt, {fuel}, {self.constant(0)} : i32")
        return self.value(f"arith.andi {left}, {self.coin()} : i1")

    def allocate(self) -> str:
        buffer = self.value(f"memref.alloc() : {T}")
        self.emit(f"memref.store {self.roll(1000)}, {buffer}[%c0] : {T}")
        return buffer

    def pick(self, pool: list[str], n: int) -> list[str]:
        if n and not pool:
            pool.append(self.allocate())
        return [self.random.choice(pool[-self.random.choice((2, 4, 99)) :]) for _ in range(n)]

    def call(self, pool: list[str], callee: tuple[str, int, int]) -> list[str]:
        name, parameters, results = callee
        arguments = ", ".join(self.pick(pool, parameters))
        signature = f"({_types(parameters)}) -> ({_types(results)})"
        return self.define(f"func.call {name}({arguments}) : {signature}", results)

    def statements(self, pool: list[str], depth: int) -> None:
        for _ in range(self.random.randint(0, 2 + depth)):
            nested = depth and self.random.random() < 0.45
            pool += self.control(pool, depth - 1) if nested else self.simple(pool)

    def simple(self, pool: list[str]) -> list[str]:
        kind = self.random.choice(["new"] * 4 + ["read"] * 5 + ["select"] * 2 + ["view", "global"])
        if kind == "new":
            return [self.allocate()]
        if kind == "global":
            return [self.value(f"memref.get_global @table : {T}")]
        a, b = self.pick(pool, 2)
        if kind == "select":
            return [self.value(f"arith.select {self.coin()}, {a}, {b} : {T}")]
        if kind == "view":
            window = "offset: [0], sizes: [4], strides: [1]"
            return [self.value(f"memref.reinterpret_cast {a} to {window} : {T} to {T}")]
        self.mix(SUM, 31, self.value(f"memref.load {a}[%c0] : {T}"))
        return []

    def body(self, pool: list[str], depth: int, terminator: str, n: int) -> None:
        pool = list(pool)
        self.statements(pool, depth)
        self.emit(f"{terminator} {_typed(self.pick(pool, n))}")

    def control(self, pool: list[str], depth: int) -> list[str]:
        n = self.random.randint(0, 3)
        types = f"({_types(n)})"
        kind = self.random.choice(["if", "if", "for", "for", "while", "switch", "cfg", "call"])
        if kind == "call":
            callee = self.random.choice(self.callees)
            n, pool = callee[2], list(pool)
            results = self.define(f"scf.if {self.again()} -> ({_types(n)}) {{", n)
            self.emit(f"scf.yield {_typed(self.call(list(pool), callee))} }} else {{")
            self.body(pool, 0, "scf.yield", n)
        elif kind == "if":
            results = self.define(f"scf.if {self.coin()} -> {types} {{", n)
            self.body(pool, depth, "scf.yield", n)
            if n or self.random.random() < 0.5:
                self.emit("} else {")
                self.body(pool, depth, "scf.yield", n)
        elif kind == "switch":
            arrow = f"-> {_types(n)}" if n else ""
            results = self.define(f"scf.index_switch {self.index(3)} {arrow}", n)
            for label in ("case 0 {", "} case 1 {", "} default {"):
                self.emit(label)
                self.body(pool, depth, "scf.yield", n)
        elif kind == "cfg":
            results = self.define(f"scf.execute_region -> {types} {{", n)
            self.region(pool, depth, "scf.yield", n)
        else:
            results = self.loop(kind, pool, depth, n)
        self.emit("}")
        return results

    def loop(self, kind: str, pool: list[str], depth: int, n: int) -> list[str]:
        carried, types = self.names(n), f"({_types(n)})"
        inits = ", ".join(f"{a} = {b}" for a, b in zip(carried, self.pick(pool, n), strict=True))
        outer = pool if self.random.random() < 0.5 else []
        if kind == "for":
            dialect = self.random.choice(["scf", "affine"])
            bounds = f"%c0 to {self.index(4)} step %c1" if dialect == "scf" else "0 to 3"
            arguments = f"iter_args({inits}) -> {types}" if n else ""
            results = self.define(f"{dialect}.for {self.names(1)[0]} = {bounds} {arguments} {{", n)
            self.body(outer + carried, depth, f"{dialect}.yield", n)
            return results
        passed = self.names(self.random.randint(0, 3))
        signature = f"{types} -> ({_types(len(passed))})"
        results = self.define(f"scf.while ({inits}) : {signature} {{", len(passed))
        self.body(outer + carried, depth, f"scf.condition({self.again()})", len(passed))
        self.emit(f"}} do {{ ^body({_declared(passed)}):")
        self.body(outer + passed, depth, "scf.yield", n)
        return results

    def region(self, pool: list[str], depth: int, terminator: str, n: int) -> None:
        """Emit blocks that branch at random. Each leads on to the next, or leaves the region."""
        size = self.random.choice([1, 1, 2, 3, 4, 6])
        arguments = [self.names(self.random.randint(0, 2) if k else 0) for k in range(size)]
        successors = [
            [self.random.randint(1, size - 1) for _ in range(self.random.randint(0, 2))]
            + [self.random.randint(k + 1, min(k + 2, size - 1))]
            if k < size - 1 and self.random.random() < 0.9
            else []
            for k in range(size)
        ]
        defined: list[list[str]] = []
        for k in range(size):
            if k:
                self.emit(f"^b{k}({_declared(arguments[k])}):")
            above = [d for d in range(k) if _dominates(successors, d, k)]
            visible = pool + [value for d in above for value in defined[d]]
            local = visible + arguments[k]
            self.statements(local, depth if size < 3 else min(depth, 1))
            if successors[k]:
                self.branch([(s, self.pick(local, len(arguments[s]))) for s in successors[k]])
            else:
                self.emit(f"{terminator} {_typed(self.pick(local, n))}")
            defined.append(local[len(visible) :])

    def branch(self, targets: list[tuple[int, list[str]]]) -> None:
        *others, onward = (f"^b{k}({_typed(v)})" if v else f"^b{k}" for k, v in targets)
        if not others:
            self.emit(f"cf.br {onward}")
        elif len(others) == 1:
            self.emit(f"cf.cond_br {self.again()}, {others[0]}, {onward}")
        else:
            choice = f"{self.again()}, {self.roll(2)}, {self.constant(9)}"
            case = self.value(f"arith.select {choice} : i32")
            labels = f"default: {onward}, 0: {others[0]}, 1: {others[1]}"
            self.emit(f"cf.switch {case} : i32, [{labels}]")


def _dominates(successors: list[list[int]], block: int, other: int) -> bool:
    def reachable(avoided: int | None) -> set[int]:
        seen, pending = set(), [0]
        while pending:
            if (k := pending.pop()) not in seen and k != avoided:
                seen.add(k)
                pending += successors[k]
        return seen

    return other in reachable(None) - reachable(block)
