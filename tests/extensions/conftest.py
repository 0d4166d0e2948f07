"""Each test starts with no descriptions, and leaves none behind."""

from collections.abc import Iterator

import pytest

from bufferize.extensions import unregister
from bufferize.models import DESCRIBED


@pytest.fixture(autouse=True)
def no_descriptions_left() -> Iterator[None]:
    yield
    unregister(*DESCRIBED)
