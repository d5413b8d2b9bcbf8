"""Finds the calls and declarations in a Rust file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

_CALLABLE = ("function_item", "function_signature_item", "struct_item", "enum_variant")
_LAST_PART = {
    "generic_function": "function",
    "scoped_identifier": "name",
    "field_expression": "field",
}
_WITHOUT_CALLS = ("attribute_item", "inner_attribute_item", "macro_definition")


class Source:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._lines = data.split(b"\n")
        self._root = Parser(Language(tree_sitter_rust.language())).parse(data).root_node

    def text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")

    def position(self, node: Node) -> tuple[int, int]:
        line, column = node.start_point
        before = self._lines[line][:column].decode(errors="replace")
        return line, len(before.encode("utf-16-le")) // 2

    def at(self, line: int, column: int) -> Node:
        units = self._lines[line].decode(errors="replace").encode("utf-16-le")[: 2 * column]
        start = len(units.decode("utf-16-le", "replace").encode())
        return self._root.descendant_for_point_range((line, start), (line, start + 1)) or self._root

    def status(self, name: Node) -> Literal["internal", "external", "indirect"]:
        """Return the status of a call to this definition. A derived method counts as external."""
        if name.parent and name.parent.type in _CALLABLE:
            return "internal"
        if name.prev_sibling and self.text(name.prev_sibling) in ("fn", "struct"):
            return "internal"
        above = name.parent
        while above and above.type in ("token_tree", "attribute"):
            above = above.parent
        return "external" if above and above.type == "attribute_item" else "indirect"

    def trait_of(self, name: Node) -> Node | None:
        """The name of the trait in which a method is declared."""
        above = name.parent and name.parent.parent and name.parent.parent.parent
        return above.child_by_field_name("name") if above and above.type == "trait_item" else None

    def implementations(self) -> Iterator[tuple[Node, Node]]:
        """Yield (trait name, method name) for each method in an impl of a trait."""
        pending = [self._root]
        while pending:
            node = pending.pop()
            pending += node.named_children
            if node.type == "impl_item" and (trait := node.child_by_field_name("trait")):
                trait = trait.child_by_field_name("type") or trait
                for item in node.children[-1].children:
                    if item.type == "function_item" and (name := item.child_by_field_name("name")):
                        yield trait.child_by_field_name("name") or trait, name

    def calls(self) -> Iterator[tuple[Node, int]]:
        """The name of each callee, with the line on which its call starts."""
        pending = [self._root]
        while pending:
            node = pending.pop()
            if node.type == "call_expression":
                name = node.children[0]
                while name.type in _LAST_PART:
                    name = name.child_by_field_name(_LAST_PART[name.type]) or self._root
                if name.type in ("identifier", "field_identifier"):
                    yield name, node.start_point[0] + 1
            if node.type == "token_tree":
                yield from self._in_tokens(node)
            elif node.type not in _WITHOUT_CALLS:
                pending += node.children

    def _in_tokens(self, tree: Node) -> Iterator[tuple[Node, int]]:
        """Yield a macro's calls: each name before `(` that is not a declaration or a pattern."""
        pending = [tree]
        while pending:
            tree = pending.pop()
            tokens = [each for each in tree.children if not each.is_extra]
            words = [self.text(each)[: 1 if each.type == "token_tree" else 20] for each in tokens]
            macro = tree.prev_sibling and tree.prev_sibling.prev_sibling
            tests = macro is not None and self.text(macro).endswith("matches")
            in_pattern = False
            for index, token in enumerate(tokens):
                word = words[index]
                if word == "let" or (tests and word == ","):
                    in_pattern = True
                elif word in ("if", "=", ";"):
                    in_pattern = False
                if in_pattern or words[index + 1 : index + 2] == ["=>"] or words[index - 1] == "#":
                    continue
                if token.type == "token_tree":
                    pending.append(token)
                elif token.type in ("identifier", "default", "union") and _is_called(words, index):
                    yield token, token.start_point[0] + 1


def _is_called(words: list[str], index: int) -> bool:
    after = index + 1
    if words[after : after + 2] == ["::", "<"]:
        after, depth = after + 2, 1
        while depth > 0 and after < len(words):
            depth += {"<": 1, "<<": 2, ">": -1, ">>": -2}.get(words[after], 0)
            after += 1
    is_declared = words[index - 1] in ("fn", "struct")
    is_arm = words[after + 1 : after + 2] == ["=>"]
    return words[after : after + 1] == ["("] and not is_declared and not is_arm
