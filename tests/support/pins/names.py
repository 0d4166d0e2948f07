"""Name each id of a program, so that no pin depends on how ids are counted.

%a                a value
%t in %a          the use of %t by the op that defines %a, with "as 1" if there are several
op %a             that op. One without a tensor result goes by its name, as "yield 2"
block 0 of op %a  its first block
end of op %a      where that op ends, and likewise for a block
op %a + 1         the next id, for what the facts give no name, such as a memref
"""

from bisect import bisect_right
from collections import Counter, defaultdict

from bufferize.analysis.relations import Rows


class Names:
    """Different ids get different names, if no name of a value is used twice."""

    def __init__(self, given: Rows) -> None:
        facts = defaultdict(list, given)
        values, indices = dict(facts["value_name"]), dict(facts["use_index"])
        assert len(set(values.values())) == len(values), "two values have one name"
        first = {op: values[value] for value, op in sorted(facts["result"], reverse=True)}
        names = {0: "0", **values}
        ops = (row for row in sorted(facts["op"]) if row[0] not in first)
        plain = [(op, name.rpartition(".")[2]) for op, name, _, _ in ops]
        total, seen = Counter(name for _, name in plain), Counter[object]()
        for op, name in plain:
            seen[name] += 1
            names[op] = f"{name} {seen[name]}" if total[name] > 1 else name
        names |= {op: f"op {value}" for op, value in first.items()}
        times = Counter(row[1:] for row in facts["operand"])
        for use, op, value in facts["operand"]:
            which = f" as {indices[use]}" if times[op, value] > 1 else ""
            names[use] = f"{values[value]} in {first.get(op, names[op])}{which}"
        for block, _, op, end in sorted(facts["block"]):
            names[block] = f"block {seen[op]} of {names[op]}"
            names[end] = f"end of {names[block]}"
            seen[op] += 1
        names |= {end: f"end of {names[op]}" for op, _, _, end in facts["op"]}
        self._names, self._ids = names, sorted(names)

    def __getitem__(self, point: int) -> str:
        known = self._ids[max(bisect_right(self._ids, point) - 1, 0)]
        return self._names[known] + (f" + {point - known}" if point != known else "")
