"""Rewrite the last section of the given page from the commands' own help."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from brevi.cli.app import brevi

HEADING = "## Reference\n"


def contexts(context: click.Context) -> Iterator[click.Context]:
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            assert command is not None
            yield from contexts(click.Context(command, context, name))


page = Path(sys.argv[1])
root = click.Context(brevi, info_name="brevi", terminal_width=92, **brevi.context_settings)

text = page.read_text("utf-8").partition(HEADING)[0] + HEADING
text += "\nThis section is each command's `--help`. `make docs` writes it.\n"
for context in contexts(root):
    text += f"\n### {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
page.write_text(text, "utf-8", newline="\n")
