"""Write the reference pages that are generated from the rules, the models and the options.

Run `python -m tools.reference` from the root of a checkout. A test keeps the pages current.
"""

import inspect
from collections.abc import Iterable, Sequence
from pathlib import Path

from bufferize.analysis.relations import main_program
from bufferize.analysis.tables import public_relations
from bufferize.datalog import Relation
from bufferize.models import MODELS
from bufferize.options import TEXT_OPTIONS

DOCS = Path(__file__).resolve().parent.parent / "docs"
START, END = "<!-- generated -->\n", "<!-- end of generated -->\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _relation_table(relations: Iterable[Relation]) -> str:
    def row(relation: Relation) -> list[str]:
        columns = ", ".join(f"{column.name}: {column.type}" for column in relation.columns)
        return [f"`{relation.name}({columns})`", " ".join(relation.doc.split())]

    return _table(["Relation", "Meaning"], map(row, relations))


def relations() -> str:
    public = public_relations(main_program(), checks=True)
    derived = _relation_table(relation for relation in public if not relation.is_input)
    inputs = _relation_table(relation for relation in public if relation.is_input)
    return f"## Derived relations\n\n{derived}\n## Input relations\n\n{inputs}"


def ops() -> str:
    names: dict[str, list[str]] = {}
    for name, model in sorted(MODELS.items()):
        names.setdefault(" ".join((inspect.getdoc(model) or "").split()), []).append(f"`{name}`")
    return _table(["Ops", "On buffers"], ([", ".join(group), doc] for doc, group in names.items()))


def options() -> str:
    def row(name: str) -> list[str]:
        option = TEXT_OPTIONS[name]
        default = "none" if option.default == () else f"`{str(option.default).lower()}`"
        choices = f": {', '.join(f'`{c}`' for c in option.choices)}" if option.choices else ""
        return [f"`{name}`", default, f"{option.help[0].upper()}{option.help[1:]}{choices}"]

    return _table(["Option", "Default", "Meaning"], map(row, TEXT_OPTIONS))


def pages() -> dict[Path, str]:
    """Return each page with its generated part brought up to date."""
    result = {}
    for generate in (relations, ops, options):
        path = DOCS / f"{generate.__name__}.md"
        before, _, rest = path.read_text(encoding="utf-8").partition(START)
        result[path] = f"{before}{START}{generate()}{END}{rest.partition(END)[2]}"
    return result


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
