"""Lowers the code in a macro's arguments, which the grammar leaves as tokens.

No macro is expanded. Its arguments are parsed again in place, as items or as expressions, so their
positions stay right. `assert!(cart.is_empty())` is parsed as `(cart.is_empty());`, with the `;`
taken from a few bytes that are appended to the file.
"""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING, Final

from tree_sitter import Parser, Range

from brevi.graph.expressions import ANY_LIBRARY, NOTHING, Builtin, Ref, TupleOf
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.rust import names, ops, types
from brevi.graph.languages.rust.dialect import DIALECT
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.rust.extract import RustFile

_ENDING: Final = b"=>0};"
_NESTING_LIMIT: Final = 12
_SEPARATORS: Final = frozenset({",", ";", ":", "=>", "=", "%", "?"})
_QUOTING: Final = frozenset(
    {"cfg", "concat", "macro_rules", "parse_quote", "quote", "quote_spanned", "stringify"}
    | {"parse_quote_spanned", "quote_each_token"}
)
"""These macros do not evaluate their arguments."""
_WITH_PATTERN: Final = ("matches", "assert_matches", "debug_assert_matches")
_WORD_AND_GROUP: Final = re.compile(r"\$(\w+)\s*:\s*ident\s*\(")
_FORMATTING: Final = re.compile(
    r"format(?:_args)?|e?print(?:ln)?|write(?:ln)?|panic|unreachable|todo|unimplemented"
    r"|(?:debug_)?assert(?:_eq|_ne)?"
)
_PLACEHOLDER: Final = re.compile(rb"\\u\{|\{\{|\{([A-Za-z_]\w*+)[:}]")


class ArgumentParser:
    """Parses ranges of one file again."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._parser = Parser(DIALECT.grammar)
        self._buffer = bytearray(source + _ENDING)
        self.nesting = 0

    def parse(self, first: Node, last: Node, ending: int) -> Node | None:
        """Parse a range and the last `ending` bytes of `_ENDING`. None if that has an error."""
        ranges = [Range(first.start_point, last.end_point, first.start_byte, last.end_byte)]
        if ending:
            size, point = len(self._buffer), last.end_point
            ranges.append(Range(point, point, size - ending, size))
        self._parser.included_ranges = ranges
        root = self._parser.parse(self._buffer).root_node
        is_whole = not root.has_error and root.child_count and root.children[0].child_count
        return root if is_whole else None

    def as_match(self, tree: Node) -> Node | None:
        """Parse `matches!(a, b)` as `match    a{ b=>0};`."""
        tokens = tree.children
        commas = [index for index, each in enumerate(tokens) if each.type == ","]
        bang = tree.prev_sibling
        name = bang.prev_sibling if bang else None
        if not commas or name is None:
            return None
        start, end, comma = name.start_byte, tokens[0].end_byte, tokens[commas[0]].start_byte
        if b"\n" in self._source[start:end]:
            return None
        self._buffer[start:end] = b"match".ljust(end - start)
        self._buffer[comma] = ord("{")
        root = self.parse(name, tokens[(commas[1:] or [-1])[0] - 1], len(_ENDING))
        self._buffer[start : comma + 1] = self._source[start : comma + 1]
        return root


def items_in(file: RustFile, invocation: Node) -> list[Node] | None:
    """The arguments of a macro such as `cfg_if!`, if they are items."""
    tokens = invocation.children[-1].children
    if len(tokens) < 3 or _macro_name(file, invocation) in _QUOTING:
        return None
    groups = [tokens]
    if _macro_name(file, invocation) == "cfg_if":
        groups = [each.children for each in tokens if file.text(each).startswith("{")]
    ending = int(_macro_name(file, invocation) == "thread_local")
    roots = [file.macro_parser.parse(each[1], each[-2], ending) for each in groups if len(each) > 2]
    items = [item for root in roots if root is not None for item in root.named_children]
    is_code = any([each.type in ("expression_statement", "let_declaration") for each in items])
    return items if items and not is_code else None


def takes_words(file: RustFile, definition: Node) -> bool:
    """Whether a macro matches `$name:ident(...)`, but neither calls `$name` nor passes it on."""
    text = file.text(definition)
    words = set(_WORD_AND_GROUP.findall(text))
    return bool(words) and words.isdisjoint(re.findall(r"(?<!fn )\$(\w+)\s*\(", text))


@handles("macro_invocation")
def _macro(file: RustFile, node: Node) -> Ref:
    name, tree = _macro_name(file, node), node.children[-1]
    macro = types.path(file, node.children[0], names.MACRO, role=Role.CALL)
    file.site(Use.READ, macro, node)
    if _FORMATTING.fullmatch(name):
        _captured_names(file, name, tree)
    else:
        _note_words(file, macro, tree)
    value = NOTHING
    if name not in _QUOTING and file.macro_parser.nesting < _NESTING_LIMIT and tree.child_count > 2:
        file.macro_parser.nesting += 1
        value = _arguments(file, name, tree)
        file.macro_parser.nesting -= 1
    result = _standard_result(file, name, value)
    return result and file.if_from(macro, ANY_LIBRARY, result)


def _note_words(file: RustFile, macro: Ref, tree: Node) -> None:
    """Note each argument that starts with `word(`. Only the macro knows whether that is a call."""
    tokens = tree.children
    for before, word, group in zip(tokens, tokens[1:], tokens[2:], strict=False):
        starts_argument = before.type in ("(", "[", "{", ",", ";")
        if starts_argument and word.type == "identifier" and group.type == "token_tree":
            file.macro_words[word.start_byte] = macro


def _captured_names(file: RustFile, macro: str, tree: Node) -> None:
    """Record the names in a format string's placeholders, as in `println!("{LIMIT}")`."""
    tokens = tree.children
    named = {file.text(word) for word, after in pairwise(tokens) if after.type == "="}
    strings = [
        each
        for before, each in pairwise(tokens)
        if each.type.endswith("string_literal") and before.type in ("(", ",")
    ]
    commas = [each.start_byte for each in tokens if each.type == ","]
    start = (*commas[1:], tree.end_byte)[0] if macro.endswith(("_eq", "_ne")) else 0
    string = next((each for each in strings if each.start_byte > start), None)
    if string is None:
        return
    row, column = string.start_point
    lines = file.source[string.start_byte : string.end_byte].split(b"\n")
    for line, text in enumerate(lines, row + 1):
        for found in _PLACEHOLDER.finditer(text):
            if found[1]:
                word = found[1].decode()
                key, at = names.VALUE.key(word), column + found.start(1)
                if word in named or key in file.locals:
                    file.others += (line, at)
                else:
                    file.mention_at(Role.READ, file.lookup(key), line, at)
        column = 0


def _standard_result(file: RustFile, name: str, value: Ref) -> Ref:
    """The value of a standard macro, given that of its arguments."""
    made = file.nodes[value]
    if name == "vec":
        items = made.arguments if type(made) is Builtin and made.name == "Array" else ()
        return file.builtin("Vec", *items)
    if name == "format":
        return file.builtin("String")
    if name in ("try", "ready"):
        return file.operation(ops.PROPAGATE, value)
    if name == "pin":
        return file.builtin("Pin", value)
    return value if name == "dbg" and type(made) is not TupleOf else NOTHING


def _macro_name(file: RustFile, invocation: Node) -> str:
    """The name that decides how the arguments are read, or "" for one of this file's macros."""
    name = file.word(types.last_name(invocation.children[0]))
    return "" if names.MACRO.key(name) in file.exports else name


def if_thread_local(file: RustFile, invocation: Node) -> Ref:
    is_named = _macro_name(file, invocation) == "thread_local"
    macro = types.path(file, invocation.children[0], names.MACRO, role=Role.CALL)
    return macro if is_named else NOTHING


def _arguments(file: RustFile, name: str, tree: Node) -> Ref:
    if name in _WITH_PATTERN:
        root = file.macro_parser.as_match(tree)
    elif tree.child_count == 3 and tree.children[1].type == "string_literal" and name != "vec":
        return NOTHING
    else:
        root = file.macro_parser.parse(tree, tree, 1)
    if root is not None:
        return file.lower(root.children[0].children[0])
    _loose_expressions(file, tree)
    return NOTHING


def _loose_expressions(file: RustFile, tree: Node) -> None:
    """For arguments with a syntax of their own, lower each part that parses as an expression."""
    pending = [(tree, 0)]
    for group, depth in pending:
        for piece in _split(file, group.children):
            inner = [each for each in piece if each.type == "token_tree"]
            may_be_code = inner or (piece and _starts_code(file, piece))
            if may_be_code and (root := file.macro_parser.parse(piece[0], piece[-1], 1)):
                file.block(root)
            elif depth < _NESTING_LIMIT:
                pending += [(each, depth + 1) for each in inner]


def _starts_code(file: RustFile, piece: list[Node]) -> bool:
    """A lone word may be anything, but a local or a path is code."""
    is_path = len(piece) > 2 and piece[1].type == "::"
    return is_path or names.VALUE.key(file.word(piece[0])) in file.locals


def _split(file: RustFile, tokens: list[Node]) -> list[list[Node]]:
    """Split tokens at separators, and drop any that may be a pattern: `pattern = code => code`."""
    pieces: list[list[Node]] = [[]]
    before = ""
    for token in tokens[1:-1]:
        kind = token.type
        if kind in _SEPARATORS:
            if kind == "=" or (kind == "=>" and before != "="):
                pieces.pop()
            pieces.append([])
            before = kind
        elif before == "=>" and not pieces[-1] and file.source[token.start_byte] == ord("{"):
            pieces += [[token], []]
            before = ""
        else:
            pieces[-1].append(token)
    return pieces
