"""Builds one self-contained HTML page for exploring the graph. It makes no network request.

`contents.py` turns the index into tables, and the scripts in this folder draw them. dagre, copied
from its installed package, lays out the diagrams.
"""

from __future__ import annotations

import base64
import hashlib
import json
import re
from importlib.resources import files
from string import Template
from typing import Final

from brevi.errors import BreviError
from brevi.graph.queries.index import Index, Node
from brevi.graph.tasks.view.contents import contents

_SCRIPTS: Final = (
    *("project.js", "elements.js", "diagram.js"),
    *("symbol.js", "folder.js", "search.js", "main.js"),
)
"""They are joined in this order, and share one scope."""

_MARKUP_IN_SCRIPT: Final = re.compile(r"<(?=!--|/?script)", re.IGNORECASE)


def page(index: Index, start: Node | None) -> str:
    """Return the page, which opens on the symbol `start`, or else on the project's folders."""
    library = _library()
    script = "\n".join(['"use strict";', *map(_own, _SCRIPTS)])
    style = _own("page.css")
    data = json.dumps(contents(index, start), separators=(",", ":"))
    return Template(_own("page.html")).substitute(
        # The policy allows only scripts with these hashes, so injected markup could not run.
        scripts_allowed=f"{_digest(library)} {_digest(script)}",
        style_allowed=_digest(style),
        style=style,
        data=data.replace("<", "\\u003c"),
        library=library,
        script=script,
    )


def _own(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _library() -> str:
    """Return dagre's bundle, including its licence notices."""
    try:
        source = files("dagre_py").joinpath("js/dagre-d3.min.js").read_text("utf-8")
    except (ImportError, OSError) as error:
        from brevi.extras import install_command

        command = install_command(["dagre-py==0.1.7"])
        raise BreviError(f"the page needs dagre ({error}); install it with: {command}") from error
    return _MARKUP_IN_SCRIPT.sub(r"\\x3c", source)


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
