"""Ranks skills by their relevance to a query.

A task that needs one skill often needs related ones, whose descriptions share words with that skill
but not with the query. So the best few skills are also run as queries, and those scores are added.
This is pseudo-relevance feedback.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from brevi.catalog.bm25 import truncated
from brevi.catalog.entries import NO_HINTS, RankingHints, Similarity, Skill
from brevi.catalog.scorer import CACHED_TURNS, Scorer, add_z_scores, best_first
from brevi.catalog.words import UNSPACED, terms, words

_NAME_WEIGHT: Final = 2.0
_PROFILE_WEIGHT: Final = 0.7
"""The weights of a term in a name and in a profile. A term in the description has weight 1."""
_FEEDBACK_SKILLS: Final = 3
_FEEDBACK_WEIGHT: Final = 0.35
_CLEAR_SCORE: Final = 0.8
_FEEDBACK_THRESHOLD: Final = 2
"""The z-score that a skill needs if it matches only through feedback."""

_MENTION: Final = re.compile(
    r"""(?<![\w/.-])([/$@`]|[Ss]kill(?:: ?| )[/$@`"']?)?(\w[\w:.+#-]*+)(/?)"""
    r"""(?=([`"']? [Ss]kill\b)?)"""
)
# Chinese and Japanese put no space around a name in Latin letters.
_SCRIPT_CHANGE: Final = re.compile(rf"(?<=[{UNSPACED}])(?=[!-~])|(?<=[!-~])(?=[{UNSPACED}])")


class Ranked(NamedTuple):
    skill: Skill
    is_named: bool = False
    is_clear: bool = False
    """Whether it matches well in absolute terms, not just better than the others."""


def search(skills: Sequence[Skill], query: str, hints: RankingHints = NO_HINTS) -> list[Skill]:
    return [each.skill for each in ranker(skills, hints)(query)]


def named_in(skills: Sequence[Skill], text: str) -> list[Skill]:
    """Return the skills that a text names. A name that is a plain word needs a marker: `/pdf`."""
    mentions = {
        name.casefold()
        for sign, word, slash, called_skill in _MENTION.findall(_SCRIPT_CHANGE.sub(" ", text))
        for name in [word.rstrip(":.-")]
        if not slash and (sign or called_skill or not name.isalpha())
    }
    return [skill for skill in skills if skill.name.casefold() in mentions]


def ranker(skills: Sequence[Skill], hints: RankingHints) -> Callable[[str], Sequence[Ranked]]:
    """Return a function that maps a query to the relevant skills, best first."""
    known = hints.profiles
    profiles = tuple(known.get(Skill(*skill[:2]), ()) for skill in skills) if known else ()
    return _ranker(tuple(skills), profiles, hints.similarity)


@lru_cache(maxsize=8)
def _ranker(
    skills: tuple[Skill, ...], profiles: tuple[tuple[str, ...], ...], similarity: Similarity | None
) -> Callable[[str], Sequence[Ranked]]:
    documents = [
        [
            (skill.name, _NAME_WEIGHT),
            (skill.description, 1),
            *((line, _PROFILE_WEIGHT) for line in profile),
        ]
        for skill, profile in zip(skills, profiles or [()] * len(skills), strict=True)
    ]
    texts = [f"{_normalised(skill.name).strip()}: {skill.description}" for skill in skills]
    scorer = Scorer(documents, texts, similarity)
    # A name made only of stop words, such as `help`, would match too many queries.
    spellings = [_normalised(skill.name) if terms(skill.name) else "" for skill in skills]

    @lru_cache(maxsize=CACHED_TURNS)
    def ranked(query: str) -> Sequence[Ranked]:
        # An exact name ranks first, and then a name spelled as words: "the PDF editing".
        named = {skill.name for skill in named_in(skills, query)}
        said = _normalised(truncated(query))
        naming = [
            2 if skill.name in named else int(bool(spelling) and spelling in said)
            for skill, spelling in zip(skills, spellings, strict=True)
        ]
        scores = scorer.scores(query)
        if not (any(naming) or scores.has_signal):
            return ()
        combined = scores.fused()
        combined = add_z_scores(combined, _feedback_scores(scorer, combined), _FEEDBACK_WEIGHT)
        return [
            Ranked(skills[n], naming[n] > 0, scores.is_clear(n, _CLEAR_SCORE))
            for n in sorted(best_first(combined), key=naming.__getitem__, reverse=True)
            if naming[n] or scores.is_relevant(n) or combined[n] > _FEEDBACK_THRESHOLD
        ]

    return ranked


def _feedback_scores(scorer: Scorer, combined: Sequence[float]) -> list[float]:
    feedback = [0.0] * len(combined)
    leaders = [n for n in best_first(combined)[:_FEEDBACK_SKILLS] if combined[n] > 0]
    for leader in leaders:
        scores = scorer.index.scores(scorer.texts[leader])
        own, scores[leader] = scores[leader], 0
        scores[leader] = max(scores)
        weight = (combined[leader] / combined[leaders[0]]) ** 2 / (own or 1)
        feedback = [sum_ + weight * score for sum_, score in zip(feedback, scores, strict=True)]
    return feedback


def _normalised(text: str) -> str:
    return f" {' '.join(words(text)).casefold()} "
