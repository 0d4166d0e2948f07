"""The search for upstream's greedy decisions, against deciding one operand at a time."""

import pytest
from support.core import Compiled, function

from bufferize.analysis import ordering
from bufferize.analysis.relations import with_outside_decisions
from bufferize.datalog import evaluate_built_in


def _layers(lengths):
    """Chains of insertions into two shared tensors, which are all returned."""
    lines, results = [], {}
    for name, type in (("t", "$T"), ("h", "$H")):
        for layer, length in enumerate(lengths):
            value = f"%{name}"
            for step in range(length):
                new = f"%{name}{layer}_{step}"
                lines.append(f"{new} = tensor.insert %k{step} into {value}[%c0] : {type}")
                value = new
            results[value] = type
    lines.append(f"return {', '.join(results)} : {', '.join(results.values())}")
    return function("%t: $T, %h: $H", "\n".join(lines))


def _one_at_a_time(relations, heuristic):
    facts = with_outside_decisions(relations.facts)
    order = ordering.ranked_uses(facts, relations["use_decidable"], heuristic, 0)
    copies = []
    for done, use in enumerate(order, 1):
        given = {"use_on_trial": order, "out_of_place": copies + order[done:]}
        rows = {name: [(each,) for each in uses] for name, uses in given.items()}
        if evaluate_built_in(relations.program, facts | rows, ["violation"], "clingo")["violation"]:
            copies.append(use)
    return {(use,) for use in copies}


@pytest.mark.parametrize("heuristic", ["bottom-up", "top-down", "fuzzer"])
def test_the_search_copies_what_deciding_one_at_a_time_does(heuristic):
    relations = Compiled(_layers([2, 2, 2, 1, 4, 1]), analysis_heuristic=heuristic).job.relations
    copies = set(relations["out_of_place"])
    assert len(copies) >= 10
    assert copies == _one_at_a_time(relations, heuristic)


def test_a_repeated_layer_takes_two_runs_for_its_copy_in_all_alias_sets_at_once(monkeypatch):
    runs = []

    def counted(*arguments):
        runs.append(arguments)
        return evaluate_built_in(*arguments)

    monkeypatch.setattr(ordering, "evaluate_built_in", counted)
    counts = []
    for layers in (6, 9):  # The first few teach the search its gap.
        runs.clear()
        Compiled(_layers([4] * layers), analysis_heuristic="bottom-up")
        counts.append(len(runs))
    assert counts[1] - counts[0] == 2 * 3
