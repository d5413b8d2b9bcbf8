"""Cross-file coverage, with stand-in arms."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.bench.graph import coverage
from brevi.bench.graph.arms import ToolGraph
from brevi.bench.graph.bench import Repository
from brevi.bench.graph.coverage import Reach
from support import Project


class Surveyed:
    """As much of a `Bench` as the experiment uses."""

    def __init__(self, **tool_graphs):
        self.repositories = [Repository("small", Path(), "python")]
        self.releases = tool_graphs
        self.gaps = []

    def tool_graph(self, arm, _):
        return self.releases[arm]

    def note_gap(self, arm, *_):
        self.gaps.append(arm)

    def results(self, _, rows):
        return rows


def tool_graph(files, *dependencies):
    return ToolGraph([], frozenset(files), frozenset(dependencies))


def test_both_readings_on_both_denominators():
    wide = tool_graph(["a.py", "b.py", "c.py", "d.go"], ("a.py", "b.py"), ("c.py", "c.py"))
    narrow = tool_graph(["b.py"], ("a.py", "b.py"))
    first, second = rows = coverage.measure(Surveyed(wide=wide, narrow=narrow))
    assert (first.own, first.common, first.unseen) == (Reach(3, 1, 2), Reach(3, 1, 2), [])
    assert (second.own, second.common) == (Reach(1, 1, 1), Reach(3, 1, 2))
    assert second.unseen == ["a.py", "c.py"]
    text = "\n".join(coverage.lines(rows))
    assert "| narrow | 1 | 1.000 | 1.000 | 3 | 0.333 | 0.667 | 2 |" in text
    assert not any(word in text for word in ("lead", "loss"))


def test_an_arm_that_failed_or_does_not_read_the_language_has_no_zero():
    bench = Surveyed(good=tool_graph(["a.py"]), failed=None, blind=tool_graph(["d.go"]))
    assert [row.arm for row in coverage.measure(bench)] == ["good"]
    assert bench.gaps == ["blind"]


FILE = st.sampled_from(["a.py", "b.py", "c.py", "d.py"])
SURVEY = st.builds(
    ToolGraph, st.just([]), st.frozensets(FILE, min_size=1), st.frozensets(st.tuples(FILE, FILE))
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(SURVEY, SURVEY)
def test_every_arm_has_the_same_common_denominator(one, other):
    for row in coverage.measure(Surveyed(one=one, other=other)):
        assert row.common.files == len(one.symbol_files | other.symbol_files)
        assert row.common.files == row.own.files + len(row.unseen)
        assert row.own.incoming <= row.common.incoming <= row.common.either <= row.common.files


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    files = {"a.py": "def f(): ...\n", "b.py": "from a import f\ndef g(): f()\n", "c.py": ""}
    project = Project(tmp_path / "small").write(files)
    outcome = project.brevi("bench", "graph", "coverage", ".", "--arm", "brevi")
    assert "| small | Brevi | 2 | 0.500 | 1.000 |" in outcome.out
