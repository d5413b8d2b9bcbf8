"""Nuxt's automatic imports.

An *application* is a folder with a `nuxt.config`. Its code may use, without importing them, the
exports of the files in certain folders, its components, and the functions of Vue and Pinia.

    utils/money.ts               export function asEuros      asEuros(250)
    components/shop/Till.vue                                  <ShopTill />
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.keys import Namespace
from brevi.graph.languages.typescript.markers import MODULE
from brevi.graph.languages.typescript.names import TYPE
from brevi.graph.paths import join, upward
from brevi.graph.resolve.component import memoised
from brevi.graph.resolve.values import UNKNOWN, External, Module, Unit, Value

if TYPE_CHECKING:
    from brevi.graph.languages.typescript.extract import TypeScript

_SCANNED: Final = Namespace(prefix="nuxt scans ")
"""By a folder's path: the files in it that Nuxt would import."""
_SCANNED_FILE: Final = re.compile(
    r"((?:.*?/)?(?:server/utils|components))/.+|((?:.*/)?(?:composables|utils|stores|types))/[^/]+"
)
_SOURCES: Final = ("app", "src", "")
"""Where an application keeps all but `server` and `shared`."""
_SHARED: Final = ("shared/utils", "shared/types")
_IN_SERVER: Final = ("server/utils", *_SHARED)
_IN_BROWSER: Final = (
    *[join(above, each) for above in _SOURCES for each in ("composables", "utils", "stores")],
    *_SHARED,
)
_WORD: Final = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\d]+")


def _module(ts: TypeScript, marker: Marker) -> None:
    if found := _SCANNED_FILE.fullmatch(ts.path):
        ts.provides.append(_SCANNED.key(found[1] or found[2]))


def _words(name: str) -> list[str]:
    return [word[0].upper() + word[1:] for word in _WORD.findall(name)]


def _component_name(path: str) -> str:
    """The folders and then the file's name, less any last folders that the name repeats."""
    folder, _, file = path.rpartition("/")
    prefix, own = _words(folder), _words(file.partition(".")[0])
    own = [] if own == ["Index"] else own
    kept = next(n for n in range(len(prefix) + 1) if own[: len(prefix) - n] == prefix[n:])
    return "".join(prefix[:kept] + own)


class Nuxt(Framework):
    declarations: ClassVar = {MODULE: _module}

    def injected(self, unit: Unit, name: str) -> Value | None:
        for root in self._applications(unit.folder):
            in_server = unit.path.startswith(join(root, "server") + "/")
            for folder in _IN_SERVER if in_server else _IN_BROWSER:
                if found := self._exported((join(root, folder), name)):
                    return found
            components = {} if in_server else self._components(root)
            if path := components.get(name) or components.get(name.removeprefix("Lazy")):
                return self._export(path, "default")
            for library in ("vue", "pinia"):
                value = self.evaluator.rules.imported(unit, library, name)
                if type(value) is not External and value is not UNKNOWN:
                    return value
        return None

    @memoised(())
    def _applications(self, folder: str) -> list[str]:
        """The applications around a folder, nearest first. An inner one is a layer."""
        configs = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
        return [r for r in upward(folder) if any(self.files.exists(join(r, c)) for c in configs)]

    @memoised(None)
    def _exported(self, key: tuple[str, str]) -> Value | None:
        folder, name = key
        for path in self.files.providers(_SCANNED.key(folder)):
            stem = "".join(_words(path.rpartition("/")[2].partition(".")[0]))
            is_named_after = stem[:1].lower() + stem[1:] == TYPE.name(name)
            found = self._export(path, name) or (is_named_after and self._export(path, "default"))
            if found:
                return found
        return None

    def _export(self, path: str, name: str) -> Value | None:
        found = self.evaluator.members.find(self.values.make(Module, (path,)), name)
        return None if found is UNKNOWN or type(found) is External else found

    @memoised({})
    def _components(self, root: str) -> dict[str, str]:
        folders = [join(root, join(above, "components")) for above in _SOURCES]
        return {
            _component_name(path[len(folder) + 1 :]): path
            for folder in folders
            for path in self.files.providers(_SCANNED.key(folder))
        }


FRAMEWORK: Final = Nuxt
