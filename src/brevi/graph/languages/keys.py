"""Keys for the member tables of languages that have more than one namespace.

A declaration keeps all its members in one table. A Java class may have a field, a method and a
nested type that are all called `size`, so each kind of name is stored under a different key:

    METHOD = Namespace(suffix="()")
    METHOD.key("size")  # "size()"
"""

from __future__ import annotations


class Namespace:
    """One kind of name. Its prefix or suffix must be something that no identifier has."""

    def __init__(self, prefix: str = "", suffix: str = "") -> None:
        self.prefix = prefix
        self.suffix = suffix

    def key(self, name: str) -> str:
        return f"{self.prefix}{name}{self.suffix}"

    def has(self, key: str) -> bool:
        return key.startswith(self.prefix) and key.endswith(self.suffix)

    def name(self, key: str) -> str:
        """The name inside a key. A key of another namespace is returned unchanged."""
        return key.removeprefix(self.prefix).removesuffix(self.suffix)
