"""The sets of files that `affected` keeps as integers."""

import random

import pytest

from brevi.graph.tasks.affected.bitsets import Closure, Numbering, numbers_in, packed, unpacked


@pytest.mark.parametrize("seed", range(20))
def test_a_closure_has_what_a_plain_search_finds(seed):
    rng = random.Random(seed)
    edges = [rng.sample(range(30), rng.randint(0, 3)) for _ in range(30)]
    asked = []
    closure = Closure(lambda vertex: 1 << vertex, lambda x: asked.append(x) or edges[x])
    for start in rng.sample(range(30), 30):
        found = [start]
        for vertex in found:
            found += set(edges[vertex]).difference(found)
        assert list(numbers_in(closure[start])) == sorted(found)
    assert sorted(asked) == list(range(30))


def test_a_long_chain_needs_no_recursion():
    closure = Closure(lambda vertex: 1 << vertex, lambda x: [x - 1] if x else [])
    assert closure[5000].bit_count() == 5001


@pytest.mark.parametrize("size", [0, 1, 8, 9, 100])
def test_paths_come_back_in_order(size):
    files = Numbering([f"{number:03}" for number in range(size)])
    some = random.Random(size).sample(files.paths, (size + 1) // 2)
    assert list(files.paths_in(unpacked(packed(files.bits(some))))) == sorted(some)
