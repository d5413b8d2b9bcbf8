"""`doctor` finds each fault, and its remedy works."""

import json
import os
import shutil
import sys

import pytest

from brevi.agents.doctor import doctor
from brevi.agents.hooks.events import AGENTS, TESTED
from brevi.agents.installation import layouts
from brevi.agents.installation.api import install, uninstall
from brevi.agents.installation.launchers import this_brevi
from scratch_home import contents, empty_home, put_brevi_on_path, write
from support import SHOP, posix_only

POWERSHELL = shutil.which("pwsh")


@pytest.fixture
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path / "home", monkeypatch)


def checks(project):
    return {check.subject: check for check in doctor(project.root).checks}


def faults(project):
    found = {s: check for s, check in checks(project).items() if check.status == "fault"}
    assert all(check.fix for check in found.values())
    return {subject: check.detail for subject, check in found.items()}


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_fresh_machine_has_no_fault_and_is_left_as_it_is(home, project):
    start = contents(home.parent)
    outcome = project.brevi("doctor", "--json")
    assert (outcome.code, outcome.json()["faults"]) == (0, 0)
    statuses = {check["subject"]: check["status"] for check in outcome.json()["checks"]}
    assert statuses.items() >= {"git": "note", "agents": "note", "grammars": "ok"}.items()
    assert contents(home.parent) == start


@pytest.mark.skipif(os.name == "nt" and "WINEPREFIX" in os.environ, reason="Wine has no PowerShell")
def test_every_install_is_sound(home, project):
    for agent in AGENTS:
        install(agent)
        install(agent, project.root, project=True)
    found = [c for c in checks(project).values() if c.subject.startswith(AGENTS)]
    assert [check.status for check in found] == ["ok"] * 26


@pytest.mark.parametrize(
    ("agent", "name", "old", "new", "subject", "cause"),
    [
        ("claude", ".claude.json", this_brevi()[0], "/gone/py", "server", "is not a program"),
        ("claude", ".claude.json", '"mcpServers"', '"other"', "server", "missing"),
        ("claude", ".claude/settings.json", '"PostToolUse"', '"Old"', "hooks", "out of date"),
        ("pi", ".pi/agent/extensions/brevi.ts", "execFile", "older", "plugin", "out of date"),
    ],
)
def test_installing_again_mends(home, project, agent, name, old, new, subject, cause):
    install(agent)
    replace(home / name, old, new)
    # As if another version had written the file, and the user had not edited it.
    replace(home / "brevi/state/installed.json", '"checksum"', '"unknown"')
    code, out, _ = project.brevi("doctor")
    assert (code, out.count("FAULT")) == (1, 1)
    assert f"FAULT {agent} {subject}: " in out
    assert f"{cause}\n      Run `brevi install {agent}`." in out
    install(agent)
    assert not faults(project)


def test_hooks_that_are_switched_off_are_a_fault(home, project):
    write(home / ".claude/settings.json", '{"disableAllHooks": true}')
    assert "disableAllHooks is true" in install("claude").notes[0]
    assert "disableAllHooks is true" in faults(project)["claude hooks"]


def test_what_gemini_lists_as_off_is_a_fault(home, project):
    lists = {"hooksConfig": {"disabled": ["lint", "brevi"]}, "mcp": {"excluded": ["brevi"]}}
    write(home / ".gemini/settings.json", json.dumps(lists))
    install("gemini")
    found = faults(project)
    assert found["gemini hooks"].endswith('hooksConfig.disabled has "brevi"')
    assert found["gemini server"].endswith('mcp.excluded has "brevi"')


@posix_only
def test_a_place_that_install_would_refuse_is_no_fault(home, project):
    (project.root / ".claude").symlink_to(write(home / "shared/settings.json", "{}").parent)
    project.write({".codex": ""})
    assert not faults(project)


@posix_only
def test_a_command_that_fails_is_a_fault(home, project):
    program = write(home / "old/brevi", "#!/bin/sh\necho no module >&2; exit 1")
    program.chmod(0o755)
    server = {"command": str(program), "args": ["mcp"], "alwaysLoad": False}
    write(home / ".claude.json", json.dumps({"mcpServers": {"brevi": server}}))
    assert "fails: no module" in faults(project)["claude server"]


@posix_only
@pytest.mark.parametrize("command", ["{root}/brevi", "./brevi", "brevi"])
def test_a_projects_command_is_never_run(home, project, monkeypatch, command):
    write(project.root / "brevi", f"#!/bin/sh\n: > '{home}/ran'").chmod(0o755)
    server = {"command": command.format(root=project.root), "args": ["mcp"]}
    project.write({".mcp.json": json.dumps({"mcpServers": {"brevi": server}})})
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", ".")
    assert checks(project)["claude server (project)"].status != "ok"
    assert not (home / "ran").exists()


@posix_only
def test_a_project_needs_brevi_on_the_path(home, project, monkeypatch):
    put_brevi_on_path(home / "bin", monkeypatch)
    install("pi", project.root, project=True)
    assert checks(project)["pi plugin (project)"].status == "ok"
    monkeypatch.setenv("PATH", str(home))
    assert "is not on PATH" in faults(project)["pi plugin (project)"]


@posix_only
@pytest.mark.parametrize("version", [TESTED["codex"], "9.9.9"])
def test_a_version_that_was_not_tested_is_a_note(home, project, version):
    write(home / "codex", f"#!/bin/sh\necho codex-cli {version}").chmod(0o755)
    install("codex")
    assert ("Codex is 9.9.9" in project.brevi("doctor").out) == (version == "9.9.9")
    assert ("codex" in checks(project)) == (version == "9.9.9")


@posix_only
@pytest.mark.parametrize(("agent", "shell"), [("claude", "none"), ("codex", "powershell")])
def test_a_hook_for_windows_replaces_the_old_form_and_starts(
    home, project, monkeypatch, agent, shell
):
    if shell == "powershell":
        if not POWERSHELL:
            pytest.skip("needs PowerShell")
        monkeypatch.setenv("PATH", os.pathsep.join([os.path.dirname(POWERSHELL), os.defpath]))
        monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    python = write(home / "Ann's \u2019$x é/py", f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    install(agent)
    monkeypatch.setattr(layouts, "hook_shell", lambda _: shell)
    monkeypatch.setattr("brevi.agents.doctor.hook_shell", lambda _: shell)
    [change] = install(agent).changes
    assert all(('"args"' if shell == "none" else "& '") in d for d in change.diff if d[0] == "+")
    assert checks(project)[f"{agent} hooks"].status == "ok"
    uninstall(agent)
    assert not os.path.exists(change.path)


@posix_only
def test_a_hook_that_its_shell_cannot_start_is_a_fault(home, project, monkeypatch):
    write(home / "pwsh", "#!/bin/sh\necho Unexpected token >&2; exit 1").chmod(0o755)
    monkeypatch.setattr(layouts, "hook_shell", lambda _: "powershell")
    monkeypatch.setattr("brevi.agents.doctor.hook_shell", lambda _: "powershell")
    install("codex")
    assert faults(project)["codex hooks"].endswith("fails: Unexpected token")


def test_broken_files_and_folders_are_named(home, project):
    project.write({"brevi.toml": "[output]\nbudjet = 1"})
    write(home / ".gemini/settings.json", "{")
    write(home / "brevi/cache", "a file")
    found = faults(project)
    assert found.keys() == {"settings", "gemini", "cache"}
    assert "budjet" in found["settings"]


def test_a_damaged_index_is_rebuilt(home, project):
    project.write(SHOP).graph.index()
    assert "damaged" not in checks(project)["index"].detail
    project.write({".brevi/index.db": "rubbish"})
    assert "4 had to be read again" in checks(project)["index"].detail
