"""The general reducer, on one output of each sort."""

import itertools
import json
import random
import re

import pytest

from brevi.output import chunks
from brevi.output.lines import Lines
from brevi.output.marks import Request
from brevi.output.shorten import summarise

NAMES = ["".join(letters) for letters in itertools.product("klmnp", "aiou", "rstvz", "aiou")]


def shown(lines, **asked):
    data = "".join(line + "\n" for line in lines).encode()
    return (
        summarise(Lines(data), Request(**asked), "log", "0123456789ab").data.decode().splitlines()
    )


def requests(count):
    chance = random.Random(1)
    return [
        f"2031-05-04 10:{n // 60 % 60:02}:{n % 60:02} INFO {chance.choice(NAMES[:40])} asked for "
        f"/orders/{chance.randrange(9999)} status={chance.choice([200, 200, 304])} "
        f"took={chance.randrange(5, 90)}ms cache={chance.choice(['hit', 'miss'])}"
        for n in range(count)
    ]


def test_a_green_run_comes_back_in_a_few_lines():
    tests = [f"tests/test_{NAMES[n % 90]}.py::test_error_{n} PASSED" for n in range(2000)]
    result = shown(["== test session starts ==", *tests, "== 2000 passed in 3s =="], exit_code=0)
    assert result[1:] == [
        "== test session starts ==",
        "[brevi: lines 2-2001 cut]",
        "== 2000 passed in 3s ==",
    ]
    assert result[0].startswith("[brevi: exit code 0; 2 of 2002 lines;")


@pytest.mark.parametrize(
    "odd",
    [
        "2031-05-04 10:20:00 INFO replica promoted to leader",
        "2031-05-04 10:20:00 INFO kara asked for /orders/7 status=503 took=9ms cache=hit",
        "2031-05-04 10:20:00 INFO kara asked for /orders/7 status=200 took=30000ms cache=hit",
        "2031-05-04 10:20:00 INFO kara asked for /orders/7 status=200 took=9ms cache=poisoned",
    ],
)
def test_a_rare_line_is_kept_with_no_error_word(odd):
    log = requests(3000)
    log.insert(1200, odd)
    result = shown(log)
    assert odd in result
    assert len(result) < 15


def test_a_servers_errors_fold_by_template_and_the_other_one_stays():
    log = requests(900)
    log[::3] = [f"2031-05-04 10:00:{n % 60:02} ERROR no reply from shard {n}" for n in range(300)]
    log[500] = "2031-05-04 10:00:00 ERROR no quorum from shard 1"
    result = shown(log)
    assert result[1:3] == [log[0], "[brevi: 299 more like this line]"]
    assert log[500] in result
    assert set(log[::3]) <= set(shown(log, budget=0))


def test_counts_and_evidence_span_stretches(monkeypatch):
    monkeypatch.setattr(chunks, "_LINES", 200)
    log = requests(1000)
    log[50] = log[450] = log[850] = "KeyError: 'tenant'"
    result = shown(log)
    assert result[result.index(log[50]) + 1] == "[brevi: 2 more like this line]"
    counted = sum(map(int, re.findall(r"(\d+) more like", "\n".join(result))))
    assert counted + sum(line in log for line in result) == len(log)


def test_one_message_in_two_files_is_two_diagnostics():
    problem = "  3:7  error  'c' is not defined  no-undef"
    lint = [line for name in NAMES[:50] for line in (f"/app/{name}.js", problem, "")]
    assert shown(lint)[1:-1] == lint[:-1]


def test_a_failed_builds_warnings_fold():
    build = [
        line
        for name in NAMES[:80]
        for line in (f"cc -c {name}.c", f"{name}.c:2:9: warning: unused 'x'", "  2 | int x;")
    ]
    result = shown([*build, "last.c:6:3: error: 'totl' undeclared"], exit_code=2)
    assert result[1:4] == [*build[:2], "[brevi: 79 more like lines 1-2]"]
    assert result[-1] == "last.c:6:3: error: 'totl' undeclared"
    assert len(result) < 15


def test_each_failed_test_is_named_before_any_is_named_twice():
    names = [f"test_{name}" for name in NAMES[:60]]
    bodies = [line for n in names for line in (f"_____ {n} _____", "", "E   KeyError: 1")]
    summary = [f"FAILED tests/test_all.py::{name}" for name in names]
    result = shown([*bodies, *summary, "== 60 failed in 1s =="], exit_code=1, budget=2800)
    assert {*summary, "E   KeyError: 1", "== 60 failed in 1s =="} <= set(result)
    assert sum("_____" in line for line in result) == 1


def test_a_failed_step_is_shown_though_it_has_no_error_word():
    def chatter(step):
        return [f"$ make {step}", *(f"{a} {step} {b}" for a in NAMES[:40] for b in NAMES[:40])]

    cause = ["$ ./check-docs", "these pages are stale", "  guide.md", "run make docs"]
    ending = 'The command "./check-docs" exited with 1.'
    job = [*chatter("setup"), *cause, ending, *chatter("cleanup"), "Your build exited with 1."]
    assert {*cause, ending} <= set(shown(job, exit_code=1, budget=3000))


def test_a_query_lifts_the_lines_that_bear_on_it():
    log = requests(3000)
    log[1700] = log[1700].replace("/orders/", "/refunds/")
    assert log[1700] not in shown(log)
    assert log[1700] in shown(log, query="who asked for the refund?")


@pytest.mark.parametrize("words", [" error: the seal is broken ", ". You must not push. "])
def test_evidence_deep_in_a_long_line_is_shown(words):
    result = shown(["İ" * 45_000 + words + "y" * 90_000])
    assert result[1].startswith(f"[brevi: line 1, clipped from {180_000 + len(words)} bytes] İİ")
    assert words in result[1]


def test_the_records_of_one_line_are_counted_when_they_do_not_fit():
    records = [{"id": n, "level": "error", "msg": f"{name} broke"} for n, name in enumerate(NAMES)]
    result = summarise(Lines(json.dumps(records).encode()), Request(budget=2000), "json", "0" * 12)
    assert result.evidence_left_out == len(records) - result.data.count(b" broke")
