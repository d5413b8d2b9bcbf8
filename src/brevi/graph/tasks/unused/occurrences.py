"""Turns the occurrences of a name that are not bound to a symbol into steps of the walk."""

from __future__ import annotations

import re
from posixpath import splitext
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.reachability import MANUALS
from brevi.graph.facts import Kind
from brevi.graph.languages import kin
from brevi.graph.queries.account import Occurrence, Reason
from brevi.graph.queries.index import Node
from brevi.graph.queries.ordering import is_in_test
from brevi.graph.tasks.unused.files import Files
from brevi.graph.tasks.unused.mentions import Mentions
from brevi.graph.tasks.unused.outline import File, Outline, pattern
from brevi.graph.tasks.unused.walk import PRODUCTION, TESTS, Walk, public_names

_MEMBER_FOLLOWS: Final = r"[.:](?!py|[cm]?[jt]s|rb|php)\w"
_AFTER_RECEIVER: Final = re.compile(r"(\.|->|::|^)\s*$")
_IN_CODE: Final = (Reason.RECEIVER, Reason.TWIN, Reason.OUTSIDE)


class Occurrences:
    def __init__(self, outline: Outline, mentions: Mentions, files: Files, walk: Walk) -> None:
        self._outline = outline
        self._mentions = mentions
        self._files = files
        self._walk = walk

    def add(self, node: Node, found: Occurrence) -> None:
        outline, walk = self._outline, self._walk
        declaring, file = outline.files[node.path], outline.files.get(found.path)
        if not self._may_be_use(node, found, declaring, file):
            return
        holder = self._mentions.holder(file, found.line) if file else PRODUCTION
        if found.text.startswith(">>>") or (not file and is_in_test(found.path)):
            holder = TESTS
        if node.is_module:
            names_member = re.search(rf"\b{re.escape(found.name)}{_MEMBER_FOLLOWS}", found.text)
            is_loaded = self._files.is_orphan(declaring) and not names_member
            walk.add(holder, [public_names(node.id) if is_loaded else node.id])
        elif node.kind in Kind.CLASSES and found.reason not in _IN_CODE:
            walk.add(holder, [public_names(node.id)])
        elif outline.is_member(node) and not self._is_extension(node, declaring):
            walk.add_weak(holder, node.id)
        else:
            walk.add(holder, [node.id])

    def _may_be_use(
        self, node: Node, found: Occurrence, declaring: File, file: File | None
    ) -> bool:
        if found.reason == Reason.DOCUMENT:
            return matches(MANUALS, found.path) or self._files.packages.is_library(declaring)
        if node.is_module and not _may_name_file(found, declaring):
            return False
        if found.reason != Reason.OUTSIDE:
            return True
        # What seems to be a library's may be the project's, behind a global or an unknown alias.
        if file is None or file.module.language not in kin(node.language):
            return False
        if self._outline.is_member(node):
            return bool(_AFTER_RECEIVER.search(file.line(found.line)[: found.column - 1]))
        if file is declaring:
            return file.line(found.line).endswith(".", 0, found.column - 1) and not node.is_module
        if node.is_module:
            return "import" in found.text
        if not declaring.has(declaring.rules.module_mark):
            return True
        return any(word in file.text for word in splitext(node.path)[0].split("/")[-2:])

    def _is_extension(self, node: Node, file: File) -> bool:
        return bool(pattern(file.rules.extension_mark).search(node.signature))


def _may_name_file(found: Occurrence, file: File) -> bool:
    """`bg-card` is not `card.ts`. Nor is `x.card`, in a language whose imports are strings."""
    if found.reason == Reason.RECEIVER and file.rules.has_exports:
        return False
    longer_words = re.findall(rf"(\w-)?\b{re.escape(found.name)}\b(-\w)?", found.text)
    return not (longer_words and all(map(any, longer_words)))
