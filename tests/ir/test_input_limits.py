"""The limits on size and nesting, from both sides."""

import re

import pytest
from support import tools
from support.opt import BUFFERIZE, CONFLICT, TESTS, TOOL, failure, output

from bufferize.ir.limits import MAX_BYTES, MAX_DEPTH, MAX_OPERATORS, MAX_REGIONS
from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options

T = "tensor<4xf32>"


def loops(n):
    head = f"func.func @f(%a0: {T}, %x: f32, %i: index) -> {T} {{\n"
    opened = "".join(
        f"%r{k} = scf.for %i{k} = %i to %i step %i iter_args(%a{k + 1} = %a{k}) -> {T} {{\n"
        for k in range(n)
    )
    closed = "".join(f"scf.yield %r{k} : {T} }}\n" for k in range(n, 0, -1))
    return (
        f"{head}{opened}%r{n} = tensor.insert %x into %a{n}[%i] : {T}\n{closed}return %r0 : {T} }}"
    )


def holding(attribute):
    return f'"test.op"() {{a = {attribute}}} : () -> ()'


def location(n):
    return "loc(" + '"a"(' * n + '"f.py":1:1' + ")" * n + ")"


def aliases(n):
    return "#a0 = 1\n" + "".join(f"#a{k + 1} = [#a{k}]\n" for k in range(n)) + holding(f"#a{n}")


KINDS = {
    "regions": (MAX_REGIONS, loops),
    "generic regions": (MAX_REGIONS, lambda n: '"test.op"() ({' * n + "}) : () -> ()" * n),
    "attributes": (MAX_DEPTH, lambda n: holding("[" * n + "]" * n)),
    "types": (MAX_DEPTH, lambda n: holding("tuple<" * n + ">" * n)),
    "locations": (MAX_DEPTH, lambda n: holding(location(n))),
    "parentheses": (MAX_DEPTH, lambda n: holding(f"affine_map<(i) -> {'(' * n}i{')' * n}>")),
    "sums": (MAX_OPERATORS, lambda n: holding(f"affine_map<(i) -> (i{' + i' * n})>")),
    "divisions": (MAX_OPERATORS, lambda n: holding(f"affine_map<(i)[s] -> (i{' mod s' * n})>")),
    "aliases": (MAX_DEPTH, aliases),
}


@pytest.mark.parametrize("kind", KINDS)
def test_nesting_past_a_limit_is_refused(kind):
    limit, make = KINDS[kind]
    message = rf"<stdin>:\d+:\d+: error: .* more than {limit:,} .*, which is the limit\n"
    assert re.fullmatch(message, failure(make(limit + 1), BUFFERIZE))


def test_nesting_just_below_the_limits_works():
    source = "\n// -----\n".join(make(limit - 5) for limit, make in KINDS.values())
    text = tools.pipe(TOOL, ["-split-input-file", f"{BUFFERIZE} create-deallocs"], source)
    assert text.count("// -----") == len(KINDS) - 1
    assert "memref.store" in text


def test_a_refusal_points_at_the_first_level_too_many():
    assert failure(loops(20_000)).startswith(f"<stdin>:{MAX_REGIONS + 1}:")


def test_strings_comments_and_arrows_do_not_nest():
    many = MAX_DEPTH + 1
    assert "test.op" in output(f"// {'{' * many}\n" + holding('"\\"' + "(+" * many + '"'))
    hidden = '["]", () -> i1, ' * many + "1" + "]" * many
    assert "which is the limit" in failure(holding(hidden))


def test_a_deep_location_is_described():
    source = CONFLICT.replace(f"{T}\n  %old", f"{T} {location(2000)}\n  %old")
    origins = dict(Job(Source(source), Options()).relations.facts["op_origin"]).values()
    assert "a at " * 2000 + "f.py:1:1" in origins


def test_a_file_past_the_size_limit_is_not_read(tmp_path):
    path = tmp_path / "huge.mlir"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert f"the limit is {MAX_BYTES:,}" in failure("", str(path))


def test_the_manual_states_the_limits():
    manual = (TESTS.parent / "docs/limits.md").read_text()
    limits = (MAX_BYTES, MAX_DEPTH, MAX_OPERATORS, MAX_REGIONS)
    assert [limit for limit in limits if f"| {limit:,} " not in manual] == []
