"""Narrows a rule that would hide the project's own files.

There are two ways, and neither can expose a file that git ignores for another reason.

*Exceptions* keep the rule and negate each tracked file by its exact path. Secrets use this way,
so that every other match stays ignored:

    .env            ->  .env  !/web/.env

*Subtraction* replaces the rule with rules that match less, and negates nothing. Other rules use
this way, because a folder that has one such file will get more. With `packages/cli/dist` tracked:

    /packages/*/dist/  ->  /packages/[!Cc]*/dist/  /packages/core/dist/

Names are compared case-insensitively, as git does on macOS and Windows.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from brevi.ignore.core.names import PLACEHOLDERS, base_name, holds_no_secret
from brevi.ignore.core.patterns import Pattern, ancestors, contents_of, escaped, literals, parse
from brevi.ignore.core.tree import Tree

_Parts = tuple[str, ...]

_MAX_EXCEPTIONS: Final = 3
"""A rule that is not for secrets is narrowed by subtraction if it matches more files than this."""


class Narrowed(NamedTuple):
    patterns: tuple[str, ...]
    """The lines that replace the rule. If there are none, the rule is dropped."""
    exceptions: tuple[str, ...] = ()
    """Paths to negate after all rules. A folder ends in a slash, and its contents stay ignored."""


def hidden(pattern: Pattern, later: Iterable[str], tree: Tree) -> list[str]:
    """Return the files and folders that a pattern hides and no later line negates."""
    paths = sorted(tree.matching(pattern, any_case=True))
    for negation in filter(None, map(parse, later)) if paths else ():
        if negation.is_negation:
            test, is_for_all = negation.test(), not negation.is_for_folders
            paths = [p for p in paths if not (test(p) and (is_for_all or p in tree.folders))]
    return paths


def narrow(
    line: str, paths: Sequence[str], tree: Tree, untracked: Collection[str], roots: Collection[str]
) -> Narrowed:
    """Narrow an ordinary rule so that it no longer hides `paths`, which are part of `tree`.

    `untracked` are the files of `tree` that git does not track yet. `roots` are the folders that
    hold a manifest, and their ancestors.
    """
    pattern = _parsed(line)
    files = tree.files_under(paths)
    is_one_name = pattern.parts[0] == "**" and len(literals(pattern.parts[-1])) == 1
    are_strays = len(paths) <= _MAX_EXCEPTIONS and files == sorted(paths)
    if all(base_name(path) in PLACEHOLDERS for path in files) or (
        is_one_name and are_strays and not any(path in untracked for path in files)
    ):
        return with_exceptions(line, paths, tree, untracked)
    slash = "/" * pattern.is_for_folders
    remaining = _Subtraction(tree, roots).of(pattern.parts, "", paths)
    return Narrowed(tuple(dict.fromkeys(f"/{'/'.join(parts)}{slash}" for parts in remaining)))


def with_exceptions(
    line: str, paths: Sequence[str], tree: Tree, untracked: Collection[str]
) -> Narrowed:
    """Keep a rule, and negate each file under `paths` that is tracked or holds no secret."""
    files = [
        path
        for path in tree.files_under(paths)
        if path not in untracked or holds_no_secret(base_name(path))
    ]
    if not files:
        return Narrowed((line,))
    if line == f"/{escaped(files[0])}":
        return Narrowed(())
    # Git does not look inside an ignored folder, so each folder on the way must be opened.
    matched = set(paths)
    opened = set()
    for path in files:
        folders = list(ancestors(path))
        first = next((at for at, each in enumerate(folders) if each in matched), len(folders))
        opened.update(folders[first:])
    if _parsed(line).is_for_folders:
        outermost = {each for each in opened if opened.isdisjoint(ancestors(each))}
        line, opened = contents_of(line), opened - outermost
    return Narrowed((line,), (*(f"{folder}/" for folder in opened), *files))


def exception_lines(paths: Iterable[str]) -> Iterator[str]:
    """Yield the lines for `Narrowed.exceptions`. Sorting puts each folder before its contents."""
    for path in sorted(paths):
        if path.endswith("/"):
            folder = escaped(path[:-1])
            yield from (f"!/{folder}/", f"/{folder}/*")
        else:
            yield f"!/{escaped(path)}"


def outside_folder(name_glob: str, folder: str, tree: Tree) -> tuple[str, ...]:
    """Return rules for `name_glob` at any depth, except under one top-level folder.

    A glob cannot say "any name but this". These match a name that is longer, or that differs in
    its first, second or last letter, and then each existing folder that they miss.
    """
    globs = [
        f"{_none_of(folder[0])}*",
        f"?{_none_of(folder[1])}*",
        f"*{_none_of(folder[-1])}",
        f"{'?' * (len(folder) + 1)}*",
    ]
    globs += (
        escaped(name)
        for name in tree.subfolders("")
        if name.lower() != folder.lower() and not any(_matches((glob,), name) for glob in globs)
    )
    return (f"/{name_glob}", *(f"/{glob}/**/{name_glob}" for glob in globs))


def beside_fixtures(name_glob: str, folder: str, fixtures: Sequence[str], tree: Tree) -> list[str]:
    """Return rules for the parts of a top-level folder that hold none of the `fixtures`.

    The parts are its own files, and each of its subfolders.
    """
    inside = [path.removeprefix(f"{folder}/") for path in fixtures]
    remaining = list(_Subtraction(tree, ()).of(("*", "**", name_glob), f"{folder}/", inside))
    if all("/" in path for path in inside):
        remaining.append((name_glob,))
    return [f"/{folder}/{'/'.join(parts)}" for parts in remaining]


class _Subtraction(NamedTuple):
    tree: Tree
    roots: Collection[str]

    def of(self, parts: _Parts, folder: str, spared: Sequence[str]) -> Iterator[_Parts]:
        """Yield patterns for what `parts` matches in `folder`, without the `spared` paths.

        `folder` is empty or ends in a slash. The patterns and the paths are relative to it.
        """
        spared = [path for path in spared if _matches(parts, path)]
        head, rest = parts[0], parts[1:]
        if not spared:
            yield parts
        elif not rest:
            yield from _other_names(head, spared)
        elif head == "**":
            yield from self.of(rest, folder, spared)
            yield from self.of(("*", *parts), folder, spared)
        else:
            yield from self._by_subfolder(head, rest, folder, spared)

    def _by_subfolder(
        self, head: str, rest: _Parts, folder: str, spared: Sequence[str]
    ) -> Iterator[_Parts]:
        below: dict[str, list[str]] = {}
        for path in spared:
            name, _, tail = path.partition("/")
            below.setdefault(name, []).append(tail)
        taken = {name.lower() for name in below}
        others = [
            name
            for name in self.tree.subfolders(folder)
            if name.lower() not in taken and _matches((head,), name)
        ]
        # If every package tracks its `dist`, so will the next package.
        if others or "**" in rest:
            globs = [glob for (glob,) in _other_names(head, below)]
            globs += (escaped(n) for n in others if not any(_matches((g,), n) for g in globs))
            yield from ((glob, *rest) for glob in globs)
        for name, tails in below.items():
            # Similar files will appear near the spared ones, so `**` skips their whole subtree.
            if "**" not in rest or name == "src" or folder + name in self.roots:
                for parts in self.of(rest, f"{folder}{name}/", tails):
                    yield (escaped(name), *parts)


def _other_names(glob: str, names: Collection[str]) -> Iterator[_Parts]:
    """For a glob such as `build-*`, yield one whose next letter differs from that of `names`."""
    prefix, *others = literals(glob)
    letters = [name[len(prefix) : len(prefix) + 1] for name in names]
    is_prefix = others == [""] and glob.endswith("*") and glob != "**"
    if is_prefix and all(each and each.isascii() and each.isprintable() for each in letters):
        yield (f"{glob[:-1]}{_none_of(''.join(letters))}*",)


def _none_of(letters: str) -> str:
    both_cases = sorted({*letters.lower(), *letters.upper()})
    return f"[!{''.join(c if c.isalnum() or c in '._' else chr(92) + c for c in both_cases)}]"


def _matches(parts: _Parts, path: str) -> bool:
    return bool(Pattern(parts, False, False).test(any_case=True)(path))


def _parsed(line: str) -> Pattern:
    pattern = parse(line)
    assert pattern, line
    return pattern
