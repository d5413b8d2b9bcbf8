"""Unless a command is known to have failed, it loses only progress, repetition and ticks."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import brevi
from brevi.bench.output.cases import read_cases
from brevi.bench.output.contract import breaches, visible
from support import CHECKOUT

CAPTURES = {case.name: case for case in read_cases(CHECKOUT / "benchmarks/output")}

NOISE = (
    "   Compiling part{0} v0.1.{0}",
    "Downloading part-{0}.tar.gz (12 kB)",
    "[{0}/400] Building CXX object src/part{0}.o",
    "Setting up libpart{0}:amd64 (1.{0}-1) ...",
    "aws_instance.web[{0}]: Refreshing state... [id=i-{0}]",
    "Processing item {0}/400",
    " 12%|█▏        | {0}/400 [00:01<00:09, 40.1it/s]",
    "tests/test_cart.py::test_error[a {0}] PASSED [ 12%]",
    "test_total_{0} (tests.Cart.test_total_{0}) ... ok",
    "[       OK ] Cart.Total{0} (0 ms)",
)
LOOKALIKES = (
    "web-{0}   eu-1   OK",
    "web-{0}   PASSED",
    "✓ deploy-{0}  main  2m",
    "ok {0} replicas",
    "Building {0} on Main Street",
    "Installing plugin-{0}",
    "Checking account {0}",
    "creating build/lib/part{0}",
    "remote: branch-{0} is tracked",
    "[{0}/400] invoice-{0} is overdue",
    "shard-{0} ██████████████ 45%",
    "Epoch {0}: 100%|██████████| 40/40 [00:01<00:00, 40.1it/s, loss=0.{0}]",
    "tests/test_cart.py::test_{0} SKIPPED (needs a till) [ 12%]",
    "tests/test_cart.py::test_{0} the total is 7 PASSED",
    "tests/test_cart.py::TestTotal::test_{0}[a-b]",
    "tests/test_{0}.py ssss..x [ 12%]",
    "ok  \texample.test/part{0}\t0.1s\tcoverage: 4{0}% of statements",
    "2031-05-04 10:00:00 INFO served /orders/{0}",
    "2031-05-04 10:00:00 ERROR no reply from shard {0}",
    "src/part{0}.c:2:9: warning: unused 'x'",
    "src/part{0}/file.py",
    "src/cart.py:{0}:total = cents(row)",
    "abc{0:04}f Change the price",
    " M src/part{0}.py",
    '{{"id": {0}, "state": "done"}}',
    "{0}",
)


@pytest.fixture(autouse=True)
def _in_a_project(project, monkeypatch):
    monkeypatch.chdir(project.root)


def shown(lines, **options):
    data = "".join(line + "\n" for line in lines).encode()
    result = brevi.trim(data, **options).data
    assert breaches(data, result, options.get("budget", 16_000)) == []
    return result.decode().splitlines()


def numbered(form, count):
    return [form.format(n) for n in range(1, count + 1)]


@pytest.mark.parametrize("name", CAPTURES)
@pytest.mark.parametrize("knows_the_command", [True, False])
def test_a_real_answer_keeps_every_line_but_its_noise(name, knows_the_command):
    _, _, output, labels = CAPTURES[name]
    known = {"command": labels.command, "exit_code": labels.exit_code}
    result = visible(brevi.trim(output, **known if knows_the_command else {}).data)
    assert set(labels.evidence) <= set(result.split("\n"))


@pytest.mark.parametrize("name", ["cargo-test", "go-test-logs", "jest", "mocha", "node-test"])
def test_a_real_run_of_passing_tests_loses_its_ticks(name):
    output = CAPTURES[name].output
    assert brevi.trim(output).result_bytes < len(output) / 4


@pytest.mark.parametrize("form", NOISE)
def test_noise_is_cut_and_an_answer_after_more_than_the_budget_of_it_is_whole(form):
    answer = numbered("web-{0}   RUNNING", 300)
    assert shown([*numbered(form, 2000), *answer])[1:] == ["[brevi: lines 1-2000 cut]", *answer]


@pytest.mark.parametrize("form", LOOKALIKES)
@pytest.mark.parametrize("status", [0, None])
def test_what_only_looks_like_noise_stays(form, status):
    lines = numbered(form, 150)
    assert shown(lines, exit_code=status) == lines


@given(
    st.lists(st.tuples(st.sampled_from(NOISE + LOOKALIKES), st.integers(1, 40)), max_size=6),
    st.sampled_from([0, None]),
    st.sampled_from([0, 16_000]),
)
def test_any_mixture_that_fits_keeps_every_line_that_is_not_noise(runs, status, budget):
    lines = [line for form, count in runs for line in numbered(form, count)][:150]
    wanted = {line for form, _ in runs if form in LOOKALIKES for line in numbered(form, 40)}
    assert wanted & set(lines) <= set(shown(lines, exit_code=status, budget=budget))


@given(st.lists(st.tuples(st.text("abc", min_size=1, max_size=3), st.integers(1, 60)), max_size=6))
def test_repetition_can_be_restored_from_its_count(runs):
    lines = [f"row {letter} of the table" for block, times in runs for letter in block * times]
    restored = []
    for line in shown(lines):
        if count := re.fullmatch(r"\[brevi: (\d+) more like (?:.*?(\d+)-(\d+)|this line)\]", line):
            length = int(count[3] or 0) - int(count[2] or 0) + 1
            restored += restored[-length:] * int(count[1])
        elif not line.startswith("[brevi"):
            restored.append(line)
    assert restored == lines


def test_a_repeated_block_is_shown_once():
    block = ["connecting to the till", "no answer, retrying"]
    assert shown([*block * 100, "connected"])[1:] == [
        *block,
        "[brevi: 99 more like lines 1-2]",
        "[brevi: lines 3-200 cut]",
        "connected",
    ]


def test_a_long_line_is_not_clipped():
    line = json.dumps([{"id": n, "zone": "eu"} for n in range(400)])
    assert shown([line]) == [line]
    assert line in shown([*numbered(NOISE[0], 200), line])


def test_ticks_that_were_searched_for_are_the_answer():
    lines = numbered(NOISE[7], 100)
    assert shown(lines, command="pytest -v | grep PASSED") == lines


def test_collected_tests_stay_and_the_starts_of_passing_ones_go():
    ids = numbered("tests/test_cart.py::test_{0}", 150)
    collected = [*ids, "", "150 tests collected in 0.1s"]
    assert shown(collected, exit_code=0) == collected
    parallel = [line for each in ids for line in (each, f"[gw0] [ 50%] PASSED {each}")]
    assert shown([*parallel, "150 passed in 1s"])[2:] == ["150 passed in 1s"]


def test_a_file_with_skipped_tests_keeps_its_tick():
    skipped = " ✓ src/till.test.ts (3 tests | 1 skipped) 4ms"
    passed = numbered(" ✓ src/cart{0}.test.ts (3 tests) 4ms", 100)
    assert skipped in shown([skipped, *passed, " Test Files  101 passed (101)"])


@pytest.mark.parametrize(("command", "status"), [("npm audit", 1), ("systemctl status web", 3)])
def test_a_report_that_is_given_with_a_status_is_whole(command, status):
    lines = [*numbered("   Loaded: part{0} is at version 1.{0}", 100), "Error: it failed"]
    assert shown(lines, command=command, exit_code=status) == lines


def test_a_checklist_after_a_test_run_stays():
    checklist = numbered("✓ deployed web-{0}", 20)
    result = shown([*numbered("  ✓ adds item {0}", 200), "  200 passing (1s)", *checklist])
    assert result[1:] == ["[brevi: lines 1-200 cut]", "  200 passing (1s)", *checklist]


def test_a_status_that_is_an_answer_cuts_nothing_but_a_failure_is_summarised():
    outdated = numbered("part-{0}   1.0.0   2.0.0", 300)
    assert shown(outdated, exit_code=1) == outdated
    assert len(shown([*outdated, "error: the disk is full"], exit_code=1)) < 10


@pytest.mark.parametrize(
    ("command", "status"), [("cd a && diff old new", 1), ("tofu plan -detailed-exitcode", 2)]
)
def test_a_status_that_means_differences_is_no_failure_whatever_they_say(command, status):
    changes = [*numbered("> alarm-{0} is on", 300), '> description = "the nightly job failed"']
    assert shown(changes, command=command, exit_code=status) == changes
    assert len(shown(changes, command=command, exit_code=3)) < 10


def test_a_plan_over_the_budget_still_names_every_resource():
    plan = []
    for n in range(100):
        plan += [f"  # aws_instance.web{n} will be destroyed"]
        plan += [f'      - tag_{tag} = "{n}" -> null' for tag in range(12)]
    assert {line for line in plan if "#" in line} <= set(shown(plan, exit_code=0))
