"""Turns the account of a name into an answer: `refs`, and the end of `callers` and `impact`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Final, NamedTuple

from brevi.graph.answers import FileCount, Relative, UnknownSymbolError, Unsettled, Uses
from brevi.graph.languages import holds_code
from brevi.graph.queries import relatives
from brevi.graph.queries.account import Account, Occurrence, Reason, account, account_of_name
from brevi.graph.queries.index import Index, Node, symbols
from brevi.graph.queries.interfaces import unfollowed
from brevi.graph.queries.lookup import find_symbol
from brevi.graph.queries.ordering import cut_by_file, is_in_test, total
from brevi.graph.queries.references import References, Use
from brevi.graph.queries.spellings import dotted
from brevi.graph.queries.text_search import excerpt
from brevi.graph.snapshot import skipping
from brevi.graph.uses import ROLE_NAMES, Role

_LIKELIEST_FIRST: Final = (
    *(Reason.UNRESOLVED, Reason.SYNTAX, Reason.TWIN, Reason.RECEIVER),
    *(Reason.TEMPLATE, Reason.CONFIGURATION, Reason.UNPARSED, Reason.STRING),
)
_RANKS: Final = {reason: rank for rank, reason in enumerate(_LIKELIEST_FIRST)}
_FOREIGN: Final = frozenset({skipping.Reason.VENDORED, skipping.Reason.MINIFIED})


class Ending(NamedTuple):
    """The fields that `Calls` and `Impact` end with."""

    unsettled: tuple[Unsettled, ...]
    unsettled_omitted: tuple[FileCount, ...]
    others: int
    prose: int
    hidden_files: int
    imports: int
    overrides: int


def find_account(index: Index, references: References, text: str, start: Path) -> Account:
    """Account for a symbol or, if none has that name, for the name while any file still has it."""
    try:
        return account(index, find_symbol(index, text, start), references)
    except UnknownSymbolError:
        name = re.split(r"[.:]", dotted(text.strip()))[-1]
        if not re.fullmatch(r"[#$@]?(?!\d)[\w$]+[?!]?", name) or holds_code(text):
            raise
        found = account_of_name(index, name)
        if not (found.unsettled or found.others or found.prose):
            raise
        return found


def refs(
    index: Index, references: References, found: Account, role: str | None, limit: int | None
) -> Uses:
    uses = [use for use in found.uses if role in (None, ROLE_NAMES[use.role])]
    nodes = found.asked
    own_file = nodes[0].path if nodes else None
    uses.sort(key=lambda use: (_is_in_test(index, use), use.path != own_file))
    shown, omitted = cut_by_file(uses, limit, lambda use: use.path)
    unsettled, unsettled_omitted = likeliest_unsettled(found.unsettled, limit)
    return Uses(
        name=found.name,
        symbols=symbols(nodes),
        uses=tuple(map(references.row, shown)),
        sources=tuple(_source(index, use) for use in shown),
        omitted=total(omitted),
        omitted_files=omitted,
        unsettled=unsettled,
        unsettled_omitted=unsettled_omitted,
        others=len(found.others),
        prose=len(found.prose),
        hidden_files=found.hidden_files,
        bases=_relatives(references, relatives.bases(index, nodes)),
        overrides=_relatives(references, relatives.overrides(index, nodes)),
        interfaces=unfollowed(index, [n for n in nodes if not is_in_test(n.path, n)]),
    )


def without_tests(index: Index, found: Account) -> Account:
    def kept(occurrences: list[Occurrence]) -> list[Occurrence]:
        return [each for each in occurrences if not is_in_test(each.path)]

    return found._replace(
        uses=[use for use in found.uses if not _is_in_test(index, use)],
        unsettled=kept(found.unsettled),
        others=kept(found.others),
        prose=kept(found.prose),
    )


def ending(found: Account, limit: int | None, *, brief: bool) -> Ending:
    """With `brief`, list a fifth as many unsettled places, and none that is unlikely."""
    if brief and limit:
        limit = min(-(-limit // 5), sum(not _is_unlikely(each) for each in found.unsettled))
    roles = Counter(use.role for use in found.uses)
    # The callers of a file are its imports.
    imports = 0 if found.asked[0].is_module else roles[Role.IMPORT]
    counts = len(found.others), len(found.prose), found.hidden_files
    return Ending(
        *likeliest_unsettled(found.unsettled, limit), *counts, imports, roles[Role.OVERRIDE]
    )


def unsettled_row(found: Occurrence) -> Unsettled:
    return Unsettled(found.path, found.line, found.column, found.text, found.reason)


def likeliest_unsettled(
    found: list[Occurrence], limit: int | None
) -> tuple[tuple[Unsettled, ...], tuple[FileCount, ...]]:
    def order(each: Occurrence) -> tuple[bool, bool, int]:
        return each.reason in _FOREIGN, is_in_test(each.path), _RANKS.get(each.reason, len(_RANKS))

    likeliest = sorted(found, key=lambda each: (_is_unlikely(each), *order(each)))
    kept, omitted = cut_by_file(likeliest, limit, lambda each: each.path)
    shown = sorted(kept, key=lambda each: (*order(each), each))
    return tuple(map(unsettled_row, shown)), omitted


def _is_unlikely(found: Occurrence) -> bool:
    """Whether a word is in a stylesheet, or outside code in a sentence, URL or hyphenated name."""
    if found.reason not in (Reason.STRING, Reason.TEMPLATE, Reason.CONFIGURATION):
        return found.reason == Reason.STYLESHEET
    name = re.escape(found.name)
    plain = re.sub(r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|[$#]\{.*?\}", _literals, found.text)
    embedded = (
        rf"(?:(?<=[^\W\d][ -])|(?<=/)){name}(?![\w(]|\.\w+\()|\b{name}(?=[/-][^\W\d]| [a-z]+ )"
    )
    return len(re.findall(embedded, plain)) == len(re.findall(rf"\b{name}\b", found.text))


def _literals(tag: re.Match[str]) -> str:
    """Of a template's expression, keep only what is in quotes."""
    return " ".join(re.findall("'.*?'|\".*?\"", tag[0]))


def _is_in_test(index: Index, use: Use) -> bool:
    return is_in_test(use.path, index.node(use.source))


def _source(index: Index, use: Use) -> str:
    return excerpt("".join(index.lines(use.path)[use.line - 1 : use.line]), use.column - 1)


def _relatives(references: References, nodes: Sequence[Node]) -> tuple[Relative, ...]:
    def count(node: Node) -> int:
        rows = references.rows_to(node.id)
        return len({(path, *row[:2]) for path, row in rows if row[2] != Role.OVERRIDE})

    return tuple(Relative(node.symbol(), count(node)) for node in nodes)
