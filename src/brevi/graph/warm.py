"""A graph for a process that asks often: it syncs only when something has changed."""

from __future__ import annotations

from pathlib import Path
from typing import Final

from brevi.folders import require_project
from brevi.graph.api import Graph
from brevi.graph.queries.index import Index
from brevi.graph.settings import Settings, load_settings
from brevi.graph.snapshot.vigil import Vigil
from brevi.graph.store.database import Database
from brevi.graph.store.home import index_folder
from brevi.graph.sync.update import Work

_MAY_BE_RETRIED: Final = "SELECT 1 FROM files WHERE digest IS NULL OR digest = x''"


class WarmGraph(Graph):
    """Gives the answers of `Graph`. It is for one thread at a time, and must be closed.

    Setting a vigil takes longer than a sync, so no question waits for it: `prepare` does it, and
    is best called after each.
    """

    def __init__(self, start: Path) -> None:
        super().__init__(start)
        self.is_due = False
        """Whether a question has found it cold."""
        self._vigil: Vigil | None = None
        self._last: tuple[Index, bytes] | None = None
        """What was read since the last sync, and the edition of the index that this left."""

    def prepare(self) -> None:
        self.close()
        self.is_due = False
        # The index's folder is made first, or its making would count as a change.
        require_project(self.root)
        index_folder(self.root)
        self._vigil = Vigil(self.root, load_settings(self.root))
        self._sync_then(lambda *_: None, discard=False)

    def close(self) -> None:
        if self._vigil:
            self._vigil.close()
        self._vigil = self._last = None

    def _sync(self, database: Database, settings: Settings) -> tuple[Index, Work]:
        if not (self._vigil and self._vigil.holds(settings)):
            self.close()
            self.is_due = True
            return super()._sync(database, settings)
        if self._last and not database.is_new and self._last[1] == database.edition():
            index = self._last[0]
            index.connection = database.connection
            return index, Work()
        self._last = None
        index, work = super()._sync(database, settings)
        if not (work.parsed and database.connection.execute(_MAY_BE_RETRIED).fetchone()):
            self._last = index, database.edition()
        return index, work
