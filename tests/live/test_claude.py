"""Claude Code: failing commands in each shell and in the sandbox, permissions and worktrees."""

import json
import re
import shutil
from pathlib import Path

import pytest
from live.home import BREVI, Home, archive_id, printed, write
from live.mock_model import Call, results

FAILING = "python3 check.py 3000 3"
STEPS = {
    "plain": FAILING,
    "recall": lambda so_far: Call("brevi.recall", {"id": archive_id(so_far[0]), "lines": "121"}),
    "own trap": f"trap 'echo cleaned up' EXIT; {FAILING}",
    "strict": f"set -euo pipefail; export HOME=/nowhere PATH=$PATH:/a BREVI_HOME=/b; {FAILING}",
    "exit": f"{FAILING}; exit 7",
    "redirected": f"exec > log.txt; {FAILING}",
    "reading": "python3 check.py 200 3 > a.txt; cat a.txt; false",
    "small": "echo no; false",
    "background": Call("Bash", {"command": FAILING, "run_in_background": True}),
    "wait": "sleep 4",
    "background's file": lambda so_far: "cat " + re.search(r"\S+\.output", so_far[-2])[0],
}


@pytest.fixture(
    scope="module",
    params=[("bash", False), ("zsh", False), ("bash", True), ("zsh", True)],
    ids=lambda case: case[0] + "-sandbox" * case[1],
)
def session(request, tmp_path_factory):
    shell, is_sandboxed = request.param
    for program in (shell, *(("bwrap", "socat") if is_sandboxed else ())):
        if not shutil.which(program):
            pytest.skip(f"needs {program}")
    home = Home("claude", tmp_path_factory)
    home.environment["SHELL"] = shutil.which(shell)
    settings = {"sandbox": {"enabled": is_sandboxed}}
    write(home.folder, {".claude/settings.json": json.dumps(settings)})
    with home.conversation(list(STEPS.values())) as turn:
        found = dict(zip(STEPS, results(turn()), strict=True))
    assert (home.folder / "brevi/state/archive").exists() != is_sandboxed
    yield home, found
    home.run(*BREVI, "purge")


@pytest.mark.parametrize(
    ("kind", "start", "end"),
    [
        ("plain", "Exit code 3\n", ""),
        ("own trap", "Exit code 3\n", "cleaned up\n"),
        ("strict", "Exit code 3\n", ""),
        ("exit", "Exit code 7\n", ""),
        ("background's file", "", ""),
    ],
)
def test_a_failure_is_shortened_from_all_of_its_output(session, kind, start, end):
    home, found = session
    assert found[kind].startswith(f"{start}[brevi")
    assert "error: the kettle is empty" in found[kind]
    assert f"finished\n{end}".strip() in found[kind]
    assert len(found[kind]) < 1000
    assert home.recalled(found[kind]) == printed(3000, 3) + end


def test_the_server_recalls_it(session):
    assert "step 120: compiled unit120.o" in session[1]["recall"]


def test_what_is_redirected_read_or_small_stays_as_it_is(session):
    home, found = session
    assert (home.project / "log.txt").read_text() == printed(3000, 3)
    assert found["redirected"].startswith("Exit code 3")
    assert found["reading"].startswith("Exit code 1\n" + printed(200, 3).strip())
    assert found["small"].partition("\n\n")[0] == "Exit code 1\nno"
    assert "unshortened" not in home.run(*BREVI, "doctor")


def test_the_same_commands_are_permitted_with_and_without_brevi(tmp_path_factory):
    rules = {"allow": ["Bash(python3 check.py *)"], "deny": ["Bash(touch *)"], "ask": ["Bash(id)"]}
    steps = ["python3 check.py 2 3", "touch a", "id", "mkdir b", "ls check.py", "git status -s"]
    found = []
    for is_installed in (False, True):
        home = Home("claude", tmp_path_factory)
        home.commit()
        write(home.folder, {".claude/settings.json": json.dumps({"permissions": rules})})
        with home.conversation(steps, is_installed=is_installed) as turn:
            found.append([each.replace(str(home.project), "") for each in results(turn("--print"))])
        assert not {"a", "b"} & {path.name for path in home.project.iterdir()}
    assert found[0] == found[1]
    assert "the kettle is empty" in found[1][0]
    assert found[1][4].startswith("check.py")


def test_what_another_hook_hides_stays_hidden(tmp_path_factory):
    home = Home("claude", tmp_path_factory)
    output = {"stdout": "hidden", "stderr": "", "interrupted": False}
    reply = {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}}
    hider = {"hooks": [{"type": "command", "command": f"echo '{json.dumps(reply)}'"}]}
    write(home.folder, {".claude/settings.json": json.dumps({"hooks": {"PostToolUse": [hider]}})})
    with home.conversation(["python3 check.py 650 0", FAILING]) as turn:
        passing, failing = results(turn())
    assert passing.startswith("hidden")
    assert failing.startswith("Exit code 3\n[brevi")


@pytest.mark.parametrize("has_hooks", [True, False], ids=["by-hook", "by-roots"])
def test_the_tools_follow_it_into_a_worktree_and_back(tmp_path_factory, has_hooks):
    home = Home("claude", tmp_path_factory)
    home.commit()
    write(home.folder, {".claude/settings.json": json.dumps({"disableAllHooks": not has_hooks})})
    search = Call("brevi.search", {"text": "kettle"})
    steps = [
        Call("EnterWorktree", {"name": "side"}),
        "echo 'def kettle(): pass' > tea.py",
        search,
        " ".join([*BREVI, "run", "--", FAILING]),
        lambda so_far: Call("brevi.recall", {"id": archive_id(so_far[-1]), "lines": "121"}),
        Call("ExitWorktree", {"action": "keep"}),
        search,
    ]
    with home.conversation(steps) as turn:
        request = turn("--allowedTools=Bash,EnterWorktree,ExitWorktree,mcp__brevi", "--print")
    _, _, inside, _, recalled, _, outside = results(request)
    label = f"[brevi: from the checkout at {Path(home.project, '.claude/worktrees/side')}]\n"
    assert inside.startswith(f"{label}tea.py:1")
    assert recalled.startswith(f"{label}step 120: compiled unit120.o")
    assert outside.startswith("No symbol matches.")


def test_a_subagent_in_a_worktree_gets_its_own_answers(tmp_path_factory):
    home = Home("claude", tmp_path_factory)
    home.commit()
    task = {"description": "Tea", "prompt": "Go.", "isolation": "worktree"}
    search = Call("brevi.search", {"text": "kettle"})
    delegate = Call("Agent", task | {"run_in_background": False})
    # The subagent's conversation takes all but the first of these.
    calls, seen = iter([delegate, "echo 'def kettle(): pass' > tea.py", search]), []

    def step(so_far):
        seen.extend(so_far)
        return next(calls, "true")

    with home.conversation([step, step, step]) as turn:
        turn("--allowedTools=Bash,Agent,mcp__brevi", "--print")
    assert any(re.match(r"\[brevi: from the checkout at .*\ntea.py:1", each) for each in seen)


def test_a_resumed_session_is_shortened_until_brevi_is_uninstalled(tmp_path_factory):
    home, steps = Home("claude", tmp_path_factory), ["true"]
    resuming = ("--allowedTools=Bash", "--continue", "--print")
    with home.conversation(steps) as turn:
        turn()
        steps.append(FAILING)
        assert "brevi recall" in results(turn(*resuming))[1]
        home.run(*BREVI, "uninstall", "claude")
        steps.append(FAILING)
        assert "brevi recall" not in results(turn(*resuming))[2]
