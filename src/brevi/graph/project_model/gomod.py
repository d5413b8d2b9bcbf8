"""Reads `go.mod` and `go.work`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from typing import Final, NamedTuple

from brevi.graph.paths import join, upward

_COMMENT: Final = re.compile(r"//.*")
_WORD: Final = re.compile(r'"[^"]*"|`[^`]*`|[()]|[^\s()]+')


class Manifest(NamedTuple):
    """Folders are from the project's root."""

    module: str
    required: list[str]
    replaced: dict[str, str]
    """The folder that stands in for each module that is replaced by a local one."""
    used: list[str]


def read(path: str, text: str) -> Manifest:
    module, required, replaced, used = None, [], {}, []
    block = ""
    for line in text.split("\n"):
        words = [word.strip('"`') for word in _WORD.findall(_COMMENT.sub("", line))]
        if words[-1:] in (["("], [")"]):
            block = words[0] if words[-1] == "(" else ""
            continue
        verb, *arguments = [block, *words] if block else words or [""]
        if verb == "module" and arguments:
            module = arguments[0]
        elif verb == "require" and arguments:
            required.append(arguments[0])
        elif verb == "use" and arguments:
            used.append(_folder(path, arguments[0]))
        elif verb == "replace" and "=>" in arguments and arguments[-1].startswith("."):
            replaced[arguments[0]] = _folder(path, arguments[-1])
    if module is None and path.endswith(".mod"):
        raise ValueError("no module line")
    return Manifest(module or "", required, replaced, used)


class Modules:
    def __init__(self, manifests: Mapping[str, Manifest]) -> None:
        self._modules = {
            posixpath.dirname(p): m for p, m in manifests.items() if p.endswith(".mod")
        }
        self._workspaces = {
            posixpath.dirname(p): m for p, m in manifests.items() if p.endswith(".work")
        }

    def visible_from(self, folder: str) -> dict[str, str | None]:
        """Return the folder of each module that `folder` can import. A downloaded one has None."""
        own = [each for each in upward(folder) if each in self._modules][:1]
        work = next(filter(None, map(self._workspaces.get, upward(folder))), None)
        found: dict[str, str | None] = dict.fromkeys(self._modules[own[0]].required if own else ())
        # A required module of the same repository is taken from its source, whatever the version.
        for root, manifest in self._modules.items():
            if manifest.module and (manifest.module in found or not own):
                found[manifest.module] = root
        for root in [*(work.used if work else ()), *own]:
            if (member := self._modules.get(root)) is not None:
                found.update({**member.replaced, member.module: root})
        return {**found, **(work.replaced if work else {})}


def _folder(manifest: str, relative: str) -> str:
    return join(posixpath.dirname(manifest), relative.replace("\\", "/"))
