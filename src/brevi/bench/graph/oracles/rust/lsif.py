"""Reads from an LSIF index where each name is defined."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname


class Place(NamedTuple):
    """Both numbers count from 0, the column in UTF-16 units."""

    file: Path
    line: int
    column: int


def definitions(index: str) -> dict[Place, Place]:
    files: dict[int, Path] = {}
    starts: dict[int, tuple[int, int]] = {}
    places: dict[int, Place] = {}
    following: dict[int, int] = {}
    results: dict[int, int] = {}
    items: dict[int, Place] = {}
    for line in index.split("\n"):
        row = json.loads(line) if line.startswith("{") else {}
        match row.get("label"):
            case "document":
                files[row["id"]] = Path(url2pathname(urlsplit(row["uri"]).path))
            case "range":
                starts[row["id"]] = row["start"]["line"], row["start"]["character"]
            case "contains" if row["outV"] in files:
                places |= {each: Place(files[row["outV"]], *starts[each]) for each in row["inVs"]}
            case "next":
                following[row["outV"]] = row["inV"]
            case "textDocument/definition":
                results[row["outV"]] = row["inV"]
            case "item" if "property" not in row:
                items[row["outV"]] = Place(files[row["document"]], *starts[row["inVs"][0]])
    return {
        place: items[result]
        for each, place in places.items()
        if (result := results.get(following.get(each, -1), -1)) in items
    }
