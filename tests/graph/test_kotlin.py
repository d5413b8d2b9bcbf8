"""What the cases cannot say of Kotlin: its declarations, and that Java is the same beside it."""

import pytest

import cases
from brevi.graph import languages
from brevi.graph.resolve import Resolver

JAVA = [path for path in cases.ALL if path.parent.name == "java"]


def edges(files, paths):
    resolver = Resolver(cases.project(files, cases.extract(files)))
    return [resolver.resolve(path).edges for path in paths]


@pytest.mark.parametrize("case", JAVA, ids=cases.name)
def test_a_kotlin_file_changes_no_answer_of_java(case):
    files = cases.read(case)
    paths = [path for path in files if path.endswith(".java")]
    assert edges({**files, "Other.kt": "package other\n"}, paths) == edges(files, paths)


def test_a_declaration_keeps_what_the_parser_was_spared():
    source = b'package a.b\n/** Runs. */\n@Test\n@Tag("x")\nfun `it runs`(): List<Job> {\n}\n'
    module, function, *_ = languages.extract("A.kt", source).declarations
    assert (module.qualified, function.qualified) == ("a.b", "it runs")
    assert (function.start_line, function.line, function.end_line) == (3, 5, 6)
    assert (function.signature, function.doc) == ("fun `it runs`(): List<Job>", "Runs.")


def test_valid_code_that_the_grammar_rejects_is_no_problem():
    files = cases.read(cases.FOLDER / "kotlin" / "grammar.txtar")
    assert [facts.problems for facts in cases.extract(files).values()] == [[]]
