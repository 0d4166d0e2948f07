"""Small programs, and short ways to explain and audit them."""

import re
from pathlib import Path

from bufferize.ir.source import Source
from bufferize.job import Job
from bufferize.options import Options, parse_options
from bufferize.reports.explanation import Explanation
from bufferize.reports.report import Reason

TESTS = Path(__file__).parent.parent
CASES = sorted((TESTS / "cases").glob("*.mlir"))
MODELS = sorted((TESTS / "models").glob("*/*.mlir"))

CONFLICT = """\
func.func @f(%t: T, %x: f32, %i: index) -> (T, f32) {
  %new = tensor.insert %x into %t[%i] : T
  %old = tensor.extract %t[%i] : T
  return %new, %old : T, f32
}"""

TEMPORARIES = """\
func.func @f(%x: f32, %i: index) -> f32 {
  %a = tensor.splat %x : T
  %y = tensor.extract %a[%i] : T
  %b = tensor.splat %y : H
  %z = tensor.extract %b[%i] : H
  return %z : f32
}"""


def insertion(before="", between="", after="", part="%part", into="%t", at="0"):
    """Return a program that computes a part on line 3, and inserts it on line 5."""
    scalar = "%y" if "%y" in before + between + after else "%x"
    return f"""\
func.func @f(%t: T, %h: H, %x: f32, %i: index) -> (T, f32) {{
  {before}
  %part = tensor.generate {{ ^bb0(%k: index): tensor.yield %x : f32 }} : H
  {between}
  %all = tensor.insert_slice {part} into {into}[{at}] [2] [1] : H into T
  {after}
  return %all, {scalar} : T, f32
}}"""


def expand(text):
    """T stands for a tensor of four floats, and H for one of two."""
    return re.sub(r"\bH\b", "tensor<2xf32>", re.sub(r"\bT\b", "tensor<4xf32>", text))


def job_of(text, **options):
    options = {"bufferize_function_boundaries": True, **options}
    return Job(Source(expand(text), "f.mlir"), Options(**options))


def explain(text, **options):
    return Explanation(job_of(text, **options))


def only_copy(text, **options):
    (item,) = explain(text, **options).report.copies
    return item


def notes(reason: Reason):
    """Return each note as (role, value, line)."""
    return {(note.role, note.spot.value, note.spot.place.line) for note in reason.notes}


def chain(reason: Reason):
    return [(link.value, link.how, link.source) for link in reason.chain]


def options_of(case: Path):
    """Return the options that the header of a case names."""
    words = re.search(r"// OPTIONS:(.*)", case.read_text())[1].split()
    pairs = [(name, value or None) for name, _, value in (w.partition("=") for w in words)]
    return parse_options(pairs)
