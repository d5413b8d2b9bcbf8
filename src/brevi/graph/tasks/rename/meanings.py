"""Checks that after the edits, each occurrence of either name denotes what it did before.

The edited files are resolved in memory. A rename changes the ids of symbols, so both sides name a
symbol by the place at which it was declared before the edits.

    def total(): ...               Renamed to `sum`, the first call would denote the parameter, and
    def bill(sum): total()         the second would no longer denote the built-in function.
    sum([1, 2])
"""

from __future__ import annotations

from collections import defaultdict
from contextlib import closing
from typing import NamedTuple, TypeAlias

from brevi.graph.answers import Edit, RenameError
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import search
from brevi.graph.sync.preview import preview
from brevi.graph.tasks.rename.edits import apply
from brevi.graph.tasks.rename.group import Group
from brevi.graph.uses import Role

Place: TypeAlias = tuple[str, int, int]


class _Meanings(NamedTuple):
    targets: dict[Place, dict[Place, Node]]
    others: set[Place]


class _Change(NamedTuple):
    place: Place
    problem: str


def confirm(index: Index, references: References, group: Group, edits: list[Edit]) -> list[Edit]:
    """Return the edits that keep every meaning. Raise `RenameError` if there are none."""
    parsed = (path for path in index.snapshot.files if index.language(path))
    lines = {
        path: {match.line for match in matches}
        for path, _, matches in search(index.snapshot.root, {group.old, group.new}, parsed)
    }
    before = _meanings(index, references, group, lines, [])
    changes = _changes(index, group, lines, before, edits)
    if not changes:
        return edits
    # A use may reach the symbol through an alias that is spelled as the old name, like `api.save`
    # after `api = { save }`. It means the same only if it is left as it is.
    changed = {change.place for change in changes}
    declarations = {(node.path, *references.declared_at(node)) for node in group.nodes}
    fewer = [edit for edit in edits if edit[:3] not in changed - declarations]
    if fewer != edits and not _changes(index, group, lines, before, fewer):
        return fewer
    raise RenameError(changes[0].problem, *changes[0].place)


def _changes(
    index: Index, group: Group, lines: dict[str, set[int]], before: _Meanings, edits: list[Edit]
) -> list[_Change]:
    contents = {path: new for path, (_, new) in apply(index.snapshot.root, edits).items()}
    with closing(preview(index.connection, contents, lines)) as connection:
        edited = Index(connection, index.snapshot, contents)
        references = References(edited)
        after = _meanings(edited, references, group, lines, edits)
        changes = [
            _Change(edit[:3], f"`{group.new}` would be a syntax error here")
            for edit in edits
            if references.is_broken(*edit[:2]) and not References(index).is_broken(*edit[:2])
        ]
    places = {edit[:3] for edit in edits}
    for place in sorted(before.targets.keys() | after.targets.keys()):
        was, now = before.targets.get(place, {}), after.targets.get(place, {})
        gained = [now[at] for at in sorted(now.keys() - was.keys()) if at not in (place, *was)]
        gained = [node for node in gained if group.new in node.name]
        lost = [was[at] for at in sorted(was.keys() - now.keys()) if at != place]
        if gained and (was or place in before.others):
            other = gained[0]
            problem = f"`{group.new}` here would mean the one at {other.path}:{other.line}"
        elif lost and (place in places or place not in before.others):
            problem = f"`{group.new}` would be captured: this would not mean `{lost[0].label}`"
        else:
            continue
        changes.append(_Change(place, problem))
    return changes


def _meanings(
    index: Index,
    references: References,
    group: Group,
    lines: dict[str, set[int]],
    edits: list[Edit],
) -> _Meanings:
    """Read what the two names denote on these lines, in an index that has the edits."""
    by_line: dict[tuple[str, int], list[Edit]] = defaultdict(list)
    for edit in edits:
        by_line[edit.file, edit.line].append(edit)

    def original(path: str, line: int, column: int) -> Place:
        for edit in by_line.get((path, line), ()):
            if column > edit.column:
                column = max(edit.column, column - len(edit.new) + len(edit.old))
                is_inside = column < edit.column + len(edit.old)
                column = edit.column if is_inside else column
        return path, line, column

    found = _Meanings({}, set())
    for path, numbers in lines.items():
        names = references.in_file(path, numbers)
        found.others.update(original(path, *at) for at in names.others)
        for use in names.uses:
            if use.role != Role.IMPLICIT and (group.old in use.name or group.new in use.name):
                node = index.node(use.target)
                declared = original(node.path, *references.declared_at(node))
                found.targets.setdefault(original(*use[:3]), {})[declared] = node
    return found
