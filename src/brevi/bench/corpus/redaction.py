"""Redacts text that could identify a person, a machine or a key. No reverse map is kept."""

from __future__ import annotations

import hmac
import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Final

from brevi.bench.corpus.patterns import PLACES, SECRETS
from brevi.bench.output.contract import visible
from brevi.bench.private import PrivateFolder
from brevi.errors import BreviError

_SALT_FILE: Final = "salt-v1"
_SALT_BYTES: Final = 32
_SECRETS: Final = tuple(map(re.compile, SECRETS))
_PLACES: Final = tuple((kind, re.compile(pattern)) for kind, pattern in PLACES)
_ENDING: Final = re.compile(r"(?:\.[a-z]{1,4})?\.*\Z")
_SHORTEST_FOLDER: Final = 4


def load_salt(folder: Path) -> bytes:
    """Load or create the salt.

    It is stored apart from the corpus, since anyone with both could test guesses at redacted text.
    """
    private = PrivateFolder(folder)
    if (salt := private.read(_SALT_FILE)) is None:
        private.write(_SALT_FILE, salt := os.urandom(_SALT_BYTES))
    if len(salt) != _SALT_BYTES:
        raise BreviError(f"{folder / _SALT_FILE}: damaged; delete it to start with new ids")
    return salt


def salted(salt: bytes, *parts: str) -> str:
    return hmac.digest(salt, "\0".join(parts).encode(errors="replace"), "sha256").hex()[:16]


def scrub(text: str, salt: bytes, folders: Iterable[str] = ()) -> str:
    """Redact a text. A path or address always gets the same pseudonym, so repeats stay repeats.

    `folders` are treated as paths even if they contain spaces.
    """
    # A colour code inside a key would hide it from the patterns.
    text = visible(text.encode(errors="replace"))
    for pattern in _SECRETS:
        text = pattern.sub(_without_secret, text)
    for folder in sorted(folders, key=lambda folder: (-len(folder), folder)):
        if " " in folder and len(folder) >= _SHORTEST_FOLDER:
            text = text.replace(folder, re.sub(r"[^\w/\\:]", "_", folder))
    for kind, pattern in _PLACES:
        text = pattern.sub(partial(_pseudonym, kind, salt), text)
    return text


def _without_secret(found: re.Match[str]) -> str:
    start, end = found.span("it" if "it" in found.re.groupindex else 0)
    return f"{found.string[found.start() : start]}<secret>{found.string[end : found.end()]}"


def _pseudonym(kind: str, salt: bytes, found: re.Match[str]) -> str:
    # Keep the extension, or `main.py:7` would no longer look like a diagnostic.
    ending = _ENDING.search(found[0][-8:]) if kind == "path" else None
    return f"{kind}-{salted(salt, kind, found[0])[:8]}{ending[0] if ending else ''}"
