"""Real agents keep their signed thinking when Brevi's settings change between turns."""

import json

import pytest
from live.home import SKILLS, Home, write
from live.mock_model import results, text_of
from live.real_agents import agents

STEPS = ["python3 check.py 250 3"]
FORKING = {"pi": ("--fork",), "opencode": ("--continue", "--fork")}


def test_behind_the_proxy(tmp_path_factory):
    home, agent = Home("claude", tmp_path_factory), agents("")["claude"]
    home.add_skills()
    write(home.project, {"brevi.toml": '[skills]\nmode = "hybrid"'})
    with home.conversation(STEPS, has_proxy=True, is_installed=False) as turn:
        turn(prompt="Repot the orchids.")
    write(home.project, {"brevi.toml": '[skills]\nmode = "compact"\n[output]\nmode = "off"'})
    with home.conversation(STEPS, has_proxy=True, is_installed=False) as turn:
        request = turn(*agent.arguments, *agent.resuming, prompt="Now tune the banjo.")
    assert home.noticed == []
    assert json.dumps(request).count('"signature"') == 2
    assert "brevi recall" in results(request)[0]

    # Without the proxy its thinking is refused once, and it goes on without that.
    with home.conversation(STEPS, is_installed=False) as turn:
        turn(*agent.arguments, *agent.resuming)
    assert home.noticed == ["broken signature"]


@pytest.mark.parametrize("name", FORKING)
def test_with_a_plugin_and_in_a_fork(tmp_path_factory, name):
    home, agent = Home(name, tmp_path_factory), agents("")[name]
    home.add_skills()
    # OpenCode would otherwise offer these tools in the fork alone.
    unoffered = dict.fromkeys(("question", "plan_enter", "plan_exit"), "deny")
    home.environment["OPENCODE_PERMISSION"] = json.dumps(unoffered)
    with home.conversation(STEPS) as turn:
        turn(prompt="Repot the orchids.")
        write(home.project, {"brevi.toml": '[skills]\nmode = "off"'})
        resumed = turn(*agent.arguments, *agent.resuming)
        pis_session = map(str, home.folder.glob(".pi/agent/sessions/*/*.jsonl"))
        forked = turn(*agent.arguments, *FORKING[name], *pis_session)
        new = turn()
    assert home.noticed == []
    assert [json.dumps(each).count('"signature"') for each in (resumed, forked)] == [2, 3]
    is_described = [SKILLS["canal-trips"] in text_of(each) for each in (resumed, forked, new)]
    assert is_described == [False, False, True]
