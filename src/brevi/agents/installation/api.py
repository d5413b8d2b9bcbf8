"""`install` and `uninstall`: plan every file's change, and only then write."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from brevi.agents.installation import files, launchers, record
from brevi.agents.installation.advice import advice
from brevi.agents.installation.files import File, Write
from brevi.agents.installation.layouts import TITLES, Choices, Target, layout
from brevi.agents.installation.record import Before
from brevi.agents.installation.targets import Draft, Settings
from brevi.atomic import remove_abandoned
from brevi.errors import BreviError
from brevi.folders import find_root, require_project


class FileChange(NamedTuple):
    path: str
    """From the project's root, or absolute for a file of the user's."""
    action: Literal["create", "update", "delete"]
    diff: tuple[str, ...]
    """Brevi's own entries or lines, each after `+` or `-`. No other setting is in it."""


class Installation(NamedTuple):
    agent: str
    scope: Literal["user", "project"]
    dry_run: bool
    changes: tuple[FileChange, ...]
    notes: tuple[str, ...]
    """What is left for the user to do, or to know."""


def install(
    agent: str, start: str | os.PathLike[str] = ".", *, project: bool = False, dry_run: bool = False
) -> Installation:
    """Register the server and the hooks in an agent: for the user, or `start`'s project."""
    root = find_root(Path(start))
    plan = _Plan(agent, root if project else None)
    launcher = launchers.choose(shared=project)
    notes = []
    targets = [plan.choose(choices) for choices in plan.layout]
    befores = plan.befores(targets)
    for target in targets:
        file = plan.read(target)
        if plan.revise(file, target.installed(file, launcher, befores[file.target])):
            plan.record.files[str(file.target)] = befores[file.target]
        if isinstance(target, Settings) and (obstacle := target.obstacle(file)):
            notes.append(
                f"{TITLES[agent]} will not use the {target.noun} in {file.name}: {obstacle}."
            )
    if project and launcher == launchers.PLAIN:
        notes.append(f"The project's files say `brevi`, so it must be on {TITLES[agent]}'s PATH.")
    elif project:
        notes.append(
            "`brevi` is not on PATH, so the project's files hold a path of this machine. Before"
            " you commit them, put it on PATH and install again."
        )
    return plan.carry_out(dry_run, (*notes, *advice(agent, root, project)))


def uninstall(
    agent: str, start: str | os.PathLike[str] = ".", *, project: bool = False, dry_run: bool = False
) -> Installation:
    """Remove what `install` added, and nothing else."""
    root = find_root(Path(start))
    plan = _Plan(agent, root if project else None)
    targets = [target for choices in plan.layout for target in choices]
    # In the opposite order, so that each edit finds the text that it left.
    for target in reversed(targets):
        file = plan.read(target)
        plan.revise(file, target.uninstalled(file, plan.recorded(target)))
    for target in targets:
        plan.record.files.pop(str(plan.read(target).target), None)
    return plan.carry_out(dry_run, ())


class _Plan:
    """The files as they will be. Two targets may be one file."""

    def __init__(self, agent: str, root: Path | None) -> None:
        self._agent, self._root = agent, root
        self.layout = layout(agent, root)
        if root and root == Path.home().resolve():
            raise BreviError(f"{root}: is your home folder, not a project; leave out --project")
        if root:
            require_project(root)
        self._record_file, self.record = record.load()
        self._originals: dict[Path, File] = {}
        self._drafts: dict[Path, File] = {}
        self._diffs: dict[Path, list[str]] = {}

    def read(self, target: Target) -> File:
        file = files.read(target.path, self._root)
        return self._drafts.get(file.target) or self._originals.setdefault(file.target, file)

    def befores(self, targets: list[Target]) -> dict[Path, Before]:
        """A file's record counts only while an entry is in the file."""
        found = [(target, self.read(target)) for target in targets]
        fresh = {file.target: Before(existed=file.data is not None) for _, file in found}
        return fresh | {file.target: self.recorded(t) for t, file in found if t.launchers(file)}

    def recorded(self, target: Target) -> Before:
        """With no record, a file that is left empty goes, unless a link leads to it."""
        unknown = Before(existed=target.path.is_symlink())
        return self.record.files.get(str(self.read(target).target), unknown)

    def choose(self, choices: Choices) -> Target:
        present = [target for target in choices if self.read(target).data is not None]
        holding = [target for target in present if target.launchers(self.read(target))]
        chosen = (*holding, *present, choices[-1])[0]
        # The agent merges these files, so an entry of the user's in any of them is in the way.
        for other in present:
            if other != chosen:
                other.installed(self.read(other), launchers.PLAIN, Before())
        return chosen

    def revise(self, file: File, draft: Draft) -> bool:
        if draft.diff:
            data = None if draft.text is None else file.encoded(draft.text)
            self._drafts[file.target] = file._replace(data=data)
            self._diffs.setdefault(file.target, []).extend(draft.diff)
        return bool(draft.diff)

    def carry_out(self, dry_run: bool, notes: tuple[str, ...]) -> Installation:
        writes = [
            Write(self._originals[target], draft.data, private=not self._root)
            for target, draft in self._drafts.items()
        ]
        for write in writes:
            files.refuse_if_read_only(write.file)
        if not dry_run:
            for target in (*self._originals, self._record_file.target):
                remove_abandoned(target)
            record.commit(self._record_file, self.record, writes)
        scope: Literal["user", "project"] = "project" if self._root else "user"
        return Installation(self._agent, scope, dry_run, tuple(self._changes(writes)), notes)

    def _changes(self, writes: list[Write]) -> Iterator[FileChange]:
        for file, data, _ in writes:
            diff = tuple(self._diffs[file.target])
            if file.data is None:
                yield FileChange(file.name, "create", diff)
            else:
                yield FileChange(file.name, "delete" if data is None else "update", diff)
