"""The patterns that are redacted from a corpus, in order.

If a pattern has a group named `it`, only that group is replaced.

Each pattern starts at the edge of a word or at a literal, so that a long line costs linear time.
"""

from __future__ import annotations

from typing import Final

_LABEL: Final = (
    r"(?i:secret|token(?!s\b|iz)|passw(?:or)?d|passphrase|pwd|[_-]pass\b|credential"
    r"|(?:api|access|account|private|signing|encryption)[_ -]?key|_key\b|_auth\b)[\w-]{0,40}+"
)
_VALUE: Final = r"""(?P<it>"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|\S++)"""
_SEGMENT: Final = r"[\w.@+~%$=-]"

SECRETS: Final = (
    r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY[A-Z ]{0,9}-----(?s:.*?)(?:-----END [A-Z ]+-----|\Z)",
    r"://(?P<it>[^\s/:@]*+:\S{1,200})@",
    r"(?i:authorization|cookie)\\?[\"']?[ \t]*+[:=][ \t]*+(?P<it>[^\n]++)",
    r"\b(?:[Bb]earer|Basic) ++(?P<it>(?=[a-z]*+[^a-z\s])[\w.~+/=-]{8,}+)",
    # A value whose name marks it as secret: in a shell, JSON, YAML, an option or a sentence.
    rf"{_LABEL}\\?[\"']?[ \t]*+(?::=|=>|[:=])[ \t]*+{_VALUE}",
    rf"--[a-z-]{{0,20}}{_LABEL} ++{_VALUE}",
    rf"(?i:password|passphrase|api key|secret) is:? ++{_VALUE}",
    r"(?<!\S)(?:-u|--user)[ =](?P<it>[^\s:]++:\S++)",
    r"\b(?:mysql\w*|sshpass)\b[^\n]{0,200}? -p ?(?P<it>\S++)",
    # Keys whose issuers give them a prefix, and JSON web tokens.
    (
        r"(?<![A-Za-z0-9])(?:[sr]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|pypi-|AIza"
        r"|A[KS]IA|ya29\.|eyJ)[\w.-]{16,}+"
    ),
    # Random-looking text: a long run of both letters and digits. This also matches hashes.
    r"(?<![\w+-])(?=[\w+-]{24})(?=[\w+-]*?\d[A-Za-z])(?=[\w+-]*?[A-Za-z]\d)[\w+-]++=*",
    r"(?<![\w+/.-])(?=[A-Za-z\d+/]{40})(?=[A-Za-z+/]*+\d)(?=[a-z\d+/]*+[A-Z])[A-Za-z\d+/]++=*",
    r"\b[0-9a-fA-F]{32,}+\b",
)

PLACES: Final = (
    ("url", r"""(?<![A-Za-z])[A-Za-z]{2,12}://(?:<secret>)?[^\s"'`<>]++"""),
    ("mail", r"(?<![\w.%+-])[\w.%+-]++@[\w-]++(?:\.[\w-]++)*\.[^\W\d_]{2,}+(?::[\w/.-]++)?"),
    ("ip", r"(?<!\d)(?<!\d\.)(?:\d{1,3}\.){3}\d{1,3}(?!\d|\.\d)"),
    (
        "ip",
        (
            r"(?i)(?<![\w:])(?:(?:[\da-f]{1,4}:){5,7}[\da-f]{1,4}"
            r"|(?=[a-f:]{0,39}\d)(?:[\da-f]{1,4}:){1,6}(?:(?::[\da-f]{1,4}){1,6}|:))(?!\w)"
        ),
    ),
    ("host", r"\bwww\.[\w.-]++"),
    # A home folder's name may have spaces.
    (
        "path",
        (
            rf"(?:[A-Za-z]:)?(?<![/\\])[/\\]++(?:Users|home)[/\\]++[\w.-]++(?: [\w.-]++){{1,2}}"
            rf"(?:[/\\]++{_SEGMENT}++)++"
        ),
    ),
    # After a compiler's option, as in `-I/opt/include`.
    ("path", rf"(?<=-[A-Za-z])(?<![\w-]-[A-Za-z])(?:/{_SEGMENT}++)++"),
    # An absolute path, or a relative one with an extension or three parts. This excludes `and/or`
    # and `3/4`.
    (
        "path",
        (
            rf"(?<![\w./\\<~-])(?:[A-Za-z]:|~[\w-]*+|\.\.?)?(?:[/\\]++{_SEGMENT}++)++"
            rf"|(?<!{_SEGMENT})(?<![/\\])(?![\d/]++(?!\w)){_SEGMENT}++"
            rf"(?:(?:[/\\]++{_SEGMENT}++){{2,}}+|[/\\]++[\w-]*+\.\w{_SEGMENT}*+)"
        ),
    ),
)
