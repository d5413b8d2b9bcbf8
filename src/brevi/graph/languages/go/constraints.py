"""Works out which platforms build a Go file, from its name and its `//go:build` line.

A package may declare a name once for each platform. A caller gets the declaration that is built
with it, on the first of `_PLATFORMS` that they share.

    open_windows.go              the bit of Windows
    //go:build unix && !darwin   the bits of Linux and FreeBSD
"""

from __future__ import annotations

import re
from typing import Final

_PLATFORMS: Final = (
    frozenset({"linux", "amd64", "unix", "cgo", "gc"}),
    frozenset({"darwin", "arm64", "unix", "cgo", "gc"}),
    frozenset({"windows", "amd64", "gc"}),
    frozenset({"linux", "arm64", "unix", "gc"}),
    frozenset({"freebsd", "amd64", "unix", "gc"}),
    frozenset({"js", "wasm", "gc"}),
)
_SYSTEMS: Final = frozenset(
    {"aix", "android", "darwin", "dragonfly", "freebsd", "illumos", "ios", "js", "linux"}
    | {"netbsd", "openbsd", "plan9", "solaris", "wasip1", "windows", "zos"}
)
_PROCESSORS: Final = frozenset(
    {"386", "amd64", "arm", "arm64", "loong64", "mips", "mips64", "mips64le", "mipsle"}
    | {"ppc64", "ppc64le", "riscv64", "s390x", "wasm"}
)
_DIRECTIVE: Final = re.compile(rb"^//go:build (.{1,1000})$", re.MULTILINE)
_TOKEN: Final = re.compile(r"[\w.]+|&&|\|\||[!()]")


def platforms(path: str, header: bytes) -> int:
    """A bit for each platform that builds a file, by its name and the text above `package`.

    The upper half of the bits are the same platforms with every custom tag set.
    """
    words = path.rpartition("/")[2].removesuffix(".go").removesuffix("_test").split("_")[1:]
    required = set()
    for known in (_PROCESSORS, _SYSTEMS):
        if words and words[-1] in known:
            required.add(words.pop())
    directive = _DIRECTIVE.search(header)
    if not required and directive is None:
        return -1
    tokens = _TOKEN.findall(directive[1].decode("utf-8", "replace")) if directive else []
    custom = {token for token in tokens if token not in _SYSTEMS | _PROCESSORS | {"unix"}}
    releases = {token for token in tokens if token.startswith("go1")}
    settings = [tags | extra for extra in (releases, custom) for tags in _PLATFORMS]
    return sum(
        1 << bit
        for bit, tags in enumerate(settings)
        if required <= tags and (not tokens or _any_of(tokens[::-1], tags))
    )


def _any_of(tokens: list[str], tags: frozenset[str]) -> bool:
    """Evaluate `a && !b || (c)`, taking the tokens from the end of the list."""
    alternatives = [_operand(tokens, tags)]
    while tokens and (operator := tokens.pop()) != ")":
        operand = _operand(tokens, tags)
        if operator == "&&":
            alternatives[-1] &= operand
        else:
            alternatives.append(operand)
    return any(alternatives)


def _operand(tokens: list[str], tags: frozenset[str]) -> bool:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return not _operand(tokens, tags)
    return _any_of(tokens, tags) if token == "(" else token in tags
