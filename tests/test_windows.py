"""What differs on Windows. The parts that need no Windows program are tested everywhere."""

import json
import os
import sys

import pytest

import brevi
from brevi import windows

windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@pytest.fixture
def _western_windows(monkeypatch):
    monkeypatch.setattr(windows, "_IS_WINDOWS", True)
    monkeypatch.setattr("locale.getencoding", lambda: "cp1252")


@pytest.mark.usefixtures("_western_windows")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("/c/Users/a b/x.py", "C:/Users/a b/x.py"),
        ("/d", "D:/"),
        ("/cygdrive/e/src", "E:/src"),
        *((same, same) for same in ("/src/a.py", "c/a.py", "C:\\a", "//c/share", "")),
    ],
)
def test_git_bashs_paths_name_a_drive(written, meant):
    assert windows.native_path(written) == meant


@pytest.mark.usefixtures("_western_windows")
def test_output_in_the_code_page_is_read_as_text_and_stored_as_it_was():
    failure = "error: café\n".encode("cp1252") + "error: naïve\n".encode()
    output = b"retrying\n" * 500 + failure
    trimmed = brevi.trim(output, exit_code=1)
    assert trimmed.text.endswith("error: café\nerror: naïve\n")
    assert brevi.recall(trimmed.id, grep="café|naïve") == failure
    assert brevi.recall(trimmed.id) == output


def in_git_bash(path):
    return f"/{path.drive[0].lower()}{path.as_posix()[2:]}"


@windows_only
def test_a_project_a_file_and_a_program_may_be_named_as_in_git_bash(shop):
    root = in_git_bash(shop.root)
    assert "Cart" in shop.run("-C", root, "outline", f"{root}/shop/cart.py").out
    python = in_git_bash(type(shop.root)(sys.executable))
    assert brevi.run([python, "-c", "print(7)"]).text.strip() == "7"


@windows_only
def test_cmds_own_commands_run_and_their_arguments_stay_text(project):
    project.write({"a b/tea & cake.txt": "hot"})
    assert "tea & cake.txt" in json.loads(project.run("run", "--json", "dir", "a b").out)["text"]
    assert brevi.run(["type", "a b\\tea & cake.txt"], project=project.root).text == "hot"
    assert brevi.run(["echo", "a>b&ver"], project=project.root).text.strip() == "a>b&ver"
    assert brevi.run(["no-such-program"]).exit_code == 127
