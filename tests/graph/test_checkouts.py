"""A second checkout starts from the first one's index, and ends with that of a cold build."""

import os
import shutil

import pytest

from brevi.graph.dependencies.probes import list_folder, recheck
from brevi.graph.store import checkouts
from brevi.graph.store.contents import contents
from brevi.graph.store.home import locked
from support import SHOP, Project, posix_only

FILES = {**SHOP, **{f"more/m{n}.py": f"def f{n}(x): x.save()\n" for n in range(30)}}


@pytest.fixture(autouse=True)
def any_size(monkeypatch, tmp_path):
    monkeypatch.setattr(checkouts, "_LEAST_BYTES", 0)
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))


@pytest.fixture
def first(tmp_path):
    project = Project(tmp_path / "first").write(FILES)
    project.graph.index()
    return project


@pytest.fixture
def second(tmp_path):
    return Project(tmp_path / "second").write(FILES)


def index_of(project):
    return project.root / ".brevi/index.db"


def test_only_the_files_that_differ_are_parsed_and_the_result_is_a_cold_build(first, second):
    before = index_of(first).read_bytes()
    (second.root / "more/m0.py").unlink()
    second.write({"more/m1.py": "from more.m2 import f2\nf2(1)\n", "new.py": "def new(): pass\n"})
    synced = second.graph.index().synced
    assert (synced["parsed"], synced["removed"]) == (2, 1)
    assert second.graph.index().synced["parsed"] == 0
    copied = contents(index_of(second))
    assert second.graph.index(full=True).synced["parsed"] > 30
    assert copied == contents(index_of(second))
    assert index_of(first).read_bytes() == before


def test_the_most_similar_checkout_is_chosen(first, second, tmp_path):
    Project(tmp_path / "newer").write({**FILES, "more/m1.py": ""}).graph.index()
    assert second.graph.index().synced["parsed"] == 0


def test_another_project_is_built_from_nothing(first, second):
    second.write({f"more/m{n}.py": "" for n in range(15)})
    assert second.graph.index().synced["parsed"] > 30


def replaced_by_a_copy(first):
    moved = first.root.rename(first.root.with_name("moved"))
    shutil.copytree(moved, first.root)


def written_to(first):
    with open(index_of(first), "r+b") as file:
        file.write(b"S")


def cut_short_in_a_sync(first):
    (first.root / ".brevi/receipt").unlink()


def deleted(first):
    shutil.rmtree(first.root)


@pytest.mark.parametrize("spoil", [replaced_by_a_copy, written_to, cut_short_in_a_sync, deleted])
def test_an_index_in_doubt_is_not_copied(first, second, spoil):
    spoil(first)
    assert second.graph.index().synced["parsed"] > 30


def test_a_checkout_in_use_is_not_waited_for(first, second):
    with locked(first.root / ".brevi", on_wait=pytest.fail):
        assert second.graph.index().synced["parsed"] > 30


def test_a_copy_that_fails_halfway_leads_to_a_cold_build(first, second, monkeypatch):
    def fill_the_disk(source, target):
        target.write_bytes(source.read_bytes()[:5000])
        raise OSError("No space left on device")

    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    assert second.graph.index().synced["parsed"] > 30
    assert contents(index_of(second)) == contents(index_of(first))


@posix_only
def test_a_package_behind_an_absolute_link_is_looked_at_again(first, second):
    for project in (first, second):
        (project.root / "node_modules").mkdir()
        os.symlink(first.root / "node_modules/.store/a", project.root / "node_modules/a")
    probe = list_folder(first.root, "node_modules")[1]._replace(stamp=None)
    assert recheck(first.root, [probe]) is not None
    assert recheck(second.root, [probe]) is None
