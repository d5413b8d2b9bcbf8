"""Chooses, deterministically, the files to edit and the symbol to query in the cost benchmark."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.edits import is_editable
from brevi.bench.processes import RunError
from brevi.graph.answers import ExportedCall


class Subjects(NamedTuple):
    edited_file: str
    """The file that the most files call into."""
    symbol: str
    """The most called symbol whose bare name is unambiguous."""
    symbol_file: str
    other_files: list[str]
    """The other files with calls into or out of them, the most called first."""


def choose_subjects(brevi: Brevi) -> Subjects:
    calls = _calls(brevi)
    targets = {(call.target_name, call.target_file, call.target_line) for call in calls}
    namesakes = Counter(name for name, _, _ in targets)
    for name in _by_frequency(call.target_name for call in calls):
        if namesakes[name] > 1:
            continue
        try:
            definitions = brevi.ask("show", name)
        except RunError:  # The name is ambiguous: an uncalled symbol has it too.
            continue
        if len(definitions) == 1:
            edited, *others = _most_used_files(calls)
            return Subjects(edited, name, definitions[0]["symbol"]["file"], others)
    raise RunError("it found no call to a symbol with a name of its own")


def choose_file(brevi: Brevi) -> str:
    return _most_used_files(_calls(brevi))[0]


def _calls(brevi: Brevi) -> list[ExportedCall]:
    return [ExportedCall(**json.loads(row)) for row in brevi.run("export").output.splitlines()]


def _most_used_files(calls: list[ExportedCall]) -> list[str]:
    uses = {(call.file, call.target_file) for call in calls}
    files = _by_frequency(used for _, used in uses if is_editable(used))
    if not files:
        raise RunError("it found no call into a file that can be edited")
    return files + sorted({user for user, _ in uses if is_editable(user)}.difference(files))


def _by_frequency(names: Iterable[str]) -> list[str]:
    counts = Counter(names)
    return sorted(counts, key=lambda name: (-counts[name], name))
