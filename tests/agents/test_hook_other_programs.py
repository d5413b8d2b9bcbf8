import json

import pytest

import brevi
from brevi.agents.other_hooks import find_other_hook
from brevi.agents.other_shorteners import find_shorteners
from hook_events import LOG, bash, described, hook, install
from scratch_home import empty_home, write

RTK = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "rtk hook claude"}]}]}}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path / "home", monkeypatch)


@pytest.mark.parametrize(
    ("agent", "path", "text", "names"),
    [
        ("claude", ".claude/settings.local.json", json.dumps(RTK), ["RTK"]),
        ("claude", ".claude/settings.json", json.dumps(RTK).encode("utf-16"), ["RTK"]),
        (
            "claude",
            ".claude/settings.json",
            '{"enabledPlugins": {"headroom@x": true}}',
            ["Headroom"],
        ),
        ("codex", ".codex/config.toml", "[[hooks.Pre]]\ncommand = '/x/rtk-rewrite.sh'", ["RTK"]),
        ("opencode", ".opencode/plugins/rtk.ts", "", ["RTK"]),
        ("opencode", "opencode.jsonc", '{"plugin": ["opencode-rtk",], // mine\n}', ["RTK"]),
        ("pi", ".pi/settings.json", '{"packages": ["npm:pi-rtk@1"]}', ["RTK"]),
        ("pi", ".claude/settings.json", json.dumps(RTK), []),
        ("claude", ".claude/settings.json", '{"permissions": {"allow": ["Bash(rtk:*)"]}}', []),
        ("claude", ".claude/settings.json", '{"enabledPlugins": {"headroom@x": false}}', []),
        ("claude", ".claude/settings.json", '{"hooks": [{"command": "/rtk/smartkit.sh"}]}', []),
        ("claude", ".claude/settings.json", '{"hooks": rtk', []),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_a_shortener_is_what_the_agent_loads(project, agent, path, text, names):
    assert [
        shortener.name for shortener in find_shorteners(agent, project.write({path: text}).root)
    ] == names


@pytest.mark.parametrize(
    ("command", "is_shortener"),
    [
        ("bash ~/.claude/squeez/hooks/pretooluse.sh", True),
        ("'/Users/Ann B/Library/Application Support/tokf/hooks/pre-tool-use.sh'", True),
        (".tokf/hooks/pre-tool-use.sh", True),
        ('node "C:\\npm\\node_modules\\context-mode\\hooks\\pretooluse.mjs"', True),
        ("node ~/.claude/plugins/cache/context-mode/1.0.9/hooks/pretooluse.mjs", True),
        ("/home/rtk/hooks/format.sh", False),
        ("C:\\Users\\rtk\\hooks\\format.cmd", False),
        ("/src/headroom/.claude/hooks/format.sh", False),
    ],
)
def test_a_shorteners_script_is_known_by_its_folder(project, command, is_shortener):
    hooks = {"PreToolUse": [{"hooks": [{"command": command}]}]}
    project.write({".claude/settings.json": json.dumps({"hooks": hooks})})
    assert (hook(project, "claude", bash()) is None) == is_shortener


def test_the_hook_skips_only_the_other_programs_work(project, home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps(RTK))
    install(project, ".claude")
    assert hook(project, "claude", bash()) is None
    assert described(project, "Repot the orchids.") == ["orchid-care"]

    project.write({".pi/settings.json": '{"packages": ["npm:pi-skill-optimizer"]}'})
    assert described(project, "Repot the orchids.", "pi") == []
    assert hook(project, "pi", {"event": "output", "command": "make", "output": LOG})


def after_tool(matcher="Bash", **fields):
    return {
        "hooks": {"PostToolUse": [{"matcher": matcher, "hooks": [{"command": "hide"} | fields]}]}
    }


@pytest.mark.parametrize(
    ("settings", "is_in_the_way"),
    [
        *((after_tool(matcher), True) for matcher in ("Bash", "", "*", "Read, Bash", "B.*", "(")),
        (after_tool("Edit|Write|BashOutput"), False),
        (after_tool(**{"async": True}), False),
        (after_tool(command="C:/python.exe", args=["-m", "brevi", "hook", "claude"]), False),
        (after_tool(command="& 'C:/a b/brevi.exe' hook claude"), False),
        (after_tool(command="hide hook claude"), True),
        ({"hooks": {"PostToolUse": [1, {"hooks": None}]}}, False),
    ],
)
def test_output_that_another_hook_may_hide_secrets_in_is_left_alone(
    project, settings, is_in_the_way
):
    project.write({".claude/settings.local.json": json.dumps(settings)})
    notes = brevi.install("claude", project.root).notes
    assert (hook(project, "claude", bash()) is None) == is_in_the_way
    assert any("settings.local.json has another" in note for note in notes) == is_in_the_way


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_hook_may_come_with_a_plugin(project, home, is_enabled):
    installed = {"plugins": {"hider@shop": [{"installPath": str(home / "hider")}]}}
    write(home / ".claude/plugins/installed_plugins.json", json.dumps(installed))
    write(home / "hider/hooks/hooks.json", json.dumps(after_tool()))
    write(
        home / ".claude/settings.json", json.dumps({"enabledPlugins": {"hider@shop": is_enabled}})
    )
    assert (hook(project, "claude", bash()) is None) == is_enabled


@pytest.mark.parametrize(
    ("agent", "path", "text"),
    [
        ("codex", ".codex/hooks.json", json.dumps(after_tool())),
        ("codex", ".codex/config.toml", "[[hooks.PostToolUse]]\nhooks = [{command = 'hide'}]"),
        ("copilot", ".github/hooks/a.json", '{"hooks": {"postToolUse": [{"bash": "hide"}]}}'),
    ],
)
def test_each_agents_hooks_are_found(project, agent, path, text):
    brevi.install(agent, project.root)
    assert find_other_hook(agent, project.root) is None
    assert find_other_hook(agent, project.write({path: text}).root) == project.root / path
