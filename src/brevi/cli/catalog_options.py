"""The options that `skills`, `tools` and `proxy` share. Each is named as the library's argument."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, TypeVar

import click

from brevi.catalog.entries import SKILL_MODES, TOOL_MODES, SkillOptions, ToolOptions
from brevi.catalog.records import STANDARD_INPUT
from brevi.catalog.settings import TAILS
from brevi.errors import BreviError

F = TypeVar("F", bound=Callable[..., Any])

_SKILLS: Final = SkillOptions()
TOOLS_BUDGET_HELP: Final = (
    f"Tokens of tools chosen by relevance.  [default: {ToolOptions().budget}]"
)


def path_option(*names: str, **attributes: Any) -> Callable[[F], F]:
    """A path that starts from the folder of `-C`. `-` is standard input, for one option only."""

    def locate(context: click.Context, option: click.Parameter, written: str | None) -> Path | None:
        if written == "":
            raise click.BadParameter("the path is empty.")
        if written != "-":
            return None if written is None else context.obj / Path(written).expanduser()
        if (other := context.meta.setdefault("reads_input", option)) is not option:
            raise BreviError(f"{other.opts[0]} and {option.opts[0]} cannot both be standard input")
        return STANDARD_INPUT

    return click.option(*names, callback=locate, **attributes)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


semantic_options: Final = _together(
    click.option(
        "--semantic/--no-semantic",
        default=None,
        help="Rank by meaning too. Needs the extra `semantic`, and downloads a model.",
    ),
    path_option("--model-folder", metavar="DIR", help="Rank by meaning with the model in DIR."),
)

skill_options: Final = _together(
    click.option(
        "--mode",
        metavar="|".join(SKILL_MODES),
        help=f"How skills are shown.  [default: {_SKILLS.mode}]",
    ),
    click.option(
        "--budget",
        metavar="TOKENS",
        type=int,
        help=f"Tokens of whole descriptions for one turn.  [default: {_SKILLS.budget}]",
    ),
    click.option(
        "--always", metavar="NAME", multiple=True, help="Describe this skill. Repeatable."
    ),
    click.option(
        "--never", metavar="NAME", multiple=True, help="Leave this skill out. Repeatable."
    ),
    click.option(
        "--tail",
        metavar="|".join(TAILS),
        help=f"How hybrid shows the other skills.  [default: {_SKILLS.tail}]",
    ),
    click.option("--pins/--no-pins", default=None, help="Use the history of the skills you use."),
)

tool_filters: Final = _together(
    click.option(
        "--drop", metavar="PREFIX", multiple=True, help="Drop the tools named so. Repeatable."
    ),
    click.option("--protect", metavar="NAME", multiple=True, help="Keep this tool. Repeatable."),
)

rewriter_options: Final = _together(
    skill_options,
    click.option(
        "--tools", metavar="|".join(TOOL_MODES), help="How tools are chosen.  [default: off]"
    ),
    click.option("--tools-budget", metavar="TOKENS", type=int, help=TOOLS_BUDGET_HELP),
    tool_filters,
    semantic_options,
)

query_options: Final = _together(
    click.option(
        "--query",
        "turns",
        metavar="TEXT",
        multiple=True,
        help="What the user asks. Repeat for turns.",
    ),
    path_option(
        "--queries", metavar="FILE", help="JSON Lines of {id, query}: answer each with a JSON line."
    ),
)


def check_queries(turns: tuple[str, ...], queries: Path | None) -> None:
    if turns and queries:
        raise click.UsageError("Give --query or --queries, not both.")
