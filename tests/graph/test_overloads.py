"""Properties of the overload engine that hold for any signatures and any order of declaration."""

import inspect
from inspect import Parameter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cases
from brevi.graph.edges import EdgeKind
from brevi.graph.resolve import Resolver


def called_lines(path, lines):
    """The lines of the functions that the last line calls."""
    files = {path: "\n".join(lines) + "\n"}
    extracted = cases.extract(files)
    declared = {each.id: each.line for each in extracted[path].declarations}
    edges = Resolver(cases.project(files, extracted)).resolve(path).edges
    return {declared[e.target] for e in edges if e.kind == EdgeKind.CALLS and e.line == len(lines)}


@st.composite
def signatures(draw):
    required, optional = draw(st.integers(0, 2)), draw(st.integers(0, 2))
    found = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in "ab"[:required]]
    found += [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=0) for name in "cd"[:optional]
    ]
    rest = [
        Parameter("rest", Parameter.VAR_POSITIONAL),
        Parameter("e", Parameter.KEYWORD_ONLY),
        Parameter("f", Parameter.KEYWORD_ONLY, default=0),
        Parameter("more", Parameter.VAR_KEYWORD),
    ]
    return inspect.Signature(found + [each for each in rest if draw(st.booleans())])


@given(
    signatures(), st.integers(0, 4), st.lists(st.sampled_from("abcdefg"), unique=True, max_size=3)
)
def test_arguments_match_parameters_as_in_python(signature, count, keywords):
    # The engine does not notice a parameter that is given twice, which valid code never does.
    keywords = [each for each in keywords if each not in list(signature.parameters)[:count]]
    try:
        signature.bind(*[0] * count, **dict.fromkeys(keywords, 0))
        expected = 3
    except TypeError:
        expected = 5
    arguments = ", ".join(["0"] * count + [f"{each}=0" for each in keywords])
    lines = [
        "from typing import overload",
        "class Matched:",
        "    def run(self): ...",
        "class Fallback:",
        "    def run(self): ...",
        "@overload",
        f"def make{signature} -> Matched: ...",
        "@overload",
        "def make(*args, **kwargs) -> Fallback: ...",
        "def make(*args, **kwargs): ...",
        f"make({arguments}).run()",
    ]
    assert called_lines("a.py", lines) & {3, 5} == {expected}


SYNTAX = {
    "A.java": ("class T{} extends T{} {{}}", "void f(T{} x) {{}}", "void g(T{} x) {{ f(x); }} }}"),
    "a.cs": ("class T{} : T{} {{}}", "void f(T{} x) {{}}", "void g(T{} x) {{ f(x); }} }}"),
    "a.kt": ("open class T{} : T{}()", "fun f(x: T{}) {{}}", "fun g(x: T{}) {{ f(x) }} }}"),
    "a.swift": ("class T{}: T{} {{}}", "func f(_ x: T{}) {{}}", "func g(_ x: T{}) {{ f(x) }} }}"),
}
"""A subclass, an overload, and a method that calls the overloads and closes their class."""


@pytest.mark.parametrize("path", SYNTAX)
@given(order=st.lists(st.integers(1, 5), unique=True, min_size=1), argument=st.integers(1, 5))
def test_the_overload_for_the_nearest_ancestor_wins(path, order, argument):
    subclass, overload, caller = SYNTAX[path]
    order = [*order[:1], 0, *order[1:]]
    lines = ["open class T0" if path.endswith(".kt") else "class T0 {}"]
    lines += [subclass.format(depth + 1, depth) for depth in range(5)]
    lines += ["class A {", *map(overload.format, order), caller.format(argument)]
    nearest = max(depth for depth in order if depth <= argument)
    assert called_lines(path, lines) == {lines.index(overload.format(nearest)) + 1}
