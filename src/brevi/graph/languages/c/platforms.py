"""Guesses from a file's path which operating systems it is built for."""

from __future__ import annotations

import re
from typing import Final

_SYSTEMS: Final = (
    "linux",
    "darwin macos osx mac apple ios",
    "win windows win32 win64 msvc mingw",
    "freebsd",
    "openbsd",
    "netbsd",
    "dragonfly",
    "sunos solaris",
    "aix ibmi",
    "os390 zos",
    "cygwin",
    "haiku",
    "hpux",
    "hurd",
    "qnx",
    "android",
    "wasm wasi emscripten",
)
"""Each has one bit. The most common come first."""

_BITS: Final = {word: 1 << bit for bit, names in enumerate(_SYSTEMS) for word in names.split()}
_BITS["bsd"] = _BITS["darwin"] | _BITS["freebsd"] | _BITS["openbsd"] | _BITS["netbsd"]
_BITS["unix"] = _BITS["posix"] = ~_BITS["windows"]


def platforms(path: str) -> int:
    """The bits of the last word in the path that names a system, or all bits if none does."""
    for word in reversed(re.split(r"[/_.-]", path.lower())):
        if word in _BITS:
            return _BITS[word]
    return -1
