"""Reads the block of Rails's `routes.draw`, as `ActionDispatch::Routing::Mapper` runs it.

A *scope* holds what the blocks around a route give it. Both branches of a condition are read.

    namespace :admin do            path /admin, module admin, names admin_*
      resources :shows do          seven actions of admin/shows
        post :cancel, on: :member  POST /admin/shows/:id/cancel, named cancel_admin_show
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeAlias

from brevi.graph.frameworks.inflection import plural, singular
from brevi.graph.languages.constructs import children, text
from brevi.graph.languages.ruby.literals import Literals, listed

if TYPE_CHECKING:
    from tree_sitter import Node

Options: TypeAlias = dict[str, Any]
"""A call's keywords, or a scope. A scope also has its `level`, and its `resource` if any."""

VERBS: Final = ("get", "post", "put", "patch", "delete", "options")
_ACTIONS: Final = (
    *(("index", "collection", "get"), ("create", "collection", "post"), ("new", "new", "get")),
    *(("edit", "member", "get"), ("show", "member", "get"), ("destroy", "member", "delete")),
    ("update", "member", ["patch", "put"]),
)
_CANONICAL: Final = ("index", "create", "new", "show", "update", "destroy")
_LEVELS: Final = ("member", "collection", "new")
_OF_RESOURCE: Final = ("as", "controller", "path", "only", "except", "param", "concerns")
_JOINED: Final = {"path": "/", "shallow_path": "/", "module": "/", "as": "_", "shallow_prefix": "_"}
_MOST_CALLS: Final = 50_000


class Route(NamedTuple):
    node: Node
    methods: list[str]
    path: str
    name: str
    controller: str
    action: str
    """Where a route has no action, it may have an `application`, such as a redirect."""
    application: Node | None


class _Resource(NamedTuple):
    path: str
    member: str
    collection: str
    parameter: str
    """Empty for a singular resource."""


def _merged(scope: Options, options: Options) -> Options:
    merged = {**scope, **options}
    for key, separator in _JOINED.items():
        pair = [e for e in (scope.get(key), options.get(key)) if e and isinstance(e, str)]
        merged[key] = separator.join(pair)
    return merged


def _scoped(scope: Options, options: Options) -> Options:
    shallow = {"shallow_path": options.get("path"), "shallow_prefix": options.get("as")}
    return _merged(scope, options if scope.get("level") == "nested" else {**shallow, **options})


def _at(scope: Options, level: str) -> Options:
    """Enter a resource's `member`, `collection` or `new`, or what is `nested` in it."""
    resource: _Resource | None = scope.get("resource")
    if resource is None or scope.get("level") not in ("resources", "resource"):
        return scope
    if scope.get("shallow") and resource.parameter and level in ("member", "nested"):
        scope = {**scope, "path": scope.get("shallow_path"), "as": scope.get("shallow_prefix")}
    parameter = f"{resource.member}_{resource.parameter}"
    last = {
        "member": resource.parameter and f":{resource.parameter}",
        "nested": resource.parameter and f":{parameter}",
        "new": _segment(scope, "new"),
    }.get(level)
    name = resource.member if level == "nested" else ""
    return _merged(scope, {"level": level, "path": f"{resource.path}/{last or ''}", "as": name})


def _segment(scope: Options, action: str) -> str:
    names = scope.get("path_names")
    return str(names.get(action, action)) if isinstance(names, dict) else action


def _word(options: Options, key: str) -> str:
    return value if isinstance(value := options.get(key), str) else ""


class Mapper:
    def __init__(self) -> None:
        self.routes: list[Route] = []
        self.mounts: list[tuple[Node, Options, Node | str]] = []
        """Each `mount` of an application, and each `draw` of a file by its name."""
        self._literals = Literals()
        self._concerns: dict[str, Node] = {}
        self._names: set[str] = set()
        self._budget = _MOST_CALLS

    def read(self, node: Node | None, scope: Options) -> None:
        self._budget -= 1
        if node is None or self._budget < 0 or self._literals.assign(node):
            return
        if node.type != "call":
            for each in children(node):
                self.read(each, scope)
            return
        method, block = text(node.child_by_field_name("method")), node.child_by_field_name("block")
        given, options = self._literals.arguments(node)
        options = {**scope.get("with_options", {}), **options}
        words = [word for each in given for word in listed(each) if isinstance(word, str)]
        if (receiver := node.child_by_field_name("receiver")) is not None:
            for _ in self._literals.iterations(receiver, block):
                self.read(block, scope)
        elif method in VERBS or method in ("match", "root"):
            self._match(node, method, given, options, scope)
        elif method in ("resources", "resource"):
            for name in words:
                self._resource(node, method, name, options, scope)
        elif method in ("mount", "draw"):
            self._mount(node, given, options, scope)
        elif method == "concern" and block is not None:
            self._concerns.update(dict.fromkeys(words, block))
        elif method == "concerns":
            self._use_concerns(words, scope)
        elif method not in ("direct", "resolve"):
            self.read(block, self._inner(method, "/".join(words), options, scope))

    def _inner(self, method: str, word: str, options: Options, scope: Options) -> Options:
        if method == "namespace":
            named = {"module": word, "path": word, "as": word, **options}
            shallow = {"shallow_path": named["path"], "shallow_prefix": named["as"]}
            return _merged(_at(scope, "nested"), {**shallow, **named})
        if method in _LEVELS or method == "nested":
            return _at(scope, method)
        given: dict[str, Options] = {
            "scope": {**options, "path": word} if word else options,
            "controller": {"controller": word},
            "shallow": {"shallow": True},
            "with_options": {"with_options": options},
            "defaults": options,
        }
        return _scoped(scope, given.get(method, {}))

    def _use_concerns(self, names: list[Any], scope: Options) -> None:
        for name in map(str, names):
            if (block := self._concerns.pop(name, None)) is not None:  # It may use itself.
                self.read(block, scope)
                self._concerns[name] = block

    def _mount(self, node: Node, given: list[Any], options: Options, scope: Options) -> None:
        child = next(iter(given), None) or options.get("")
        if child and not isinstance(child, (list, dict, bool)):
            self.mounts.append((node, _merged(scope, {"path": options.get("at")}), child))

    def _resource(self, node: Node, kind: str, name: str, options: Options, scope: Options) -> None:
        outer = {key: value for key, value in options.items() if key not in _OF_RESOURCE}
        scope = _scoped(_at(scope, "nested"), outer)
        title, is_plural = _word(options, "as") or name, kind == "resources"
        member = singular(title) if is_plural else title
        collection = f"{title}_index" if is_plural and member == title else title
        parameter = (_word(options, "param") or "id") * is_plural
        path = options["path"] if isinstance(options.get("path"), str) else name
        resource = _Resource(path, member, collection, parameter)
        controller = _word(options, "controller") or (name if is_plural else plural(name))
        scope = {**scope, "level": kind, "resource": resource, "controller": controller}
        self.read(node.child_by_field_name("block"), scope)
        self._use_concerns(listed(options.get("concerns")), scope)
        limits = options if {"only", "except"} & options.keys() else scope
        for action, level, via in _ACTIONS:
            is_wanted = "only" not in limits or action in listed(limits["only"])
            is_wanted = is_wanted and action not in listed(limits.get("except"))
            if is_wanted and (is_plural or action != "index"):
                self._add(node, action, None, {"via": via}, _at(scope, level))

    def _match(
        self, node: Node, verb: str, given: list[Any], options: Options, scope: Options
    ) -> None:
        if verb == "root":
            options = {"as": "root", "to": next(iter(given), None), "via": "get", **options}
            is_inside = scope.get("level") == "resources"
            inner = {"level": "root", "path": scope["resource"].path} if is_inside else {}
            self._add(node, "/", "/", options, _merged(scope, inner))
            return
        options = options if verb == "match" else {**options, "via": verb}
        level = _word(options, "on") or (
            "nested" if scope.get("level") == "resources" else "member"
        )
        for path in [each for each in given or [options.get("")] if isinstance(each, str)]:
            is_symbol = self._literals.is_symbol(path)
            self._add(
                node, path, options.get("path") if is_symbol else path, options, _at(scope, level)
            )

    def _add(self, node: Node, action: str, path: str | None, own: Options, scope: Options) -> None:
        options = {**scope, **(own["defaults"] if type(own.get("defaults")) is dict else {}), **own}
        target = own.get("to") or own.get("at") or scope.get("to")
        if (
            target is None
            and not options.get("action")
            and re.fullmatch(r"/?[-\w]+/[-\w/]+", action)
        ):
            target = "#".join(action.lstrip("/").replace("-", "_").rsplit("/", 1))
        word = action if re.fullmatch(r"[\w/-]+", action) else ""
        controller = _word(options, "controller")
        method = _word(options, "action") or ("" if "/" in word else word.replace("-", "_"))
        if isinstance(target, str):
            controller, method = target.split("#")[:2] if "#" in target else (controller, target)
        module = "" if controller.startswith("/") else _merged(scope, own)["module"]
        is_canonical = scope.get("level") in _LEVELS and action in _CANONICAL
        last = path if isinstance(path, str) else "" if is_canonical else _segment(scope, action)
        last += ".:format" * (options.get("format") is True and ":format" not in last)
        application = None if isinstance(target, (str, list, dict, bool)) else target
        self.routes.append(
            Route(
                node,
                [str(each) for each in listed(options.get("via")) if isinstance(each, str)],
                f"{scope.get('path') or ''}/{last}",
                self._name(own.get("as", ""), "" if is_canonical else word, bool(word), scope),
                f"{module}/{controller}".strip("/"),
                "" if application else str(method),
                application,
            )
        )

    def _name(self, stated: Any, word: str, has_word: bool, scope: Options) -> str:
        """A name that is not stated goes to the first route that could have it."""
        resource: _Resource = scope.get("resource") or _Resource("", "", "", "")
        if not isinstance(stated, str) or not (stated or has_word):
            return ""
        own, outer = re.sub(r"[/-]", "_", (stated or word).strip("/")), _word(scope, "as")
        pieces = {
            "nested": (outer, own),
            "collection": (own, outer, resource.collection),
            "new": (own, "new", outer, resource.member),
            "member": (own, outer, resource.member),
            "root": (outer, resource.collection, own),
        }.get(_word(scope, "level"), (outer, resource.member, own))
        name = "_".join(filter(None, pieces))
        is_taken = not stated and name in self._names
        self._names.add(name)
        return "" if is_taken else name
