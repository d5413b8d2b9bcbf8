"""Lowers a Rust file to facts.

`RustFile` is the position of the walk. The handlers are in one module for each job: `items`,
`modules`, `statements`, `expressions`, `types` and `macros`.

A *key* is a name with the suffix of its namespace (`names.py`). The *context* of a member says
where it is named, because a trait's methods are only visible where the trait is in scope.

    impl Cart {                           an object declaration, provided as "rust impl Cart"
        fn total(&self) { self.sum() }    Call(Member(self, "sum()", context(module, impl)))
    }
"""

from __future__ import annotations

import re
from typing import Final

from tree_sitter import Node

from brevi.graph.expressions import NOTHING, FreeName, Opcode, Operation, Ref
from brevi.graph.facts import Facts
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.comments import first_line
from brevi.graph.languages.rust import expressions, items, macros, modules, ops, statements, types
from brevi.graph.languages.rust.dialect import DIALECT

_MODULE_DOC: Final = re.compile(rb"^(?://!(.*\w.*)|/\*!\s*(.*))", re.MULTILINE)
_PATH_KEYWORDS: Final = frozenset({"self", "Self", "super", "crate"})


def lower(path: str, source: bytes) -> Facts:
    file = RustFile(path, source)
    module = file.declarations[0]
    module.qualified = _module_name(path)
    if doc := _MODULE_DOC.search(file.written, 0, 2000):
        module.doc = first_line((doc[1] or doc[2]).decode("utf-8", "ignore"), " \t#*/")
    modules.sequence(file, file.root.named_children)
    modules.finish(file)
    return file.facts()


def _module_name(path: str) -> str:
    """The conventional name: the package's folder, if any, then the folders below `src`."""
    package, source, inside = f"/{path}".removesuffix(".rs").rpartition("/src/")
    words = [package.rpartition("/")[2].replace("-", "_")] if source else []
    words = [each for each in (*words, *inside.split("/")) if each]
    return ".".join(words[:-1] if len(words) > 1 and words[-1] in ("lib", "mod") else words)


class RustFile(BlockLowering):
    language = "rust"
    ignored = ("label", "lifetime", "attribute_item", "inner_attribute_item", "token_tree")

    def __init__(self, path: str, source: bytes) -> None:
        super().__init__(path, source, DIALECT)
        self.use(items, modules, statements, expressions, types, macros)
        self.scope = 0
        """The module, or the block with items, in which names are looked up."""
        self.container = NOTHING
        """The enclosing impl or trait."""
        self.holder = 0
        """The impl or trait that the next item belongs to. Inside a body there is none."""
        self.attributes: list[Node] = []
        """The attributes of the current item."""
        self.thread_local = NOTHING
        """The macro whose arguments hold the current item, if it is named `thread_local`."""
        self.untyped_locals: set[Ref] = set()
        """The values of locals with no annotation, whose types a later use may complete."""
        self.macro_words: dict[int, Ref] = {}
        """The macro that is given each `word(...)`, by the word's offset."""
        self.body = statements.Body()
        self.scopes = modules.ScopeTables()
        self.macro_parser = macros.ArgumentParser(self.source)

    def word(self, node: Node) -> str:
        return self.text(node).removeprefix("r#")

    def name(self, role: int, ref: Ref, node: Node) -> None:
        """Record a segment of a path, unless it is a keyword or has a site of its own."""
        if role and self.text(node) not in _PATH_KEYWORDS:
            self.mention(role, ref, node)

    def context(self, kind: Opcode = ops.PATH, *more: Ref, detail: str = "") -> Ref:
        """Where a member is named. A call by path adds its expected result and its arguments."""
        operands = (self.declared(self.scope), self.container, *more)
        return self.ref(Operation(kind, operands, detail))

    def lookup(self, key: str) -> Ref:
        """Look up a key. `locals` also holds the type parameters and `Self`."""
        found = self.locals.get(key)
        return self.ref(FreeName(key, self.scope)) if found is None else found

    def expect(self, value: Ref, type_: Ref) -> None:
        pending = [value]
        for ref in pending:
            if ref in self.contextual and type_:
                self.contextual.discard(ref)
                self.expected[ref] = type_
                node = self.nodes[ref]
                if type(node) is Operation and node.name == ops.BRANCHES:
                    pending += node.operands
