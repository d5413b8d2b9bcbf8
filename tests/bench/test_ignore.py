import gzip
import json
import os
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.bench.ignore import measurement, peer
from brevi.bench.ignore.accuracy import Accuracy, score_case
from brevi.bench.ignore.cases import read_cases
from brevi.bench.ignore.coverage import GenericPatterns
from brevi.bench.ignore.normalize import spellings
from brevi.bench.ignore.timing import percentile
from support import CHECKOUT, on_startup, posix_only, require_git

RUST = {"name": "rust", "tree": ["Cargo.toml", "src/main.rs"], "expected": ["/target", "nonsense"]}
SHOP = {
    "name": "shop",
    "tree": ["Cargo.toml", "src/main.rs", "target/kept.rs", ":odd name.log", "forced.tmp"],
    "earlier_tree": ["Cargo.toml"],
    "gitignore": ["*.tmp", "*.py[cod]", "/dist", "private-notes"],
}
UPSTREAM = {"templates/Some.gitignore": "*.tmp\n*.py[cod]\ndist/\n"}


def bench(project, *arguments):
    return project.brevi("bench", "ignore", "--repeats", "3", *arguments)


@pytest.fixture
def generating(monkeypatch):
    """Put a function from a tree to a text in the generator's place."""

    def install(generator):
        monkeypatch.setattr(measurement, "detect", tuple)
        monkeypatch.setattr(
            measurement, "generate", lambda tree, _: SimpleNamespace(text=generator(tree))
        )

    return install


@pytest.fixture
def rust(project):
    return project.write({"rust.json": json.dumps(RUST)})


@pytest.fixture
def real(project, generating):
    require_git()
    generating(lambda tree: "*.tmp\n*.log\ndist/\n" + "target/\n" * (len(tree) == 1))
    return project.write({"repos.gz": gzip.compress(json.dumps(SHOP).encode()), **UPSTREAM})


def test_spellings_of_one_pattern_are_one():
    assert spellings(["a", "/a", "a/", "**/a/", "a/*", "/a/**"]) == {"a"}
    assert spellings(["!/a/", "!a"]) == {"!a"}


def test_only_a_class_that_lists_a_few_characters_is_spelled_out():
    assert spellings(["*.py[co]", "[Bb]in/"]) == {"*.pyc", "*.pyo", "Bin", "bin"}
    kept = {"*.sw[a-p]", "[!a]", "[^a]", r"\[ab]", "[ab]" * 40}
    assert spellings(kept) == kept


def test_a_broader_pattern_earns_nothing():
    score = score_case("logs", ["crash.log"], "# Logs\n\n*.log\n")
    assert (score.shares, score.missing, score.extra) == ((0, 0, 0), ("crash.log",), ("*.log",))


def test_macro_weighs_cases_alike_and_micro_patterns():
    accuracy = Accuracy.of([score_case("a", "a", "a\n"), score_case("b", "abc", "a\nx\n")])
    assert accuracy.macro == pytest.approx((3 / 4, 2 / 3, 0.7))
    assert accuracy.micro == pytest.approx((2 / 3, 1 / 2, 4 / 7))


@settings(derandomize=True, max_examples=50)
@given(*[st.lists(st.text("ab/*[]!", min_size=1, max_size=6), max_size=6)] * 2)
def test_swapping_the_sides_swaps_precision_and_recall(left, right):
    one = score_case("", left, "\n".join(right)).shares
    other = score_case("", right, "\n".join(left)).shares
    assert one == (other.recall, other.precision, other.f1)
    assert min(one.precision, one.recall) <= one.f1 <= max(one.precision, one.recall)


def test_percentiles_are_by_nearest_rank():
    assert [percentile(range(200, 0, -1), n) for n in (50, 99)] == [100, 198]
    assert percentile([7], 99) == 7


def test_a_sample_is_in_a_folder_if_upstream_often_means_one():
    generic = GenericPatterns([".idea", ".idea/a.xml", *[".env"] * 3, ".env/", "[!a]?*", "*"])
    own = [".idea", ".env", "[!a]?*", "*", "!.env", "unknown"]
    assert list(generic.samples(own)) == [".idea/sample", ".env", "xxsample"]


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (json.dumps(RUST, indent=2), 1),
        (json.dumps([RUST, RUST]), 2),
        (json.dumps([RUST, RUST], indent=2), 2),
        (f"\ufeff{json.dumps(RUST)}\r\n\r\n{json.dumps(RUST)}", 2),
        (gzip.compress(json.dumps(RUST).encode(), mtime=0), 1),
    ],
    ids=["object", "array", "indented", "lines", "gzip"],
)
def test_each_form_of_corpus_is_read(project, content, count):
    project.write({"cases/a.json": content, "cases/LICENSE": "MIT", "cases/._a.json": b"\0"})
    for corpus in ("cases", "cases/a.json"):
        cases = bench(project, corpus, "--json").json()["accuracy"]["cases"]
        assert [case["missing"] for case in cases] == [["nonsense"]] * count


def test_the_must_have_corpus_has_distinct_cases():
    cases = read_cases(CHECKOUT / "benchmarks/ignore")
    assert len({case.name for case in cases}) == len({case.tree for case in cases}) == len(cases)


@pytest.mark.parametrize(
    ("gates", "code"),
    [
        ("", 0),
        ("--min-recall 0.5 --min-f1 0.001", 0),
        ("--min-recall 0.51", 2),
        ("--min-f1 0.9", 3),
        ("--max-p99-ms 0", 4),
        ("--max-p99-ms 0 --min-f1 1 --min-recall 1", 2),
    ],
)
def test_each_gate_has_its_exit_code(rust, gates, code):
    outcome = bench(rust, "rust.json", *gates.split())
    assert (outcome.code, "MISSED" in outcome.out) == (code, bool(code))


def test_a_result_that_depends_on_the_order_of_paths_fails_before_any_gate(rust, generating):
    generating("\n".join)
    outcome = bench(rust, "rust.json", "--repeats", "20", "--min-recall", "1")
    assert outcome.code == 1
    assert "NOT DETERMINISTIC: rust." in outcome.out


def test_the_diff_is_printed_on_request(rust, generating):
    generating(lambda _: "target/\n*.o\n")
    diff = "- rust, missing: `nonsense`\n- rust, extra: `*.o`\n"
    assert diff in bench(rust, "rust.json", "--diff").out
    assert "missing" not in bench(rust, "rust.json").out


@pytest.mark.parametrize("option", ["--templates=upstream", "--rules-table=mined.rules"])
def test_other_rules_are_measured(rust, option):
    table = "version 1\n[rust]\nanywhere  nonsense  A test\n"
    rust.write({"upstream/Rust.gitignore": "target/\nnonsense\n", "mined.rules": table})
    assert bench(rust, "rust.json", option, "--min-recall=1").code == 0


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "absent.json",
        ".git",
        "rust.json surplus",
        "rust.json --unknown",
        "rust.json --repeats 0",
        "rust.json --min-f1",
        "rust.json --min-recall 85",
        "rust.json --max-p99-ms nan",
        "rust.json --max-harmed 0",
        "rust.json --templates absent",
        "rust.json --rules-table rust.json",
    ],
)
def test_bad_usage_is_64(rust, arguments):
    outcome = bench(rust.write({".git/HEAD": ""}), *arguments.split())
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (64, "", 1)


@pytest.mark.parametrize(
    "content",
    [
        *("", "[]", "{", "7", "[7]", b"\xff\xfe{\0", b"\x1f\x8b\x08", b'{"name": "\xff"}'),
        pytest.param('{"x":' + "[" * 100_000, id="deep"),
        json.dumps({**RUST, "tree": "Cargo.toml"}),
        json.dumps(RUST) + '\n{"name": "second"}',
        json.dumps({**SHOP, "tree": 7}),
    ],
)
def test_bad_input_is_64_and_names_the_file(project, content):
    outcome = bench(project.write({"bad.json": content, **UPSTREAM}), "bad.json")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (64, "", 1)
    assert "bad.json" in outcome.err


def test_git_judges_real_repositories(real):
    assert bench(real, "repos.gz", "--json").json()["fit"]["repositories"] == [
        {
            "name": "shop",
            "harm": {":odd name.log": "*.log"},
            "later_harm": {":odd name.log": "*.log", "target/kept.rs": "target/"},
            "samples": 3,
            "missed": ["sample.pyc"],
            "rules": 3,
        }
    ]
    report = bench(real, "repos.gz").out
    assert "| shop | the earlier tree | `target/` | 1 | target/kept.rs |" in report
    assert "| 1 of 1 | 1 of 1 | 0.667 | 3 |" in report


@pytest.mark.parametrize(
    ("gates", "code"),
    [
        ("--max-harmed 1 --max-harmed-later 1 --min-coverage 0.66 --max-median-rules 3", 0),
        ("--max-harmed 0", 5),
        ("--max-harmed-later 0", 6),
        ("--min-coverage 0.67", 7),
        ("--max-median-rules 2", 8),
        ("--min-recall 0", 64),
        ("--generic-from absent", 64),
    ],
)
def test_each_figure_of_real_repositories_has_a_gate(real, gates, code):
    assert bench(real, "repos.gz", *gates.split()).code == code


def test_a_figure_that_the_repositories_cannot_give_is_left_out(real):
    real.write({"bare.jsonl": json.dumps({"name": "bare", "tree": ["a"], "gitignore": []})})
    assert "| 0 of 1 | - | - | 4 |" in bench(real, "bare.jsonl").out
    assert bench(real, "bare.jsonl", "--max-harmed-later=0").code == 64


@pytest.mark.parametrize("python", ["absent", sys.executable], ids=["absent", "without it"])
def test_a_missing_peer_is_a_named_gap(rust, monkeypatch, python):
    monkeypatch.setattr(peer, "LARGE_TREE_FILES", 10)
    outcome = bench(rust, "rust.json", "--peer-python", python)
    assert outcome.code == 0
    assert f"Not compared with occam-gitignore: {rust.root / python}: " in outcome.out


@posix_only
def test_the_peers_times_become_ratios(rust, monkeypatch):
    monkeypatch.setattr(peer, "LARGE_TREE_FILES", 300)
    monkeypatch.setattr(peer, "timed", lambda generator, tree: (generator(tree), 2))
    answer = json.dumps({"version": "9", "times": [[1, 4, 5]]})
    rust.write({"python": f"#!/bin/sh\necho '{answer}'\n"})
    os.chmod(rust.root / "python", 0o755)
    report = bench(rust, "rust.json", "--peer-python", "python").out
    assert "| The corpus | 2.000 | 4.000 | 0.500 |" in report
    assert "| A generated monorepo of 300 files | 2.000 | 4.000 | 0.500 |" in report


def test_it_needs_no_extra(rust, tmp_path_factory):
    code = "import sys; sys.modules.update(psutil=None, bpe_openai=None)"
    without = on_startup(tmp_path_factory.mktemp("startup"), code)
    assert rust.run("bench", "ignore", "rust.json", **without).out.endswith("Passed\n")
