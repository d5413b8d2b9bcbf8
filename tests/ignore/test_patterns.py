"""Brevi's reading of a pattern, against git's."""

import random

import pytest

from brevi.bench.ignore.oracle import git_oracle
from brevi.ignore.core.patterns import Matcher, escaped, parse
from brevi.ignore.core.tree import Tree
from support import require_git

NAMES = ["a", "b", "ab", "a.b", "B", "a b", "a ", "[a]", "*", "!a", "#a", "a\\b", "-", "1"]
GLOBS = [
    *(
        "a",
        "b",
        "a*",
        "*b",
        "*",
        "**",
        "?",
        "a?b",
        "*.*",
        "*.b",
        "*.[!a]",
        "a**b",
        "[ab]",
        "[!a]",
        "[a-b]b",
        "[b-a]",
    ),
    *(
        "[]a]",
        "[a-]",
        "[[:digit:]]",
        "[[:no:]]",
        "a[b]c",
        "\\*",
        "\\[a]",
        "\\!a",
        "\\#a",
        "a\\ ",
        "a ",
    ),
]


def line(chance):
    glob = "/".join(chance.choices(GLOBS, k=chance.choice([1, 1, 2, 3])))
    return chance.choice(["", "", "!", "/", "!/"]) + glob + chance.choice(["", "", "/"])


def paths(chance):
    return {"/".join(chance.choices(NAMES, k=chance.randint(1, 4))) for _ in range(60)}


def test_a_file_is_read_as_git_reads_it():
    require_git()
    with git_oracle() as git:
        for chance in map(random.Random, range(250)):
            lines, files = [line(chance) for _ in range(chance.randint(1, 4))], paths(chance)
            matcher = Matcher(lines)
            hidden = git.hidden("".join(f"{each}\n" for each in lines), files)
            assert set(filter(matcher.ignores, files)) == set(hidden), lines


@pytest.mark.parametrize("many", [0, 1000])
def test_a_tree_finds_all_that_a_pattern_matches(monkeypatch, many):
    monkeypatch.setattr("brevi.ignore.core.tree._MANY_NAMES", many)
    for chance in map(random.Random, range(500)):
        pattern, tree = parse(line(chance)), Tree(paths(chance))
        everything = filter(pattern.test(any_case=True), tree.files | tree.folders)
        assert tree.matching(pattern, any_case=True) == set(everything), pattern


def test_an_escaped_path_matches_only_itself():
    require_git()
    with git_oracle() as git:
        for name in NAMES:
            assert list(git.hidden(f"/{escaped(name)}\n", NAMES)) == [name]


def test_many_wildcards_do_not_hang():
    assert not Matcher(["*a" * 40 + "b", "**/a/" * 40 + "b"]).ignores("a/" * 60 + "a" * 200)
