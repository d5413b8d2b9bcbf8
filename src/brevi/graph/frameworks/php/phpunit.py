"""PHPUnit's tags that name a method, and the assertions of a value's class."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import Member, NamedType
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.php.expressions import narrow
from brevi.graph.languages.php.names import method_key
from brevi.graph.languages.php.types import doc_start
from brevi.graph.uses import Role

if TYPE_CHECKING:
    from brevi.graph.languages.php.extract import Php

_TAG: Final = re.compile(rb"@(?:dataProvider|depends) +(\w++)(?![\\:])")


def _test(php: Php, marker: Marker) -> None:
    if (start := doc_start(php, marker.node)) < 0:
        return
    lines = php.written[php.written.rfind(b"\n", 0, start) + 1 : marker.node.start_byte].split(
        b"\n"
    )
    for row, line in enumerate(lines, marker.node.start_point[0] - len(lines) + 1):
        if found := _TAG.search(line):
            method = php.ref(Member(php.this(), method_key(found[1].decode())))
            php.mention_at(Role.STRING, method, row, found.start(1))


def _assert_instance(php: Php, marker: Marker) -> None:
    """Narrow the value to the class, which may be the first argument or the second."""
    pair = marker.arguments[:2]
    classes = [each for each in pair if php.text(each.node).endswith("::class")]
    if len(pair) == 2 and len(classes) == 1:
        subject = pair[1] if classes[0] is pair[0] else pair[0]
        tested = php.ref(NamedType(classes[0].value))
        tested = php.if_from(marker.callee, "PHPUnit Webmozart Assert", tested, subject.value)
        php.flow.update(narrow(php, subject.node, subject.value, tested)[1])


class PhpUnit(Framework):
    calls: ClassVar = {"assertInstanceOf isInstanceOf": _assert_instance}
    declarations: ClassVar = {"test*": _test}


FRAMEWORK: Final = PhpUnit
