"""Reading `go.mod` and `go.work`."""

from __future__ import annotations

import posixpath
import re
from typing import Final, NamedTuple

from brevi.graph.languages.paths import join

_COMMENT: Final = re.compile(r"//.*")
_WORD: Final = re.compile(r'"[^"]*"|`[^`]*`|[()]|[^\s()]+')


class Manifest(NamedTuple):
    """Folders are from the project's root."""

    module: str
    required: list[str]
    replaced: dict[str, str]
    """The folder that stands in for each module that is replaced by a local one."""
    used: list[str]


def problem(path: str, text: str) -> str | None:
    if path.endswith(".mod") and not read(path, text).module:
        return "no module line"
    return None


def read(path: str, text: str) -> Manifest:
    module, required, replaced, used = "", [], {}, []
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
    return Manifest(module, required, replaced, used)


def _folder(manifest: str, relative: str) -> str:
    return join(posixpath.dirname(manifest), relative.replace("\\", "/"))
