"""Decides whether a command line asks to read something in full. Such output is not shortened.

    cd src && sed -n 1,400p cart.py | nl      reads: a reader, and filters of what it printed
    pytest | sed -n 200,400p                  reads: the agent has chosen the lines itself
    pytest 2>&1 | tail -300                   does not: the agent only fears a long output
    pytest 2>&1 | cat                         does not: `cat` only passes on what pytest wrote
    cat a.py; pytest                          reads: the file and the log cannot be separated

Nothing is expanded or run. If unsure it says yes, since leaving output whole loses nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import Final

_LONGEST: Final = 1 << 20
_DEEPEST: Final = 8
_FARTHEST_START: Final = 32

_READERS: Final = frozenset(
    {
        *("cat", "tac", "nl", "less", "more", "bat", "batcat", "zcat", "bzcat", "xzcat"),
        *("xxd", "hexdump", "od", "pr", "get-content", "gc", "type"),
    }
)
"""These programs print a file if they are given one, and otherwise pass on their input."""
_FORMATTERS: Final = frozenset({"cut", "fold", "expand", "column", "iconv"})
"""These count as reading a file unless their input is a pipe, as options may look like files."""
_EVERYTHING: Final = {
    **dict.fromkeys(("grep", "egrep", "rg"), r"[.^$]?|\.\*"),
    **dict.fromkeys(("jq", "yq"), r"\."),
    **dict.fromkeys(("awk", "gawk", "mawk"), r"1|\{ *print(?: \$0)? *\}"),
}
"""For each filter, the patterns that let a whole file through."""
_SELECTORS: Final = frozenset({"head", "tail", "ghead", "gtail"})
_LIMITS: Final = {
    **dict.fromkeys(("tail", "gtail"), r"(?:(?:-[nc]? ?|--(?:lines|bytes)[= ])\d+\w?)?"),
    **dict.fromkeys(("select-object", "select"), r"(?i)-last \d+"),
}
"""For each program, the arguments with which it keeps the end of its input."""
_SHELLS: Final = frozenset(
    {"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd", "eval"}
)
_WRAPPERS: Final = frozenset(
    {
        *("sudo", "doas", "env", "command", "builtin", "exec", "time", "timeout", "nice", "nohup"),
        *("stdbuf", "xargs", "busybox", "uv", "uvx", "pipx", "poetry", "rtk"),
        *("pdm", "hatch", "pipenv", "rye"),
    }
)
_CARRIERS: Final = frozenset(
    {
        *("ssh", "wsl", "adb", "vagrant", "docker", "docker-compose", "podman", "kubectl", "oc"),
        *("conda", "mamba", "micromamba", "pixi", "mise", "direnv", "nix", "nix-shell", "fd"),
    }
)
"""Wrappers that take a host, a container or the like first, so a command may start anywhere."""
_KEYWORDS: Final = frozenset({"if", "then", "elif", "else", "while", "until", "do", "!", "{", "}"})
_WRAPPERS_VALUED: Final = frozenset(
    {
        *("-u", "-g", "-I", "-s", "-k", "-C", "--from", "--with", "--project", "--directory"),
        *("--python", "--package", "--extra", "--group", "--env-file"),
    }
)

_TOKEN: Final = re.compile(
    r"""
      (?P<comment> \#[^\n]* )
    | (?P<document> <<-?[ \t]*['"\\]?(?P<end>\w[\w.-]*)['"]? )
    | (?P<redirection> \d*(?:<<<|[<>]&|>>?|<(?!\()) | &>>? )
    | (?P<pipe> \|(?!\|)&?\s* )
    | (?P<separator> \|\| | [;&\n()] )
    | (?P<word> (?: '[^']*' | "(?:[^"\\]|\\.)*+" | \\[^\n]
        | [$<]\([^()]*+\) | `[^`]*`  # What these print goes into the command, not to the agent.
        | [^\s|;&()<>\\] )++ )
    """,
    re.VERBOSE | re.DOTALL,
)
_QUOTED: Final = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)\"""", re.DOTALL)
_SUBSTITUTION: Final = re.compile(r"(?:\$\(|`)(.*)[)`]", re.DOTALL)
_ASSIGNMENT: Final = re.compile(r"[A-Za-z_]\w*=|\$\w+$")


def reads_in_full(command: str) -> bool:
    return len(command) > _LONGEST or _reads(command, _DEEPEST)


def own_status(command: str, exit_code: int | None) -> int | None:
    """Return None if the status is that of a final `tail`, which says nothing of the command."""
    return None if exit_code == 0 and _ends_in_tail(command) else exit_code


def _ends_in_tail(command: str) -> bool:
    return len(command) <= _LONGEST and any(
        is_piped and _only_limits(_program(words[0]), words[1:])
        for words, is_piped, _ in [each for each in _commands(command) if each[0]][-1:]
    )


def _reads(line: str, depth: int) -> bool:
    return not depth or any(
        _is_reader(words, is_piped, depth)
        for words, is_piped, is_redirected in _commands(line)
        if not is_redirected
    )


def _commands(line: str) -> Iterator[tuple[list[str], bool, bool]]:
    """Yield each command's words, whether it is fed input, and whether it prints to a file."""
    words: list[str] = []
    is_piped = is_redirected = False
    redirection, document_end, position = "", "", 0
    line += "\n"
    while token := _TOKEN.search(line, position):
        kind, text, position = token.lastgroup, token[0], token.end()
        if kind == "document":
            document_end, is_piped = token["end"], True
        elif kind == "redirection":
            redirection = text
            is_redirected |= text in (">", ">>", "1>", "1>>", "&>", "&>>")
        elif kind == "word":
            if redirection in ("", "<"):
                words.append(_QUOTED.sub(_unquoted, text))
            redirection = ""
        elif kind in ("pipe", "separator"):
            yield words, is_piped, is_redirected
            words, is_piped, is_redirected = [], kind == "pipe", False
            if text == "\n" and document_end:
                closing = re.compile(rf"^\t*{re.escape(document_end)}\r?$", re.MULTILINE)
                end = closing.search(line, position)
                document_end, position = "", end.end() if end else len(line)


def _unquoted(quoted: re.Match[str]) -> str:
    return quoted[1] or (quoted[2] or "").replace('\\"', '"')


def _is_reader(words: Sequence[str], is_piped: bool, depth: int) -> bool:
    words = list(dropwhile(lambda word: word in _KEYWORDS or _ASSIGNMENT.match(word), words))
    if not words or not depth:
        return bool(words)
    program, arguments = _program(words[0]), words[1:]
    if program in _READERS:
        return not is_piped or any(not word.startswith("-") for word in arguments)
    if program in _WRAPPERS:
        return _is_reader(_wrapped(arguments), is_piped and program != "xargs", depth - 1)
    if program in _CARRIERS:
        return _carries_reader(arguments, is_piped, depth - 1)
    if program in ("echo", "printf"):
        printed = filter(None, map(_SUBSTITUTION.fullmatch, arguments))
        return any(each[1].startswith("<") or _reads(each[1], depth - 1) for each in printed)
    if program in _SHELLS:
        return _reads(_script(program, arguments), depth - 1)
    if program == "find":
        starts = [at + 1 for at, word in enumerate(arguments) if word in ("-exec", "-execdir")]
        return any(_is_reader(arguments[at:], False, depth - 1) for at in starts[:_DEEPEST])
    if is_piped and _only_limits(program, arguments):
        return False
    if not is_piped and _prints_all(program, arguments):
        return True
    return program in _SELECTORS or _chooses_lines(program, arguments, is_piped)


def _carries_reader(arguments: Sequence[str], is_piped: bool, depth: int) -> bool:
    """Whether the arguments hold a reader: as one quoted word, or as a program with arguments."""
    return any(
        _reads(word, depth)
        if " " in word
        else at + 1 < len(arguments) and _is_reader(arguments[at:], is_piped, depth)
        for at, word in enumerate(arguments[:_FARTHEST_START])
        # An option, a volume or a path in the project may end in a program's name.
        if " " in word or re.fullmatch(r"(?:\S*bin/)?\w[\w.]*", word)
    )


def _prints_all(program: str, arguments: Sequence[str]) -> bool:
    if program in _EVERYTHING:
        patterns = [word for word in arguments if not word.startswith("-")][:1]
        return any(re.fullmatch(_EVERYTHING[program], pattern) for pattern in patterns)
    return program in _FORMATTERS


def _only_limits(program: str, arguments: Sequence[str]) -> bool:
    """Whether it keeps the end of its input. `tail -n +200` fetches a page instead."""
    pattern = _LIMITS.get(program)
    return bool(pattern and re.fullmatch(pattern, " ".join(arguments)))


def _chooses_lines(program: str, arguments: Sequence[str], is_piped: bool) -> bool:
    text = " ".join(arguments)
    if program in ("sed", "gsed"):
        is_quiet = re.search(r"(?:^| )(?:-[Erzsu]*n|--quiet|--silent|(?:\d+,)?\d+(?:q|!d))", text)
        return bool(is_quiet) or not (is_piped or re.search(r"(?:^| )-(?:i|-in-place)", text))
    if program in ("awk", "gawk", "mawk"):
        return "NR" in text
    if program in ("select-object", "select"):
        return bool(re.search(r"(?i)-(?:first|last|skip|index)\b", text))
    if program == "git":
        # `git show HEAD:cart.py` prints a file, and `git show HEAD` a patch.
        return bool(re.search(r"(?:^| )(?:cat-file |show (?:\S+ )*?(?!-)[^\s:]*:[^\s/])", text))
    if program.startswith("python") or program == "py":
        return bool(re.match(r"(?:-[A-Za-z] )*-m ?brevi\b", text))
    # What Brevi prints is within a budget already, or is an original that was asked for.
    return program == "brevi"


def _program(word: str) -> str:
    return re.split(r"[/\\]", word)[-1].lower().removesuffix(".exe")


def _wrapped(arguments: Sequence[str]) -> Sequence[str]:
    """Skip a wrapper's own options, numbers and subcommands."""
    for at, word in enumerate(arguments):
        is_value = at and arguments[at - 1] in _WRAPPERS_VALUED
        if not (is_value or re.match(r"-|\d|(?:run|tool|proxy)$", word)):
            return arguments[at:]
    return ()


def _script(shell: str, arguments: Sequence[str]) -> str:
    for at, word in enumerate(arguments):
        if re.fullmatch(r"-[a-z]*c[a-z]?|(?i:-command|/c)", word):
            return " ".join(arguments[at + 1 :])
    return " ".join(arguments) if shell in ("eval", "powershell") else ""
