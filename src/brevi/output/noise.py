"""Recognises the lines that a successful command's output can lose: progress and passing tests.

A pattern here must match a whole line in the exact form that a tool writes, because a false match
cuts a line of the answer. The looser table in `patterns` only ranks lines of output that must be
cut anyway. For example, that table takes any line that starts with "Building" for progress, and
this one takes only such lines as `[ 12%] Building C object a.o`.
"""

# A pattern is not broken over lines, and tools print look-alike signs.
# ruff: noqa: E501, RUF001

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import compress, count
from typing import Final

from brevi.output.forms import MOST_CACHED, form
from brevi.output.patterns import PREFIX
from brevi.output.regexes import lazy

_LONGEST_LINE: Final = 600


class Noise(Enum):
    PROGRESS = auto()
    PASSED = auto()
    """A passing test, in a form that only a test runner writes."""
    STARTED = auto()
    """The start of a test. It stays if the test prints something, to say which test did."""
    TEST_ID = auto()
    """A test's id alone. It is a start if a passing test follows, and else a list of tests."""
    TICK = auto()
    """A passing test only if a test summary follows. Checklists and tables use these forms too."""
    TICK_DETAIL = auto()
    """The timing that TAP writes under a tick."""


_TICKS: Final = (Noise.TICK, Noise.TICK_DETAIL)
_STARTS: Final = (Noise.STARTED, Noise.TEST_ID)

_TABLE: Final = r"""
# pip
PROGRESS     Collecting [\w.-]+(?:[\[<>=~!]\S*)?(?: \(from .*\))?
PROGRESS     Requirement already satisfied: \S+ in .* \(from .*\)
PROGRESS     (?:Preparing metadata|Installing \w+ dependencies|Getting requirements|Building wheel for) ?.*(?:: started|: finished with status 'done'|\.\.\. done)
# Downloads, and bars with a rate. A bar without a rate may be a chart.
PROGRESS     (?:Downloading|Fetching|Using cached) [\w@-]*[./:]\S*\w(?: \([\d.]+ ?\w+\))?(?: ?\.\.\.)?
PROGRESS     [━╸╺ ]{10,}[\d.]+/[\d.]+ \w+ .*(?:eta [-\d:]+|\d:\d\d:\d\d)
PROGRESS     [^|]*\d%\|[^|]*\| *\S+/\S+ \[[\d:]+<[\d:?]+, *[\d.?]+ ?\w+/\w+\]
PROGRESS     \d+K(?: +\.{1,10}){1,5} +\d+% .*
PROGRESS     (?i:progress|(?:down|up)?loading|processing|fetching)[:. ]+(?:[a-z]+ )?(?:\d+(?:\.\d+)?%|\d+(?:/| of )\d+)(?: ?\.\.\.)?
# Cargo, Go, Maven, Gradle, CMake and Ninja
PROGRESS     (?:Compiling|Checking|Download(?:ing|ed)|Fresh|Documenting) [\w-]+ v\d+\.\d+\.\S+(?: \(.*\))?
PROGRESS     go: downloading \S+ v\S+
PROGRESS     Download(?:ing|ed) from [\w.-]+: \w+://\S+(?: \(.*/s\))?|Progress \(\d+\): .*
PROGRESS     > Task :\S+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE)
PROGRESS     \[ *\d+(?:%|/\d+)\] (?:(?:Building|Compiling) \S+ object|Linking \w+ (?:executable|\w+ library)|Built target) \S+
# apt, git and docker pull
PROGRESS     (?:Get|Hit):\d+ \w+:/.*|\(Reading database \.\.\..*|Selecting previously unselected package \S+
PROGRESS     Preparing to unpack \S+ \.\.\.|(?:Unpacking|Setting up|Processing triggers for) \S+ \(\S+\) \.\.\.
PROGRESS     (?:remote: )?(?:(?:Counting|Compressing|Receiving|Writing) objects|Resolving deltas|Updating files): +\d+% .*
PROGRESS     [0-9a-f]{12}: (?:Pulling fs layer|Waiting|Verifying Checksum|(?:Download|Pull) complete|Already exists)
# Terraform and OpenTofu. The lines that say what was created or destroyed are the answer.
PROGRESS     [\w-]+\.\S+: (?:(?:Refreshing state|Reading|Creating|Modifying|Destroying|Still [a-z]+)\.\.\.|Read complete after \w+)(?: \[.*\])?

# pytest
PASSED       [^\s:]+::[\w:.-]+(?:\[.*\])? PASSED(?: +\[ *\d+%\])?
PASSED       \[gw\d+\] \[ *\d+%\] PASSED \S+::.*
PASSED       (?:\S+\.py )?\.+ +\[ *\d+%\]
STARTED      [^\s:]+\.py \.+
TEST_ID      [^\s:]+\.py::[\w:]+(?:\[.*\])?
# unittest, Cargo, Go, GoogleTest, CTest, Surefire and .NET
PASSED       (?:test\w* \([\w.]+\)|test \S+(?: - .*)?) \.\.\. ok
STARTED      (?:test\w* \([\w.]+\)|test \S+) \.\.\.
PASSED       --- PASS: \S+ \([\d.]+s\)|=== PAUSE +\S+
STARTED      === (?:RUN|CONT|NAME) +\S+
PASSED       \[ +OK \] \S+ \(\d+ ms\)
STARTED      \[ RUN +\] \S+
PASSED       \d+/\d+ Test +#\d+: \S+ \.+ +Passed +[\d.]+ sec
PASSED       Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: [\d.,]+ s(?:ec)? -+ in \S+
PASSED       Passed \S+ \[(?:< )?\d+ m?s\]
# Jest, Vitest, Mocha, Node's runner and TAP
PASSED       PASS +\S+\.[cm]?[jt]sx?(?: \([\d.]+ m?s\))?
TICK         [✓✔√] (?!.*\| \d+ (?:skipped|todo)).*|ok \d+(?: [^#]*)?|# Subtest: .*|PASSED|\.{4,}
TICK_DETAIL  ---|duration_ms: [\d.]+|type: '\w+'|\.\.\.
"""

_ROWS: Final = [row.split(maxsplit=1) for row in _TABLE.splitlines() if row[:1].isupper()]
_GROUPS: Final = "|".join(
    f"(?P<{kind}>{'|'.join(pattern for name, pattern in _ROWS if name == kind)})"
    for kind in Noise.__members__
)
_NOISE: Final = lazy(rf"{PREFIX}\s*+(?:{_GROUPS})")

_TEST_SUMMARY: Final = lazy(
    r"(?:Tests:?|Test Files) +.*\d+ passed|\d+ passing\b|[#ℹ] pass \d+$|1\.\.\d+$|Ran \d+ tests? in"
    r"|=* ?(?:\d+ \w+, )*\d+ passed\b.* (?:in |\()[\d.]+ ?m?s|\d+ (?:examples?|specs?|runs|tests?), \d+ "
)


def content(texts: Iterable[str], *, is_whole: bool = True) -> Iterator[tuple[int, str]]:
    """Yield each line that is not noise, with its index. `texts` may be read twice.

    If they are not the whole output, a test summary may still follow them.
    """

    @cache
    def last_summary() -> int:
        starts = (text[:_LONGEST_LINE].strip() for text in texts)
        return max(compress(count(), map(_TEST_SUMMARY.match, starts)), default=-1)

    previous: Noise | None = None
    held: list[tuple[int, str]] = []
    for line, text in enumerate(texts):
        kind = _noise(form(text)) if len(text) <= _LONGEST_LINE else None
        if kind in _TICKS:
            is_tick = Noise.TICK in (kind, previous) and (not is_whole or line <= last_summary())
            kind = Noise.TICK if is_tick else None
        if kind is None:
            if previous and not text.strip():
                continue
            yield from held
            yield line, text
        if held and not (kind is previous is Noise.TEST_ID):
            held.clear()
        if kind in _STARTS:
            held.append((line, text))
        previous = kind
    # One id at the end is the test that is running now.
    if len(held) > 1:
        yield from held


@lru_cache(maxsize=MOST_CACHED)
def _noise(text: str) -> Noise | None:
    found = _NOISE.fullmatch(text.rstrip())
    return Noise[found.lastgroup] if found and found.lastgroup else None
