from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.graph.options import located
from brevi.cli.printing import print_json, print_lines, warn
from brevi.errors import BreviError

if TYPE_CHECKING:
    from brevi.bench.graph.names import Grade


@click.command(short_help="Grade Brevi's references against a compiler's.")
@click.argument("folder", metavar="DIR")
@click.option("--language", help="By default that of most of the files.")
@click.option("--key", metavar="FILE", help="Use this key, and do not ask the compiler.")
@click.option("--save-key", metavar="FILE", help="Also write the key there.")
@click.option(
    "--without",
    metavar="FOLDER",
    multiple=True,
    help="Leave out the names that are written or declared in this folder of DIR.",
)
@click.option("--faults", is_flag=True, help="Also list each wrong and each missed use.")
@json_option
def names(folder: str, language: str | None, **options: Any) -> None:
    """Index a copy of DIR, and grade `export --references` against what the compiler says that
    each name denotes. Exits with 1 if Brevi or the compiler fails.

    \b
    Example:
      brevi bench graph names . --language rust --faults
    """
    require("psutil")
    from brevi.bench.graph import oracles
    from brevi.bench.graph.arms import Brevi
    from brevi.bench.graph.bench import Bench, Repository
    from brevi.bench.graph.names import grade, read_key, without, write_key
    from brevi.bench.processes import RunError

    repository = Repository.at(located(folder), language)
    try:
        if options["key"]:
            key = read_key(located(options["key"]))
        else:
            key = oracles.ask_names(repository.language, repository.root)
        if options["save_key"]:
            write_key(located(options["save_key"]), key)
        key = list(without(key, options["without"]))
        if not any(name.is_required and repository.holds(name.file) for name in key):
            raise BreviError(f"{folder}: the key requires no name in a {repository.language} file")
        with Bench([repository], [Brevi.name]).tool(Brevi.name, repository) as tool:
            assert isinstance(tool, Brevi)
            references = tool.references()
    except RunError as error:
        warn(f"{folder}: {error}")
        click.get_current_context().exit(1)
    _print(grade(key, references), as_json=options["as_json"], with_faults=options["faults"])


def _print(grade: Grade, *, as_json: bool, with_faults: bool) -> None:
    from brevi.bench.figures import proportion

    faults = {"wrong": grade.wrong, "missed": grade.missed} if with_faults else {}
    if as_json:
        print_json(
            {
                "precision": grade.precision[0] / (grade.judged or 1),
                "recall": grade.recall[0] / grade.required,
                "judged": grade.judged,
                "required": grade.required,
                **{kind: [row._asdict() for row in rows] for kind, rows in faults.items()},
            }
        )
        return
    print_lines(
        [
            *(
                f"{kind} {row.file}:{row.line} {row.name}: "
                f"expected {_places(row.expected)}, given {_places(row.given)}"
                for kind, rows in faults.items()
                for row in rows
            ),
            f"Precision: {proportion(*grade.precision)} of {grade.judged:,} judged references",
            f"Recall: {proportion(*grade.recall)} of {grade.required:,} required uses",
        ]
    )


def _places(places: list[tuple[str, int]]) -> str:
    return " or ".join(f"{file}:{line}" for file, line in places) or "none"
