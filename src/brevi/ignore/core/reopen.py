"""Lets the user's negations take effect inside a folder that the block ignores.

Git does not look inside an ignored folder, so after `/dist/` the line `!dist/keep.txt` does
nothing. The block therefore writes `/dist/*`, which ignores the same files one by one. For a deeper
path it also opens each folder on the way: `!/dist/a/` and then `/dist/a/*`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final

from brevi.ignore.core.ignore_files import FILE_NAME, IgnoreFiles
from brevi.ignore.core.patterns import ancestors, contents_of, escaped
from brevi.ignore.core.samples import ANYTHING, samples

REOPENED_COMMENT: Final = "# Opened, so that your own negations inside these folders take effect"


def reopen_folders(
    block: Sequence[str], own: Mapping[str, Sequence[str]], project_dirs: Sequence[str]
) -> list[str]:
    """Return the block's new lines. `own` has the user's lines, by the folder of their file."""
    wanted = {
        folder + path
        for folder, negation in IgnoreFiles(own).negations()
        for path in samples(negation) + (samples(negation, project_dirs) if not folder else [])
    }
    lines, added, opened = list(block), list[str](), set[str]()

    def all_files() -> IgnoreFiles:
        return IgnoreFiles({**own, "": [*lines, *added, *own.get("", ())]})

    files = all_files()
    for folder in sorted({folder for path in wanted for folder in ancestors(path)}):
        above, _, name = folder.rpartition("/")
        # Several lines may ignore one folder.
        while (verdict := files.ignoring(f"{folder}/")) and verdict.matched == f"{folder}/":
            if verdict.file != FILE_NAME or verdict.line > len(lines) + len(added):
                break
            is_for_contents = verdict.pattern.endswith(("/*", "/**", "]*"))
            if ANYTHING not in folder and not is_for_contents:
                lines[verdict.line - 1] = contents_of(verdict.pattern)
            elif ANYTHING not in folder:
                added += [f"!/{escaped(folder)}/", f"/{escaped(folder)}/*"]
            elif ANYTHING in name and above in opened:
                # The wildcard may match any folder, so open them all and ignore only files.
                added += [f"/{escaped(above)}/**", f"!/{escaped(above)}/**/"]
                opened.remove(above)
            else:
                break
            if ANYTHING not in folder:
                opened.add(folder)
            files = all_files()
    return [*lines, "", REOPENED_COMMENT, *added] if added else lines
