"""Entries of a module's or a class's members that no Python name can collide with."""

from typing import Final

ALL: Final = "[all]"
"""Set when the module has a literal `__all__`; followed by a name, that the name is in it."""

FIXTURE: Final = "[fixture]"
"""Followed by the name that a pytest fixture is asked for by."""

PLUGINS: Final = "[plugins]"
"""The modules that `pytest_plugins` lists."""
