import json
import re
import sys

import msgspec
import pytest

import cases
from brevi.bench import scratch
from brevi.bench.figures import Figure
from brevi.bench.graph import cost, cost_report, results, trial
from brevi.bench.graph.arms import ARMS, Brevi, CodeGraph, Release, Tool, ToolGraph
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.edits import Changes, Edit
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.parse_floor import indexed_files, parse_seconds
from brevi.bench.processes import Run, RunError
from brevi.errors import BreviError
from brevi.graph.languages import LANGUAGES, language_of
from support import SHOP, Project, posix_only


class Exact(Tool):
    """A peer that takes each indented `name(` for a call, and whose sync reads every file."""

    index_folder = ".peer"
    build_arguments, sync_arguments = ("build",), ("sync",)

    @classmethod
    def install(cls):
        return Release((), "0")

    def __init__(self, release, root, home):
        super().__init__(release, root, {})
        self.index, self.builds = {}, 0

    def run(self, verb):
        COMMANDS.append((type(self).__name__, verb))
        self.builds += verb == "build"
        seen = {
            path.relative_to(self.root).as_posix(): re.findall(r"  (\w+)\(", path.read_text())
            for path in self.root.rglob("*.py")
        }
        self.index = self.built(seen) if verb == "build" else self.synced(seen)
        (self.root / self.index_folder).mkdir(exist_ok=True)
        (self.root / self.index_folder / "index").write_text("x")
        return Run(1, 1, 1, "")

    def built(self, seen):
        return seen

    def synced(self, seen):
        return seen

    def read(self):
        calls = [Edge(file, 1, file, 1, name) for file in self.index for name in self.index[file]]
        return ToolGraph(calls * 2, frozenset(), frozenset())


class Hoarding(Exact):
    def synced(self, seen):
        return self.index | seen


class Stale(Exact):
    def synced(self, seen):
        return self.index


class Unsteady(Exact):
    sync_arguments = ()

    def built(self, seen):
        return seen | {"a.py": [f"guess{self.builds}"]}


PEERS = {arm.__name__: arm for arm in (Exact, Hoarding, Stale, Unsteady)}
COMMANDS = []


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
    """One run with the peers above: its source, what that held before, and the results."""
    source = Project(tmp_path_factory.mktemp("source")).write(SHOP).commit()
    before = contents(source.root)
    with pytest.MonkeyPatch.context() as patch:
        for name, arm in PEERS.items():
            patch.setitem(ARMS, name, arm)
        bench = Bench([Repository.at(source.root)], ["brevi", *PEERS])
        found = cost.measure(bench, runs=2)
    return source, before, list(COMMANDS), found


def outcome_of(measured, arm):
    *_, found = measured
    (row,) = (row for row in found.rows if row.arm == arm)
    return row, [gap.reason for gap in found.gaps if gap.arm == arm]


def test_the_source_is_untouched(measured):
    source, before, _, _ = measured
    assert contents(source.root) == before


def test_the_tools_take_turns_and_build_only_once_more_than_is_timed(measured):
    _, _, commands, found = measured
    assert [tool for tool, verb in commands if verb == "build"] == [*PEERS] * 3
    assert {len(figure.samples) for row in found.rows for figure in row.figures.values()} == {2}


def test_the_results_say_what_was_measured(measured):
    row, gaps = outcome_of(measured, "Brevi")
    assert (row.files, row.edited_file, gaps) == (4, "shop/store.py", [])
    assert (row.renamed_file, row.deleted_file) == ("shop/cart.py", "tests/test_cart.py")
    assert row.figures.keys() >= {"wall", "cpu", "index", "floor", "sync", "callers"}
    assert (row.sync_differs, row.rebuild_differs) == (0, 0)


@pytest.mark.parametrize(("arm", "differing"), [("Exact", 0), ("Hoarding", 1)])
def test_a_sync_is_compared_with_a_cold_build_by_distinct_edges(measured, arm, differing):
    row, gaps = outcome_of(measured, arm)
    assert (row.sync_differs, row.rebuild_differs, gaps) == (differing, 0, [])
    assert row.figures.keys() == {"wall", "cpu", "serial", "memory", "index", "sync"}


def test_a_sync_that_misses_the_edit_is_not_timed(measured):
    row, gaps = outcome_of(measured, "Stale")
    assert "sync" not in row.figures
    assert gaps == ["sync: its index lacks the new call to Bench0Callee"]
    # It lacks the three new calls, and keeps that of the deleted file.
    assert row.sync_differs == 4


def test_unequal_builds_are_counted_and_no_sync_is_a_gap(measured):
    row, gaps = outcome_of(measured, "Unsteady")
    assert (row.sync_differs, row.rebuild_differs) == (None, 2)
    assert gaps == ["sync: it has no incremental sync"]
    assert "| not measured | 2 edges differ |" in "\n".join(cost_report.lines([row]))


def test_the_changes_are_staged_and_then_undone(project):
    project.write({"a.py": "x = 1", "b.py": "y = 1\r\n", "moved_b.py": "", "c.py": "z"}).commit()
    with Changes((Edit("a.py", 0),), "b.py", "c.py").applied(project.root):
        assert project.git("ls-files", "*.py").split() == ["a.py", "moved_b.py", "moved_moved_b.py"]
    assert not project.git("status", "--porcelain")


@pytest.mark.parametrize(("wall", "verdict"), [(0.7, "0.350 met"), (0.72, "0.360 **missed**")])
def test_a_target_is_met_or_missed(measured, wall, verdict):
    row, _ = outcome_of(measured, "Brevi")
    rows = [
        msgspec.structs.replace(row, figures={"wall": Figure.of([wall])}),
        msgspec.structs.replace(row, arm="CodeGraph", figures={"wall": Figure.of([9, 2, 1])}),
    ]
    assert verdict in "\n".join(cost_report.lines(rows))


def test_a_cache_is_refused(shop):
    with pytest.raises(BreviError, match="never supply a cost"):
        cost.measure(Bench([Repository.at(shop.root)], ["brevi"], use_cache=True))
    outcome = shop.brevi("bench", "graph", "cost", "--cache", ".")
    assert outcome.code == 2
    assert "never supply a cost" in outcome.err


@pytest.mark.parametrize(
    ("code", "cause"), [("raise SystemExit('broken')", "exit status 1: broken"), ("", "no index")]
)
def test_a_peer_that_cannot_build_is_a_gap_and_is_asked_no_more(tmp_path, code, cause):
    peer = CodeGraph(Release((sys.executable, "-c", code), "0"), tmp_path, tmp_path)
    race = trial.Trial([peer], 3, lambda _stage: None)
    race.warm_up()
    race.time_builds(with_floor=False)
    race.time_callers("main", "main.py")
    figures, (gap,) = race.costs(peer)
    assert not figures
    assert cause in gap


def test_a_missing_peer_is_a_gap_in_the_json_and_the_results(project, tmp_path, monkeypatch):
    project.write({"a.py": "def f(): ...\nf()\n"}).commit()
    monkeypatch.setattr(cost, "measure", lambda bench, _runs, real=cost.measure: real(bench, 1))
    flags = ("--codegraph", "gone", "--json", "--results", str(tmp_path / "results"))
    answer = json.loads(project.brevi("bench", "graph", "cost", ".", *flags).out)
    assert (answer["codegraph_version"], answer["runs"]) == (None, 3)
    assert answer["provenance"]["cores"]
    (pair,) = answer["repositories"]
    assert pair["commit"] == project.git("rev-parse", "HEAD").strip()
    assert (pair["files"], pair["edited_file"], pair["symbol"]) == (1, "a.py", "f")
    assert "gone" in pair["codegraph"]["gaps"][0]
    assert "too few files" in pair["brevi"]["gaps"][0]
    (row,) = results.load(tmp_path / "results/cost.json", cost.Cost).rows
    assert row.figures["wall"].median == pair["brevi"]["figures"]["wall"]["median"]
    assert (row.sync_differs, row.rebuild_differs) == (None, None)


def test_folders_may_share_a_name(project, monkeypatch):
    project.write({"a/src/m.py": "", "b/src/m.py": ""})
    monkeypatch.setattr(cost, "_measure", lambda *_: [])
    outcome = project.brevi("bench", "graph", "cost", "--no-peer", "--json", "a/src", "b/src")
    assert list(json.loads(outcome.out)["pins"]) == ["src-1", "src-2"]


def test_a_failure_of_brevi_fails_the_benchmark(shop, monkeypatch):
    monkeypatch.setattr(Brevi, "build_arguments", ("no-such-command",))
    outcome = shop.brevi("bench", "graph", "cost", "--no-peer", ".")
    assert (outcome.code, outcome.out) == (1, "")
    assert "Brevi failed: exit status 2" in outcome.err


def test_copies_are_indexed_as_one_tree(shop):
    scaling = cost.scale([shop.root], runs=1, copies=3)
    assert scaling.repositories[0].files == 12
    assert "at most 3.6" in "\n".join(cost_report.scaling_lines(scaling))


def test_the_growth_is_stored_and_reported(shop, tmp_path):
    results = tmp_path / "results"
    stored = shop.run("bench", "graph", "cost", ".", "--copies", "2", "--results", str(results))
    assert stored.code == 0
    report = shop.run("bench", "graph", "report", str(results), "--draft").out
    assert f"| {shop.root.name} | 2 | 8 |" in report
    assert "Serial share of the CPU time" in report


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


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_floor_has_a_grammar_for_each_language(project, language):
    files = cases.read(cases.FOLDER / language / "basics.txtar")
    project.write(files)
    assert parse_seconds(project.root, list(filter(language_of, files))) >= 0


def test_the_floor_covers_only_the_indexed_files(project):
    project.write({"a.py": "", "binary.py": b"\0\1\2" * 99, "go.mod": "", "node_modules/b.js": ""})
    assert indexed_files(project.root) == ["a.py"]


@posix_only
def test_a_copy_holds_no_link_and_no_old_index(project, tmp_path):
    project.write({"a.py": "", ".codegraph/codegraph.db": ""})
    (project.root / "link.py").symlink_to(project.root / "a.py")
    copy = scratch.copy(project.root, tmp_path / "copy")
    assert sorted(path.name for path in copy.iterdir()) == ["a.py", "brevi.toml"]
