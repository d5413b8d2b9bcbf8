"""The answers that the command line and the MCP server both give, in words."""

from __future__ import annotations

from collections.abc import Iterator

from brevi.ignore.api import Checked


def checked(checked: Checked) -> Iterator[str]:
    for gap in checked.missing:
        if by := gap.undone_by:
            yield f"undone   {gap.pattern}  ({gap.reason}) by {by.pattern} at {by.file}:{by.line}"
        else:
            yield f"missing  {gap.pattern}  ({gap.reason}): {gap.example} is not ignored"
    if any(not gap.undone_by for gap in checked.missing):
        yield "`brevi ignore apply` adds what is missing."
    if any(gap.undone_by for gap in checked.missing):
        yield "If a negation is meant, list its path in `keep` under [ignore] in brevi.toml."
    if checked.passed:
        yield "Nothing is missing."
