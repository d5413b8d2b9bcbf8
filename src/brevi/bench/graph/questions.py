"""Chooses, deterministically, the questions that the serving benchmark asks about a project.

A *hub* is one of the most called symbols outside tests. A *usual* symbol is near the median of
those with at least ten calls. Each question that searches the project's text gets its own symbols,
so that none gains from what the server keeps of another.
"""

from __future__ import annotations

from collections import Counter
from typing import Any, Final, NamedTuple

from brevi.bench.graph.arms import Brevi
from brevi.bench.graph.arms.tool import read_only
from brevi.bench.graph.edits import is_editable
from brevi.bench.processes import RunError
from brevi.graph.api import Graph
from brevi.graph.conventions.testing import is_test_code
from brevi.graph.edges import EdgeKind

_LEAST_CALLS: Final = 10
_SEARCHING: Final = (("impact", 50), ("callers", 50), ("refs", 100))
"""The questions that search the project's text, each with its default limit."""

_TARGETS: Final = f"""
    SELECT path, qualified, count,
        symbols.id IN (SELECT source FROM edges WHERE kind = {EdgeKind.OVERRIDES:d})
    FROM symbols JOIN files ON files.id = symbols.file
    JOIN (SELECT target, count(*) AS count FROM edges WHERE kind = ? GROUP BY 1)
    ON target = symbols.id
    WHERE kind IN ('function', 'method', 'class', 'interface') ORDER BY count DESC, path, qualified
"""
_CALLED_FILES: Final = f"""
    SELECT DISTINCT path, edges.file FROM edges
    JOIN symbols ON symbols.id = target JOIN files ON files.id = symbols.file
    WHERE edges.kind = {EdgeKind.CALLS:d} ORDER BY path
"""
_CALLING_FILE: Final = f"""
    SELECT min(here.path) FROM symbols JOIN files AS there ON there.id = symbols.file
    JOIN edges ON target = symbols.id JOIN files AS here ON here.id = edges.file
    WHERE there.path = ? AND qualified = ? AND +edges.kind = {EdgeKind.CALLS:d}
"""


class Question(NamedTuple):
    name: str
    arguments: dict[str, Any]
    """The command and the method take the values in order, and the tool takes them by name."""
    limit: int | None = None
    """The default of the command and the tool. The library has none."""
    tool: str | None = ""
    """The tool's name if it has another, or None if there is no tool."""
    about: str = ""
    """What to call its subject in a table."""

    def words(self) -> list[str]:
        values = (each[0] if isinstance(each, list) else each for each in self.arguments.values())
        return [self.name, *values, *["--output", "-"] * (self.name == "view")]

    def ask(self, graph: Graph) -> None:
        options = {"limit": self.limit} if self.limit else {}
        getattr(graph, self.name)(*self.arguments.values(), **options)


class _Target(NamedTuple):
    path: str
    name: str
    uses: int
    overrides: bool


def choose_questions(brevi: Brevi, symbol: str | None) -> tuple[str, list[Question]]:
    """Return the file that the most files call into, and the questions. The index must exist."""
    with read_only(brevi.root / brevi.index_folder / "index.db") as database:

        def most_used(kind: EdgeKind) -> list[_Target]:
            rows = map(_Target._make, database.execute(_TARGETS, (int(kind),)))
            return [each for each in rows if not is_test_code(each.path)]

        called, bases = most_used(EdgeKind.CALLS), most_used(EdgeKind.EXTENDS)
        paths = (path for path, _ in database.execute(_CALLED_FILES))
        files = Counter(path for path in paths if is_editable(path) and not is_test_code(path))
        if not (called and files):
            raise RunError("it found no call into a file that can be edited")
        # A method that overrides a library's cannot be renamed.
        common = [e for e in called if e.uses >= _LEAST_CALLS and not e.overrides] or called
        hubs = [called[n % len(called)] for n in range(3)]
        usual = [common[(len(common) // 2 + n) % len(common)] for n in range(4)]
        (caller,) = database.execute(_CALLING_FILE, usual[0][:2]).fetchone()
    [(file, _)] = files.most_common(1)
    word = usual[0].name.rpartition(".")[2]
    return file, [
        Question("status", {}, tool=None),
        Question("search", {"text": word}, 20),
        _about("show", usual[0], 120),
        Question("outline", {"path": file}, 200),
        _about("callees", usual[0], 50),
        *(
            _about(name, each[n], limit)
            for n, (name, limit) in enumerate(_SEARCHING)
            for each in (usual, hubs)
        ),
        *(
            Question(name, {"symbol": symbol}, limit, about=f"`{symbol}`")
            for name, limit in (_SEARCHING if symbol else ())
        ),
        *(_about("implementations", base, 100)._replace(tool=None) for base in bases[:1]),
        Question("path", {"start": caller, "end": f"{usual[0].path}:{usual[0].name}"}),
        Question("routes", {}, 200),
        Question("context", {"task": f"{word} gives a wrong result for empty input"}),
        Question("map", {}, tool="outline"),
        Question("affected", {"files": [file]}),
        Question("review", {}, 100),
        Question("unused", {}, 100, tool=None),
        _about("rename", usual[3], 100, name="benchRenamed")._replace(tool=None),
        Question("export", {}, tool=None),
        Question("view", {}, tool=None),
    ]


def _about(question: str, target: _Target, limit: int, /, **others: str) -> Question:
    arguments = {"symbol": f"{target.path}:{target.name}", **others}
    return Question(question, arguments, limit, about=f"`{target.name}` ({target.uses:,})")
