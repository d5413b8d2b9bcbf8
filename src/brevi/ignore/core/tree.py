"""An index of paths that quickly finds those that a pattern matches."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Container, Iterable
from functools import cached_property, lru_cache
from typing import Final

from brevi.ignore.core.patterns import Pattern, ending, literals

_MANY_NAMES: Final = 1000


class Tree:
    """Files and their folders. Matching treats them alike, because a submodule is both."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.files = frozenset(paths)
        self._named: defaultdict[str, list[str]] = defaultdict(list)
        """The paths, keyed by their lower-case name between slashes."""
        self.folders: set[str] = set()
        for path in self.files:
            folder, _, name = path.rpartition("/")
            self._named[f"/{name.lower()}/"].append(path)
            while folder and folder not in self.folders:
                self.folders.add(folder)
                above, _, name = folder.rpartition("/")
                self._named[f"/{name.lower()}/"].append(folder)
                folder = above
        self._joined = "".join(self._named)
        self.literal_index: Container[str] = self._joined
        """If a pattern's `required_literal` is not in this, the pattern matches nothing."""
        if len(self._named) > _MANY_NAMES:
            self.literal_index = _ManyNames(self._named, self._joined)

    def matching(self, pattern: Pattern, *, any_case: bool = False) -> set[str]:
        """Return the files and folders that a pattern matches."""
        if (literal := required_literal(pattern)) not in self.literal_index:
            return set()
        if any(
            _required_literal(part) not in self.literal_index
            for part in pattern.parts[:-1]
            if part != "**"
        ):
            return set()
        if literal.count("/") == 2:
            names = [literal]
        else:
            names = [name for name in self._named if literal in name]
        if len(names) > _MANY_NAMES:
            names = list(filter(ending(pattern.parts[-1]).search, names))
        paths = (path for name in names for path in self._named.get(name, ()))
        return set(filter(pattern.test(any_case=any_case), paths))

    def files_under(self, paths: Iterable[str]) -> list[str]:
        """Return the files that are among `paths` or inside one of them, sorted."""
        found = set()
        for path in paths:
            if path in self.files:
                found.add(path)
            if path in self.folders:
                # "0" is the character after "/".
                start, end = (bisect_left(self._sorted, path + each) for each in "/0")
                found.update(self._sorted[start:end])
        return sorted(found)

    def subfolders(self, folder: str) -> list[str]:
        """Return the names of the folders in `folder`, which is empty or ends in a slash."""
        return self._subfolders.get(folder.removesuffix("/"), [])

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    @cached_property
    def _subfolders(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for folder in sorted(self.folders):
            above, _, name = folder.rpartition("/")
            names.setdefault(above, []).append(name)
        return names


class _ManyNames:
    """A substring test over all names, with a hash lookup for whole names and extensions."""

    def __init__(self, names: Collection[str], joined: str) -> None:
        self._names, self._joined = names, joined
        self._extensions = {name[name.rfind(".") :] for name in names}

    def __contains__(self, literal: object) -> bool:
        text = str(literal)
        if text.count("/") == 2:
            return text in self._names
        has_extension = text.endswith("/") and "." in text
        if has_extension and text[text.rfind(".") :] not in self._extensions:
            return False
        return text in self._joined


def required_literal(pattern: Pattern) -> str:
    """Return the longest text that every matching name contains. Slashes mark the name's ends."""
    return _required_literal(pattern.parts[-1])


@lru_cache(maxsize=1 << 12)
def _required_literal(glob: str) -> str:
    return max(literals(f"/{glob}/"), key=len).lower()
