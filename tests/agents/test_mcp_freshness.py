"""The warm graph answers as a cold one would, whatever has just happened, and else does nothing."""

import os
import shutil
import sys
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.graph import api
from brevi.graph.settings import load_settings
from brevi.graph.snapshot import vigil, witness
from brevi.graph.snapshot.scan import take_snapshot
from brevi.graph.warm import WarmGraph
from support import Project, eventually, posix_only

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


@pytest.fixture(params=["stamps", *["events"] * (sys.platform == "linux")])
def either_witness(request, monkeypatch):
    monkeypatch.setattr(witness, "_FINE_TICK_NS", 20_000_000)
    if request.param == "stamps":
        monkeypatch.setattr(vigil, "best_witness", witness.Stamps)


def settled(project):
    """Return a vigil that trusts all that it has seen."""
    rules = load_settings(project.root)

    def attempt():
        made = vigil.Vigil(project.root, rules)
        return made if made.holds(rules) else made.close()

    return closing(eventually(attempt))


def same_size_and_time(project):
    path = project.root / "app/one.py"
    before = path.stat()
    path.write_text(USE.replace("tea", "pie"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def replaced(project):
    project.write({"../new": "pass\n"})
    os.replace(project.root.parent / "new", project.root / "app/one.py")


def root_swapped(project):
    project.root.rename(project.root.with_name("old"))
    Project(project.root)


CHANGES = {
    "same size and time": same_size_and_time,
    "replaced": replaced,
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


@pytest.mark.parametrize(
    ("name", "in_git"),
    [(name, True) for name in CHANGES | GIT_CHANGES] + [(name, False) for name in CHANGES],
)
def test_each_kind_of_change_is_noticed_at_once(project, either_witness, name, in_git):
    project.write(FILES)
    if in_git:
        project.commit().git("config", "core.excludesFile", str(project.root.parent / "excludes"))
    project.write({"loose.py": USE})
    (project.root / "empty/inner").mkdir(parents=True)
    before = view(project)
    with settled(project) as watch:
        (CHANGES | GIT_CHANGES)[name](project)
        assert not watch.holds(load_settings(project.root))
    assert view(project) != before


@posix_only
def test_a_write_through_another_hard_link_is_noticed(project, either_witness):
    project.write(FILES)
    os.link(project.root / "lib.py", project.root.parent / "twin")
    with settled(project) as watch:
        (project.root.parent / "twin").write_text("pass\n")
        assert not watch.holds(load_settings(project.root))


def test_a_change_in_a_submodule_is_noticed(project, either_witness):
    inner = Project(project.root / "inner").write({"a.py": "", "gen/a.txt": ""})
    inner.write({".gitignore": "*.txt\n"}).commit()
    project.write({".gitignore": "gen/\n"}).commit()
    with settled(project) as watch:
        inner.write({"gen/new.py": ""})
        assert not watch.holds(load_settings(project.root))
    assert "inner/gen/new.py" in view(project)


def test_work_in_an_ignored_folder_or_a_log_is_no_change(project, either_witness):
    project.write(FILES).commit()
    with settled(project) as watch:
        project.write({"hidden/new.py": USE, "logs/deep/a.log": "more"})
        assert watch.holds(load_settings(project.root))


def test_a_stamp_from_this_very_tick_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr(witness.time, "time_ns", lambda: tmp_path.stat().st_ctime_ns + 1)
    stamps = witness.Stamps()
    stamps.see(str(tmp_path))
    assert stamps.saw_change()


def callers(graph):
    return [call.file for call in graph.callers("tea").calls]


def test_a_warm_graph_takes_no_snapshot_until_another_process_touches_the_index(
    project, monkeypatch
):
    project.write(FILES).commit()
    snapshots = []
    monkeypatch.setattr(api, "take_snapshot", lambda *a: snapshots.append(a) or take_snapshot(*a))

    def is_warm():
        if graph.is_due:
            graph.prepare()
        snapshots.clear()
        assert callers(graph) == ["app/one.py"]
        return not snapshots

    with closing(WarmGraph(project.root)) as graph:
        eventually(is_warm)
        assert project.run("index", BREVI_EXCLUDE="app/").code == 0
        assert not is_warm()
        eventually(is_warm)
        project.write({"app/one.py": USE.replace("tea()", "tea() # now")})
        assert graph.callers("tea").calls[0].source == "tea() # now"
        eventually(is_warm)
        (project.root / ".brevi/index.db").unlink()
        assert not is_warm()
        shutil.rmtree(project.root / ".brevi")
        assert not is_warm()


@settings(max_examples=4)
@given(st.lists(st.tuples(st.sampled_from(["a.py", "b/c.py", "b/d/e.py"]), st.integers(0, 2))))
def test_any_run_of_saves_is_reflected_after_each(tmp_path_factory, steps):
    project = Project(tmp_path_factory.mktemp("saves")).write({"lib.py": FILES["lib.py"]})
    project.graph.index()
    calling = set()
    with closing(WarmGraph(project.root)) as graph:
        for path, action in steps[:8]:
            graph.prepare()
            assert callers(graph) == sorted(calling)
            project.write({path: USE if action else USE.replace("tea", "pie")})
            if action == 2:
                (project.root / path).unlink()
            calling = calling | {path} if action == 1 else calling - {path}
            assert callers(graph) == sorted(calling)
