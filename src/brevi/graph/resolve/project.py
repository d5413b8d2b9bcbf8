"""The resolver reads other files only through `Files`, which records every read, even a miss."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from brevi.graph import reads
from brevi.graph.expressions import NOTHING, TupleOf, UnionOf
from brevi.graph.facts import Facts
from brevi.graph.paths import folders_of
from brevi.graph.project_model.installed import INSTALLED, Installation, InstalledFiles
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
    is_test: Callable[[str], bool]
    """Whether a path is that of test code."""


class Project(NamedTuple):
    paths: Collection[str]
    """Every file that has facts."""
    providers: Callable[[str], Sequence[str] | None]
    """Gives the sorted paths of the files that have a key in their `provides`."""
    model: ProjectModel
    load: Callable[[str], Facts]
    languages: Languages
    installed: InstalledFiles | None = None
    has_frameworks: bool = True
    """False for a second try at a file on which the resolver failed."""


class Files:
    def __init__(self, project: Project, memo: Memo) -> None:
        self.units: dict[str, Unit] = {}
        self.model = project.model
        """Reads of it are not recorded: an edit of a manifest resolves its whole language again."""
        self.is_test = project.languages.is_test
        self.has_frameworks = project.has_frameworks
        self._project = project
        self._paths = frozenset(project.paths)
        self._folders = folders_of(self._paths)
        self._read_log = memo.read_log
        self.bare: Files | None = None
        """The same files without the installed packages, if there are any."""
        if project.installed:
            self.bare = Files(project._replace(installed=None, load=self._facts), memo)

    @property
    def installed(self) -> InstalledFiles:
        """Reads of it are not recorded either: a change resolves its languages again."""
        assert self._project.installed is not None
        return self._project.installed

    def installations(self, language: str) -> list[Installation]:
        listed = self.installed.installations if self.bare else ()
        return [each for each in listed if each.language == language]

    def is_installed(self, path: str) -> bool:
        return self.bare is not None and path.startswith(INSTALLED) and path not in self._paths

    def forget(self, path: str) -> None:
        self.units.pop(path, None)
        if self.bare:
            self.bare.forget(path)

    def _facts(self, path: str) -> Facts:
        return self.unit(path).facts

    def unit(self, path: str) -> Unit:
        unit = self.units.get(path)
        if unit is None:
            is_installed = self.is_installed(path)
            facts = self.installed.facts(path) if is_installed else self._project.load(path)
            unit = self.units[path] = Unit(facts, installed=is_installed)
        self._read_log.append(unit.key)
        return unit

    def drop_sites(self, unit: Unit) -> None:
        """Free a third of a resolved file's facts, which other files hardly ever need."""
        unit.facts, unit.has_sites = replace(unit.facts, sites=[], others=[]), False

    def with_sites(self, unit: Unit) -> Unit:
        if not unit.has_sites:
            whole = self._project.load(unit.path)
            unit.facts = replace(unit.facts, sites=whole.sites, others=whole.others)
            unit.has_sites = True
        return unit

    def exists(self, path: str) -> bool:
        if self.is_installed(path):
            return self.installed.is_file(path)
        self._read_log.append(reads.file_key(path))
        return path in self._paths

    def is_folder(self, path: str) -> bool:
        if self.is_installed(path):
            return bool(self.installed.names(path))
        self._read_log.append(reads.folder_key(path))
        return path in self._folders

    def providers(self, key: str) -> Sequence[str]:
        self._read_log.append(reads.provider_key(key))
        return self._project.providers(key) or ()

    def provided(self, key: str) -> list[Symbol]:
        """Return the declarations that are provided under a key, in order of path and line."""
        found: list[Symbol] = []
        for path in self.providers(key):
            found += self.provided_by(self.unit(path), key)
        return found

    def provided_by(self, unit: Unit, key: str) -> list[Symbol]:
        """Return the declarations that one file provides under a key."""
        return self.provided_in(unit.symbol(0), key)

    def provided_in(self, holder: Symbol, key: str) -> list[Symbol]:
        unit, ref = holder.unit, self.member(holder, key) or NOTHING
        node = unit.expressions[ref]
        refs = node.options if type(node) is UnionOf else (ref,)
        return [symbol for each in refs if (symbol := unit.declared(each)) is not None]

    def declared(self, symbol: Symbol, name: str) -> Symbol | None:
        """Return the declaration that a module or a type has under a name, if it is just one."""
        return symbol.unit.declared(self.member(symbol, name) or NOTHING)

    def listed(self, symbol: Symbol, name: str) -> tuple[Ref, ...]:
        """Return the items of a member that is a `TupleOf`."""
        node = symbol.unit.expressions[self.member(symbol, name) or NOTHING]
        return node.items if type(node) is TupleOf else ()

    def member(self, symbol: Symbol, name: str) -> Ref | None:
        """Return what a module or a type declares under a name, not counting what it inherits."""
        if not symbol.unit.standard:
            self._read_log.append(reads.name_key(symbol.unit.key, name))
        members = symbol.declaration.members
        return members.get(name) if members else None

    def member_names(self, symbol: Symbol) -> Collection[str]:
        if not symbol.unit.standard:
            self._read_log.append(reads.name_key(symbol.unit.key, reads.EVERY_MEMBER))
        return symbol.declaration.members or ()
