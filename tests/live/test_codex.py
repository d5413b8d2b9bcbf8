"""Codex's sandbox, its scripts, and a model that calls tools directly."""

import json

from live.home import BREVI, Home, archive_id, printed
from live.mock_model import SCRIPT, Call, results


def test_run_and_recall_work_in_the_sandbox(tmp_path_factory):
    home, brevi = Home("codex", tmp_path_factory), " ".join(BREVI)
    steps = [
        f"{brevi} run -- python3 check.py 9000 3",
        lambda so_far: f"{brevi} recall {archive_id(so_far[0])} --lines 121",
        lambda so_far: Call("brevi.recall", {"id": archive_id(so_far[0]), "lines": "122"}),
    ]
    with home.conversation(steps) as turn:
        ran, by_command, by_tool = results(turn())
    assert not (home.folder / "brevi/state/archive").exists()
    assert '"exit_code":3' in ran
    assert "error: the kettle is empty" in ran
    assert "step 120: compiled" in by_command
    assert "step 121: compiled" in by_tool
    assert home.recalled(ran) == printed(9000, 3)
    assert json.loads(home.run(*BREVI, "purge", "--json")) == {"deleted": 1}


def test_a_script_that_does_more_than_print_gets_the_original(tmp_path_factory):
    call = 'const r = await tools.exec_command({cmd: "python3 check.py 250 3"});'
    scripts = [f"{call} text(r.output);", f"{call} text(r.output.length); text('went on');"]
    with Home("codex", tmp_path_factory).conversation([Call(SCRIPT, s) for s in scripts]) as turn:
        printing, counting = results(turn())
    assert "Process exited with code 3\nOutput:\n[brevi" in printing
    assert counting.endswith(f"\n{len(printed(250, 3))}\nwent on")


def test_a_model_with_plain_tools_gets_every_output_shortened(tmp_path_factory):
    home, checks = Home("codex", tmp_path_factory), [(650, 0), (2000, 3)]
    with home.conversation([f"python3 check.py {n} {status}" for n, status in checks]) as turn:
        found = results(turn("exec", "--skip-git-repo-check", "--model", "mock"))
    for result, (steps, status) in zip(found, checks, strict=True):
        assert result.startswith(f"Process exited with code {status}\nOutput:\n[brevi")
        assert home.recalled(result) == printed(steps, status)
