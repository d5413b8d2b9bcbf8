"""The harness, with Brevi as its one real arm and a key that is written here."""

import pytest

from brevi.bench import provenance
from brevi.bench.graph import accuracy, artifacts, audit, bench, call_sites, keys, results
from brevi.bench.graph.arms import ARMS, Brevi
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.keys import Site, Target
from brevi.bench.processes import RunError
from brevi.errors import BreviError
from support import Project

FILES = {
    "a.py": "def f(): ...\ndef g(x):\n    f()\n    x.f()\n",
    "b.go": "package b\nfunc h() { h() }\n",
}
KEY = [Site("a.py", "f", line, line, "internal", (Target("a.py", "f", 1, 1),)) for line in (3, 4)]
CLEAN = provenance.TreeState("c" * 40, b"")


class Missing(Brevi):
    @classmethod
    def install(cls):
        raise RunError("no registry")


class Failing(Brevi):
    build_arguments = ("no-such-command",)


@pytest.fixture
def subject(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(bench, "tree_state", lambda: CLEAN)
    (tmp_path / "small.jsonl").write_bytes(keys.encode(KEY))
    root = Project(tmp_path / "small").write(FILES).root
    return Repository("small", root, "python", "library", "a" * 40)


def measured(subject, arms=("brevi",), **options):
    return accuracy.measure(Bench([subject], arms, keys_folder=subject.root.parent, **options))


def test_a_failing_or_missing_arm_is_a_named_gap_and_no_zero(subject, monkeypatch, tmp_path):
    monkeypatch.setitem(ARMS, "Missing", Missing)
    monkeypatch.setitem(ARMS, "Failing", Failing)
    found = measured(subject, ["brevi", "missing", "failing"])
    (row,) = found.rows
    # The call in Go is of another language than the one that is judged.
    assert (row.arm, row.raw, row.precision, row.recall) == ("Brevi", 1, (1, 1), (1, 2))
    assert [(gap.arm, gap.repository) for gap in found.gaps] == [
        ("Missing", ""),
        ("Failing", "small"),
    ]
    assert found.publishable
    assert not (subject.root / ".brevi").exists()
    results.save(found, tmp_path)
    assert results.load(tmp_path / "accuracy.json", accuracy.Accuracy) == found


def test_a_restored_index_is_the_same_says_its_age_and_is_not_publishable(subject):
    first, second = (measured(subject, use_cache=True) for _ in range(2))
    assert (first.publishable, first.from_cache) == (True, {})
    assert (second.rows, second.publishable) == (first.rows, False)
    assert "The index of Brevi on small was built at 20" in "\n".join(results.conditions(second))
    address = artifacts.Address("Brevi", first.versions["Brevi"], "small", subject.commit)
    assert artifacts.restore(address._replace(commit="b" * 40), subject.root / "other") is None
    (address.folder / "index/index.db").write_bytes(b"damaged")
    assert artifacts.restore(address, subject.root / "other") is None


@pytest.mark.parametrize(
    ("states", "objection"),
    [
        ([CLEAN._replace(changes=b" M a")] * 2, "not committed"),
        ([CLEAN, CLEAN._replace(commit="d" * 40)], "changed during the run"),
        ([CLEAN._replace(commit=None)] * 2, "commit is not known"),
    ],
)
def test_a_dirty_or_moving_tree_is_not_publishable(subject, monkeypatch, states, objection):
    monkeypatch.setattr(bench, "tree_state", iter(states).__next__)
    found = Bench([subject], ["brevi"]).results("accuracy", [])
    assert not found.publishable
    assert objection in found.why_not[0]


def test_a_pinned_checkout_that_moves_during_the_run_is_not_publishable(subject):
    checkout = Project(subject.root).commit()
    run = Bench([subject], ["brevi"])
    assert run.results("accuracy", []).publishable
    checkout.write({"a.py": ""})
    assert run.results("accuracy", []).why_not == ["the checkout of small changed during the run"]


def test_any_folder_can_be_graded_but_not_published_and_a_gate_can_fail(subject):
    command = ("bench", "graph", "accuracy", ".", "--arm", "brevi", "--keys", "..")
    outcome = Project(subject.root).brevi(*command, "--language=python", "--min-recall=0.6")
    assert "**Not publishable:** not pinned: small" in outcome.out
    assert "accuracy small --language python --arm brevi`" in outcome.out
    assert (outcome.code, "recall is 0.5000, under 0.6" in outcome.err) == (1, True)


def test_a_scope_that_matches_nothing_is_an_error(subject):
    with pytest.raises(BreviError, match="has no java file"):
        Repository.at(subject.root, "java")
    (subject.root.parent / "small.jsonl").write_bytes(b"")
    with pytest.raises(BreviError, match="key has no call"):
        measured(subject)


def test_a_language_is_known_or_refused(subject):
    with pytest.raises(BreviError, match="no language is named Python; they are python, "):
        Repository.at(subject.root, "Python")
    Project(subject.root).write({"c.js": ""})
    assert Repository.at(subject.root, "javascript").language == "typescript"


def test_edges_in_files_that_the_compiler_did_not_read_are_owned_up_to(subject):
    project = Project(subject.root).write({"unread.py": "from a import f\nf()\n"})
    outcome = project.brevi("bench", "graph", "accuracy", ".", "--arm", "brevi", "--keys", "..")
    assert (outcome.code, "files of 1 of Brevi's edges" in outcome.err) == (0, True)


def test_a_sample_is_seeded_and_its_verdicts_give_an_interval(subject, tmp_path):
    Project(subject.root).write({"a.py": "def f(): ...\n" + "f()\n" * 40})
    run = Bench([subject], ["brevi"])
    header, *rows = audit.draw(run, seed=1, edges=4, sites=0)
    assert [header, *rows] == list(audit.draw(run, seed=1, edges=4, sites=0))
    assert [header, *rows] != list(audit.draw(run, seed=2, edges=4, sites=0))
    assert all(row.endswith("\tf()\tdef f(): ...") for row in rows)

    table = tmp_path / "verdicts.tsv"
    table.write_text("\n".join([header, *rows]))
    with pytest.raises(BreviError, match="needs a verdict"):
        audit.read_verdicts(table)
    verdicts = ["correct", "correct", "wrong", "ambiguous"]
    rows = [row.replace("\t\t\t", f"\t{v}\tWhy.\t") for row, v in zip(rows, verdicts, strict=True)]
    rows += [f"site\tsmall\ta.py\t2\tf\ta.py\t{line}\tinternal\tWhy." for line in (1, 9)]
    table.write_bytes("\r\n".join(["# A comment", header, *rows]).encode("utf-8-sig"))
    (found,) = audit.measure(run, [table]).rows
    assert (found.precision, found.recall, found.stale) == ((2, 4), (1, 2), 0)
    assert "0.500 (0.150 to 0.850)" in "\n".join(audit.lines([found]))


HEADER = "\t".join(audit.Row._fields)
EDGE = "edge\tsmall\ta.py\t3\tf\ta.py\t1\tcorrect\tWhy."


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([], "has no rows"),
        ([HEADER], "has no rows"),
        ([HEADER.replace("\t", ","), EDGE], "lacks the heading `sample`"),
        ([HEADER, EDGE, EDGE.replace("correct", "wrong")], "a.py:3 has 2 rows"),
        ([HEADER, EDGE.replace("correct", "yes")], "needs a verdict"),
        ([HEADER, EDGE.replace("Why.", "")], "needs a reason"),
        ([HEADER, EDGE.replace("\t3", "\t3.0")], "needs its file and line"),
        ([HEADER, EDGE.replace("\t1", "\t")], "needs its target's file and line"),
        ([HEADER, EDGE.replace("small", "other")], "other is not among the repositories"),
    ],
)
def test_a_faulty_table_of_verdicts_is_refused(subject, tmp_path, rows, complaint):
    (table := tmp_path / "verdicts.tsv").write_text("\n".join(rows))
    with pytest.raises(BreviError, match=complaint):
        audit.measure(Bench([subject], ["brevi"]), [table])


def test_a_table_is_scored_once_and_by_language_and_an_open_quote_hides_no_row(subject, tmp_path):
    run = Bench([subject, subject._replace(name="other", language="go")], ["brevi"])
    rows = [HEADER, EDGE.replace("Why", '"Why'), "edge\tother\tb.go\t2\th\tb.go\t2\twrong\tWhy."]
    (table := tmp_path / "verdicts.tsv").write_text("\n".join(rows))
    found = audit.measure(run, [table])
    assert {row.language: row.precision for row in found.rows} == {"python": (1, 1), "go": (0, 1)}
    assert found.command.endswith(" --verdicts VERDICTS/verdicts.tsv")
    with pytest.raises(BreviError, match="given twice"):
        audit.measure(run, [table, table])


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [('"cores"', '"kernels"', "provenance is faulty"), ('"found":1', '"found":9', "contradict")],
)
def test_damaged_results_get_one_line(subject, tmp_path, old, new, complaint):
    results.save(measured(subject), tmp_path)
    file = tmp_path / "accuracy.json"
    file.write_text(file.read_text().replace(old, new))
    for command in ("spread", "report"):
        outcome = Project(subject.root).brevi("bench", "graph", command, "..")
        assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
        assert complaint in outcome.err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("audit . --results out", "needs --verdicts"),
        ("accuracy . --lock corpus.lock", "needs --corpus"),
        ("oracle . --language python --against empty", "no internal site"),
    ],
)
def test_an_option_that_could_do_nothing_is_refused(subject, arguments, complaint):
    outcome = Project(subject.root).write({"empty": ""}).brevi("bench", "graph", *arguments.split())
    assert (outcome.code, complaint in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("language", "text", "calls"),
    [
        ("ruby", "def f(g)\n g\n f\n a.g\n A.new\n puts 1\nend\ndef g; end", "3f 4g 5new"),
        (
            "php",
            "<?php class A { function f() {\n$a?->f();\nnew \\B\\A();\nstrlen(1); } }",
            "2f 3A",
        ),
        ("swift", "class A { func f() {\nf { }\nx(.f())\nA<Int>()\nprint(1)\n} }", "2f 3f 4A"),
    ],
)
def test_sites_are_the_written_calls_of_names_that_the_project_declares(language, text, calls):
    found = call_sites.candidates(language, {"a": text.encode()})
    assert " ".join(f"{call.line}{call.name}" for call in found) == calls
