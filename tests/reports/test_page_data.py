"""What the page is given: colours, the ties between a plan and the report, and long lines."""

import json
import re
from itertools import combinations

import pytest
from explain_support import CONFLICT, TESTS, explain
from page_support import STAGES

from bufferize.reports.colours import COLOURS


def page_data(explanation):
    return json.loads(re.search(r'"application/json">(.*?)</script>', explanation.html())[1])


@pytest.fixture(scope="module")
def tiled():
    text = (TESTS / "models" / "tiled" / "mlp_train_pad.mlir").read_text()
    return page_data(explain(text, plan_memory=True))


def test_buffers_on_one_line_differ_in_colour(tiled):
    lives = zip(tiled["lifetimes"], tiled["colours"], strict=True)
    colours = {life["spot"]["id"]: colour for life, colour in lives}
    pairs = set()
    for line in tiled["lines"]:
        here = {piece.get("memory") for piece in line if isinstance(piece, dict)} & colours.keys()
        pairs |= set(combinations(here, 2))
    assert len(colours) > COLOURS < len(pairs)
    assert [(a, b) for a, b in pairs if colours[a] == colours[b]] == []


def test_planned_buffers_are_tied_to_allocations_also_where_they_are_hoisted(tiled):
    buffers = [buffer for arena in tiled["maps"] for buffer in arena["buffers"]]
    tied = [buffer["lifetime"] for buffer in buffers]
    assert None not in tied
    assert len(set(tied)) == len(tied)
    assert [tiled["lifetimes"][k]["bytes"] for k in tied] == [b["bytes"] for b in buffers]


@pytest.mark.parametrize("location", ['loc("model.py":7:1)', 'loc("layer")'])
def test_a_plan_with_explicit_locations_is_tied_too(location):
    text = re.sub(r"(tensor\.splat .*)", rf"\1 {location}", STAGES)
    data = page_data(explain(text, plan_memory=True))
    names = {b["bytes"]: data["names"][b["lifetime"]] for b in data["maps"][0]["buffers"]}
    assert names == {4: "%tiny", 4096: "%big", 1024: "%mid", 32: "%late"}


def test_the_page_holds_only_so_much_of_long_lines():
    explanation = explain(f"// {'0' * 600_000}\n" * 3 + CONFLICT)
    folds = [line[1] for line in page_data(explanation)["lines"][:3]]
    assert ["folded" in fold for fold in folds] == [True, False, False]
    assert len(explanation.html()) < 1_000_000
