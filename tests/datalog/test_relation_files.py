"""Relation files survive a round trip, an editor and a spreadsheet."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bufferize.datalog import Column, Relation, format_rows, read_numbered_rows, read_rows
from bufferize.errors import BufferizeError, Place

quick = settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
numbers = st.integers(-(2**31), 2**31 - 1)
symbols = st.text() | st.text(' \t\r\n\\",;abcenu0\ufeff\0', max_size=5) | st.just("\ud800")


def relation(kinds):
    """Return a relation with a column for each "n" (number) or "s" (symbol), named a, b, c."""
    columns = (Column(name, "T", kind == "s") for name, kind in zip("abc", kinds, strict=False))
    return Relation("r", tuple(columns), "", True, False, Place("schema.dl"))


def read(tmp_path, kinds, data):
    (tmp_path / "r.facts").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_rows(tmp_path / "r.facts", relation(kinds))


@st.composite
def tables(draw):
    kinds = draw(st.text("ns", max_size=3))
    row = st.tuples(*(symbols if kind == "s" else numbers for kind in kinds))
    return kinds, draw(st.lists(row, max_size=4))


@quick
@given(tables())
def test_written_rows_read_back(tmp_path, table):
    kinds, rows = table
    assert read(tmp_path, kinds, format_rows(relation(kinds), rows)) == rows


@quick
@given(tables(), st.sampled_from("\t,;"), st.sampled_from(["utf-8-sig", "utf-16"]), st.booleans())
def test_rows_survive_a_spreadsheet(tmp_path, table, separator, encoding, header):
    kinds, rows = table
    lines = format_rows(relation(kinds), rows).split("\n")[:-1]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows(["abc"[: len(kinds)]] * header + [line.split("\t") for line in lines])
    assert read(tmp_path, kinds, saved.getvalue().encode(encoding)) == rows


@quick
@given(st.text("ns", max_size=3), st.binary() | st.text('01-ab\t,; "\\\n\r()'))
def test_any_file_gives_fitting_rows_or_a_line(tmp_path, kinds, data):
    try:
        for row in read(tmp_path, kinds, data):
            assert "".join("s" if isinstance(cell, str) else "n" for cell in row) == kinds
    except BufferizeError as error:
        assert error.place.line >= 1


@pytest.mark.parametrize(
    "text",
    [
        "1\tx\n2\ty",
        "\ufeff1\tx\r\n\r\n2\ty\r\n",
        "a\tb\n1\tx\n2\ty\n",
        "A\tB\n1\tx\t\t\n\t\t\n 2\ty\t\n",
        '"1"\t"x"\n2\t"y"\n',
        "a,b\n1,x\n,\n2,y,\n",
        "1; x\n2 ; y\n",
    ],
)
def test_an_edited_file_reads_as_the_clean_one(tmp_path, text):
    assert read(tmp_path, "ns", text) == [(1, "x"), (2, "y")]


@pytest.mark.parametrize(
    ("kinds", "rows"),
    [
        ("s", [("a",), ("A",), ("",), ("x,y",)]),
        ("ss", [("a", "b"), ("", ""), ("x;y", "")]),
        ("ss", [(';"', '"')]),
        ("ns", [(1, "tensor<4xf32, 1>"), (2, " padded ")]),
    ],
)
def test_data_is_not_mistaken_for_layout(tmp_path, kinds, rows):
    assert read(tmp_path, kinds, format_rows(relation(kinds), rows)) == rows


@pytest.mark.parametrize(
    ("kinds", "text", "message"),
    [
        ("nn", "1\t2\n3\n", ":2: error: expected 2 cells, found 1"),
        ("nn", "1\t2\t3\n", ":1: error: expected 2 cells, found 3"),
        ("nn", "1\t2\n\n3\tx\n", ":3: error: column 'b' takes a whole number, but holds 'x'"),
        ("n", "1.0E+3\n", "takes a whole number"),
        ("n", "1_000\n", "takes a whole number"),
        ("n", "2147483648\n", ":1: error: column 'a' holds 2147483648, which does not fit"),
        ("ss", "x,y;z\n", "commas or semicolons"),
        ("ns", '1\t"x\n', "cell 2 starts with a quote"),
        ("nn", "b\ta\n1\t2\n", "another order"),
        ("n", "1\0\n\0", "byte order mark"),
        ("", "yes\n", "the line () makes it true"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, kinds, text, message):
    with pytest.raises(BufferizeError) as caught:
        read(tmp_path, kinds, text)
    assert message in str(caught.value)


def test_rows_know_their_lines(tmp_path):
    (tmp_path / "r.facts").write_text("a\n\n7\n8\n")
    assert read_numbered_rows(tmp_path / "r.facts", relation("n")) == [(3, (7,)), (4, (8,))]
