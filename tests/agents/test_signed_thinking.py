"""Whatever changes in the middle of a conversation, the provider accepts each signature."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.agents.results import ResultShortener, chained
from brevi.catalog import renderer, signed_thinking
from brevi.catalog.api import Rewriter
from brevi.folders import user_state
from brevi.output import layout
from conversations import SKILLS, SYSTEM, anthropic
from hook_events import CATALOG, hook, install
from signatures import broken_signatures, thinking

PDF, HELM, MAIL = "Fill in this PDF form", "Package it as a Helm chart", "Send an email"
LOG = "".join(f"test_{n}.py::test PASSED\n" for n in range(200)) + "FAILED test_x.py::test_total"
RUN = "a command's result"


@pytest.fixture(autouse=True)
def _own_state(monkeypatch, tmp_path):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))


def proxy(project, output="smart", budget=None, **options):
    """Return what a newly started proxy does to a body."""
    rewriter = Rewriter(project.root, pins=False, **{"warn": pytest.fail} | options)
    return chained(ResultShortener(project.root, mode=output, budget=budget), rewriter)


class Conversation:
    """An agent that keeps its own originals, and a model that signs what it receives."""

    def __init__(self, system=SYSTEM):
        self.request = anthropic([], system) | {"model": "claude-opus-5-5"}

    def take(self, step, rewrite, thinks=True):
        """Return the request as the provider got it."""
        messages = self.request["messages"]
        if step == RUN:
            use = {"type": "tool_use", "id": str(len(messages)), "name": "Bash"}
            messages[-1]["content"].append(use | {"input": {"command": "pytest"}})
            step = [{"type": "tool_result", "tool_use_id": use["id"], "content": LOG}]
        messages.append({"role": "user", "content": step})
        sent = json.loads(rewrite(json.dumps(self.request).encode()))
        assert broken_signatures(sent) == []
        reply = [thinking(sent)] * thinks + [{"type": "text", "text": "Yes."}]
        messages.append({"role": "assistant", "content": reply})
        return sent


def test_the_mock_refuses_an_edit_that_is_not_repeated(project):
    conversation = Conversation()
    conversation.take(PDF, proxy(project))
    with pytest.raises(AssertionError):
        conversation.take(HELM, bytes)


SETTINGS = st.fixed_dictionaries(
    {
        "mode": st.sampled_from(["stable", "hybrid", "compact", "off"]),
        "tools": st.sampled_from(["off", "drop", "relevance"]),
        "tools_budget": st.just(60),
        "drop": st.sampled_from([[], ["maps"]]),
        "never": st.sampled_from([[], ["pdf-forms"]]),
        "output": st.sampled_from(["smart", "off"]),
        "budget": st.sampled_from([300, None]),
    }
)
STEPS = st.tuples(st.sampled_from([PDF, HELM, MAIL, RUN]), SETTINGS, st.booleans())


@settings(max_examples=40)
@given(first=SETTINGS, steps=st.lists(STEPS, min_size=2, max_size=5))
def test_the_settings_may_change_before_any_request(project, first, steps):
    conversation = Conversation()
    conversation.take(PDF, proxy(project, **first))
    for step, options, thinks in steps:
        conversation.take(step, proxy(project, **options), thinks)


def test_an_upgrade_changes_only_what_is_not_yet_signed(project, monkeypatch):
    conversation = Conversation()
    conversation.take(PDF, proxy(project))
    conversation.take(RUN, proxy(project))
    monkeypatch.setattr(layout, "_gap_marker", lambda _: "[brevi: a new marker]")
    monkeypatch.setattr(renderer, "_every_name", lambda *_: "a new catalog")
    sent = conversation.take(RUN, proxy(project))
    assert "<skill_catalog>" in sent["system"]
    old, new = (str(sent["messages"][index]) for index in (2, 4))
    assert ("cut]" in old, "a new marker" in old, "a new marker" in new) == (True, False, True)


def test_hybrid_describes_a_later_turns_skill_in_that_turn(project):
    conversation = Conversation()
    first = conversation.take(PDF, proxy(project, mode="hybrid"))
    second = conversation.take(HELM, proxy(project, mode="hybrid"))
    assert SKILLS[0].description in first["system"] == second["system"]
    assert SKILLS[1].description in second["messages"][-1]["content"]


def test_a_proxy_that_joins_midway_edits_only_what_is_new(project):
    conversation = Conversation()
    conversation.take(PDF, bytes)
    conversation.take(RUN, bytes)
    sent = conversation.take(RUN, proxy(project, tools="drop", drop=["maps"]))
    assert sent["messages"][-1]["content"][0]["content"].startswith("[brevi")


def test_the_agent_may_drop_its_oldest_thinking(project):
    conversation, rewrite = Conversation(), proxy(project)
    for step in (PDF, RUN):
        conversation.take(step, rewrite)
    del conversation.request["messages"][1]["content"][0]
    assert "<skill_catalog>" in conversation.take(HELM, rewrite)["system"]


def test_conversations_that_open_alike_keep_their_own_edits(project):
    one, other, twin = Conversation(), Conversation(f"{SYSTEM} It rains."), Conversation()
    one.take(PDF, proxy(project))
    other.take(PDF, proxy(project, mode="compact"))
    one.take(HELM, proxy(project))
    twin.take(PDF, proxy(project, mode="hybrid"))
    for conversation in (one, other, twin):
        conversation.take(MAIL, proxy(project))


@pytest.mark.parametrize(
    "reply",
    [
        {"thinking_blocks": [{"type": "thinking", "thinking": "", "signature": "s"}]},
        {"reasoning_details": [{"type": "reasoning.text", "signature": "s"}]},
        {"content": [{"type": "redacted_thinking", "data": "s"}]},
    ],
)
def test_a_gateways_signatures_count_too(project, reply):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": PDF}]

    def sent(mode):
        body = json.dumps({"model": "anthropic/claude", "messages": messages}).encode()
        return json.loads(proxy(project, mode=mode)(body))["messages"]

    first = sent("compact")
    messages += [{"role": "assistant"} | reply, {"role": "user", "content": HELM}]
    assert sent("off") == first + messages[2:] != messages


def test_the_record_is_private_and_holds_no_prompt_or_output(project, monkeypatch):
    # Without the original, a delta gives only what Brevi added.
    deltas, real = [], signed_thinking._delta
    monkeypatch.setattr(signed_thinking, "_delta", lambda *a: deltas.append(real(*a)) or deltas[-1])
    prompt = f"{PDF} with {os.urandom(500).hex()}"
    Conversation().take(prompt, proxy(project))
    assert len(deltas[-1]) < 200
    assert os.name != "posix" or (user_state() / "edits.db").stat().st_mode & 0o077 == 0


def test_a_record_expires_only_if_it_is_not_used(project, monkeypatch):
    conversation, abandoned = Conversation(), Conversation()
    abandoned.take(MAIL, proxy(project))
    for day, step in enumerate((PDF, RUN, HELM, MAIL)):
        today = 100_000 + day * (signed_thinking.DAYS_KEPT - 1)
        monkeypatch.setattr(signed_thinking, "_today", lambda today=today: today)
        conversation.take(step, proxy(project))
    with pytest.raises(AssertionError):
        abandoned.take(PDF, proxy(project))


def test_no_edit_is_made_that_cannot_be_recorded(project):
    user_state().mkdir(parents=True)
    with closing(sqlite3.connect(user_state() / "edits.db")) as db:
        db.execute("PRAGMA user_version = 99")
    warnings, conversation = [], Conversation()
    rewrite = proxy(project, warn=warnings.append)
    for step in (PDF, RUN):
        assert "brevi" not in str(conversation.take(step, rewrite))
    (warning,) = warnings
    assert "version is 99" in warning


def plugin(project, agent, session="one", origin=1, catalog=CATALOG, has_reply=True):
    """Return the catalog that the agent's plugin puts in the system prompt."""
    event = {"event": "prompt" if agent == "pi" else "catalog", "prompt": PDF, "catalog": catalog}
    event |= {"session_id": session, "origin": origin, "has_reply": has_reply}
    return (hook(project, agent, event) or event)["catalog"]


@pytest.mark.parametrize("agent", ["pi", "opencode"])
@pytest.mark.parametrize("change", ['mode = "off"', "mode = [", ""])
@pytest.mark.parametrize("is_undone", [False, True])
def test_a_plugins_conversation_keeps_its_first_catalog(
    project, monkeypatch, agent, change, is_undone
):
    install(project, f".{agent}")
    first, later = (change, "") if is_undone else ("", change)
    project.write({"brevi.toml": f"[skills]\n{first}"})
    sent = plugin(project, agent, has_reply=False)
    project.write({"brevi.toml": f"[skills]\n{later}"})
    if not change:
        monkeypatch.setattr(renderer, "_every_name", lambda *_: "the catalog of an upgrade")
    assert plugin(project, agent, "new", 2, has_reply=False) != sent
    assert plugin(project, agent) == sent
    assert plugin(project, agent, "a fork") == sent
    assert plugin(project, agent, origin="a compaction") == sent


@pytest.mark.parametrize("agent", ["pi", "opencode"])
def test_a_plugin_that_joins_midway_edits_only_a_catalog_that_is_new(project, agent):
    install(project, f".{agent}")
    assert plugin(project, agent) == CATALOG
    assert "<skill_catalog>" in plugin(project, agent, catalog=f"It rains. {CATALOG}")
    assert plugin(project, agent) == CATALOG
