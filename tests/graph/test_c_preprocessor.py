import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cases
from brevi.graph import languages
from brevi.graph.languages.c.conditions import evaluate
from brevi.graph.languages.c.headers import is_cplusplus
from brevi.graph.languages.c.preprocessor import preprocess

PIECES = st.sampled_from(
    [
        *("\n#if A\n", "\n#if 0\n", "\n#elif B\n", "\n#else\n", "\n#endif\n", "\n#define ", "\\\n"),
        *("\n#include ", "\n#undef M\n", "/*", "*/", "//", "##", "M", "API", "f", "x", "é", "->"),
        *("int ", "struct ", "static ", "typedef ", "enum ", "else ", "f(x)", "API(x)", "1"),
        *"(){}[];,*=\"' \n",
    ]
)


def line_lengths(text):
    return [len(line) for line in text.split(b"\n")]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(PIECES, max_size=40).map("".join).map(str.encode))
def test_any_text_keeps_its_lines_and_gives_facts(source):
    assert line_lengths(preprocess(source).text) == line_lengths(source)
    facts = languages.extract("a.c", source)
    assert all(1 <= site.line <= source.count(b"\n") + 1 for site in facts.sites)


@pytest.mark.parametrize("case", sorted((cases.FOLDER / "c").glob("*.txtar")), ids=cases.name)
def test_valid_code_has_no_problems(case):
    assert [
        each for facts in cases.extract(cases.read(case)).values() for each in facts.problems
    ] == []


@pytest.mark.parametrize(
    ("condition", "value"),
    [
        (b"defined(A) && !defined B", 1),
        (b"B || (A >> 1) == 0x2", 1),
        (b"A + 1 * 2 > 6", 0),
        (b"UNKNOWN(1, (2)) || B", 0),
    ],
)
def test_a_condition_has_the_compilers_value(condition, value):
    assert evaluate(condition, {b"A": 4}) == value


@pytest.mark.parametrize(
    ("header", "verdict"),
    [
        (b"namespace shop { int total(); }", True),
        (b"class API Cart;", True),
        (b"struct Cart { int size; void add(int price); };", True),
        (b"struct Cart { int total(); };", True),
        (b"#include <vector>\nint total();", True),
        (b"/* a class Cart; */ struct a { int class; int (*add)(int); char *template; };", False),
        (b"#ifdef __cplusplus\nnamespace shop {}\n#endif\n#define NEW class Cart {\n", False),
        (b"#if defined(__cplusplus) && A\nclass Cart;\n#endif\n", False),
        (b"#ifndef __cplusplus\nint a;\n#else\nclass Cart;\n#endif\n", False),
        (b'static void f(void) { __asm__ volatile("nop" ::: "memory"); g(a, b & c); }', False),
        (b"struct a { int x __attribute__((aligned(8))); LIST_ENTRY(a) link; };", False),
        (b"void f(int a) { switch (a) { case 1: goto public; } }", False),
    ],
)
def test_a_header_is_told_by_its_text(header, verdict):
    assert is_cplusplus(header) is verdict


@pytest.mark.parametrize("deep", [" + ".join("a" * 5000), "(" * 5000 + "a" + ")" * 5000], ids=len)
def test_an_expression_that_is_too_deep_costs_only_itself(deep):
    facts = languages.extract("a.c", f"void f(int a) {{\n a = {deep};\n g(); }}".encode())
    assert [site.name for site in facts.sites] == ["g"]
    assert [problem.line for problem in facts.problems] == [2]
