"""Parses each provider's request format. A module's `read` returns None for other formats."""

from __future__ import annotations

from typing import Final

from brevi.catalog.providers import anthropic, chat, gemini, responses
from brevi.catalog.providers.request import Request

_READERS: Final = (anthropic.read, chat.read, gemini.read, responses.read)


def read(body: object) -> Request | None:
    if not isinstance(body, dict):
        return None
    return next(filter(None, (reader(body) for reader in _READERS)), None)
