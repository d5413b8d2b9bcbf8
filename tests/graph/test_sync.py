import os
import pickle
import subprocess
import sys
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor

import pytest

from brevi.graph.snapshot import scan
from brevi.graph.sync import extraction, resolution
from brevi.graph.sync.executors import InlineExecutor
from support import CHAIN, SHOP, Project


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


class Remote(ThreadPoolExecutor):
    """Passes only copies, as workers on another host would get."""

    def submit(self, *call):
        return super().submit(*pickle.loads(pickle.dumps(call)))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("large")).write(CHAIN | SHOP)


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


@pytest.mark.parametrize(
    ("query", "needed"),
    [("outline", set()), ("callees", {"msgspec"}), ("callers", {"msgspec", "tree_sitter"})],
)
def test_a_query_with_nothing_to_sync_imports_nothing_heavy(indexed, query, needed):
    process = indexed.start(
        query, "shop/cart.py" if query == "outline" else "buy", PYTHONPROFILEIMPORTTIME="1"
    )
    report = process.communicate()[1].decode().splitlines()
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report}
    imported -= needed
    assert "sqlite3" in imported
    assert not imported & {"concurrent", "msgspec", "multiprocessing", "pathspec", "tree_sitter"}
    assert not imported & {"dask", "distributed", "watchfiles"}
