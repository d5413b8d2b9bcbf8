"""Rewrite the last section of the given page from the commands' own help."""

import sys
from pathlib import Path

import click

from brevi.cli.app import COMMANDS, brevi

HEADING = "## Reference\n"

page = Path(sys.argv[1])
root = click.Context(brevi, info_name="brevi", terminal_width=92, **brevi.context_settings)
contexts = [root]
for name in COMMANDS:
    command = brevi.get_command(root, name)
    assert command is not None
    contexts.append(click.Context(command, root, name))

text = page.read_text("utf-8").partition(HEADING)[0] + HEADING
text += "\nThis section is each command's `--help`. `make docs` writes it.\n"
for context in contexts:
    text += f"\n### {context.command_path}\n\n```text\n{context.get_help()}\n```\n"
page.write_text(text, "utf-8", newline="\n")
