"""A write that fails or is killed keeps the old file, and leaves no copy in the open."""

import os
import signal
import stat
import sys

import pytest

from brevi.atomic import remove_abandoned, replace_file, staged, write_output
from scratch_home import contents
from support import SHOP, on_startup, posix_only

pytestmark = posix_only

CORPUS = '{"tree": ["go.mod"], "gitignore": ["*.trace"]}\n'
WRITERS = {
    "install claude --project": ".mcp.json",
    "ignore apply": ".gitignore",
    "view -o page.html": "page.html",
    "ignore mine corpus.jsonl --min-repos 1 -o rules.tsv": "rules.tsv",
}


@pytest.fixture
def filled(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "state"))
    project.write({**SHOP, "corpus.jsonl": CORPUS, "page.html": "old", "rules.tsv": "old"})
    project.write({".gitignore": ".mcp.json\n", ".mcp.json": '{"token": "FAKE"}'}).commit()
    project.graph.index()
    return project


def run_with_fault(project, command, function, action):
    """Run `action` in place of the first call of `os.function` that stages the command's file."""
    code = (
        f"import errno, glob, os, signal\nreal = os.{function}\n"
        "def faulty(*arguments):\n"
        f"    if glob.glob({WRITERS[command] + '.*.part'!r}): {action}\n"
        "    return real(*arguments)\n"
        f"os.{function} = faulty\n"
    )
    return project.run(*command.split(), **on_startup(project.root.parent / "site", code))


def staged_copies(project):
    return list(project.root.parent.rglob("*.part"))


@pytest.mark.parametrize("command", WRITERS)
def test_a_full_disk_keeps_the_old_file(filled, command):
    old = (filled.root / WRITERS[command]).read_bytes()
    outcome = run_with_fault(filled, command, "fsync", "raise OSError(errno.ENOSPC, 'Full')")
    assert outcome.code == 2
    assert "Full" in outcome.err
    assert (filled.root / WRITERS[command]).read_bytes() == old
    assert not staged_copies(filled)


@pytest.mark.parametrize("command", WRITERS)
def test_a_killed_write_is_hidden_and_then_removed(filled, command):
    outcome = run_with_fault(filled, command, "replace", "os.kill(os.getpid(), signal.SIGKILL)")
    assert outcome.code == -signal.SIGKILL
    assert {stat.S_IMODE(path.stat().st_mode) for path in staged_copies(filled)} == {0o700}
    assert filled.git("status", "--porcelain") == ""
    assert filled.brevi(*command.split()).code == 0
    assert not staged_copies(filled)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has unnamed files")
def test_a_write_that_is_killed_before_the_rename_leaves_no_copy(filled):
    action = "os.kill(os.getpid(), signal.SIGKILL)"
    outcome = run_with_fault(filled, "install claude --project", "fsync", action)
    assert outcome.code == -signal.SIGKILL
    assert {file.name for each in staged_copies(filled) for file in each.iterdir()} == {
        ".gitignore"
    }


def test_a_new_page_is_private_and_an_old_one_keeps_its_mode(filled):
    (filled.root / "page.html").chmod(0o644)
    for name, mode in (("page.html", 0o644), ("new.html", 0o600)):
        filled.brevi("view", "-o", name)
        assert stat.S_IMODE((filled.root / name).stat().st_mode) == mode


def test_a_terminated_write_finishes_first(filled):
    action = "os.kill(os.getpid(), signal.SIGTERM)"
    outcome = run_with_fault(filled, "install claude --project", "fsync", action)
    assert outcome.code == -signal.SIGTERM
    assert "mcpServers" in (filled.root / ".mcp.json").read_text()
    assert not staged_copies(filled)


def test_only_abandoned_copies_of_the_file_are_removed(tmp_path):
    target = tmp_path / "a.json"
    for name in (f"a.json.{'0' * 16}.part", "a.json.mine.part"):
        (tmp_path / name).write_text("")
    with staged(target, b"first") as commit:
        replace_file(target, b"second")
        commit()
    remove_abandoned(target)
    assert contents(tmp_path) == {"a.json": b"first", "a.json.mine.part": b""}


def test_an_output_may_be_a_link_or_a_pipe(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_output(tmp_path / "link", b"page")
    assert (tmp_path / "real").read_bytes() == b"page"
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_output(tmp_path / "pipe", b"page")
        assert reader.read() == b"page"
