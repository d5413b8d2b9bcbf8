"""What every agent does, set up by `brevi install`, against a mock model. `make agents` runs this.

Each agent takes two turns, with and without the proxy. The table in docs/agents.md follows these.
"""

from __future__ import annotations

import json
import re
from typing import NamedTuple

import pytest
from live.home import BREVI, SKILLS, Home, archive_id, printed, write
from live.mock_model import Call, results, text_of, tools
from live.real_agents import agents

import brevi

NOTES = "".join(f"note {number}: nothing new today\n" for number in range(200))
CHECKS = {"passing": (650, 0), "failing": (251, 3), "long": (9000, 0), "long failing": (9001, 3)}
STEPS = {
    **{kind: f"python3 check.py {steps} {status}" for kind, (steps, status) in CHECKS.items()},
    "reading": "cat notes.txt",
    "tail": "python3 check.py 400 3 2>&1 | tail -300",
    "redirected": "python3 check.py 252 3 > log.txt",
    "recall": lambda so_far: Call("brevi.recall", {"id": archive_id(so_far[1]), "lines": "121"}),
}
AGENTS = ("claude", "codex", "gemini", "copilot", "opencode", "pi")


class Session(NamedTuple):
    home: Home
    has_proxy: bool
    first: dict
    """The last request of the first turn."""
    second: dict

    def result(self, kind: str) -> str:
        return dict(zip(STEPS, results(self.first), strict=False))[kind]

    def is_shortened(self, kind: str) -> bool:
        return self.has_proxy or self.home.agent != "codex" or "failing" in kind


@pytest.fixture(
    scope="module",
    params=[(agent, False) for agent in AGENTS] + [(a, True) for a in AGENTS if a != "copilot"],
    ids=lambda case: case[0] + "-proxy" * case[1],
)
def session(request, tmp_path_factory):
    name, has_proxy = request.param
    home, agent = Home(name, tmp_path_factory), agents("")[name]
    write(home.project, {"notes.txt": NOTES})
    home.add_skills()
    with home.conversation(list(STEPS.values()), has_proxy=has_proxy) as turn:
        first = turn(prompt="Repot the orchids.")
        second = turn(
            *agent.arguments, *agent.resuming, prompt="Tune the banjo and repot the orchids."
        )
    return Session(home, has_proxy, first, second)


@pytest.mark.parametrize("kind", CHECKS)
def test_the_model_gets_what_trim_makes_of_the_whole_output(session, kind):
    result, (steps, status) = session.result(kind), CHECKS[kind]
    assert ("brevi recall" in result) == session.is_shortened(kind)
    if not session.is_shortened(kind):
        return
    original = session.home.recalled(result)
    if session.home.agent == "codex" and "long" in kind:
        # Codex has cut the middle before a hook or the proxy sees it.
        assert original.startswith("step 0: ") or "truncated" in original[:100]
        assert "tokens truncated" in original
        assert "finished" in result
        return
    assert original.rstrip("\n") == printed(steps, status).rstrip("\n")
    short = brevi.trim(original, command=STEPS[kind], exit_code=status).text.rstrip("\n")
    # Codex's script prints a passing command's result as JSON.
    sent = short if short in result else json.dumps(short, ensure_ascii=False)[1:-1]
    assert sent in result
    assert len(result) < len(sent) + 250
    assert "finished" in short
    assert ("error: the kettle is empty" in short) == bool(status)


@pytest.mark.parametrize("kind", ["failing", "long failing"])
def test_a_failure_keeps_its_exit_status(session, kind):
    # OpenCode does not tell the model the status, so there it is Brevi's own line that does.
    result = session.result(kind)
    theirs = result if session.home.agent == "opencode" else re.sub(r"\[brevi.*", "", result)
    assert re.search(r"(?i)code:? 3\b", theirs)


def test_output_that_is_only_piped_to_tail_is_shortened(session):
    result = session.result("tail")
    assert ("step 150:" not in result) == session.is_shortened("tail")
    assert "error: the kettle is empty" in result
    assert not re.search(r"\[brevi.*exit code 0", result)


def test_what_is_read_or_redirected_stays_whole(session):
    assert NOTES.strip() in session.result("reading").replace("\\n", "\n")
    assert (session.home.project / "log.txt").read_text() == printed(252, 3)


def test_the_mcp_server_recalls_what_was_left_out(session):
    assert "step 120:" not in session.result("failing")
    assert "step 120: compiled unit120.o" in session.result("recall")


def test_each_turn_is_given_its_skills_once(session):
    def given(request):
        attachments = r"relevant_skills(?:>|&gt;)\n(.*?)(?:<|&lt;)/relevant_skills"
        found = "\n".join(re.findall(attachments, text_of(request), re.DOTALL))
        return [name for name, text in SKILLS.items() for _ in range(found.count(text))]

    assert given(session.first) == ["orchid-care"]
    assert given(session.second) == ["orchid-care", "banjo-tuning"]


def test_the_other_skills_are_named_but_not_described(session):
    # Codex sends names alone by itself.
    is_shortened = session.has_proxy or session.home.agent in ("pi", "opencode", "codex")
    assert "canal-trips" in text_of(session.first)
    assert (SKILLS["canal-trips"] not in text_of(session.first)) == is_shortened


def test_a_later_turn_repeats_the_results_unchanged(session):
    assert results(session.second) == results(session.first)


def test_no_signature_is_broken(session):
    assert session.home.noticed == []
    if "messages" in session.second:
        assert json.dumps(session.second).count('"signature"') > len(STEPS)


def test_the_main_tools_are_offered_without_a_search(session):
    if session.home.agent == "codex":
        # Codex always defers them, and shows the start of the server's instructions instead.
        advice = re.search(r"mcp__brevi: (.*)", text_of(session.first))[1]
        assert all(f"`{tool}`" in advice for tool in ("context", "callers", "review", "recall"))
        assert "a command's output." in advice
        return
    for tool in ("callers", "context", "recall"):
        assert any(re.search(rf"brevi[-_.]+{tool}$", name) for name in tools(session.first))
    deferred = [tool["name"] for tool in session.first["tools"] if tool.get("defer_loading")]
    assert "brevi" not in " ".join(deferred)


def test_doctor_finds_nothing_to_report(session):
    checks = json.loads(session.home.run(*BREVI, "doctor", "--json"))["checks"]
    assert {c["status"] for c in checks if c["subject"].startswith(session.home.agent)} == {"ok"}
