from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final

import click

from brevi.catalog.api import Rewriter, SkillCatalog
from brevi.catalog.entries import Skill
from brevi.catalog.loaders import read_queries
from brevi.catalog.profile_writer import Profiled
from brevi.cli.answers import json_option, nothing_found, tell
from brevi.cli.catalog_options import (
    check_queries,
    path_option,
    query_options,
    rewriter_options,
    semantic_options,
    skill_options,
)
from brevi.cli.printing import print_bytes, print_json, print_lines, print_text, warn
from brevi.folders import find_root

_catalog_option: Final = path_option(
    "--catalog",
    "source",
    metavar="PATH",
    help="A folder searched for SKILL.md files, or JSON Lines of {name, description}; - is "
    "standard input.  [default: the agents' own folders]",
)


@click.group(short_help="Show a model every skill's name, and the relevant ones in full.")
def skills() -> None:
    """Show a model every skill's name, and the relevant descriptions in full.

    \b
    Example:
      echo '{"name": "pdf", "description": "Fill forms."}' | brevi skills list --catalog -
    """


@skills.command("list", short_help="List the skills.")
@_catalog_option
@json_option
@click.pass_obj
def list_skills(folder: Path, /, source: Path | None, as_json: bool) -> None:
    """List the skills. A SKILL.md that cannot be read is named on standard error, and skipped.

    \b
    Example:
      brevi skills list --json
    """
    catalog = SkillCatalog(source, project=folder, warn=warn)
    if not catalog.skills:
        warn(f"no skills in {source}" if source else "no skills are installed")
    tell(_located(catalog.skills, folder), _skill_lines, as_json)


@skills.command(short_help="Print what the model would be given for a query.")
@_catalog_option
@query_options
@skill_options
@semantic_options
@json_option
@click.pass_obj
def render(
    folder: Path, /, turns: tuple[str, ...], queries: Path | None, as_json: bool, **options: Any
) -> None:
    """Print all that the model would be given of the catalog for a query. It records no use.

    \b
    Example:
      brevi skills render --mode hybrid --query 'fill in this PDF form'
    """
    check_queries(turns, queries)
    catalog = SkillCatalog(project=folder, warn=warn, **options)
    if queries:
        for query in read_queries(queries):
            print_json({"id": query.id, "text": catalog.render(query.text).text})
        return
    rendering = catalog.render(*turns or [""])
    if as_json:
        print_json({"text": rendering.text, **rendering._asdict()})
    elif sys.stdout.isatty():
        print_lines(rendering.text.split("\n"))
    else:
        print_text(rendering.text + "\n")


@skills.command(short_help="Find the skills that bear on some words.")
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@_catalog_option
@click.option("--query", metavar="TEXT", default="", help="The same as TEXT.")
@click.option("--limit", metavar="N", type=int, default=10, show_default=True, help="At most N.")
@semantic_options
@json_option
@click.pass_obj
def search(
    folder: Path, /, words: tuple[str, ...], query: str, limit: int, as_json: bool, **options: Any
) -> None:
    """Print the skills that bear on TEXT, the best first, with their whole descriptions.

    \b
    Example:
      echo '{"name": "pdf", "description": "Fill forms."}' | brevi skills search --catalog - form
    """
    if not (text := " ".join((*words, query)).strip()):
        raise click.UsageError("Give the text to search for.")
    found = SkillCatalog(project=folder, warn=warn, **options).search(text, limit)
    tell(_located(found, folder), _skill_lines, as_json)
    if not found:
        warn("no skill matches")
        nothing_found()


@skills.command(short_help="Have a model write aliases and sample queries.")
@_catalog_option
@click.option("--endpoint", metavar="URL", help="The OpenAI-compatible server.")
@click.option("--model", metavar="NAME", help="The model.")
@click.option("--dry-run", is_flag=True, help="Only name the skills that have no profile.")
@json_option
@click.pass_obj
def profile(folder: Path, /, source: Path | None, as_json: bool, **options: Any) -> None:
    """Have a model write aliases and sample queries for each skill that is new or has changed.
    It is sent the name and the description. Exits with 1 if a skill is left without them.

    \b
    Example:
      brevi skills profile --dry-run
    """
    profiled = SkillCatalog(source, project=folder, warn=warn).profile(**options)
    tell(profiled, _profiled_lines, as_json)
    if profiled.pending and not options["dry_run"]:
        nothing_found()


@skills.command(short_help="Rewrite the request on standard input.")
@rewriter_options
@click.pass_obj
def rewrite(folder: Path, /, **options: Any) -> None:
    """Rewrite the Anthropic, OpenAI or Gemini request on standard input, as the proxy would.
    What is not such a request is passed on unchanged.

    \b
    Example:
      echo '{"messages": [{"role": "user", "content": "Hello"}]}' | brevi skills rewrite
    """
    rewriter = Rewriter(folder, warn=warn, **options)
    print_bytes(rewriter(sys.stdin.buffer.read() if sys.stdin else b""))


def _located(found: Iterable[Skill], folder: Path) -> tuple[Skill, ...]:
    """As in all results, a path in the project is relative to its root."""
    root = find_root(folder).as_posix() + "/"
    return tuple(skill._replace(location=skill.location.removeprefix(root)) for skill in found)


def _skill_lines(found: Iterable[Skill]) -> Iterator[str]:
    for skill in found:
        yield f"{skill.name}  {skill.location}" if skill.location else skill.name
        yield from (f"  {line}" for line in skill.description.splitlines())


def _profiled_lines(profiled: Profiled) -> Iterator[str]:
    yield ", ".join(f"{len(names)} {state}" for state, names in profiled._asdict().items())
    yield from (f"pending: {name}" for name in profiled.pending)
