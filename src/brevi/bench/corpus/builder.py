"""Collects a corpus, and writes it in the formats that the benchmarks read.

corpus.json      the version, the counts, and where the labels come from
catalog.jsonl    the skills; with queries.jsonl, for `bench skills`
outputs/ID/      case.json and output.txt, for `bench output`
"""

from __future__ import annotations

import json
import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from typing import Final, NamedTuple

import msgspec

from brevi.bench.corpus.labels import quotations, replies, skills_used
from brevi.bench.corpus.redaction import salted, scrub
from brevi.bench.corpus.sessions import Session
from brevi.bench.output.cases import Labels
from brevi.bench.private import PrivateFolder
from brevi.catalog.entries import Skill
from brevi.errors import BreviError

CAUTION: Final = (
    "paths, addresses and secrets were replaced by pattern, which is not proof of anonymity: "
    "names, code and your own words remain. Read the corpus before you share it or send it to a "
    "model"
)
_LABELS: Final = {
    "skills": "those that the agent or the user loaded between the prompt and the next",
    "evidence": "the parts of an output that the agent quoted in its next words",
}
_CATALOG, _QUERIES, _OUTPUTS = "catalog.jsonl", "queries.jsonl", "outputs"


class Counts(NamedTuple):
    sessions: int = 0
    queries: int = 0
    outputs: int = 0
    unquoted_outputs: int = 0
    """Outputs that are left out because the agent quoted nothing from them."""
    unknown_skills: int = 0
    """Uses of a skill that is not in the catalog, which are left out."""
    damaged_lines: int = 0
    unreadable_files: int = 0


class Corpus:
    def __init__(self, salt: bytes, catalog: Callable[[], Sequence[Skill]]) -> None:
        self._salt = salt
        self._catalog = catalog
        self._tally: Counter[str] = Counter()
        # These are keyed by a hash of their content, because a forked session repeats its parent.
        self._queries: dict[str, dict[str, object]] = {}
        self._outputs: dict[str, tuple[Labels, str]] = {}

    @property
    def counts(self) -> Counts:
        return Counts(**self._tally, queries=len(self._queries), outputs=len(self._outputs))

    def add(self, history: Path) -> None:
        """Add a session file, or all those under a folder."""
        for path in _session_files(history):
            try:
                session = Session(path)
            except OSError:
                self._tally["unreadable_files"] += 1
                continue
            self._tally.update(sessions=int(bool(session.events)))
            self._tally.update(damaged_lines=session.damaged_lines)
            clean = partial(scrub, salt=self._salt, folders=session.folders)
            self._add_queries(session, clean)
            self._add_outputs(session, clean)

    def write(self, path: Path) -> None:
        """Write the corpus, in place of any that is there."""
        folder = PrivateFolder(path)
        try:
            for name in (_CATALOG, _QUERIES):
                (path / name).unlink(missing_ok=True)
            if (path / _OUTPUTS).exists():
                shutil.rmtree(path / _OUTPUTS)
            if self._outputs:
                (path / _OUTPUTS).mkdir(0o700)
        except OSError as error:
            raise BreviError(f"{path}: {error.strerror or error}") from error
        if self._queries:
            skills = sorted(set(self._skills.values()))
            rows = ({"name": s.name, "description": s.description} for s in skills)
            folder.write(_CATALOG, _json_lines(rows))
            folder.write(_QUERIES, _json_lines(row for _, row in sorted(self._queries.items())))
        for name, (labels, text) in self._outputs.items():
            folder.write(f"{_OUTPUTS}/{name}/case.json", msgspec.json.encode(labels))
            folder.write(f"{_OUTPUTS}/{name}/output.txt", text.encode())
        about = {"version": 1, **self.counts._asdict(), "labels": _LABELS, "caution": CAUTION}
        folder.write("corpus.json", _json_lines([about]))

    @cached_property
    def _skills(self) -> dict[str, Skill]:
        """Each redacted skill, keyed by its name and by its folder's name."""
        by_name: dict[str, Skill] = {}
        by_folder: dict[str, Skill] = {}
        for name, description, location in self._catalog():
            if scrub(name, self._salt) != name:
                shown = f"skill-{salted(self._salt, name)[:8]}"
            else:
                shown = name
            skill = by_name.setdefault(name, Skill(shown, scrub(description, self._salt)))
            # A Windows path takes either separator.
            by_folder.setdefault(PureWindowsPath(location).parent.name or name, skill)
        return by_folder | by_name

    def _add_queries(self, session: Session, clean: Callable[[str], str]) -> None:
        for prompt, uses in skills_used(session.events):
            names = set()
            for use in uses:
                # A plugin's skill is `plugin:name`.
                skill = self._skills.get(use.name) or self._skills.get(use.name.split(":")[-1])
                if skill:
                    names.add(skill.name)
                elif not use.may_be_a_command:
                    self._tally["unknown_skills"] += 1
            if names:
                query, skills = clean(prompt), sorted(names)
                key = salted(self._salt, query, *skills)
                self._queries[key] = {"id": key, "query": query, "skills": skills}

    def _add_outputs(self, session: Session, clean: Callable[[str], str]) -> None:
        for output, reply in replies(session.events):
            command, text = clean(output.command), clean(output.text)
            if evidence := quotations(clean(reply), text, command):
                labels = Labels(evidence, command, output.exit_code, kind="history")
                self._outputs[salted(self._salt, command, text)] = labels, text
            else:
                self._tally["unquoted_outputs"] += 1


def _session_files(history: Path) -> Iterator[Path]:
    if history.is_file():
        yield history
    elif not history.is_dir():
        raise BreviError(f"{history}: no such file or folder")
    for folder, _, names in sorted(os.walk(history)):
        files = (Path(folder, name) for name in sorted(names) if name.endswith(".jsonl"))
        yield from filter(Path.is_file, files)


def _json_lines(rows: Iterable[object]) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in rows).encode()
