"""`install` and `uninstall`, on a home folder and a project of the test's own."""

import codecs
import errno
import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from brevi import BreviError
from brevi.agents.hooks.events import AGENTS, EVENTS
from brevi.agents.installation import files
from brevi.agents.installation.api import install
from brevi.agents.installation.inspection import inspect
from brevi.agents.installation.launchers import this_brevi
from brevi.graph import settings as graph_settings
from scratch_home import contents, empty_home, put_brevi_on_path, write
from support import posix_only

scopes = pytest.mark.parametrize("scope", [(), ("--project",)], ids=["user", "project"])


@pytest.fixture
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path / "home", monkeypatch)


@scopes
@pytest.mark.parametrize("agent", AGENTS)
def test_an_install_is_shown_then_made_once_and_leaves_no_trace(home, project, agent, scope):
    start = contents(home.parent)
    planned = project.brevi("install", agent, *scope, "--dry-run", "--json").json()
    assert contents(home.parent) == start
    done = project.brevi("install", agent, *scope, "--json").json()
    assert done["changes"] == planned["changes"] != []
    after = contents(home.parent)
    assert project.brevi("install", agent, *scope).out.startswith("Already installed")
    assert project.brevi("uninstall", agent, *scope, "--dry-run").out.startswith("Would delete")
    assert contents(home.parent) == after
    assert project.brevi("uninstall", agent, *scope).code == 0
    assert contents(home.parent) == start
    assert project.brevi("uninstall", agent, *scope).out.startswith("Nothing to remove")
    assert contents(home.parent) == start


def test_agents_are_removed_in_any_order(home, project):
    (home / ".claude").mkdir()
    start = contents(home)
    for verb in ("install", "uninstall"):
        for agent in AGENTS:
            assert project.brevi(verb, agent).code == 0
    assert contents(home) == start


@pytest.mark.parametrize(
    ("agent", "variable", "usual", "moved"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude.json", ".claude.json"),
        ("claude", "CLAUDE_CONFIG_DIR", ".claude/settings.json", "settings.json"),
        ("codex", "CODEX_HOME", ".codex/config.toml", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json", ".gemini/settings.json"),
        ("opencode", "XDG_CONFIG_HOME", ".config/opencode/opencode.json", "opencode/opencode.json"),
        ("pi", "PI_CODING_AGENT_DIR", ".pi/agent/extensions/brevi.ts", "extensions/brevi.ts"),
    ],
)
def test_a_variable_moves_the_files(home, monkeypatch, agent, variable, usual, moved):
    assert str(home / usual) in [change.path for change in install(agent).changes]
    monkeypatch.setenv(variable, str(home / "moved"))
    assert str(home / "moved" / moved) in [change.path for change in install(agent).changes]


def test_opencode_keeps_to_the_file_that_is_there(home, project):
    project.write({"opencode.jsonc": '{\n  // mine\n  "model": "m",\n}\n'})
    changes = install("opencode", project.root, project=True).changes
    assert [change.path for change in changes] == ["opencode.jsonc", ".opencode/plugins/brevi.js"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_stay(home, project, encoding):
    data = '{\r\n    "name": "Zoë"\r\n}'.encode(encoding)
    path = write(home / ".claude/settings.json", data)
    install("claude")
    assert path.read_bytes().startswith((codecs.BOM_UTF8, codecs.BOM_UTF16))
    assert '"Zoë",\r\n    "hooks": {\r\n        "' in path.read_bytes().decode(encoding)
    assert json.loads(path.read_bytes()).keys() == {"name", "hooks"}
    project.brevi("uninstall", "claude")
    assert path.read_bytes() == data


@posix_only
def test_a_users_link_and_mode_stay_and_a_new_file_is_private(home):
    real = write(home / "dotfiles/settings.json", "{}")
    real.chmod(0o640)
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").symlink_to(real)
    install("claude")
    assert "hooks" in json.loads(real.read_text())
    assert real.stat().st_mode & 0o777 == 0o640
    assert (home / ".claude.json").stat().st_mode & 0o777 == 0o600


@posix_only
@pytest.mark.parametrize("link", [".mcp.json", ".claude"])
def test_a_projects_link_may_not_leave_it(home, project, link):
    (project.root / link).symlink_to(home / "elsewhere")
    start = contents(home.parent)
    outcome = project.brevi("install", "claude", "--project")
    assert (outcome.code, contents(home.parent)) == (2, start)
    assert "outside the project" in outcome.err


@pytest.mark.parametrize(
    ("agent", "name", "text", "cause"),
    [
        ("claude", ".claude/settings.json", '{"a": ', "is not valid JSON"),
        ("claude", ".claude.json", '{"mcpServers": {"brevi": {"url": "u"}}}', "your own entry"),
        ("codex", ".codex/config.toml", "[mcp_servers.brevi]\ncommand = 'x'", "your own entry"),
        ("opencode", ".config/opencode/plugins/brevi.js", "// mine", "your own file"),
        ("pi", ".pi/agent/extensions/brevi.ts", 'const BREVI = ["brevi"];', "your own file"),
    ],
)
def test_one_bad_file_stops_every_write(home, project, agent, name, text, cause):
    path = write(home / name, text)
    start = contents(home)
    code, out, err = project.brevi("install", agent)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert str(path) in err
    assert cause in err
    project.brevi("uninstall", agent)
    assert contents(home) == start


def test_a_file_that_changes_meanwhile_is_not_overwritten(home):
    path = write(home / "a.json", "old")
    writes = [files.Write(files.read(p), b"ours", False) for p in (home / "new/b.json", path)]
    path.write_text("theirs")
    with pytest.raises(BreviError, match="another program changed it"):
        files.write_all(writes)
    assert contents(home) == {"a.json": b"theirs"}


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_a_read_only_file_is_refused_also_for_root(home, project, flags):
    write(home / ".claude/settings.json", "{}").chmod(0o444)
    start = contents(home)
    code, _, err = project.brevi("install", "claude", *flags)
    assert (code, contents(home)) == (2, start)
    assert "settings.json: is read-only" in err


@pytest.mark.parametrize("verb", ["install", "uninstall"])
@pytest.mark.parametrize("busy", [".claude.json", "settings.json"])
def test_a_file_that_cannot_be_replaced_undoes_the_others(home, project, monkeypatch, verb, busy):
    for name in (".claude.json", ".claude/settings.json"):
        write(home / name, '{"a": 1}')
    if verb == "uninstall":
        install("claude")
    start, replace = contents(home), os.replace

    def replace_unless_busy(part, target):
        if target.name == busy:
            raise OSError(errno.EBUSY, "Busy")
        replace(part, target)

    monkeypatch.setattr(os, "replace", replace_unless_busy)
    code, _, err = project.brevi(verb, "claude")
    assert (code, contents(home)) == (2, start)
    assert f"{busy}: cannot be replaced: Busy" in err


def test_a_stale_entry_is_updated_and_the_users_additions_stay(home, project):
    install("claude")
    old = {"type": "command", "command": "/gone/bin/brevi hook claude"}
    mine = {"type": "command", "command": "lint"}
    hooks = {"Gone": [{"hooks": [old, mine]}], "UserPromptSubmit": [{"hooks": [old, old]}]}
    settings = write(home / ".claude/settings.json", json.dumps({"hooks": hooks}))
    server = {"command": "/gone/bin/brevi", "args": ["mcp"], "env": {"KEY": "secret"}}
    state = write(
        home / ".claude.json", json.dumps({"k": "secret", "mcpServers": {"brevi": server}})
    )
    shown = project.brevi("install", "claude").out
    assert '- mcpServers.brevi.command = "/gone/bin/brevi"' in shown
    server = json.loads(state.read_text())["mcpServers"]["brevi"]
    assert [server["command"], *server["args"]] == [*this_brevi(), "mcp"]
    assert server["env"] == {"KEY": "secret"}
    assert "/gone/" not in settings.read_text()
    assert len(re.findall(r"hook\W+claude", settings.read_text())) == len(EVENTS["claude"])
    assert "secret" not in shown + project.brevi("uninstall", "claude").out
    assert json.loads(settings.read_text()) == {"hooks": {"Gone": [{"hooks": [mine]}]}}


_PLUGIN = "// Brevi's plugin for it. `brevi install it` writes this file\r\n// My edit\r\n"
_SERVER = '{"mcpServers":{"brevi":{"command":"brevi","args":[ "mcp" ],"env":{"A":"1"}}}}'
_LISTED = '{"mcp": {"brevi": {"command": ["brevi","mcp"]}}}'
_TABLE = "[mcp_servers.brevi]\ncommand='/b/brevi'\nargs=[ # mine\n'mcp']"
_HOOKS = """{"hooks": {
  "Stop": [{"matcher": "x", "hooks": [{"type": "command", "command": "\\/my/brevi hook AGENT"}]}],
  "EVENT": [{"hooks": [{"command": "brevi hook AGENT"}, {"command": "/b/brevi hook AGENT"}]}]
}}"""
_OWN_ENTRIES = [
    ("claude", ".claude.json", ".mcp.json", _SERVER),
    ("claude", ".claude/settings.json", "", _HOOKS.replace("EVENT", "UserPromptSubmit")),
    ("codex", ".codex/hooks.json", "", _HOOKS.replace("EVENT", "UserPromptSubmit")),
    ("codex", ".codex/config.toml", "", _TABLE),
    ("codex", ".codex/config.toml", "", _TABLE.replace("\n", "\r\n")),
    ("codex", ".codex/config.toml", "", "mcp_servers.brevi = {args=['mcp',], command='/b/brevi'}"),
    ("gemini", ".gemini/settings.json", "", _SERVER),
    ("gemini", ".gemini/settings.json", "", _HOOKS.replace("EVENT", "BeforeAgent")),
    ("cursor", ".cursor/hooks.json", "", '{"hooks": {"stop": [{"command": "brevi hook AGENT"}]}}'),
    ("opencode", ".config/opencode/opencode.json", "opencode.json", _LISTED),
    ("opencode", ".config/opencode/plugins/brevi.js", ".opencode/plugins/brevi.js", _PLUGIN),
    ("pi", ".pi/agent/extensions/brevi.ts", ".pi/extensions/brevi.ts", _PLUGIN),
]


@scopes
@pytest.mark.parametrize("installs", [0, 2])
@pytest.mark.parametrize("own", _OWN_ENTRIES, ids=lambda own: own[1])
def test_the_users_own_entry_comes_back_byte_for_byte(home, project, scope, installs, own):
    agent, users_file, projects_file, text = own
    path = project.root / (projects_file or users_file) if scope else home / users_file
    write(path, text.replace("AGENT", agent))
    start = contents(home.parent)
    for _ in range(installs):
        assert project.brevi("install", agent, *scope).code == 0
        assert this_brevi()[0] in path.read_text()
        assert all(part.is_current for part in inspect(agent, project.root if scope else None))
    for _ in range(2):
        assert "still runs Brevi" in project.brevi("uninstall", agent, *scope).out
        assert contents(home.parent) == start


def test_an_edited_plugin_is_neither_replaced_nor_removed(home, project):
    install("pi")
    path = home / ".pi/agent/extensions/brevi.ts"
    edited = write(path, path.read_bytes() + b"// mine\n").read_bytes()
    assert "has been edited" in project.brevi("install", "pi").err
    assert "still runs Brevi" in project.brevi("uninstall", "pi").out
    assert path.read_bytes() == edited


def test_an_entry_that_needed_no_update_is_still_the_users(home, project, monkeypatch):
    put_brevi_on_path(home / "bin", monkeypatch)
    entry = {"type": "stdio", "command": "brevi", "args": ["mcp"]}
    path = write(project.root / ".mcp.json", text := json.dumps({"mcpServers": {"brevi": entry}}))
    project.brevi("install", "claude", "--project")
    project.brevi("uninstall", "claude", "--project")
    assert path.read_text() == text


def test_the_users_entry_is_restored_after_the_agent_rewrote_the_file(home, project):
    path = write(home / ".claude.json", _SERVER)
    install("claude")
    path.write_text(json.dumps({"starts": 7, **json.loads(path.read_text())}, indent=2))
    project.brevi("uninstall", "claude")
    assert json.loads(path.read_text()) == {"starts": 7, **json.loads(_SERVER)}


def test_a_stale_toml_entry_keeps_its_comments(home):
    text = '[mcp_servers.brevi]\ncommand = "/gone/brevi" # here\nargs = ["mcp"]\n# end\n'
    path = write(home / ".codex/config.toml", text)
    install("codex")
    assert tomllib.loads(path.read_text())["mcp_servers"]["brevi"]["command"] == this_brevi()[0]
    assert path.read_text().count("#") == 2


def test_what_was_added_since_stays(home, project):
    install("gemini")
    path = home / ".gemini/settings.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "theme": "dark"}))
    project.brevi("uninstall", "gemini")
    assert json.loads(path.read_text()) == {"theme": "dark"}


@pytest.mark.parametrize("agent", AGENTS)
def test_a_teammate_can_uninstall_with_no_record(home, project, monkeypatch, agent):
    install(agent, project.root, project=True)
    monkeypatch.setenv("BREVI_HOME", str(home / "another"))
    project.brevi("uninstall", agent, "--project")
    assert [name for name, data in contents(project.root).items() if data] == []


def test_a_record_of_a_later_format_is_refused(home, project):
    write(home / "brevi/state/installed.json", '{"version": 2}')
    assert "version is 2" in project.brevi("install", "pi").err


def test_a_shared_file_names_no_machine_if_brevi_is_on_the_path(home, project, monkeypatch):
    assert "a path of this machine" in project.brevi("install", "claude", "--project").out
    put_brevi_on_path(home / "bin", monkeypatch)
    assert "a path of this machine" not in project.brevi("install", "claude", "--project").out
    server = {"type": "stdio", "command": "brevi", "args": ["mcp"], "alwaysLoad": True}
    assert json.loads((project.root / ".mcp.json").read_text()) == {"mcpServers": {"brevi": server}}


@posix_only
def test_the_hook_runs_from_an_odd_path_and_imports_nothing_of_the_project(
    home, project, monkeypatch
):
    folder = home / "Ann's $venv é"
    venv.create(folder, symlinks=True)
    adding = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    write(next(folder.glob("lib/*/site-packages")) / "outer.pth", adding)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(sys, "executable", str(folder / "bin/python"))
    install("claude")
    hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]
    project.write(dict.fromkeys(("brevi.py", "json.py"), "raise SystemExit(9)"))
    finished = subprocess.run(
        ["/bin/sh", "-c", hooks["PostToolUse"][0]["hooks"][0]["command"]],
        cwd=project.root,
        env=os.environ | {"PYTHONPATH": "."},
        input=b"{}",
        capture_output=True,
        check=False,
    )
    assert (finished.returncode, finished.stderr) == (0, b"")


def test_the_notes_say_what_is_left_to_do(home, project):
    shortener = {"hooks": {"PreToolUse": [{"hooks": [{"command": "rtk hook claude"}]}]}}
    write(home / ".claude/settings.json", json.dumps(shortener))
    said = project.brevi("install", "claude").out
    assert "RTK is installed" in said
    assert "ANTHROPIC_BASE_URL=http://127.0.0.1:8484 claude" in said
    assert "/hooks" in project.brevi("install", "codex").out


def test_codex_passes_the_server_every_variable_that_changes_the_index(home):
    install("codex")
    server = tomllib.loads((home / ".codex/config.toml").read_text())["mcp_servers"]["brevi"]
    variables = re.findall(r'"(BREVI_\w+)"', Path(graph_settings.__file__).read_text("utf-8"))
    assert {"BREVI_HOME", "XDG_STATE_HOME", *variables} < set(server["env_vars"])


def test_an_unknown_agent_is_refused(home, project):
    assert project.brevi("install", "emacs").code == 2
    with pytest.raises(BreviError, match="is not an agent"):
        install("emacs")
