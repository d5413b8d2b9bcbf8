"""Copilot CLI's commands in the background."""

from live.home import Home, printed
from live.mock_model import Call, results


def test_output_that_is_fetched_later_is_shortened(tmp_path_factory):
    home = Home("copilot", tmp_path_factory)
    start = {"command": "sleep 2; python3 check.py 250 3", "mode": "async", "description": "Check"}
    steps = [Call("bash", start), Call("read_bash", {"shellId": "0", "delay": 20})]
    with home.conversation(steps) as turn:
        fetched = results(turn())[1]
    assert fetched.startswith("[brevi")
    assert fetched.endswith("\n<shellId: 0 completed with exit code 3>")
    assert home.recalled(fetched).strip() == printed(250, 3).strip()
