"""Sizes are computed where they are needed, from what exists there."""

from support.core import function

from bufferize.facts import result_shape
from bufferize.ir.builder import Builder
from bufferize.ir.shapes import Dim, Shapes
from bufferize.ir.source import Source
from bufferize.models.extract import outline_of


def test_a_measured_size_is_taken_as_it_is_even_at_the_address_of_a_later_value():
    body = "%n = tensor.dim %t, %c0 : $D\nreturn %n : index"
    outline = outline_of(Source(function("%t: $D", body)).parse())
    dim = next(op for op in outline.ops if op.name == "tensor.dim")
    build, size, measured = Builder(outline.module.context), Dim(dim.uses[0].value, 0), []
    build.before(dim.handle)

    def measure(_):
        measured.append(dim.handle.result)
        assert len(measured) == 1
        return measured[0]

    assert Shapes(outline, {}, result_shape).emit(size, build, dim.id, measure) == measured[0]
