"""The mutations, with stand-in arms and with Brevi, on a key that is written here."""

import re

import pytest

from brevi.bench.graph import keys, mutations
from brevi.bench.graph.arms import ARMS, Release, ToolGraph
from brevi.bench.graph.bench import Bench, Repository
from brevi.bench.graph.grader import Edge
from brevi.bench.graph.keys import Site, Target
from brevi.bench.graph.mutations.changes import insert
from brevi.bench.graph.mutations.planner import KINDS, plan
from brevi.bench.graph.mutations.sources import Sources, parse
from brevi.bench.processes import RunError
from brevi.errors import BreviError
from support import Project

# In each, line 3 of the first file calls `work`, which is on line 2 of the second.
PROJECTS = {
    "python": {
        "a.py": "from z import work\ndef main():\n    work()\n",
        "z.py": "\ndef work(): ...",
    },
    "typescript": {
        "a.ts": "\ufeffimport { work } from './z'\r\nfunction main() {\r\n  work()\r\n}\r\n",
        "z.ts": "\nexport function work() {}",
    },
    "go": {
        "a.go": "package p\nfunc main() {\n\twork()\n}",
        "z.go": "package p\nfunc work() {}\n",
    },
    "java": {
        "A.java": "class A {\n  void main() {\n    Z.work();\n  }\n}\n",
        "Z.java": "class Z {\n  static void work() {}\n}\n",
    },
}


class Blind:
    index_folder = ".index"

    @classmethod
    def install(cls):
        return Release((), "1")

    def __init__(self, release, root, home):
        self.root = root

    def build(self):
        pass

    def read(self):
        return ToolGraph([], frozenset(), frozenset())


class ByName(Blind):
    def read(self):
        files = [f for f in sorted(self.root.glob("*.py")) if re.search(r"def work", f.read_text())]
        return super().read()._replace(calls=[Edge("a.py", 3, files[0].name, 2, "work")])


class Brittle(ByName):
    def build(self):
        if any(self.root.glob("decoy*")):
            raise RunError("it crashed")


@pytest.fixture(autouse=True)
def stand_ins(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path / "home"))
    for arm in (Blind, ByName, Brittle):
        monkeypatch.setitem(ARMS, arm.__name__, arm)


def subject(folder, language, changed=(), name="small"):
    caller, home = PROJECTS[language]
    site = Site(caller, "work", 3, 3, "internal", (Target(home, "work", 2, 2),))
    root = Project(folder / name).write(PROJECTS[language] | dict(changed)).root
    (folder / f"{name}.jsonl").write_bytes(keys.encode([site]))
    return Repository(name, root, language), site


def measured(arm, *repositories):
    folder = repositories[0].root.parent
    return mutations.measure(Bench(repositories, [arm], keys_folder=folder))


def counts(results):
    return [(row.passed, row.failed, row.vacuous) for row in results.rows]


@pytest.mark.parametrize("language", PROJECTS)
def test_brevi_passes_and_the_original_is_untouched(tmp_path, language):
    repository, _ = subject(tmp_path, language)
    before = {file: file.read_bytes() for file in repository.root.glob("*.*")}
    assert counts(measured("brevi", repository)) == [(1, 0, 0)] * 3
    assert {file: file.read_bytes() for file in repository.root.glob("*.*")} == before


def test_an_arm_that_binds_by_name_fails_and_a_blind_one_is_vacuous(tmp_path):
    repository, _ = subject(tmp_path, "python")
    assert [row.failures for row in measured("byname", repository).rows] == [
        ["a.py:3 work: went to decoy70001.py:2"],
        ["a.py:3 work: stayed"],
        ["a.py:3 work: stayed"],
    ]
    assert counts(measured("blind", repository)) == [(0, 0, 1)] * 3


def test_the_command_exits_with_1_if_brevi_fails(tmp_path, monkeypatch):
    from click.testing import CliRunner

    from brevi.cli.commands.bench.graph.mutations import mutations as command

    monkeypatch.setitem(ARMS, "Brevi", ByName)
    subject(tmp_path, "python")
    outcome = CliRunner().invoke(command, ["small", "--arm=brevi", "--keys=."], obj=tmp_path)
    assert (outcome.exit_code, "a.py:3 work: stayed" in outcome.output) == (1, True)


def test_an_arm_that_crashes_on_a_mutant_is_a_gap(tmp_path):
    found = measured("brittle", subject(tmp_path, "python")[0])
    assert [str(gap) for gap in found.gaps] == ["Brittle on small: after the decoy: it crashed"]
    assert "| not measured | 0 / 1 / 0 |" in "\n".join(mutations.lines(found.rows))


def test_a_kind_with_no_site_is_a_gap_and_an_error_if_it_has_none_anywhere(tmp_path):
    twice, _ = subject(tmp_path, "python", {"z.py": "\ndef work(): ...\nwork = len\n"}, "twice")
    found = measured("blind", twice, subject(tmp_path, "python")[0])
    assert [(gap.arm, gap.repository) for gap in found.gaps] == [("rename", "twice")]
    with pytest.raises(BreviError, match="no repository has a site for the rename"):
        measured("blind", twice)


@pytest.mark.parametrize(
    ("language", "changed"),
    [
        ("typescript", {"z.ts": "\nexport default function work() {}"}),
        ("java", {"Z.java": "class Z {\nstatic void work() {}\nstatic void work(int... i) {}}"}),
        (
            "java",
            {
                "Z.java": "class Z extends Y {\n  static void work() {}\n}",
                "Y.java": "class Y { static void work() {} }",
            },
        ),
        ("go", {"z_windows.go": "package p\nfunc work() {}\n"}),
    ],
)
def test_a_target_with_something_to_fall_back_on_is_not_renamed(tmp_path, language, changed):
    repository, site = subject(tmp_path, language, changed)
    sources = Sources(repository)
    assert [len(plan(kind, [site], sources, language, 1)) for kind in KINDS][:2] == [1, 0]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("language", PROJECTS)
def test_a_mutant_parses_and_keeps_its_lines(tmp_path, language, kind):
    repository, site = subject(tmp_path, language)
    (mutation,) = plan(kind, [site], Sources(repository), language, 1)
    insert(mutation.insertions, repository.root)
    for path in {each.path for each in mutation.insertions}:
        assert not parse(path, (repository.root / path).read_bytes()).has_error
    for path, line in ((site.file, 3), (site.targets[0].file, 2)):
        assert b"work" in (repository.root / path).read_bytes().split(b"\n")[line - 1]
