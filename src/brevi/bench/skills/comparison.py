"""Runs every mode on every query, without the user's settings, pins or profiles."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from brevi.bench.gates import Verdict
from brevi.bench.provenance import Provenance, provenance
from brevi.bench.skills.arms import Arm, skill_arms, tool_arms
from brevi.bench.skills.gates import verdicts
from brevi.bench.skills.generated import generated
from brevi.bench.skills.model_choice import Choices, Chooser
from brevi.bench.skills.scores import Trial, trial
from brevi.bench.skills.speed import Speed, speed
from brevi.bench.skills.suites import Query, Suite
from brevi.bench.tokens import ENCODING
from brevi.catalog.entries import RankingHints, Similarity


class Group(NamedTuple):
    entries: int
    queries: int
    modes: dict[str, Trial]


class Comparison(NamedTuple):
    version: int
    """The format version of this record, as `--json` and `--report` write it."""
    passed: bool
    """Whether the invariants hold and the gates are met. Timings and model choices do not count."""
    is_semantic: bool
    tokenizer: str
    groups: dict[str, Group]
    gates: tuple[Verdict, ...]
    subject: str
    """The group on which the time and the model's choices were measured."""
    speed: Speed
    model: str | None
    choices: dict[str, Choices]
    provenance: Provenance


def compare(
    suite: Suite,
    *,
    similarity: Similarity | None,
    bounds: Mapping[str, float] | None,
    chooser: Chooser | None,
    progress: Callable[[str], None],
) -> Comparison:
    """Measure the generated suite and `suite`. With `bounds` None, no gate is applied."""
    hints, made, is_semantic = (
        RankingHints(similarity=similarity),
        generated(),
        similarity is not None,
    )
    groups = dict([*_groups("generated-", made, hints), *_groups("", suite, hints)])
    gates = tuple(
        verdict
        for name, group in groups.items()
        if bounds is not None
        for verdict in verdicts(name, group.modes, bounds, is_semantic)
    )
    subject, (skills, queries, *_) = (
        ("skills", suite) if suite.skills else ("generated-skills", made)
    )
    times = speed(skills, queries)
    choices = {}
    if chooser:
        for arm in skill_arms(skills, hints):
            progress(f"asking {chooser.model} about {len(queries)} queries in the mode {arm.mode}")
            choices[arm.mode] = chooser.trial(arm, queries)
    trials = [each for group in groups.values() for each in group.modes.values()]
    is_sound = not (times.breaches or any(each.breaches for each in trials))
    return Comparison(
        version=1,
        passed=is_sound and all(gate.is_met for gate in gates),
        is_semantic=is_semantic,
        tokenizer=ENCODING,
        groups=groups,
        gates=gates,
        subject=subject,
        speed=times,
        model=chooser.model if chooser else None,
        choices=choices,
        provenance=provenance(),
    )


def _groups(prefix: str, suite: Suite, hints: RankingHints) -> Iterator[tuple[str, Group]]:
    if skills := suite.skills:
        yield f"{prefix}skills", _group(len(skills), skill_arms(skills, hints), suite.skill_queries)
    if tools := suite.tools:
        yield f"{prefix}tools", _group(len(tools), tool_arms(tools, hints), suite.tool_queries)


def _group(entries: int, arms: Sequence[Arm], queries: Sequence[Query]) -> Group:
    return Group(entries, len(queries), {arm.mode: trial(arm, queries) for arm in arms})
