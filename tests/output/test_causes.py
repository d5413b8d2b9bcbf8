"""Many failures with one cause give one report and every test's name."""

import re
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi.bench.output.contract import breaches

NAMES = [f"accepts_{a}{b}" for a, b in product("abcdefgh", repeat=2)]

# Each runner's report of a test, raised at the line {origin} of the code and {line} of the test.
REPORTS = {
    "unittest": """\
======================================================================
ERROR: test_{name} (test_shop.Shop.test_{name})
----------------------------------------------------------------------
Traceback (most recent call last):
  File "/app/test_shop.py", line {line}, in test_{name}
    cart_{line} = connect()
  File "/app/store.py", line {origin}, in connect
    raise RuntimeError(reason)
RuntimeError: {message}

""",
    "pytest": """\
_________________________ test_{name} _________________________

    def test_{name}():
>       cart_{line} = connect()

test_shop.py:{line}:{space}
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _{space}

>       raise RuntimeError(reason)
E       RuntimeError: {message}

store.py:{origin}: RuntimeError
""",
    "jest": """\
  ● shop > {name}

    {message}

    > {origin} |   throw new Error(reason);

      at connect (src/store.js:{origin}:9)
      at Object.<anonymous> (shop.test.js:{line}:5)

""",
    "mocha": """\
  {line}) shop
       {name}:
     Error: {message}
      at connect (src/store.js:{origin}:9)
      at Context.<anonymous> (test/shop.js:{line}:5)

""",
    "junit": """\
[ERROR] ShopTest.{name} -- Time elapsed: 0.{line} s <<< FAILURE!
java.lang.IllegalStateException: {message}
\tat shop.Store.connect(Store.java:{origin})
\tat shop.ShopTest.{name}(ShopTest.java:{line})

""",
    "rust": """\
---- {name} stdout ----

thread '{name}' ({line}) panicked at src/store.rs:{origin}:5:
{message}

""",
    "go": """\
=== RUN   Test_{name}
    shop_test.go:{line}: store.go:{origin}: {message}
--- FAIL: Test_{name} (0.00s)
""",
}
each_runner = pytest.mark.parametrize("runner", REPORTS)


def run_of(form, causes):
    return "".join(
        form.format(name=name, line=1000 + number, message=message, origin=origin, space=" ")
        for number, (name, (message, origin)) in enumerate(zip(NAMES, causes, strict=False))
    )


def shortened(output, budget=16_000):
    trimmed = brevi.trim(output, exit_code=1, budget=budget)
    assert breaches(output.encode(), trimmed.data, budget) == []
    return trimmed.text


def names_in(text):
    return set(re.findall(r"accepts_[a-h]{2}", text))


@each_runner
def test_one_report_stands_for_many_and_the_odd_ones_stay(runner):
    causes = [("no schema", 3)] * 64
    causes[20], causes[40] = ("the disk is full", 3), ("no schema", 777)
    text = shortened(run_of(REPORTS[runner], causes))
    assert names_in(text) == set(NAMES)
    assert "[brevi: 61 more tests failed with this error" in text
    assert "the disk is full" in text
    assert "777" in text
    assert text.count("no schema") <= 2
    assert "evidence not shown" not in text


@each_runner
def test_names_that_do_not_fit_are_cut_before_any_report(runner):
    causes = [("no schema", 3)] * 63 + [("the disk is full", 4)]
    text = shortened(run_of(REPORTS[runner], causes), 2000)
    assert "no schema" in text
    assert "the disk is full" in text


def test_a_name_is_shown_once_if_the_runner_lists_it():
    listed = [f"test_shop.py::test_{name} FAILED\n" for name in NAMES]
    reports = run_of(REPORTS["pytest"], [("no schema", 3)] * 64)
    summary = [f"FAILED test_shop.py::test_{name} - RuntimeError\n" for name in NAMES]
    text = shortened("".join([*listed, reports, "==== short test summary info ====\n", *summary]))
    assert [text.count(name) for name in NAMES[1:]] == [1] * 63


IN_THE_TEST = """\
ERROR: test_{name} (test_shop.Shop.test_{name})
Traceback (most recent call last):
  File "/app/test_shop.py", line {line}, in test_{name}
    check(cart.add_{line}())
{message}
"""
IN_JUNIT = """\
{line}) {name}(ShopTest)
{message}
\tat org.junit.Assert.fail(Assert.java:87)
\tat ShopTest.{name}(ShopTest.java:{line})
"""


@pytest.mark.parametrize(
    ("form", "message", "is_one_cause"),
    [
        (IN_THE_TEST, "AttributeError: no attribute 'add'", True),
        (IN_THE_TEST, "AssertionError: False is not true", False),
        (IN_JUNIT, "java.lang.AssertionError", False),
    ],
)
def test_assertions_in_different_tests_are_different_causes(form, message, is_one_cause):
    text = shortened(run_of(form, [(message, 0)] * 30))
    assert ("1029" in text) != is_one_cause


def test_without_a_budget_no_frame_is_cut():
    assert "line 1063" in shortened(run_of(REPORTS["unittest"], [("no schema", 3)] * 64), 0)


@settings(max_examples=40)
@given(
    st.sampled_from(list(REPORTS)),
    st.lists(
        st.tuples(st.sampled_from(["no schema", "no disk"]), st.sampled_from([333, 777])),
        min_size=20,
        max_size=40,
    ),
)
def test_every_name_message_and_origin_is_shown(runner, causes):
    text = shortened(run_of(REPORTS[runner], causes))
    assert names_in(text) == set(NAMES[: len(causes)])
    assert all(message in text and str(origin) in text for message, origin in causes)
