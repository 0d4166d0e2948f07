"""Runs the examples in the pages on the command, dumps, queries and the Python API."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support.commands import ROOT

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text())


@pytest.mark.parametrize("page", ["commands.md", "dump-format.md", "queries.md"])
def test_commands_print_what_the_page_shows(cli, page):
    shutil.copytree(ROOT / "facts", "facts")
    Path("big.dl").write_text("".join(blocks(page, "souffle")))
    examples = re.findall(
        r"(?m)^\$ bufferize (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console"))
    )
    assert examples
    for command, shown in examples:
        status, out, err = cli(*shlex.split(command))
        assert doctest.OutputChecker().check_output(shown, out + err, FLAGS), out + err
        assert status == ("error: " in shown)


def test_the_sample_queries_have_answers(cli):
    queries = re.findall(r"(?m)^\| .*\? \| `(.*)` \|$", (ROOT / "docs/queries.md").read_text())
    assert queries
    for query in queries:
        dumps = (ROOT / "facts" / name for name in ("read_after_write", "filtered_op"))
        assert any(cli("query", dump, query, "--format=json").ok() != "[]\n" for dump in dumps)


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "".join(blocks("python-api.md", "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, "python-api.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted
    assert not failed
