"""Offsets never overlap, and come close to the lower bound."""

import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bufferize.memory.packing import extent, lower_bound, pack
from bufferize.memory.placement import Item, first_fit, skyline, sweep

ITEMS = st.builds(
    lambda size, first, length: Item(64 * size, first, first + length),
    st.integers(0, 40),
    st.integers(0, 12),
    st.integers(0, 5),
)
METHODS = {
    "pack": pack,
    "sweep": sweep,
    "first_fit": lambda items: first_fit(items, range(len(items)), 10**6).offsets,
    "skyline": lambda items: skyline(items, range(len(items)), 10**6).offsets,
}


@pytest.mark.parametrize("method", METHODS)
@given(st.lists(ITEMS, min_size=1, max_size=20))
def test_items_in_use_together_never_overlap(method, items):
    offsets = METHODS[method](items)
    assert all(offset % 64 == 0 and offset >= 0 for offset in offsets)
    for (a, i), (b, j) in combinations(zip(items, offsets, strict=True), 2):
        if a.size and b.size and a.first <= b.last and b.first <= a.last:
            assert i + a.size <= j or j + b.size <= i


def test_the_lower_bound_counts_both_ends_of_a_range():
    assert lower_bound([Item(1, 0, 1), Item(2, 1, 2), Item(4, 3, 3)]) == 4
    assert lower_bound([Item(1, 0, 1), Item(2, 1, 2), Item(4, 2, 3)]) == 6


@pytest.mark.parametrize(("count", "longest"), [(30, 8), (100, 50), (1000, 10)])
def test_mixed_sizes_pack_within_five_percent(count, longest):
    chance = random.Random(count)
    items = [
        Item(int(2 ** chance.uniform(0, 10)), k, k + chance.randint(1, longest))
        for k in range(count)
    ]
    assert extent(items, pack(items)) <= 1.05 * lower_bound(items)
