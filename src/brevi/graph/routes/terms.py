"""Terms: the constant expressions that give a route its path, its router and its handler.

The evaluator knows that `API + "/users"` is a string. A term knows which string. It also tells one
router from another, and keeps a function's parameters open until a call fills them in.

    API + "/users"     JOIN(SYMBOL(API, TEXT("/api")), TEXT("/users"))
    f"/{name}/"        JOIN(TEXT("/"), PARAMETER("0 name", its function), TEXT("/"))
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from typing import Final

from msgspec import Struct

HOLE: Final = "\0"
"""In a term's text, a part that is not constant is its name between two of these."""

MADE_BY: Final = "\n"
"""Each call of a function makes its own router. Its place is the router's, this, and the call's."""

MOST_ALTERNATIVES: Final = 64
_LONGEST_TEXT: Final = 1000

IF_UNCALLED: Final = "<if-uncalled>"
"""The label of an argument in a call that counts only if the function has no other."""

TAKES_ROUTER: Final = "takes a router "
"""With a method's name after it, the key that a file provides for such a method."""


class Form:
    """The kinds of term, with the meaning of `Term.text` and `Term.parts` in each."""

    UNKNOWN: Final = "unknown"
    """The text is the expression as it is written."""
    TEXT: Final = "text"
    JOIN: Final = "join"
    REPLACE: Final = "replace"
    """The text has a regular expression and its replacement, on two lines. The part is a string."""
    ANY: Final = "any"
    """The parts are alternatives, or the items of a list. With no parts, the term is absent."""
    NAME: Final = "name"
    """Only facts have this. Its part is an ordinary expression, for the resolver to look up."""
    SYMBOL: Final = "symbol"
    """The text is its id. The part, if any, is a variable's value or a function's result."""
    PLACE: Final = "place"
    """A router, a lambda or a loop, which has no symbol. The text identifies it."""
    PARAMETER: Final = "parameter"
    """The text has its position and its name. The parts are its function and its default."""
    CALL: Final = "call"
    """The parts are the callee and a RECORD of arguments, labelled by position or keyword.

    The text, if any, identifies the call.
    """
    RECORD: Final = "record"
    """The text has the label of each part, one to a line."""
    FIELD: Final = "field"
    """The text is a label. The parts are a record, a default, and a value for a non-record."""
    CONDITION: Final = "condition"
    """Only facts have this. It holds unless its part, an ordinary expression, is unknown."""


class Verb:
    """The kinds of statement. See `languages/routing.py` for what each says."""

    ROUTER: Final = "router"
    MOUNT: Final = "mount"
    REMOUNT: Final = "remount"
    """A mount whose prefix, if it has one, replaces the router's own."""
    ROUTE: Final = "route"
    OPTIONAL_ROUTE: Final = "optional route"
    REQUEST: Final = "request"
    PASS: Final = "pass"


class Term(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    form: str
    text: str = ""
    parts: tuple[Term, ...] = ()
    name: str = ""
    """The name of a symbol whose value is not known."""


ABSENT: Final = Term(Form.ANY)
UNKNOWN: Final = Term(Form.UNKNOWN)


def alternatives(term: Term) -> Iterator[Term]:
    """Yield what a term may be, looking through lists, fields and the calls of known functions."""
    if term.form == Form.ANY:
        for part in term.parts:
            yield from alternatives(part)
    elif term.form == Form.FIELD:
        yield from _fields(term)
    elif term.form == Form.CALL and (results := _results(term)):
        yield from results
    else:
        yield term


def values(term: Term) -> Iterator[Term]:
    """Like `alternatives`, but replace each variable by its value."""
    for each in alternatives(term):
        yield from values(each.parts[0]) if each.form == Form.SYMBOL and each.parts else (each,)


def field(record: Term, *labels: str) -> Term | None:
    """Return a record's part that has one of these labels."""
    pairs = zip(record.text.split("\n"), record.parts, strict=False)
    return next((part for label, part in pairs if label in labels), None)


def _fields(term: Term) -> Iterator[Term]:
    holder, default, otherwise = term.parts
    records = list(values(holder))
    for record in records:
        is_record = record.form == Form.RECORD
        yield from alternatives((field(record, term.text) or default) if is_record else otherwise)
    if not records:
        yield from alternatives(default)


def _results(call: Term) -> list[Term]:
    callee, arguments = call.parts
    return [
        Term(Form.PLACE, f"{result.text}{MADE_BY}{call.text}")
        if result.form == Form.PLACE and call.text
        else result
        for function in alternatives(callee)
        if function.form == Form.SYMBOL and function.parts
        for result in alternatives(bind(function.parts[0], function.text, arguments))
    ]


def texts(term: Term) -> list[str]:
    """Return the strings that a term may be. A part that is not constant is a `HOLE`."""
    known: dict[int, tuple[Term, list[str]]] = {}  # An argument may be used many times over.

    def read(term: Term) -> list[str]:
        if id(term) not in known:
            found = (text for each in islice(values(term), MOST_ALTERNATIVES) for text in of(each))
            short = (text if len(text) <= _LONGEST_TEXT else HOLE * 2 for text in found)
            known[id(term)] = term, list(dict.fromkeys(short))[:MOST_ALTERNATIVES]
        return known[id(term)][1]

    def of(value: Term) -> Iterable[str]:
        if value.form == Form.TEXT:
            return [value.text]
        if value.form == Form.JOIN:
            choices = [read(part) or [""] for part in value.parts]
            return map("".join, islice(product(*choices), MOST_ALTERNATIVES))
        if value.form == Form.REPLACE:
            pattern, _, replacement = value.text.partition("\n")
            return [re.sub(pattern, replacement, text) for text in read(value.parts[0])]
        if value.form == Form.PARAMETER and value.parts[1] != ABSENT:
            return read(value.parts[1])
        return [f"{HOLE}{written(value)}{HOLE}"]

    return read(term)


def written(term: Term) -> str:
    """Name a term that is not constant, if it has a name."""
    if term.form == Form.CALL:
        return written(term.parts[0])
    return (
        term.text.rpartition(" ")[2] if term.form in (Form.UNKNOWN, Form.PARAMETER) else term.name
    )


def identity(term: Term) -> str:
    """Return the key of a symbol, a place or a parameter, or "" for any other term."""
    if term.form == Form.PARAMETER:
        return f"{identity(term.parts[0])} {term.text}"
    return term.text if term.form in (Form.SYMBOL, Form.PLACE) else ""


def leaves(term: Term) -> Iterator[Term]:
    """Yield what a term names. A call yields its arguments, the last first, and then its callee.

    So `login_required(view)` yields `view` first, and `make_view()` yields `make_view`.
    """
    for each in alternatives(term):
        if each.form == Form.CALL:
            for part in (*reversed(each.parts[1].parts), each.parts[0]):
                yield from leaves(part)
        elif each.form == Form.JOIN:
            for part in each.parts:
                yield from leaves(part)
        elif each.form not in (Form.TEXT, Form.RECORD):
            yield each


def symbols(term: Term) -> list[int]:
    return [int(each.text) for each in leaves(term) if each.form == Form.SYMBOL]


def routers(router: Term) -> list[str]:
    """Return the keys of the routers that a term may be. A variable with none stands for itself."""
    found: list[str] = []
    for each in alternatives(router):
        inner = routers(each.parts[0]) if each.form == Form.SYMBOL and each.parts else []
        found += inner or filter(None, [identity(each)])
    return found


def mounted(target: Term) -> Iterator[str]:
    """Yield the key of each router that a mount may name, also inside a wrapper or a sum."""
    for each in leaves(target):
        yield identity(each)
        if each.form == Form.SYMBOL and each.parts:
            yield from mounted(each.parts[0])


def walk(term: Term) -> Iterator[Term]:
    pending = [term]
    while pending:
        yield (term := pending.pop())
        pending += reversed(term.parts)


def open_functions(parts: Iterable[Term]) -> list[str]:
    """Return the function of each parameter among some terms."""
    return [identity(each.parts[0]) for each in parts if each.form == Form.PARAMETER]


def bind(term: Term, function: str, arguments: Term) -> Term:
    """Replace a function's parameters by the arguments of one call."""

    def replace(each: Term) -> Term | None:
        if each.form != Form.PARAMETER or identity(each.parts[0]) != function:
            return None
        return field(arguments, *each.text.split()) or each.parts[1]

    return _rewrite(term, replace)


def _rewrite(term: Term, replace: Callable[[Term], Term | None]) -> Term:
    if not term.parts:
        return term
    return replace(term) or Term(
        term.form, term.text, tuple([_rewrite(part, replace) for part in term.parts])
    )
