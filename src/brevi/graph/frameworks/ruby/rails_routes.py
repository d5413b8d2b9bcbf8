"""Rails's routes and their controllers. `rails_requests.py` has what leads to them.

`rails_mapper.py` reads the routes. A file of `config/routes/` is mounted where `draw` names it.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final, cast

from brevi.graph.expressions import FrameworkValue, Import, Literal, Ref
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.frameworks.inflection import class_name
from brevi.graph.frameworks.registry import register, registered
from brevi.graph.frameworks.ruby.rails_mapper import Mapper, Options
from brevi.graph.languages.constructs import text
from brevi.graph.languages.routing import ALWAYS, Named, Own, Part, Style
from brevi.graph.languages.ruby import names
from brevi.graph.resolve.values import UNKNOWN, Constant, Instance, Symbol, Unit, Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.ruby.extract import Ruby
    from brevi.graph.languages.ruby.rules import RubyRules

STYLE: Final = Style("rails", "colon")
_DRAWN: Final = re.compile(r"(?:^|/)config/routes/.+\.rb$")
_OPTIONAL: Final = re.compile(r"\(([^()]*)\)")


def _draw(rb: Ruby, marker: Marker) -> None:
    owner = text(marker.node.child_by_field_name("receiver"))
    block = marker.node.child_by_field_name("block")
    if block is not None and (found := re.fullmatch(r"([\w:.]+)\.routes", owner)):
        engine = marker.node.children[0].children[0] if owner.endswith("Engine.routes") else None
        module = re.sub(r"\B([A-Z])", r"_\1", found[1].removesuffix("::Engine")).lower()
        _state(rb, block, engine or Own(0), module.replace("::", "/") if engine else "")


def _drawn_file(rb: Ruby, marker: Marker) -> None:
    if _DRAWN.search(rb.path) and b".routes.draw" not in rb.source:
        _state(rb, rb.root, Own(0), "")


def _state(rb: Ruby, block: Node, router: Part, engine: str) -> None:
    mapper, routing = Mapper(), rb.routing
    mapper.read(block, {})
    # A name stands for a path, whatever the method.
    shared = {_paths(each.path)[0]: each.name for each in reversed(mapper.routes) if each.name}
    for node, methods, path, name, controller, action, application in mapper.routes:
        found = rb.ref(FrameworkValue("ruby.rails_routes", engine, (), controller))
        handler = Named(rb.method_of(found, action), f"{controller}#{action}")
        routing.route(
            *(STYLE, node, router, methods, _paths(path), handler if action else application),
            name=name or shared.get(_paths(path)[0]),
            middleware=filters(rb, found, action) if action else None,
            when=ALWAYS,
        )
    for node, scope, child in mapper.mounts:
        _mount(rb, node, router, scope, child)


def filters(rb: Ruby, controller: Ref, action: str) -> Ref:
    return rb.ref(FrameworkValue("ruby.rails_callbacks", "action", (controller,), action))


def _mount(rb: Ruby, node: Node, router: Part, scope: Options, child: Node | str) -> None:
    target: Part = child
    if isinstance(child, str):
        file = f"{rb.path.rpartition('config/routes')[0]}config/routes/{child}"
        register(rb, f"rails routes {file}.rb", rb.ref(Literal("String", scope["module"])))
        target = rb.ref(Import("./" + "../" * rb.path.count("/") + file))
    else:
        paths = _paths(scope["path"] + "/*rest")
        rb.routing.route(STYLE, child, router, None, paths, child, when=ALWAYS)
    name = f"{scope['as']}_" if scope["as"] else None
    rb.routing.mount(
        STYLE, node, router, target, prefix=_paths(scope["path"]), name=name, when=ALWAYS
    )


def _paths(path: str) -> list[str]:
    """Spell a path with and without each of its optional parts, such as `(/page/:page)`."""
    pending, found = [path.replace("(.:format)", "")], []
    for each in pending:
        if (part := _OPTIONAL.search(each)) and len(pending) < 64:
            pending += [each[: part.start()] + kept + each[part.end() :] for kept in (part[1], "")]
        else:
            found.append("/" + re.sub(r"/+(?=/|\.:)", "", each).strip("/"))
    return list(dict.fromkeys(found))


class RailsRoutes(Framework):
    calls: ClassVar = {"draw": _draw}
    declarations: ClassVar = {"<module>": _drawn_file}

    def evaluate(self, unit: Unit, node: FrameworkValue) -> Value:
        """An instance of a controller. `node.name` is the module of its engine, if any."""
        drawn = registered(self.evaluator, f"rails routes {unit.path}")
        modules = [each.head for each in drawn if type(each) is Constant]
        for module in dict.fromkeys([*modules, node.name, ""]):
            if (symbol := self._controller(f"{module}/{node.detail}".strip("/"))) is not None:
                return self.values.make(Instance, symbol)
        return UNKNOWN

    def _controller(self, path: str) -> Symbol | None:
        """An application may have its own acronyms, such as `API`, so its files are searched."""
        constants = cast("RubyRules", self.evaluator.rules).dispatch.constants
        wanted = class_name(f"{path}_controller")
        spellings = [wanted]
        for file in self.files.providers(names.FEATURE.key(f"{path}_controller".split("/")[-1])):
            keys = self.files.member_names(self.files.unit(file).symbol(0))
            declared = [names.CONSTANT.name(key) for key in keys if names.CONSTANT.has(key)]
            spellings += [each for each in declared if each.lower() == wanted.lower()]
        return next(filter(None, map(constants.definition, spellings)), None)


FRAMEWORK: Final = RailsRoutes
