"""`install` and `uninstall`: plan every file's change, and only then write."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from brevi.agents.hooks import exit_trap
from brevi.agents.installation import files, launchers, record
from brevi.agents.installation.files import File, Write
from brevi.agents.installation.layouts import TITLES, Choices, Target, layout
from brevi.agents.installation.notes import install_notes
from brevi.agents.installation.record import FileRecord
from brevi.agents.installation.targets import Draft, Settings
from brevi.atomic import remove_abandoned
from brevi.errors import BreviError
from brevi.folders import find_root, require_project
from brevi.output.api import delete_expired


class FileChange(NamedTuple):
    path: str
    """Relative to the project's root, or absolute for one of the user's own files."""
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
    file_records = plan.file_records()
    plan.record.files |= {str(path): before for path, before in file_records.items() if before.own}
    for target in targets:
        file = plan.read(target)
        if plan.revise(file, target.installed(file, launcher, file_records[file.target])):
            plan.record.files[str(file.target)] = file_records[file.target]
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
    return plan.apply(dry_run, (*notes, *install_notes(agent, root, project)))


def uninstall(
    agent: str, start: str | os.PathLike[str] = ".", *, project: bool = False, dry_run: bool = False
) -> Installation:
    """Remove what `install` added, and restore the entries that it updated."""
    root = find_root(Path(start))
    plan = _Plan(agent, root if project else None)
    # Undo in reverse order, so that each edit finds the text as it left it.
    for target in reversed(plan.targets):
        file = plan.read(target)
        plan.revise(file, target.uninstalled(file, plan.recorded(target)))
    notes = []
    for target in plan.targets:
        file = plan.read(target)
        plan.record.files.pop(str(file.target), None)
        if target.originals(file):
            notes.append(
                f"{file.name} still runs Brevi: you wrote or edited the {target.noun} there."
                " To stop that, edit or delete the file."
            )
    installation = plan.apply(dry_run, tuple(notes), is_uninstall=True)
    if agent == "claude" and installation.changes and not dry_run:
        exit_trap.switch_off()
    return installation


class _Plan:
    """The planned contents of each file. Two targets may share one file."""

    def __init__(self, agent: str, root: Path | None) -> None:
        self._agent, self._root = agent, root
        self.layout = layout(agent, root)
        self.targets = [target for choices in self.layout for target in choices]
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

    def file_records(self) -> dict[Path, FileRecord]:
        """Return what each file held before the first install, which may be this one."""
        originals: dict[Path, dict[str, list[str]]] = {}
        for target in self.targets:
            file = self.read(target)
            found = {each.key: each.texts for each in target.originals(file)}
            originals.setdefault(file.target, {}).update(found)
        file_records = {}
        for path, found in originals.items():
            # A file's record counts only while an entry is in the file.
            if found and (before := self.record.files.get(str(path))):
                before.own = {key: texts for key, texts in before.own.items() if key in found}
                file_records[path] = before
            else:
                file_records[path] = FileRecord(
                    existed=self._originals[path].data is not None, own=found
                )
        return file_records

    def recorded(self, target: Target) -> FileRecord:
        """Return the file's record, or a guess: a teammate may have installed and committed.

        The guess is that any entry which `install` would not have written is the user's, and that
        a file which is left empty was made by `install`, unless a link leads to it.
        """
        file = self.read(target)
        if before := self.record.files.get(str(file.target)):
            return before
        own = {
            key: texts
            for key, texts, launcher in target.originals(file)
            if not (launcher and launchers.could_be_chosen(launcher, shared=bool(self._root)))
        }
        return FileRecord(existed=target.path.is_symlink(), own=own)

    def choose(self, choices: Choices) -> Target:
        present = [target for target in choices if self.read(target).data is not None]
        holding = [target for target in present if target.launchers(self.read(target))]
        chosen = (*holding, *present, choices[-1])[0]
        # The agent merges these files, so an entry of the user's in any of them is in the way.
        for other in present:
            if other != chosen:
                other.installed(self.read(other), launchers.PLAIN, FileRecord())
        return chosen

    def revise(self, file: File, draft: Draft) -> bool:
        if draft.diff:
            data = None if draft.text is None else file.encoded(draft.text)
            self._drafts[file.target] = file._replace(data=data)
            self._diffs.setdefault(file.target, []).extend(draft.diff)
        return bool(draft.diff)

    def apply(
        self, dry_run: bool, notes: tuple[str, ...], *, is_uninstall: bool = False
    ) -> Installation:
        writes = [
            Write(self._originals[target], draft.data, private=not self._root)
            for target, draft in self._drafts.items()
        ]
        for write in writes:
            files.refuse_if_read_only(write.file)
        if not dry_run:
            for target in (*self._originals, self._record_file.target):
                remove_abandoned(target)
            delete_expired()
            record.commit(self._record_file, self.record, writes, is_uninstall=is_uninstall)
        scope: Literal["user", "project"] = "project" if self._root else "user"
        return Installation(self._agent, scope, dry_run, tuple(self._changes(writes)), notes)

    def _changes(self, writes: list[Write]) -> Iterator[FileChange]:
        for file, data, _ in writes:
            diff = tuple(self._diffs[file.target])
            if file.data is None:
                yield FileChange(file.name, "create", diff)
            else:
                yield FileChange(file.name, "delete" if data is None else "update", diff)
