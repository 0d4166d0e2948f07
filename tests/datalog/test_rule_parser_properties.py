"""Whatever a rule file holds, it loads or gets a located error, and layout never matters."""

import re

import pytest
from datalog_support import load, random_program
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bufferize.datalog import with_query
from bufferize.errors import BufferizeError

quick = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
TOKEN = re.compile(r"\.?[A-Za-z_]\w*|\d+|:-|[<>!]=|\S")
WORDS = [":-", "<:", ".decl", ".type", "as", "min", "count", "i1", "a", '"s"', "7", "/*", "//"]
PIECES = [*'(){}.,;:!_=<+-*/%|"\\\n', *WORDS]
seeds = st.integers(0, 10_000)


def check_place(error, text):
    lines = text.split("\n")
    assert 1 <= error.place.line <= len(lines)
    assert 1 <= error.place.column <= len(lines[error.place.line - 1]) + 1


@quick
@given(seeds, st.lists(st.tuples(seeds, st.sampled_from(["", *PIECES])), min_size=1, max_size=3))
def test_a_damaged_program_loads_or_gets_a_place(tmp_path, seed, edits):
    tokens = TOKEN.findall(random_program(seed)[0])
    for position, piece in edits:
        tokens[position % len(tokens)] = piece
    text = " ".join(tokens)
    try:
        assert load(tmp_path, text).relations
    except BufferizeError as error:
        check_place(error, text)


@quick
@given(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_query_is_answered_or_gets_a_place(tmp_path, text):
    program = load(tmp_path, ".decl i1(a: number, b: symbol)")
    try:
        extended, answer = with_query(program, text)
        assert answer.name in extended.relations
    except BufferizeError as error:
        check_place(error, text)


@pytest.mark.parametrize("gap", [" ", "\r\n", "\t/* a(1). */", " // b(2).\n", "/**/"])
def test_layout_and_comments_change_nothing(tmp_path, gap):
    for seed in range(3):
        text = random_program(seed)[0]
        spread = f" {gap}".join(TOKEN.findall(text))
        assert load(tmp_path, spread).rules == load(tmp_path, text).rules
