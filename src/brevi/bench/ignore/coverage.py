"""Selects the patterns of a repository that count for coverage, and makes a sample for each.

A pattern is generic if one of github/gitignore's templates has it too.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from brevi.bench.ignore.normalize import bare, rule_lines
from brevi.errors import BreviError

_CLASS: Final = re.compile(r"\[([^]])[^]]*\]")
_STARS: Final = re.compile(r"\*+")
_WORD: Final = "sample"


class GenericPatterns:
    def __init__(self, upstream: Iterable[str]) -> None:
        patterns = [line for line in upstream if _is_specific(line)]
        self._known = set(map(bare, patterns))
        as_file = Counter(bare(line) for line in patterns if not _is_folder(line))
        as_folder = Counter(bare(line) for line in patterns if _is_folder(line))
        as_folder.update(name.partition("/")[0] for name in map(bare, patterns) if "/" in name)
        # A name is a folder if a third of its uses say so. `.idea` is one, and `.env` is not.
        self._folders = {name for name in self._known if 2 * as_folder[name] >= as_file[name]}

    def samples(self, patterns: Iterable[str]) -> Iterator[str]:
        """Yield `sample.pyc` for `*.py[cod]`, and `dist/sample` for `dist/`."""
        for pattern in patterns:
            name = bare(pattern)
            if name in self._known and not pattern.startswith("!"):
                path = _CLASS.sub(lambda found: "x" if found[1] in "!^" else found[1], name)
                path = _STARS.sub(_WORD, path).replace("?", "x").replace("\\", "")
                yield f"{path}/{_WORD}" if _is_folder(pattern) or name in self._folders else path


def read_generic(folder: Path) -> GenericPatterns:
    files = [file for file in folder.rglob("*.gitignore") if file.is_file()]
    if not files:
        raise BreviError(
            f"{folder}: no *.gitignore files, which coverage needs;"
            " name a checkout of github/gitignore with --generic-from"
        )
    # As bytes, since a rule of the macOS template holds a carriage return.
    texts = (file.read_bytes().decode("utf-8", "surrogateescape") for file in files)
    return GenericPatterns(line for text in texts for line in rule_lines(text))


def _is_specific(pattern: str) -> bool:
    return not pattern.startswith("!") and bool(bare(pattern).strip("*./"))


def _is_folder(pattern: str) -> bool:
    return pattern.strip().endswith(("/", "/*", "/**"))
