"""Defines the summary of a file, which is all that flow knows of it, and what a file publishes.

    def spin(part):      a Signature for `spin`
        part.turn()      1 SLOT(spin, "0")   2 MEMBER(1, "turn"), and a FlowSite that calls 2
    spin(Stone())        3 ATOMS(spin)   4 ATOMS(a Stone)   5 CALL(3, EMPTY, 4)

A term's key is a hash of its content. So the summaries of a file's sections merge by a union.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, TypeAlias

import msgspec
from msgspec import Struct

from brevi.graph.flow.atoms import Atom, Owner

Key: TypeAlias = int
EMPTY: Final[Key] = 0
"""The key of the term that holds nothing."""


class Op:
    """The kinds of term. Each comment lists the operands, which are keys unless it says so."""

    ATOMS: Final = 0  # the atoms themselves
    SLOT: Final = 1  # an owner; gives its slot `name`
    LOCAL: Final = 2  # none; gives what ASSIGN adds under `name`, which breaks a cycle of terms
    UNION: Final = 3  # any number
    MEMBER: Final = 4  # a receiver; `name` may be a pattern with one `*`
    ITEM: Final = 5  # a container; `name` is a constant key, ANY_KEY or ITERATED
    CALL: Final = 6  # the callee, its receiver, and the arguments, which `labels` names
    PARTIAL: Final = 7  # a callee; `labels` has one entry for each argument that it is given
    CLASS_OF: Final = 8  # an instance
    INSTANCE_OF: Final = 9  # a class
    NO_CLASS: Final = 10  # a callee, in a language where only `new` can create an instance
    ACCESSOR: Final = 11  # a function; makes it a property's getter or setter, as `name` says
    # The terms below give nothing.
    SEND: Final = 12  # an owner and a value, for the owner's slot `name`
    ASSIGN: Final = 13  # a LOCAL and a value
    SET_MEMBER: Final = 14  # a receiver and a value
    SET_ITEM: Final = 15  # a container and a value; `name` is a constant key, ANY_KEY or ITERATED


class Name:
    """The slots and members that mean something to the solver. A parameter's slot is its index."""

    VALUE: Final = ""
    """The slot of a function's result, or of a variable's value."""
    OWN: Final = "[own]"
    """The slot of what instances have been assigned in place of their class's variable."""
    THIS: Final = "[this]"
    """The slot of the receiver of a function that has `takes_this`."""
    PARENTS: Final = "[parents]"
    """The slot of what an object inherits from at run time, or of what `**kwargs` was given."""
    ANY_KEY: Final = "[any]"
    """The slot of the items whose key is not known. Reading this key gives every item."""
    EVERY_ITEM: Final = "[every]"
    ITERATED: Final = "[iterated]"
    """What a loop takes: a sequence's items, a mapping's keys, or an instance's member."""
    INDEXED: Final = "[indexed]"
    """The member that indexing an instance gives."""
    CALL: Final = "[call]"
    CONSTRUCTOR: Final = "[new]"
    MISSING: Final = "[missing]"
    """The method that supplies the members that no class declares."""
    GET: Final = "[get]"
    """The method of a descriptor that gives the value of the attribute that holds it."""
    SET: Final = "[set]"
    SETTER: Final = "[setter]"
    """This prefix and a property's name make the key of its setter."""


UNPACKED: Final = "**"
"""The label of an argument that is a container, whose items are passed by position or by name."""

RECEIVER: Final = -1
"""In `Signature.returns`, this stands for the receiver."""


class Record(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    pass


class Term(Record, frozen=True):
    op: int
    operands: tuple[int, ...]
    name: str = ""
    labels: tuple[str, ...] = ()


class Signature(Record, frozen=True, tag=0):
    """What a caller needs to know of a function."""

    symbol: int
    """The id of its symbol, or 0 if it has none."""
    name: str
    cls: Owner
    """The class that declares it, or 0."""
    parameters: tuple[str, ...]
    positional: int
    """How many of the parameters take an argument by position."""
    untyped: int
    """Has a bit for each parameter that takes what is passed."""
    returns: tuple[int, ...] = ()
    """The parameters that it returns as they are."""
    rest: Owner = 0
    """The sequence that takes the remaining positional arguments, if it is untyped."""
    keywords: Owner = 0
    takes_this: bool = False


class Shape(Record, frozen=True, tag=1):
    """What is known of a class or an object before anything flows."""

    symbol: int
    """The id of the symbol at which creating an instance ends."""
    ancestors: tuple[Owner, ...]
    """The project's classes in its MRO, itself first."""
    members: dict[str, tuple[Atom, ...]]
    has_unseen_base: bool = False
    is_object: bool = False
    """Whether it is a single object, which may gain members and `Name.PARENTS` at run time."""
    static_prefix: str = ""


class FlowSite(Record, frozen=True):
    """A place that resolution left unsettled.

    With no `members`, it calls what `term` gives. Otherwise it uses the first of those members that
    each receiver in `term` has.
    """

    term: Key
    line: int
    column: int
    width: int
    """The length of the name that is written there, in bytes."""
    role: int
    source: int
    members: tuple[str, ...] = ()
    known: tuple[int, ...] = ()
    """The ids of the targets that resolution has found there."""


class Summary(Struct, array_like=True, gc=False):
    is_test: bool
    terms: dict[Key, Term] = {}
    """Each comes after its operands."""
    records: dict[Owner, Signature | Shape] = {}
    sites: list[FlowSite] = []


def merge(summaries: Sequence[Summary]) -> Summary | None:
    if not summaries:
        return None
    merged = Summary(summaries[0].is_test)
    for summary in summaries:
        merged.terms.update(summary.terms)
        merged.records.update(summary.records)
        merged.sites += summary.sites
    return merged


Arrivals: TypeAlias = list[tuple[int, list[Atom]]]
"""Rounds in order, each with the sorted atoms that first arrived in it."""


class Part:
    """The parts of a publication, as bits. With them, a reader of one part can skip most rows."""

    RECORD: Final = 1
    HEIRS: Final = 2
    VALUE: Final = 4
    OTHER_SLOTS: Final = 8


def part_of_slot(name: str) -> int:
    return Part.VALUE if name == Name.VALUE else Part.OTHER_SLOTS


class Publication(Struct, array_like=True, omit_defaults=True, gc=False):
    """What one file says of one owner."""

    slots: dict[str, Arrivals] = {}
    record: Signature | Shape | None = None
    heirs: list[Owner] = []
    """The file's classes that descend from the owner."""

    def parts(self) -> int:
        declared = (Part.RECORD if self.record else 0) | (Part.HEIRS if self.heirs else 0)
        return declared + sum(set(map(part_of_slot, self.slots)))


encode: Final = msgspec.msgpack.Encoder().encode
decode_summary: Final = msgspec.msgpack.Decoder(Summary).decode
decode_publication: Final = msgspec.msgpack.Decoder(Publication).decode
