"""A graph for a process that asks often: it syncs only when something has changed."""

from __future__ import annotations

from pathlib import Path
from typing import Final

from brevi.graph.api import Graph
from brevi.graph.settings import Settings
from brevi.graph.snapshot.scan import Snapshot
from brevi.graph.snapshot.vigil import Vigil
from brevi.graph.store.database import Database
from brevi.graph.sync.update import Work

_MAY_BE_RETRIED: Final = "SELECT 1 FROM files WHERE digest IS NULL OR digest = x''"


class WarmGraph(Graph):
    """Gives the answers of `Graph`. It is for one thread at a time, and must be closed."""

    def __init__(self, start: Path) -> None:
        super().__init__(start)
        self._vigil: Vigil | None = None
        self._last: tuple[Snapshot, bytes] | None = None
        """A snapshot, and the edition of the index that agrees with it."""

    def close(self) -> None:
        if self._vigil:
            self._vigil.close()
        self._vigil = self._last = None

    def _sync(self, database: Database, settings: Settings) -> tuple[Snapshot, Work]:
        if not (self._vigil and self._vigil.holds(settings)):
            self.close()
            self._vigil = Vigil(self.root, settings)
        elif self._last and not database.is_new and self._last[1] == database.edition():
            return self._last[0], Work()
        self._last = None
        snapshot, work = super()._sync(database, settings)
        if not (work.parsed and database.connection.execute(_MAY_BE_RETRIED).fetchone()):
            self._last = snapshot, database.edition()
        return snapshot, work
