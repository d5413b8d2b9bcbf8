"""Builds one self-contained HTML page for exploring the graph. It makes no network request.

`contents.py` turns the index into tables, and `sources.py` prepares each file's text. The page
reads both as JSON, and draws them with the files in `scripts/` and `styles/`.
"""

from __future__ import annotations

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Final

from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.view.contents import Contents

_SCRIPTS: Final = (
    "project sources names links parts dependencies queries matching addresses"  # No drawing.
    " elements visits glossary rows lists code layout diagram symbol_diagram dependency_diagram"
    " symbol_view place_view missing_view search keys main"
)
"""They are joined in this order, and share one scope."""
_STYLES: Final = "theme frame lists code diagram"


def page(index: Index, start: Node | None) -> str:
    """Return the page, which opens on the symbol `start`, or else on the project's folders."""
    script = "\n".join(['"use strict";', *(_read(f"scripts/{n}.js") for n in _SCRIPTS.split())])
    style = "\n".join(_read(f"styles/{name}.css") for name in _STYLES.split())
    contents = Contents(index)
    # Each file's source has an element of its own, so the page parses only those that it shows.
    sources = (_data(f"source{number}", source) for number, source in contents.sources.items())
    return Template(_read("page.html")).substitute(
        # The policy allows only what has these hashes, so injected markup could not run.
        script_allowed=_digest(script),
        style_allowed=_digest(style),
        style=style,
        data="\n".join([_data("contents", contents.tables(start)), *sources]),
        script=script,
    )


def _read(path: str) -> str:
    return files(__name__).joinpath(path).read_text("utf-8")


def _data(name: str, value: object) -> str:
    """With no `<` in it, the text cannot end its element or start a comment."""
    text = json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script id="{name}" type="application/json">{text}</script>'


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
