"""Translates Symfony's YAML routes to the PHP that configures the same routes.

show:                            $routes->add('show', '/teas/{id}')
    path: /teas/{id}                 ->controller('App\\Teas::show');
    controller: App\\Teas::show
"""

from __future__ import annotations

from typing import Final

import yaml

from brevi.graph.languages.formats.translation import Copy, Translation

_SETTINGS: Final = {
    "controller": "controller",
    "_controller": "controller",
    "methods": "methods",
    "prefix": "prefix",
    "name_prefix": "namePrefix",
}


def translate(path: str, source: bytes) -> Translation:
    out = Translation(source)
    out.add(b"<?php $routes = new RoutingConfigurator();\n")
    try:
        root = yaml.compose(source.decode("utf-8", "replace"), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        return out
    starts = [0]
    for line in source.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    routes = [
        each
        for key, value in _pairs(root)
        for each in (_pairs(value) if str(key.value).startswith("when@") else [(key, value)])
    ]
    for name, route in routes:
        start = starts[min(name.start_mark.line, len(starts) - 2)]
        _route(out, name, _table(route), start)
    return out


def _route(out: Translation, name: yaml.Node, route: dict[str, yaml.Node], start: int) -> None:
    route = {**_table(route.get("defaults")), **route}
    if "path" in route:
        verb, arguments = b"add", [name, route["path"]]
    elif "resource" in route:
        verb, arguments = b"import", [_table(route["resource"]).get("path", route["resource"])]
    else:
        return
    out.add(b"$routes->")
    out.copy((start, start + 1), Copy.PLAIN, verb)
    out.add(b"(", b", ".join(map(_literal, arguments)), b")")
    for key, method in _SETTINGS.items():
        if key in route:
            value = _literal(route[key])
            if key == "methods" and isinstance(route[key], yaml.ScalarNode):
                value = b"[" + value.replace(b"|", b"', '") + b"]"
            out.add(b"\n    ->", method.encode(), b"(", value, b")")
    out.add(b";\n")


def _pairs(node: yaml.Node | None) -> list[tuple[yaml.Node, yaml.Node]]:
    return list(node.value) if isinstance(node, yaml.MappingNode) else []


def _table(node: yaml.Node | None) -> dict[str, yaml.Node]:
    return {str(key.value): value for key, value in _pairs(node)}


def _literal(node: yaml.Node) -> bytes:
    """A string, or a list of the strings in a list or a table."""
    if isinstance(node, yaml.ScalarNode):
        return b"'%b'" % node.value.replace("\\", "\\\\").replace("'", "\\'").encode()
    items = list(_table(node).values()) or node.value
    return b"[%b]" % b", ".join([_literal(e) for e in items if isinstance(e, yaml.ScalarNode)])
