"""Traces of real calls: the grading, CodeGraph's side of it, and the command."""

import gzip
import json
import sqlite3
from contextlib import closing

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi.bench.graph.arms import CodeGraph, Release
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.traces import Callee, Grader, Symbol, TracedCall, Uses
from support import Project


def ran(line, name, at, qualified=None, **fields):
    """A call on a line of a.py, of the function at another."""
    callee = Callee("a.py", at, at, name, qualified or name, test=False)
    call = TracedCall("a.py", line, line, line, name, True, "f", False, "explicit", callee, [], [])
    return msgspec.structs.replace(call, **fields)


def edge(line, name, at):
    return Edge("a.py", line, "a.py", at, name)


def grade(trace, *uses):
    return Grader(trace, Uses(*uses)).grade()


def test_a_namesake_is_neither_found_nor_hit():
    found = grade([ran(1, "add", 10), ran(2, "add", 10)], [edge(1, "add", 10), edge(2, "add", 20)])
    assert (found.recall, found.targets_hit, found.targets_per_site) == ((1, 2), (1, 2), (2, 2))


def test_a_method_that_the_callee_overrides_counts_at_any_distance():
    trace, calls = [ran(1, "add", 30)], [edge(1, "add", 10)]
    overrides = [edge(30, "add", 20), edge(20, "add", 10), edge(10, "add", 30)]
    assert grade(trace, calls, overrides).recall == (1, 1)
    assert grade(trace, calls, overrides[1:]).recall == (0, 1)


def test_a_class_counts_for_its_constructor():
    trace = [ran(1, "__init__", 11, same=[Symbol("a.py", "Cart", 0)])]
    assert grade(trace, [edge(1, "Cart", 9)]).recall == (1, 1)
    assert grade(trace, [edge(1, "Till", 9)]).recall == (0, 1)


def test_the_function_that_a_wrapper_went_on_to_call_counts_for_the_wrapper():
    inner = "logged.<locals>.inner"
    trace = [ran(1, "inner", 10, inner, written="add"), ran(11, "add", 20, caller=inner)]
    assert grade(trace, [edge(1, "add", 20)]).recall == (1, 2)


def test_a_site_counts_once_and_tests_and_implicit_calls_count_apart():
    trace = [ran(1, "add", 10), ran(1, "add", 20), ran(2, "add", 10, test=True)]
    trace += [ran(3, "total", 30, kind="implicit"), ran(4, "add", 10)]
    found = grade(trace, [edge(1, "add", 10)], [], [edge(3, "total", 30), edge(4, "add", 10)])
    assert (found.recall, found.site_recall) == ((1, 3), (1, 2))
    assert (found.recall_with_tests, found.implicit_recall) == ((1, 4), (1, 1))


def test_another_call_on_the_line_is_not_held_against_a_site():
    calls = [edge(1, "add", 10), edge(1, "other", 20)]
    assert grade([ran(1, "add", 10, alone=False)], calls).targets_hit == (1, 1)
    assert grade([ran(1, "add", 10)], calls).targets_hit == (1, 2)


PAIRS = st.sets(st.tuples(st.integers(1, 5), st.sampled_from([10, 20, 30])))


@given(PAIRS, PAIRS)
def test_recall_counts_the_pairs_that_both_have(traced, claimed):
    trace = [ran(line, "add", at) for line, at in traced]
    found = grade(trace, [edge(line, "add", at) for line, at in claimed] * 2)
    assert found.recall == (len(traced & claimed), len(traced))
    assert found.targets_hit[0] == len(traced & claimed)


def test_codegraphs_calls_from_a_base_method_are_read_as_overrides(tmp_path):
    (tmp_path / ".codegraph").mkdir()
    with closing(sqlite3.connect(tmp_path / ".codegraph/codegraph.db")) as database:
        database.executescript("""
            CREATE TABLE nodes (id, kind, name, file_path, start_line);
            CREATE TABLE edges (kind, source, target, line, metadata);
            INSERT INTO nodes VALUES (1, 'method', 'add', 'a.py', 3),
                (2, 'method', 'add', 'a.py', 7);
            INSERT INTO edges VALUES ('calls', 1, 2, 3, '{"synthesizedBy": "interface-impl"}'),
                ('references', 2, 1, 8, NULL);
        """)
    uses = CodeGraph(Release((), ""), tmp_path, tmp_path).uses()
    assert (uses.overrides, uses.others) == ([edge(7, "add", 3)], [edge(8, "add", 3)])


def measure(folder, trace):
    project = Project(folder).write({"shop/a.py": "def add(): pass\nadd()\n"})
    (folder / "shop.jsonl.gz").write_bytes(trace)
    options = ("--arm", "brevi", "--traces", ".", "--results", "out")
    return project.brevi("bench", "graph", "runtime", "shop", *options)


def packed(*calls):
    return gzip.compress(msgspec.json.Encoder().encode_lines(calls))


def test_the_command_grades_a_copy_and_stores_its_results(tmp_path):
    outcome = measure(tmp_path, packed(ran(2, "add", 1), ran(3, "add", 1)))
    assert "| shop | Brevi | 2 | 0.500 | 0.500 | 0.500 | none | 1.000 | 1.000 |" in outcome.out
    stored = json.loads((tmp_path / "out/runtime.json").read_text())
    assert (stored["version"], list(stored["keys"])) == (1, ["shop"])
    assert not (tmp_path / "shop/.brevi").exists()


@pytest.mark.parametrize(
    ("trace", "complaint"),
    [(b"[]", "not a trace"), (packed(ran(2, "add", 1, file="b.py")), "has no call between")],
    ids=["another format", "another project"],
)
def test_a_trace_that_cannot_serve_is_refused(tmp_path, trace, complaint):
    outcome = measure(tmp_path, trace)
    assert (outcome.code, complaint in outcome.err) == (2, True)
