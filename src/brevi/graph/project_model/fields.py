"""Reads fields of a parsed manifest. A field of the wrong type counts as missing."""

from __future__ import annotations

from brevi import jsonc


def json_object(text: str) -> dict[str, object]:
    document = jsonc.loads(text)
    if not isinstance(document, dict):
        raise ValueError("not a JSON object")
    return document


def toml_table(text: str) -> dict[str, object]:
    """Parse TOML 1.1, which `tomllib` reads only from Python 3.15."""
    import tomli

    return tomli.loads(text)


def table(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def string(value: object) -> str | None:
    return value if isinstance(value, str) else None


def strings(value: object) -> list[str]:
    """Read a field that may be one string or a list of them."""
    return [item for item in items(value) or [value] if isinstance(item, str)]
