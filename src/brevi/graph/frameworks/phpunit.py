"""The assertions of a value's class, in PHPUnit and the assertion libraries."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from brevi.graph.expressions import NamedType
from brevi.graph.frameworks.base import Framework, Marker
from brevi.graph.languages.php.expressions import narrow

if TYPE_CHECKING:
    from brevi.graph.languages.php.extract import Php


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


FRAMEWORK: Final = PhpUnit
