"""Reports Kotlin's annotations and calls to the frameworks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from brevi.graph.expressions import NOTHING, Import, NamedType, Ref
from brevi.graph.frameworks.base import Argument, Marker
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.kotlin.dialect import DIALECT
from brevi.graph.languages.kotlin.names import IMPORTED
from brevi.graph.languages.kotlin.types import class_name
from brevi.graph.languages.lowering import parts
from brevi.graph.syntax import parse

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.context import Arguments
    from brevi.graph.languages.kotlin.extract import Kotlin
    from brevi.graph.languages.kotlin.simplification import Annotation


def _qualified(file: Kotlin, name: str) -> str:
    imported = file.nodes[file.exports.get(IMPORTED.key(name), NOTHING)]
    return f"{imported.module}.{imported.name}" if type(imported) is Import else name


def call(file: Kotlin, name_node: Node, callee: Ref, arguments: Arguments) -> Ref | None:
    """An extension is imported too, so a member's name may be qualified like a bare one."""
    name = file.word(name_node)
    if not file.is_watched("calls", name):
        return None
    given = list(map(argument, arguments.nodes, arguments.labels, arguments.values))
    marker = Marker(
        _qualified(file, name),
        name_node,
        file.caller,
        callee,
        given,
        type_arguments=arguments.types,
    )
    return file.report("calls", marker)


def annotation(file: Kotlin, written: Annotation, index: int, place: Node, cls: Ref) -> None:
    """An annotation has no node (see `simplification.py`), so `place` is its declaration's name."""
    name = _qualified(file, written.name)
    if file.is_watched("decorators", name.rpartition(".")[2]):
        file.defer("decorators", Marker(name, place, index, cls, _arguments(file, written)))


def _arguments(file: Kotlin, written: Annotation) -> list[Argument]:
    """Parse the arguments as those of a call. Their nodes have text, but no place in the file."""
    node = parse(DIALECT, f"val a = f{written.arguments}\n".encode()).root
    while node.named_child_count and node.type != "value_arguments":
        node = node.named_children[-1]
    found: list[Argument] = []
    for each in parts(node):
        *label, value = parts(each) or [each]
        name, is_class, _ = _text(value).strip("[]").partition("::class")
        type_ = file.ref(NamedType(class_name(file, name.split(".")))) if is_class else NOTHING
        found.append(
            argument(
                value, _text(label[0]) if label else "", type_ and file.builtin("KClass", type_)
            )
        )
    return found


def _text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")
