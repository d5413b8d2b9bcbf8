import json
import os
import re
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brevi
from brevi import ledger
from brevi.agents.hooks import dispatch, output
from brevi.agents.hooks.events import AGENTS
from hook_events import FAILURE, LOG, bash, hook, recalled
from scratch_home import empty_home, write
from support import posix_only


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path / "home", monkeypatch)


def updated(project, event):
    return hook(project, "claude", event)["hookSpecificOutput"]["updatedToolOutput"]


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


def test_an_answer_stays_whole_beside_a_stream_of_progress(project):
    machines = "".join(f"web-{n:03}  zone-{n % 3}  RUNNING\n" for n in range(500))
    progress = "".join(f"   Compiling part{n} v0.1.0\n" for n in range(3000))
    response = updated(project, bash(machines, stderr=progress))
    assert response["stdout"] == machines
    assert len(response["stderr"]) < 300


@pytest.mark.parametrize(
    ("last", "is_failure"), [("2 failed, 9 passed", True), ("0 failed", False)]
)
def test_behind_tail_the_verdict_says_whether_the_command_failed(project, last, is_failure):
    printed = f"{FAILURE[:9000]}\n{last} in 3.1s\n"
    assert hook(project, "claude", bash(printed, "pytest; true")) is None
    reply = hook(project, "claude", bash(printed, "pytest 2>&1 | tail -300"))
    assert bool(reply) == is_failure
    assert "exit code" not in str(reply)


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
    event, end = {"event": "output", "command": "make", "saved": saved}, LOG[-17_000:]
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
    write(home / "brevi/state", "a file")
    assert hook(project, "claude", bash()) is None


def test_work_that_takes_too_long_is_given_up(project, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(dispatch, "TIME_LIMIT_SECONDS", 0.05)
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
    assert (done.stdout, "brevi.agents.hooks.dispatch" in done.stderr) == ("", True)
    assert not re.search(r"\| +(click|brevi\.(catalog|graph|output\.shapes))|brevi: ", done.stderr)


def test_two_hooks_for_one_call_answer_alike_and_count_once(project):
    replies = [updated(project, bash() | {"tool_use_id": call}) for call in ("a", "a", "b")]
    assert replies[0] == replies[1] == replies[2]
    assert brevi.stats().total.shortened == 2
