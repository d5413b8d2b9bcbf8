"""Learns a table of rules from what real repositories ignore.

A group is the repositories that have a feature, or two. A path's support in a group is the share
of them that vote for it (see `votes`). A feature can claim a path if the support is at least twice
that among the other repositories. A pair can if its lift is enough: its support, over the higher
of its two features' own. The strongest claim goes first and consumes its votes, so that
Python's caches are not also attributed to the Dockerfile beside them. If the unclaimed votes have
enough support among all repositories, the path becomes a `system` rule.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Final, NamedTuple

from brevi.ignore.core.detection import Detection, detect
from brevi.ignore.core.names import LOCK_FILES
from brevi.ignore.core.narrow import hidden
from brevi.ignore.core.patterns import Matcher, parse
from brevi.ignore.core.placement import place_rules
from brevi.ignore.core.rules import ALWAYS, Rule, Rules, scope_of
from brevi.ignore.core.samples import ANYTHING, samples
from brevi.ignore.core.votes import Vote, paths_of, votes

_Group = tuple[str, ...]
_Voters = Mapping[int, Sequence[Vote]]
"""The votes for one path, keyed by the repository's index."""

_EVERYONE: Final = ("system",)
_CONTRAST: Final = 2
_SOURCE_SHARE: Final = 0.1
_LOCK_ENDINGS: Final = (".lock", ".lockb", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json")
_KEPT: Final = (
    *LOCK_FILES,
    *("pdm.lock", "pylock.toml", "npm-shrinkwrap.json", "go.work.sum", "cabal.project.freeze"),
    *("gradlew", "gradlew.bat", "mvnw", "mvnw.cmd"),
    *("gradle/wrapper/gradle-wrapper.jar", "gradle/wrapper/gradle-wrapper.properties"),
    *(".mvn/wrapper/maven-wrapper.jar", ".mvn/wrapper/maven-wrapper.properties"),
    *(".python-version", ".ruby-version", ".node-version", ".nvmrc", ".tool-versions"),
    *(".env.example", ".env.sample", ".env.template", ".gitignore"),
    "vendor/modules.txt",
)
"""Many libraries ignore these, but an application that does so cannot be built again."""
_AUTHORED: Final = (
    *("model.obj", "Player.cs.meta", "Plugin.mm.meta", "Directory.Build.rsp", "package.spec"),
    "coverage.go",
)
"""People write or import these, though they are named like some tool's output."""
_WORD: Final = r"(?:[A-Z]|\[[A-Z][a-z]\])[a-z]+"
_LIKE_SOURCE: Final = re.compile(rf"{_WORD}/|(?:{_WORD})+\.?\*/?")
"""Patterns such as `Express/`, `Backup*/` and `BuildLog.*` can match a namespace or a class."""


class Thresholds(NamedTuple):
    min_support: float = 0.3
    min_repos: int = 3
    min_lift: float = 1.5
    max_harm: float = 0.02
    """The share of a group in which a rule may hide a tracked file."""
    max_rules: int = 5
    """The limit for one group. The rules with the most votes are kept."""


class MinedRule(NamedTuple):
    features: tuple[str, ...]
    scope: str
    pattern: str
    votes: int
    repositories: int
    """The number of repositories that have the features."""
    lift: float | None = None
    """Only a rule for a pair of features has a lift."""


def mine(
    repositories: Iterable[tuple[Iterable[str], Sequence[str]]],
    templates: Iterable[Rule],
    thresholds: Thresholds,
) -> list[MinedRule]:
    """Learn from pairs of tracked paths and ignore lines. Their order makes no difference."""
    corpus = _Corpus(Rules(templates), thresholds)
    for paths, lines in repositories:
        corpus.add(detect(paths), lines)
    sections: dict[_Group, list[MinedRule]] = {}
    for rule in corpus.rules():
        section = sections.setdefault(rule.features, [])
        if len(section) < thresholds.max_rules and not _is_implied(rule, section):
            section.append(rule)
    return [rule for section in sections.values() for rule in section]


def as_row(rule: MinedRule) -> Rule:
    kind = "" if rule.features == _EVERYONE else f" with {' and '.join(rule.features)}"
    lift = "" if rule.lift is None else f", lift {rule.lift:.1f}"
    reason = f"Ignored in {rule.votes:,} of {rule.repositories:,} repositories{kind}{lift}"
    return Rule(rule.features, rule.scope, rule.pattern, reason)


class _Corpus:
    def __init__(self, templates: Rules, thresholds: Thresholds) -> None:
        self._templates, self._thresholds = templates, thresholds
        self._detections: list[Detection] = []
        self._lengths: list[int] = []
        self._members: dict[_Group, set[int]] = {}
        self._voters: dict[str, dict[int, Sequence[Vote]]] = {}

    def add(self, found: Detection, lines: Sequence[str]) -> None:
        number = len(self._detections)
        self._detections.append(found)
        self._lengths.append(len(set(filter(None, map(parse, lines)))))
        features = [finding.feature for finding in found.findings]
        for group in (_EVERYONE, *combinations(features, 1), *combinations(features, 2)):
            self._members.setdefault(group, set()).add(number)
        for path, cast in votes(found, lines, self._templates).items():
            self._voters.setdefault(path, {})[number] = cast

    def rules(self) -> list[MinedRule]:
        """Return each group's rules, those with the most votes first."""
        ranked = []
        for path, voters in self._voters.items():
            if len(voters) >= self._thresholds.min_repos and not path.endswith(_LOCK_ENDINGS):
                # Pasted templates cause many ties. Prefer a line that a short file chose.
                shortest = min(self._lengths[number] for number in voters)
                ranked += [
                    (len(rule.features), rule.features, -rule.votes, shortest, rule)
                    for rule in self._rules_for_path(voters)
                ]
        return [rule for *_, rule in sorted(ranked)]

    def _rules_for_path(self, voters: _Voters) -> Iterator[MinedRule]:
        claims = [group for group in self._members if self._can_claim(group, voters)]
        unspent = voters
        for group in (*sorted(claims, key=lambda group: self._rank(group, voters)), _EVERYONE):
            if self._is_supported(group, unspent):
                yield from self._safe_rule(group, voters)
                # Consume the votes even if no rule was safe, as a weaker claim is no safer.
                spent = self._within(group, unspent)
                unspent = {number: cast for number, cast in unspent.items() if number not in spent}

    def _can_claim(self, group: _Group, voters: _Voters) -> bool:
        if group == _EVERYONE or not self._is_supported(group, voters):
            return False
        if (lift := self._lift(group, voters)) is not None:
            return lift >= self._thresholds.min_lift
        members = self._members[group]
        others, their_votes = len(self._detections) - len(members), len(voters.keys() - members)
        return len(self._within(group, voters)) * others >= _CONTRAST * their_votes * len(members)

    def _is_supported(self, group: _Group, voters: _Voters) -> bool:
        count, least = len(self._within(group, voters)), self._thresholds
        return count >= least.min_repos and count / len(self._members[group]) >= least.min_support

    def _lift(self, group: _Group, voters: _Voters) -> float | None:
        if len(group) == 1:
            return None
        alone = max(self._support((feature,), voters) for feature in group)
        return round(self._support(group, voters) / alone, 6)

    def _rank(self, group: _Group, voters: _Voters) -> tuple[float, int, _Group]:
        return -len(self._within(group, voters)) * self._support(group, voters), len(group), group

    def _support(self, group: _Group, voters: _Voters) -> float:
        return len(self._within(group, voters)) / len(self._members[group])

    def _within(self, group: _Group, voters: _Voters) -> _Voters:
        if group == _EVERYONE:
            return voters
        cast = {
            number: [vote for vote in voters[number] if not vote.features.isdisjoint(group)]
            for number in voters.keys() & self._members[group]
        }
        return {number: its_votes for number, its_votes in cast.items() if its_votes}

    def _safe_rule(self, group: _Group, voters: _Voters) -> Iterator[MinedRule]:
        """Yield the widest spelling that does no harm, if there is one."""
        members, within = self._members[group], self._within(group, voters)
        # A rule is placed by its first feature, and a notebook, say, marks no folder.
        with_folders = Counter(
            name for n in members for name in group if self._project_dirs(n, name)
        )
        features = tuple(sorted(group, key=lambda name: -with_folders[name]))
        for scope, pattern in _spellings(within):
            rule = Rule(features, scope, pattern, "")
            harmed = {n for n in self._members[_EVERYONE] if self._harms(n, rule)}
            if self._is_tolerable(harmed, members) and not self._hides_wanted_files(rule):
                lift = self._lift(group, voters)
                yield MinedRule(features, scope, pattern, len(within), len(members), lift)
                return

    def _is_tolerable(self, harmed: set[int], members: set[int]) -> bool:
        """Also reject a name such as `lib/` that is often source in other kinds of project."""
        limits = self._thresholds
        share = len(harmed) / len(self._detections)
        is_source = len(harmed) >= limits.min_repos and share > max(_SOURCE_SHARE, limits.max_harm)
        return not is_source and len(harmed & members) / len(members) <= limits.max_harm

    def _harms(self, number: int, rule: Rule) -> bool:
        lines = place_rules((rule,), self._project_dirs(number, rule.features[0]))
        patterns = filter(None, (parse(line.pattern) for line in lines))
        return any(hidden(pattern, (), self._detections[number].tree) for pattern in patterns)

    def _hides_wanted_files(self, rule: Rule) -> bool:
        """A mined rule may follow a template's negation, which it must not undo."""
        patterns = (
            parse(each.pattern)
            for feature in (*ALWAYS, *rule.features)
            for each in self._templates.sections.get((feature,), ())
        )
        spared = (path for each in patterns if each and each.is_negation for path in samples(each))
        hides = Matcher([rule.pattern], any_case=True).ignores
        is_like_source = _LIKE_SOURCE.fullmatch(rule.pattern) is not None
        return is_like_source or any(map(hides, (*_KEPT, *_AUTHORED, *spared)))

    def _project_dirs(self, number: int, feature: str) -> tuple[str, ...]:
        findings = self._detections[number].findings
        return next((each.folders for each in findings if each.feature == feature), ("",))


def _spellings(voters: _Voters) -> Iterator[tuple[str, str]]:
    """Yield the scope and the pattern that most repositories give, and then a narrower scope."""
    counts = Counter(glob for cast in voters.values() for glob in {vote.glob for vote in cast})
    glob = min(counts, key=lambda glob: (-counts[glob], len(glob), glob))
    as_folder = sum(all(vote.is_for_folders for vote in cast) for cast in voters.values())
    anchored = sum(all(vote.is_anchored for vote in cast) for cast in voters.values())
    pattern = f"{glob}/" if 2 * as_folder >= len(voters) else glob
    if 2 * anchored < len(voters) and scope_of(pattern) == "anywhere":
        yield "anywhere", pattern
    yield "beside", pattern


def _is_implied(rule: MinedRule, others: Iterable[MinedRule]) -> bool:
    wider = Matcher(each.pattern for each in others if each.scope in ("anywhere", rule.scope))
    inside = f"/{ANYTHING}" if rule.pattern.endswith("/") else ""
    return all(wider.ignores(path + inside) for path in paths_of(rule.pattern.removesuffix("/")))
