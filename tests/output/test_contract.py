"""The contract, on generated outputs. The checker shares no code with the reducer."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.bench.output.contract import breaches
from brevi.output.layout import Shortened
from brevi.output.lines import Lines
from brevi.output.marks import Request
from brevi.output.shorten import shape_of, shorten

NOISE = (
    "tests/test_cart.py::test_error_{0} PASSED",
    "2031-05-04 10:00:{1:02} INFO served /orders/{0} 200 in {1}ms",
    "Downloading part-{0}.tar.gz",
    "\x1b[32mstep {0} of the plan\x1b[0m",
    "{0}%\r{1}%\rfetched block {0}",
)
EVIDENCE = (
    "FAILED tests/test_cart.py::test_total_{0} - assert 1 == 2",
    "E       assert {0} == 7",
    "    Expected: {0}",
    '  File "shop/cart.py", line {0}, in total',
    "\tat shop.Cart.total(Cart.java:{0})",
    "src/cart.c:{0}:9: error: 'totl' undeclared",
    "KeyError: 'größe {0}'",
    "CONFLICT (content): Merge conflict in part{0}.txt",
    "make: *** [Makefile:{0}: all] Error 2",
    "IMPORTANT: keep migration {0} reversible",
)
ODD = (
    "",
    "[brevi: lines 1-2 cut]",
    "[brevi: read the rest with brevi recall 0123456789ab]",
    "é👩‍👩‍👧" * 400,
    "x" * 5000 + " error: deep " + "y" * 5000,
    "a\x00b \udcff\udcfe",
    '{"level": "info", "n": 1}',
    "src/cart.py:3:import os",
    "diff --git a/x b/x",
)

numbers = st.integers(1, 999)
noise = st.builds(
    lambda form, count: [form.format(n, n % 60) for n in range(count)],
    st.sampled_from(NOISE),
    st.integers(0, 120),
)
evidence = st.builds(str.format, st.sampled_from(EVIDENCE), numbers)
anything = st.one_of(evidence, st.sampled_from(ODD), st.text(max_size=80))
BULK = [NOISE[1].format(n, n % 60) for n in range(700)]


def outputs(lines):
    blocks = st.lists(st.tuples(noise, st.lists(lines, max_size=4)), min_size=1, max_size=6)
    return blocks.map(lambda pairs: [line for run, some in pairs for line in (*run, *some)])


def shortened(data, **asked):
    lines, request = Lines(data), Request(**asked)
    return shorten(lines, request, shape_of(lines, request), "0123456789ab") or Shortened(data, 0)


def encoded(lines, end="\n"):
    return "".join(line + end for line in lines).encode(errors="surrogateescape")


@settings(max_examples=100)
@given(
    outputs(anything),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([0, 200, 700, 3000, 16_000]),
    st.sampled_from([None, 0, 1]),
    st.sampled_from(["", "cart total"]),
)
def test_lines_are_original_and_in_order_with_each_gap_marked(lines, end, budget, code, query):
    data = encoded([*BULK, *lines], end)
    asked = {"budget": budget, "exit_code": code, "query": query}
    result = shortened(data, **asked)
    assert breaches(data, result.data, budget) == []
    assert shortened(data, **asked) == result


@given(outputs(evidence), st.sampled_from([0, 16_000]))
def test_evidence_survives(lines, budget):
    result = shortened(encoded(lines), budget=budget)
    opening = tuple(form.split("{")[0] for form in EVIDENCE)
    assert {line for line in lines if line.startswith(opening)} <= set(
        result.data.decode().split("\n")
    )
    assert result.evidence_left_out == 0


@given(st.integers(50, 400), st.integers(200, 2000))
def test_evidence_past_the_budget_is_counted_in_the_first_line(count, budget):
    errors = [f"src/part{n}.c:{n}:1: error: no member named 'field{n}'" for n in range(count)]
    first, *rest = shortened(encoded(errors), budget=budget).data.decode().splitlines()
    said = re.search(r"(\d+) more with evidence not shown.*brevi recall", first)
    assert int(said[1]) == count - len(set(errors) & set(rest))


@given(evidence, st.integers(2, 500), st.booleans())
def test_repeats_fold_into_one_line_and_a_count(line, times, is_scattered):
    lines = [said for n in range(times) for said in [line, *BULK[n : n + 3 * is_scattered]]]
    lines.append("Killed")
    shown = shortened(encoded(lines), exit_code=1).data.decode().splitlines()
    counts = map(int, re.findall(r"(\d+) more like", "\n".join(shown)))
    assert shown.count(line) <= 3
    assert shown.count(line) == times or times - shown.count(line) in counts


@given(outputs(evidence), st.integers(0, 699))
def test_the_users_patterns_are_evidence(lines, number):
    keep = (re.compile(rf"/orders/{number} "),)
    assert BULK[number] in shortened(encoded([*BULK, *lines]), keep=keep).data.decode()


@given(st.text("aé😀\u0301\u200d", min_size=1, max_size=20), st.integers(300, 4000))
def test_clipping_splits_no_character(word, budget):
    data = encoded(["error: " + ("x" + word) * 3000])
    text = shortened(data, budget=budget).data.decode()
    assert "…\u0301" not in text
    assert breaches(data, text.encode(), budget) == []
