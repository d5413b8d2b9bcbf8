import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.catalog import lossless_json, rewriter
from brevi.catalog.entries import RankingHints, SkillOptions, ToolOptions
from brevi.catalog.rewriter import rewrite
from conversations import (
    FORMATS,
    SKILLS,
    SYSTEM,
    TOOLS,
    Called,
    anthropic,
    chat,
    gemini,
    responses,
)

STABLE, OFF = SkillOptions(), SkillOptions("off")
ALL_TOOLS, NO_TOOLS = ToolOptions(), ToolOptions("drop", drop=("",))
NO_MAPS, FEW_TOOLS = ToolOptions("drop", drop=("maps",)), ToolOptions("relevance", budget=70)
MARKER = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
LISTING = "The following skills are available for use with the Skill tool:\n\n"
PDF, HELM = "Fill in this PDF form", "Use helm-charts"

each_format = pytest.mark.parametrize("write", FORMATS)


def encoded(request):
    return json.dumps(request).encode()


def sent(request, skills=STABLE, tools=ALL_TOOLS, pinned=()):
    return json.loads(rewrite(encoded(request), skills, tools, lambda _: RankingHints(pinned)).body)


def parts(request):
    """Return what leads the prefix, without the tools, and then the messages."""
    request = dict(request.get("request", request))
    request.pop("tools", None)
    (key,) = request.keys() & {"messages", "input", "contents"}
    messages = request.pop(key)
    return [request, *messages]


def tool_names(request):
    text = json.dumps(request.get("request", request).get("tools"))
    return [name for name in TOOLS if name in text]


def calls_and_results(request):
    return [
        message for message in parts(request)[1:] if re.search("'(tool|function)", str(message))
    ]


def block(text, **fields):
    return {"type": "text", "text": text, **fields}


@each_format
def test_the_system_prompt_has_the_names_and_the_turn_the_description(write):
    *opening, turn = map(json.dumps, parts(sent(write([PDF]))))
    system = "".join(opening)
    assert r"Be brief.\n\n<skill_catalog>" in system
    assert r"</skill_catalog>\nToday is Monday." in system
    assert all(skill.name in system and skill.description not in system for skill in SKILLS)
    assert rf"{PDF}\n\n<relevant_skills>\n- pdf-forms: {SKILLS[0].description}" in turn


@each_format
def test_a_description_that_a_hook_has_added_is_not_attached_again(write):
    hooked = f"<relevant_skills>\n- pdf-forms: {SKILLS[0].description}\n</relevant_skills>"
    request = write([f"{PDF}\n<system-reminder>\n{hooked}\n</system-reminder>"])
    assert json.dumps(sent(request)).count(SKILLS[0].description) == 1


words = st.sampled_from(
    [PDF, HELM, "slow Postgres queries", "send an email", "use maps__route", "thanks", "\ud83d é"]
)
steps = st.one_of(
    words,
    st.builds("{} {}".format, words, st.text(max_size=8)),
    st.builds(Called, st.sampled_from(list(TOOLS)), st.just({}), st.sampled_from([HELM, SYSTEM])),
)
conversations = st.builds(lambda first, rest: [first, *rest], words, st.lists(steps, max_size=5))
formats = st.sampled_from(FORMATS)
modes = st.sampled_from(["off", "compact", "hybrid", "stable"]).map(SkillOptions)
tool_modes = st.sampled_from([ALL_TOOLS, NO_TOOLS, NO_MAPS, FEW_TOOLS])


@given(formats, conversations, tool_modes)
def test_each_request_begins_with_the_one_before(write, conversation, tools):
    before, kept, keys = [], set(), set()
    for length in range(1, len(conversation) + 1):
        rewritten = rewrite(encoded(write(conversation[:length])), STABLE, tools)
        request = json.loads(rewritten.body)
        assert encoded(parts(request)[: len(before)]) == encoded(before)
        assert kept <= set(tool_names(request))
        before, kept = parts(request), set(tool_names(request))
        keys.add(rewritten.key)
    assert len(keys) == 1


@settings(max_examples=400)
@given(formats, conversations, modes, tool_modes)
def test_a_second_pass_changes_nothing(write, conversation, skills, tools):
    once = rewrite(encoded(write(conversation)), skills, tools).body
    assert rewrite(once, skills, tools).body is once


@given(formats, conversations, modes, tool_modes)
def test_calls_their_results_and_their_tools_are_untouched(write, conversation, skills, tools):
    request = write(conversation)
    after = sent(request, skills, tools)
    assert calls_and_results(after) == calls_and_results(request)
    called = {step.name for step in conversation if isinstance(step, Called)}
    assert called <= set(tool_names(after))


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["user", "text", SYSTEM, PDF]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=4,
)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=400)
@given(formats, tool_modes, values, st.data())
def test_no_shape_of_request_is_an_error(write, tools, value, data):
    request = json.loads(encoded(write([PDF, Called("mail__send", {}), HELM])))
    request |= dict.fromkeys(["tool_choice", "toolConfig", "metadata"])
    holder, key = data.draw(st.sampled_from(list(places(request))))
    holder[key] = value
    assert sent(request, STABLE, tools).keys() <= request.keys()


@each_format
def test_a_catalog_in_a_result_or_in_the_users_words_is_left_alone(write):
    body = encoded(write([SYSTEM, Called("read", {}, SYSTEM)], system="Be brief."))
    assert rewrite(body, STABLE, ALL_TOOLS).body is body


@each_format
def test_results_and_reminders_are_not_the_query(write):
    reminder = f"<system-reminder>{HELM}</system-reminder>"
    request = write([f"{reminder}thanks", Called("read", {}, HELM), reminder])
    assert "<relevant_skills>" not in json.dumps(sent(request))


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff\xfe",
        b"[1]",
        b'{"model": "x"}',
        encoded(chat([PDF]))[:-1],
        encoded(chat([PDF]))[:-1] + b', "n": 1, "n": 2}',
        encoded(chat([PDF]))[:-1] + b', "n": ' + b"[" * 100_000 + b"]" * 100_000 + b"}",
        encoded(gemini([PDF]) | {"ttl": "300s"}),
    ],
    ids=["empty", "binary", "list", "other", "cut", "repeated key", "deep", "a cache"],
)
def test_what_is_not_understood_is_unchanged(body):
    assert rewrite(body, STABLE, NO_MAPS).body is body


def test_off_and_too_large_are_unchanged(monkeypatch):
    body = encoded(chat([PDF]))
    assert rewrite(body, OFF, ALL_TOOLS).body is body
    monkeypatch.setattr(rewriter, "LARGEST_REQUEST", len(body) - 1)
    assert rewrite(body, STABLE, NO_MAPS).body is body


def test_unknown_fields_keep_their_order_and_their_digits():
    fields = rb'{"z":[1.10,1E400,-0,NaN,%s],"a":"\ud83d \udc00\\ud83d",' % (b"9" * 5000)
    body = b"\xef\xbb\xbf" + fields + encoded(chat([PDF]))[1:]
    assert rewrite(body, STABLE, ALL_TOOLS).body.startswith(fields + b'"tools"')


@given(
    st.recursive(
        st.floats(allow_nan=False) | st.integers() | st.text(st.characters(exclude_categories=())),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_json_is_written_as_it_was_read(value):
    assert encoded(
        json.loads(lossless_json.encode(lossless_json.parse(encoded(value))))
    ) == encoded(value)


def test_the_cached_prefix_outlasts_a_moving_marker_and_a_change_of_shape():
    first, second = anthropic([PDF]), anthropic([PDF, HELM])
    first["messages"][0]["content"] = [block(PDF, **MARKER)]
    second["messages"][2]["content"] = [block(HELM, **MARKER)]
    cached = sent(second)["messages"][0]["content"]
    assert "<relevant_skills>" in cached
    assert sent(first)["messages"][0]["content"] == [block(cached, **MARKER)]


def test_a_catalog_in_a_reminder():
    reminder = f"<system-reminder>\n{LISTING}- pdf: Fill PDF forms.\n- bare\n</system-reminder>"
    request = anthropic([[block(reminder), block(PDF, **MARKER)]], system="Be brief.")
    listed, turn = sent(request)["messages"][0]["content"]
    assert listed["text"].endswith("\npdf bare\n</skill_catalog>\n</system-reminder>")
    assert "- pdf: Fill PDF forms." in turn["text"]


def test_a_catalog_that_follows_a_turn_serves_it_but_not_those_already_answered():
    request = anthropic([f"{PDF}. {HELM}"], system="Be brief.")
    request["messages"].append({"role": "system", "content": f"{LISTING}- pdf: Fill PDF forms."})
    before = sent(request)["messages"]
    assert "- pdf: Fill PDF forms." in before[0]["content"]
    request["messages"] += [
        {"role": "assistant", "content": "Yes."},
        {"role": "user", "content": HELM},
        {"role": "system", "content": f"{LISTING}- helm-charts: Packages."},
    ]
    after = sent(request)["messages"]
    assert after[:2] == before
    assert "- helm-charts: Packages." in after[3]["content"]


@each_format
def test_use_is_naming_reading_or_invoking(write):
    conversation = [
        HELM,
        Called("bash", {"command": r"type C:\skills\sourdough\SKILL.md"}),
        Called("Skill", {"skill": "sql-tuning"}),
        Called("write", {"path": SKILLS[0].location}),
        Called("read", {"path": "/skills/other/SKILL.md"}, SKILLS[0].location),
    ]
    used = rewrite(encoded(write(conversation)), STABLE, ALL_TOOLS).used
    assert used == ("helm-charts", "sourdough", "sql-tuning")


@each_format
def test_a_conversation_is_new_only_once(write):
    seen = []
    for conversation in ([PDF], [PDF, Called("read", {})], [PDF, HELM], [HELM]):
        rewrite(
            encoded(write(conversation)),
            STABLE,
            ALL_TOOLS,
            lambda c: seen.append(c) or RankingHints(),
        )
    assert [conversation.is_new for conversation in seen] == [True, False, False, True]
    assert seen[0].key == seen[2].key != seen[3].key
    assert seen[0].skills == SKILLS


@pytest.mark.parametrize(
    ("write", "field"),
    [(responses, "previous_response_id"), (responses, "conversation"), (gemini, "cachedContent")],
)
def test_with_the_history_on_the_server_no_tool_is_judged_and_no_pin_repeated(write, field):
    options = {"tools": FEW_TOOLS, "pinned": ("sourdough",)}
    first = sent(write(["send an email"]), **options)
    later = sent(write([f"send an email. {HELM}"]) | {field: "1"}, **options)
    assert len(tool_names(first)) < len(tool_names(later)) == len(TOOLS)
    assert parts(later)[0] == parts(first)[0] | {field: "1"}
    assert "sourdough" in str(parts(first)[1])
    assert "sourdough" not in str(parts(later)[1])
    assert SKILLS[1].description in str(parts(later)[1])


def test_tools_that_were_chosen_are_not_judged_again():
    chosen = rewrite(encoded(chat(["send an email"], system="")), OFF, FEW_TOOLS).body
    tighter = FEW_TOOLS._replace(budget=1)
    assert rewrite(chosen, OFF, tighter).body is chosen
    assert tool_names(sent(json.loads(chosen), OFF, tighter)) != tool_names(json.loads(chosen))


def test_a_responses_input_may_be_one_string():
    assert SKILLS[0].description in sent({"instructions": SYSTEM, "input": PDF})["input"]


ROUTE = {"name": "maps__route"}


@pytest.mark.parametrize(
    ("write", "fields"),
    [
        (anthropic, {"tool_choice": {"type": "tool", **ROUTE}}),
        (chat, {"tool_choice": {"type": "function", "function": ROUTE}}),
        (chat, {"tool_choice": {"allowed_tools": {"tools": [{"function": ROUTE}]}}}),
        (responses, {"tool_choice": {"type": "allowed_tools", "tools": [ROUTE]}}),
        (
            gemini,
            {"tool_config": {"functionCallingConfig": {"allowedFunctionNames": ["maps__route"]}}},
        ),
    ],
)
def test_a_forced_tool_stays(write, fields):
    assert tool_names(sent(write([PDF]) | fields, OFF, NO_TOOLS)) == ["maps__route"]


def test_a_tool_that_is_referred_to_stays():
    found = [{"type": "tool_reference", "tool_name": "maps__route"}]
    request = anthropic([PDF, Called("search", {}, found)])
    assert tool_names(sent(request, OFF, NO_TOOLS)) == ["maps__route"]


@pytest.mark.parametrize(
    ("write", "special"),
    [
        (anthropic, [{"type": "web_search_20250305", "name": "web"}]),
        (anthropic, [{"type": "mcp_toolset"}, {"name": "late", "defer_loading": True}]),
        (chat, [{"type": "web_search"}]),
        (
            responses,
            [{"type": "tool_search"}, {"type": "function", **ROUTE, "defer_loading": True}],
        ),
        (gemini, [{"googleSearch": {}}]),
    ],
)
def test_built_in_and_deferred_tools_stay(write, special):
    request = write([PDF])
    request["tools"] += special
    assert sent(request, OFF, NO_TOOLS)["tools"] == special


def test_a_dropped_tools_marker_moves_to_the_last_that_may_have_one():
    request = anthropic([PDF])
    request["tools"][-1] |= MARKER
    request["tools"].append({"name": "late", "defer_loading": True})
    tools = sent(request, OFF, ToolOptions("drop", drop=("stocks",)))["tools"]
    assert tools == [*request["tools"][:3], request["tools"][3] | MARKER, request["tools"][5]]


@pytest.mark.parametrize(
    ("write", "may", "must"),
    [
        (anthropic, {"tool_choice": {"type": "auto"}}, {"tool_choice": {"type": "any"}}),
        (chat, {"tool_choice": "auto", "parallel_tool_calls": True}, {"tool_choice": "any"}),
        (responses, {"tool_choice": "none"}, {"tool_choice": "required"}),
        (gemini, {}, {"toolConfig": {"functionCallingConfig": {"mode": "ANY"}}}),
    ],
)
def test_no_empty_list_of_tools_is_left(write, may, must):
    request = write([PDF])
    assert sent(request | may, OFF, NO_TOOLS).keys() == request.keys() - {"tools"}
    assert sent(request | must, OFF, NO_TOOLS) == request | must


def test_tools_that_an_input_item_adds_are_dropped_too():
    request = responses(["send an email"])
    added = {"type": "additional_tools", "role": "developer", "tools": request.pop("tools")}
    request["input"].insert(0, added)
    kept = sent(request, tools=FEW_TOOLS)["input"][0]["tools"]
    assert kept == sent(responses(["send an email"]), tools=FEW_TOOLS)["tools"] != added["tools"]
