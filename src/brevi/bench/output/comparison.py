"""Runs every arm on every case, with a temporary archive and none of the user's settings."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from brevi.bench.gates import Verdict
from brevi.bench.output.arms import RAW, TAIL, Arm, Role, brevi_arm, peer_arm
from brevi.bench.output.cases import Case, Group, read_cases
from brevi.bench.output.fixture import fixture
from brevi.bench.output.gates import verdicts
from brevi.bench.output.judge import Judge, JudgeCost
from brevi.bench.output.scores import Score, Summary, score, summarise
from brevi.bench.processes import RunError
from brevi.bench.provenance import Provenance, provenance
from brevi.bench.tokens import ENCODING
from brevi.endpoint import Endpoint
from brevi.output.archive import Archive


class Trial(NamedTuple):
    role: Role
    groups: dict[Group, Summary]
    scores: tuple[Score, ...]
    gap: str = ""
    """Why the arm has no figures. If it fails on one case, its other results are dropped too."""


class Comparison(NamedTuple):
    version: int
    """The version of this record's JSON format."""
    passed: bool
    """Whether Brevi's invariants hold and its gates are met. Peers do not affect this."""
    budget: int
    tokenizer: str
    arms: dict[str, Trial]
    gates: tuple[Verdict, ...]
    judge: JudgeCost | None
    provenance: Provenance


def compare(
    folder: Path | None,
    *,
    budget: int,
    bounds: Mapping[str, float] | None,
    peers: Sequence[str],
    start: Path,
    endpoint: Endpoint | None,
    progress: Callable[[str], None],
) -> Comparison:
    """Measure the fixture and the cases in `folder`. With `bounds` None, no gate is applied."""
    cases = [fixture(), *(read_cases(folder) if folder else ())]
    judge = Judge(endpoint) if endpoint else None
    trials = {}
    with tempfile.TemporaryDirectory(prefix="brevi-bench-") as scratch:
        archive = Archive(Path(scratch, "archive"))
        for arm in (
            RAW,
            brevi_arm(archive, budget),
            *([brevi_arm(archive, budget, endpoint)] if endpoint else []),
            TAIL,
            *(peer_arm(command, start, budget) for command in peers),
        ):
            if len(cases) > 1:
                progress(f"measuring {arm.name} on {len(cases)} cases")
            trials[arm.name] = _trial(arm, cases, judge)
    gates = () if bounds is None else tuple(verdicts(trials["smart"].scores, bounds))
    own = [s for trial in trials.values() if trial.role == "brevi" for s in trial.scores]
    is_sound = not any(s.breaches for s in own)
    return Comparison(
        version=1,
        passed=is_sound and all(gate.is_met for gate in gates if gate.is_applied),
        budget=budget,
        tokenizer=ENCODING,
        arms=trials,
        gates=gates,
        judge=judge.cost if judge else None,
        provenance=provenance(),
    )


def _trial(arm: Arm, cases: Sequence[Case], judge: Judge | None) -> Trial:
    scores = []
    for case in cases:
        try:
            scores.append(score(case, arm.shorten(case), judge))
        except RunError as error:
            return Trial(arm.role, {}, (), f"On {case.name}: {error}")
    grouped = {group: [s for s in scores if s.group == group] for group in get_args(Group)}
    groups = {group: summarise(its) for group, its in grouped.items() if its}
    return Trial(arm.role, groups, tuple(scores))
