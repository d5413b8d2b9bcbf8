"""Reads the constants in a configuration that is written in JavaScript, without running it.

    const here = (dir) => path.resolve(__dirname, dir)
    export default { resolve: { alias: { "@": here("src") } } }

Here `Script.settings("alias")` gives one value, `{"@": ROOT + "/src"}`. A value is a string, a
`Regex`, a list, a dictionary, or None if it is not constant.
"""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple, TypeAlias

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from brevi.graph.project_model.aliases import ROOT, absolute
from brevi.graph.project_model.fields import items, table
from brevi.graph.syntax.bounded import parse_bounded

_Arguments: TypeAlias = dict[str, object]

_MOST_STEPS: Final = 20_000
_DEEPEST: Final = 40
_LONGEST_VALUE: Final = 1000
_FUNCTIONS: Final = ("arrow_function", "function_declaration", "function_expression")
_WRAPPERS: Final = ("parenthesized_expression", "as_expression", "satisfies_expression")
_SAME_PATH: Final = ("fileURLToPath", "normalize", "normalizePath", "slash", "realpathSync")


class Regex(NamedTuple):
    source: str


@cache
def _grammar() -> Language:
    return Language(tree_sitter_typescript.language_typescript())


class Script:
    """`cwd` is the folder in which the tool is run."""

    def __init__(self, path: str, text: str, cwd: str) -> None:
        self._folder = absolute(posixpath.dirname(path))
        self._cwd = absolute(cwd)
        self._globals = {
            **dict.fromkeys(("__dirname", "import.meta.dirname"), self._folder),
            **dict.fromkeys(("__filename", "import.meta.filename"), absolute(path)),
            "import.meta.url": absolute(path),
        }
        self._steps = 0
        self._open: set[int] = set()
        """The nodes whose values are being worked out. One that needs itself has none."""
        self._declared: dict[int, dict[str, Node | None]] = {}
        self._nodes = [parse_bounded(Parser(_grammar()), text.encode()).root]
        for node in self._nodes:
            self._nodes += node.named_children

    def settings(self, name: str) -> Iterator[tuple[str, object]]:
        """Yield each value that is given to a property of this name, after the key that holds it.

        `a.name.key = 1`, `a.name["key"] = 1` and `a.name.set("key", 1)` each give `{"key": 1}`.
        """
        for node in self._nodes:
            if node.type == "pair" and _key(node) == name:
                yield _holder(node), self._value(node.child_by_field_name("value"), {})
            elif node.type == "shorthand_property_identifier" and _text(node) == name:
                yield _holder(node), self._value(node, {})
            elif node.type == "member_expression" and _field(node, "property") == name:
                yield from (("", value) for value in self._changes(node))

    def _changes(self, node: Node) -> Iterator[object]:
        outer = node.parent
        if outer is not None and (value := _assigned(node)) is not None:
            yield self._value(value, {})
        elif outer is not None and (value := _assigned(outer)) is not None:
            index = outer.child_by_field_name("index")
            key = self._value(index, {}) if index else _field(outer, "property")
            yield {key: self._value(value, {})} if isinstance(key, str) else None
        while outer is not None and _field(outer, "property") == "set" and (call := outer.parent):
            match self._arguments(call, {}):
                case [str(key), given]:
                    yield {key: given}
            outer = call.parent

    def _value(self, node: Node | None, given: _Arguments) -> object:
        self._steps += 1
        if (
            node is None
            or len(self._open) > _DEEPEST
            or self._steps > _MOST_STEPS
            or node.id in self._open
        ):
            return None
        self._open.add(node.id)
        value = self._evaluate(node, given)
        self._open.remove(node.id)
        return None if isinstance(value, str | list) and len(value) > _LONGEST_VALUE else value

    def _evaluate(self, node: Node, given: _Arguments) -> object:
        parts = _parts(node)
        match node.type:
            case "string_fragment":
                return _text(node)
            case "escape_sequence":
                return None if _text(node)[1].isalnum() else _text(node)[1]
            case "regex":
                return Regex(_field(node, "pattern"))
            case kind if kind in (*_WRAPPERS, "template_substitution") and parts:
                return self._value(parts[0], given)
            case "binary_expression" if _field(node, "operator") != "+":
                return None
            case "string" | "template_string" | "binary_expression":
                pieces = _strings([self._value(part, given) for part in parts])
                return None if pieces is None else "".join(pieces)
            case "identifier" | "shorthand_property_identifier":
                name = _text(node)
                if name in given or name in self._globals:
                    return given.get(name, self._globals.get(name))
                return self._value(self._declaration(node), {})
            case "member_expression":
                return self._globals.get(_text(node)) or self._member(node, given)
            case "array":
                return [each for part in parts for each in self._items(part, given)]
            case "object":
                entries = (self._entries(part, given) for part in parts)
                return {key: value for each in entries for key, value in each.items()}
            case "new_expression" | "call_expression":
                return self._call(node, given)
        return None

    def _member(self, node: Node, given: _Arguments) -> object:
        holder = self._value(node.child_by_field_name("object"), given)
        name = _field(node, "property")
        is_url = isinstance(holder, str) and name in ("pathname", "href")
        return holder if is_url else table(holder).get(name)

    def _items(self, node: Node, given: _Arguments) -> list[object]:
        if node.type == "spread_element":
            return items(self._value(node.named_children[-1], given))
        return [self._value(node, given)]

    def _entries(self, node: Node, given: _Arguments) -> dict[str, object]:
        if node.type == "spread_element":
            return table(self._value(node.named_children[-1], given))
        key = node.child_by_field_name("key") or node
        name: object = _text(key)
        if key.type in ("string", "computed_property_name"):
            name = self._value(key if key.type == "string" else key.named_child(0), given)
        value = self._value(node.child_by_field_name("value") or node, given)
        return {name: value} if isinstance(name, str) else {}

    def _arguments(self, call: Node, given: _Arguments) -> list[object]:
        parts = _parts(call.child_by_field_name("arguments"))
        return [each for part in parts for each in self._items(part, given)]

    def _call(self, node: Node, given: _Arguments) -> object:
        callee, arguments = node.named_children[0], self._arguments(node, given)
        function = self._declaration(callee) if callee.type == "identifier" else None
        if function is not None and function.type in _FUNCTIONS:
            return self._value(_result(function), _bind(function, arguments))
        name = _field(callee, "property") or _text(callee)
        match name, _strings(arguments):
            case "cwd", []:
                return self._cwd
            case "URL", [path, base]:
                return _resolve(posixpath.dirname(base), path)
            case "RegExp", [source]:
                return Regex(source)
            case "dirname", [path]:
                return posixpath.dirname(path.removesuffix("/"))
            case "resolve", [path] if _text(callee) in ("require.resolve", "import.meta.resolve"):
                return _resolve(self._folder, path) if path.startswith(".") else path
            case "resolve", [*paths]:
                return _resolve(self._cwd, *paths)
            case "join", [first, *rest]:
                return posixpath.normpath("/".join([first, *rest])) + "/" * _is_folder(rest)
            case _, [path] if name in _SAME_PATH:
                return path
        return None

    def _declaration(self, name: Node) -> Node | None:
        """Return the function or the initial value that a name has in the scopes around it."""
        scope = name.parent
        while scope is not None:
            if scope.id not in self._declared:
                self._declared[scope.id] = dict(_declarations(scope))
            if _text(name) in self._declared[scope.id]:
                return self._declared[scope.id][_text(name)]
            scope = scope.parent
        return None


def _declarations(scope: Node) -> Iterator[tuple[str, Node | None]]:
    if scope.type in _FUNCTIONS:
        yield from ((name.lstrip("."), None) for name in _parameters(scope))
    for statement in scope.named_children if scope.type in ("program", "statement_block") else ():
        declared = statement.child_by_field_name("declaration") or statement
        if declared.type == "function_declaration":
            yield _field(declared, "name"), declared
        for each in declared.named_children:
            if each.type == "variable_declarator":
                yield _field(each, "name"), each.child_by_field_name("value")


def _parameters(function: Node) -> list[str]:
    listed = _parts(function.child_by_field_name("parameters"))
    return [_field(each, "pattern") for each in listed] or [_field(function, "parameter")]


def _bind(function: Node, arguments: list[object]) -> _Arguments:
    given: _Arguments = {}
    for index, name in enumerate(_parameters(function)):
        rest = arguments[index:]
        given[name.lstrip(".")] = rest if name.startswith("...") else next(iter(rest), None)
    return given


def _result(function: Node) -> Node | None:
    """Return what a function gives, if that is all that it does."""
    body = function.child_by_field_name("body")
    if body is None or body.type != "statement_block":
        return body
    match _parts(body):
        case [only] if only.type == "return_statement":
            return only.named_child(0) if only.named_children else None
    return None


def _assigned(target: Node) -> Node | None:
    outer = target.parent
    if outer is None or outer.type != "assignment_expression":
        return None
    return outer.child_by_field_name("right") if outer.named_children[0] == target else None


def _resolve(*paths: str) -> str | None:
    joined = posixpath.normpath(posixpath.join(*paths))
    return joined + "/" * _is_folder(list(paths)) if joined.startswith(ROOT) else None


def _is_folder(paths: list[str]) -> bool:
    return bool(paths) and paths[-1].endswith("/")


def _strings(values: list[object]) -> list[str] | None:
    found = [each for each in values if isinstance(each, str)]
    return found if len(found) == len(values) else None


def _holder(entry: Node) -> str:
    outer = entry.parent.parent if entry.parent else None
    return _key(outer) if outer else ""


def _key(pair: Node) -> str:
    return _field(pair, "key").strip("\"'")


def _parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def _field(node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return _text(child) if child else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode()
