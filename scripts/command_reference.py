"""Rewrite the reference sections of the command pages from each command's `--help`.

python scripts/command_reference.py docs
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from brevi.cli.app import brevi

HEADING = "## Reference\n"
USERS_PAGE = "commands.md"
BENCHMARKS_PAGE = "benchmarks/commands.md"


def contexts(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            assert command is not None
            yield from contexts(click.Context(command, context, name))


sections = {USERS_PAGE: "", BENCHMARKS_PAGE: ""}
root = click.Context(brevi, info_name="brevi", terminal_width=92, **brevi.context_settings)
for context in contexts(root):
    name = BENCHMARKS_PAGE if context.command_path.startswith("brevi bench") else USERS_PAGE
    sections[name] += f"\n### {context.command_path}\n\n```text\n{context.get_help()}\n```\n"

for name, section in sections.items():
    page = Path(sys.argv[1], name)
    text = page.read_text("utf-8").partition(HEADING)[0] + HEADING
    text += "\nThis section is each command's `--help`. `make docs` writes it.\n"
    page.write_text(text + section, "utf-8", newline="\n")
