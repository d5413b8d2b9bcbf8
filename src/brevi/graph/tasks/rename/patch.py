"""Writes a patch in git's format. The patch is always valid UTF-8.

A change to text in another encoding is written as a binary patch, which holds the new file.
"""

from __future__ import annotations

import hashlib
import os
import re
import zlib
from base64 import b85encode
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from typing import Final

from brevi import git

_CONTEXT: Final = 3
_LINE: Final = re.compile(rb"[^\n]*\n|[^\n]+")
_LENGTHS: Final = ascii_uppercase + ascii_lowercase
"""The letter that starts a line of a binary patch tells its length: from 1 to 52 bytes."""


def write(root: Path, contents: Mapping[str, tuple[bytes, bytes]], moves: Mapping[str, str]) -> str:
    """Each file's two contents must have the same number of lines."""
    answer = git.read(root, "rev-parse", "--show-object-format", "--show-prefix") or b"sha1\n"
    # Git takes a patch's paths from the top of the repository, and skips those outside its folder.
    algorithm, _, prefix = os.fsdecode(answer).removesuffix("\n").partition("\n")
    return "".join(
        line
        for path, (old, new) in contents.items()
        for line in _file(prefix + path, prefix + moves.get(path, path), old, new, algorithm)
    )


def _file(path: str, to: str, old: bytes, new: bytes, algorithm: str) -> Iterator[str]:
    source, target = _quoted(f"a/{path}"), _quoted(f"b/{to}")
    yield f"diff --git {source} {target}\n"
    if to != path:
        yield f"rename from {_quoted(path)}\nrename to {_quoted(to)}\n"
    hunks = b"".join(_hunks(_LINE.findall(old), _LINE.findall(new))) if b"\0" not in old else b""
    if hunks and hunks.decode(errors="ignore").encode() == hunks:
        yield f"--- {source}\n+++ {target}\n{hunks.decode()}"
    else:
        yield f"index {_object_id(old, algorithm)}..{_object_id(new, algorithm)}\n"
        yield "GIT binary patch\n"
        yield from _literal(new)
        yield from _literal(old)  # For `git apply --reverse`.


def _hunks(old: list[bytes], new: list[bytes]) -> Iterator[bytes]:
    spans: list[list[int]] = []
    for number, (before, after) in enumerate(zip(old, new, strict=False)):
        if before != after:
            if not spans or number - _CONTEXT > spans[-1][1]:
                spans.append([max(number - _CONTEXT, 0), 0])
            spans[-1][1] = min(number + _CONTEXT + 1, len(old))
    for start, end in spans:
        yield b"@@ -%d,%d +%d,%d @@\n" % ((start + 1, end - start) * 2)
        for before, after in zip(old[start:end], new[start:end], strict=True):
            for line in [b" " + before] if before == after else [b"-" + before, b"+" + after]:
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _literal(data: bytes) -> Iterator[str]:
    yield f"literal {len(data)}\n"
    packed = zlib.compress(data)
    for start in range(0, len(packed), len(_LENGTHS)):
        chunk = packed[start : start + len(_LENGTHS)]
        yield f"{_LENGTHS[len(chunk) - 1]}{b85encode(chunk, pad=True).decode()}\n"
    yield "\n"


def _object_id(data: bytes, algorithm: str) -> str:
    name = "sha256" if algorithm == "sha256" else "sha1"
    return hashlib.new(name, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _quoted(path: str) -> str:
    """Quote a path as C does a string, unless it is plain."""
    escaped = re.sub(rb'[^ -~]|["\\]', lambda byte: b"\\%03o" % byte[0][0], os.fsencode(path))
    return path if escaped.decode() == path and " " not in path else f'"{escaped.decode()}"'
