"""Renders the graph's answers as text. Readers pay by the token, so nothing is repeated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from brevi.errors import NotFoundError
from brevi.graph.answers import (
    ANY_EXTERNAL,
    AmbiguousSymbolError,
    Call,
    Calls,
    Definition,
    Impact,
    Matches,
    Outline,
    Problem,
    Route,
    Status,
    Symbol,
    Unknowns,
    UnknownSymbolError,
)

_SOURCE_WIDTH: Final = 120
_NAMES: Final = 5
_RELATIVES: Final = 10
_CANDIDATES: Final = 30


class Remedies(NamedTuple):
    """Hints on how to get what an answer leaves out. The CLI and the MCP server differ."""

    limit: str
    depth: str
    unresolved: str
    others: str
    """The hint for a list that a higher limit would not lengthen."""


FLAGS: Final = Remedies(
    "--limit 0 shows all", "--depth", "--unresolved lists them", "--json lists all"
)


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
    """Name the symbol that a query was about: `Cart.add (shop/cart.py:16)`."""
    lines = ", ".join(str(symbol.line) for symbol in symbols)
    return f"{symbols[0].name} ({symbols[0].file}:{lines})"


def candidate(symbol: Symbol) -> str:
    name = symbol.module if symbol.kind == "module" else f"{symbol.module}.{symbol.name}"
    return f"{symbol.file}:{symbol.line}  {symbol.kind} {name.lstrip('.')}"


def declaration(symbol: Symbol) -> str:
    header = clipped(symbol.signature) or f"{symbol.kind} {symbol.name}"
    return f"{header}  # {clipped(symbol.doc)}" if symbol.doc else header


def marks(call: Call) -> list[str]:
    """Return the labels that distinguish this use from a plain, direct call."""
    found = [] if call.kind == "calls" else [call.kind]
    return [*found, f"via {call.via}"] if call.via else found


def call_line(call: Call, who: str) -> str:
    grounds = ", ".join(dict.fromkeys([*marks(call), call.evidence]))
    return f"{call.file}:{call.line}  {who}  [{grounds}]  {clipped(call.source)}"


def problem_line(problem: Problem) -> str:
    return f"{problem.file}{f':{problem.line}' if problem.line else ''}  {problem.message}"


def omission(omitted: int, remedies: Remedies = FLAGS) -> Iterator[str]:
    if omitted:
        yield f"... and {omitted:,} more ({remedies.limit})"


def unknowns(missing: Unknowns, role: str, remedies: Remedies = FLAGS) -> Iterator[str]:
    """Say what the answer may be missing. `role` completes "3 unresolved calls may ..."."""
    if missing.deeper:
        yield f"A greater {remedies.depth} would find more."
    if missing.interfaces:
        named = [name for name in missing.interfaces if name != ANY_EXTERNAL]
        through = some(named, "or") if named else "an interface outside the project"
        yield f"It may also be called through {through}; such calls are not listed."
    if missing.unresolved:
        calls = (
            f"{counted(missing.unresolved, 'unresolved call')} named {some(missing.names, 'or')}"
        )
        yield f"{calls} may {role}" + (":" if missing.calls else f" ({remedies.unresolved}).")
    for call in missing.calls:
        yield f"{call.file}:{call.line}  {call.caller}  [unresolved]  {clipped(call.source)}"
    if missing.calls:
        yield from omission(missing.unresolved - len(missing.calls), remedies)
    if missing.incomplete_files:
        yield f"{counted(missing.incomplete_files, 'file')} could not be fully read (brevi status)."


def candidates(symbols: Sequence[Symbol], remedy: str) -> Iterator[str]:
    yield from map(candidate, symbols[:_CANDIDATES])
    if len(symbols) > _CANDIDATES:
        yield f"... and {len(symbols) - _CANDIDATES:,} more ({remedy})"


def not_found(error: NotFoundError, remedies: Remedies = FLAGS) -> Iterator[str]:
    """Say why the name did not match exactly one symbol, and suggest alternatives."""
    if isinstance(error, AmbiguousSymbolError):
        yield f"{error}; pick one by its path:line or its qualified name:"
        yield from candidates(error.candidates, remedies.others)
    elif isinstance(error, UnknownSymbolError) and error.suggestions:
        yield f"{error}; did you mean {some(error.suggestions, 'or')}?"
    else:
        yield str(error)


def totals(status: Status) -> Iterator[str]:
    languages = ", ".join(f"{number:,} {language}" for language, number in status.files.items())
    files = counted(sum(status.files.values()), "file")
    yield f"{files} ({languages}), {counted(status.symbols, 'symbol')}"
    yield "calls: " + ", ".join(f"{number:,} {outcome}" for outcome, number in status.calls.items())


def callers(answer: Calls, remedies: Remedies = FLAGS) -> Iterator[str]:
    total = counted(len(answer.calls) + answer.omitted, "caller")
    yield f"{subject(answer.symbols)}: {total}"
    for call in answer.calls:
        if call.depth > 1:
            yield call_line(call, f"{call.caller} -> {call.target}")
        elif len(answer.symbols) > 1:
            yield call_line(call, f"{call.caller} -> line {call.target_line}")
        else:
            yield call_line(call, call.caller)
    yield from omission(answer.omitted, remedies)
    yield from unknowns(answer.unknowns, "also be callers", remedies)


def callees(answer: Calls, remedies: Remedies = FLAGS) -> Iterator[str]:
    total = counted(len(answer.calls) + answer.omitted, "call")
    yield f"{subject(answer.symbols)}: {total} within the project"
    for call in answer.calls:
        caller = "" if call.caller == answer.symbols[0].name else f"{call.caller} "
        target = f"{call.target} ({call.target_file}:{call.target_line})"
        yield call_line(call, f"{caller}-> {target}")
    yield from omission(answer.omitted, remedies)
    yield from unknowns(answer.unknowns, "also lead into the project", remedies)


def impact(impact: Impact, remedies: Remedies = FLAGS) -> Iterator[str]:
    total = counted(len(impact.affected) + impact.omitted, "symbol")
    files = counted(impact.files, "file")
    yield f"{subject(impact.symbols)}: affects {total} in {files}"
    for affected in impact.affected:
        first = affected.chain[0]
        yield f"{first.file}:{first.line}  {first.caller} {' '.join(map(_hop, affected.chain))}"
    yield from omission(impact.omitted, remedies)
    yield from unknowns(impact.unknowns, "also be affected", remedies)


def _hop(call: Call) -> str:
    manner = ", ".join(marks(call))
    return f"-[{manner}]-> {call.target}" if manner else f"-> {call.target}"


def route(route: Route, remedies: Remedies = FLAGS) -> Iterator[str]:
    length = counted(len(route.calls), "call") if route.calls else "no known path"
    yield f"{subject(route.start)} to {subject(route.end)}: {length}"
    for call in route.calls:
        yield call_line(call, f"{call.caller} -> {call.target}")
    yield from unknowns(route.unknowns, "complete a path", remedies)


def matches(matches: Matches, remedies: Remedies = FLAGS) -> Iterator[str]:
    if not matches.symbols:
        yield "No symbol matches."
    for symbol in matches.symbols:
        parts = [f"{symbol.file}:{symbol.line}", symbol.name, declaration(symbol)]
        yield "  ".join(parts)
    yield from omission(matches.omitted, remedies)


def definitions(definitions: tuple[Definition, ...], remedies: Remedies = FLAGS) -> Iterator[str]:
    for definition in definitions:
        symbol = definition.symbol
        span = f"{definition.start_line}-{symbol.end_line}"
        yield f"{symbol.file}:{span}  {symbol.kind} {symbol.name}"
        for relation, relatives in (("bases", definition.bases), ("derived", definition.derived)):
            names = [subject([relative]) for relative in relatives[:_RELATIVES]]
            if omitted := len(relatives) - len(names):
                names.append(f"and {omitted:,} more ({remedies.others})")
            if names:
                yield f"{relation}: {', '.join(names)}"
        for number, line in enumerate(definition.source, definition.start_line):
            yield f"{number} {line}".rstrip()
        yield from omission(definition.omitted, remedies)


def outline(outline: Outline, remedies: Remedies = FLAGS) -> Iterator[str]:
    yield f"{outline.file}: {counted(len(outline.entries) + outline.omitted, 'symbol')}"
    for entry in outline.entries:
        symbol = entry.symbol
        span = f"{symbol.line}-{symbol.end_line}" if symbol.end_line > symbol.line else symbol.line
        yield f"{'  ' * entry.depth}{span} {declaration(symbol)}"
    yield from omission(outline.omitted, remedies)
    yield from map(problem_line, outline.problems)
