"""The templates that the graph does not parse. They have no symbols, but a task may need them."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from typing import Final

from brevi.graph.queries.index import Index, Node
from brevi.graph.settings import load_settings
from brevi.graph.snapshot.listing import matcher

_TEMPLATE: Final = re.compile(
    r"\.(?:haml|slim|hbs|handlebars|mustache|ejs|pug|jade|njk|liquid|j2|jinja2?|gohtml|tmpl|tpl"
    r"|jsp|ftlh?|leaf|component\.html)$|(?:^|/)(?:templates?|views)/.*\.html$"
)


def unparsed_templates(index: Index, parsed: Container[str]) -> Iterator[str]:
    listed = (path for path in index.texts.files().paths if path not in parsed)
    if found := list(filter(_TEMPLATE.search, listed)):
        is_excluded = matcher(load_settings(index.snapshot.root).exclude)
        yield from (path for path in found if not (is_excluded(path) or index.why_skipped(path)))


def whole_file(index: Index, path: str) -> Node:
    """Return a symbol that stands for such a template. The index has no row for it."""
    from brevi.graph.facts import symbol_id  # Its imports would add a twentieth to every context.

    lines = 1, 1, len(index.lines(path))
    return Node(
        symbol_id(path, "", 1), None, -1, path, "", path, "module", "", "", *lines, "", "", 0
    )
