import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.bench.output.contract import breaches
from brevi.output.extract import LARGEST_OUTPUT, RejectedError, extract
from brevi.output.lines import Lines
from brevi.output.marks import Request
from brevi.output.shorten import shape_of
from scripted import SILENCE, Reply, completion, scripted

STEPS = [f"copying part {n} of the archive to the second of the two mirrors" for n in range(200)]
ERROR = "error: the mirror is full"
LOG = "\n".join([*STEPS[:100], f"\x1b[31m{ERROR}\x1b[0m", *STEPS[100:], ""]).encode()


def extracted(server, data=LOG, timeout=60, **options):
    lines, request = Lines(data), Request(**options)
    endpoint = server.endpoint(timeout=timeout)
    return extract(lines, request, shape_of(lines, request), "ab12", endpoint).data


def part(heard, name):
    return re.search(rf"<{name}-ab12>\n(.*)\n</{name}-ab12>", heard.question, re.DOTALL)[1]


def choosing(*numbers):
    return json.dumps({"lines": numbers})


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```\n", "\n{}  \r\n"])
def test_the_chosen_lines_are_shown_beside_the_evidence(form):
    with scripted(form.format(choosing(51, 3, 51))) as server:
        result = extracted(server, query="why", command="sync")
    assert breaches(LOG, result, 16_000) == []
    shown = [line for line in result.decode().splitlines() if not line.startswith("[brevi")]
    assert shown == [STEPS[2], STEPS[50], ERROR]
    (heard,) = server.heard
    assert (part(heard, "query"), part(heard, "command")) == ("why", "sync")


def test_the_model_sees_each_distinct_line_once_and_may_answer_only_with_numbers():
    with scripted(choosing(1)) as server:
        extracted(server, b"a\n\n  b\n" + b"a\n" * 300 + b"\x1b[31merror: c\x1b[0m\n")
    (heard,) = server.heard
    assert part(heard, "output") == "1: a\n3: b\n304: error: c"
    schema = heard.body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["lines"]["items"] == {
        "type": "integer",
        "minimum": 1,
        "maximum": 304,
    }


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        *((text, "not a list of line") for text in ("", ERROR, "[1]", "{}", '{"lines": 1}')),
        *((choosing(*numbers), "not a list of line") for numbers in ([], ["1"], [True], [1.5])),
        *((choosing(1, number), "does not exist") for number in (-1, 0, 202)),
        (choosing(*range(1, 180)), "chosen lines would save less than 20%"),
        (completion(choosing(1), "length"), "cut short"),
        (
            Reply({"error": {"message": "the context is full"}}, 400),
            "HTTP 400: the context is full",
        ),
    ],
)
def test_an_answer_that_cannot_be_used_is_rejected(step, reason):
    with scripted(step) as server, pytest.raises(RejectedError, match=reason):
        extracted(server)


def test_a_choice_over_the_budget_loses_its_last_lines():
    with scripted(choosing(*range(50, 0, -1))) as server:
        shown = extracted(server, budget=2000).decode().splitlines()
    assert {STEPS[49], ERROR} <= set(shown)
    assert STEPS[0] not in shown


def test_a_silent_model_is_given_up():
    with scripted(SILENCE) as server, pytest.raises(RejectedError, match="no answer within"):
        extracted(server, timeout=0.1)


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (LOG * (LARGEST_OUTPUT // len(LOG) + 1), {}, "more than the 200,000 bytes"),
        (LOG, {"budget": 200, "keep": (re.compile("part"),)}, "protected lines alone"),
    ],
    ids=["too large", "too much evidence"],
)
def test_a_hopeless_question_is_not_asked(data, options, reason):
    with scripted(ERROR) as server, pytest.raises(RejectedError, match=reason):
        extracted(server, data, **options)
    assert not server.heard


def test_a_line_that_is_not_utf8_can_be_chosen_and_keeps_its_bytes():
    data = LOG.replace(b"is full", b"caf\xe9 is full")
    with scripted(choosing(101)) as server:
        assert b"caf\xe9 is full\n" in extracted(server, data)


@pytest.fixture(scope="module")
def model():
    with scripted("") as server:
        yield server


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([ERROR, "retrying", "  retrying", "", "[brevi: no]"]), max_size=12),
    st.lists(st.integers(1, 200), min_size=1, max_size=20),
)
def test_any_choice_keeps_the_contract(model, more, numbers):
    data = "\n".join([*more, LOG.decode(), *more]).encode()
    model.script = [choosing(*numbers)]
    result = extracted(model, data)
    assert breaches(data, result, 16_000) == []
    assert all(Lines(data)[number - 1].encode() in result for number in numbers)
