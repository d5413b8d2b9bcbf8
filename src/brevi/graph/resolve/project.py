"""The only view that resolution has of other files. It records every read, misses included."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from brevi.graph import reads
from brevi.graph.expressions import NOTHING, Declared, UnionOf
from brevi.graph.facts import Facts
from brevi.graph.project_model.model import ProjectModel
from brevi.graph.resolve.values import Symbol, Unit

if TYPE_CHECKING:
    from brevi.graph.expressions import Ref
    from brevi.graph.resolve.memo import Memo
    from brevi.graph.resolve.rules import Rules


class Languages(NamedTuple):
    """The functions through which the resolver gets a language's code, given its name."""

    rules_of: Callable[[str], type[Rules]]
    stub: Callable[[str, str], Facts | None]
    host_of: Callable[[str], tuple[str, str] | None]


class Project(NamedTuple):
    paths: Collection[str]
    """Every file that has facts."""
    providers: Mapping[str, Sequence[str]]
    """For each key in some file's `provides`, the sorted paths that list it."""
    model: ProjectModel
    load: Callable[[str], Facts]
    languages: Languages


class Files:
    def __init__(self, project: Project, memo: Memo) -> None:
        self.units: dict[str, Unit] = {}
        self.model = project.model
        """Reads of it are not recorded: an edit of a manifest resolves its whole language again."""
        self._project = project
        self._paths = frozenset(project.paths)
        self._folders = _folders_of(self._paths)
        self._read_log = memo.read_log

    def unit(self, path: str) -> Unit:
        self._read_log.append(reads.contents_key(path))
        unit = self.units.get(path)
        if unit is None:
            unit = self.units[path] = Unit(self._project.load(path))
        return unit

    def exists(self, path: str) -> bool:
        self._read_log.append(reads.file_key(path))
        return path in self._paths

    def is_folder(self, path: str) -> bool:
        self._read_log.append(reads.folder_key(path))
        return path in self._folders

    def providers(self, key: str) -> Sequence[str]:
        self._read_log.append(reads.provider_key(key))
        return self._project.providers.get(key) or ()

    def provided(self, key: str) -> list[Symbol]:
        """The declarations that were offered under a key, by path and then by place."""
        found: list[Symbol] = []
        for path in self.providers(key):
            unit = self.unit(path)
            ref = self.member(unit.symbol(0), key) or NOTHING
            node = unit.expressions[ref]
            for option in node.options if type(node) is UnionOf else (ref,):
                if type(declared := unit.expressions[option]) is Declared:
                    found.append(unit.symbol(declared.declaration))
        return found

    def member(self, symbol: Symbol, name: str) -> Ref | None:
        """What a module or a type itself declares under a name."""
        if not symbol.unit.standard:
            self._read_log.append(reads.name_key(symbol.unit.path, name))
        members = symbol.declaration.members
        return members.get(name) if members else None

    def member_names(self, symbol: Symbol) -> Collection[str]:
        if not symbol.unit.standard:
            self._read_log.append(reads.name_key(symbol.unit.path, reads.EVERY_MEMBER))
        return symbol.declaration.members or ()


def _folders_of(paths: Collection[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders
