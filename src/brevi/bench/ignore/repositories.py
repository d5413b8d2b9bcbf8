"""Scores harm and coverage on real repositories, against their own ignore files.

Harm is a tracked file that the generated text hides and the repository's own does not. Avoiding
it on the tree that the generator saw is easy, so it is also taken with the text for an earlier
tree: that counts the files which the project went on to add.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean, median_high
from typing import NamedTuple

from brevi.bench.ignore.coverage import GenericPatterns
from brevi.bench.ignore.normalize import rule_lines
from brevi.bench.ignore.oracle import GitOracle
from brevi.errors import BreviError
from brevi.ignore.corpus import Repository


class RepositoryScore(NamedTuple):
    name: str
    harm: dict[str, str]
    """Each hidden file, with the rule that hides it."""
    later_harm: dict[str, str] | None
    """The same for the text made from the earlier tree. None if the corpus has no such tree."""
    samples: int
    missed: tuple[str, ...]
    """The sample paths that its own file hides and the generated one does not."""
    rules: int

    @property
    def coverage(self) -> float | None:
        return 1 - len(self.missed) / self.samples if self.samples else None


class CorpusScore(NamedTuple):
    repositories: tuple[RepositoryScore, ...]
    harmed: int
    harmed_later: int | None
    coverage: float | None
    """The mean over the repositories that have samples."""
    coverage_micro: float | None
    median_rules: int

    @classmethod
    def of(cls, scores: Sequence[RepositoryScore]) -> CorpusScore:
        later = [bool(score.later_harm) for score in scores if score.later_harm is not None]
        coverages = [score.coverage for score in scores if score.coverage is not None]
        samples = sum(score.samples for score in scores)
        missed = sum(len(score.missed) for score in scores)
        return cls(
            repositories=tuple(scores),
            harmed=sum(bool(score.harm) for score in scores),
            harmed_later=sum(later) if later else None,
            coverage=fmean(coverages) if coverages else None,
            coverage_micro=1 - missed / samples if samples else None,
            median_rules=median_high(score.rules for score in scores),
        )


def score_repository(
    repository: Repository,
    text: str,
    earlier_text: str | None,
    generic: GenericPatterns,
    oracle: GitOracle,
) -> RepositoryScore:
    own_text = "".join(f"{line}\n" for line in repository.gitignore)
    tracked = set(repository.tree)
    candidates = set(generic.samples(rule_lines(own_text))) - tracked
    try:
        meant = oracle.hidden(own_text, tracked | candidates).keys()
        visible, samples = sorted(tracked - meant), candidates & meant
        return RepositoryScore(
            name=repository.name,
            harm=oracle.hidden(text, visible),
            later_harm=None if earlier_text is None else oracle.hidden(earlier_text, visible),
            samples=len(samples),
            missed=tuple(sorted(samples - oracle.hidden(text, samples).keys())),
            rules=len(rule_lines(text)),
        )
    except BreviError as error:
        raise BreviError(f"{repository.name}: {error}") from None
