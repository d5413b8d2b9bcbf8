"""Lowering a C file."""

from __future__ import annotations

from brevi.graph.facts import Facts
from brevi.graph.languages.c.dialect import DIALECT
from brevi.graph.languages.c.directives import Directives
from brevi.graph.languages.c.headers import is_cplusplus


def lower(path: str, source: bytes) -> Facts:
    if path.endswith(".h") and is_cplusplus(source):
        from importlib import import_module

        facts: Facts = import_module("brevi.graph.languages.cpp.extract").lower(path, source)
        return facts
    return C(path, source, DIALECT, cplusplus=False).module()


class C(Directives):
    language = "c"

    def module(self) -> Facts:
        self.directives()
        self.macro_bodies()
        return self.facts()
