"""Marks that lowering leaves for the rules. No Python name collides with those among members."""

from typing import Final

from brevi.graph.facts import Flag

MAY_BE_DESCRIPTOR: Final = Flag.STATIC
"""The flag of a field that the class's own body annotates or gives the result of a call."""

ALL: Final = "[all]"
"""Set when the module has a literal `__all__`; followed by a name, that the name is in it."""
