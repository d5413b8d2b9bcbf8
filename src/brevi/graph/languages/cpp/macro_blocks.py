"""Lowers a block under a macro to a function, which is how C++ test libraries declare tests.

TEST(Suite, Name)        the function Suite.Name
TEST_F(Fixture, Name)    the method Fixture.Name, which sees the fixture's members
TEST_CASE("adds")        the function adds
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from brevi.graph.expressions import NOTHING, FreeName
from brevi.graph.facts import Kind
from brevi.graph.languages.c import ops as c_ops
from brevi.graph.languages.cpp import namespaces, statements
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from tree_sitter import Node

    from brevi.graph.languages.cpp.extract import CppFile

_MACRO_ARGUMENT: Final = re.compile(r'"((?:[^"\\]|\\.)*)"|([\w:]+)')
_FIXTURE_FIRST: Final = re.compile(r".*(?:_F|_P|TYPED_TEST|_METHOD|_FIXTURE)")


def is_macro(file: CppFile, name: str) -> bool:
    return name.isupper() and name.isidentifier() and name != file.declarations[file.owner].name


def test_case(file: CppFile, node: Node, macro: Node, has_parameters: bool) -> None:
    body, called = node.child_by_field_name("body"), file.text(macro)
    if body is None:
        return
    written = file.written[macro.end_byte : body.start_byte].decode("utf-8", "replace")
    found = _MACRO_ARGUMENT.findall(written)
    words = [text or word for text, word in found] or [called]
    if called.startswith("BOOST_FIXTURE"):
        words = words[:2][::-1]
    has_fixture = len(words) > 1 and ("FIXTURE" in called or _FIXTURE_FIRST.fullmatch(called))
    has_suite = has_fixture or (len(words) > 1 and not found[0][0] and not found[1][0])
    name = (words[1] if has_suite else words[0]) or called
    kind = Kind.METHOD if has_fixture else Kind.FUNCTION
    index = file.documented(kind, macro, node, body.start_byte, name)
    if has_suite:
        file.declarations[index].qualified = f"{file.prefix}{words[0].replace('::', '.')}.{name}"
    place, scope, mark = file.enter(index), file.scope, file.open()
    file.mention(Role.READ, file.operation(c_ops.MACRO, file.ref(FreeName(called))), macro)
    if has_fixture:
        fixture = namespaces.qualified_name(file, words[0])
        file.enter_class(fixture, "derived")
        code, own = file.preprocessed.code, words[0].rpartition("::")[2].encode()
        pattern = re.compile(rb"\b%b\s*+[,)]" % re.escape(own))
        if at := pattern.search(code, macro.end_byte, body.start_byte):
            file.mention_at(
                Role.TYPE, fixture, file.line_at(at.start()), file.column_at(at.start())
            )
    if has_parameters:  # `BENCHMARK_F(Fixture, Name)(State& state)`
        statements.bind_parameters(file, node.child_by_field_name("declarator"))
    statements.function_body(file, [body], NOTHING)
    file.close(mark)
    file.scope = scope
    file.leave(place)
