"""Runs a plan through Soufflé's command line."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from bufferize.datalog.plan import Plan
from bufferize.datalog.program import Row, engine_name
from bufferize.errors import BufferizeError


def run_souffle(plan: Plan) -> dict[str, list[Row]]:
    command = shutil.which("souffle")
    if command is None:
        raise BufferizeError(
            "the souffle engine needs the 'souffle' command, which is not on PATH",
            notes=[
                "install Soufflé from https://souffle-lang.github.io/install "
                "(PyPI's 'souffle' is unrelated)",
                "the default engine, clingo, gives the same results and needs nothing more",
            ],
        )
    if not plan.outputs:
        return {}
    try:
        with tempfile.TemporaryDirectory(prefix="bufferize-") as folder:
            _write_inputs(plan, Path(folder))
            _execute(command, folder)
            return {name: _read_output(plan, name, Path(folder)) for name in plan.outputs}
    except OSError as error:
        raise BufferizeError(f"cannot run Soufflé: {error}") from None


def _file_name(plan: Plan, name: str) -> str:
    """Number the files, since relations can differ in case alone and file names may not."""
    return str(list(plan.arities).index(name))


def _write_inputs(plan: Plan, folder: Path) -> None:
    lines = []
    for name, arity in plan.arities.items():
        columns = ", ".join(f"c{index}: number" for index in range(arity))
        lines.append(f".decl {engine_name(name)}({columns})")
    for name, rows in plan.facts.items():
        file = f"{_file_name(plan, name)}.facts"
        pattern = ("\t".join(["%d"] * plan.arities[name]) or "()") + "\n"
        (folder / file).write_text("".join([pattern % row for row in rows]), newline="\n")
        lines.append(f'.input {engine_name(name)}(filename="{file}")')
    for name in plan.outputs:
        lines.append(f'.output {engine_name(name)}(filename="{_file_name(plan, name)}.csv")')
    lines += [rule.souffle for rule in plan.rules]
    (folder / "program.dl").write_text("\n".join(lines))


def _execute(command: str, folder: str) -> None:
    arguments = [str(Path(command).absolute()), "--no-preprocessor", "--no-warn", "program.dl"]
    done = subprocess.run(arguments, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    code = done.returncode
    if code:
        how = f"was killed by signal {-code}" if code < 0 else f"failed with status {code}"
        details = done.stderr.decode(errors="replace").strip().splitlines()
        raise BufferizeError(f"Soufflé {how}", notes=details[:10])


def _read_output(plan: Plan, name: str, folder: Path) -> list[Row]:
    cells = (folder / f"{_file_name(plan, name)}.csv").read_bytes().split()
    if not plan.arities[name]:
        return [()] if cells else []
    return list(zip(*[map(int, cells)] * plan.arities[name], strict=True))
