import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import brevi
from brevi.cli.app import COMMANDS
from scratch_home import empty_home
from support import CHECKOUT, Project, posix_only

DOCS = CHECKOUT / "docs"
SERVERS = ("proxy", "mcp")


def test_the_reference_is_the_real_help(tmp_path):
    page = shutil.copy(DOCS / "commands.md", tmp_path / "commands.md")
    subprocess.check_call([sys.executable, CHECKOUT / "scripts/command_reference.py", page])
    assert page.read_text("utf-8") == (DOCS / "commands.md").read_text("utf-8"), "run `make docs`"


@pytest.fixture(scope="module")
def own_source(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("own"))
    shutil.copytree(CHECKOUT / "src/brevi/cli", project.root / "brevi/cli")
    return project.write({"tests/test_main.py": "from brevi.cli import main\n"})


@posix_only
def test_the_proxys_example_serves_until_it_is_stopped(own_source):
    """It is sent no request, so it never connects to the provider that the example names."""
    (arguments,) = re.findall(r"Example:\n +brevi (.*)", own_source.brevi("proxy", "--help").out)
    with own_source.running(*shlex.split(arguments)) as process:
        assert process.stdout.readline().startswith(b"http://127.0.0.1:")
        process.terminate()
    assert process.returncode == 0


@pytest.mark.parametrize("command", ["", *(n for n in COMMANDS if n not in SERVERS)])
def test_the_example_in_each_help_runs_on_brevis_own_source(
    own_source, command, tmp_path, monkeypatch
):
    if command in ("install", "uninstall", "doctor"):
        empty_home(tmp_path / "home", monkeypatch)
    help_text = own_source.brevi(*command.split(), "--help").out
    (example,) = re.findall(r"Example:\n((?: +\S.*\n)+)", help_text)
    assert f"brevi {command}" in example
    for line in example.splitlines():
        source, _, arguments = line.partition("brevi ")
        if source := source.strip(" |"):
            if not shutil.which(source.split()[0]):
                pytest.skip(f"needs {source}")
            piped = subprocess.check_output(shlex.split(source))
        assert own_source.brevi(*shlex.split(arguments), stdin=piped if source else b"").code == 0


def test_the_transcripts_are_real(shop):
    page = (DOCS / "commands.md").read_text("utf-8")
    transcripts = re.findall(r"^\$ brevi (.*)\n((?:[^$`\n].*\n)*)", page, re.MULTILINE)
    assert transcripts
    for arguments, output in transcripts:
        outcome = shop.brevi(*shlex.split(arguments))
        assert outcome.out + outcome.err == output


def test_the_python_examples_run(shop, monkeypatch):
    monkeypatch.chdir(shop.root)
    page = (DOCS / "python.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


def test_the_public_surface_is_what_the_docs_list():
    surface = (DOCS / "python.md").read_text("utf-8").partition("## Public names")[2]
    assert sorted(set(re.findall(r"`(\w+)(?:\(\))?`", surface))) == sorted(brevi.__all__)
    assert all(getattr(brevi, name).__name__ == name for name in brevi.__all__)
