"""The code in a macro's arguments, which the grammar leaves as tokens.

No macro is expanded. Its arguments are parsed again where they stand, as items or as expressions,
and the parser is also shown a few bytes after the end of the file to make a statement of them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from tree_sitter import Parser, Range

from brevi.graph.expressions import NOTHING, Builtin, Ref, TupleOf
from brevi.graph.facts import Use
from brevi.graph.languages.lowering import handles
from brevi.graph.languages.rust import names
from brevi.graph.languages.rust.statements import Statements

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.syntax import Dialect

_ENDING: Final = b"=>0};"
_NESTING_LIMIT: Final = 12
_SEPARATORS: Final = frozenset({",", ";", ":", "=>", "=", "%", "?"})
_QUOTING: Final = frozenset(
    {"cfg", "concat", "macro_rules", "parse_quote", "quote", "quote_spanned", "stringify"}
    | {"parse_quote_spanned", "quote_each_token"}
)
"""Their arguments are not run."""
_WITH_PATTERN: Final = ("matches", "assert_matches", "debug_assert_matches")


class Macros(Statements):
    def __init__(self, path: str, source: bytes, dialect: Dialect) -> None:
        super().__init__(path, source, dialect)
        self._parser = Parser(dialect.grammar)
        self._buffer = bytearray(self.source + _ENDING)
        self._nesting = 0

    def items_in(self, invocation: Node) -> list[Node] | None:
        """The arguments of a macro such as `cfg_if!`, if they are items."""
        tokens = invocation.children[-1].children
        if len(tokens) < 3 or self.macro_name(invocation) in _QUOTING:
            return None
        groups = [tokens]
        if self.macro_name(invocation) == "cfg_if":
            groups = [each.children for each in tokens if self.text(each).startswith("{")]
        ending = int(self.macro_name(invocation) == "thread_local")
        roots = [self._parse(each[1], each[-2], ending) for each in groups if len(each) > 2]
        items = [item for root in roots if root is not None for item in root.named_children]
        is_code = any([each.type in ("expression_statement", "let_declaration") for each in items])
        return items if items and not is_code else None

    @handles("macro_invocation")
    def _macro(self, node: Node) -> Ref:
        name, tree = self.macro_name(node), node.children[-1]
        self.site(Use.READ, self.reference(node.children[0], names.MACRO), node)
        value = NOTHING
        if name not in _QUOTING and self._nesting < _NESTING_LIMIT and tree.child_count > 2:
            self._nesting += 1
            value = self._arguments(name, tree)
            self._nesting -= 1
        made = self.nodes[value]
        if name == "vec":
            is_array = type(made) is Builtin and made.name == "Array"
            return self.ref(
                Builtin("Vec", made.arguments if is_array and type(made) is Builtin else ())
            )
        if name == "format":
            return self.builtin("String")
        if name in ("try", "ready"):
            return self.operation("propagate", value)
        if name == "pin":
            return self.builtin("Pin", value)
        return value if name == "dbg" and type(made) is not TupleOf else NOTHING

    def macro_name(self, invocation: Node) -> str:
        return self.word(self.last_name(invocation.children[0]))

    def _arguments(self, name: str, tree: Node) -> Ref:
        if name in _WITH_PATTERN:
            root = self._as_match(tree)
        elif tree.child_count == 3 and tree.children[1].type == "string_literal" and name != "vec":
            return NOTHING
        else:
            root = self._parse(tree, tree, 1)
        if root is not None:
            return self.lower(root.children[0].children[0])
        self._pieces(tree)
        return NOTHING

    def _pieces(self, tree: Node) -> None:
        """Where the arguments have their own syntax, take each stretch that is an expression."""
        pending = [(tree, 0)]
        for group, depth in pending:
            for piece in self._split(group.children):
                inner = [each for each in piece if each.type == "token_tree"]
                if inner and (root := self._parse(piece[0], piece[-1], 1)) is not None:
                    self.block(root)
                elif depth < _NESTING_LIMIT:
                    pending += [(each, depth + 1) for each in inner]

    def _split(self, tokens: list[Node]) -> list[list[Node]]:
        """What lies between separators, less what may be a pattern: `pattern = code => code`."""
        pieces: list[list[Node]] = [[]]
        before = ""
        for token in tokens[1:-1]:
            kind = token.type
            if kind in _SEPARATORS:
                if kind == "=" or (kind == "=>" and before != "="):
                    pieces.pop()
                pieces.append([])
                before = kind
            elif before == "=>" and not pieces[-1] and self.source[token.start_byte] == ord("{"):
                pieces += [[token], []]
                before = ""
            else:
                pieces[-1].append(token)
        return pieces

    def _as_match(self, tree: Node) -> Node | None:
        """Read `matches!(a, b)` as `match    a{ b=>0};`."""
        tokens = tree.children
        commas = [index for index, each in enumerate(tokens) if each.type == ","]
        bang = tree.prev_sibling
        name = bang.prev_sibling if bang else None
        if not commas or name is None:
            return None
        start, end, comma = name.start_byte, tokens[0].end_byte, tokens[commas[0]].start_byte
        if b"\n" in self.source[start:end]:
            return None
        self._buffer[start:end] = b"match".ljust(end - start)
        self._buffer[comma] = ord("{")
        root = self._parse(name, tokens[(commas[1:] or [-1])[0] - 1], len(_ENDING))
        self._buffer[start : comma + 1] = self.source[start : comma + 1]
        return root

    def _parse(self, first: Node, last: Node, ending: int) -> Node | None:
        """The tree of a stretch and so many last bytes of the ending, unless it has an error."""
        ranges = [Range(first.start_point, last.end_point, first.start_byte, last.end_byte)]
        if ending:
            size, point = len(self._buffer), last.end_point
            ranges.append(Range(point, point, size - ending, size))
        self._parser.included_ranges = ranges
        root = self._parser.parse(self._buffer).root_node
        is_whole = not root.has_error and root.child_count and root.children[0].child_count
        return root if is_whole else None
