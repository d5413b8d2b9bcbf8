"""Decides whether loading a file runs a symbol, or hands it to code that may run it later."""

from __future__ import annotations

import re

from brevi.graph.conventions.globs import matches
from brevi.graph.conventions.loading import (
    KEEPS_ARGUMENT,
    KEEPS_CLASS,
    REGISTERING_BASES,
    REGISTERING_DECORATOR,
    loading_of,
)
from brevi.graph.facts import Kind
from brevi.graph.queries.index import Node
from brevi.graph.tasks.affected.project import CODE, Project
from brevi.graph.tasks.affected.source import WORD


def is_decorated(path: str, heading: str) -> bool:
    """Whether a declaration has a decorator or another mark that may hand it to other code."""
    mark = loading_of(path).registered_mark
    return bool(mark and re.search(mark, heading, re.MULTILINE))


def is_registered(project: Project, node: Node, *, is_used: bool) -> bool:
    """A decorator of a symbol that the source also uses is taken to wrap it, unless it says more.

    `is_used` tells whether the source, a route or a template uses the symbol.
    """
    heading = project.heading(node)
    if not loading_of(node.path).imports_files:
        return is_decorated(node.path, heading)
    if is_decorated(node.path, heading):
        explained = project.framework_lines(node)
        lines = (
            x for n, x in enumerate(heading.split("\n"), node.start_line) if n not in explained
        )
        if not is_used or any(re.search(REGISTERING_DECORATOR, line) for line in lines):
            return True
        if any(_keeps_argument(project, each) for each in _named_above(project, node)):
            return True
    return node.kind in Kind.CLASSES and _has_registering_base(project, node)


def wrapping_decorator(project: Project, node: Node) -> Node | None:
    """Return the decorator around a function, if that only takes the place of what it gets."""
    if (owner := project.owner(node)).kind not in CODE or "wraps(" not in project.heading(node):
        return None
    before = re.findall(rf"(\w*) ?\b{re.escape(node.name)}\b", project.body(owner))
    while project.owner(owner).kind in CODE:
        owner = project.owner(owner)
    is_plain = project.owner(owner).is_module and project.is_used(owner)
    return owner if is_plain and before == ["def", "return"] else None


def has_call(path: str, code: str) -> bool:
    """In Python, a bracket after a space is a tuple's."""
    return bool(re.search(r"[\w)\]]\(" if loading_of(path).package_file else r"\(", code))


def _has_registering_base(project: Project, cls: Node) -> bool:
    for each in (cls, *project.ancestors(cls)):
        if any(matches(REGISTERING_BASES, base) for base in project.outside_bases(each)):
            return True
        hooks = [n for n in project.children(each) if n.name == "__init_subclass__"]
        for name in re.findall(r"metaclass ?[=(] ?(?:\w+\.)*(?!ABCMeta)(\w+)\b", each.signature):
            if not (declared := project.named(name)):
                return True
            hooks += declared
        if any(re.search(KEEPS_CLASS, project.body(hook), re.MULTILINE) for hook in hooks):
            return True
    return cls.language in project.languages_that_list_subclasses and bool(project.ancestors(cls))


def _named_above(project: Project, node: Node) -> list[Node]:
    lines = project.index.lines(node.path)[node.start_line - 1 : node.line - 1]
    names = {word for line in lines if "@" in line for word in WORD.findall(line.partition("(")[0])}
    return [each for name in names for each in project.named(name)]


def _keeps_argument(project: Project, decorator: Node) -> bool:
    """Whether one of the project's decorators may store what it decorates."""
    inside = [decorator, *project.children(decorator)]
    firsts = (re.match(r"[^(]*\((?:self, )?(\w+)", each.signature) for each in inside)
    names = "|".join(found[1] for found in firsts if found and "*" not in found.string)
    stored = rf"({KEEPS_ARGUMENT})\b({names})\b(?![(.])"
    return decorator.kind in Kind.CLASSES or bool(
        names and re.search(stored, project.body(decorator))
    )
