"""Spring's container, in Java and Kotlin: beans and their injection.

A place that is injected uses what makes its bean: a `@Bean` method, or a component's constructor. A
component is found by its own class and by the types that it lists, not by their ancestors. The
annotations of Jakarta's CDI mean the same. `stubs/java/` describes Spring Data's repositories.
"""

from __future__ import annotations

from typing import ClassVar, Final

from brevi.graph.expressions import ANY_LIBRARY, NamedType, Ref
from brevi.graph.facts import Flag, Kind, Site, Use
from brevi.graph.frameworks import by_type, controllers
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.blocks import BlockLowering
from brevi.graph.languages.java.jvm import is_imported
from brevi.graph.uses import Role

PACKAGES: Final = ("org.springframework", "jakarta", "javax")
_BEAN: Final = "spring bean"
_COMPONENT: Final = "spring component"
_INJECTED: Final = "Autowired Inject Resource"
_MANY: Final = frozenset({"List", "Set", "Collection", "Map"})
"""Such a type receives every bean of its last type argument."""
_DEFERRED: Final = frozenset({"Optional", "ObjectProvider", "ObjectFactory", "Provider"})


def _annotation(file: BlockLowering, index: int, names: str) -> Marker | None:
    """The first of a declaration's annotations that is Spring's or Jakarta's, of some names."""
    for each in file.decorators.get(index, ()):
        if each.last_name in names.split() and is_imported(file, each, PACKAGES):
            return each
    return None


def _label(marker: Marker | None) -> str:
    given = marker.arguments if marker else ()
    return next((each.string for each in given if each.label in ("", "value", "name")), "")


def confirmed(file: BlockLowering, marker: Marker, value: Ref) -> Ref:
    return file.if_from(marker.callee, ANY_LIBRARY, value)


def _offer(file: BlockLowering, marker: Marker, types: list[Ref], maker: int, name: str) -> None:
    target, index = confirmed(file, marker, file.declared(maker)), marker.declaration
    name = _label(_annotation(file, index, "Qualifier Named")) or _label(marker) or name
    is_primary = _annotation(file, index, "Primary") is not None
    for each in types:
        by_type.register(file, _BEAN, each, target, name, is_default=is_primary)


def _inject(file: BlockLowering, marker: Marker, index: int) -> None:
    """Inject a field, or each parameter of a function or of a Kotlin class."""
    holder = file.declarations[index]
    places = [(each.name, each.type) for each in holder.parameters]
    qualifier = _label(_annotation(file, index, "Qualifier Named Resource"))
    for name, type_ in [(holder.name, holder.type)] if _is_field(holder.kind) else places:
        outer, written = by_type.simple_name(file, type_), by_type.written(file, type_)
        if outer in _MANY | _DEFERRED and written.arguments:
            written = by_type.written(file, written.arguments[-1])
        place, wanted = file.first_mention(index, written.name), file.ref(written)
        if place is None or outer == "String":
            continue
        bean = by_type.named(file, _BEAN, wanted, qualifier, name)
        bean = by_type.every(file, _BEAN, wanted) if outer in _MANY else bean
        # The type's name is already a use of a component that is asked for by its own class.
        own = by_type.every(file, _COMPONENT, wanted)
        at = place.line, index, "injection", place.column + len(by_type.simple_name(file, wanted))
        file.sites.append(Site(Use.IMPLICIT, confirmed(file, marker, bean), *at, Role.IMPLICIT))
        file.sites.append(Site(Use.IMPLICIT, confirmed(file, marker, own), *at))


def _is_field(kind: str) -> bool:
    return kind in (Kind.FIELD, Kind.PROPERTY)


def _component(file: BlockLowering, marker: Marker) -> None:
    """With no constructor in sight, Lombok's takes the final fields that have no value."""
    index, cls = marker.declaration, file.declarations[marker.declaration]
    if cls.kind != Kind.CLASS or not is_imported(file, marker, PACKAGES):
        return
    constructors = [
        n for n in file.symbols_in(index) if file.declarations[n].kind == Kind.CONSTRUCTOR
    ]
    chosen = [each for each in constructors if _annotation(file, each, _INJECTED)]
    maker = (chosen or (constructors if len(constructors) == 1 else []) or [index])[0]
    own = file.ref(NamedType(file.declared(index)))
    by_type.register(file, _COMPONENT, own, confirmed(file, marker, file.declared(maker)))
    _offer(file, marker, list(cls.bases), maker, cls.name[:1].lower() + cls.name[1:])
    if not chosen:
        _inject(file, marker, maker)
    fields = {} if constructors else getattr(file, "fields", {}).get(index, {})
    for field, has_value in fields.items():
        is_final = file.declarations[field].flags & (Flag.FINAL | Flag.STATIC) == Flag.FINAL
        if is_final and not has_value:
            _inject(file, marker, field)


def _bean(file: BlockLowering, marker: Marker) -> None:
    method = file.declarations[marker.declaration]
    if is_imported(file, marker, PACKAGES):
        _offer(file, marker, [method.type], marker.declaration, method.name)
        _inject(file, marker, marker.declaration)


def _autowired(file: BlockLowering, marker: Marker) -> None:
    if is_imported(file, marker, PACKAGES):
        _inject(file, marker, marker.declaration)


class Spring(Framework):
    decorators: ClassVar = {
        "Component Service Repository *Controller *ControllerAdvice Configuration"
        " SpringBootApplication ApplicationScoped RequestScoped SessionScoped": _component,
        "Bean": _bean,
        _INJECTED: _autowired,
        "Qualifier Named Primary": controllers.keep,
    }


FRAMEWORK: Final = Spring
