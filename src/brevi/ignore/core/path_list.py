"""Parses a list of paths that `git ls-files`, `find` or an editor wrote."""

from __future__ import annotations

import re
from typing import Final

from brevi.errors import BreviError

_QUOTED: Final = re.compile(rb'"((?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})+)"')
_ESCAPE: Final = re.compile(rb"\\([0-7]{3}|.)")
_LETTERS: Final = dict(zip(b'abtnvfr"\\', b'\a\b\t\n\v\f\r"\\', strict=True))
_ABSOLUTE: Final = re.compile(r"/|\\\\|[A-Za-z]:[/\\]")


def parse_path_list(data: bytes, origin: str) -> list[str]:
    """Parse NUL-separated paths, or one path per line, which may be quoted as git quotes it."""
    if encoding := _utf_16(data):
        try:
            data = data.decode(encoding).encode()
        except UnicodeError:
            raise BreviError(f"{origin}: starts as UTF-16, but is not valid UTF-16") from None
    data = data.removeprefix(b"\xef\xbb\xbf")
    if b"\0" in data:
        entries = data.rstrip(b"\r\n").split(b"\0")
    else:
        entries = [_unquoted(line) if line[:1] == b'"' else line for line in data.splitlines()]
    paths = []
    for number, entry in enumerate(entries, start=1):
        try:
            paths.append(relative(entry.decode("utf-8", "surrogateescape")))
        except BreviError as error:
            raise BreviError(f"{origin}:{number}: {error}") from None
    return [path for path in paths if path.strip()]


def relative(path: str) -> str:
    """Return a path as git spells it. The root is the empty string."""
    is_plain = not ("/." in path or "//" in path or ":" in path)
    if is_plain and path[:1] not in "./\\" and path[-1] != "/":
        return path
    if _ABSOLUTE.match(path):
        raise BreviError(f"{path} is absolute; paths are relative to the project's root")
    # Only a Windows-style prefix makes a backslash a separator. Otherwise it is part of a name.
    parts = path.replace("\\", "/") if path.startswith((".\\", "..\\")) else path
    names = [name for name in parts.split("/") if name not in ("", ".")]
    if ".." in names:
        raise BreviError(f"{path} has `..`; paths are relative to the project's root and inside it")
    return "/".join(names)


def _utf_16(data: bytes) -> str | None:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf-16"
    # Without a BOM, half of its bytes are NULs, and so is one beside each line end.
    if data.count(0) * 3 > len(data) and b"\n" in data:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return None


def _unquoted(line: bytes) -> bytes:
    def byte(escape: re.Match[bytes]) -> bytes:
        return bytes([int(escape[1], 8) if len(escape[1]) == 3 else _LETTERS[escape[1][0]]])

    quoted = _QUOTED.fullmatch(line)
    return _ESCAPE.sub(byte, quoted[1]) if quoted else line
