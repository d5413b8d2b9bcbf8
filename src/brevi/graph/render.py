"""Renders the graph's answers as text. Readers pay by the token, so nothing is repeated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from brevi.errors import NotFoundError
from brevi.graph.answers import (
    ANY_EXTERNAL,
    AmbiguousSymbolError,
    Call,
    Calls,
    Definition,
    EntryPoint,
    FileCount,
    Impact,
    Implementations,
    Matches,
    Outline,
    Problem,
    Relative,
    Renamed,
    Route,
    Routes,
    Status,
    Symbol,
    Unknowns,
    UnknownSymbolError,
    Unsettled,
    Uses,
)

_SOURCE_WIDTH: Final = 120
_NAMES: Final = 5
_RELATIVES: Final = 10
_CANDIDATES: Final = 30
_FILES: Final = 12
_KEYWORDS: Final = ("import", "override")
"""The roles that a line of source may spell out by itself."""
_CALLABLE: Final = frozenset(
    {"function", "method", "constructor", "prototype", "macro", "module", "route"}
)


class Remedies(NamedTuple):
    """Hints on how to get what an answer leaves out. The CLI and the MCP server differ."""

    limit: str
    depth: str
    unresolved: str
    others: str
    """The hint for a list that a higher limit would not lengthen."""
    derived: str


FLAGS: Final = Remedies(
    "--limit 0 shows all",
    "--depth",
    "--unresolved lists them",
    "--json lists all",
    "brevi implementations lists all",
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
    yield from _interfaces(missing.interfaces)
    if missing.calls or missing.unresolved > missing.unsettled:
        calls = (
            f"{counted(missing.unresolved, 'unresolved call')} named {some(missing.names, 'or')}"
        )
        yield f"{calls} may {role}" + (":" if missing.calls else f" ({remedies.unresolved}).")
    for call in missing.calls:
        yield f"{call.file}:{call.line}  {call.caller}  [unresolved]  {clipped(call.source)}"
    if missing.calls:
        yield from omission(missing.unresolved - len(missing.calls), remedies)
    if missing.unread:
        yield f"A part of {some(missing.unread, 'and')} could not be read, and may hold more."


def _interfaces(names: Sequence[str]) -> Iterator[str]:
    if names:
        named = [name for name in names if name != ANY_EXTERNAL]
        through = some(named, "or") if named else "an interface outside the project"
        yield f"It may also be called through {through}; such calls are not listed."


def omitted_by_file(files: Sequence[FileCount], remedies: Remedies = FLAGS) -> Iterator[str]:
    if files:
        yield f"... and {_rows(files):,} more ({remedies.limit}): {_files(files, _FILES)}"


def _files(files: Sequence[FileCount], most: int) -> str:
    parts = [f"{file} {rows:,}" for file, rows in files[:most]]
    if len(files) > most:
        parts.append(f"and {counted(len(files) - most, 'other file')}")
    return ", ".join(parts)


def _rows(files: Sequence[FileCount]) -> int:
    return sum(each.rows for each in files)


def by_file(rows: Iterable[tuple[str, int, str]], last_path: str = "") -> Iterator[str]:
    """Write each path, line and text. A row in the same file as the last has only its line."""
    for path, line, text in rows:
        yield f"{line} {text}" if path == last_path else f"{path}:{line} {text}"
        last_path = path


def unsettled(places: Sequence[Unsettled], *, grouped: bool = True) -> Iterator[str]:
    """List the places under their reasons, with one row for each line."""
    for reason in dict.fromkeys(place.reason for place in places):
        yield f"Unsettled, {reason}:"
        lines = {(p.file, p.line): p.text for p in places if p.reason == reason}
        rows = [(*place, text) for place, text in lines.items()]
        yield from by_file(rows) if grouped else (f"{p}:{line} {text}" for p, line, text in rows)


def renamed(answer: Renamed) -> Iterator[str]:
    """Sum up a patch, and list what it leaves to the reader."""
    files = counted(len({edit.file for edit in answer.edits}), "file")
    parts = [f"{counted(len(answer.edits), 'edit')} in {files}"]
    if places := len(answer.unsettled) + _rows(answer.unsettled_omitted):
        parts.append(f"{places:,} unsettled")
    if answer.prose:
        parts.append(f"{answer.prose:,} left in prose")
    yield f"{answer.old_name} to {answer.new_name}: {', '.join(parts)}"
    yield from unsettled(answer.unsettled)
    yield from omitted_by_file(answer.unsettled_omitted)
    yield from _hidden(answer.hidden_files)


def _counts(answer: Uses | Calls | Impact) -> list[str]:
    counts = {counted(answer.others, "namesake"): answer.others}
    counts[f"{answer.prose:,} in prose"] = answer.prose
    return [text for text, number in counts.items() if number]


def _hidden(files: int) -> Iterator[str]:
    if files:
        yield f"A sparse checkout hides {counted(files, 'file')}, which could hold more."


def _account(answer: Calls | Impact, overrides: int = 0) -> Iterator[str]:
    listed = {(call.file, call.line) for call in answer.unknowns.calls}
    yield from unsettled(
        [p for p in answer.unsettled if (p.file, p.line) not in listed], grouped=False
    )
    if rest := answer.unsettled_omitted:
        places = counted(
            _rows(rest), "more unsettled place" if answer.unsettled else "unsettled place"
        )
        yield f"{places} (`refs` lists them): {_files(rest, _NAMES)}"
    unlisted = ((answer.imports, "import"), (overrides, "override"))
    if counts := [*(counted(*each) for each in unlisted if each[0]), *_counts(answer)]:
        yield f"Not listed: {', '.join(counts)}."
    yield from _hidden(answer.hidden_files)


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


def uses(answer: Uses, remedies: Remedies = FLAGS, asked: str = "") -> Iterator[str]:
    """`asked` is how the question named the symbol. The heading does not repeat that name."""
    places = len(answer.unsettled) + _rows(answer.unsettled_omitted)
    is_counted = places > _NAMES or (places and not answer.symbols)
    counts = [*([f"{places:,} unsettled"] if is_counted else []), *_counts(answer)]
    usual = _usual_role(answer)
    own_file = answer.symbols[0].file if answer.symbols else ""
    if answer.symbols:
        total = counted(len(answer.uses) + answer.omitted, "use")
        is_mixed = answer.omitted or any(use.role != usual for use in answer.uses)
        total += f" ({usual}{' unless marked' if is_mixed else ''})" if usual else ""
        lines = ",".join(str(symbol.line) for symbol in answer.symbols)
        name = "" if asked.endswith(answer.name) else f" {answer.name}"
        yield f"{own_file}:{lines}{name}: {', '.join([total, *counts])}"
    else:
        yield f"No such symbol is declared. `{answer.name}`: {', '.join(counts) or 'only in tests'}"
    roles: dict[tuple[str, int], tuple[str, dict[str, None]]] = {}
    for use, source in zip(answer.uses, answer.sources, strict=True):
        roles.setdefault((use.file, use.line), (source, {}))[1][use.role] = None
    rows = (
        (path, line, text if [*them] == [usual] else _with_roles(",".join(them), text))
        for (path, line), (text, them) in roles.items()
    )
    yield from by_file(rows, own_file)
    yield from omitted_by_file(answer.omitted_files, remedies)
    yield from unsettled(answer.unsettled, grouped=bool(answer.symbols))
    yield from omitted_by_file(answer.unsettled_omitted, remedies)
    yield from _relatives("Overrides", answer.bases, "that may reach it")
    yield from _relatives("Overridden by", answer.overrides, "counted as namesakes")
    yield from _interfaces(answer.interfaces)
    yield from _hidden(answer.hidden_files)


def _usual_role(answer: Uses) -> str:
    """Return the role that costs fewer tokens in the heading than on its rows, if there is one."""
    counts = Counter(use.role for use in answer.uses if use.role not in _KEYWORDS)
    return next((role for role, rows in counts.most_common(1) if rows > 2), "")


def _with_roles(roles: str, source: str) -> str:
    return source if roles in source.split()[:3] and roles in _KEYWORDS else f"{roles}: {source}"


def _relatives(relation: str, relatives: Sequence[Relative], remark: str) -> Iterator[str]:
    if relatives:
        total = sum(each.uses for each in relatives)
        used = f", with {counted(total, 'use')} {remark}" if total else ""
        yield f"{relation} {some([each.symbol.name for each in relatives], 'and')}{used}."


def implementations(answer: Implementations, remedies: Remedies = FLAGS) -> Iterator[str]:
    total = counted(len(answer.implementations) + answer.omitted, "implementation")
    yield f"{subject(answer.symbols)}: {total}"
    yield from by_file(
        (symbol.file, symbol.line, f"{symbol.name} via {base}" if depth > 1 else symbol.name)
        for symbol, base, depth in answer.implementations
    )
    yield from omitted_by_file(answer.omitted_files, remedies)


def callers(answer: Calls, remedies: Remedies = FLAGS) -> Iterator[str]:
    noun = "caller" if answer.symbols[0].kind in _CALLABLE else "use"
    total = counted(len(answer.calls) + answer.omitted, noun)
    yield f"{subject(answer.symbols)}: {total}"
    for call in answer.calls:
        if call.depth > 1:
            yield call_line(call, f"{call.caller} -> {call.target}")
        elif len(answer.symbols) > 1:
            yield call_line(call, f"{call.caller} -> line {call.target_line}")
        else:
            yield call_line(call, call.caller)
    yield from omitted_by_file(answer.omitted_files, remedies)
    yield from unknowns(answer.unknowns, "also be callers", remedies)
    yield from _account(answer, answer.overrides)


def callees(answer: Calls, remedies: Remedies = FLAGS) -> Iterator[str]:
    total = counted(len(answer.calls) + answer.omitted, "call")
    yield f"{subject(answer.symbols)}: {total} within the project"
    middleware = [
        each for each in answer.calls if each.evidence == "middleware" and each.kind == "handles"
    ]
    for call in (each for each in answer.calls if each not in middleware):
        caller = "" if call.caller == answer.symbols[0].name else f"{call.caller} "
        target = f"{call.target} ({call.target_file}:{call.target_line})"
        yield call_line(call, f"{caller}-> {target}")
    if middleware:
        places = (f"{each.target} ({each.target_file}:{each.target_line})" for each in middleware)
        yield f"Middleware: {', '.join(places)}"
    yield from omission(answer.omitted, remedies)
    for file in dict.fromkeys(call.file for call in answer.library_calls):
        names = [f"{name}:{line}" for path, line, name in answer.library_calls if path == file]
        yield f"Library calls in {file}: {', '.join(names)}"
    yield from omission(answer.library_calls_omitted, remedies)
    yield from unknowns(answer.unknowns, "also lead into the project", remedies)


def impact(impact: Impact, remedies: Remedies = FLAGS) -> Iterator[str]:
    total = counted(len(impact.affected) + impact.omitted, "symbol")
    files = counted(impact.files, "file")
    yield f"{subject(impact.symbols)}: affects {total} in {files}"
    for affected in impact.affected:
        first = affected.chain[0]
        yield f"{first.file}:{first.line}  {first.caller} {' '.join(map(_hop, affected.chain))}"
    yield from omitted_by_file(impact.omitted_files, remedies)
    yield from entry_points(impact.entry_points, "Reached from")
    yield from omission(impact.entry_points_omitted, remedies)
    yield from unknowns(impact.unknowns, "also be affected", remedies)
    yield from _account(impact)


def entry_points(entries: Sequence[EntryPoint], lead: str) -> Iterator[str]:
    for kind in dict.fromkeys(each.kind for each in entries):
        names = dict.fromkeys(each.name for each in entries if each.kind == kind)
        yield f"{lead} the {kind}{'s' * (len(names) > 1)} {', '.join(names)}"


def routes(answer: Routes, remedies: Remedies = FLAGS) -> Iterator[str]:
    """Write one row for the methods that share a path and a handler."""
    if not answer.routes:
        yield "No route is known."
    methods: dict[tuple[str, str, str], list[str]] = {}
    for each in answer.routes:
        place = f"{each.handler_file or each.file}:{each.handler_line or each.line}"
        # The file tells the module.
        module = (each.handler_file or "").rpartition(".")[0].rpartition("/")[2]
        handler = each.handler.split(f"{module}.", 1)[-1] if module else each.handler
        methods.setdefault((each.path, handler, place), []).append(each.method)
    for (path, handler, place), them in methods.items():
        yield "  ".join(filter(None, [f"{','.join(dict.fromkeys(them))} {path}", handler, place]))
    yield from omission(answer.omitted, remedies)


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
                remedy = remedies.derived if relation == "derived" else remedies.others
                names.append(f"and {omitted:,} more ({remedy})")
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
