"""The text of the answers that both the command line and the MCP server give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from brevi.ignore.api import Checked, Hiding


def check_lines(checked: Checked) -> Iterator[str]:
    unsafe = {(each.file, each.line) for each in checked.unsafe}
    for each in checked.unsafe:
        yield f"unsafe   {each.pattern} at {each.file}:{each.line} can expose ignored files"
    yield from hiding_lines(checked.hiding)
    is_undone = False
    for gap in checked.missing:
        if not (by := gap.undone_by):
            yield f"missing  {gap.pattern}  ({gap.reason}): {gap.example} is not ignored"
        elif (by.file, by.line) not in unsafe:
            is_undone = True
            yield f"undone   {gap.pattern}  ({gap.reason}) by {by.pattern} at {by.file}:{by.line}"
    yield from waived_lines(checked.waived)
    if checked.unsafe or checked.hiding:
        yield "`brevi ignore apply` repairs the block."
    elif any(not gap.undone_by for gap in checked.missing):
        yield "`brevi ignore apply` adds what is missing."
    if is_undone:
        yield "If a negation is meant, list its path in `keep` under [ignore] in brevi.toml."
    if checked.passed:
        yield "Nothing is missing."


def hiding_lines(rules: Iterable[Hiding]) -> Iterator[str]:
    for rule in rules:
        first, *others = rule.paths
        more = f" and {len(others):,} more (--json)" if others else ""
        yield f"hidden  {first}{more} by {rule.pattern} at {rule.file}:{rule.line}"


def waived_lines(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        yield f"waived  {path} looks like a secret, but the project's `keep` setting allows it"
