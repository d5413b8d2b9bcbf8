import gzip
import json
import os
import shlex
import sys
from pathlib import Path

import bpe_openai
import pytest

from brevi.bench.figures import wilson
from brevi.bench.output import arms
from brevi.bench.output.cases import Case, Labels
from brevi.bench.output.fixture import fixture
from brevi.bench.output.judge import Judge
from brevi.bench.tokens import ENCODING, count_tokens
from scripted import Reply, scripted
from support import CHECKOUT

ERROR = "error: the mirror is full"
STEPS = [f"copying part {n} of the archive to the second of the two mirrors\n" for n in range(400)]
LOG = "".join([*STEPS[:100], f"\x1b[31m{ERROR}\x1b[0m\r\n", *STEPS[100:]])
UNREMARKABLE = STEPS[250].strip()


def case(name, evidence=(ERROR,), output=LOG, **labels):
    return {
        f"cases/{name}/output.txt": output,
        f"cases/{name}/case.json": json.dumps({"evidence": evidence, "exit_code": 1, **labels}),
    }


def bench(project, *arguments):
    return project.brevi("bench", "output", *arguments)


def python(code):
    return shlex.join([Path(sys.executable).as_posix(), "-c", code])


def gates(outcome):
    return {g["gate"]: g["is_met"] for g in outcome.json()["gates"] if g["is_applied"]}


def test_the_fixture_needs_no_data_and_keeps_its_evidence_in_a_fiftieth_of_the_bytes(project):
    outcome = bench(project, "--json")
    results = outcome.json()
    smart, tail = (results["arms"][arm]["groups"]["fixture"] for arm in ("smart", "tail"))
    assert (outcome.code, results["passed"], list(results["arms"])) == (
        0,
        True,
        ["raw", "smart", "tail"],
    )
    assert fixture().output.count(b"\n") == 600
    assert smart["mean_recall"] == 1 > tail["mean_recall"]
    assert smart["bytes_kept"] <= 0.02
    assert results["provenance"]["python"]


def test_the_users_archive_and_settings_have_no_part(project, monkeypatch, tmp_path):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BREVI_MODE", "off")
    project.write({"brevi.toml": "[output]\nbudget = 200\n"})
    with scripted("") as server:
        monkeypatch.setenv("BREVI_ENDPOINT", server.url)
        assert bench(project).code == 0
    assert not server.heard
    assert not os.path.exists(tmp_path / "home")


def test_ci_logs_and_captures_are_counted_apart_and_the_worst_are_named(project):
    project.write(case("a", kind="ci-log") | case("b", [ERROR, UNREMARKABLE]) | case("c"))
    outcome = bench(project, "cases", "--json")
    groups = outcome.json()["arms"]["smart"]["groups"]
    assert (groups["ci"]["cases"], groups["ci"]["mean_recall"]) == (1, 1)
    assert (groups["captures"]["complete"], groups["captures"]["mean_recall"]) == (1, 0.75)
    assert [name for name, is_met in gates(outcome).items() if not is_met] == [
        "captures.recall",
        "captures.complete",
    ]
    in_words = bench(project, "cases")
    assert (outcome.code, in_words.code) == (1, 1)
    assert "| b | 0.50 |" in in_words.out
    assert "| captures.recall | at least 0.96 | 0.7500 | MISSED |" in in_words.out


def test_no_line_of_a_real_answer_is_lost(project):
    outcome = bench(project, str(CHECKOUT / "benchmarks/output"), "--json")
    assert (outcome.code, gates(outcome)["answers.complete"]) == (0, True)


def test_an_answer_that_loses_a_line_misses_its_gate(project):
    ticks = "".join(f"--- PASS: Test{n} (0.00s)\n" for n in range(200)) + "PASS\n"
    labels = {"kind": "answer", "noise": ["Test[0-9]{2,}"]}
    project.write({"a/output.txt": ticks, "a/case.json": json.dumps(labels)})
    assert gates(bench(project, "a", "--json"))["answers.complete"] is False


def test_gates_can_be_moved_or_dropped_but_each_counts(project):
    project.write(case("b", [ERROR, UNREMARKABLE], kind="test"))
    moved = ["cases", "--gate", "captures.recall=.5", "--gate", "captures.complete=0"]
    assert bench(project, *moved).code == 1
    assert bench(project, *moved, "--gate", "captures.diagnostics=0").code == 0
    assert bench(project, "cases", "--no-gates").code == 0


def test_a_few_small_outputs_fail_no_gate_on_bytes_unless_it_is_asked_for(project):
    project.write(case("small", output=ERROR))
    outcome = bench(project, "cases/small")
    assert (outcome.code, "not applied: too few cases" in outcome.out) == (0, True)
    assert bench(project, "cases", "--gate", "captures.bytes=0.15").code == 1
    for n in range(20):
        project.write(case(n, output=ERROR))
    assert gates(bench(project, "cases", "--json"))["captures.bytes"] is False


def test_a_broken_invariant_fails_the_run_without_any_gate(project, monkeypatch):
    def rewording(*arguments, decide=arms.decide, **options):
        trimmed = decide(*arguments, **options)
        return trimmed._replace(data=trimmed.data.replace(b"KeyError", b"ValueError"))

    monkeypatch.setattr(arms, "decide", rewording)
    outcome = bench(project, "--no-gates")
    assert outcome.code == 1
    assert "BROKEN in 1 of 1 cases" in outcome.out
    assert "is not as it was written" in outcome.out


def test_a_peer_has_its_own_verdict_and_never_fails_the_run(project):
    peers = [
        python("import sys; print(sys.stdin.readline(), end='')"),
        python("print('all is well')"),
        python("raise SystemExit('no licence')"),
        "./no-such-filter",
    ]
    outcome = bench(project, *(word for peer in peers for word in ("--peer", peer)))
    faithful, inventive, failing, missing = (
        line for line in outcome.out.splitlines() if line.startswith("- `")
    )
    assert outcome.code == 0
    assert faithful.endswith("passed.")
    assert "foreign lines in 1 of 1 cases" in inventive
    assert failing.endswith("not measured. On fixture: exit status 1: no licence")
    assert "not measured. On fixture: ./no-such-filter: " in missing


def test_with_an_endpoint_extract_is_measured_and_the_judge_is_counted_apart(project):
    def model(heard):
        return "1: yes\n2: No.\n3: no\n4: no" if "\nFacts:\n" in heard.question else "Sure!"

    with scripted(model) as server:
        results = bench(project, "--endpoint", server.url, "--model", "m", "--json").json()
        in_words = bench(project, "--endpoint", server.url, "--model", "m").out
    smart, extract, tail = (
        results["arms"][arm]["scores"][0] for arm in ("smart", "extract", "tail")
    )
    assert results["passed"]
    assert "not a list of line numbers" in extract["fallback"]
    assert extract["tokens"] == smart["tokens"]
    assert (tail["recall"], tail["judged_recall"]) == (0.2, 0.4)
    assert (results["judge"]["input_tokens"], results["judge"]["output_tokens"]) == (11, 3)
    assert "extract fell back in 1 of 1 cases" in in_words
    assert "took 11 input and 3 output tokens" in in_words


def test_a_judge_that_rambles_gives_no_verdict_and_one_that_fails_is_given_up():
    with scripted("1: yes", "1: yes\n1: yes", Reply(b"", 500)) as server:
        judge = Judge(server.endpoint())
        assert [judge.finds(["a", "b"], "result") for _ in range(7)] == [None] * 7
    assert (len(server.heard), judge.cost.questions) == (5, 2)


def test_packed_outputs_and_labels_with_a_byte_order_mark_are_read(project):
    labels = json.dumps({"evidence": [ERROR]}).encode("utf-8-sig")
    project.write({"a/case.json": labels, "a/output.txt.gz": gzip.compress(LOG.encode())})
    raw = bench(project, ".", "--json").json()["arms"]["raw"]["groups"]["captures"]
    assert (raw["bytes"], raw["mean_recall"]) == (len(LOG), 1)


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, ["cases"], "cases: no such folder"),
        ({"cases/notes.md": ""}, ["cases"], "no folder in it holds case.json"),
        ({"a/output.txt": ""}, ["."], "case.json: no such file"),
        ({"a/case.json": '{"evidence": ["x"]}'}, ["."], "output.txt: no such file"),
        ({"a/case.json": '{"evidence": ["x"]}', "a/output.txt.gz": "x"}, ["."], "output.txt.gz: "),
        ({"a/case.json": b'{"evidence": ["\xff"]}'}, ["."], "case.json: "),
        (case("a", []), ["cases"], "$.evidence"),
        (case("a", noise=["("]), ["cases"], "noise has '('"),
        ({"a/case.json": "{}", "a/output.txt": "x"}, ["."], "needs `evidence`"),
        (case("a", "text"), ["cases"], "$.evidence"),
        (case("a", version=2), ["cases"], "$.version"),
        ({}, ["--gate", "speed=1"], "not a gate"),
        ({}, ["--gate", "ci.recall=93"], "from 0 to 1"),
        ({}, ["--gate", "ci.recall"], "from 0 to 1"),
        ({}, ["--peer", "'open"], "No closing quotation"),
        ({}, ["--peer", " "], "needs a command"),
        ({}, ["--budget", "-1"], "at least 200"),
    ],
)
def test_bad_input_is_one_line(project, files, arguments, cause):
    outcome = bench(project.write(files), *arguments)
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err


@pytest.mark.parametrize("count", [0, 199, 200, 201, 400])
@pytest.mark.parametrize("last", ["", "no line end"])
def test_tail_is_the_last_200_lines(count, last):
    lines = [*STEPS[:count], last] if last else STEPS[:count]
    result = arms.TAIL.shorten(Case("", "captures", "".join(lines).encode(), Labels(("x",))))
    assert result.data.decode() == "".join(lines[-200:])


def test_tokens_are_counted_exactly_also_past_the_tokenizers_own_limit():
    text = "a:\n/b <|endoftext|>\n\n  c\n" * 4000
    assert count_tokens(text) == len(bpe_openai.get_encoding(ENCODING).encode_ordinary(text))
    assert count_tokens("1\n" * 150_000) == 300_000


def test_the_interval_is_wilsons():
    assert wilson(23, 25) == pytest.approx((0.7503, 0.9778), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
