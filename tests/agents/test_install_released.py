"""What the last release installed is upgraded by `install`, and removed by `uninstall`."""

import json
import tomllib
from pathlib import Path

import pytest

import brevi
import cases
from brevi.agents.hooks.events import EVENTS
from hook_events import described, install
from scratch_home import contents, empty_home, write
from support import posix_only

AGENTS = ("claude", "codex", "gemini", "opencode", "pi", "cursor")
USERS_OWN = {
    ".claude.json": b'{\n  "theme": "dark"\n}\n',
    ".codex/config.toml": b'# mine\nmodel = "o"\n',
}

pytestmark = posix_only


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = empty_home(tmp_path / "home", monkeypatch)
    for name, text in cases.read(Path(__file__).with_name("released_home.txtar")).items():
        write(home / name, text.replace("HOME/", f"{home}/").replace("PYTHON", "/old/python3"))
    return home


def agents_files(home):
    return {n: data for n, data in contents(home).items() if data and not n.startswith("brevi/")}


def test_install_brings_it_up_to_date(home, project):
    assert brevi.doctor(project.root).faults == 11
    for agent in AGENTS:
        brevi.install(agent)
    assert brevi.doctor(project.root).faults == 0
    assert json.loads((home / ".claude.json").read_text())["mcpServers"]["brevi"]["alwaysLoad"]
    codex = tomllib.loads((home / ".codex/config.toml").read_text())
    assert "BREVI_HOME" in codex["mcp_servers"]["brevi"]["env_vars"]
    hooks = (home / ".claude/settings.json").read_text()
    assert hooks.count("hook claude") == len(EVENTS["claude"])


@pytest.mark.parametrize("state", ["as released", "upgraded", "with no record"])
def test_uninstall_leaves_only_the_users_own(home, state):
    if state == "with no record":
        (home / "brevi/state/installed.json").unlink()
    for agent in AGENTS:
        if state == "upgraded":
            brevi.install(agent)
        brevi.uninstall(agent)
    assert agents_files(home) == USERS_OWN


def test_a_session_goes_on(home, project):
    install(project, ".claude")
    assert described(project, "Tune the banjo, and repot the orchids.") == ["banjo-tuning"]
