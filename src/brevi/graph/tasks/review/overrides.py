"""Finds the overrides that no longer match, and the classes that now lack a required member."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.conventions.checking import checking_of
from brevi.graph.edges import EdgeKind
from brevi.graph.facts import Flag, Kind, Passing
from brevi.graph.queries.index import Link, Node
from brevi.graph.tasks.review.findings import Findings
from brevi.graph.tasks.review.symbols import ADDED, REMOVED, SIGNATURE, Change, Counterparts
from brevi.graph.tasks.review.versions import INHERITING, Version, Versions
from brevi.graph.uses import Role

_SAYS_OVERRIDE: Final = re.compile(r"@[Oo]verride\b|\boverride\b")
_SAYS_ABSTRACT: Final = re.compile(r"^[^(]*\babstract ")
_MAY_BE_INCOMPLETE: Final = re.compile(r"\b(?:abstract|sealed|declare|expect|trait|by) ")
_MAY_GAIN_MEMBERS: Final = re.compile(r"\b(?:partial|enum) |@(?:Delegate|Getter|Data|Value)\b")
_MARKER_BASES: Final = re.compile(r"[ (.](?:ABC|Generic|Protocol|Serializable|object)\b")
_ENFORCES_ABSTRACT: Final = re.compile(r"\b(?:ABC|ABCMeta|Protocol)\b")
_HAS_BODY: Final = re.compile(r"\)[^;]*(?:\{|=)|=>.*;")
_ASSERTS_TYPE: Final = re.compile(r"(?:^|var )\s*_ [\w.]+ = ")
"""Go's `var _ Reader = &File{}`."""
_STRUCTURAL: Final = "structural"


class OverrideCheck:
    def __init__(self, versions: Versions, now: Counterparts, findings: Findings) -> None:
        self._before, self._after = versions.before, versions.after
        self._versions, self._now, self._add = versions, now, findings.add

    def run(self, changes: list[Change]) -> None:
        for change in changes:
            if change.old and change.kind in (REMOVED, SIGNATURE):
                self._check_overrides(change.old, change.new)
            if change.new and change.kind in (ADDED, SIGNATURE) and not change.new.is_module:
                was_required = change.old and _is_required(self._before, change.old)
                if not was_required and _is_required(self._after, change.new):
                    self._check_implementations(change.new, change.new.parent or 0)

    # Overrides

    def _check_overrides(self, old: Node, new: Node | None) -> None:
        """Check the methods that overrode a changed one, and those that it overrode."""
        before = self._before.graph
        for link in before.links_to(old.id, [EdgeKind.OVERRIDES]):
            self._check_override(link, before.node(link.source), old)
        for link in before.overridden_by(old.id):
            base = before.node(link.target)
            if new:
                self._check_override(link, old, base)
            elif (required := self._now.of(base)) and _is_required(self._after, required):
                self._check_implementations(required, self._before.owner(old))

    def _check_override(self, link: Link, old: Node, old_base: Node) -> None:
        after = self._after.graph
        method, base = self._now.of(old), self._now.of(old_base)
        if method is None or self._after.problems(old_base.path):
            return
        checking = checking_of(method.path)
        is_declared = bool(_SAYS_OVERRIDE.search(self._after.heading(method)))
        fate = f"no longer matches `{base.signature}`" if base else "overrides nothing now"
        if not after.overridden_by(method.id):
            if not (base or is_declared) or after.outside_bases(method.id):
                return
            is_sure = checking.checks_types and (is_declared or self._leaves_gap(method, base))
        elif base and _fits(self._before, old, old_base) and not _fits(self._after, method, base):
            # A dynamic language fails only when a call passes an optional argument.
            is_needed = checking.checks_types or not _fits(self._after, method, base, at_least=True)
            is_sure = checking.counts_arguments and is_needed
        else:
            return
        if link.evidence == _STRUCTURAL:
            is_sure = self._is_asserted(self._before.owner(old), old_base.parent or 0)
        self._add(method.path, method.line, f"`{method.label}` {fate}", is_sure=is_sure)

    def _leaves_gap(self, method: Node, base: Node | None) -> bool:
        """Whether a method's class must implement `base`, and now does not."""
        after = self._after
        family = after.ancestors(after.graph.node(method.parent or 0))
        if not (base and _is_required(after, base) and self._must_be_complete(family[0])):
            return False
        is_bound = any(each.id == base.parent for each in family)
        return is_bound and self._is_closed(family) and not self._implements(family, base)

    def _is_asserted(self, cls: int, interface: int) -> bool:
        """Whether a declaration says that a type must match an interface."""
        graph, references = self._after.graph, self._after.references
        places = [{(e.path, e.line) for e in references.to([each])} for each in (cls, interface)]
        return any(_ASSERTS_TYPE.search(graph.line(*place)) for place in places[0] & places[1])

    # Required members

    def _check_implementations(self, required: Node, root: int) -> None:
        """Check that `root` and its subtypes have a member that their interface now requires."""
        before, after = self._before, self._after
        interface = after.graph.node(required.parent or 0)
        problem = f"`{required.label}` is not implemented"
        if after.declaration(interface).flags & Flag.STRUCTURAL:
            self._versions.resolve_types_with(before.graph.members(interface))
            now = {link.source for link in after.graph.links_to(interface.id, INHERITING)}
            for link in before.graph.links_to(interface.id, INHERITING):
                cls = self._now.of(before.graph.node(link.source))
                is_lost = cls and cls.id not in now and root in (cls.id, interface.id)
                if cls and is_lost and cls.kind != Kind.INTERFACE:
                    is_sure = self._is_asserted(cls.id, interface.id)
                    self._add(cls.path, cls.line, problem, is_sure=is_sure)
            return
        for top in after.graph.nodes("symbols.id = ?", root):
            for cls in after.descendants(top):
                family = after.ancestors(cls)
                is_bound = interface in family[1:] and self._must_be_complete(cls)
                if is_bound and not self._implements(family, required):
                    is_sure = self._is_closed(family) and self._is_enforced(family)
                    self._add(cls.path, cls.line, problem, is_sure=is_sure)

    def _must_be_complete(self, cls: Node) -> bool:
        if cls.kind == Kind.INTERFACE or _MAY_BE_INCOMPLETE.search(self._after.heading(cls)):
            return False
        return checking_of(cls.path).declares_abstract_classes or self._is_created(cls)

    def _is_created(self, cls: Node) -> bool:
        ids = [cls.id, *(each.id for each in self._after.graph.constructors(cls))]
        uses = self._after.references.to(ids)
        return any(use.role == Role.CALL and use.name == cls.name for use in uses)

    def _implements(self, family: list[Node], required: Node) -> bool:
        after, names = self._after, {each.name for each in family}
        links = after.graph.links_to(required.id, [EdgeKind.OVERRIDES])
        overrides = [after.graph.node(link.source) for link in links]
        if any(_is_in(names, each) and not _is_required(after, each) for each in overrides):
            return True
        # Members are matched by name too, since a type may be declared in several places.
        namesakes = after.graph.nodes("name = ?", required.name)
        by_name = not checking_of(required.path).checks_types
        if any(
            by_name or each.kind != required.kind or _fits(after, each, required)
            for each in namesakes
            if _is_in(names, each) and not _is_required(after, each)
        ):
            return True
        # The language may write a member itself, such as a record's accessor.
        return any(
            each.name == required.name and not each.id
            for cls in family
            for each in after.facts(cls.path).declarations
            if after.facts(cls.path).declarations[each.owner].id == cls.id
        )

    def _is_closed(self, family: list[Node]) -> bool:
        """Whether every member of these types is known."""
        after = self._after
        for cls in family:
            heading = after.heading(cls)
            known = after.graph.links_from(cls, INHERITING) + _MARKER_BASES.findall(heading)
            has_library_base = len(after.declaration(cls).bases) > len(known)
            if has_library_base or _MAY_GAIN_MEMBERS.search(heading) or after.problems(cls.path):
                return False
        return True

    def _is_enforced(self, family: list[Node]) -> bool:
        """Python's `abstractmethod` has no effect outside an ABC."""
        if family[0].language != "python":
            return checking_of(family[0].path).declares_abstract_classes
        return any(_ENFORCES_ABSTRACT.search(each.signature) for each in family)


def _is_in(types: set[str], member: Node) -> bool:
    return not types.isdisjoint(re.findall(r"[\w$]+", member.qualified)[:-1])


def _is_required(version: Version, member: Node) -> bool:
    """Whether a type declares a member and leaves it for others to implement."""
    owner = version.graph.node(member.parent) if member.parent else member
    if owner.kind not in Kind.CLASSES or member.kind in Kind.CLASSES:
        return False
    flags = version.declaration(member).flags
    if flags & Flag.ABSTRACT or _SAYS_ABSTRACT.match(member.signature):
        return True
    if owner.kind != Kind.INTERFACE or flags & (Flag.OPTIONAL | Flag.STATIC):
        return False
    if member.kind == Kind.FIELD:
        return checking_of(member.path).interfaces_require_fields
    is_signature = flags & Flag.OVERLOAD or not _HAS_BODY.search(version.code(member))
    return member.kind == Kind.METHOD and member.language != "python" and bool(is_signature)


def _fits(version: Version, method: Node, base: Node, *, at_least: bool = False) -> bool:
    """Whether a method can take all the arguments that a call of its base may, or must, pass."""
    own, wanted = version.declaration(method).parameters, version.declaration(base).parameters
    if any(each.passing in (Passing.REST, Passing.KEYWORD_REST) for each in (*own, *wanted)):
        return True
    wanted = tuple(each for each in wanted if not (at_least and each.optional))
    required = sum(not each.optional for each in own)
    may_ignore = checking_of(method.path).override_may_take_fewer
    return required <= len(wanted) and (may_ignore or len(own) >= len(wanted))
