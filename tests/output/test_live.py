"""What `run` passes on while a command lives, on a simulated clock."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brevi
from brevi.output.live import Relay

BUDGET = 16_000


def play(writes, seconds):
    """Write `writes[t]` at second t. Return what was passed on by second, and the relay."""
    heard, now = {}, 0

    def hear(data):
        heard[now] = heard.get(now, b"") + data

    relay = Relay(hear, lambda piece, cap: brevi.trim(piece, budget=cap).data, BUDGET, 1 << 28)
    for now in range(seconds):
        if now in writes:
            relay.add(writes[now], now)
        relay.pass_on_if_due(now)
    return heard, relay


@pytest.fixture(autouse=True)
def _in_a_project(project, monkeypatch):
    monkeypatch.chdir(project.root)


@pytest.mark.parametrize("line", [b"listening on 8000\n", "✓ Ready in 2s\n".encode(), b"Name: "])
def test_a_line_is_passed_on_when_the_command_pauses(line):
    heard, relay = play({0: line, 20: b"rebuilt\n"}, 30)
    assert heard == {3: line, 23: b"rebuilt\n"}
    assert relay.rest()[0] == b""


def test_a_server_that_never_pauses_is_heard_in_whole_lines():
    heard, _ = play(dict.fromkeys(range(20), b" 200\nGET /") | {0: b"ready\nGET /"}, 20)
    assert heard[8] == b"ready\n" + b"GET / 200\n" * 8


def test_the_ticks_of_a_slow_suite_wait_for_the_end():
    ticks = {5 * n: b"PASSED\ntests/test_cart.py::test_%d " % n for n in range(1, 50)}
    heard, relay = play({0: b"tests/test_cart.py::test_0 "} | ticks, 260)
    assert (heard, len(relay.rest()[0])) == ({}, relay.size)


def test_a_noisy_build_costs_little_and_its_end_sees_all_the_output():
    def second(t):
        return b"".join(b"cc -O2 -c src/part%d/file%d.c\n" % (t, n) for n in range(10))

    heard, relay = play({t: second(t) for t in range(600)}, 600)
    assert sum(map(len, heard.values())) < 3 * BUDGET < relay.size / 3
    assert max(heard) > 600 - 70
    assert relay.rest() == (b"".join(map(second, range(600))), BUDGET // 2)


def test_each_run_of_a_watcher_gets_the_budget():
    report = b"".join(b"src/part%d.ts: 93%% covered\n" % n for n in range(400))
    heard, _ = play({0: report, 60: report, 120: report}, 130)
    assert heard == {3: report, 63: report, 123: report}


@given(st.dictionaries(st.integers(0, 60), st.integers(1, 40), max_size=12))
def test_an_answer_that_fits_arrives_whole_however_slowly_it_is_written(counts):
    writes = {
        t: b"".join(b"web-%d-%d RUNNING\n" % (t, n) for n in range(counts[t])) for t in counts
    }
    heard, relay = play(writes, 61)
    rest, budget = relay.rest()
    assert b"".join([*heard.values(), rest]) == b"".join(writes[t] for t in sorted(writes))
    assert len(rest) <= budget
