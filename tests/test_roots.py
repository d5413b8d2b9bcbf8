"""A home folder or `/` is never a project's root by accident."""

import os
from pathlib import Path

import pytest

from brevi.folders import can_be_project, find_root
from scratch_home import contents, write
from support import Project

MARKERS = [".git/HEAD", "brevi.toml", ".brevi/index.db", "package.json", "Gemfile"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "Users").mkdir()
    home = Project(tmp_path / "Users/ann").write({"private/notes.py": "def secret(): pass\n"})
    (home.root / "brevi.toml").unlink()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home.root))
    return home


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("holder", [".", "..", "../.."])
def test_a_marker_in_or_above_the_home_folder_captures_no_project(home, marker, holder):
    write(home.root / holder / marker, "")
    home.write({"crate/Cargo.toml": "", "crate/src/a.rs": "", "loose/a.py": ""})
    assert find_root(home.root / "crate/src") == home.root / "crate"
    assert find_root(home.root / "loose") == home.root / "loose"


@pytest.mark.parametrize(
    "command",
    [
        *("status", "view", "affected", "index --watch", "install claude --project"),
        *("ignore apply", "ignore audit", "ignore apply --paths-from -"),
    ],
)
@pytest.mark.parametrize("folder", [".", ".."])
def test_the_home_folder_is_refused_and_nothing_is_written(home, command, folder):
    before = contents(home.write({"brevi.toml": ""}).commit().root.parent)
    outcome = home.brevi("-C", folder, *command.split(), stdin=b"go.mod\n")
    assert (outcome.code, contents(home.root.parent)) == (2, before)
    assert "not a project" in outcome.err


@pytest.mark.parametrize("ignored", ["", "*\n"])
def test_a_project_below_a_dotfiles_repository_stands_alone(home, ignored):
    home.commit().write({".gitignore": ignored, "app/setup.py": "def build(): pass\n"})
    shown = home.brevi("-C", "app", "map").out
    assert ("build" in shown, "secret" in shown) == (True, False)
    assert home.brevi("-C", "app", "ignore", "apply").code == 0
    assert (home.root / ".gitignore").read_text() == ignored
    assert (home.root / "app/.gitignore").exists()


def test_an_index_captures_no_package_below_it(home):
    home.write({"code/.brevi/index.db": "", "code/app/go.mod": "", "code/notes/a.py": ""})
    assert find_root(home.root / "code/app") == home.root / "code/app"
    assert find_root(home.root / "code/notes") == home.root / "code"


@pytest.mark.parametrize("mark", [".bashrc", "NTUSER.DAT"])
def test_a_home_that_the_variable_does_not_name_is_no_project_either(home, monkeypatch, mark):
    home.write({mark: "", ".git/HEAD": "", "app/a.py": "", "../checkout/go.mod": ""})
    monkeypatch.setenv("HOME", str(home.root / "private"))
    assert find_root(home.root / "app") == home.root / "app"
    assert not can_be_project(home.root)
    assert can_be_project(home.root.with_name("checkout"))


def test_the_top_folder_is_no_project_even_without_a_home(monkeypatch):
    monkeypatch.setenv("HOME", "/no/such/home")
    assert not can_be_project(Path(os.path.abspath(os.sep)))


def test_the_user_may_allow_the_home_folder(home, monkeypatch):
    monkeypatch.setenv("BREVI_ALLOW_HOME", "1")
    assert "secret" in home.commit().brevi("-C", "private", "map").out
    assert (home.root / ".brevi").exists()
