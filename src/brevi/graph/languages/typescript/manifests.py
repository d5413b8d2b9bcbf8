"""Reading `tsconfig.json`, `package.json` and the lists of workspaces."""

from __future__ import annotations

import json
import re
from typing import Any, Final

_NOISE: Final = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TRAILING_COMMA: Final = re.compile(r'("(?:[^"\\\n]|\\.)*+")|,(?=\s*+[\]}])')
_YAML_PACKAGES: Final = re.compile(r"^packages:((?:.*\n?)(?:^[ \t#-].*\n?|^\n)*)", re.MULTILINE)
_YAML_ITEM: Final = re.compile(r"""(?:^[ \t]*-|[\[,])[ \t]*['"]?([^'"#\s,\]]+)""", re.MULTILINE)


def problem(path: str, text: str) -> str | None:
    try:
        _read(path, text)
    except (ValueError, RecursionError) as error:
        return str(error)
    return None


def read(path: str, text: str | None) -> dict[str, Any]:
    """A manifest's settings; none when it is missing or broken."""
    try:
        return _read(path, text or "")
    except (ValueError, RecursionError):
        return {}


def _read(path: str, text: str) -> dict[str, Any]:
    if path.endswith(".yaml"):
        listed = _YAML_PACKAGES.search(text)
        return {"packages": _YAML_ITEM.findall(listed[1]) if listed else []}
    # Comments and trailing commas are legal in a tsconfig.
    text = _NOISE.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    document = json.loads(_TRAILING_COMMA.sub(lambda found: found[1] or "", text).strip() or "{}")
    if not isinstance(document, dict):
        raise ValueError("not a JSON object")
    return document


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """A setting that is a string or a list of them."""
    return [
        item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)
    ]
