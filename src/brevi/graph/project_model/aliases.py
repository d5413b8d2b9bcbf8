"""An alias rewrites an import's specifier, as a bundler, a test runner or an import map does."""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from brevi.graph.paths import join

ROOT: Final = "/\0"
"""Stands for the project's root in an absolute path. No file's name can hold it."""
NOWHERE: Final = f"{ROOT}/\0"
"""The target of an alias that is not constant."""

_GROUP: Final = re.compile(r"\$(\d)")
_LONGEST_TEXT: Final = 200
_MOST_REPEATS: Final = 3
_MOST_CHOICES: Final = 12


class Alias(NamedTuple):
    pattern: re.Pattern[str]
    replacements: list[str]
    """Each replaces the match, with `$1` for a group. It starts with `ROOT`, or names a package."""

    def apply(self, specifier: str) -> list[str]:
        found = self.pattern.search(specifier) if len(specifier) <= _LONGEST_TEXT else None
        if found is None:
            return []
        groups = {str(number): text or "" for number, text in enumerate(found.groups(), 1)}
        before, after = specifier[: found.start()], specifier[found.end() :]
        filled = (_GROUP.sub(lambda m: groups.get(m[1], m[0]), each) for each in self.replacements)
        return [before + each + after for each in filled]


def exact(name: str, replacements: list[str]) -> Alias:
    return Alias(re.compile(f"^{re.escape(name)}$"), replacements)


def prefix(name: str, replacements: list[str]) -> Alias:
    """Match a name and the paths below it: `@` matches `@/cart`, but not `@shop/cart`."""
    pattern = re.compile(f"^{re.escape(name.removesuffix('/'))}(?=/|$)")
    return Alias(pattern, [each.removesuffix("/") for each in replacements])


def regex(source: str, replacements: list[str], *, replaces_all: bool = False) -> Alias | None:
    """Return None if Python cannot read the expression, or if matching it might take long."""
    bare = re.sub(r"\[[^\[\]]+\]", "_", re.sub(r"\\.", "_", source))
    if (
        len(source) > _LONGEST_TEXT
        or re.search(r"\)[*+{]|[\[\]]", bare)
        or sum(map(bare.count, "*+{")) > _MOST_REPEATS
        or sum(map(bare.count, "?|")) > _MOST_CHOICES
    ):
        return None
    try:
        return Alias(re.compile(f"^.*?(?:{source}).*" if replaces_all else source), replacements)
    except (re.error, OverflowError):
        return None


def search_path(root: str, folders: list[str]) -> list[Alias]:
    """Let any name mean a path in these folders, as webpack's `resolve.modules` does."""
    own = [absolute(inside(root, each)) + "/" for each in folders if "node_modules" not in each]
    return [Alias(re.compile(r"^(?=\w)"), own)] if own else []


def absolute(path: str) -> str:
    return f"{ROOT}/{path}" if path else ROOT


def inside(folder: str, path: str) -> str:
    """Return where an absolute path, or one relative to `folder`, is from the project's root."""
    return join("", "." + path.removeprefix(ROOT)) if path.startswith(ROOT) else join(folder, path)
