import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brevi
from brevi import ledger
from brevi.agents.hooks import answering, output
from brevi.agents.hooks.events import AGENTS, EVENTS
from brevi.agents.rivals import find_rivals
from brevi.catalog.markup import full_catalog
from support import posix_only

LOG = "".join(f"step {step}: compiled unit{step}.o\n" for step in range(900)) + "finished\n"
FAILURE = LOG.replace("step 40:", "error: the kettle is empty\nstep 40:")
SKILLS = {
    "orchid-care": "Water and repot orchids, and nurse their roots.",
    "banjo-tuning": "Tune a banjo, and change its strings.",
    "canal-trips": "Plan a journey by narrowboat through the locks.",
}
CATALOG = full_catalog(brevi.Skill(name, text) for name, text in SKILLS.items())
RTK = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "rtk hook claude"}]}]}}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "PI_CODING_AGENT_DIR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "BREVI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


def hook(project, agent, event):
    """Return the reply, or None if there is none."""
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    outcome = project.brevi("hook", agent, stdin=data)
    assert outcome.code == 0
    return outcome.json() if outcome.out else None


def bash(stdout=LOG, command="make", **response):
    return {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
        "tool_response": {"stdout": stdout, "stderr": "", "interrupted": False, **response},
    }


def updated(project, event):
    return hook(project, "claude", event)["hookSpecificOutput"]["updatedToolOutput"]


def recalled(text):
    return brevi.recall(re.search(r"brevi recall (\w+)", text)[1]).decode()


def install(project, folder, skills=SKILLS, extra=""):
    for name, text in skills.items():
        front_matter = f"---\nname: {name}\ndescription: {text}\n{extra}---\n"
        project.write({f"{folder}/skills/{name}/SKILL.md": front_matter})


def described(project, prompt, agent="claude", session="one"):
    name = {"gemini": "BeforeAgent", "cursor": "beforeSubmitPrompt"}.get(agent, "UserPromptSubmit")
    event = {"hook_event_name": name, "event": "prompt", "prompt": prompt, "session_id": session}
    reply = hook(project, agent, event | {"catalog": CATALOG}) or {}
    if "hookSpecificOutput" in reply:
        assert reply["hookSpecificOutput"]["hookEventName"] == name
        reply = reply["hookSpecificOutput"]
    text = reply.get("additionalContext") or reply.get("additional_context") or reply.get("skills")
    return re.findall(r"^- ([\w-]+):", text or "", re.MULTILINE)


def test_the_reply_replaces_the_output_and_nothing_else(project):
    event = bash(isImage=False, unknown=[1])
    reply = hook(project, "claude", event)
    short = reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"]
    response = event["tool_response"] | {"stdout": short}
    assert reply == {
        "hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": response}
    }
    assert short == brevi.trim(LOG, command="make", exit_code=0, project=project.root).text
    assert recalled(short) == LOG
    assert hook(project, "claude", bash(short)) is None


def test_the_two_streams_stay_apart_and_share_the_budget(project):
    errors = "".join(f"error: {chr(97 + n % 26) * (n // 26 + 3)} is unset\n" for n in range(900))
    project.write({"brevi.toml": "[output]\nbudget = 4000\n"})
    response = updated(project, bash(errors + "out\n", stderr=errors))
    assert 3000 < len((response["stdout"] + response["stderr"]).encode()) <= 4000
    assert (recalled(response["stdout"]), recalled(response["stderr"])) == (
        errors + "out\n",
        errors,
    )
    assert updated(project, bash("built", stderr=LOG))["stdout"] == "built"


def test_output_that_went_to_a_file_is_shortened_from_all_of_it(project):
    saved = str(project.write({"saved": FAILURE}).root / "saved")
    response = updated(project, bash(FAILURE[:100], persistedOutputPath=saved))
    assert "persistedOutputPath" not in response
    assert recalled(response["stdout"]) == FAILURE
    [event] = (event for event in ledger.events() if event.source == "hook")
    assert (event.before, event.after) == (100, len(response["stdout"].encode()))


@pytest.mark.parametrize(
    "event",
    [
        bash("small"),
        bash(command="cd src && cat build.log"),
        bash(isImage=True),
        bash(persistedOutputPath="missing"),
        bash() | {"tool_name": "Read"},
        bash() | {"hook_event_name": "PreToolUse"},
        bash() | {"hook_event_name": "PostToolUseFailure"},
    ],
)
def test_what_is_left_alone(project, event):
    assert hook(project, "claude", event) is None


@posix_only
def test_a_named_pipe_is_not_opened(project):
    os.mkfifo(project.root / "pipe")
    assert hook(project, "claude", bash(persistedOutputPath=str(project.root / "pipe"))) is None


def test_the_settings_are_those_of_the_events_folder_even_if_it_is_gone(project):
    project.write({"inner/brevi.toml": '[output]\nmode = "off"\n'})
    assert hook(project, "claude", bash() | {"cwd": str(project.root / "inner/gone")}) is None
    assert hook(project, "claude", bash() | {"cwd": str(project.root / "gone")})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_event_is_read_as_powershell_may_pipe_it(project, encoding):
    assert updated(project, json.dumps(bash()).encode(encoding)) == updated(project, bash())


@pytest.mark.parametrize(
    "note",
    [
        "Command exited with code 3",
        "Command aborted",
        "[Showing lines 9-90 of 90. Full output: /tmp/x]\n\nCommand timed out after 5 seconds",
    ],
)
def test_the_notes_of_pi_stay_and_are_not_archived(project, note):
    event = {"event": "output", "command": "make", "failed": True, "output": f"{FAILURE}\n\n{note}"}
    short = hook(project, "pi", event)["output"]
    assert short.endswith(f"\n\n{note}")
    assert "error: the kettle is empty" in short
    assert recalled(short) == FAILURE


def test_the_notes_of_opencode_stay_and_are_not_archived(project):
    note = "\n\n<shell_metadata>\nUser aborted the command\n</shell_metadata>"
    short = hook(project, "opencode", {"event": "output", "command": "make", "output": LOG + note})
    assert short["output"].endswith(note)
    assert recalled(short["output"]) == LOG


@pytest.mark.parametrize(
    ("agent", "form"),
    [
        ("pi", "{}\n\n[Showing lines 501-901 of 901. Full output: saved]"),
        ("opencode", "...output truncated...\n\nFull output saved to: saved\n\n{}"),
    ],
)
def test_the_saved_output_is_used_unless_another_plugin_changed_the_result(project, agent, form):
    saved = str(project.write({"saved": LOG + "key: secret\n"}).root / "saved")
    event, end = {"event": "output", "command": "make", "saved": saved}, LOG[-9000:]
    short = hook(project, agent, event | {"output": form.format(end + "key: secret")})["output"]
    assert (recalled(short), "Full output" in short) == (LOG + "key: secret\n", False)
    short = hook(project, agent, event | {"output": form.format(end + "key: ***")})["output"]
    assert (recalled(short), "Full output" in short) == (end + "key: ***", True)


@pytest.mark.parametrize("data", [b"", b"{", b"[]", b"\xff\xfe\xfd", b"[" * 100_000], ids=len)
def test_a_bad_event_gets_one_line_and_no_reply(project, data):
    code, out, err = project.brevi("hook", "claude", stdin=data)
    assert (code, out, len(err.splitlines())) == (0, "", 1)


@given(
    st.sampled_from(AGENTS),
    st.sampled_from(["cwd", "tool_input", "tool_response", "output", "saved", "workspace_roots"]),
    st.sampled_from([None, 3, True, "", "\0", "\ud800", [], [1], {}, {"stdout": 5}]),
)
def test_no_wrong_field_makes_it_fail(project, agent, field, value):
    event = bash("small") | {"event": "output", "command": "make", "output": "small"}
    assert hook(project, agent, event | {field: value}) is None


def test_bad_settings_let_the_original_through(project):
    assert hook(project.write({"brevi.toml": "[output"}), "claude", bash()) is None


def test_an_archive_that_cannot_be_written_lets_the_original_through(project, home):
    (home / "state").write_text("a file")
    assert hook(project, "claude", bash()) is None


def test_work_that_takes_too_long_is_given_up(project, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(answering, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(output, "shorten", lambda *_: release.wait() and [None, None])
    outcome = project.brevi("hook", "claude", stdin=json.dumps(bash()).encode())
    release.set()
    assert outcome == (0, "", "brevi: the hook changed nothing: it took over 0.05 s\n")


@pytest.mark.parametrize("event", [bash("small"), {"hook_event_name": "UserPromptSubmit"}])
def test_with_nothing_to_do_it_imports_nothing_heavy(project, event):
    command = [sys.executable, "-P", "-X", "importtime", "-m", "brevi", "hook", "claude"]
    data = json.dumps(event | {"prompt": "Go on."})
    done = subprocess.run(
        command, input=data, cwd=project.root, capture_output=True, text=True, check=True
    )
    assert (done.stdout, "brevi.agents.hooks.answering" in done.stderr) == ("", True)
    assert not re.search(r"\| +(click|brevi\.(catalog|graph|output\.shapes))|brevi: ", done.stderr)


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
def test_a_rival_is_what_the_agent_loads(project, agent, path, text, names):
    assert [rival.name for rival in find_rivals(agent, project.write({path: text}).root)] == names


@pytest.mark.parametrize(
    ("command", "is_rival"),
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
def test_a_rivals_script_is_known_by_its_folder(project, command, is_rival):
    hooks = {"PreToolUse": [{"hooks": [{"command": command}]}]}
    project.write({".claude/settings.json": json.dumps({"hooks": hooks})})
    assert (hook(project, "claude", bash()) is None) == is_rival


def test_it_stands_down_only_from_the_rivals_work(project, home):
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(json.dumps(RTK))
    install(project, ".claude")
    assert hook(project, "claude", bash()) is None
    assert described(project, "Repot the orchids.") == ["orchid-care"]

    project.write({".pi/settings.json": '{"packages": ["npm:pi-skill-optimizer"]}'})
    assert described(project, "Repot the orchids.", "pi") == []
    assert hook(project, "pi", {"event": "output", "command": "make", "output": LOG})


@pytest.mark.parametrize("agent", AGENTS)
def test_each_turn_gets_what_the_proxy_would_give_it(project, agent):
    install(project, f".{agent}")
    turns = ["Hello", "Repot the orchids.", "Go on.", "Tune the banjo, and repot the orchids."]
    rendering = brevi.SkillCatalog(project.root / f".{agent}", project=project.root).render(*turns)
    expected = [re.findall(r"- ([\w-]+):", text) for text in rendering.attachments]
    assert expected == [[], ["orchid-care"], [], ["banjo-tuning"]]
    assert [described(project, turn, agent) for turn in turns] == expected
    assert described(project, turns[1], agent, session="../two") == ["orchid-care"]


@pytest.mark.parametrize("agent", ["claude", "codex", "cursor", "opencode", "pi"])
def test_a_compaction_has_the_skills_given_again(project, agent):
    install(project, f".{agent}")
    assert described(project, "Repot the orchids.", agent) == ["orchid-care"]
    name = EVENTS[agent][-1].name if agent in EVENTS else ""
    hook(project, agent, {"hook_event_name": name, "event": "compaction", "session_id": "one"})
    assert described(project, "Repot the orchids.", agent) == ["orchid-care"]


def test_no_prompt_is_stored_and_a_damaged_session_starts_again(project, home):
    install(project, ".claude")
    described(project, "Repot the orchids secretly.")
    [session] = filter(Path.is_file, home.rglob("*"))
    assert "secretly" not in session.read_text()
    session.write_text("[")
    assert described(project, "Repot the orchids.") == ["orchid-care"]


def test_only_skills_that_the_model_could_load_are_given(project):
    install(project, ".pi")
    install(project, ".claude", extra="disable-model-invocation: true\n")
    assert described(project, "Repot the orchids.") == []


def test_the_skills_fit_what_an_agent_takes_from_a_hook(project):
    project.write({"brevi.toml": "[skills]\nbudget = 100000\n"})
    install(project, ".claude", {f"pot-{n}": "Clay. " * 500 for n in range(5)})
    assert len(described(project, "Use pot-0 pot-1 pot-2 pot-3 pot-4")) == 3


def test_a_plugin_gets_the_catalog_back_as_names(project):
    event = {"event": "prompt", "prompt": "", "catalog": f"Before.\n{CATALOG}\nAfter."}
    catalog = hook(project, "pi", event)["catalog"]
    assert catalog.startswith("Before.\n<skill_catalog>")
    assert catalog.endswith("orchid-care banjo-tuning canal-trips\n</skill_catalog>\nAfter.")
    project.write({"brevi.toml": '[skills]\nmode = "off"\n'})
    assert hook(project, "pi", event) == {"catalog": event["catalog"], "skills": ""}


def test_a_skill_that_no_turn_could_be_given_stays_described(project):
    install(project, ".opencode", {"orchid-care": SKILLS["orchid-care"]})
    catalog = hook(project, "opencode", {"event": "catalog", "catalog": CATALOG})["catalog"]
    assert [text in catalog for text in SKILLS.values()] == [False, True, True]
