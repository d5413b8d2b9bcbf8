"""Gemini CLI, where its settings would keep the shortened result from the model."""

from live.home import BREVI, Home, printed, write
from live.mock_model import results


def test_the_original_goes_through_if_a_policy_denies_read_file(tmp_path_factory):
    home = Home("gemini", tmp_path_factory)
    rule = '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 100\n'
    write(home.folder, {".gemini/policies/mine.toml": rule})
    with home.conversation(["python3 check.py 250 3"]) as turn:
        [result] = results(turn())
    assert f"Output: {printed(250, 3)}Exit Code: 3\n" in result
    assert "mine.toml restricts read_file" in home.run(*BREVI, "doctor")
