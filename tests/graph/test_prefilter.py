"""The prefilter of `affected` may pass a text that does not match, but never rejects a match."""

import random
import re

import pytest

from brevi.graph.tasks.affected.prefilter import possible

ATOMS = (
    "a",
    "b",
    "c",
    "ab",
    " ",
    "[ab]",
    "[^a]",
    "[a-c]",
    ".",
    r"\w",
    r"\ ",
    r"\x61",
    "[]a]",
    "[|(]",
)
POSITIONS = (r"\b", "^", "$", "(?<!a)", "(?<=b)", "(?=c)", "(?!a)")


def random_pattern(rng, depth=0):
    def part():
        if rng.random() < 0.15:
            return rng.choice(POSITIONS)
        atom = rng.choice(ATOMS)
        if depth < 2 and rng.random() < 0.3:
            atom = f"{rng.choice(('(', '(?:', '(?i:', '(?>'))}{random_pattern(rng, depth + 1)})"
        return atom + rng.choice(("", "", "", "", "?", "*", "+", "+?", "{2}"))

    options = ("".join(part() for _ in range(rng.randint(0, 4))) for _ in range(rng.randint(1, 3)))
    return "|".join(options)


def test_no_match_is_rejected():
    rng, rejected = random.Random(1), 0
    for _ in range(1500):
        pattern = rng.choice(("", "", "(?i)")) + random_pattern(rng)
        for text in ("".join(rng.choices("abcA \n", k=rng.randint(0, 6))) for _ in range(12)):
            left = list(possible(pattern, text, text))
            rejected += not left
            is_found = any(re.search(each, text, re.MULTILINE) for each in left)
            assert is_found == bool(re.search(pattern, text, re.MULTILINE)), (pattern, text)
    assert rejected > 1000


@pytest.mark.parametrize(
    ("text", "passes"),
    [('import a from "./a"', False), ('import a from "node:a"', True), ("Deno.run()", True)],
)
def test_a_text_needs_the_literals_of_one_alternative(text, passes):
    assert any(possible(r"""\b(from|import) ["']node:|\bDeno\.\w+""", text, text)) is passes
