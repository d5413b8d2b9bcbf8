"""Stores a run of a benchmark outside `bench graph`, in the same format."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from brevi.bench.graph.results import Gap, Results, Row, save
from brevi.bench.provenance import provenance, tree_state


class Recording:
    """Create it before the run, so that it can notice if the checkout changes during the run."""

    def __init__(self, folder: Path, program: str = "brevi bench") -> None:
        self._folder, self._program, self._tree = folder, program, tree_state()

    def save(
        self,
        experiment: str,
        arguments: Sequence[str],
        rows: list[Row],
        gaps: Sequence[Gap] = (),
    ) -> None:
        origin, why_not = provenance(), list(self._reasons_not_to_publish())
        results = Results(
            experiment=experiment,
            command=f"{self._program} {shlex.join(map(_portable, arguments))}",
            publishable=not why_not,
            why_not=why_not,
            clean_tree=self._tree.is_clean,
            provenance=origin._asdict(),
            versions={"Brevi": origin.brevi},
            pins={},
            keys={},
            from_cache={},
            gaps=list(gaps),
            rows=rows,
        )
        save(results, self._folder)

    def _reasons_not_to_publish(self) -> Iterator[str]:
        if self._tree.commit is None:
            yield "Brevi does not run from a checkout, so its commit is not known"
        elif not self._tree.is_clean:
            yield "Brevi's checkout has changes that are not committed"
        if tree_state() != self._tree:
            yield "Brevi's checkout changed during the run"


def given(*options: tuple[str, str | None]) -> list[str]:
    """Return the command-line words for the options that have a value."""
    return [word for name, value in options if value for word in (name, value)]


def _portable(argument: str) -> str:
    path = PurePath(argument)
    return path.name if path.is_absolute() else argument
