"""The member keys and modifiers that TypeScript's front end leaves for its rules."""

from typing import Final

from brevi.graph.facts import NEW_MEMBER, Modifier
from brevi.graph.languages.keys import Namespace

TYPE: Final = Namespace(suffix=":")
"""The names of types, which are separate from those of values."""
STATIC: Final = Namespace(prefix=".")
GLOBAL: Final = Namespace(prefix="typescript global ")
"""The ambient globals that a file provides."""
AMBIENT: Final = Namespace(prefix="typescript module ")
"""Each `declare module` that a file provides."""
SHARED: Final = Namespace(prefix="typescript shared ")
"""The globals that a browser's script provides."""
ADDED: Final = Namespace(prefix="typescript adds ")
"""The members of a file's ambient interfaces, which may add to those of a library."""
PLATFORM: Final = Namespace(prefix="typescript platform of ")
"""A file such as `src/pay.ios.ts` provides `src/pay`."""
REFERENCE: Final = Namespace(prefix="typescript reference ")
"""Each `/// <reference>` of a declaration file, such as `types node`, and "" if it has any."""
LISTENERS: Final = Namespace(prefix="<on>")
"""For flow: by an event's name, the listeners that an emitter keeps."""

WHOLE: Final = "="
"""What `module.exports =` or `export =` gives, and what `require` asks for."""
REQUIRED: Final = "[required]"
"""Asks for the module that `require` loads, which may not be the one that `import` does."""
CALL: Final = "()"
NEW: Final = NEW_MEMBER
INDEX: Final = "[index]"
THIS: Final = "[this]"
"""The member of a function type that holds the type of its `this` parameter."""

VALUES: Final = "<values>"
"""For flow: what an object may have under a key that is not known."""
UNTYPED: Final = "?"
"""The name of each parameter that flow may pass values to. No other parameter has a name."""
COMPUTED: Final = "[computed]"
"""The functions that are assigned under computed keys: a tuple of pairs of a key and a function."""

GETTER: Final = "[getter]"
"""The member of a property that holds the function of its descriptor."""
SETTER: Final = "[setter]"
"""The member of a getter that holds its setter."""

CLASSIC: Final = Modifier("classic")
"""Marks the module of a classic script. See `scripts.py`."""
LITERAL: Final = Modifier("literal")
"""Marks an object that is a literal, and not a type."""
EXPORTS: Final = Modifier("exports")
"""Marks the literal in `module.exports = { total }`, whose keys export what they name."""
HAS_COMPUTED: Final = Modifier("has computed")
"""Marks a declaration that has the member `COMPUTED`, so that no other is searched for it."""
COPIES: Final = Modifier("copies")
"""Marks a function that copies members to its first argument."""
INHERITS: Final = Modifier("inherits")
"""Marks a function that sets the prototype of its first argument."""
USES_THIS: Final = Modifier("uses this")
"""Marks a function whose `this` is whatever its caller gives."""
ASSERTS: Final = Modifier("asserts")
"""Marks a function whose result type is `asserts condition`."""
