"""Leads from a file that a build writes to the source that it is made from."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.paths import join, upward
from brevi.graph.project_model.npm import Packages
from brevi.graph.project_model.tsconfig import Configs

_OUTPUT_FOLDER: Final = re.compile(r"(?:dist|build|lib)(?:[-.]\w+)?|out|esm?|[cm]js|commonjs|types")
_FORMAT: Final = re.compile(r"(?:\.(?:esm?|[cm]js|umd|common|modern|module|min))+(?=\.[cm]?js$)")


class Outputs:
    def __init__(self, packages: Packages, configs: Configs) -> None:
        self._packages = packages
        self._stated = configs.sources_by_output()

    def sources(self, built: str) -> list[str]:
        """Return the likely sources: by a `tsconfig.json` first, then by the usual layout."""
        found = [
            join(source, _below(output, built))
            for output in upward(built)
            for source in self._stated.get(output, ())
        ]
        if (folder := self._packages.owner(built)) is not None:
            pieces = _FORMAT.sub("", _below(folder, built)).split("/")
            while pieces and _OUTPUT_FOLDER.fullmatch(pieces[0]):
                del pieces[0]
                # Svelte's packager builds `src/lib`.
                found += [join(folder, "/".join([top, *pieces])) for top in ("src", "src/lib")]
        return found


def _below(folder: str, path: str) -> str:
    return path[len(folder) :].lstrip("/")
