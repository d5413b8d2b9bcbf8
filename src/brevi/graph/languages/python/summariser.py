"""Says what Python's operations and its library's functions do with values, for `graph/flow/`."""

from __future__ import annotations

from itertools import repeat
from typing import Final

from brevi.graph import expressions as ex
from brevi.graph.facts import Flag, Kind, Site
from brevi.graph.flow import atoms
from brevi.graph.flow.atoms import Atom
from brevi.graph.flow.summary import EMPTY, UNPACKED, Key, Name, Op
from brevi.graph.languages.python import ops
from brevi.graph.languages.python.denotations import FALLBACKS, LATER
from brevi.graph.languages.python.installed import dotted_name
from brevi.graph.languages.python.member_names import constant_text, possible_names
from brevi.graph.languages.python.names import MAY_BE_DESCRIPTOR, ON_INSTANCE, SETTER, SPECIAL
from brevi.graph.resolve.denotation import denoted
from brevi.graph.resolve.evidence import origin
from brevi.graph.resolve.flow_terms import is_inert
from brevi.graph.resolve.outcome import target_ids
from brevi.graph.resolve.summariser import Summariser
from brevi.graph.resolve.values import (
    EXTERNAL,
    NULL,
    UNKNOWN,
    Alias,
    Class,
    External,
    Function,
    Instance,
    Module,
    Symbol,
    Union,
    Value,
    class_symbol,
)

_SPECIAL_METHODS: Final = {
    "__call__": Name.CALL,
    "__get__": Name.GET,
    "__getattr__": Name.MISSING,
    "__init__": Name.CONSTRUCTOR,
    "__set__": Name.SET,
}

# The methods of containers
_ADD_AN_ITEM: Final = frozenset(["add", "append", "appendleft", "insert", "put", "setdefault"])
_ADD_ITEMS: Final = frozenset(["extend", "extendleft", "update"])
_GIVE_AN_ITEM: Final = frozenset(["get", "pop", "popleft", "setdefault"])
_LOOKUP_LABELS: Final = frozenset(["", "block", "default", "key", "timeout", ex.SPREAD])
_VIEWS: Final = frozenset(["copy", "items", "keys", "values"])

# The functions of the library
_SAME_ITEMS: Final = frozenset(
    ["chain", "deque", "filter", "frozenset", "iter", "list", "reversed", "set", "sorted", "tuple"]
)
_WRAPS: Final = "functools.wraps"
_ONE_ITEM: Final = frozenset(["max", "min", "next"])
_SAME_VALUE: Final = frozenset([
    "OrderedDict", "copy", "deepcopy", "dict", "staticmethod", "decorator.decorator",
    "functools.update_wrapper",
])  # fmt: skip


class PythonSummariser(Summariser):
    # Operations

    def operation(self, node: ex.Operation, ref: ex.Ref) -> Key:
        name, first = node.name, node.operands[0]
        if name == ops.FIELD:
            return self.lower(node.operands[1])
        if name == ops.GETTER and (getter := self.unit.declared(first)):
            return self.constant([self.owner(getter) | atoms.FUNCTION])
        if name == ops.MAPPING:
            return self.lower(first)
        if name == ops.ASSIGN and self.is_open(first):
            return self.lower(node.operands[1])
        value = self.evaluator.concrete(self.unit, ref)
        if is_inert(value):
            return EMPTY
        if name == ops.STORE and value is self.evaluator.concrete(self.unit, first):
            return self.lower(first)
        holder = self.evaluator.concrete(self.unit, first)
        is_own = type(holder) is Instance and not holder.head.unit.standard
        return (EMPTY if is_own and not self.is_open(ref) else self._applied(node)) or (
            self.of_type(value)
        )

    def _applied(self, node: ex.Operation) -> Key:
        name, first = node.name, node.operands[0]
        if name == ops.ITERATE or name == ops.AWAIT:
            return self._element(first)
        if name == ops.INDEX and self._is_slice(node):
            start, _, stop = node.detail.partition(":")
            if stop:
                indexes = range(int(start or 0), int(stop))
                return self.tuple_of([self.item(self.lower(first), str(i)) for i in indexes])
            return self.sequence(self._element(first))
        if name == ops.INDEX or name == ops.UNPACK:
            return self.item(self.lower(first), _key(node.detail))
        if name == ops.ENTER:
            return self._invoke(first, "__enter__")
        if name == ops.INSTANCE:
            return self.add(Op.INSTANCE_OF, self.lower(first))
        if name != ops.BINARY and name != ops.UPDATE:
            return EMPTY
        method = f"__{ops.METHODS.get(node.detail, '')}__"
        results = [self._invoke(first, method, node.operands[1])]
        if name == ops.UPDATE or (
            node.detail == "*" and type(self.unit.expressions[first]) is ex.Builtin
        ):
            results.append(self.lower(first))
        if node.detail == "+":
            results.append(self.sequence(self.union([self._element(o) for o in node.operands])))
        return self.union(results)

    def _is_slice(self, node: ex.Operation) -> bool:
        key = self.unit.expressions[node.operands[-1]]
        return len(node.operands) > 1 and type(key) is ex.Builtin and key.name == "slice"

    def _element(self, iterable: ex.Ref) -> Key:
        return self.item(self.lower(iterable), Name.ITERATED)

    def _invoke(self, receiver: ex.Ref, method: str, *arguments: ex.Ref) -> Key:
        if not (holder := self.lower(receiver)):
            return EMPTY
        given = [self.lower(each) for each in arguments]
        return self.apply(self.member(holder, method), given, (), holder)

    def call(self, call: ex.Call) -> Key:
        if ex.SPREAD not in call.labels:
            return super().call(call)
        arguments, labels = list(call.arguments), list(call.labels)
        for index, ref in enumerate(call.arguments):
            if (
                labels[index] == ex.SPREAD
                and type(node := self.unit.expressions[ref]) is ex.Operation
            ):
                arguments[index], labels[index] = node.operands[0], UNPACKED
        return super().call(ex.Call(call.callee, tuple(arguments), tuple(labels)))

    def assign(self, target: ex.Ref, value: ex.Ref) -> None:
        node = self.unit.expressions[target]
        if type(node) is not ex.Operation:
            super().assign(target, value)
        elif item := self.lower(value):
            container = node.operands[0]
            self.set_item(self.lower(container), item, _key(node.detail))
            if node.name == ops.INDEX:
                self._invoke(container, "__setitem__", ex.NOTHING, value)

    # The library

    def library_effects(self, call: ex.Call, callee: Value) -> None:
        node, arguments = self.unit.expressions[call.callee], call.arguments
        name = self._library_name(call, callee)
        if type(node) is ex.Member and (node.name in _ADD_AN_ITEM or node.name in _ADD_ITEMS):
            if name or not isinstance(callee, Function):
                self._store(node, call)
        elif name == "partial" or name == "map":
            given = [(self.lower if name == "partial" else self._element)(a) for a in arguments[1:]]
            self.apply(self.lower(arguments[0]), given, call.labels[1:])
        elif name == "setattr" and len(arguments) == 3:
            for each in possible_names(self.evaluator, self.unit, arguments[1]):
                if "*" not in each:
                    holder, value = self.lower(arguments[0]), self.lower(arguments[2])
                    self.add(Op.SET_MEMBER, holder, value, name=each)
        elif not name and (cls := class_symbol(callee)):
            self._fill_record(cls, call)
        elif name and "key" in call.labels:
            key = self.lower(arguments[call.labels.index("key")])
            self.apply(key, [self._element(arguments[0])])

    def _library_name(self, call: ex.Call, callee: Value) -> str:
        """Like `_outside_name`, but know what `functools.wraps(f)` returns."""
        node = origin(self.evaluator, self.unit, call.callee)
        if type(node) is ex.Call:
            maker = origin(self.evaluator, self.unit, node.callee)
            if self._outside_name(maker, self.value(node.callee)) == _WRAPS:
                return "functools.update_wrapper"
        return self._outside_name(node, callee)

    def _outside_name(self, node: ex.Expression, callee: Value) -> str:
        """The bare name of what a stub declares, or the qualified name of anything else outside."""
        symbol = callee.head if isinstance(callee, Function) else class_symbol(callee)
        if symbol is not None:
            name = symbol.declaration.name if symbol.unit.standard else ""
            if symbol.unit.installed and not symbol.declaration.owner:
                return f"{dotted_name(symbol.unit.path)}.{name}".removeprefix("builtins.")
            return name
        if callee is EXTERNAL and type(node) is ex.Import:
            return f"{node.module}.{node.name}"
        return callee.head if type(callee) is External else ""

    def _fill_record(self, cls: Symbol, call: ex.Call) -> None:
        """A class with no constructor, such as a dataclass, keeps its arguments in its fields."""
        if self.evaluator.calls.constructors(cls) or not any(
            [self.lower(a) for a in call.arguments]
        ):
            return
        fields: dict[str, Symbol] = {}
        for ancestor in reversed(self.evaluator.hierarchy.mro(cls).by_symbol):
            for name in self.evaluator.files.member_names(ancestor):
                field = self.evaluator.files.declared(ancestor, name)
                if field and _is_annotated_field(field):
                    fields[name] = field
        names = iter(fields)
        for label, value in zip(call.labels or repeat(""), call.arguments, strict=False):
            if label == ex.SPREAD:
                names = iter(())
            elif (field := fields.get(label or next(names, ""))) and self.takes_values(field):
                self.send(self.owner(field), Name.VALUE, self.lower(value))

    def _store(self, method: ex.Member, call: ex.Call) -> None:
        last = call.arguments[-1]
        if not self.lower(last) or not (container := self.lower(method.receiver)):
            return
        if method.name in _ADD_AN_ITEM:
            key = self._constant_key(call) if method.name == "setdefault" else Name.ANY_KEY
            self.set_item(container, self.lower(last), key)
        elif call.labels and call.labels[-1] != ex.SPREAD:
            for label, argument in zip(call.labels, call.arguments, strict=True):
                self.set_item(container, self.lower(argument) if label else EMPTY, label)
        else:
            self.set_item(container, self.item(self.lower(last)))

    def _constant_key(self, call: ex.Call) -> str:
        return _key(constant_text(self.unit, call.arguments[0]) if call.arguments else "")

    def library_result(self, call: ex.Call, callee: Value) -> Key:
        node, name = self.unit.expressions[call.callee], self._library_name(call, callee)
        if type(node) is ex.Member and type(self.value(node.receiver)) is not Module:
            if isinstance(callee, Function) and not name:
                return EMPTY
            result = self._of_method(node, call)
            return self.union([result, EMPTY if name or not result else self.call(call)])
        return self._of_function(name, call) if name and call.arguments else EMPTY

    def _of_method(self, method: ex.Member, call: ex.Call) -> Key:
        name = method.name
        if name == "__new__" and call.arguments:
            return self.add(Op.INSTANCE_OF, self.lower(call.arguments[0]))
        if name not in _GIVE_AN_ITEM and name not in _VIEWS:
            return EMPTY
        container = self.lower(method.receiver)
        if name in _GIVE_AN_ITEM:
            # `router.get("/", response_model=Cart)` is no lookup with a default.
            if len(call.arguments) > 2 or not _LOOKUP_LABELS.issuperset(call.labels):
                return EMPTY
            defaults = [self.lower(each) for each in call.arguments[1:]]
            return self.union([self.item(container, self._constant_key(call)), *defaults])
        if name == "copy":
            return container
        keys = self.item(container, Name.ITERATED) if name != "values" else EMPTY
        values = self.item(container) if name != "keys" else EMPTY
        return self.sequence(self.tuple_of([keys, values]) if name == "items" else keys or values)

    def _of_function(self, name: str, call: ex.Call) -> Key:
        first, *others = call.arguments
        labels = call.labels or ("",) * len(call.arguments)
        positional = [a for a, label in zip(call.arguments, labels, strict=True) if not label]
        if name == "getattr" and others:
            names = possible_names(self.evaluator, self.unit, others[0])
            found = [self._attribute(first, each) for each in names]
            return self.union(found + [self.lower(each) for each in others[1:]])
        if name == "partial":
            return self.partial(self.lower(first), max(len(positional) - 1, 0))
        if name == "dict" and not positional:
            items = [self.lower(each) for each in call.arguments]
            pairs = list(zip(labels, items, strict=True))
            named = self.frozen(atoms.MAPPING, [each for each in pairs if each[0] != ex.SPREAD])
            return self.union([named, *[item for label, item in pairs if label == ex.SPREAD]])
        if name == "property":
            functions = dict(zip(("fget", "fset"), positional, strict=False))
            functions.update(zip(labels, call.arguments, strict=True))
            accessors = [(Name.GET, functions.get("fget", 0)), (Name.SET, functions.get("fset", 0))]
            return self.union([self.add(Op.ACCESSOR, self.lower(f), name=n) for n, f in accessors])
        if name in _SAME_VALUE:
            return self.lower(first)
        if name in _SAME_ITEMS:
            sources = positional[1:] if name == "filter" else positional
            return self.sequence(self.union([self._element(each) for each in sources]))
        if name in _ONE_ITEM:
            return self._element(first)
        if name == "enumerate":
            return self.sequence(self.tuple_of([EMPTY, self._element(first)]))
        if name == "zip":
            return self.sequence(self.tuple_of([self._element(each) for each in positional]))
        if name == "map":
            return self.sequence(self.apply(self.lower(first), [self._element(a) for a in others]))
        return EMPTY

    def _attribute(self, holder: ex.Ref, pattern: str) -> Key:
        module = self.value(holder)
        if type(module) is not Module:
            return self.member(self.lower(holder), pattern)
        prefix, star, suffix = pattern.partition("*")
        names = [pattern]
        if star:
            paths = self.evaluator.rules.module_files(module)
            files = self.evaluator.files
            names = [n for path in paths for n in files.member_names(files.unit(path).symbol(0))]
        matching = [each for each in names if each.startswith(prefix) and each.endswith(suffix)]
        return self.union([self.of_name(self.evaluator.members.get(module, n)) for n in matching])

    # Members

    def member_site(self, site: Site, node: ex.Member) -> None:
        evaluator, name = self.evaluator, node.name
        receiver = evaluator.concrete(self.unit, node.receiver)
        known: list[int] = []
        if receiver is not UNKNOWN:
            if not self._may_be_missed(name, receiver):
                return
            known = target_ids(denoted(evaluator, self.unit, site.expression) or [])
        if not (holder := self.lower(node.receiver)):
            return
        if SPECIAL.has(name):
            method = SPECIAL.name(name)
            tried = (method, FALLBACKS[method]) if method in FALLBACKS else (method,)
            self.add_site(site, holder, tuple([f"__{each}__" for each in tried]), known)
            if later := LATER.get(method, "next" if method == "iter" else ""):
                self.add_site(site, holder, (f"__{later}__",), known)
        elif name[0] != "[" or SETTER.has(name):
            names = (name, SETTER.name(name)) if SETTER.has(name) else (name,)
            self.add_site(site, holder, names, known)

    def _may_be_missed(self, name: str, receiver: Value) -> bool:
        """Whether a receiver is partly unknown, lacks the member, or has a descriptor for it."""
        if type(receiver) is Union or receiver is NULL:
            return receiver is NULL or self.is_unsettled(receiver)
        instance = (
            self.evaluator.generics.concrete(receiver.parts[0])
            if type(receiver) is Class
            else receiver
        )
        if type(instance) is not Instance or instance.head.unit.standard or SPECIAL.has(name):
            return self.is_unsettled(receiver)
        members, name = self.evaluator.members, name.removeprefix(SETTER.prefix)
        member = members.inherited((instance.head, name, 0))
        if member is None:
            return self.is_unsettled(members.get(receiver, name))
        if type(member) is not Alias or MAY_BE_DESCRIPTOR not in member.head.declaration.modifiers:
            return False
        held = self.evaluator.generics.concrete(member)
        is_own = type(held) is Instance and not held.head.unit.standard
        return isinstance(members.find(held, "__get__"), Function) if is_own else held is UNKNOWN

    def variable_kind(self, variable: Symbol) -> int:
        is_own = ON_INSTANCE in variable.declaration.modifiers or _is_annotated_field(variable)
        return atoms.FIELD if is_own else atoms.ATTRIBUTE

    def special_members(self, cls: Symbol, members: dict[str, tuple[Atom, ...]]) -> None:
        files = self.evaluator.files
        for name, found in list(members.items()):
            if name in _SPECIAL_METHODS:
                members[_SPECIAL_METHODS[name]] = found
            elif found and found[0] & atoms.KIND == atoms.PROPERTY:
                getter = files.declared(cls, name)
                if getter and (setter := files.declared(getter, SETTER.prefix)):
                    members[Name.SETTER + name] = (self.owner(setter) | atoms.METHOD,)
        if "__getitem__" in members:
            results = [each & atoms.OWNER | atoms.PROPERTY for each in members["__getitem__"]]
            members[Name.INDEXED] = tuple(results)
        if "__iter__" in members or "__next__" in members:
            elements = self.part_of(self.owner(cls), -1)
            members[Name.ITERATED] = (elements | atoms.TYPED_FIELD,)
            for method in members.get("__iter__", ()):
                iterator = self.slot(method & atoms.OWNER, Name.VALUE)
                self.send(elements, Name.VALUE, self.item(iterator, Name.ITERATED))
            for method in members.get("__next__", ()):
                self.send(elements, Name.VALUE, self.slot(method & atoms.OWNER, Name.VALUE))


def _key(written: str) -> str:
    return written if written and written[0] not in "-[" else Name.ANY_KEY


def _is_annotated_field(symbol: Symbol) -> bool:
    return symbol.declaration.kind == Kind.FIELD and not symbol.declaration.flags & Flag.INFERRED
