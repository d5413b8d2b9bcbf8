"""Which fixtures a pytest test asks for."""

from __future__ import annotations

import re
from typing import Final

_LISTED: Final = re.compile(r"""(?<=["', ])\w+(?=["', ])""")
_PARAMETER: Final = re.compile(r"[(,]\s*(?!(?:self|cls)\b)(\w+)\b(?!\s*(?::[^,=]*)?=)")


def requested(heading: str, signature: str) -> list[str]:
    """Return a function's parameters, less those that its decorators fill."""
    if re.search(r"@[\w.]*\b(?:given|expand)\b", heading):
        return []
    names = _PARAMETER.findall(re.sub(r"\[[^][]*\]", "", signature.rpartition(")")[0]))
    return names[len(re.findall(r"@[\w.]*\bpatch\b", heading)) :]


def parametrized(text: str) -> set[str]:
    """Return the parameters that a file's lists of cases fill."""
    return set(_marked(text, "parametrize"))


def used_by_marks(text: str) -> list[str]:
    """Return the fixtures that a file's marks ask for."""
    return _marked(text, "usefixtures")


def _marked(text: str, marker: str) -> list[str]:
    return _LISTED.findall("(".join(re.findall(rf"\b{marker}\(([^)]{{0,300}})", text)))
