"""Recognises secret files by name, and by content when the name shows nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final

from brevi.ignore.core.ignore_files import IgnoreFiles
from brevi.ignore.core.names import base_name, holds_no_secret
from brevi.ignore.core.patterns import exact_pattern
from brevi.ignore.core.placement import Line
from brevi.ignore.core.rules import SECRET, Rules
from brevi.ignore.core.source import ReadHead

FOUND_SECRET: Final = f"found + {SECRET}"
"""The feature of the rules for secret files that were found on disk."""
FOUND_REASON: Final = "Secret files, found in this clone or another"

_CONTENTS: Final = (
    (
        re.compile(r"\.?[^.]+|.*\.(?:txt|asc|gpg|pgp|crt|cer|priv|private|rsa|old|bak|com|net)"),
        re.compile(r"(?m)^(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File|AGE-SECRET-KEY-)"),
        "It holds a private key",
    ),
    (
        re.compile(r".*\.json"),
        re.compile(r'"private_key"\s*:\s*"-----BEGIN'),
        "It holds a private key",
    ),
    (
        re.compile(r"\.?[^.]+|.*\.(?:conf|cfg|ini|ya?ml|json|toml|txt|config)"),
        re.compile(
            r"""(?im)^[\s"{]*(?:aws_?secret_?access_?key|client-key-data|private_?key)"?"""
            r"""[ \t]*[=:][ \t]*["']?(?![\w/+]*example)[a-z0-9/+]{40}"""
        ),
        "It holds a key of AWS, Kubernetes or WireGuard",
    ),
    (
        re.compile(
            r"\.npmrc|\.yarnrc(?:\.yml)?|\.envrc|\.flaskenv|(?:.*[-_.])?credentials"
            r"|gradle\.properties|secrets?\.(?:sh|ps1)"
        ),
        re.compile(
            r"""(?:token|_auth|password|secret|(?:api|access|secret)_?key)["']?[ \t]*[=:][ \t]*"""
            r"""["']?[^\s"'$`{]""",
            re.IGNORECASE,
        ),
        "It holds a token or password",
    ),
)
"""The names of the files to read, the text that shows a secret, and the reason to report."""


class SecretFinder:
    """`lines` are the project's drafted lines, which include its features' rules for secrets."""

    def __init__(self, lines: Iterable[Line], rules: Rules, read: ReadHead) -> None:
        rare = rules.sections.get(("secret-file",), ())
        groups = (
            [line for line in lines if line.is_secret],
            [Line(rule.pattern, rule.reason, FOUND_SECRET) for rule in rare],
        )
        self._groups = [(g, IgnoreFiles({"": [line.pattern for line in g]})) for g in groups]
        self._read = read

    def find(self, path: str) -> Line | None:
        """Return the rule that shows a file to be a secret, if there is one."""
        name = base_name(path)
        if holds_no_secret(name):
            return None
        # Windows tools write `SERVER.KEY`. The stem keeps its case: `Token.json` is not a secret.
        stem, dot, extension = name.rpartition(".")
        usual = path.removesuffix(name) + stem + dot + extension.lower() if dot else path
        for lines, patterns in self._groups:
            verdict = patterns.ignoring(usual)
            # `*.keystore` is meant for files, not for the package `org.acme.keystore/`.
            if verdict and (verdict.matched == usual or "*" not in verdict.pattern):
                return lines[verdict.line - 1]
        for names, text, reason in _CONTENTS:
            if names.fullmatch(name) and text.search(self._read(path).removeprefix("\ufeff")):
                return Line(exact_pattern(path), reason, FOUND_SECRET)
        return None
