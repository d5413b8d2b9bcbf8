"""Every case has exactly the edges that its marks give."""

import gc

import pytest

import cases
from brevi.graph.collector import collector_paused
from brevi.graph.languages import extract, holds_code
from brevi.graph.languages.lowering import Lowering


@pytest.mark.parametrize("path", cases.ALL, ids=cases.name)
def test_a_case_is_answered_exactly(path):
    files = cases.read(path)
    assert any(verb != "def" for _, _, verb, _ in cases.marks(files))
    mismatches = cases.mismatches(files)
    assert not mismatches, "\n".join(mismatches)


def test_a_wrong_mark_is_noticed():
    files = {"a.py": "def f(): ...  # @def f\nf()  # @calls\nlen([])  # @calls f\n"}
    assert cases.mismatches(files, fully_marked=True) == [
        "a.py:2 @calls: marked [], found ['f']",
        "a.py:3 @calls: marked ['f'], found []",
    ]


def test_an_unmarked_edge_is_noticed():
    files = {"a.py": "def f(): ...  # @def f\nf()\nf(f)  # @calls f\n"}
    assert cases.mismatches(files, fully_marked=True) == [
        "a.py:2 @calls: marked [], found ['f']",
        "a.py:3 @refs: marked [], found ['f']",
    ]
    assert cases.mismatches(files, fully_marked=False) == []


def test_an_unmarked_unresolved_call_or_problem_is_noticed():
    files = {"a.py": "def f(x):\n    x.go()\n", "b.py": "def (\n"}
    assert cases.mismatches(files, fully_marked=True) == [
        "a.py:2 @unresolved: marked [], found ['go']",
        "b.py:1 @problem: marked [], found ['syntax']",
    ]


def test_a_syntax_tree_is_freed_without_the_cycle_collector():
    gc.collect()
    with collector_paused():
        for case in cases.ALL:
            for path, text in cases.read(case).items():
                if holds_code(path, text.encode()):
                    extract(path, text.encode())
        assert [each.path for each in gc.get_objects() if issubclass(type(each), Lowering)] == []
