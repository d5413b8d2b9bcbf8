"""Tells the lines that Brevi wrote in an existing block from those that the user added.

If the block's checksum still matches, Brevi wrote every line. Otherwise the block was edited, or it
is from a release that wrote no checksum, and each line is compared with the rules of the features
that the block's headings name. A line in doubt counts as the user's, so that it is kept.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Final, NamedTuple

from brevi.ignore.core.block import Document
from brevi.ignore.core.generation import HEADING, PROJECT, PROJECT_REASON, reason_comment
from brevi.ignore.core.names import is_safe_negation
from brevi.ignore.core.patterns import contents_of, parse
from brevi.ignore.core.placement import EXTRA, EXTRA_REASON, Line
from brevi.ignore.core.reopen import REOPENED_COMMENT
from brevi.ignore.core.rules import CLASSIFIERS, Rule, Rules
from brevi.ignore.core.secrets import FOUND_REASON, FOUND_SECRET
from brevi.ignore.core.tree import Tree

_RELEASED_TEMPLATES: Final = ("62c69923f793",)
"""The hashes of the tables that earlier releases shipped. `retired.rules` has their old rows."""
_OWN_COMMENTS: Final = (
    *(HEADING, REOPENED_COMMENT, f"# {EXTRA_REASON}", f"# {PROJECT_REASON}"),
    *(f"# {FOUND_REASON}", "# The project's own, despite "),
)
_CONFLICT: Final = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: .*)?")


class OldBlock(NamedTuple):
    generated: tuple[Line, ...]
    """The patterns that a generator wrote, each with the feature of the heading above it."""
    users: tuple[str, ...]
    """The lines to move below the block, with their comments."""


def split_block(
    document: Document,
    rules: Rules,
    retired: Iterable[Rule],
    current: Collection[str],
    tree: Tree,
) -> OldBlock:
    """`current` are the lines that Brevi would write now, and `tree` has the project's files."""
    known = [*(rule for section in rules.sections.values() for rule in section), *retired]
    features = {" + ".join(rule.features) for rule in known}.difference(CLASSIFIERS)
    features |= {EXTRA, PROJECT, FOUND_SECRET}
    lines = _with_features(document.body, features)
    if document.is_as_written():
        return OldBlock(tuple(line for line in lines if parse(line.pattern)), ())

    headings = {line.feature for line in lines}
    known = [rule for rule in known if " + ".join(rule.features) in headings]
    certain = {*current, *document.extras, *(f"# {feature}" for feature in features)}
    certain.update(reason_comment(rule.reason) for rule in known)
    likely = certain | _placements(known, document.body)
    lines = [line for line in lines if not _is_decoration(line.pattern)]

    hashes = (rules.templates_hash[:12], *_RELEASED_TEMPLATES)
    heading = next((line for line in document.body if line.startswith(HEADING)), "")
    is_foreign = document.is_adopted or (heading and not any(each in heading for each in hashes))
    old = _split(lines, likely, tree)
    if document.checksum and not document.is_as_written(without=old.users):
        # The guess is wrong somewhere, so keep every rule that the new block will not have.
        return _split(lines, certain | {text for text in likely if text[0] == "!"}, tree)
    return _adopt(old, tree) if is_foreign and not document.checksum else old


def _split(lines: Sequence[Line], ours: set[str], tree: Tree) -> OldBlock:
    ours = ours | _derived(lines, ours, tree)
    return OldBlock(
        tuple(line for line in lines if line.pattern in ours and parse(line.pattern)),
        tuple(line.pattern for line in lines if line.pattern not in ours),
    )


def _adopt(old: OldBlock, tree: Tree) -> OldBlock:
    """Sort the unknown lines of a block that was made from other templates.

    Any of them may be the user's, so each is kept unless it hides the project's files. A negation
    that could expose a secret is kept as a comment.
    """
    generated, users = list(old.generated), []
    for text in old.users:
        if not (pattern := parse(text)):
            continue
        if pattern.is_negation and not is_safe_negation(pattern):
            generated.append(Line(text, "", ""))
            users.append(f"# {text}")
        elif not pattern.is_negation and tree.matching(pattern):
            generated.append(Line(text, "", ""))
        else:
            users.append(text)
    return OldBlock(tuple(generated), tuple(users))


def _is_decoration(text: str) -> bool:
    return not text.strip() or text.startswith(_OWN_COMMENTS) or bool(_CONFLICT.fullmatch(text))


def _with_features(body: Iterable[str], features: Collection[str]) -> list[Line]:
    lines, feature = [], ""
    for text in body:
        if text == REOPENED_COMMENT or (text.startswith("# ") and text[2:] in features):
            feature = text[2:]
        lines.append(Line(text, "", feature))
    return lines


def _placements(rules: Sequence[Rule], body: Sequence[str]) -> set[str]:
    """Return the lines that are these rules, anchored to some folder.

    Brevi anchors all of a feature's rules together. So `/docs/build/` is Brevi's only if most of
    the other rules of that feature and scope are anchored to `/docs` too.
    """
    found = {rule.pattern for rule in rules if rule.scope == "anywhere"}
    texts = set(body)
    groups: dict[tuple[tuple[str, ...], str], set[str]] = {}
    for rule in rules:
        if rule.scope != "anywhere":
            groups.setdefault((rule.features, rule.scope), set()).add(rule.pattern)
    for patterns in groups.values():
        places = [
            (text.removeprefix("!").removesuffix(ending), text)
            for pattern in patterns
            for ending in [f"/{pattern.removeprefix('!').removeprefix('/')}"]
            for text in texts
            if text.endswith(ending) and text.startswith("!/" if pattern[0] == "!" else "/")
        ]
        counts = Counter(place for place, _ in places)
        found.update(
            text for place, text in places if 2 * counts[place] > len(patterns) or text[0] == "!"
        )
    return found


def _derived(lines: Sequence[Line], ours: Collection[str], tree: Tree) -> set[str]:
    """Return the lines that narrowing a rule or opening a folder produced."""
    texts = {line.pattern for line in lines}
    found = {form for t in ours if parse(t) for form in (contents_of(t), f"{contents_of(t)}*")}
    rules = [(line, p) for line in lines if (p := parse(line.pattern)) and not p.is_negation]
    secrets = [pattern.test() for line, pattern in rules if line.is_secret]
    names = {pattern.parts[-1] for line, pattern in rules if line.pattern in ours}
    for text, _, feature in lines:
        pattern = parse(text)
        if not pattern or not pattern.is_negation:
            continue
        folder = text[1:].removesuffix("/")
        closing = texts & {f"{folder}/*", folder}
        if text.endswith("/") and closing and feature in (PROJECT, REOPENED_COMMENT[2:]):
            found |= {text, *closing}
        if feature != PROJECT or not text.startswith(("!/", "!**/")):
            continue
        # An exception outlives its file. If it stayed, it would expose the next file of that name.
        was_tracked = pattern.parts[-1] in names or any(matches(text[2:]) for matches in secrets)
        if was_tracked or tree.matching(pattern) or "**" in text or is_safe_negation(pattern):
            found.add(text)
    return found
