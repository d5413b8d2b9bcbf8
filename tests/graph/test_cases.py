"""Every marked line of every case is answered exactly."""

import pytest

import cases
from brevi.graph.resolve import Resolver


def answers(files):
    """What the resolver says of each marked line, and what the line says, as two lists."""
    extracted = cases.extract(files)
    resolver = Resolver(cases.project(files, extracted))
    resolved = {path: resolver.resolve(path) for path in extracted}
    marks = cases.marks(files)
    defined = {(path, line): words[0] for path, line, verb, words in marks if verb == "def"}
    labels = {
        each.id: defined.get((path, each.line), f"{path}:{each.line}") if index else path
        for path, facts in extracted.items()
        for index, each in enumerate(facts.declarations)
    }
    found, wanted = [], []
    for path, line, verb, words in marks:
        if verb == "unresolved":
            answer = {call.name for call in resolved[path].unresolved if call.line == line}
        elif verb in cases.EDGES:
            edges = [edge for edge in resolved[path].edges if edge.kind in cases.EDGES[verb]]
            answer = {labels[edge.target] for edge in edges if edge.line == line}
        else:
            continue
        if answer != set(words):
            found.append(f"{path}:{line} @{verb} {' '.join(sorted(answer))}")
            wanted.append(f"{path}:{line} @{verb} {' '.join(sorted(words))}")
    return found, wanted


@pytest.mark.parametrize("path", cases.ALL, ids=cases.name)
def test_marked_lines_are_answered_exactly(path):
    files = cases.read(path)
    assert any(verb != "def" for _, _, verb, _ in cases.marks(files))
    found, wanted = answers(files)
    assert found == wanted


def test_a_wrong_mark_is_noticed():
    files = {"a.py": "def f(): ...  # @def f\nf()  # @calls\nlen([])  # @calls f\n"}
    assert answers(files) == (
        ["a.py:2 @calls f", "a.py:3 @calls "],
        ["a.py:2 @calls ", "a.py:3 @calls f"],
    )
