"""PHP that is broken, deep or oddly documented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cases
from brevi.graph.edges import EdgeKind
from brevi.graph.resolve import Resolver

PROGRAM = (
    "<?php class A {{\n function m() {{}}\n function f($a) {{\n  $x = {};\n  $this->m();\n }}\n}}\n"
)


def read(text):
    """The lines with a problem, and those with a resolved call."""
    files = {"a.php": text}
    extracted = cases.extract(files)
    edges = Resolver(cases.project(files, extracted)).resolve("a.php").edges
    problems = [problem.line for problem in extracted["a.php"].problems]
    return problems, [edge.line for edge in edges if edge.kind == EdgeKind.CALLS]


@pytest.mark.parametrize(
    "broken",
    ["foo(1,", "'abc", "$a->", "= 1", " . ".join(["$a"] * 5000), "(" * 5000 + "$a" + ")" * 5000],
    ids=["bracket", "quote", "arrow", "operator", "long", "deep"],
)
def test_a_statement_that_cannot_be_read_costs_only_itself(broken):
    assert read(PROGRAM.format(broken)) == ([4], [5])


def test_an_error_in_a_template_leaves_its_other_tags():
    text = "<p>it's</p>\n<?php function g() {} ?>\n<b>it's</b>\n<?php $x = ; ?>\n<?php g() ?>\n"
    assert read(text) == ([4], [5])


@given(
    st.lists(st.sampled_from([*"<>(){}|&?,:'A ", "[]", "array", "callable", "$a", "...", " is "]))
)
def test_no_text_in_a_tag_disturbs_the_code(pieces):
    assert read(PROGRAM.format(f"/** @var {''.join(pieces)} */ 1")) == ([], [5])


@pytest.mark.parametrize("sound", [r"use A\{B, C};", "$a->{$b} = 1;", "${$a} = 1;"])
def test_braces_that_hold_no_block_do_not_spread_a_later_error(sound):
    assert read(f"<?php\n{sound}\nfunction g() {{}}\n$x = = 1;\ng();\n") == ([4], [5])
