"""The option `verify`: a compile that proves its own output, or else tries more cautiously."""

from dataclasses import replace
from typing import NamedTuple

from bufferize.analysis.relations import Relations
from bufferize.emit.driver import Rewritten, rewrite_module
from bufferize.errors import BufferizeError, Place
from bufferize.ir.diagnostics import Diagnostic
from bufferize.ir.module import Module
from bufferize.ir.outline import Outline
from bufferize.ir.tags import unique_locations
from bufferize.models.extract import outline_of
from bufferize.options import Options, option_rows
from bufferize.support import progress
from bufferize.verifier import Finding, verify_modules
from bufferize.verifier.programs import path

_CALLBACKS = ("allocation_fn", "deallocation_fn", "memcpy_fn")


class _Proof(NamedTuple):
    """A proved output, what it was made from, and a warning for each function that was retried."""

    rewritten: Rewritten
    relations: Relations
    options: Options
    warnings: list[Diagnostic]


def rewrite_verified(
    outline: Outline, relations: Relations, options: Options, skip_filtered: bool
) -> Rewritten:
    """Do what `rewrite_module` does, or raise an error if no output can be proved."""
    plain = replace(options, allocation_fn=None, deallocation_fn=None, memcpy_fn=None)
    if plain == options:
        proof = _proved(outline, relations, options, skip_filtered)
        return replace(proof.rewritten, warnings=[*proof.warnings, *proof.rewritten.warnings])
    # What a callback emits is not known to allocate, copy or free, so built-in ops stand in.
    proof = _proved(outline_of(outline.module.clone()), relations, plain, skip_filtered)
    callbacks = {name: getattr(options, name) for name in _CALLBACKS}
    rewritten = rewrite_module(
        outline, proof.relations, replace(proof.options, **callbacks), skip_filtered
    )
    return replace(rewritten, warnings=[*proof.warnings, *rewritten.warnings])


def _proved(
    outline: Outline, relations: Relations, options: Options, skip_filtered: bool
) -> _Proof:
    module = outline.module
    with unique_locations(module):
        source = module.clone()
        rewritten = rewrite_module(outline, relations, options, skip_filtered)
        progress.stage("verifying")
        findings = verify_modules(source, module, options)
        if not findings:
            return _Proof(rewritten, relations, options, [])
        doubted = {path(each.function)[-1:]: each for each in reversed(findings)}
        warnings = [_warning(module, name, each) for name, each in reversed(doubted.items())]
        for cautious in _more_cautious(options, [name for names in doubted for name in names]):
            facts = {**relations.facts, "option": option_rows(cautious)}
            retried = Relations(facts, options.engine, relations.program)
            rewritten = rewrite_module(outline_of(source.clone()), retried, cautious, skip_filtered)
            if not (findings := verify_modules(source, rewritten.module, options)):
                module.take_body(rewritten.module)
                return _Proof(replace(rewritten, module=module), retried, cautious, warnings)
        note = "a copy before every write does not help; without 'verify', the output is unchecked"
        message = f"the output cannot be proved right: {findings[0].message}"
        raise BufferizeError(message, _place(module, findings[0]), [note])


def _more_cautious(options: Options, names: list[str]) -> list[Options]:
    """Copy before each write in these functions, and then everywhere, with no arena."""
    some = replace(options, no_analysis_func_filter=(*options.no_analysis_func_filter, *names))
    return [some, replace(options, copy_before_write=True, plan_memory=False)]


def _warning(module: Module, name: tuple[str, ...], finding: Finding) -> Diagnostic:
    what = f"@{name[0]}" if name else "the module"
    message = f"{what} was compiled again with more copies, since {finding.message}"
    return Diagnostic("warning", _place(module, finding), message)


def _place(module: Module, finding: Finding) -> Place:
    return module.place((finding.at.source or finding.function).handle.location)
