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
from support import CHECKOUT, Project, posix_only, require_git

DOCS = CHECKOUT / "docs"
SERVERS = ("proxy", "mcp")


def test_the_reference_is_the_real_help(tmp_path):
    docs = shutil.copytree(DOCS, tmp_path / "docs")
    subprocess.check_call([sys.executable, CHECKOUT / "scripts/command_reference.py", docs])
    for page in ("commands.md", "benchmarks/commands.md"):
        fresh, committed = ((folder / page).read_text("utf-8") for folder in (docs, DOCS))
        assert fresh == committed, "run `make docs`"
        assert ("### brevi bench" in fresh) == page.startswith("benchmarks")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_each_link_in_the_docs_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*CHECKOUT.glob("*.md"), *DOCS.rglob("*.md")]:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(CHECKOUT)}: {path}#{anchor}")
    assert not broken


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
    if command in ("review", "run"):
        require_git()
    if command in ("install", "uninstall", "doctor"):
        empty_home(tmp_path / "home", monkeypatch)
    if command == "review":
        own_source.commit()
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


@pytest.mark.parametrize("name", ["commands.md", "refs.md"])
def test_the_transcripts_are_real(shop, name):
    page = (DOCS / name).read_text("utf-8")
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
