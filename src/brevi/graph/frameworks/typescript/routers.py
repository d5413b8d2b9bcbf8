"""What Express, Fastify, Hono and Koa share: `use`, and a method for each HTTP method.

    app.use("/users", signedIn, users)
    users.get("/:id", audit, show)

A file cannot tell whose `get` it calls. So each statement here is of the family `node`, and counts
only if its receiver leads back to a router of one of these frameworks, or has a router's type.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import FrameworkValue, Import, Ref
from brevi.graph.frameworks.base import Argument, Framework, Marker
from brevi.graph.languages.constructs import STRINGS, last_word, text
from brevi.graph.languages.routing import Part, Replaced, Style
from brevi.graph.languages.typescript.markers import (
    COMPUTED,
    REQUIRED,
    call_of,
    fields,
    receiver_of,
)
from brevi.graph.resolve.values import UNKNOWN, External, Unit, Value, conjuncts, options
from brevi.graph.routes.terms import HOLE, Verb

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.typescript.extract import TypeScript

STYLE: Final = Style("node", "colon")
_HOOKS: Final = ("onRequest", "preParsing", "preValidation", "preHandler", "onSend", "onResponse")
_ROUTER_TYPE: Final = re.compile(
    r"(express|fastify|hono|@hono/zod-openapi|@koa/router|koa-router)(\.|\.default\.|\.\.)"
    r"(Application|Express|I?Router|FastifyInstance|Hono|OpenAPIHono):?|(@koa/|koa-)router\.default"
)
_WRITTEN_PATH: Final = re.compile(r"""[\[\s]*["'`](\$\{[^}]*\})?[/*]""")
_NAMES_A_PATH: Final = re.compile(r"(?i:path|prefix|url|base|root|endpoint)|^[A-Z_\d]+$")
_NAMES_A_ROUTER: Final = re.compile(r"(?i)app|rout|server|api|fastify|instance")
_IMPORT: Final = re.compile(r"""import\(["']([^"']+)["']\)$""")
_NO_HANDLERS: Final = STRINGS | {"object", "number", "true", "false", "null"}


def is_path(node: Node) -> bool:
    """Whether an argument is a path, and not a function. A constant is told by its name."""
    if node.type == "array":
        return any(map(is_path, node.named_children))
    if node.type in ("identifier", "member_expression"):
        return bool(_NAMES_A_PATH.search(text(last_word(node))))
    return node.type in STRINGS or node.type in ("binary_expression", "regex")


def part(ts: TypeScript, argument: Argument) -> Part:
    """An argument as a part of a statement. It may be `require("./users")`, or an `import`."""
    if argument.node.type == "call_expression" and (found := _IMPORT.match(text(argument.node))):
        return ts.ref(Import(found[1], "default"))
    return argument.value if type(ts.nodes[argument.value]) is Import else argument.node


def has_router_type(ts: TypeScript, marker: Marker) -> Ref:
    return ts.ref(FrameworkValue("typescript.routers", "", (receiver_of(ts, marker).value,)))


def hooks(ts: TypeScript, settings: Argument) -> list[Part]:
    """The functions that Fastify's options of a route add to it."""
    return [each.node for key, each in fields(ts, settings).items() if key in _HOOKS]


def _use(ts: TypeScript, marker: Marker) -> None:
    given, router = list(marker.arguments), receiver_of(ts, marker)
    if given and router.value:
        prefix: Part = None
        if len(given) > 1 and is_path(given[0].node):
            prefix = given.pop(0).node
        elif len(given) > 1 and given[0].node.type in ("identifier", "member_expression"):
            prefix = Replaced(given[0].node, f"^{HOLE}.*", "")  # if it turns out to be a string
        children, when = [part(ts, each) for each in given], has_router_type(ts, marker)
        ts.routing.mount(STYLE, call_of(marker), router.node, children, prefix=prefix, when=when)
        ts.routing.means(call_of(marker), router.node)


def _register(ts: TypeScript, marker: Marker) -> None:
    given, router = list(marker.arguments), receiver_of(ts, marker)
    if not given or router.node == marker.node:
        return
    name: Part = None
    path: Part = None
    style, recent = STYLE, ts.routing.noted[-3:]
    before = [each for each in recent if each.node == router.node and each.verb == Verb.ROUTE]
    if len(given) == 1 and before:
        path = before[0].parts[2]  # Hono's `get(path, a).post(b)`
    elif is_path(given[0].node) or not _has_path_already(router.node):
        if len(given) > 2 and given[0].strings and given[1].string.startswith("/"):
            name = given.pop(0).node  # Koa's
        path = given.pop(0).node
        if not given or not (_WRITTEN_PATH.match(text(path)) or _may_be_router(ts, router.node)):
            return
        if path.type == "regex":
            style, path = STYLE._replace(syntax="regex"), text(path.named_children[0])
    handler = fields(ts, given[-1]).get("handler", given[-1])
    if handler.node.type in _NO_HANDLERS:
        return
    special = {"all": None, "del": "delete", COMPUTED: marker.node.named_children[-1]}
    method = special.get(marker.last_name, marker.last_name)
    middleware = [part(ts, each) for each in given[:-1]] + hooks(ts, given[0])
    ts.routing.route(
        *(style, call_of(marker), router.node, method, path, part(ts, handler)),
        name=name,
        middleware=middleware,
        when=has_router_type(ts, marker),
    )
    ts.routing.means(call_of(marker), router.node)


def _may_be_router(ts: TypeScript, receiver: Node) -> bool:
    is_chained = receiver.id in ts.routing.meanings or receiver.id in ts.routing.routers
    return is_chained or bool(_NAMES_A_ROUTER.search(text(last_word(receiver))))


def _has_path_already(receiver: Node) -> bool:
    """Whether a chain of calls has Express's `route("/path")`."""
    while receiver.type == "call_expression":
        callee, *_, arguments = receiver.named_children
        if callee.type != "member_expression":
            break
        if text(last_word(callee)) == "route":
            return arguments.named_child_count == 1
        receiver = callee.named_children[0]
    return False


def _computed(ts: TypeScript, marker: Marker) -> None:
    """`app[route.method](route.path, route.handler)`."""
    if re.search("(?i)method|verb", text(marker.node.named_children[-1])):
        _register(ts, marker)


def _required(ts: TypeScript, marker: Marker) -> None:
    """`require("./routes")(app)` calls what that file exports."""
    ts.routing.means(marker.node, marker.callee)


class NodeRouters(Framework):
    calls: ClassVar = {
        "use": _use,
        "all del delete get head options patch post put": _register,
        COMPUTED: _computed,
        REQUIRED: _required,
    }

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        for option in options(self.evaluator.concrete(unit, node.operands[0])):
            for each in conjuncts(option):
                if type(each) is External and _ROUTER_TYPE.fullmatch(each.head):
                    return each
        return UNKNOWN


FRAMEWORK: Final = NodeRouters
