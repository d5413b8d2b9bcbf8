"""Reports Kotlin's annotations and calls to the frameworks."""

from __future__ import annotations

import re
from itertools import chain
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, Import, NamedType, Ref
from brevi.graph.frameworks.base import Marker
from brevi.graph.languages.arguments import argument
from brevi.graph.languages.constructs import CALLS, call_parts, text
from brevi.graph.languages.kotlin.dialect import DIALECT
from brevi.graph.languages.kotlin.names import IMPORTED
from brevi.graph.languages.kotlin.types import class_name
from brevi.graph.syntax.parsing import parse

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.kotlin.context import Arguments
    from brevi.graph.languages.kotlin.extract import Kotlin
    from brevi.graph.languages.kotlin.simplification import Annotation

_CLASS_LITERAL: Final = re.compile(r"(?<![\w.])([\w.]++)::class")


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


def receiver_type(file: Kotlin, name: str, function: Node, index: int) -> None:
    if file.is_watched("types", name):
        file.report("types", Marker(_qualified(file, name), function, index))


def annotation(file: Kotlin, written: Annotation, index: int, cls: Ref) -> None:
    name = _qualified(file, written.name)
    if file.is_watched("decorators", name.rpartition(".")[2]):
        node = _as_call(file, written)
        given = call_parts(node).arguments if node.type in CALLS else []
        arguments = [argument(v, "" if k.isdecimal() else k, _classes(file, v)) for k, v in given]
        file.defer("decorators", Marker(name, node, index, cls, arguments))


def _as_call(file: Kotlin, written: Annotation) -> Node:
    """The file's own tree has no annotations, so they are parsed apart, each in its place."""
    if file.annotation_calls is None:
        code = bytearray(re.sub(rb"[^\n]", b" ", file.written))
        for each in chain.from_iterable(file.annotations.values()):
            start, end = _span(file, each)
            code[start - 1 : end] = b" " + file.written[start:end]
            code[each.start] = ord(";")
        file.annotation_calls = parse(DIALECT, bytes(code)).root
    root = file.annotation_calls
    return root.named_descendant_for_byte_range(*_span(file, written)) or root


def _span(file: Kotlin, written: Annotation) -> tuple[int, int]:
    """Where an annotation's name starts, and where its arguments end."""
    after_target = written.start + len(written.target) + 1
    start = max(file.written.find(written.name.encode(), after_target, written.end), after_target)
    return start, start + len(file.written[start : written.end].rstrip())


def _classes(file: Kotlin, node: Node) -> Ref:
    """The value of `Paid::class`, or of a list of such."""
    names = _CLASS_LITERAL.findall(text(node))
    types = [file.ref(NamedType(class_name(file, each.split(".")))) for each in names]
    return file.union([file.builtin("KClass", each) for each in types])
