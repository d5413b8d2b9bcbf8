"""Rules, and the two formats that store them: Brevi's tables and github/gitignore's templates.

A table has a version, and then sections. A heading names a feature, or two that must both be
found. A row is a scope, a pattern and a reason, two or more spaces apart:

    version 1

    [maven]
    beside    target/      Build output
    anywhere  *.class      Compiled classes

`anywhere` applies at any depth, `beside` in each folder where the feature's manifest is, and `top`
only in the innermost folder that contains all of those folders.

A section such as `[terraform + secret]` marks its rules as rules for secrets. A negation is written
to the .gitignore only if it can expose no secret. Any other restricts the rules above it instead.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Final, NamedTuple

from brevi.errors import BreviError
from brevi.ignore.core.ignore_files import IgnoreFiles
from brevi.ignore.core.names import NEVER_IGNORED
from brevi.ignore.core.patterns import Pattern, lines_of, literals, parse
from brevi.ignore.core.tree import required_literal

TABLE_FORMAT: Final = 1
SCOPES: Final = ("anywhere", "beside", "top")
SECRET: Final = "secret"
ALWAYS: Final = ("system", "editor", SECRET)
"""The features that every project has."""
CLASSIFIERS: Final = ("secret-file", "generated", "output-marker", "source-if-imported")
"""The sections of `classify.rules`. They describe files on disk, and are never written."""

_NEVER_IGNORED_TEXT: Final = "/".join(["", *NEVER_IGNORED, ""]).lower()
_HEADING: Final = re.compile(r"\[([a-z0-9-]+)(?: \+ ([a-z0-9-]+))?\]")
_COLUMNS: Final = re.compile(r" {2,}|\t+")
_PLAIN_WORD: Final = re.compile(r"!?(?:[\w -]|\[\w+\])+/?")


class Rule(NamedTuple):
    features: tuple[str, ...]
    """All of these must be detected. The rule is anchored to the folders of the first."""
    scope: str
    pattern: str
    reason: str


class Rules:
    """The written rules and then the mined table, grouped by the features that they need."""

    def __init__(self, templates: Iterable[Rule], table: Iterable[Rule] = ()) -> None:
        self.templates, self.table = tuple(templates), tuple(table)
        self.templates_hash, self.table_hash = _hash(self.templates), _hash(self.table)
        sections: dict[tuple[str, ...], list[Rule]] = {}
        for rule in (*self.templates, *self.table):
            is_written = rule.features[0] not in CLASSIFIERS
            rows = _spare_never_ignored(rule) if is_written else [rule]
            sections.setdefault(rule.features, []).extend(rows)
        self.sections = {features: tuple(rules) for features, rules in sections.items()}

    def classifier(self, name: str) -> IgnoreFiles:
        """Return a section of `classify.rules` as a matcher for paths."""
        return IgnoreFiles({"": [rule.pattern for rule in self.sections.get((name,), ())]})


def read_table(text: str, origin: str) -> list[Rule]:
    rows = [(number, line.strip()) for number, line in enumerate(lines_of(text), start=1)]
    rows = [(number, line) for number, line in rows if line and not line.startswith("#")]
    if not rows or rows[0][1] != f"version {TABLE_FORMAT}":
        raise BreviError(f"{origin}: a rules table starts with `version {TABLE_FORMAT}`")
    rules = []
    features: tuple[str, ...] = ()
    for number, line in rows[1:]:
        if heading := _HEADING.fullmatch(line):
            features = tuple(filter(None, heading.groups()))
            continue
        match _COLUMNS.split(line, maxsplit=2):
            case [scope, pattern, reason] if features and scope in SCOPES and parse(pattern):
                rules.append(Rule(features, scope, pattern, reason))
            case _:
                expected = "[feature], or under one a scope, a pattern and a reason"
                raise BreviError(f"{origin}:{number}: expected {expected}")
    return rules


def format_table(rules: Iterable[Rule]) -> Iterator[str]:
    """Yield the lines that `read_table` reads back."""
    yield f"version {TABLE_FORMAT}"
    features = None
    for rule in rules:
        if rule.features != features:
            features = rule.features
            yield from ("", f"[{' + '.join(features)}]")
        yield f"{rule.scope:8}  {rule.pattern:28}  {rule.reason}"


def read_template(text: str, feature: str, origin: str) -> list[Rule]:
    """Read one of github/gitignore's files. The comment above a line is its reason."""
    rules, reason = [], ""
    for line in lines_of(text):
        if parse(line):
            rules.append(Rule((feature,), scope_of(line), line, reason or f"From {origin}"))
        else:
            reason = reason or line.strip("# \t\r") if line.strip() else ""
    return rules


def scope_of(line: str) -> str:
    """Return a template line's scope. A plain word such as `lib/` applies beside the manifest."""
    pattern = parse(line)
    is_anchored = pattern is not None and pattern.parts[0] != "**"
    return "beside" if is_anchored or _PLAIN_WORD.fullmatch(line) else "anywhere"


def _spare_never_ignored(rule: Rule) -> list[Rule]:
    """Drop a rule that names a `NEVER_IGNORED` file. Add a negation after a glob that hits one."""
    pattern = parse(rule.pattern)
    if not pattern or pattern.is_negation or pattern.is_for_folders:
        return [rule]
    name = Pattern(pattern.parts[-1:], False, False)
    is_for_contents = not any(literals(name.parts[0]))
    if is_for_contents or required_literal(name) not in _NEVER_IGNORED_TEXT:
        return [rule]
    if name.parts[0] in NEVER_IGNORED:
        return []
    names = filter(name.test(), NEVER_IGNORED)
    return [rule, *(Rule(rule.features, "anywhere", f"!{s}", "It belongs in git") for s in names)]


def _hash(rules: Iterable[Rule]) -> str:
    return sha256(ascii([tuple(rule) for rule in rules]).encode()).hexdigest()
