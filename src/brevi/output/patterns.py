"""The table of patterns that gives each line its kind. `evidence` applies it.

A row has a kind, a keyword and a pattern, and the first row that matches wins. For speed, a pattern
is tried only on a line that contains the keyword, in any case. A row whose keyword is `-` must
match at the start of the line, after its indentation and any timestamp or CI prefix. A pattern sees
at most a few hundred characters of a line's form (see `forms`).
"""

# A row is not broken over lines, and tools print look-alike signs.
# ruff: noqa: E501, RUF001

from __future__ import annotations

from enum import IntEnum, auto
from typing import Final


class Kind(IntEnum):
    PLAIN = auto()
    BLANK = auto()
    PASSED = auto()
    """A test that passed or was skipped, whatever its name says."""
    PROGRESS = auto()
    COMMAND = auto()
    """A script's echo of the command that it runs next."""
    SUSPECT = auto()
    """The line has a word such as "error", which may be only part of a name or a remark."""
    WARNING = auto()
    # All kinds below are evidence.
    CONSTRAINT = auto()
    SUMMARY = auto()
    FRAME = auto()
    DIAGNOSTIC = auto()
    DETAIL = auto()
    """A part of a failure: expected and actual values, a frame's source, a file's heading."""
    FAILURE = auto()
    TEST = auto()
    """A test that failed."""
    EXIT = auto()


_PARTS: Final = {
    "<FILE>": r"(?:[A-Za-z]:)?[\w./\\@+~$-]*(?:\w\.[A-Za-z][\w+]{0,9}|(?:Make|Docker|Gem|Rake)file)",
    # These two surround a word that is not part of a name, a path or a flag.
    "<WORD": r"(?<![\w/.\\=-])(?<!\b0 )(?<!\b[Nn]o )(?<!without )",
    "WORD>": r"""(?![\w/\\-]|\.\w|"?\s*[:= ]\s*(?:0|false|null|nil|[Nn]one|""|\[\])(?![\w.]))""",
    "<UNTROUBLED>": r"^(?!.*(?:\s(?:ERROR|FAIL)|\bfailed for|\berror:|(?:Error|Exception): )).*",
}

PREFIX: Final = (
    r"(?:[^\t]{1,80}+\t[^\t]{1,80}+\t(?=\S?\d{4}-))?"  # gh run view --log
    r"(?:(?!err|warn|fa)[a-z][\w.-]*+ +\| |\[pod/\S+\] |#\d+ [\d.]+ )?"  # Compose, kubectl, Docker
    r"(?:\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z |\[[\dT:.Z -]{8,26}\] )?"
    r"(?:\[(?:INFO|info)\] )?"
)
"""Matches the prefix that a CI runner or a container tool adds to each line.

Each part has a tab, a `|`, a `#`, a `] ` or a `Z `. `evidence.normalise` looks for those first.
"""

RECORD: Final = r"\d\d:\d\d:\d\d.{0,80}?\b(?:ERRO|WARN|CRIT|FATAL|SEVERE|[Ee]rror|[Ww]arn)"
"""Matches a server's log record of an error or a warning: a time, then a level."""

_TABLE: Final = r"""
# Closing summaries come first, because they count failures without being one.
SUMMARY     -           [=\s]*\d+ (?:passed|failed|passing|failing|pending|skipped|errors?)\b
SUMMARY     -           =+ .*\d (?:passed|failed|errors?)\b|no tests ran|OK(?: \(|, but|$)|FAILED \(
SUMMARY     -           (?:Tests?|Test (?:Suites|Files)|Specs|Passed!|Failed!)[: ] +[-\w: ]*\d
SUMMARY     -           (?:Ran|Executed|Found|Passed) \d+ |Total tests: \d|\d+% tests passed
SUMMARY     -           test result: |[#ℹ] (?:tests|pass|fail) \d+$|ok\s+\S+\s+(?:[\d.]+s|\(cached)
SUMMARY     -           [✖×]? ?\d+ (?:tests?|examples?|runs|specs?|problems?|scenarios?)[ ,] ?[(\d]
SUMMARY     -           (?:\[\w+\] )?Tests run: (?!.*Time elapsed)|PASS \d+ FAIL \d
SUMMARY     -           BUILD SUCCESS|Build succeeded|Finished [`\w]+ .*target|All checks|Success:\s
SUMMARY     -           Successfully (?:installed|built)|(?:added|removed|changed) \d+ packages?
SUMMARY     -           Plan: \d|Apply complete

# A line that starts as a failure is one, even if it goes on to quote a pass.
TEST        -           --- FAIL|FAIL(?:ED)?\b|not ok\b|[✕✗✘×✖●] |\[ +FAILED +\]|Failed \S+ \[
TEST        -           _{3,} .+ _{3,}$|_ \S.{60,} _$|---- \S+ std(?:out|err) ----|rspec \./
TEST        -           \d+\) (?!Warning)\S|(?:Failure|Error):$|ERROR:? \S+(?: \(|::)
DETAIL      -           E(?:  |$)|> {3}|[-+]{1,3} ?(?i:expected|actual|received)\b
DETAIL      -           (?i:expected|actual|received|got|want(?:ed)?|left|right|but(?: was)?)\s*:
FAILURE     -           [\w.:$]*(?:Error|Exception)(?: \[\w+\])?(?:: |$| at )|WARNING: DATA RACE

# Tests that passed.
PASSED      -           [✓✔√] |ok \d|--- (?:PASS|SKIP)|(?:PASS|SKIP)(?:P?ED)?\b|Passed\s
PASSED      -           \S+::\S.* (?:PASSED|XPASS|(?:SKIPPED|XFAIL)(?: \(.*)?) *(?:\[ *\d+%\])?$
PASSED      -           === (?:RUN|PAUSE|CONT|NAME)|\[ +(?:RUN|OK|PASSED) +\]|# Subtest:\s
PASSED      -           (?:\S+ )?[.sx]++ *(?:\[ *\d+%\]|\d+ / \d+ \( *\d+%\))$|\.{4,}+$|\?\s.*no test
PASSED      -           Tests run: \d+, Failures: 0, Errors: 0|Start +\d+: |Test Case .* (?:pass|star)
PASSED      pass        <UNTROUBLED>(?:\s(?:PASSED|XPASS)\b|\.\.\. *(?i:pass(?:ed)?)\b|\[PASS(?:ED)?\])
PASSED      ok          \.\.\. ?(?:ok|OK)(?: \(.*\))?$|: OK, p
PASSED      ok          <UNTROUBLED>\s\s(?:ok|OK|\[ ?OK ?\])$
PASSED      skipped     <UNTROUBLED>\sSKIPPED\b|\.\.\. skipped
PASSED      xfail       \bXFAIL\b
PASSED      ignored     \.\.\. ignored

# The end of a command that failed.
EXIT        exit        (?i)\bexit(?:ed)?(?: with)?[ _-]?(?:(?:code|status|value)\W{0,3})?-?[1-9]\d*\b
EXIT        terminated  (?i)\bterminated (?:with|by) (?:status|code|signal) [1-9A-Z]
EXIT        return      (?i)\breturn(?:ed)? ?code\W{1,3}[1-9]
EXIT        non-zero    non-zero (?:exit|code|status)
EXIT        -           g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped|BUILD FAIL|Build FAILED
EXIT        -           No output has been received|The job exceeded the maximum|Killed$

# Warnings come before the errors and places that they mention, but after a prohibition.
CONSTRAINT  must not    (?i)\bmust not\b
WARNING     -           (?i:\W{0,3}(?:npm |\w+: )?(?:warn(?:ing)?|deprecat(?:ed|ion))\b)|W:\s
WARNING     -           \d+:\d+\s+warning\s
WARNING     warning     ^(?:(?!\berror\b).)*?(?:(?:[:)] |- )(?i:warning)\b ?\w*:|\wWarning:\s)
WARNING     warn        ^(?:(?!ERROR|FATAL).){0,80}?(?:\bWARN(?:ING)?\b|\[warn|level\W{1,4}warn)

TEST        fail        \s(?:FAILED|FAIL)\b(?![:=] ?0)|<<< FAILURE|\*\*\*Failed|\[FAIL(?:ED)?\]
TEST        error       \.\.\. ERROR$

# Expected and actual values.
DETAIL      -           (?i:expect(?:ed|ing))[ (]|(?i:found)\s*:|assert\b
DETAIL      -           Which is: |Value of: |Error Trace:
DETAIL      expected    (?i)\bexpected\b.*\b(?:but|got|found|actual|received|to (?:be|eq))
DETAIL      want        \bgot\b.*\bwant\b|\bwant\b.*\bgot\b

# Stack frames.
FRAME       file "      \bFile "[^"]+", line \d
FRAME       -           at \S.*(?::\d+|\(.*\))\)?(?: ~?\[.*\]| \{)?$|at .*:line \d|❯ .*:\d+
FRAME       -           #\d+ +(?:0x|\S+ \(|/)|\d+: +(?:0x|\S*::|rust_)|==\d+== +(?:at|by)\s
FRAME       -           (?:from |# )?<FILE>:\d+(?::in [`']| \+0x|$)|goroutine \d+ \[
FRAME       -           \([\w .-]+\) <FILE>:\d+: |\.\.\. \d+ (?:more|common frames)
FRAME       0x          #\d+ +0x[\da-f]+\s
FRAME       at          \sat (?:async |new )?[\w$<>./*()-]+ ?\([\w./:-]+:\d+\)$

# Errors.
FAILURE     -           (?i:\W{0,3}(?:errors?|fatal|failed|failures?|abort(?:ed|ing)?)WORD>)
FAILURE     -           Caused by\b|\*\* \(|npm (?:ERR!|error)|E: |E/\w+|##\[error|\d+:\d+\s+error\s
FAILURE     -           (?:[\w./-]+: (?:\(\d+\) )?)?(?i:cannot|can't|could not|couldn't|unable to)\s
FAILURE     -           (?:[a-z_]\w*\.){2,}[A-Z][\w.]*: |(?:[A-Z]\w*::)+[A-Z]\w* \(|KeyboardInterrupt
FAILURE     -           <{7}(?: |$)|>{7}(?: |$)|={7}$|! +\[(?:remote )?rejected|[EF]\d{4} \d\d:
FAILURE     traceback   Traceback \(most
FAILURE     err         <WORD(?:ERROR|ERR!?|ERRO)WORD>|(?i:(?:level|lvl|severity)\W{1,4}err)
FAILURE     error       <WORD(?i:error)(?:\[\w+\]| [A-Z]+\d+)?:(?!:)(?! ?0\b)|\[(?i:error)\]
FAILURE     error       \wError(?: \[\w+\])?(?::(?!:)|$)|\d/\d+ +(?:Init:)?Error\s
FAILURE     error       (?i)(?:syntax|parse|fatal|bus|internal) error|error occur
FAILURE     exception   \wException(?::(?!:)|$)|\bException(?::| in )|(?i:un\w+ exception)
FAILURE     exception   (?i:caught|threw|thrown|raised):? (?:an? )?[\w.]*Exception\b
FAILURE     fail        <WORD(?i:failed|failure)WORD>
FAILURE     assert      (?i)\bassertion\b.*\bfail|AssertionError
FAILURE     fatal       <WORD(?:FATAL|(?i:fatal):)|(?i:(?:level|lvl|severity)\W{1,4}fatal)
FAILURE     crit        \bCRIT(?:ICAL)?\b|\[crit\]
FAILURE     severe      \bSEVERE\b
FAILURE     panic       \bpanicked\b|\bPANIC\b|\bpanic:|Kernel panic
FAILURE     bug:        \bBUG:\s
FAILURE     conflict    \bCONFLICT\b|(?i:\bmerge conflict|conflicting dependencies|conflict is caused)
FAILURE     both        ^both (?:modified|added|deleted):
FAILURE     sanitizer   \wSanitizer:\s
FAILURE     of size     (?:READ|WRITE|Invalid (?:read|write)) of size
FAILURE     fault       (?i)\bsegmentation fault|\bsegfault\b
FAILURE     overflow    overflowed its stack|(?i:\bstack overflow\b)
FAILURE     core dump   core dumped
FAILURE     sig         \bSIG(?:SEGV|ABRT|BUS|KILL|ILL|FPE)\b
FAILURE     killed      OOMKilled|\d+ +Killed\b|Killed process
FAILURE     backoff     (?:CrashLoop|ImagePull)BackOff
FAILURE     no such     (?i)no such file or directory
FAILURE     not found   : (?:command )?not found$|symbol\(s\) not found
FAILURE     denied      (?i)(?:permission|access) denied
FAILURE     refused     (?i)connection refused|ECONNREFUSED
FAILURE     timed out   (?i)\btimed out\b
FAILURE     memory      (?i)\bout of memory\b
FAILURE     space left  (?i)no space left
FAILURE     undefined   (?i)undefined (?:reference|symbol)

# A place in a file, and what is wrong there.
DIAGNOSTIC  -           (?:[ew]: (?:file://)?)?<FILE>(?::\d+|\(\d+(?:,\d+)*\)|:\[\d+,\d+\])(?:[: ]|$)
DIAGNOSTIC  -           (?:\w:)?[^:/\\]*+[/\\][^:]*\.[A-Za-z]\w*(?::\d+:(?:\d+\b|\s)|\(\d+,\d+\):)
DIAGNOSTIC  -           [^\s:]*[A-Za-z]:\d+:\d+: |[^\s:/]*+/[^\s:]*[A-Za-z]:\d+: |<FILE>: line \d
DIAGNOSTIC  -           (?:-->|┌─|╭─\[) ?\S.*:\d|(?:Line )?\d+:\d+:?\s+\S
DIAGNOSTIC  -           In \S+ line \d+:|(?:│ +)?on \S+ line \d

# Stated constraints.
CONSTRAINT  -           \W{0,3}(?:IMPORTANT|ATTENTION|CAUTION|REQUIRED|CONSTRAINT|Constraint)\b
CONSTRAINT  must        <WORD(?i:must)WORD>
CONSTRAINT  do not      (?:^|[.:;!\]] +)(?i:(?:please )?do not) \w|\b(?:D[Oo] NOT|Do not)\b
CONSTRAINT  don         (?:^|[.:;!\]] +)(?i:(?:please )?don['’]t) \w
CONSTRAINT  may not     (?i)\byou may not\b
CONSTRAINT  never       (?:^|[.:;!\]] +)[Nn]ever \w|\bNEVER\b
CONSTRAINT  always      (?:^|[.:;!\]] +)Always \w|\bALWAYS\b
CONSTRAINT  only        (?:^|[.:;!\]] +)Only .* (?:is|are) (?:supported|allowed)
CONSTRAINT  require     (?i)\brequires \S+ ?(?:[<>=~^!]|v?\d)|\b(?:is|are) required\b

# Echoed commands and progress.
COMMAND     -           \$ \S|##\[group\]Run |Step \d+/\d+ : |\[Pipeline\] sh
PROGRESS    -           (?:Download(?:ing|ed)|Collecting|Using cached|Requirement already|Fetching)\b
PROGRESS    -           (?:Compiling|Checking|Building|Installing|Unpacking|Resolving|Extracting)\s
PROGRESS    -           (?:Setting up|Preparing|Selecting|Processing triggers|Pulling|Uninstalling)\s
PROGRESS    -           (?:copying|creating|adding|inflating:|checking|go: downloading|remote:)\s
PROGRESS    -           (?:Get|Hit|Ign):\d|\[ *\d+(?:%|/\d+)\] |Progress \(|[━█▇#=]{10,}>? *[\d\]]
PROGRESS    -           g?make(?:\[\d+\])?: (?:Entering|Leaving)|travis_(?:time|fold)|> Task :
"""

_SUSPECTS: Final = (
    *("error", "fail", "exception", "cannot", "can't", "could not", "unable", "invalid"),
    *("missing", "not found", "unexpected", "unknown", "undefined", "abort", "crash"),
    *("mismatch", "differ", "please", "should", "killed", "reject", "not ", "wrong"),
)


def _row(kind: str, keyword: str, pattern: str) -> tuple[Kind, str, str]:
    for name, part in _PARTS.items():
        pattern = pattern.replace(name, part)
    return Kind[kind.strip()], keyword.strip(" -"), pattern


ROWS: Final = (
    *(_row(r[:12], r[12:24], r[24:]) for r in _TABLE.splitlines() if r[:1].isupper()),
    *(_row("SUSPECT", word, rf"(?i)<WORD{word}\w*WORD>") for word in _SUSPECTS),
)
