"""Switches, changes and their predictions, and the spread of an accuracy run."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from brevi.bench.graph import compare, keys, predictions, results, spread
from brevi.bench.graph.accuracy import Accuracy
from brevi.bench.graph.arms import ARMS, Brevi
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.grader import Grade
from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.predictions import Prediction, Tally
from brevi.bench.graph.results import Results
from brevi.bench.graph.switches import SWITCHES
from brevi.errors import BreviError
from support import Project

SOURCE = """\
class Cart { add() {} }
class Box<T> { item: T }
function make() { return new Cart() }
function each(visit: (cart: Cart) => void) {}
function use(box: Box<Cart>, thing: unknown, loose: any) {
  make().add()
  each((cart) => cart.add())
  if (thing instanceof Cart) thing.add()
  box.item.add()
  loose.add()
  loose.set.add()
  loose.twice()
}
class One { twice() {} }
class Two { twice() {} }
"""
ADD = (Target("a.ts", "add", 1, 1),)
KEY = [
    *(Site("a.ts", "add", line, line, "internal", ADD) for line in range(6, 11)),
    Site("a.ts", "add", 11, 11, "external"),
    Site("a.ts", "twice", 12, 12, "external"),
]


def year(number):
    return datetime(number, 1, 1, tzinfo=UTC)


def prediction(subject="unique-name", **changes):
    made = Prediction(
        subject=subject,
        recorded=year(2001),
        instrument="by hand",
        repositories=["small"],
        languages={"typescript": Tally(3, 0)},
    )
    return replace(made, **changes)


def row(correct, wrong, name="small", kind="library", language="typescript", arm="Brevi"):
    grade = Grade(correct, wrong, 0, 0, 0, correct, 10, 20, {})
    return Accuracy(name, language, kind, arm, correct + wrong, grade)


def run(*rows, **changes):
    origin = {"brevi_commit": None, "compiled": False, "cores": 1, "memory": 1}
    made = Results(
        experiment="accuracy",
        command="brevi bench graph accuracy",
        publishable=True,
        why_not=[],
        clean_tree=True,
        provenance=origin | {"date": year(2002).isoformat(), "processor": "", "system": ""},
        versions={},
        pins={"small": "a" * 40},
        keys={"small": "k"},
        from_cache={},
        gaps=[],
        rows=list(rows),
    )
    return replace(made, **changes)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    (tmp_path / "small.jsonl").write_bytes(keys.encode(KEY))
    root = Project(tmp_path / "small").write({"a.ts": SOURCE}).root
    return Bench([Repository("small", root, "typescript")], ["brevi"], keys_folder=tmp_path)


def test_each_switch_moves_only_its_own_calls(bench):
    found = compare.measure(bench, [prediction(name) for name in SWITCHES])
    assert {each.before for each in found.rows} == {Tally(4, 0)}
    assert {each.subject: each.measured for each in found.rows} == {
        **dict.fromkeys(SWITCHES, Tally(-1, 0)),
        "unique-name": Tally(1, 1),
    }
    assert "| 4 | +1 | +3 | -2 | 0 | +1 | +0 | +1 |" in "\n".join(compare.lines(found.rows))


def test_a_failed_build_is_a_gap(bench, monkeypatch):
    class Failing(Brevi):
        build_arguments = ("no-such-command",)

    monkeypatch.setitem(ARMS, "Brevi", Failing)
    found = compare.measure(bench, [prediction()])
    assert (found.rows, [gap.repository for gap in found.gaps]) == ([], ["small"])


@pytest.mark.parametrize(
    ("made", "refusal"),
    [
        ([], "without a prediction"),
        ([prediction()] * 2, "for one switch"),
        ([prediction("magic")], "no switch is named magic"),
        ([prediction(recorded=year(9000))], "younger"),
        ([prediction(repositories=["other"])], "is for other, not for small"),
        ([prediction(languages={"go": Tally(0, 0)})], "go must be in both"),
    ],
)
def test_a_switch_needs_its_prediction(bench, made, refusal):
    with pytest.raises(BreviError, match=refusal):
        compare.measure(bench, made)


def test_a_switch_cannot_be_predicted_again_once_it_is_measured(bench):
    earlier = compare.between(run(row(5, 1)), run(row(6, 1)), prediction())
    with pytest.raises(BreviError, match="younger"):
        compare.measure(bench, [prediction(recorded=year(2003))], earlier)


def test_a_change_is_split_by_language_and_inherits_objections():
    go = {"name": "gin", "language": "go"}
    before = run(row(5, 1), row(7, 0, **go), publishable=False, why_not=["dirty"])
    after = run(row(9, 1), row(6, 2, **go), row(1, 9, arm="Peer"))
    expected = {"go": Tally(0, 0), "typescript": Tally(3, 0)}
    made = prediction(repositories=["gin", "small"], languages=expected)
    found = compare.between(before, after, made)
    assert [each.miss for each in found.rows] == [Tally(-1, 2), Tally(1, 0)]
    assert (found.publishable, found.why_not) == (False, ["before the change, dirty"])


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"pins": {"small": "b" * 40}}, "different pins: small"),
        ({"keys": {"small": "other"}}, "different keys: small"),
        ({"provenance": {"date": year(2000).isoformat()}}, "younger"),
        ({"provenance": {}}, "have no date"),
        ({"rows": []}, "no figures for Brevi on small"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(changes, refusal):
    with pytest.raises(BreviError, match=refusal):
        compare.between(run(row(5, 1)), run(row(6, 1), **changes), prediction())


def test_the_command_records_once_and_then_measures(bench):
    project = Project(bench.repositories[0].root)
    command, file = ("bench", "graph", "compare"), "../unique-name.json"
    predict = (*command, "--predict", file, "--expect", "typescript=1,+1", "small")
    assert project.brevi(*command, ".").code == 2
    assert project.brevi(*predict).code == 2
    assert project.brevi(*predict, "--instrument", "by hand").code == 0
    assert project.brevi(*predict, "--instrument", "hindsight").code == 2
    assert predictions.read(project.root / file).instrument == "by hand"
    outcome = project.brevi(*command, ".", "--prediction", file, "--keys", "..")
    assert "| 4 | +1 | +1 | +0 | 0 | +1 | +1 | +0 |" in outcome.out


def test_spread_names_both_ends_and_claims_nothing_below_three_kinds(tmp_path):
    ours = [row(9, 1, "a"), row(5, 0, "b", "application"), row(8, 8, "c", "framework")]
    peer = [row(1, 1, name, arm="Peer") for name in "abc"]
    mute = [replace(each, arm="Mute", grade=row(0, 0).grade) for each in ours]
    accuracy = run(*ours, *peer, *mute)
    results.save(accuracy, tmp_path)
    text = Project(tmp_path).brevi("bench", "graph", "spread", ".").out
    assert "| 0.500 (c) to 1.000 (b) | 0.500 (b) to 0.900 (a) | all three kinds |" in text
    assert "| no claim: no application, no framework |" in text
    assert "| Mute | 3 | none | 0.000 (a) to 0.000 (c) | no claim" in text
    saved = results.load(tmp_path / "spread.json", spread.Spread)
    assert (saved, saved.provenance) == (spread.measure(accuracy), accuracy.provenance)
