import json
import random
import re
import xml.etree.ElementTree as ET

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi.bench.figures import Figure
from brevi.bench.graph.accuracy import Accuracy
from brevi.bench.graph.arms import ARMS
from brevi.bench.graph.cost import Cost
from brevi.bench.graph.grader import Grade
from brevi.bench.graph.results import Gap, Results, save
from brevi.bench.provenance import TreeState, provenance
from brevi.bench.report import page, plots, recorder, standings
from brevi.bench.report.blocks import BLOCKS, PLOTS
from brevi.bench.report.stored import Stored
from support import CHECKOUT, Project

TEMPLATE = CHECKOUT / "docs/benchmarks/page.md.in"
REPORT = ("bench", "graph", "report", "results")
WITH_TEMPLATE = (*REPORT, "--template", "figures/page.in")
SVG = "{http://www.w3.org/2000/svg}"


def graded(repository, arm, correct, wrong, found):
    grade = Grade(correct, wrong, 0, 0, 0, found, 1000, 2000, {"no edge": 1000 - found})
    return Accuracy(repository, "python", "library", arm, correct + wrong, grade)


def costed(repository, arm, seconds):
    figures = {"wall": seconds, "cpu": seconds, "memory": seconds * 5e7, "sync": seconds / 9}
    figures = {name: Figure.of([value]) for name, value in figures.items()}
    return Cost(repository, "python", 10, arm, figures, 0, 0)


def run(experiment, rows, gaps=(), why_not=()):
    return Results(
        experiment=experiment,
        command=f"brevi bench graph {experiment} --corpus CORPUS",
        publishable=not why_not,
        why_not=list(why_not),
        clean_tree=True,
        provenance=provenance()._asdict(),
        versions={row.arm: "1" for row in rows},
        pins={},
        keys={},
        from_cache={},
        gaps=list(gaps),
        rows=rows,
    )


MIXED = [
    graded("one", "Brevi", 900, 100, 900),
    graded("one", "CodeGraph", 990, 10, 500),
    graded("one", "repowise", 895, 105, 400),
    graded("one", "Graphify", 0, 0, 0),
    graded("two", "Brevi", 1000, 0, 1000),
    graded("two", "CodeGraph", 999, 1, 800),
]
GAPS = [Gap("repowise", "two", "it crashed"), Gap("code-review-graph", "", "not installed")]


@pytest.fixture
def folder(tmp_path):
    save(run("accuracy", MIXED, GAPS), tmp_path / "results")
    markers = "".join(f"<!-- results: {name} -->\n\n" for name in (*BLOCKS, *PLOTS))
    return Project(tmp_path).write({"figures/page.in": f"Prose.\n\n{markers}"})


def test_the_published_page_is_what_the_stored_results_make():
    files = page.compose(Stored(CHECKOUT / "benchmarks/results", is_draft=False), TEMPLATE)
    assert CHECKOUT.resolve() / "docs/benchmarks.md" in files
    for file, text in files.items():
        kept = file.read_text("utf-8") if file.exists() else None
        assert kept == text, f"{file.name} is stale: run `make docs`"


def test_the_templates_show_each_block_once():
    templates = "".join(file.read_text("utf-8") for file in TEMPLATE.parent.glob("*.md.in"))
    named = re.findall(r"<!-- results: (\S+) -->", templates)
    assert sorted(named) == sorted([*BLOCKS, *PLOTS])


def test_losses_ties_gaps_and_worst_cells_share_one_table():
    lines = list(standings.lines(run("accuracy", MIXED, GAPS)))
    assert (
        "| one | python | *0.900* / *0.900* | **0.990** / 0.500 | 0.895= / 0.400 | none / 0.000 "
        "| not measured |"
    ) in lines
    assert f"| two | python | 1.000 / 1.000 | 0.999= / 0.800 |{' not measured |' * 3}" in lines
    assert "| CodeGraph | 0, 1, 1 | 2, 0, 0 |" in lines
    assert "| Graphify | 0, 0, 0 | 1, 0, 0 |" in lines
    (loss,) = (line for line in lines if line.startswith("- "))
    assert loss.startswith("- one, precision: CodeGraph has 0.990")
    assert "suspect" not in "".join(lines)


def test_a_table_that_brevi_leads_throughout_is_called_suspect():
    rows = [graded("one", "Brevi", 990, 10, 990), graded("one", "CodeGraph", 500, 500, 500)]
    assert "suspect" in "".join(standings.lines(run("accuracy", rows)))
    assert "suspect" not in "".join(standings.lines(run("accuracy", rows[:1])))


def test_without_a_template_it_prints_what_it_has(folder):
    out = folder.brevi(*REPORT).out
    assert "## Accuracy" in out
    assert "## Cost" not in out
    assert "- repowise on two: it crashed" in out
    assert ARMS["Graphify"].caveat in out
    assert "Not run: runtime, audit, coverage, mutations, cost, scaling, serving, editing" in out


def test_a_page_has_its_plots_and_loses_one_whose_results_are_gone(folder):
    root = folder.root
    save(run("cost", [costed("a<&>", arm, 2.0) for arm in ARMS]), root / "results")
    assert folder.brevi(*WITH_TEMPLATE).code == 0
    text = (root / "figures.md").read_text("utf-8")
    assert "Prose." in text
    assert "Not run: `brevi bench graph mutations`." in text
    assert "(figures/cost-plot.svg)" in text
    labels = {each.text for each in ET.parse(root / "figures/cost-plot.svg").iter()}
    assert {"a<&>", "Cold build, s", "Peak memory, MB", *ARMS} <= labels

    (root / "results/cost.json").unlink()
    assert folder.brevi(*WITH_TEMPLATE).code == 0
    assert "cost-plot" not in (root / "figures.md").read_text("utf-8")
    assert not (root / "figures/cost-plot.svg").exists()


def test_each_other_template_makes_a_page_beside_it_but_replaces_no_one_elses(folder):
    folder.write({"figures/more.md.in": "<!-- results: accuracy-plot -->"})
    assert folder.brevi(*WITH_TEMPLATE).code == 0
    assert "](accuracy-plot.svg)" in (folder.root / "figures/more.md").read_text("utf-8")

    assert folder.write({"figures/more.md": "My own notes."}).brevi(*WITH_TEMPLATE).code == 2
    assert (folder.root / "figures/more.md").read_text("utf-8") == "My own notes."


def test_the_summary_counts_verdicts_and_divides_by_the_peers_cost(folder):
    seconds = {("a", "Brevi"): 1, ("a", "CodeGraph"): 4, ("b", "Brevi"): 3, ("b", "CodeGraph"): 2}
    rows = [costed(*cell, each) for cell, each in {**seconds, ("alone", "Brevi"): 9}.items()]
    save(run("cost", rows), folder.root / "results")
    out = folder.brevi(*REPORT).out
    assert "on 2 repositories | 4 leads, 2 ties, 1 losses | CodeGraph, repowise, Graphify |" in out
    assert "| Time of a cold build, on 2 repositories | 0.25 to 1.50 | CodeGraph: 1 |" in out


def test_results_that_are_not_publishable_make_only_a_marked_draft(folder):
    save(run("accuracy", MIXED, why_not=["restored from the cache"]), folder.root / "results")
    refusal = folder.brevi(*WITH_TEMPLATE)
    assert refusal.code == 2
    assert "not publishable: restored from the cache" in refusal.err
    assert not (folder.root / "figures.md").exists()
    assert folder.brevi(*REPORT).code == 2

    assert folder.brevi(*WITH_TEMPLATE, "--draft").code == 0
    assert "**Draft.**" in (folder.root / "figures.md").read_text("utf-8")
    assert folder.brevi(*REPORT, "--draft").out.startswith("**Draft.**")


@pytest.mark.parametrize(
    ("file", "text", "complaint"),
    [
        ("figures/page.in", "<!-- results: speed -->", "no block is named speed"),
        ("figures/more.md.in", "<!-- results: speed -->", "no block is named speed"),
        ("figures/page.in", "Prose alone.", "has no line such as"),
        ("figures.md", "My own notes.", "was not made by this command"),
        ("results/audit.json", "{", "not these results"),
        (
            "results/cost.json",
            msgspec.json.encode(msgspec.structs.replace(run("cost", []), provenance={})).decode(),
            "provenance is faulty",
        ),
    ],
    ids=["block", "second template", "no marker", "foreign page", "broken JSON", "provenance"],
)
def test_bad_input_gets_one_line_and_nothing_is_written(folder, file, text, complaint):
    outcome = folder.write({file: text}).brevi(*WITH_TEMPLATE)
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert complaint in outcome.err
    assert (folder.root / file).read_text("utf-8") == text
    assert not list(folder.root.glob("figures/*.svg"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_saved_on_windows_makes_the_same_page(folder, encoding):
    template, stored = (
        folder.root / "figures/page.in",
        Stored(folder.root / "results", is_draft=False),
    )
    plain = page.compose(stored, template)
    template.write_bytes(template.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert page.compose(stored, template) == plain


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers())
def test_each_mark_lies_inside_its_plot(seed):
    chance = random.Random(seed)
    cells = [(name, arm) for name in "ab" for arm in chance.sample([*ARMS], chance.randint(1, 5))]
    rows = [graded(*cell, *(chance.choice([1, 7, 1000]) for _ in range(3))) for cell in cells]
    panel = {cell: 10 ** chance.uniform(-3, 4) for cell in cells}
    for drawn in (plots.accuracy(rows), plots.cost({"Time, s": panel})):
        root = ET.fromstring(drawn)
        marks = [e for e in root.iter(f"{SVG}path") if " on " in e.findtext(f"{SVG}title", "")]
        assert len(marks) == len(cells)
        for mark in marks:
            x, y = map(float, re.match(r"M(\S+) ([\d.]+)", mark.get("d")).groups())
            assert 0 < x < int(root.get("width"))
            assert 0 < y < int(root.get("height"))


def test_the_other_benchmarks_store_totals_without_text_or_paths(tmp_path):
    labels = {"evidence": ["private words", "absent words"], "kind": "test"}
    case = {"name": "private", "tree": ["a.py"], "expected": ["__pycache__/"]}
    project = Project(tmp_path).write(
        {
            "cases/private/output.txt": "private words\n",
            "cases/private/case.json": json.dumps(labels),
            "trees.json": json.dumps(case),
        }
    )
    project.brevi("bench", "output", str(tmp_path / "cases"), "--results", "results")
    project.brevi("bench", "ignore", "trees.json", "--repeats", "1", "--results", "results")
    project.brevi("bench", "skills", "--results", "results")
    kept = "".join(file.read_text("utf-8") for file in (tmp_path / "results").iterdir())
    assert not re.search(f"private|absent words|{tmp_path.name}", kept)
    out = project.brevi(*REPORT, "--draft").out
    assert re.search(r"\| Captures \| Brevi \|.* 0\.500 \| 0 of 1 \|", out)
    assert re.search(r"\| `trees` \| 1 \| [\d.]+ \| 1\.000 \|", out)
    assert "generated-skills | `stable` | Words |" in out
    assert "brevi bench output cases\n" in out


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (("a", b""), ("a", b""), ""),
        (("a", b"M x"), ("a", b"M x"), "not committed"),
        (("a", b""), ("b", b""), "changed during the run"),
        ((None, b""), (None, b""), "not known"),
    ],
)
def test_only_a_clean_and_still_checkout_is_publishable(
    tmp_path, monkeypatch, before, after, reason
):
    states = iter([TreeState(*before), TreeState(*after)])
    monkeypatch.setattr(recorder, "tree_state", lambda: next(states))
    recorder.Recording(tmp_path).save("output", ["output"], [])
    kept = json.loads((tmp_path / "output.json").read_text("utf-8"))
    assert kept["publishable"] == (not reason)
    assert reason in "".join(kept["why_not"])
