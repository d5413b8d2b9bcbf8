"""Lowers namespaces, namespace aliases and `using`.

Many libraries open their namespace with a macro, such as `FMT_BEGIN_NAMESPACE`. Macros are not
expanded, so the macro's name stands for the namespace. The file that defines the macro provides
that name as a *synonym* of the real path.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.expressions import Member, Operation, Ref, UnionOf
from brevi.graph.facts import Kind, Modifier, Problem
from brevi.graph.languages.cpp import names, ops, types
from brevi.graph.languages.lowering import Place, handles, has_token, parts
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.c.preprocessor import Preprocessed
    from brevi.graph.languages.cpp.extract import CppFile

_DEPTH_LIMIT: Final = 64
_MACRO_USE: Final = re.compile(
    rb"^[ \t]*+([A-Z\d_]*(?:NAMESPACE|NS_BEGIN|NS_END|_NS\b)[A-Z\d_]*+)(?:\((\w*+)\))?",
    re.MULTILINE,
)
_CLUES: Final = (b"NAMESPACE", b"NS_BEGIN", b"BEGIN_NS")
_PRIVATE: Final = re.compile(r"_(DETAILS?|INTERNAL|IMPL)(?:_|\Z)")
"""The namespace that a macro such as `LIB_BEGIN_DETAIL_NAMESPACE` is named after."""
_OPENED: Final = re.compile(rb"(?<!inline )\bnamespace[\s\\]++([\w:]++)[\s\\]*+\{")


class _Saved(NamedTuple):
    place: Place
    space: str
    scope: Ref


class NamespaceMacros:
    def __init__(self, preprocessed: Preprocessed) -> None:
        self.opened: dict[str, list[bytes]] = {}
        """The namespaces that each of the file's own macros opens."""
        code = preprocessed.code
        found = list(_MACRO_USE.finditer(code)) if any(map(code.__contains__, _CLUES)) else []
        self.uses = [
            use
            for use in reversed(found)
            if not any(each.start <= use.start() < each.end for each in preprocessed.defines)
        ]
        """The uses that the walk has not reached yet, the next one last."""


@handles("declaration_list")
def declarations(file: CppFile, node: Node) -> None:
    """Lower a list of declarations, between which macros may open and close namespaces."""
    opened: list[_Saved] = []
    uses = file.namespace_macros.uses
    start = node.start_byte if file.owner else 0
    for child in node.named_children:
        while uses and uses[-1].start() <= child.start_byte:
            use = uses.pop()
            macro = use[1].decode()
            if names.opens_namespace(macro) and use.start() >= start:
                opened.append(_open_by_macro(file, macro, (use[2] or b"").decode()))
            elif names.closes_namespace(macro) and opened:
                _leave(file, opened.pop())
        file.lower(child)
    if opened:
        _leave(file, opened[0])


def _open_by_macro(file: CppFile, macro: str, argument: str) -> _Saved:
    if argument:
        return _open(file, argument, shown=True)
    if len(path := file.namespace_macros.opened.get(macro, [])) > 1:
        opened = [_open(file, each.decode(), shown=True) for each in path]
        return opened[0]
    if not file.namespace_path:
        _using_directive(file, f"::{macro}", names.INLINE, names.BY_MACRO)
        return _open(file, macro, shown=False)
    if private := _PRIVATE.search(macro):
        return _open(file, private[1].lower(), shown=True)
    # Inside another namespace, such a macro opens an inline one or none.
    return _Saved(file.enter(file.owner), file.namespace_path, file.scope)


def macro_namespaces(file: CppFile) -> None:
    """Provide the namespace that each of the file's macros opens."""
    for define in file.preprocessed.defines:
        if names.opens_namespace(define.name) and not define.parameters:
            opened = _OPENED.findall(file.preprocessed.code, define.body, define.end)
            path, macro = b"".join([each + b"::" for each in opened]).decode(), f"{define.name}::"
            if not define.branch.inactive:
                file.namespace_macros.opened[define.name] = opened
            if path:
                file.provide(names.synonym_key(path), file.declare(Kind.NAMESPACE, macro))
                file.provide(names.synonym_key(macro), file.declare(Kind.NAMESPACE, path))
                file.provides.append(names.namespace_key(opened[0].decode() + "::"))


def _open(file: CppFile, name: str, *, shown: bool) -> _Saved:
    space = f"{file.namespace_path}{name}::"
    saved = _Saved(file.enter(file.declare(Kind.NAMESPACE, space)), file.namespace_path, file.scope)
    file.namespace_path = space
    file.prefix += f"{name}." * shown
    file.scope = file.ref(Operation(ops.IN_NAMESPACE, (file.scope,), space))
    file.provides.append(names.namespace_key(space))
    return saved


def _leave(file: CppFile, saved: _Saved) -> None:
    file.leave(saved.place)
    file.namespace_path, file.scope = saved.space, saved.scope


def _using_directive(file: CppFile, written: str, *modifiers: Modifier) -> None:
    index = file.declare(Kind.NAMESPACE, f"{written}::")
    file.declarations[index].modifiers = modifiers
    file.provide(names.directive_key(file.namespace_path), index)


@handles("namespace_definition")
def _namespace_definition(file: CppFile, node: Node) -> None:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if name is not None and (file.namespace_path + file.text(name)).count("::") >= _DEPTH_LIMIT:
        message = f"nested in more than {_DEPTH_LIMIT} namespaces"
        file.problems.append(Problem(node.start_point[0] + 1, message))
        return
    was_anonymous = file.in_anonymous_namespace
    opened: list[_Saved] = []
    if name is None:
        file.in_anonymous_namespace = True
    else:
        file.other(name)
        for step in ("inline " * has_token(node, "inline") + file.text(name)).split("::"):
            words = step.split() or [""]
            if len(words) > 1:
                _using_directive(file, f"::{file.namespace_path}{words[-1]}", names.INLINE)
            opened.append(_open(file, words[-1], shown=len(words) == 1))
    if body is not None:
        declarations(file, body)
    if opened:
        _leave(file, opened[0])
    file.in_anonymous_namespace = was_anonymous


@handles("linkage_specification")
def _linkage_specification(file: CppFile, node: Node) -> None:
    value, outer = node.child_by_field_name("value"), file.in_extern_c
    file.in_extern_c = outer or (value is not None and file.text(value) == '"C"')
    file.lower(node.child_by_field_name("body"))
    file.in_extern_c = outer


# Aliases and `using`


def qualified_name(file: CppFile, written: str) -> Ref:
    """The type or the namespace that a qualified name stands for."""
    first, *rest = "".join(written.split()).split("::")
    value = file.lookup(names.TYPE.key(first)) if first else file.ref(Operation(ops.GLOBAL, ()))
    for name in rest:
        value = file.ref(Member(value, names.TYPE.key(name), file.colons))
    return value


@handles("namespace_alias_definition")
def _namespace_alias(file: CppFile, node: Node) -> None:
    children = parts(node)
    if len(children) == 2:
        _declare_name(
            file, file.text(children[0]), qualified_name(file, file.text(children[1])), node
        )


@handles("using_declaration")
def _using(file: CppFile, node: Node) -> None:
    children = parts(node)
    if not children:
        return
    kind, written = file.declarations[file.owner].kind, file.text(children[-1])
    if has_token(node, "namespace"):
        file.other(types.path_of(file, children[-1]).name)
        file.scope = file.ref(Operation(ops.USING, (file.scope, qualified_name(file, written))))
        if kind not in Kind.FUNCTIONS:
            _using_directive(file, "".join(written.split()))
        return
    path = types.path_of(file, children[-1])
    name = file.name_of(path.name)
    if path.qualifier:
        imported = file.ref(Member(path.qualifier, name, file.colons))
        file.name(Role.IMPORT, file.operation(ops.OVERLOADS, imported), path.name)
    if has_token(node, "enum"):
        file.scope = file.ref(Operation(ops.USING, (file.scope, types.lookup_path(file, path))))
    elif kind not in Kind.CLASSES:
        _declare_name(file, name, types.lookup_path(file, path), node)
    elif path.qualifiers[-1:] == [name]:
        inherited = Member(path.qualifier, names.CONSTRUCTOR, file.colons)
        file.add_member(names.CONSTRUCTOR, file.ref(inherited))
    elif path.qualifier:
        file.add_member(name, types.lookup_path(file, path))


def _declare_name(file: CppFile, name: str, value: Ref, node: Node) -> None:
    if file.is_inside(Kind.FUNCTIONS):
        file.bind_type(name, file.ref(UnionOf((value,))))
        return
    index = file.declare(Kind.OBJECT, name, value)
    file.condition(file.declarations[index], file.branch_at(node.start_byte))
    file.publish(name, index)
