"""A long-lived workspace answers as a command would, whatever has just happened."""

import gc
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from brevi import BreviError
from brevi.graph.api import LongLivedGraph
from brevi.graph.collector import collector_paused
from brevi.graph.resolve import sites
from brevi.graph.resolve.values import Unit
from brevi.graph.settings import load_settings
from brevi.graph.snapshot import detector, monitors, text_cache
from brevi.graph.snapshot.scan import take_snapshot
from brevi.graph.sync import cache, dispatcher, pipeline
from support import Project, eventually, posix_only

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")

USE = "from lib import tea\ntea()\n"
FILES = {
    "lib.py": "def tea(): pass\ndef pie(): pass\n",
    "app/one.py": USE,
    "hidden/two.py": USE,
    "logs/deep/a.log": "",
    "some/other.txt": "",
    "forced/keep.txt": "",
    ".gitignore": "hidden/\n*.log\nsome/*\n!some/*.py\n",
}


@pytest.fixture(params=["polling", *["inotify", "few watches"] * (sys.platform == "linux")])
def any_monitor(request, monkeypatch):
    monkeypatch.setattr(monitors, "_TICK_NS", 20_000_000)
    if request.param == "polling":
        monkeypatch.setattr(detector, "best_monitor", monitors.PollingMonitor)
        monkeypatch.setattr(text_cache, "best_monitor", monitors.PollingMonitor)
    if request.param == "few watches":
        limit = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text())
        monkeypatch.setattr(monitors, "_SHARE_OF_WATCHES", limit // 3)


class Watched:
    """A change detector that has nothing to report."""

    def __init__(self, project):
        self.root = project.root
        self.detector = detector.ChangeDetector(project.root)
        self.close = self.detector.close
        self.settle()

    def changes(self):
        return self.detector.take_changes(load_settings(self.root))

    def settle(self):
        def is_quiet():
            if (changes := self.changes()) is None:
                self.detector.rescan(load_settings(self.root))
            return changes == set()

        eventually(is_quiet)


def same_size_and_time(project):
    path = project.root / "app/one.py"
    before = path.stat()
    path.write_text(USE.replace("tea", "pie"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replaced(project):
    project.write({"app/one.py.tmp": "pass\n"})
    os.replace(project.root / "app/one.py.tmp", project.root / "app/one.py")


def root_swapped(project):
    project.root.rename(project.root.with_name("old"))
    Project(project.root)


def folders_swapped(project):
    for old, new in [("app", "spare"), ("forced", "app"), ("spare", "forced")]:
        (project.root / old).rename(project.root / new)


def folder_made_again(project):
    shutil.rmtree(project.root / "app")
    project.write({"app/one.py": "pass\n"})


EDITS = {
    "written": lambda p: p.write({"app/one.py": "pass\n"}),
    "same size and time": same_size_and_time,
    "replaced": replaced,
}
CHANGES = {
    "folders swapped": folders_swapped,
    "folder made again": folder_made_again,
    "created": lambda p: p.write({"app/new.py": USE}),
    "created in a new folder": lambda p: p.write({"x/y/new.py": USE}),
    "created in an empty folder": lambda p: p.write({"empty/inner/new.py": USE}),
    "created among ignored files": lambda p: p.write({"logs/deep/new.py": USE}),
    "created under a negation": lambda p: p.write({"some/new.py": USE}),
    "deleted": lambda p: (p.root / "app/one.py").unlink(),
    "folder renamed": lambda p: (p.root / "app").rename(p.root / "web"),
    "gitignore": lambda p: p.write({".gitignore": "app/\n"}),
    "settings": lambda p: p.write({"brevi.toml": "[graph]\nexclude = ['app/']"}),
    "environment": lambda p: p.write({"app/pyvenv.cfg": ""}),
    "root swapped": root_swapped,
}
GIT_CHANGES = {
    "forced": lambda p: p.git("add", "--force", "hidden/two.py"),
    "excluded": lambda p: p.write({".git/info/exclude": "loose.py\n"}),
    "user's excludes": lambda p: p.write({"../excludes": "loose.py\n"}),
}


def view(project):
    snapshot = take_snapshot(project.root, load_settings(project.root))
    return {path: (project.root / path).read_bytes() for path in snapshot.files}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_is_reported_by_its_path_each_time(project, any_monitor, name):
    with closing(Watched(project.write(FILES).commit())) as watched:
        for _ in range(2):
            EDITS[name](project)
            assert watched.changes() == {"app/one.py"}
            watched.settle()


@pytest.mark.parametrize(
    ("name", "in_git"),
    [(name, True) for name in CHANGES | GIT_CHANGES] + [(name, False) for name in CHANGES],
)
def test_any_other_change_is_noticed_and_so_is_the_next_edit(project, any_monitor, name, in_git):
    project.write(FILES)
    if in_git:
        project.commit().git("config", "core.excludesFile", str(project.root.parent / "excludes"))
    project.write({"loose.py": USE})
    (project.root / "empty/inner").mkdir(parents=True)
    before = view(project)
    with closing(Watched(project)) as watched:
        (CHANGES | GIT_CHANGES)[name](project)
        after, changes = view(project), watched.changes()
        assert after != before
        if changes is None:
            watched.detector.rescan(load_settings(project.root))
        elif changes <= before.keys():
            assert {path for path, _ in before.items() ^ after.items()} <= changes
        watched.settle()
        project.write(dict.fromkeys(after, "# edited\n"))
        assert watched.changes() == after.keys()


@posix_only
def test_a_write_through_another_hard_link_is_noticed(project, any_monitor):
    project.write(FILES)
    os.link(project.root / "lib.py", project.root.parent / "twin")
    os.link(project.root / "lib.py", project.root / "twin.py")
    with closing(Watched(project)) as watched:
        (project.root.parent / "twin").write_text("pass\n")
        assert watched.changes() == {"lib.py", "twin.py"}


def test_a_change_in_a_submodule_is_noticed(project, any_monitor):
    inner = Project(project.root / "inner").write({"a.py": "", "gen/a.txt": ""})
    inner.write({".gitignore": "*.txt\n"}).commit()
    project.write({".gitignore": "gen/\n"}).commit()
    with closing(Watched(project)) as watched:
        inner.write({"gen/new.py": ""})
        assert watched.changes() is None
    assert "inner/gen/new.py" in view(project)


def test_work_in_an_ignored_folder_or_a_log_is_no_change(project, any_monitor):
    with closing(Watched(project.write(FILES).commit())) as watched:
        project.write({"hidden/new.py": USE, "logs/deep/a.log": "more"})
        assert watched.changes() == set()


def test_a_file_that_comes_and_goes_during_a_scan_is_noticed(project, any_monitor, monkeypatch):
    def scan_with_a_visitor(*arguments):
        project.write({"app/new.py": USE})
        snapshot = take_snapshot(*arguments[:2])
        (project.root / "app/new.py").unlink()
        return snapshot

    with closing(Watched(project.write(FILES))) as watched:
        monkeypatch.setattr(detector, "take_snapshot", scan_with_a_visitor)
        assert "app/new.py" in watched.detector.rescan(load_settings(project.root)).files
        assert watched.changes() is None


@linux_only
def test_an_edit_is_noticed_after_the_event_queue_has_overflowed(project):
    room = int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())
    if room > 100_000:
        pytest.skip("this machine's queue takes too long to fill")
    project.write({"a.py": "", "b.py": "", "app/one.py": ""})
    with closing(Watched(project)) as watched:
        for number in range(room):
            os.utime(project.root / ("a.py", "b.py")[number % 2])
        project.write({"app/one.py": USE})
        assert "app/one.py" in watched.changes()
        watched.settle()


@pytest.mark.parametrize(
    ("path", "saved", "now", "is_trusted"),
    [
        ("a.py", 5.123, 5.124, False),
        ("a.py", 5.123, 6, True),
        ("a.py", 5, 6, False),
        ("a.py", 5, 9, True),
        ("a/", 5.123, 6, True),
        ("a/", 5, 9, False),
    ],
)
def test_polling_trusts_only_times_that_a_change_would_alter(
    tmp_path, monkeypatch, path, saved, now, is_trusted
):
    monkeypatch.setattr(monitors.time, "time_ns", lambda: round(now * 1e9))
    monkeypatch.setattr(monitors, "_stamp", lambda _location: (round(saved * 1e9),) * 4)
    monitor = monitors.PollingMonitor(tmp_path)
    monitor.watch(path)
    assert monitor.changed() == (set() if is_trusted else {path})


@pytest.fixture
def graph(project):
    project.write(FILES).commit().graph.index()
    with closing(LongLivedGraph(project.root)) as graph:
        yield graph


def callers(graph):
    return [call.file for call in graph.callers("tea").calls]


def calls_to(monkeypatch, owner, name):
    """Return the list that gets the arguments of each later call."""
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_it_scans_only_when_the_list_of_files_or_the_index_has_changed(project, graph, monkeypatch):
    scans = calls_to(monkeypatch, detector, "take_snapshot")

    def has_scanned():
        scans.clear()
        assert callers(graph) == ["app/one.py"]
        return bool(scans)

    eventually(lambda: not has_scanned())
    project.write({"app/one.py": USE.replace("tea()", "tea() # now")})
    assert not has_scanned()
    assert graph.callers("tea").calls[0].source == "tea() # now"
    for interfere in (
        lambda: project.run("index", BREVI_EXCLUDE="app/"),
        (project.root / ".brevi/index.db").unlink,
        lambda: shutil.rmtree(project.root / ".brevi"),
    ):
        interfere()
        assert has_scanned()
        eventually(lambda: not has_scanned())


def test_what_another_process_synced_replaces_what_it_had_kept(project, graph):
    makes = "class A:\n def tea(self): ...\nclass B: ...\ndef make(): return A()\n"
    use = "from lib import make\nmake().tea()\n"
    project.write({"lib.py": makes, "app/one.py": use})
    assert callers(graph) == ["app/one.py"]
    project.write({"lib.py": makes.replace("A()", "B()")}).graph.index()
    project.write({"app/one.py": use + "\n"})
    assert callers(graph) == []


def test_a_file_that_is_not_watched_is_read_again_for_each_question(project, graph):
    for text in ("one", "two"):
        project.write({"some/other.txt": text})
        eventually(lambda: graph.prepare() or not graph._kept.needs_rescan)
        assert graph._kept.ask(lambda index, *_: index.lines("some/other.txt")) == [text]


def test_an_edit_is_not_lost_when_its_sync_fails(project, graph, monkeypatch):
    eventually(lambda: graph.prepare() or not graph._kept.needs_rescan)
    project.write({"app/one.py": "pass\n"})
    with monkeypatch.context() as patch:
        patch.setattr(pipeline.Pipeline, "_resolve", lambda *_: open(project.root / "absent"))  # noqa: SIM115
        with pytest.raises(BreviError):
            callers(graph)
    assert callers(graph) == []


def test_a_file_that_could_not_be_read_is_tried_again_unprompted(project, graph, monkeypatch):
    eventually(lambda: graph.prepare() or not graph._kept.needs_rescan)
    project.write({"app/one.py": USE + "\n"})
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "read_bytes", lambda *_: None)
        assert callers(graph) == []
    assert callers(graph) == ["app/one.py"]


@pytest.mark.parametrize("first_on", ["this process", "workers", "a question"])
def test_a_new_signature_resolves_only_the_functions_that_use_it(
    project, graph, monkeypatch, first_on
):
    project.write({"app/one.py": "import lib\ndef a(): lib.tea()\ndef b(): lib.pie()\n"})
    project.graph.index()
    with monkeypatch.context() as patch:
        if first_on == "workers":
            patch.setattr(dispatcher, "_BYTES_PER_WORKER", 1)
        if first_on == "a question":
            assert callers(graph) == ["app/one.py"]
            assert not graph.prime()
        else:
            project.write({"lib.py": FILES["lib.py"].replace("tea()", "tea(milk)")})
            graph.index()
    resolved = calls_to(monkeypatch, sites.Sites, "resolve")
    project.write({"lib.py": FILES["lib.py"].replace("def tea(): pass", "tea = 1")})
    graph.index()
    assert {site.line for _, found in resolved for site in found} == {2}
    assert project.rows() == project.cold_rows()


@pytest.mark.parametrize("adds_files", [False, True])
def test_the_old_versions_of_an_edited_file_do_not_pile_up(project, graph, monkeypatch, adds_files):
    monkeypatch.setattr(cache, "_MOST_GARBAGE", 5 * cache._GARBAGE_PER_EDIT)
    gc.collect()
    with collector_paused():
        for number in range(15):
            project.write({"lib.py": f"def tea(a{number}): return tea\n"})
            project.write({f"new{number}.py": ""} if adds_files else {})
            assert callers(graph) == ["app/one.py", "lib.py"]
            graph.prepare()
        assert 0 < sum(type(o) is Unit and o.path == "lib.py" for o in gc.get_objects()) <= 6


@pytest.mark.parametrize("has_git", [True, False])
def test_a_search_sees_each_change_to_a_file_that_is_not_source(project, any_monitor, has_git):
    def replace_folder():
        project.write({"other/page.html": "\n\n\n{{ tea }}"})
        os.rename(project.root / "web", project.root / "old")
        os.rename(project.root / "other", project.root / "web")

    def replace_file():
        project.write({"web/page.tmp": "\n\n{{ tea }}"})
        os.replace(project.root / "web/page.tmp", project.root / "web/page.html")

    project.write(FILES | {"web/page.html": "nothing"})
    if has_git:
        project.commit()
    changes = [
        lambda: project.write({"web/page.html": "{{tea}}"}),
        lambda: project.write({"web/page.html": "\n{{ tea }}".encode("utf-16")}),
        replace_file,
        replace_folder,
        lambda: project.write({"node_modules/a/jobs.yaml": "run: tea"}),
        lambda: project.write({"node_modules/a/more.yaml": "run: tea"}),
        lambda: shutil.rmtree(project.root / "web"),
        # This file is too large to be kept in memory.
        lambda: project.write({"dump.sql": "tea\n" + "-\n" * (1 << 20)}),
        lambda: project.write({"dump.sql": "\ntea\n" + "-\n" * (1 << 20)}),
    ]
    with closing(LongLivedGraph(project.root)) as graph:
        for change in changes:
            eventually(lambda: graph.prepare() or not graph._kept.needs_rescan)
            before = graph.refs("tea").unsettled
            change()
            assert before != graph.refs("tea").unsettled == project.graph.refs("tea").unsettled


@linux_only
def test_questions_about_one_symbol_share_a_search(project, monkeypatch):
    with closing(LongLivedGraph(project.write(FILES).commit().root)) as graph:
        eventually(lambda: graph.prepare() or not graph._kept.needs_rescan)
        graph.refs("tea")
        expected = project.graph.callers("tea")
        monkeypatch.delattr("brevi.graph.queries.account.search")
        assert graph.callers("tea") == expected


@pytest.mark.parametrize("is_synced_elsewhere", [False, True])
def test_the_entry_points_of_an_impact_follow_an_edit(project, is_synced_elsewhere):
    app = "import flask, lib\napp = flask.Flask('a')\n@app.get('/a')\ndef view():\n    lib.{}()\n"
    project.write({"lib.py": FILES["lib.py"], "app.py": app.format("tea")})
    with closing(LongLivedGraph(project.root)) as graph:
        assert [each.name for each in graph.impact("tea").entry_points] == ["GET /a"]
        project.write({"app.py": app.format("pie")})
        if is_synced_elsewhere:
            project.graph.index()
        assert not graph.impact("tea").entry_points
