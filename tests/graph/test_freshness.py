"""A long-lived workspace's index equals a cold build, row for row, whatever happens."""

import posixpath
import random
import shutil
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import cases
from brevi.graph.api import LongLivedGraph
from brevi.graph.languages import holds_code
from brevi.graph.project_model import may_be_manifest
from brevi.graph.resolve import Resolver
from brevi.graph.sections import Section
from brevi.graph.snapshot import detector, monitors
from brevi.graph.store.tables import Tables
from brevi.graph.sync import pipeline, resolution
from scripts.replay_commits import replay
from support import Project

LANGUAGES = sorted(folder.name for folder in cases.FOLDER.iterdir() if folder.is_dir())
PROJECTS = {cases.name(path): cases.read(path) for path in cases.ALL}

# Hypothesis favours small choices, and so would stay with the first files. A seed spreads them.
chances = st.integers(0, 2**32).map(random.Random)


def has_manifest(files):
    return any(map(may_be_manifest, files))


def spans_files(files):
    return sum(map(holds_code, files)) > 1


class Editing(RuleBasedStateMachine):
    """Two copies of a project go through the same history. The first has one workspace."""

    def __init__(self, language):
        super().__init__()
        self.choices = [
            files
            for name, files in PROJECTS.items()
            if name.startswith(f"{language}/") and spans_files(files)
        ]
        self.scratch = tempfile.TemporaryDirectory()
        self.synced = Project(Path(self.scratch.name, "synced"))
        self.cold = Project(Path(self.scratch.name, "cold"))
        self.copies = self.synced, self.cold
        self.files = {}
        self.history = []
        self.other_branch = None
        self.graph = None

    def teardown(self):
        if self.graph:
            self.graph.close()
        self.scratch.cleanup()

    def become(self, files):
        for project in self.copies:
            for path in self.files.keys() - files.keys():
                (project.root / path).unlink()
            project.write({p: text for p, text in files.items() if text != self.files.get(p)})
        self.history.append(self.files)
        self.files = files

    def pick(self, chance, wanted=holds_code):
        return chance.choice(sorted(filter(wanted, self.files)))

    def with_sources(self):
        return any(map(holds_code, self.files))

    @initialize(chance=chances, in_git=st.booleans(), polls=st.booleans())
    def start(self, chance, in_git, polls):
        configured = [files for files in self.choices if has_manifest(files)]
        self.become(chance.choice(chance.choice([self.choices, configured or self.choices])))
        self.history.clear()
        if in_git:
            for project in self.copies:
                project.commit().git("branch", "--move", "here")
                project.git("branch", "there")
            self.other_branch = "there", self.files
        self.synced.graph.index()
        monitor = monitors.PollingMonitor if polls else monitors.best_monitor
        with mock.patch.object(detector, "best_monitor", monitor):
            self.graph = LongLivedGraph(self.synced.root)
        # An edit of every file makes the workspace resolve them all, and so fills its cache.
        self.become({p: text + "\n" for p, text in self.files.items()})

    @precondition(with_sources)
    @rule(chance=chances)
    def edit(self, chance):
        for _ in range(chance.randint(1, 4)):
            if self.with_sources():
                self.become(cases.edit(self.files, self.pick(chance), chance))

    @precondition(with_sources)
    @rule(chance=chances)
    def edit_what_another_file_uses(self, chance):
        self.become(cases.edit_used_declaration(self.files, chance)[1])

    @precondition(with_sources)
    @rule(chance=chances)
    def edit_and_let_a_command_sync(self, chance):
        self.become(cases.edit_used_declaration(self.files, chance)[1])
        self.synced.graph_with(executor=None).index()

    @precondition(lambda self: has_manifest(self.files))
    @rule(chance=chances)
    def edit_a_manifest(self, chance):
        self.become(cases.edit(self.files, self.pick(chance, may_be_manifest), chance))

    @rule(chance=chances)
    def add_files_of_another_project(self, chance):
        other = chance.choice(chance.choice([self.choices, list(PROJECTS.values())]))
        self.become(self.files | dict(chance.sample(sorted(other.items()), min(3, len(other)))))

    @precondition(with_sources)
    @rule(chance=chances, content=st.sampled_from([None, "", "\0" * 99]))
    def delete_empty_or_spoil(self, chance, content):
        files = self.files | {self.pick(chance): content}
        self.become({path: text for path, text in files.items() if text is not None})

    @precondition(with_sources)
    @rule(chance=chances, is_copy=st.booleans())
    def rename_or_move(self, chance, is_copy):
        old = self.pick(chance)
        folder, name = posixpath.split(old)
        new = chance.choice(
            [
                posixpath.join(folder, f"new_{name}"),
                posixpath.join(folder, "moved", name),
                posixpath.join(posixpath.dirname(self.pick(chance)), name),
            ]
        )
        kept = {path: text for path, text in self.files.items() if is_copy or path != old}
        self.become(kept | {new: self.files[old]})

    @precondition(with_sources)
    @rule(chance=chances, rules=st.sampled_from([".gitignore", "brevi.toml"]))
    def ignore(self, chance, rules):
        pattern = chance.choice(self.pick(chance).split("/"))
        if rules == ".gitignore":
            self.become(self.files | {rules: pattern})
        else:
            for project in self.copies:
                project.write({rules: f"[graph]\nexclude = [{pattern!r}]"})

    @precondition(lambda self: self.history)
    @rule(chance=chances)
    def go_back(self, chance):
        self.become(chance.choice(self.history))

    @precondition(lambda self: self.other_branch)
    @rule()
    def switch_branch(self):
        name, files = self.other_branch
        for project in self.copies:
            project.git("add", "--all", "--force", "--", ".", ":!.brevi")
            project.git("commit", "--quiet", "--allow-empty", "--message", "Save")
            project.git("switch", "--quiet", name)
        self.other_branch = "here" if name == "there" else "there", self.files
        self.files = files

    @rule()
    def ask_and_wait(self):
        self.graph.references()
        while self.graph.prime():
            pass

    @invariant()
    def a_sync_equals_a_cold_build(self):
        self.graph.index()
        self.graph.prepare()
        shutil.rmtree(self.cold.root / ".brevi", ignore_errors=True)
        assert self.synced.rows() == self.cold.cold_rows(), "the rows differ"


def explore(language, examples):
    # A seed cannot be made simpler, so shrinking a failure would only take minutes.
    limits = settings(
        max_examples=examples,
        stateful_step_count=10,
        phases=[Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(lambda: Editing(language), settings=limits)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_synced_index_equals_a_cold_build(language):
    explore(language, examples=5)


class StaleResolver:
    """It takes an edited file's new facts, but keeps the answers that came from the old ones."""

    def __init__(self, *arguments):
        self.real = Resolver(*arguments)

    def __getattr__(self, name):
        return getattr(self.real, name)

    def invalidate(self, edited, _keys):
        for path in edited:
            self.real._files.units.pop(path, None)


DEFECTS = {
    "a stale memo": (resolution, "Resolver", StaleResolver),
    "a stale section": (Section, "survives", lambda *_: True),
    "readers are not resolved again": (Tables, "readers", lambda *_: iter(())),
    "a deleted file changes no key": (pipeline, "_keys_lost", lambda _facts: set()),
}


@pytest.mark.parametrize("defect", DEFECTS)
def test_the_machine_finds_a_planted_defect(monkeypatch, defect):
    monkeypatch.setattr(*DEFECTS[defect])
    with pytest.raises(AssertionError, match="rows"):
        explore("python", examples=50)


@pytest.mark.parametrize("is_planted", [False, True])
def test_the_replay_of_commits_finds_a_stale_memo(project, tmp_path, monkeypatch, is_planted):
    library = "class A:\n def run(self): ...\nclass B(A):\n def run(self): ...\nmade = A()\n"
    use = "import library\nlibrary.made.run()\n"
    project.write({"library.py": library, "use.py": use, "again.py": use}).commit()
    project.write({"again.py": "\n" + use}).commit()
    project.write({"library.py": library.replace("A()", "B()")}).commit()
    if is_planted:
        monkeypatch.setattr(*DEFECTS["a stale memo"])
    steps = list(replay(project.root, 2, 1, tmp_path))
    assert [bool(step.differences) for step in steps] == [False, is_planted]
