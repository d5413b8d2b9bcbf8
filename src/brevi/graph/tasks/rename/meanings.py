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
from itertools import groupby
from typing import Final, NamedTuple, TypeAlias

from brevi.graph.answers import Edit, RenameError
from brevi.graph.edges import FLOWS
from brevi.graph.queries.account import Occurrence
from brevi.graph.queries.index import Index, Node
from brevi.graph.queries.references import References
from brevi.graph.queries.text_search import excerpt, search
from brevi.graph.sync.preview import Preview
from brevi.graph.tasks.rename.edits import apply
from brevi.graph.tasks.rename.group import Group
from brevi.graph.uses import Role

Place: TypeAlias = tuple[str, int, int]

INDIRECT: Final = "depends on the name"
"""The reason for a use that the edits break, and that no edit of the word can repair."""


class _Meanings(NamedTuple):
    targets: dict[Place, dict[Place, Node]]
    """For each use, the symbols that it denotes, by their places."""
    broken_lines: set[tuple[str, int]]


def confirm(
    index: Index, references: References, group: Group, planned: list[Edit]
) -> tuple[list[Edit], list[Occurrence]]:
    """Return the edits that keep every meaning, and the uses that are lost all the same.

    Raise `RenameError` if a name is captured.
    """
    check = _Check(index, references, group, planned)
    problems, lost = check.after(planned)
    if not problems:
        return planned, lost
    # A use may reach the symbol through an alias that is spelled as the old name, like `api.save`
    # after `api = { save }`. It means the same only if it is left as it is.
    declarations = {(node.path, *references.declared_at(node)) for node in group.nodes}
    fewer = [edit for edit in planned if edit[:3] not in problems or edit[:3] in declarations]
    if fewer != planned:
        remaining, lost = check.after(fewer)
        if not remaining:
            return fewer, lost
    raise RenameError(problems[min(problems)], *min(problems))


class _Check:
    def __init__(
        self, index: Index, references: References, group: Group, planned: list[Edit]
    ) -> None:
        self._index, self._group = index, group
        self._planned = {edit[:3] for edit in planned}
        uses = references.to({node.id for node in group.nodes})
        self._uses = {use[:3] for use in uses}
        self._lines: dict[str, set[int]] = defaultdict(set)
        for path, line, _ in self._uses | self._planned:
            self._lines[path].add(line)
        query = "SELECT path FROM files WHERE language NOT NULL ORDER BY path"
        parsed = [path for (path,) in index.connection.execute(query)]
        self._needs_flow = False
        """Whether flow binds a place that is compared, or may bind one that has the new name."""
        for path, _, matches in search(index.texts, {group.old, group.new}, parsed):
            self._lines[path].update(match.line for match in matches)
            self._needs_flow |= any(match.word == group.new for match in matches)
        self._before = self._meanings(index, references, [])

    def after(self, edits: list[Edit]) -> tuple[dict[Place, str], list[Occurrence]]:
        """Return what the edits make wrong at each place, and the unedited uses that are lost."""
        index, before, name = self._index, self._before, self._group.new
        contents = {path: new for path, (_, new) in apply(index.snapshot.root, edits).items()}
        with closing(Preview(index.snapshot.root, index.connection, contents)) as preview:
            if self._needs_flow:
                preview.resolve(self._lines)
            else:
                parsed = filter(index.language, self._lines)
                preview.resolve_sites({path: self._sites(preview, path) for path in parsed})
            edited = Index(preview.connection, index.snapshot, contents)
            after = self._meanings(edited, References(edited), edits)
        broken = after.broken_lines - before.broken_lines
        problems = {
            e[:3]: f"`{name}` would be a syntax error here" for e in edits if e[:2] in broken
        }
        stranded = []
        for place in sorted(before.targets.keys() | after.targets.keys()):
            was, now = before.targets.get(place, {}), after.targets.get(place, {})
            gained = [now[at] for at in sorted(now.keys() - {place, *was}) if name in now[at].name]
            lost = [was[at] for at in sorted(was.keys() - {place, *now})]
            if gained:
                other = f"{gained[0].path}:{gained[0].line}"
                problems[place] = f"`{name}` here would mean the one at {other}"
            elif lost and place in self._uses and place not in self._planned:
                text = excerpt(index.lines(place[0])[place[1] - 1], place[2] - 1)
                stranded.append(Occurrence(*place, self._group.old, text, INDIRECT))
            elif lost:
                problems[place] = (
                    f"`{name}` would be captured: this would not mean `{lost[0].label}`"
                )
        return problems, stranded

    def _sites(self, preview: Preview, path: str) -> list[int]:
        sites, lines = preview.resolver.project.load(path).sites, self._lines[path]
        return [number for number, site in enumerate(sites) if site.line in lines]

    def _meanings(self, index: Index, references: References, edits: list[Edit]) -> _Meanings:
        """Read the uses of both names, and all those of the group, in an index that has `edits`."""
        original, old, new = _Origins(edits).of, self._group.old, self._group.new
        found = _Meanings({}, set())
        for path, lines in self._lines.items():
            found.broken_lines.update((path, n) for n in lines if references.is_broken(path, n))
            for use in references.in_file(path, lines):
                place, node = original(*use[:3]), index.node(use.target)
                is_written = use.role != Role.IMPLICIT and (old in use.name or new in use.name)
                # A preview links no routes, so a link such as `hat_path` would seem to be lost.
                if (is_written or place in self._uses) and not node.is_route:
                    self._needs_flow |= use.evidence in FLOWS
                    declared = original(node.path, *references.declared_at(node))
                    found.targets.setdefault(place, {})[declared] = node
        return found


class _Origins:
    """Maps a place in the edited text to its place before. An edit's text maps to its start."""

    def __init__(self, edits: list[Edit]) -> None:
        self._by_line = {line: list(its) for line, its in groupby(edits, lambda edit: edit[:2])}

    def of(self, path: str, line: int, column: int) -> Place:
        for edit in self._by_line.get((path, line), ()):
            if column >= edit.column + len(edit.new):
                column += len(edit.old) - len(edit.new)
            else:
                return path, line, min(column, edit.column)
        return path, line, column
