import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from brevi.graph.store import database
from support import SHOP, Project, posix_only


def replace_with_foreign_database(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE files (name)")


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "cut in a page": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "cut between pages": lambda path: path.write_bytes(path.read_bytes()[:8192]),
    "overwritten": lambda path: path.write_bytes(b"x" * 8192),
    "wiped after its header": lambda path: path.write_bytes(
        path.read_bytes()[:4096] + bytes(2**17)
    ),
    "garbled in a row": lambda path: path.write_bytes(path.read_bytes().replace(b"buy", b"bux")),
    "foreign": replace_with_foreign_database,
    "a folder": lambda path: path.unlink() or path.mkdir(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_rebuilt(project, damage):
    edges = project.write(SHOP).edges()
    DAMAGE[damage](project.root / ".brevi/index.db")
    assert project.edges() == edges


def test_damage_is_also_found_after_a_sync_that_left_no_receipt(project):
    edges = project.write(SHOP).edges()
    (project.root / ".brevi/receipt").unlink()
    DAMAGE["wiped after its header"](project.root / ".brevi/index.db")
    assert project.graph.index().synced["parsed"] == len(SHOP)
    assert project.edges() == edges


def test_a_garbled_lock_is_replaced(project):
    edges = project.write(SHOP).edges()
    project.write({".brevi/lock": "not a database"})
    assert project.edges() == edges


def test_another_format_rebuilds_the_index(project, monkeypatch):
    project.write(SHOP).graph.index()
    monkeypatch.setattr(database.schema, "FORMAT", database.schema.FORMAT + 1)
    assert project.graph.index().synced["parsed"] == len(SHOP)


def test_another_extractor_rebuilds_the_index(project, monkeypatch):
    project.write(SHOP).graph.index()
    monkeypatch.setattr(database, "fingerprint", lambda: 0)
    assert project.graph.index().synced["parsed"] == len(SHOP)


def test_an_index_that_came_with_a_copy_is_not_believed(project, tmp_path):
    edges = project.write(SHOP).edges()
    with closing(sqlite3.connect(project.root / ".brevi/index.db")) as connection, connection:
        connection.execute("UPDATE symbols SET name = 'forged'")
    shutil.copytree(project.root, tmp_path / "clone")
    assert Project(tmp_path / "clone").edges() == edges


@posix_only
@pytest.mark.parametrize(
    "name", ["index.db", "index.db-journal", "lock", ".gitignore", "receipt", "trail"]
)
def test_nothing_is_written_through_a_linked_file(project, tmp_path, name):
    precious = tmp_path / "precious"
    precious.write_text("mine")
    project.write(SHOP).graph.index()
    (project.root / ".brevi" / name).unlink(missing_ok=True)
    (project.root / ".brevi" / name).symlink_to(precious)
    assert project.write({"new.py": ""}).brevi("index").code == 0
    assert precious.read_text() == "mine"


@posix_only
def test_nothing_is_written_through_a_linked_folder(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".brevi").symlink_to(tmp_path / "elsewhere")
    assert project.write(SHOP).edges()
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_the_index_goes_to_the_users_cache_if_the_project_has_no_room(
    project, tmp_path, monkeypatch
):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    project.write({**SHOP, ".brevi": "a file is in the way"})
    assert project.graph.index().database.startswith(str(tmp_path / "home"))
    assert project.graph.index().synced["parsed"] == 0


def test_an_interrupted_sync_leaves_the_last_whole_index(project):
    project.write(SHOP).graph.index()
    before = project.rows()

    def interrupt(stage, _done, _total):
        if stage == "resolving":
            raise KeyboardInterrupt

    project.write({"shop/cart.py": "def buy(item): pass\n"})
    with pytest.raises(KeyboardInterrupt):
        project.graph_with(progress=interrupt).index()
    assert project.rows() == before
    assert "tests/test_cart.py:6 -> shop/cart.py:1 buy" in project.edges()


def test_of_several_threads_one_builds_and_all_answer(project):
    graph = project.write(SHOP).graph
    with ThreadPoolExecutor(4) as threads:
        statuses = list(threads.map(lambda _: graph.index(), range(4)))
    assert sorted(status.synced["parsed"] for status in statuses) == [0, 0, 0, len(SHOP)]
    assert len({status.symbols for status in statuses}) == 1
