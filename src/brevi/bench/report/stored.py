"""Reads a folder of stored results. It refuses unpublishable ones, unless making a draft."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from brevi.bench.graph.results import Results, load
from brevi.errors import BreviError


class Stored:
    def __init__(self, folder: Path, *, is_draft: bool) -> None:
        if not folder.is_dir():
            raise BreviError(f"{folder}: no such folder")
        self.folder, self.is_draft = folder, is_draft

    def runs(self, experiment: str, row: Any) -> list[Results[Any]]:
        """Read EXPERIMENT.json, and then its variants, each EXPERIMENT-NAME.json."""
        files = [*self.folder.glob(f"{experiment}.json"), *self.folder.glob(f"{experiment}-*.json")]
        return [self._read(file, row) for file in sorted(files, key=lambda file: file.stem)]

    def run(self, experiment: str, row: Any) -> Results[Any] | None:
        file = self.folder / f"{experiment}.json"
        return self._read(file, row) if file.exists() else None

    def _read(self, file: Path, row: Any) -> Results[Any]:
        results = load(file, row)
        if not (self.is_draft or (results.publishable and not results.why_not)):
            reasons = "; ".join(results.why_not) or "no reason is given"
            raise BreviError(f"{file}: not publishable: {reasons}. --draft takes it all the same")
        return results
