"""How each agent's hook replaces the output of a command that fails."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

import brevi
from brevi import ledger
from hook_events import FAILURE, hook, recalled
from scratch_home import empty_home, write

SHELLS = {name: shutil.which(name) for name in ("bash", "zsh")}
PATH = os.environ["PATH"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    return empty_home(tmp_path / "home", monkeypatch)


def mismatches():
    return [c.detail for c in brevi.doctor().checks if "went through unshortened" in c.detail]


# Claude Code


@pytest.fixture(params=SHELLS)
def claude(request, project, home, monkeypatch):
    """Run a command as Claude Code does, and return its status and what the model would get."""
    if sys.platform == "win32" or not SHELLS[request.param]:
        pytest.skip(f"needs {request.param} on Linux or macOS")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(script := home / "env.sh"))
    monkeypatch.chdir(project.write({"log": FAILURE, "make": "cat log; exit 3"}).root)
    # Twice, as when Brevi is installed for the user and in the project.
    for _ in range(2):
        assert hook(project, "claude", {"hook_event_name": "SessionStart"}) is None

    def run(command, file="claude-0/project/session/tasks/b1.output", form="eval {} < /dev/null"):
        wrapped = form.format(shlex.quote(command))
        line = f"true && {script.read_text()}\n: && {wrapped} && pwd -P >| {home}/cwd"
        with write(home / file, "").open("ab") as output:
            streams = {"stdout": output, "stderr": output}
            environment = os.environ | {"PATH": PATH}
            shell = [SHELLS[request.param], "-c", line]
            status = subprocess.run(shell, env=environment, check=False, **streams).returncode
        return status, (home / file).read_text()

    return run


@pytest.mark.parametrize(
    ("command", "status", "more"),
    [
        ("sh make", 3, ""),
        ("sh make; exit 7", 7, ""),
        ("set -eu; cd /; cd - >/dev/null; export BREVI_HOME=/gone; sh make", 3, ""),
        ("trap 'echo \"it'\\''s $?\"' EXIT; sh make", 3, "it's 3\n"),
        ("(exit 1); x=$(exit 2); sh make", 3, ""),
    ],
)
def test_the_shell_has_a_failure_shortened_as_it_exits(claude, command, status, more):
    found, output = claude(command)
    assert (found, recalled(output)) == (status, FAILURE + more)
    assert output == brevi.trim(FAILURE + more, command=command, exit_code=status).text
    assert brevi.stats().total.shortened == 1


def test_a_commands_own_trap_and_folder_still_count_when_it_passes(claude, home):
    assert claude("trap 'echo bye' EXIT; cd /") == (0, "bye\n")
    assert (home / "cwd").read_text() == "/\n"


def test_a_failure_fits_what_claude_code_shows_of_one(claude, project):
    errors = "".join(f"error: {chr(97 + n % 26) * (n // 26 + 3)} is unset\n" for n in range(900))
    project.write({"log": errors})
    assert 9000 < len(claude("sh make")[1]) < 9950


def test_what_is_read_or_redirected_is_not_touched(claude, project):
    assert claude("cat log; false") == (1, FAILURE)
    assert claude("exec > mine; sh make") == (3, "")
    assert (project.root / "mine").read_text() == FAILURE
    assert not list(ledger.events())


@pytest.mark.parametrize("change", [{"file": "elsewhere.output"}, {"form": "eval -- {}"}])
def test_another_version_gets_the_original_and_doctor_says_so(claude, change):
    brevi.install("claude")
    assert not mismatches()
    assert claude("sh make", **change) == (3, FAILURE)
    assert len(mismatches()) == 1


def test_the_script_of_an_old_session_does_nothing_after_uninstall(claude):
    brevi.install("claude")
    brevi.uninstall("claude")
    assert claude("sh make") == (3, FAILURE)


def test_a_brevi_that_is_gone_changes_nothing(claude, home):
    script = home / "env.sh"
    script.write_text(script.read_text().replace(" -m brevi", " -m gone"))
    assert claude("set -e; sh make") == (3, FAILURE)


# Gemini CLI


def gemini(project, home, printed=FAILURE, **response):
    (home / "tmp/chats").mkdir(parents=True, exist_ok=True)
    result = f"<untrusted_context>\nOutput: {printed}\nExit Code: 3\nProcess Group PGID: 9\n"
    event = {
        "hook_event_name": "AfterTool",
        "transcript_path": str(home / "tmp/chats/session.jsonl"),
        "tool_name": "run_shell_command",
        "tool_input": {"command": "make"},
        "tool_response": {"llmContent": f"{result}</untrusted_context>", **response},
    }
    return hook(project, "gemini", event)


def test_gemini_reads_the_short_result_from_its_own_folder(project, home):
    request = gemini(project, home)["hookSpecificOutput"]["tailToolCallRequest"]
    [file] = (home / "tmp/brevi").iterdir()
    assert request == {"name": "read_file", "args": {"file_path": str(file)}}
    short = brevi.trim(FAILURE, command="make", exit_code=3).text
    end = "Exit Code: 3\nProcess Group PGID: 9\n</untrusted_context>"
    assert file.read_text("utf-8") == f"<untrusted_context>\nOutput: {short}{end}"
    assert gemini(project, home, error={"type": "sandbox_expansion_required"}) is None
    assert gemini(project, home, "error: a\0b\n" + FAILURE) is None


@pytest.mark.parametrize(
    ("name", "text", "is_in_the_way"),
    [
        ("settings.json", '{"tools": {"exclude": ["read_file"]}}', True),
        ("settings.json", '{"tools": {"core": ["run_shell_command"]}}', True),
        ("settings.json", '{"tools": {"core": ["run_shell_command", "read_file"]}}', False),
        ("settings.json", '{"hooks": {"AfterTool": [{"hooks": [{"command": "lint"}]}]}}', True),
        ("settings.json", '{"hooks": {"AfterTool": [{"matcher": "write", "hooks": [{}]}]}}', False),
        ("settings.json", '{"hooks": {"BeforeTool": [{"matcher": "read", "hooks": [{}]}]}}', True),
        ("policies/a.toml", "[[rule]]\ntoolName = '*'\ndecision = 'ask_user'", True),
        ("policies/a.toml", "[[rule]]\ntoolName = '*'\nargsPattern = '[.]env'", False),
        ("policies/a.toml", "[[rule]]\ntoolName = ['read_file']\ndecision = 'allow'", False),
        ("agents/a.md", "---\ntools: [run_shell_command]\n---\n", True),
    ],
)
def test_gemini_keeps_the_original_if_it_might_not_read_the_file(
    project, home, name, text, is_in_the_way
):
    write(project.root / ".gemini" / name, text)
    notes = brevi.install("gemini", project.root).notes
    assert (gemini(project, home) is None) == is_in_the_way
    assert any("leaves command output alone" in note for note in notes) == is_in_the_way


def test_gemini_keeps_the_original_if_the_project_may_ignore_its_folder(project, home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(project.root))
    assert gemini(project, home)
    assert gemini(project.write({".gitignore": "*"}), home) is None


# Codex


def codex(project, home, script=None, status=3, shown=FAILURE, logged=FAILURE):
    call = "exec-1" if script else "call_1"
    asked = {"type": "custom_tool_call", "name": "exec", "input": script}
    item = {"id": call, "exit_code": status, "aggregated_output": logged}
    records = [asked if script else {"type": "function_call"}, {"item": item}]
    lines = "".join(json.dumps({"payload": each}) + "\n" for each in records)
    event = {
        "hook_event_name": "PostToolUse",
        "transcript_path": str(write(home / "rollout.jsonl", f"cut short\n{lines}")),
        "tool_name": "Bash",
        "tool_use_id": call,
        "tool_input": {"command": "make"},
        "tool_response": shown,
    }
    return hook(project, "codex", event)


def test_codex_gets_the_status_from_its_transcript_and_the_whole_if_it_is_there(project, home):
    cut = "Warning: truncated output (original token count: 9)\nTotal output lines: 902\n\n"
    result = "Process exited with code 3\nOutput:\n"
    short = brevi.trim(FAILURE, command="make", exit_code=3).text
    expected = {"continue": False, "stopReason": result + short}
    assert codex(project, home) == codex(project, home, shown=cut + FAILURE[-9000:]) == expected
    reply = codex(project, home, shown=cut + FAILURE, logged="x" * 65_536)
    assert reply["stopReason"] == result + cut + short
    assert codex(project, home, status=None) is None


CALL = 'await tools.exec_command({cmd: "make", "yield_time_ms": 1000})'


@pytest.mark.parametrize(
    ("script", "only_prints"),
    [
        (f"text({CALL});", True),
        (f"// @exec: {{}}\ntext(({CALL}).output)", True),
        (f"const r = {CALL};\ntext(r.output);\n", True),
        (f"const r = {CALL}; text(r.output.length)", False),
        (f"const r = {CALL}; text(r); store('r', r)", False),
        (f"text({CALL}); text({CALL})", False),
        (f"try {{ text({CALL}) }} catch {{}}", False),
        (f"text({CALL.replace('make', 'another')})", False),
    ],
)
def test_a_script_is_ended_only_if_it_just_prints_a_failure(project, home, script, only_prints):
    reply = codex(project, home, script)
    assert (reply or {}).get("decision") == ("block" if only_prints else None)
    assert codex(project, home, script, status=0) is None


# Copilot CLI


def copilot(project, result, tool="bash", **arguments):
    given = {"resultType": "success", "textResultForLlm": result}
    event = {"sessionId": "a", "toolName": tool, "toolArgs": arguments, "toolResult": given}
    reply = hook(project, "copilot", event)
    return reply and reply["modifiedResult"]["textResultForLlm"]


def test_copilot_keeps_its_note_and_gets_the_whole_of_a_saved_output(project, home):
    note = "<shellId: 0 completed with exit code 3>"
    saved = f"Output too large to read at once (27 KB). Saved to: {write(home / 'a', FAILURE)}\n"
    preview = f"{saved}Consider grep.\n\nPreview (first 500 chars):\n{FAILURE[:500]}"
    short = brevi.trim(FAILURE, command="make", exit_code=3).text
    assert copilot(project, f"{preview}\n{note}", command="make") == short + note
    assert copilot(project, f"{preview} [redacted]\n{note}", command="make") is None


@pytest.mark.parametrize("command", ["make", "cat log"])
def test_what_copilot_fetches_later_is_treated_as_its_command_is(project, command):
    copilot(project, "<command started in background with shellId: 4>", command=command)
    fetched = copilot(project, f"{FAILURE}<shellId: 4 completed with exit code 3>", "read_bash")
    assert bool(fetched) == (command == "make")
