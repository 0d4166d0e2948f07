"""Parses rule text into tokens and trees, and words the syntax errors."""

import re
from collections.abc import Iterator
from functools import cache

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from bufferize.datalog.syntax import Literal, Statement, unsupported
from bufferize.datalog.tree import Builder
from bufferize.errors import BufferizeError, Place, suggestion

_GRAMMAR = r"""
file: _statement*
query: disjunction "."?

_statement: subtype | union | declaration | directive | include | once | clause
subtype: ".type" NAME "<:" NAME
union: ".type" NAME "=" NAME ("|" NAME)*
declaration: DECL name_list "(" (column ("," column)*)? ")"
column: NAME ":" NAME
directive: (INPUT | OUTPUT) name_list ("(" ")")?
name_list: NAME ("," NAME)*
include: ".include" STRING
once: ONCE
clause: heads ":-" disjunction "." -> rule
      | atom "." -> fact
heads: atom ("," atom)*

disjunction: conjunction (";" conjunction)*
conjunction: _literal ("," _literal)*
_literal: atom | negation | comparison | aggregation | "(" disjunction ")"
atom: NAME "(" (sum ("," sum)*)? ")"
negation: "!" atom
comparison: sum (EQUALS | COMPARE) sum
aggregation: sum EQUALS aggregate | aggregate EQUALS sum
aggregate: (COUNT | (MIN | MAX | SUM) sum) ":" (atom | "{" disjunction "}")

?sum: product | sum (PLUS | MINUS) product -> arithmetic
?product: factor | product TIMES factor -> arithmetic
?factor: NAME | WILDCARD | NUMBER | STRING | "(" sum ")"
       | MINUS factor -> minus
       | (MIN | MAX) "(" sum "," sum ")" -> extreme
       | AS "(" sum "," NAME ")" -> cast

DECL: ".decl"
INPUT: ".input"
OUTPUT: ".output"
ONCE: ".once"
AS: "as"
COUNT: "count"
MIN: "min"
MAX: "max"
SUM: "sum"
WILDCARD: "_"
EQUALS: "="
COMPARE: /!=|<=|>=|<(?!:)|>/
PLUS: "+"
MINUS: "-"
TIMES: /[*%]|\/(?![*\/])/
NAME: /[A-Za-z_?][A-Za-z0-9_?]*/
NUMBER: /[0-9][A-Za-z0-9_]*(\.[0-9]+)?/
STRING: /"([^"\\\n]|\\.)*"/
DOTTED: /\.(?!(decl|input|output|once|type|include)\b)[A-Za-z_]+\b(?![A-Za-z0-9_?]*\()/
COMMENT: /\/\/[^\n]*|\/\*[\s\S]*?\*\//
SPACE: /[ \t\r\n\f\v]+/
%ignore COMMENT
%ignore SPACE
%ignore DOTTED
"""

_DIRECTIVES = (".decl", ".include", ".input", ".once", ".output", ".type")
_OTHER_DIRECTIVES = re.compile(
    r"\.(comp|functor|init|lattice|limitsize|override|plan|pragma|printsize|(number|symbol)_type)"
)
_OTHER_KEYWORDS = re.compile(
    r"autoinc|b(and|not|or|shl|shru?|xor)|brie|btree(_delete)?|cat|contains|debug_delta|eqrel"
    r"|false|inline|l(and|not|or|xor)|magic|match|mean|nil|no_inline|no_magic|ord|overridable"
    r"|range|recursive_iteration_cnt|strlen|substr|to_(float|number|string|unsigned)|true"
    r"|input|output|printsize"
)
_OTHER_CHARACTERS = {
    "#": "the C preprocessor",
    "[": "a record",
    "$": "an algebraic data type",
    "@": "a user-defined functor",
    "^": "the operator '^'",
}
_TOKEN_WORDS = {
    "$END": "the end",
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "a string",
    "COMPARE": "a comparison",
    "TIMES": "an operator",
    "PLUS": "an operator",
    "MINUS": "an operator",
}


def parse_file(text: str, file: str) -> list[Statement]:
    docs: dict[Place, str] = {}
    return Builder(file, docs).statements(_parse(text, file, "file", docs))


def parse_query(text: str, file: str) -> list[tuple[Literal, ...]]:
    """Return the alternatives of a rule body."""
    return Builder(file, {}).alternatives(_parse(text, file, "query", {}).children[0])


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", start=["file", "query"])


def _parse(text: str, file: str, start: str, docs: dict[Place, str]) -> Tree[Token]:
    parser = _parser().parse_interactive(start=start)
    seen: list[Token] = []
    try:
        for token in _tokens(text, file, docs):
            seen.append(token)
            tree: Tree[Token] = parser.feed_token(token)
    except UnexpectedToken:
        accepted = parser.accepts()  # type: ignore[no-untyped-call]
        raise _unexpected_token(seen, accepted, file) from None
    except UnexpectedCharacters as error:
        place = Place(file, error.line, error.column)
        raise _unexpected_character(text[error.pos_in_stream or 0 :], place) from None
    return tree


def _tokens(text: str, file: str, docs: dict[Place, str]) -> Iterator[Token]:
    """Yield the tokens that the grammar sees, and note in `docs` the comment of each `.decl`."""
    doc = ""
    end = (1, 1)
    for token in _parser().lex(text, dont_ignore=True):
        if token.type == "SPACE":
            continue
        if token.type == "COMMENT":
            doc = token if token.startswith("/**") else doc
            continue
        place = Place(file, token.line or 0, token.column or 0)
        if token.type == "DOTTED":
            if _OTHER_DIRECTIVES.fullmatch(token):
                raise unsupported(f"'{token}'", place)
            hint = suggestion(token, _DIRECTIVES)
            raise BufferizeError(f"unknown directive '{token}'{hint}", place)
        if token.type == "NAME" and _OTHER_KEYWORDS.fullmatch(token):
            raise unsupported(f"'{token}'", place, "it is a keyword, so it cannot be a name either")
        if token.type == "DECL":
            docs[place] = _doc_text(doc)
        doc = ""
        end = (place.line, place.column + len(token))
        yield token
    yield Token("$END", "", len(text), *end)


def _doc_text(comment: str) -> str:
    lines = comment[3:-2].strip().splitlines()
    return "\n".join(re.sub(r"^\s*(\*( |$))?", "", line).rstrip() for line in lines).strip()


def _unexpected_character(rest: str, place: Place) -> BufferizeError:
    if rest.startswith("/*"):
        return BufferizeError("this comment is never closed", place)
    if rest[0] == '"':
        return BufferizeError("this string is not closed on its line", place)
    if rest[0] in _OTHER_CHARACTERS:
        return unsupported(_OTHER_CHARACTERS[rest[0]], place)
    hint = "; strings take plain double quotes" if rest[0] in "'\u2018\u201c" else ""
    return BufferizeError(f"unexpected character {rest[0]!r}{hint}", place)


def _unexpected_token(seen: list[Token], accepted: set[str], file: str) -> BufferizeError:
    token = seen[-1]
    place = Place(file, token.line or 0, token.column or 0)
    recent = " ".join(part.type for part in seen[-4:])
    if recent.endswith("NAME LPAR NAME") and accepted == {"RPAR"}:
        return unsupported("a parameter of '.input' or '.output'", place)
    if recent.endswith("BANG LPAR"):
        return unsupported("negating anything but an atom", place)
    if recent.endswith("NAME MINUS") and seen[-2] == "choice":
        return unsupported("'choice-domain'", place)
    if token == "<=" and "COMMA" in accepted:
        return unsupported("subsumption", place)
    words = sorted({_describe(terminal) for terminal in accepted})
    if "NUMBER" in accepted:
        words = ["an atom or a comparison" if "BANG" in accepted else "a term"]
    elif "DECL" in accepted:
        words = ["a directive or a rule"]
    notes = []
    if any(part.type in ("AS", "COUNT", "MIN", "MAX", "SUM") for part in seen[-2:]):
        notes.append("'as', 'count', 'min', 'max' and 'sum' are keywords, and cannot be names")
        notes.append("an aggregate stands alone on one side of '=', as in 'n = count : { a(_) }'")
    expected = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    found = f"'{token}'" if token else "the end"
    return BufferizeError(f"expected {expected}, found {found}", place, notes)


def _describe(terminal: str) -> str:
    return _TOKEN_WORDS.get(terminal) or f"'{_parser().get_terminal(terminal).pattern.value}'"
