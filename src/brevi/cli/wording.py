"""The phrases that answers share. Their readers pay by the token: a fact is said once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from brevi.graph.answers import ANY_EXTERNAL, Call, Problem, Status, Symbol, Unknowns

_SOURCE_WIDTH: Final = 120
_NAMES: Final = 5


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str], conjunction: str) -> str:
    """List the first few names: `a`, `b` or 3 others."""
    parts = [f"`{name}`" for name in names[:_NAMES]]
    if len(names) > _NAMES:
        parts.append(counted(len(names) - _NAMES, "other"))
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def clipped(source: str) -> str:
    return source if len(source) <= _SOURCE_WIDTH else source[: _SOURCE_WIDTH - 3] + "..."


def subject(symbols: Sequence[Symbol]) -> str:
    """Name what a question was about: `Cart.add (shop/cart.py:16)`."""
    lines = ", ".join(str(symbol.line) for symbol in symbols)
    return f"{symbols[0].name} ({symbols[0].file}:{lines})"


def candidate(symbol: Symbol) -> str:
    name = symbol.module if symbol.kind == "module" else f"{symbol.module}.{symbol.name}"
    return f"{symbol.file}:{symbol.line}  {symbol.kind} {name.lstrip('.')}"


def declaration(symbol: Symbol) -> str:
    header = clipped(symbol.signature) or f"{symbol.kind} {symbol.name}"
    return f"{header}  # {clipped(symbol.doc)}" if symbol.doc else header


def marks(call: Call) -> list[str]:
    """Say in what way this is not a plain, direct call."""
    found = [] if call.kind == "calls" else [call.kind]
    return [*found, f"via {call.via}"] if call.via else found


def call_line(call: Call, who: str) -> str:
    grounds = ", ".join(dict.fromkeys([*marks(call), call.evidence]))
    return f"{call.file}:{call.line}  {who}  [{grounds}]  {clipped(call.source)}"


def problem_line(problem: Problem) -> str:
    return f"{problem.file}{f':{problem.line}' if problem.line else ''}  {problem.message}"


def omission(omitted: int) -> Iterator[str]:
    if omitted:
        yield f"... and {omitted:,} more (--limit 0 shows all)"


def unknowns(missing: Unknowns, role: str) -> Iterator[str]:
    """Say what the answer may lack. `role` is what the unresolved calls may be or do."""
    if missing.deeper:
        yield "A greater --depth would find more."
    if missing.interfaces:
        named = [name for name in missing.interfaces if name != ANY_EXTERNAL]
        through = some(named, "or") if named else "an interface outside the project"
        yield f"It may also be called through {through}; such calls are not listed."
    if missing.unresolved:
        calls = (
            f"{counted(missing.unresolved, 'unresolved call')} named {some(missing.names, 'or')}"
        )
        yield f"{calls} may {role}" + (":" if missing.calls else " (--unresolved lists them).")
    for call in missing.calls:
        yield f"{call.file}:{call.line}  {call.caller}  [unresolved]  {clipped(call.source)}"
    if missing.calls:
        yield from omission(missing.unresolved - len(missing.calls))
    if missing.incomplete_files:
        yield f"{counted(missing.incomplete_files, 'file')} could not be fully read (brevi status)."


def totals(status: Status) -> Iterator[str]:
    languages = ", ".join(f"{number:,} {language}" for language, number in status.files.items())
    files = counted(sum(status.files.values()), "file")
    yield f"{files} ({languages}), {counted(status.symbols, 'symbol')}"
    yield "calls: " + ", ".join(f"{number:,} {outcome}" for outcome, number in status.calls.items())
