"""The calls of clingo's C API that grounding needs.

The classes of clingo's Python package wrap each fact in an object, which doubles the time to load
it, and importing them takes a twentieth of a small compile.
"""

from collections.abc import Callable, Iterator

from clingo._internal import _c_call, _c_call2, _ffi, _handle_error, _lib

_NULL = _ffi.NULL


class Control:
    """A grounder without a solver. In its programs, `@f(n)` is each argument of `terms(n)`."""

    def __init__(self, terms: Callable[[int], str]) -> None:
        self._terms = terms
        self._parts = 0
        quiet = _ffi.new("char[]", b"--warn=none")
        control = _c_call("clingo_control_t*", _lib.clingo_control_new, [quiet], 1, _NULL, _NULL, 0)
        self._control = _ffi.gc(control, _lib.clingo_control_free)
        self._discard_output()

    def ground(self, program: str) -> None:
        """Add the statements of `program`, and derive all that follows from them."""
        self._parts += 1
        name = _ffi.new("char[]", b"part%d" % self._parts)
        _handle_error(_lib.clingo_control_add(self._control, name, _NULL, 0, program.encode()))
        errors: list[BaseException] = []
        answer = _ffi.callback(
            "clingo_ground_callback_t", self._answer, onerror=lambda _, e, __: errors.append(e)
        )
        is_done = _lib.clingo_control_ground(self._control, [(name, _NULL, 0)], 1, answer, _NULL)
        if errors:
            raise errors[0]
        _handle_error(is_done)

    def atoms(self, name: str, arity: int) -> Iterator[bool]:
        """Yield True for each atom of a predicate."""
        atoms = _c_call(
            "clingo_symbolic_atoms_t*", _lib.clingo_control_symbolic_atoms, self._control
        )
        signature, at = (
            _ffi.new("clingo_signature_t*"),
            _ffi.new("clingo_symbolic_atom_iterator_t*"),
        )
        _handle_error(_lib.clingo_signature_create(name.encode(), arity, True, signature))
        _handle_error(_lib.clingo_symbolic_atoms_begin(atoms, signature, at))
        while _c_call("bool", _lib.clingo_symbolic_atoms_is_valid, atoms, at[0]):
            yield True
            _handle_error(_lib.clingo_symbolic_atoms_next(atoms, at[0], at))

    def write(self, program: str, path: str) -> None:
        """Ground a last `program`, and write what it shows to the file `path`, as aspif."""
        control, aspif = self._control, _lib.clingo_backend_type_aspif
        _handle_error(_lib.clingo_control_register_backend(control, aspif, path.encode(), True))
        self.ground(program)
        # With no solver attached, solving only ends the output.
        no_options = 0, _NULL, 0, _NULL, _NULL
        search = _c_call("clingo_solve_handle_t*", _lib.clingo_control_solve, control, *no_options)
        _handle_error(_lib.clingo_solve_handle_close(search))
        self._discard_output()  # Closes the file.

    def _discard_output(self) -> None:
        nobody = _ffi.new("clingo_ground_program_observer_t*")
        _handle_error(_lib.clingo_control_register_observer(self._control, nobody, True, _NULL))

    def _answer(
        self,
        location: object,
        name: object,
        arguments: list[int],
        count: int,
        data: object,
        give: Callable[[object, int, object], bool],
        receiver: object,
    ) -> bool:
        text = self._terms(_c_call("int", _lib.clingo_symbol_number, arguments[0]))
        term = _c_call("clingo_symbol_t", _lib.clingo_parse_term, text.encode(), _NULL, _NULL, 0)
        items, length = _c_call2("clingo_symbol_t*", "size_t", _lib.clingo_symbol_arguments, term)
        return give(items, length, receiver)
