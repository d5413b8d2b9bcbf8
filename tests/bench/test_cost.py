import sys

import pytest

from brevi.bench import scratch
from brevi.bench.figures import Figure
from brevi.bench.graph import cost, cost_report, trial
from brevi.bench.graph.arms import Brevi, CodeGraph, Release, Tool
from brevi.bench.graph.edits import Edit
from brevi.bench.graph.floor import indexed_files
from brevi.bench.processes import RunError
from support import SHOP, Project, posix_only

# It answers `callers` from what it saw at `init`: its `sync` succeeds and does nothing.
STALE_PEER = """
import os, pathlib, sys
assert os.environ["CODEGRAPH_TELEMETRY"] == "0" and "brevi-bench-" in os.environ["HOME"]
assert os.path.isdir(".git")
index = pathlib.Path(".codegraph/index")
if sys.argv[1] == "init":
    index.parent.mkdir()
    index.write_text(" ".join(map(str, pathlib.Path().rglob("*.py"))))
elif sys.argv[1] == "callers":
    print(index.read_text())
"""


def contents(root):
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in root.rglob("*")}


@pytest.fixture(scope="module", autouse=True)
def _hurried():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scratch, "_SETTLING_SECONDS", 0)
        patch.setattr(trial, "_QUERIES_PER_RUN", 1)
        yield


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """One comparison with the stale peer: its source, what that held before, and the results."""
    source = Project(tmp_path_factory.mktemp("source")).write(SHOP).commit()
    before, commands = contents(source.root), []
    real_run = Tool.run

    def run(tool, *arguments):
        commands.append((tool.name, arguments[0]))
        return real_run(tool, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        peer = Release((sys.executable, "-c", STALE_PEER), "0.0")
        patch.setattr(cost, "find_codegraph", lambda _path: peer)
        patch.setattr(Tool, "run", run)
        return source, before, commands, cost.compare([source.root], runs=1)


def test_the_source_is_untouched(measured):
    source, before, _, _ = measured
    assert contents(source.root) == before


def test_the_tools_take_turns_after_a_warm_up(measured):
    _, _, commands, results = measured
    assert commands[:4] == [("Brevi", "index"), ("CodeGraph", "init")] * 2
    assert [tool for tool, verb in commands if verb == "callers"][:4] == ["Brevi", "CodeGraph"] * 2
    assert {len(figure.samples) for figure in results.repositories[0].brevi.figures.values()} == {1}


def test_the_results_say_what_was_measured(measured):
    source, _, _, results = measured
    (result,) = results.repositories
    assert result.commit == source.git("rev-parse", "HEAD").strip()
    assert (result.files, result.edited_file) == (4, "shop/store.py")
    assert result.brevi.figures.keys() >= {"wall", "cpu", "index", "floor", "sync", "callers"}


def test_a_sync_that_misses_the_edit_is_a_gap(measured):
    *_, results = measured
    figures, gaps = results.repositories[0].codegraph
    assert "callers" in figures
    assert "sync" not in figures
    assert gaps == ("sync: its answer for the callers of Bench0Callee lacks Bench0Caller",)
    page = "\n".join(cost_report.comparison_lines(results))
    assert "not measured" in page
    assert gaps[0] in page


@pytest.mark.parametrize(("wall", "verdict"), [(1, "0.500 met"), (1.02, "0.510 **missed**")])
def test_a_target_is_met_or_missed(measured, wall, verdict):
    *_, results = measured
    (result,) = results.repositories
    result = result._replace(
        brevi=trial.Costs(result.brevi.figures | {"wall": Figure.of([wall])}, ()),
        codegraph=trial.Costs({"wall": Figure.of([9, 2, 1])}, ()),
    )
    assert verdict in "\n".join(cost_report.comparison_lines(results._replace(repositories=(result,))))


@pytest.mark.parametrize(
    ("code", "cause"), [("raise SystemExit('broken')", "exit status 1: broken"), ("", "no index")]
)
def test_a_peer_that_cannot_build_is_a_gap_and_is_asked_no_more(tmp_path, code, cause):
    peer = CodeGraph(Release((sys.executable, "-c", code), "0"), tmp_path, tmp_path)
    race = trial.Trial([peer], 3, lambda _stage: None)
    race.time_builds(with_floor=False)
    race.time_callers("main", "main.py")
    figures, (gap,) = race.costs(peer)
    assert not figures
    assert cause in gap


def test_a_missing_peer_is_a_gap(tmp_path, monkeypatch):
    monkeypatch.setattr(cost, "_compare", lambda _source, peer, absence, *_: (peer, absence))
    ((peer, absence),) = cost.compare([tmp_path], runs=1, codegraph=tmp_path / "gone").repositories
    assert peer is None
    assert "gone" in absence


def test_a_failure_of_brevi_fails_the_benchmark(project):
    outcome = project.brevi("bench", "graph", "cost", "--no-peer", ".")
    assert (outcome.code, outcome.out) == (1, "")
    assert "Brevi failed: cold build" in outcome.err


def test_copies_are_indexed_as_one_tree(shop):
    results = cost.scale([shop.root], runs=1, copies=3)
    assert results.repositories[0].files == 12
    assert "at most 3.6" in "\n".join(cost_report.scaling_lines(results))


def test_a_brevi_that_syncs_only_when_asked_a_question_is_caught(project, tmp_path, monkeypatch):
    project.write(SHOP).graph.index()
    monkeypatch.setattr(Brevi, "sync_arguments", ("--version",))
    with pytest.raises(RunError, match="left work"):
        Brevi(Brevi.install(), project.root, tmp_path).sync(Edit("shop/cart.py", 0))


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("a.py", "x = 1"),
        ("a.go", "package a"),
        ("A.java", "class A {}"),
        ("a.ts", ""),
        ("a.js", ""),
    ],
)
def test_the_edit_adds_a_call_in_each_language(project, file, text):
    edit = Edit(file, 1)
    edit.apply(project.write({file: text}).root)
    (call,) = project.graph.export()
    assert call.caller.endswith(edit.caller)
    assert call.target_name == edit.callee


def test_the_floor_covers_only_the_indexed_files(project):
    project.write({"a.py": "", "binary.py": b"\0\1\2" * 99, "go.mod": "", "node_modules/b.js": ""})
    assert indexed_files(project.root) == ["a.py"]


@posix_only
def test_a_copy_holds_no_link_and_no_old_index(project, tmp_path):
    project.write({"a.py": "", ".codegraph/codegraph.db": ""})
    (project.root / "link.py").symlink_to(project.root / "a.py")
    copy = scratch.copy(project.root, tmp_path / "copy")
    assert sorted(path.name for path in copy.iterdir()) == ["a.py", "brevi.toml"]
