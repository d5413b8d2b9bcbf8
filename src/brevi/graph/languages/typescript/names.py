"""How TypeScript's namespaces, and its members without a name, are spelt in the facts."""

from typing import Final

TYPE: Final = ":"
"""Ends the name of a type, which may be a value's name too."""

STATIC: Final = "."
"""Starts the name of a static member."""

WHOLE: Final = "="
"""What `module.exports =` or `export =` gives, and what `require` asks for."""

CALL: Final = "()"
NEW: Final = "new()"
INDEX: Final = "[index]"
THIS: Final = "[this]"
"""The member of a function type that holds the type of its `this` parameter."""

GLOBAL: Final = "typescript global "
"""Starts the key under which a file provides an ambient global."""

AMBIENT: Final = "typescript module "
"""Starts the key under which a file provides a `declare module`."""
