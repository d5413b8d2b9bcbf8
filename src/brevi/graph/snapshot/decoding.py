"""Converts a file's bytes to the one form that the parsers read: UTF-8, LF, no byte order mark."""

from __future__ import annotations

import codecs
from io import BytesIO
from itertools import islice
from typing import Final

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_WIDE_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS: Final = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))
SAMPLE_BYTES: Final = 8000
_MOST_CONTROLS: Final = 0.02
"""Source can hold a stray NUL in a string. A tenth of random bytes are control characters."""

_FALLBACK: Final = "brevi.windows-1252"


def normalise(path: str, data: bytes) -> bytes | None:
    """Return the file as UTF-8 with LF line ends, or None if it is not text."""
    if encoding := wide_encoding(data):
        try:
            data = data.decode(encoding).encode()
        except UnicodeError:
            return None
    elif data.startswith(codecs.BOM_UTF8):
        data = _repaired(data.removeprefix(codecs.BOM_UTF8))
    elif not data.isascii():
        data = _as_declared(path, data) or _repaired(data)
    if is_binary(data):
        return None
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def is_binary(data: bytes) -> bool:
    sample = data[:SAMPLE_BYTES]
    return len(sample) - len(sample.translate(None, _CONTROLS)) > _MOST_CONTROLS * len(sample)


def wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS:
        if data.startswith(mark):
            return encoding
    if data.find(0, 0, SAMPLE_BYTES) < 0:
        return None
    # Source is mostly ASCII, so UTF-16 shows as zeros in every other byte.
    even, odd = data[0:SAMPLE_BYTES:2].count(0), data[1:SAMPLE_BYTES:2].count(0)
    if max(even, odd) > max(4 * min(even, odd), min(len(data), SAMPLE_BYTES) // 8):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def exact_encoding(path: str, data: bytes) -> str:
    """Return the codec in which to edit a file. It reads a byte order mark as a character."""
    if encoding := wide_encoding(data):
        order = "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        return encoding if encoding.endswith("e") else encoding + order
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    is_legacy = not data.isascii() and data.decode("utf-8", "ignore").isascii()
    return _declared_encoding(path, data) or ("cp1252" if is_legacy else "utf-8")


def _as_declared(path: str, data: bytes) -> bytes | None:
    encoding = _declared_encoding(path, data)
    return data.decode(encoding).encode() if encoding else None


def _declared_encoding(path: str, data: bytes) -> str | None:
    """Return a Python file's encoding (PEP 263), or None if the file is not valid in it."""
    if not path.endswith((".py", ".pyi", ".pyw")):
        return None
    from tokenize import detect_encoding

    # `detect_encoding` refuses lines that are not UTF-8, though Python itself runs them.
    head = b"".join(islice(BytesIO(data), 2))
    lines = (line.decode("utf-8", "replace").encode() for line in head.splitlines(keepends=True))
    try:
        encoding = detect_encoding(lines.__next__)[0]
        data.decode(encoding).encode()
    except (SyntaxError, LookupError, ValueError):
        return None
    return encoding


def _repaired(data: bytes) -> bytes:
    """Keep what is valid UTF-8, and read the other bytes as Windows-1252."""
    return data.decode("utf-8", _FALLBACK).encode()


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Windows-1252 agrees with Latin-1 on every printable character, and adds some letters."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_FALLBACK, _read_as_windows_1252)
