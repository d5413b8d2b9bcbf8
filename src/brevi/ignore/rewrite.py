"""Works out the new text of the root .gitignore, without exposing a file or losing a line."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Final, NamedTuple

from brevi.ignore.core.authorship import OldBlock, split_block
from brevi.ignore.core.block import Document, parse_document, render_document
from brevi.ignore.core.check import unsafe_negations
from brevi.ignore.core.detection import Detection
from brevi.ignore.core.exposure import KEPT_COMMENT, Exposure, remedy
from brevi.ignore.core.generation import Generated
from brevi.ignore.core.ignore_files import FILE_NAME, IgnoreFiles
from brevi.ignore.core.patterns import lines_of
from brevi.ignore.core.placement import EXTRA, Line
from brevi.ignore.core.reopen import reopen_folders
from brevi.ignore.project import Project
from brevi.ignore.rule_files import load_retired_rules
from brevi.ignore.scan import addable_paths, ignored_by_git

_MAX_PASSES: Final = 5
_MAX_LISTED: Final = 10


class Request(NamedTuple):
    recorded: tuple[str, ...]
    """The extras that the new block records."""
    configured: tuple[str, ...] = ()
    """The extras from the settings."""
    refused: tuple[str, ...] = ()
    """Extras from the settings that an earlier release wrote and this one does not."""
    explain: bool = False
    intended: tuple[str, ...] = ()
    """Patterns that the user is adding or removing now. What they expose is meant to be visible."""


class Block(NamedTuple):
    old: OldBlock
    generated: Generated
    body: list[str]
    """The generated lines, with folders opened for the user's negations."""
    files: Detection
    """The project's own files, including source that only the old block hides."""


def plan_block(project: Project, document: Document, request: Request) -> Block:
    extras = (*request.configured, *request.recorded)
    old, files = OldBlock((), ()), project.detection
    if document.body:
        current = {line.pattern for line in project.generate(extras).lines}
        current.update(request.refused)
        if document.is_adopted:
            files = project.with_source_under([Line(text, "", "") for text in document.body])
        old = split_block(document, project.rules, load_retired_rules(), current, files.tree)
        files = project.with_source_under([each for each in old.generated if each.feature != EXTRA])
    generated = project.generate(extras, request.explain, old.generated)
    own = {"": [*old.users, *lines_of(document.own)], **project.nested_files()}
    folders = [folder for finding in project.features.findings for folder in finding.folders]
    return Block(old, generated, reopen_folders(lines_of(generated.text), own, folders), files)


def rewrite(project: Project, old_text: str, request: Request) -> tuple[str, list[str]]:
    """Return the new text, and notes for the user."""
    document = parse_document(old_text, FILE_NAME)
    block = plan_block(project, document, request)
    files, notes = block.files, []
    if unsafe := unsafe_negations(block.old.generated, block.body):
        notes.append(f"removed, as they can expose ignored files: {_summary(unsafe)}")
    # Lines that move below the block change what the scan sees, so repeat until none moves.
    for _ in range(_MAX_PASSES):
        if moved := block.old.users:
            notes.append(f"moved below the block: {_summary(moved)}")
        document = document.with_own_lines(above=moved)
        text = render_document(document, block.body, request.recorded)
        exposures = list(_exposures(project, old_text, text, block.body, files, request.intended))
        rules, paths = remedy(exposures, files.tree)
        if exposures:
            kept = _summary(sorted(each.path for each in exposures))
            notes.append(f"still ignored, by new lines below the block: {kept}")
        document = document.with_own_lines(_headed(rules), _headed(paths))
        text = render_document(document, block.body, request.recorded)
        if document.own == project.own:
            break
        document = parse_document(text, FILE_NAME)
        project = project.with_own(document.own)
        block = plan_block(project, document, request)
    notes += _visibility_notes(project, files, old_text, text)
    return text, [*notes, *block.generated.notes]


def _exposures(
    project: Project,
    old_text: str,
    new_text: str,
    body: Sequence[str],
    files: Detection,
    intended: Collection[str],
) -> Iterator[Exposure]:
    """Yield the untracked files that are ignored now and would be visible with `new_text`."""
    if new_text == old_text:
        return
    new_lines, nested = lines_of(new_text), project.nested_files()
    before = IgnoreFiles({"": lines_of(old_text), **nested})
    after = IgnoreFiles({"": new_lines, **nested})
    block_alone = IgnoreFiles({"": body})
    # Only a negation can override excludes that are outside the project's own files.
    negated = IgnoreFiles({"": [line[1:] for line in body if line.startswith("!")]})
    own_files, remaining, ask_git = files.tree.files, set(new_lines), []
    for path in addable_paths(project.root, after.ignoring):
        if path.removesuffix("/") in project.tracked:
            continue
        was, now = before.ignoring(path), after.verdict(path)
        if any(verdict and verdict.pattern in intended for verdict in (was, now)):
            continue
        if was and path not in own_files:
            # The user has negated this file, and the block now opens the folder for it.
            is_wanted = was.matched != path and block_alone.ignoring(path)
            if not is_wanted or project.secret_finder.find(path):
                is_removed = was.file == FILE_NAME and was.pattern not in remaining and not now
                yield Exposure(path.removesuffix("/"), was, is_removed)
        elif not was and negated.ignoring(path):
            ask_git.append(path)
    for path in ignored_by_git(project.root, ask_git):
        yield Exposure(path.removesuffix("/"), None, is_rule_removed=False)


def _visibility_notes(
    project: Project, files: Detection, old_text: str, new_text: str
) -> Iterator[str]:
    """Yield notes on the untracked paths that become ignored, and the source that stops being."""
    before, after = (IgnoreFiles({"": lines_of(text)}) for text in (old_text, new_text))
    verdicts = (after.ignoring(path) for path in project.visible if not before.ignoring(path))
    if ignored := sorted({verdict.matched for verdict in verdicts if verdict}):
        yield f"now ignored: {_summary(ignored)}"
    source = sorted(filter(before.ignoring, files.untracked_source))
    if shown := [path for path in source if not after.ignoring(path)]:
        yield f"no longer ignored, because it is source: {_summary(shown)}"


def _headed(patterns: Sequence[str]) -> list[str]:
    return [KEPT_COMMENT, *patterns] if patterns else []


def _summary(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_LISTED:,} more" if len(items) > _MAX_LISTED else ""
    return ", ".join(items[:_MAX_LISTED]) + more
