"""Runs the README and the tutorial, and keeps the generated pages and all links current."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support.commands import ROOT

from bufferize.extensions import unregister
from tools import reference

FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text()))


def run_console(cli, page):
    examples = re.findall(r"(?m)^\$ bufferize (.*)\n((?:[^$].*\n)*)", blocks(page, "console"))
    assert examples
    for command, shown in examples:
        status, out, err = cli(*shlex.split(command))
        assert doctest.OutputChecker().check_output(shown, out + err, FLAGS), out + err
        assert status == ("error: " in shown)


def test_the_tutorial(cli):
    page = "docs/tutorial.md"
    shutil.copytree(ROOT / "tests/models/tiny", "tests/models/tiny")
    for name, language in (("step.mlir", "mlir"), ("ops.toml", "toml"), ("mine.dl", "souffle")):
        Path(name).write_text(blocks(page, language))
    try:
        run_console(cli, page)
    finally:
        unregister("my.decay")
    assert Path("llama.mlir").read_text().count("memref.copy") == 5


def test_the_readme(cli):
    shutil.copytree(ROOT / "facts", "facts")
    run_console(cli, "README.md")
    examples = doctest.DocTestParser().get_doctest(blocks("README.md", "pycon"), {}, "", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted
    assert not failed


def test_generated_pages_are_current():
    for page, text in reference.pages().items():
        assert page.read_text() == text, "run: python -m tools.reference"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]+\.(?:md|svg))(?:#([\w-]+))?\)", page.read_text()):
        text = (page.parent / file).read_text()
        headings = (re.sub(r"[^\w -]", "", h.lower()) for h in re.findall(r"(?m)^#+ (.*)", text))
        assert not anchor or anchor in {heading.replace(" ", "-") for heading in headings}
