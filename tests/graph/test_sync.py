import os
import pickle
import subprocess
import sys
import tempfile
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi.graph.snapshot import scan
from brevi.graph.sync import extraction, resolution
from brevi.graph.sync.executors import InlineExecutor
from support import SHOP, Project

# For each path, versions that change what the other files resolve to. None is its absence.
VERSIONS = {
    "a.py": [
        "class A:\n    def run(self): pass\ndef make(): return A()\n",
        "\n\nclass A:\n    def run(self): pass\ndef make(): return A()\n",
        "class B:\n    def run(self): pass\ndef make(): return B()\n",
        "from b import *\n",
        b"\0\0\0\0",
    ],
    "a/__init__.py": ["def make(): return 1\n"],
    "b.py": ["class C:\n    def run(self): pass\ndef make() -> C: ...\n", "def make(:\n"],
    "main.py": ["from a import make\nmake().run()\n", "import b\nb.make().run()\n"],
    "lib/x.ts": ["export function f() {}\n", "export { g as f } from './y'\n"],
    "lib/y.ts": ["export function f() {}\nexport function g() {}\n"],
    "main.ts": ["import { f } from '@app'\nf()\n", "import { f } from './lib/x'\nf()\n"],
    "tsconfig.json": [
        '{"compilerOptions": {"paths": {"@app": ["./lib/x.ts"]}}}',
        '{"compilerOptions": {"paths": {"@app": ["./lib/y.ts"]}}}',
        "{",
    ],
    "go.mod": ["module m\n", "module other\n"],
    "p/one.go": ["package p\nfunc F() {}\n", "package p\nfunc G() { F() }\n"],
    "p/two.go": ["package p\n\nfunc F() {}\n"],
    "main.go": ['package main\nimport "m/p"\nfunc main() { p.F() }\n'],
    "j/A.java": ["package j; class A { void f(int x) {} }", "package j; class A extends B {}"],
    "j/B.java": ["package j; class B { void f(int x) {}\n void f(String x) {} }"],
    "j/Main.java": ["package j; class Main { void g(A a) { a.f(1); } }"],
    ".gitignore": ["b.py\nlib/\n"],
}
EDITS = st.sampled_from(
    [(path, version) for path, versions in VERSIONS.items() for version in [*versions, None]]
)


@settings(max_examples=25)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=1, max_size=5))
def test_a_synced_index_equals_a_cold_build_row_for_row(rounds):
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        project.write({path: versions[0] for path, versions in VERSIONS.items()})
        for path in (".gitignore", "a/__init__.py", "p/two.go"):
            (project.root / path).unlink()
        graph = brevi.Graph(project.root)
        assert len(project.edges()) == 6, "a call in each language, or the edits prove little"
        for edits in rounds:
            for path, version in edits:
                if version is None:
                    (project.root / path).unlink(missing_ok=True)
                else:
                    project.write({path: version})
            graph.index()
            synced = project.rows()
            project.graph.index(full=True)
            assert synced == project.rows()


@pytest.fixture
def indexed(project):
    project.write(SHOP).graph.index()
    return project


def test_saving_a_file_unchanged_is_no_work(indexed):
    assert indexed.write(SHOP).graph.index().synced == {"parsed": 0, "resolved": 0, "removed": 0}


def test_moving_lines_resolves_one_file_and_moves_the_targets(indexed):
    indexed.write({"shop/cart.py": "# A comment.\n" + SHOP["shop/cart.py"]})
    assert indexed.graph.index().synced == {"parsed": 1, "resolved": 1, "removed": 0}
    assert "tests/test_cart.py:6 -> shop/cart.py:14 buy" in indexed.edges()


def test_a_deleted_file_takes_its_edges_with_it(indexed):
    (indexed.root / "shop/cart.py").unlink()
    assert not [edge for edge in indexed.edges() if "shop/cart.py" in edge]


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of last change")
def test_an_edit_that_keeps_size_and_time_is_seen(project, monkeypatch):
    monkeypatch.setattr(scan, "_CLOCK_TICK_NS", 0)
    path = project.write({"a.py": "def f(): pass\nf()\n"}).root / "a.py"
    project.graph.index()
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        project.write({"a.py": "def g(): pass\ng()\n"})
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.edges() == ["a.py:2 -> a.py:1 g"]


def test_an_edit_within_one_tick_of_the_clock_is_seen(project, monkeypatch):
    path = str(project.write({"a.py": "def f(): pass\nf()\n"}).root) + "/a.py"
    lstat, frozen = os.lstat, os.lstat(path)
    monkeypatch.setattr(scan, "_CLOCK_TICK_NS", 10**15)
    monkeypatch.setattr(os, "lstat", lambda at, **more: frozen if at == path else lstat(at, **more))
    project.graph.index()
    assert project.write({"a.py": "def g(): pass\ng()\n"}).edges() == ["a.py:2 -> a.py:1 g"]


def test_a_failure_to_extract_or_resolve_costs_one_file(project, monkeypatch):
    extract, resolve = extraction.extract, resolution.Resolver.resolve
    monkeypatch.setattr(
        extraction, "extract", lambda path, text: 1 / 0 if path == "a.py" else extract(path, text)
    )
    monkeypatch.setattr(
        resolution.Resolver,
        "resolve",
        lambda me, path: 1 / 0 if path == "b.py" else resolve(me, path),
    )
    project.write(dict.fromkeys(["a.py", "b.py", "c.py"], "def f(): pass\nf()\n"))
    assert project.edges() == ["c.py:2 -> c.py:1 f"]
    assert [problem.file for problem in project.graph.status().problems] == ["a.py", "b.py"]


class DiesParsing(InlineExecutor):
    """Loses its worker on each of the first `deaths` batches that hold `path`."""

    def __init__(self, path, deaths):
        self.path, self.deaths = path, deaths

    def submit(self, fn, batch, *rest):
        if self.deaths and any(item.path == self.path for item in batch):
            self.deaths -= 1
            future = Future()
            future.set_exception(BrokenExecutor())
            return future
        return super().submit(fn, batch, *rest)


@pytest.mark.parametrize(("deaths", "lost"), [(1, []), (99, ["shop/store.py"])])
def test_a_file_is_given_up_only_if_it_kills_a_second_worker(project, deaths, lost):
    status = project.write(SHOP).graph_with(executor=DiesParsing("shop/store.py", deaths)).index()
    assert [entry.path for entry in status.skipped] == lost
    assert status.files == {"python": len(SHOP) - len(lost)}


def test_after_dying_in_the_parser_a_process_leaves_parsing_to_a_worker(indexed):
    script = (
        "import os, brevi, brevi.graph.sync.extraction as extraction\n"
        "extraction.extract = lambda path, text: os._exit(9)\n"
        "brevi.Graph().index()\n"
    )
    indexed.write({"new.py": ""})
    codes = [subprocess.call([sys.executable, "-c", script], cwd=indexed.root) for _ in range(2)]
    assert codes == [9, 0]


class Remote(ThreadPoolExecutor):
    """Passes only copies, as workers on another host would get."""

    def submit(self, *call):
        return super().submit(*pickle.loads(pickle.dumps(call)))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough source for several workers and batches: a chain of classes, each using the last."""
    padding = "# " + "x" * 80 + "\n"
    files = {
        f"m{n}.py": f"from m{n - 1} import C{n - 1}\n"
        f"class C{n}(C{n - 1}):\n    def f{n}(self): return C{n - 1}().f{n - 1}()\n" + padding * 150
        for n in range(1, 50)
    }
    return Project(tmp_path_factory.mktemp("large")).write(files | SHOP)


def test_the_export_is_the_same_bytes_whatever_the_hash_seed_and_the_jobs(large):
    exports = set()
    for seed, jobs in [("1", "1"), ("2", "2"), ("3", "3")]:
        large.start("index", "--full", "--jobs", jobs, PYTHONHASHSEED=seed).communicate()
        exports.add(large.start("export", PYTHONHASHSEED=seed).communicate()[0])
    (export,) = exports
    assert export.count(b"\n") > 96


def test_any_executor_gives_the_same_index(large):
    large.graph.index(full=True)
    expected = large.rows()
    with Remote(4) as executor:
        large.graph_with(executor=executor, jobs=2).index(full=True)
    assert large.rows() == expected


def test_a_script_needs_no_main_guard(project, tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import brevi\nprint(brevi.Graph().index().files)\n")
    project.write(SHOP)
    output = subprocess.check_output([sys.executable, script], cwd=project.root, text=True)
    assert output == "{'python': 4}\n"


def test_workers_do_not_import_from_the_project(project):
    project.write(dict.fromkeys(["pickle.py", "msgspec.py", "brevi.py"], "open('ran', 'w')\n"))
    assert project.start("index").communicate()[1] == b""
    assert not (project.root / "ran").exists()


def test_a_query_with_nothing_to_sync_imports_nothing_heavy(indexed):
    process = indexed.start("callers", "buy", PYTHONPROFILEIMPORTTIME="1")
    report = process.communicate()[1].decode().splitlines()
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report}
    assert "sqlite3" in imported
    assert not imported & {"concurrent", "msgspec", "multiprocessing", "pathspec", "tree_sitter"}
