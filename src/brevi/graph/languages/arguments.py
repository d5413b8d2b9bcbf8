"""Describes an argument to the frameworks, in Go, Java, Kotlin and C#, whose literals are alike."""

from __future__ import annotations

from tree_sitter import Node

from brevi.graph.expressions import Ref
from brevi.graph.frameworks.base import Argument


def argument(node: Node, label: str, value: Ref) -> Argument:
    literals = [
        each for each in (node, *node.named_children) if each.type.endswith("string_literal")
    ]
    strings = [(each.text or b"").decode("utf-8", "replace").lstrip("@")[1:-1] for each in literals]
    return Argument(node, label, strings, value)
