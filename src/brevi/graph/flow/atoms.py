"""Defines an atom, which is one integer, so that sets of atoms are quick to store and to join.

    bits 8 and up   identify the *owner*: the function, class, variable or container
    bit 7           is set if test code declares the owner
    bits 3 to 6     are the kind
    bits 1 and 2    count the arguments that a function or a class has been given already
    bit 0           is set if test code passed the value in

Bits 7 and up are the owner's *key*. They are a hash of names, so they stay when lines move.
"""

from __future__ import annotations

from typing import Final, TypeAlias

Atom: TypeAlias = int
Owner: TypeAlias = int

FROM_TEST: Final = 1
BOUND: Final = 2
"""One argument that has been given. At `BOUND_BITS`, the positions of further ones are lost."""
BOUND_BITS: Final = 3 * BOUND
FROZEN: Final = BOUND
"""On a container, this bit says that it ignores what is stored in it."""
KIND: Final = 15 << 3
IN_TEST: Final = 1 << 7
OWNER: Final = -IN_TEST

# The kinds of value
INSTANCE: Final = 0 << 3
SUBINSTANCE: Final = 1 << 3
"""An instance of the class or of any subclass, such as `self`."""
CLASS: Final = 2 << 3
SUBCLASS: Final = 3 << 3
SUPER: Final = 4 << 3
"""Has the members that follow the class in the MRO of any of its subclasses."""
FUNCTION: Final = 5 << 3
OVERRIDE: Final = 6 << 3
"""A subclass's method that may run in place of the one that the receiver's class has."""
SEQUENCE: Final = 7 << 3
MAPPING: Final = 8 << 3
TOO_MANY: Final = 9 << 3
"""The one atom of this kind stands for all that a full slot has refused."""

INSTANCES: Final = (INSTANCE, SUBINSTANCE)
CLASSES: Final = (CLASS, SUBCLASS)
FUNCTIONS: Final = (FUNCTION, OVERRIDE)
CONTAINERS: Final = (SEQUENCE, MAPPING)
CLASS_OF: Final = {INSTANCE: CLASS, SUBINSTANCE: SUBCLASS}
INSTANCE_OF: Final = {CLASS: INSTANCE, SUBCLASS: SUBINSTANCE}

# The kinds of member. A class's variable may also hold a PROPERTY, and a METHOD as its setter.
METHOD: Final = 10 << 3
"""A function whose first parameter takes the instance that it is read from."""
PROPERTY: Final = 11 << 3
FIELD: Final = 12 << 3
"""A variable of each instance. It also holds what the ancestors assign under its name."""
ATTRIBUTE: Final = 13 << 3
"""A variable of the class. A function in it is a method, and an object may be a descriptor.

It is `BOUND` if it was found on an instance.
"""
TYPED_FIELD: Final = 14 << 3
"""A field with a stated type, which ignores what is stored in it."""
UNDECLARED: Final = 15 << 3
"""Stands for a member that no class declares. Its owner has a slot of the member's name."""


def owner_key(digest: int, *, in_test: bool) -> Owner:
    return (digest & (1 << 53) - 1) << 8 | (IN_TEST if in_test else 0)


def bound(atom: Atom, count: int) -> Atom:
    """Return a function or a class after it has been given more arguments."""
    return atom & ~BOUND_BITS | min((atom & BOUND_BITS) + count * BOUND, BOUND_BITS)
