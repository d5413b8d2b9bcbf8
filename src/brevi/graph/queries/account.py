"""Accounts for every whole-word occurrence of a symbol's name, in every text file of the project.

Each occurrence is in exactly one class:

    declaration   it declares the symbol
    use           it is bound to the symbol
    other         it is bound to something else, or cannot be the symbol
    prose         it is in a comment or a document
    unsettled     anything else, with a reason

Unsettled is the default, so a gap in a front end costs a line of noise and never hides a use.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Final, NamedTuple, TypeVar

from brevi.graph.conventions.contents import (
    CONFIGURATION,
    DOCUMENT,
    INVENTORY,
    STYLESHEET,
    TEMPLATE,
    content_of,
    hyphenated,
    takes_hyphenated_names,
)
from brevi.graph.edges import FLOWS
from brevi.graph.languages import formats, language_of
from brevi.graph.queries import relatives
from brevi.graph.queries.index import Index, Node, per_revision
from brevi.graph.queries.lexical import CODE, MARKUP, PROSE, STRING, Lexical
from brevi.graph.queries.receivers import may_follow_receiver, module_word
from brevi.graph.queries.references import Position, References, Use, positions
from brevi.graph.queries.text_search import Match, excerpt, search, search_each
from brevi.graph.snapshot.scan import printable
from brevi.graph.uses import Role

T = TypeVar("T")

_MOST_KEPT: Final = 16
_MAY_BE_NAMED: Final = """symbols.id IN (
    SELECT id FROM symbols WHERE name IN (?1, ?1 || '=') UNION ALL
    SELECT member.id FROM symbols AS owner JOIN symbols AS member ON member.parent = owner.id
    WHERE owner.name = ?1 AND member.kind = 'constructor'
)"""
_TEMPLATE_TAG: Final = re.compile(r"\{[{%]|<%")
_IMPORTED_PATH: Final = re.compile(r"""(?<![\w.])(?:from |import[ (]|require[ (])["'][^"'\s]*\Z""")


class Reason:
    """Why an occurrence is unsettled. In a skipped file, it is why the file was skipped."""

    RECEIVER: Final = "unknown receiver"
    UNRESOLVED: Final = "unresolved name"
    TWIN: Final = "same qualified name"
    SYNTAX: Final = "syntax error"
    TEMPLATE: Final = TEMPLATE
    CONFIGURATION: Final = CONFIGURATION
    STYLESHEET: Final = STYLESHEET
    STRING: Final = "string"
    UNPARSED: Final = "file not parsed"
    # Only `possible_uses` gives these two.
    DOCUMENT: Final = DOCUMENT
    OUTSIDE: Final = "bound to a local or a library"


class Occurrence(NamedTuple):
    """`column` counts characters from 1. `text` is the line, cut around the word if long."""

    path: str
    line: int
    column: int
    name: str
    text: str
    reason: str = ""


class Account(NamedTuple):
    """Each list is in order of position."""

    name: str
    asked: list[Node]
    symbols: list[Node]
    """The symbols that were asked about, with their constructors and prototypes."""
    hidden_files: int
    """The number of files that a sparse checkout leaves out, and so were not searched."""
    declarations: list[Occurrence]
    uses: list[Use]
    """One for each place. It includes those under another name, and implicit ones."""
    unsettled: list[Occurrence]
    others: list[Occurrence]
    prose: list[Occurrence]


def account(index: Index, nodes: list[Node], references: References | None = None) -> Account:
    """Account for the name of one symbol, or of several that belong together."""
    # An agent often asks several questions about one symbol, so a server keeps the last accounts.
    recent, key = index.decoded.accounts, tuple(nodes)
    state = index.texts.version(), index.snapshot.skipped
    known_state, result = recent.pop(key, (None, None))
    if result is None or known_state != state:
        words = {word for node in nodes for word in words_of(index, node)}
        symbols = relatives.parts(index, nodes)
        twins = {node.id for node in relatives.twins(index, symbols)}
        result = _blank(index, nodes[0].name, nodes, symbols)
        _Accountant(index, references or References(index), result, twins).account(words)
    recent[key] = state, result
    if len(recent) > _MOST_KEPT:
        del recent[next(iter(recent))]
    index.users.update(use.path for use in result.uses)
    return result


def account_of_name(index: Index, name: str) -> Account:
    """Account for a name that no symbol has. What may still use it is unsettled."""
    return _Accountant(index, References(index), _blank(index, name, [], []), set()).account({name})


def possible_uses(
    index: Index, nodes: list[Node], references: References, is_asked: Callable[[Node], bool]
) -> Iterator[tuple[Node, Occurrence]]:
    """Account for many names in one pass over the texts.

    Yield each occurrence that is neither a comment nor bound to a symbol of the project, with each
    symbol that it may be. A symbol is dropped as soon as `is_asked` is false for it. Namesakes of
    one kind are judged together, and twins are not known.
    """
    groups: dict[str, dict[tuple[str, str], list[Node]]] = {}
    for node in nodes:
        for word in words_of(index, node):
            groups.setdefault(word, {}).setdefault((node.language, node.kind), []).append(node)

    def is_wanted(word: str) -> bool:
        return any(any(map(is_asked, group)) for group in groups[word].values())

    for path, text, by_word in search_each(index.texts, groups, is_wanted):
        matches = [match for found in by_word.values() for match in found]
        source = _source(index, references, path, text, matches)
        for word, found in by_word.items():
            for group in groups[word].values():
                result = _blank(index, word, group, group)
                _Accountant(index, references, result, set()).add(path, text, source, found)
                for each in _unbound(result, source):
                    yield from ((node, each) for node in group if is_asked(node))


def _unbound(result: Account, source: _Source | None) -> Iterator[Occurrence]:
    yield from result.unsettled
    if source is None:
        yield from (each._replace(reason=Reason.DOCUMENT) for each in result.prose)
        return
    for each in result.others:
        if each[1:3] in source.others:
            yield each._replace(reason=Reason.OUTSIDE)


def _blank(index: Index, name: str, asked: list[Node], symbols: list[Node]) -> Account:
    return Account(name, asked, symbols, index.texts.files().hidden, [], [], [], [], [])


def words_of(index: Index, node: Node) -> list[str]:
    """Return the words by which source code names a symbol."""
    if node.is_route or node.name.startswith("<"):
        return []
    if node.is_module:
        return [module_word(node.path)]
    # A setter is called without the `=` that ends its name.
    name = re.sub(r"(?<=\w)(?<!\boperator)=$", "", node.name)
    return [name, index.node(node.parent).name] if node.is_constructor and node.parent else [name]


def is_named_by_file(node: Node) -> bool:
    """Whether it is a module, a component or a view. No code starts at a view's first byte."""
    found = formats.format_of(node.path)
    is_view = bool(found and found.module) and (node.line, node.name_column) == (1, 0)
    return node.is_module or is_view


class _Accountant:
    def __init__(
        self, index: Index, references: References, result: Account, twins: set[int]
    ) -> None:
        self._index = index
        self._symbols = result.symbols
        self._references = references
        self._twins = twins
        self._result = result
        self._importing: set[tuple[str, int]] = set()
        """The lines that use a symbol that is named by its file."""

    def account(self, words: set[str]) -> Account:
        result, index, references = self._result, self._index, self._references
        own = {node.id for node in self._symbols}
        if any(map(is_named_by_file, self._symbols)):
            self._importing = {
                (path, row[0]) for id_ in own for path, row in references.rows_to(id_)
            }
        for path, text, matches in search(index.texts, words):
            self.add(path, text, _source(index, references, path, text, matches), matches)
        # Placing the uses needs their files' texts, which the search has now read.
        result.uses.extend(_one_for_each_place(references.to(own)))
        result.unsettled.extend(self._hyphenated())
        result.unsettled.sort()
        return result

    def add(self, path: str, text: str, source: _Source | None, matches: list[Match]) -> None:
        """Class the matches in one file. `source` is None if the file was not parsed."""
        is_jinja = source is not None and formats.is_jinja(path)
        # The template may be another language's after all.
        if not source or (is_jinja and any(n.language != source.language for n in self._symbols)):
            self._add_unparsed(printable(path), text, matches)
        else:
            self._add_source(source, matches)

    def _hyphenated(self) -> Iterator[Occurrence]:
        """Yield the tags and attributes that may be the name in another spelling."""
        index, word = self._index, hyphenated(self._result.name)
        if word == self._result.name:
            return
        paths = filter(takes_hyphenated_names, index.texts.files().paths)
        # One word in lower case is an attribute of its own, and is often a tag of HTML.
        before = r"</?|[\s:]" if "-" in word else "</?"
        written = re.compile(rf"(?:{before}){re.escape(word)}(?![\w-])")
        for path, text, matches in search(index.texts, [word], paths):
            language = index.language(path)
            if not language or any(node.language != language for node in self._symbols):
                continue
            ends = {found.end() for found in written.finditer(text)}
            others = self._references.others(path, {match.line for match in matches})
            place = Lexical(path, text, language)
            for match in matches:
                is_name = match.offset + len(word) in ends and match[1:3] not in others
                if is_name and place.at(match.offset) == MARKUP:
                    yield _occurrence(path, text, match, Reason.TEMPLATE)

    def _add_unparsed(self, path: str, text: str, matches: list[Match]) -> None:
        content = content_of(path)
        reason = self._index.why_skipped(path) or content or Reason.UNPARSED
        for match in matches:
            found = _occurrence(path, text, match)
            if content == INVENTORY:
                self._result.others.append(found)
            # A document that a site generator fills in is a template.
            elif content == DOCUMENT and not _TEMPLATE_TAG.search(found.text):
                self._result.prose.append(found)
            else:
                why = Reason.TEMPLATE if reason == DOCUMENT else reason
                self._result.unsettled.append(found._replace(reason=why))

    def _add_source(self, source: _Source, matches: list[Match]) -> None:
        result, path, text = self._result, source.path, source.text
        own = {node.id for node in self._symbols}
        may_follow: bool | None = None
        for match in matches:
            places = positions(text, match.offset, (match.line, match.column))
            declares = [each for place in places for each in source.declarations.get(place, ())]
            uses = [row for place in places for row in source.uses.get(place, ())]
            if not own.isdisjoint(declares):
                result.declarations.append(_occurrence(path, text, match))
                continue
            if not own.isdisjoint([row[4] for row in uses]):
                continue
            # Flow may find only some of a site's targets, so it rules out no other symbol.
            if bound := declares + [row[4] for row in uses if row[5] not in FLOWS]:
                reason = "" if self._twins.isdisjoint(bound) else Reason.TWIN
            elif not source.unknown_members.isdisjoint(places) and not source.is_bare(match):
                if may_follow is None:
                    may_follow = self._may_follow_receiver(path)
                # A path may start with a module that is not found.
                may_be = may_follow or text.endswith("::", 0, match.offset)
                reason = Reason.RECEIVER if may_be or self._may_be_forwarded(source, match) else ""
            elif not source.others.isdisjoint(places):
                reason = Reason.RECEIVER if self._may_be_forwarded(source, match) else ""
            else:
                reason = self._reason(source, match)
            if reason == PROSE:
                result.prose.append(_occurrence(path, text, match))
            else:
                found = _occurrence(path, text, match, reason)
                (result.unsettled if reason else result.others).append(found)

    def _reason(self, source: _Source, match: Match) -> str:
        """Judge a word of which the index knows nothing. Return "" if it is something else."""
        if source.is_template:
            return Reason.TEMPLATE
        place = source.lexical.at(match.offset)
        if place == STRING and self._is_imported_path(source, match):
            return ""
        if place != CODE:
            return Reason.TEMPLATE if place == MARKUP else place
        if source.is_in_longer_name(match):
            return ""
        is_broken = self._references.is_broken(source.path, match.line)
        return Reason.SYNTAX if is_broken else Reason.UNRESOLVED

    def _is_imported_path(self, source: _Source, match: Match) -> bool:
        """Whether the word is in an import's path, which names a file and not a symbol in it.

        A module or a component is its file, so its path counts unless the line is listed as a use.
        """
        if not _IMPORTED_PATH.search(source.text, max(match.offset - 200, 0), match.offset):
            return False
        if self._symbols and not any(map(is_named_by_file, self._symbols)):
            return True
        return (source.path, match.line) in self._importing

    def _may_follow_receiver(self, path: str) -> bool:
        asked = self._result.asked
        return not asked or any(may_follow_receiver(self._index, node, path) for node in asked)

    def _may_be_forwarded(self, source: _Source, match: Match) -> bool:
        """Whether a member of a library's object may be the symbol all the same.

        A framework's `settings.DEBUG` reads the project's `settings.py`. And a method that was
        deleted seems to come from its class's base, if that is a library's.
        """
        receiver = source.receiver(match)
        if receiver is None or not self._symbols:
            return receiver is not None
        return any(
            node.kind == "variable"
            and node.language == source.language
            and receiver in re.split(r"[/._]", node.path)[:-1]
            for node in self._symbols
        )


class _Source:
    """A file that was parsed, with what the index knows of the lines that have matches."""

    def __init__(
        self,
        index: Index,
        references: References,
        path: str,
        text: str,
        language: str,
        matches: list[Match],
    ) -> None:
        self._references = references
        self._lines = {match.line for match in matches}
        self.path = path
        self.text = text
        self.language = language
        self.uses = _by_position(references.naming(path, self._lines))
        words = {(match.line, match.word) for match in matches}
        self.declarations = _by_position(
            (references.declared_at(node), node.id)
            for word in {match.word for match in matches}
            for node in _declared_as(index, word).get(path, ())
            if (node.line, word) in words
        )

    @cached_property
    def others(self) -> set[Position]:
        return self._references.others(self.path, self._lines)

    @cached_property
    def unknown_members(self) -> set[Position]:
        return self._references.unknown_members(self.path, self._lines)

    @cached_property
    def lexical(self) -> Lexical:
        return Lexical(self.path, self.text, self.language)

    @cached_property
    def is_template(self) -> bool:
        """Whether the parser took the template for plain source, and so missed its own syntax."""
        return content_of(self.path) == TEMPLATE and language_of(self.path) is not None

    def receiver(self, match: Match) -> str | None:
        """Return the word before the dot or arrow that this word follows, if it follows one."""
        found = re.search(r"(\w*)(?:\.|->)\Z", self.text[max(match.offset - 60, 0) : match.offset])
        return found[1] if found else None

    def is_bare(self, match: Match) -> bool:
        """Whether a template's word has no receiver, though its translation may give it one."""
        return language_of(self.path) is None and self.receiver(match) is None

    def is_in_longer_name(self, match: Match) -> bool:
        """The search, like grep, takes a letter outside ASCII for the end of a word."""
        end = match.offset + len(match.word)
        around = self.text[max(match.offset - 1, 0) : match.offset] + self.text[end : end + 1]
        return any(map(str.isalnum, around))


def _source(
    index: Index, references: References, path: str, text: str, matches: list[Match]
) -> _Source | None:
    """Return None if the file was not parsed."""
    if printable(path) != path or not (language := index.language(path)):
        return None
    index.keep_text(path, text)
    return _Source(index, references, path, text, language, matches)


@per_revision
def _declared_as(index: Index, word: str) -> dict[str, list[Node]]:
    """Return the symbols that a word names, by path."""
    by_path: dict[str, list[Node]] = {}
    for node in index.nodes(_MAY_BE_NAMED, word):
        if not node.is_module and word in words_of(index, node):
            by_path.setdefault(node.path, []).append(node)
    return by_path


def _occurrence(path: str, text: str, match: Match, reason: str = "") -> Occurrence:
    word, line, column, offset = match
    return Occurrence(path, line, column, word, excerpt(text, offset), reason)


def _by_position(pairs: Iterable[tuple[Position, T]]) -> dict[Position, list[T]]:
    found: dict[Position, list[T]] = {}
    for position, each in pairs:
        found.setdefault(position, []).append(each)
    return found


def _one_for_each_place(uses: list[Use]) -> Iterator[Use]:
    """Creating an instance both calls the constructor and reads the class. The call is kept."""
    called = {use[:3] for use in uses if use.role == Role.CALL}
    seen: set[tuple[str, int, int, int]] = set()
    for use in uses:
        key = use.path, use.line, use.column, use.role
        if key not in seen and (use.role == Role.CALL or use[:3] not in called):
            seen.add(key)
            yield use
