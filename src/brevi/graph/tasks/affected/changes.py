"""Finds the changed symbols of a file, by comparing the text of each in both versions."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import loading_of
from brevi.graph.conventions.testing import testing_of
from brevi.graph.facts import Declaration, Kind
from brevi.graph.languages import extract
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.project import CODE, DATA, Project
from brevi.graph.tasks.affected.registration import is_decorated
from brevi.graph.tasks.comments import code_lines

_MOST_SYMBOLS_ON_A_LINE: Final = 20
_LITERAL: Final = re.compile(r"""\b(?:\d[\w.]*|[tT]rue|[fF]alse)\b|"[^"\n{]*"|'[^'\n{]*'""")


class Edit(NamedTuple):
    changed: list[Node]
    deleted: list[Declaration]
    alters_loading: bool
    """Whether the edit is in code that runs, or that other files take in, when the file loads."""


def edit_of(project: Project, path: str, earlier: bytes | None) -> Edit | None:
    """Return None if all of the file must count as changed."""
    if earlier is None:
        return None
    try:
        facts = extract(path, earlier)
    except Exception:  # The earlier version is only a means of selecting less.
        return None
    if facts.problems:
        return None
    nodes = project.in_file(path)
    declarations = [each for each in facts.declarations if each.id]
    text = earlier.decode(errors="replace")
    lines = text.split("\n")
    crowds = (Counter(symbol.line for symbol in each) for each in (nodes, declarations))
    if any(max(crowd.values()) > _MOST_SYMBOLS_ON_A_LINE for crowd in crowds):
        return None
    before, old_order = _texts(declarations, code_lines(text, path))
    now, new_order = _texts(nodes, code_lines(project.text(path), path))
    changed = [node for node in nodes if node.id in now and now[node.id] != before.get(node.id)]
    deleted = [each for each in declarations if each.id in before and each.id not in now]
    old_symbols = {each.id: each for each in declarations}
    alters_loading = any(
        _run_on_loading(path, node, now[node.id])
        != _run_on_loading(path, old_symbols.get(node.id), before.get(node.id, ""))
        for node in changed
        if project.owner(node).kind not in CODE and (node.id in before or node.kind not in CODE)
    ) or any(_run_on_loading(path, gone, before[gone.id]) for gone in deleted if gone.kind in DATA)
    for gone in deleted:
        owner = facts.declarations[gone.owner]
        heading = "\n".join(lines[gone.start_line - 1 : gone.line])
        row = testing_of(path)
        is_hook = matches(row.hooks, gone.name) or re.search(row.hook_mark or "(?!)", heading)
        ran_unasked = is_hook or is_decorated(path, heading)
        if owner.kind != Kind.MODULE or ran_unasked or gone.kind not in (Kind.FUNCTION, *DATA):
            changed.append(next((n for n in nodes if n.id == owner.id), project.modules[path]))
    # The order of statements matters, and a move changes no symbol's own text.
    is_reordered = [s for s in old_order if s in now] != [s for s in new_order if s in before]
    if is_reordered or any(node.is_module for node in changed) or not (changed or deleted):
        return None
    return Edit(list(dict.fromkeys(changed)), deleted, alters_loading)


def _run_on_loading(path: str, symbol: Node | Declaration | None, text: str) -> str:
    """Return the part of a symbol's text that counts when its file loads, whoever uses it."""
    row = loading_of(path)
    if symbol is None or not row.runs_on_import:
        return ""
    if symbol.kind in CODE:
        decorators = text.split("\n")[: symbol.line - symbol.start_line]
        return "\n".join([*decorators, symbol.signature]) if row.imports_files else ""
    # A constant's new value matters only to the code that reads it.
    return _LITERAL.sub("0", text) if symbol.kind in (*DATA, Kind.MACRO) else text


def _texts(
    symbols: Sequence[Node | Declaration], lines: list[bytes]
) -> tuple[dict[int, str], list[int]]:
    """Return each symbol's lines, less those that lie wholly in the symbols that it declares.

    Also return the order of the symbols, with the module once for each line of its own.
    """
    owners: dict[int, list[Node | Declaration]] = defaultdict(list)
    for symbol in sorted(symbols, key=lambda s: (s.start_line - s.end_line, s.kind in DATA, s.id)):
        if symbol.kind == Kind.MODULE:
            continue
        # `self.size = 0` declares a field, but is a statement of its function.
        if symbol.kind in DATA and any(s.kind in CODE for s in owners[symbol.line]):
            continue
        for number in range(symbol.start_line, symbol.end_line + 1):
            owners[number] = [*(s for s in owners[number] if _shares(s, symbol, number)), symbol]

    own: dict[int, list[str]] = defaultdict(list)
    module = next(symbol for symbol in symbols if symbol.kind == Kind.MODULE)
    own[module.id], order = [], []
    for number, line in enumerate(lines, 1):
        for symbol in (owners[number] or [module]) if line else ():
            order += [symbol.id] if symbol is module or not own[symbol.id] else []
            own[symbol.id].append(line.decode(errors="replace"))
    return {symbol: "\n".join(part) for symbol, part in own.items()}, order


def _shares(outer: Node | Declaration, inner: Node | Declaration, line: int) -> bool:
    """Whether a line of one symbol also belongs to the symbol around it."""
    if (outer.start_line, outer.end_line) == (inner.start_line, inner.end_line):
        return True
    # A Python class ends with its last method, and has nothing of its own on that line.
    is_last_method = line > outer.line and outer.kind in Kind.CLASSES and inner.kind in CODE
    return line in (outer.line, outer.start_line, outer.end_line) and not is_last_method
