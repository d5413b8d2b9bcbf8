from __future__ import annotations

import math
from pathlib import Path

import click

from brevi.cli.answers import json_option
from brevi.cli.commands.bench.extra import require
from brevi.cli.commands.bench.gates import conclude, read_bounds, results_option
from brevi.cli.printing import json_line, warn
from brevi.endpoint import Endpoint
from brevi.folders import find_root, user_cache
from brevi.settings import load_model


@click.command(short_help="Measure what a shorter catalog saves and hides.")
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--semantic",
    is_flag=True,
    help="Rank by meaning too. Needs the extra `semantic`, and downloads a model.",
)
@click.option(
    "--model-folder",
    metavar="DIR",
    help="Rank by meaning with the model in DIR.",
)
@click.option(
    "--endpoint",
    metavar="URL",
    help="Also let a model choose skills in each mode. The catalog and queries are sent there.",
)
@click.option("--model", metavar="NAME", help="The model at that endpoint.")
@click.option(
    "--repeats",
    type=click.IntRange(1, 100),
    metavar="N",
    help="Ask each question N times, to see how much the choices vary.",
)
@click.option("--resume", is_flag=True, help="Keep the model's choices, and reuse those kept.")
@click.option(
    "--gate",
    "gates",
    multiple=True,
    metavar="NAME=BOUND",
    help="Move a gate that the report names, as in skills.tokens=4000.",
)
@click.option("--no-gates", is_flag=True, help="Check the invariants alone.")
@click.option(
    "--report", metavar="DIR", help="Also write every query's result there, for its owner alone."
)
@results_option
@json_option
@click.pass_obj
def skills(
    start: Path,
    folder: str | None,
    semantic: bool,
    model_folder: str | None,
    endpoint: str | None,
    model: str | None,
    repeats: int | None,
    resume: bool,
    gates: tuple[str, ...],
    no_gates: bool,
    report: str | None,
    stored: str | None,
    as_json: bool,
) -> None:
    """Count the tokens and the needed skills and tools that each mode keeps.

    It measures a generated catalog, and those in DIR: catalog.jsonl with queries.jsonl, and
    tools.jsonl with tool-queries.jsonl. A query has "id", "query", and the names that it needs as
    "skills" or "tools"; "not_skills" may name some that it does not. Your settings, pins and
    profiles have no part. Exits with 1 if an invariant is broken or a gate missed.

    \b
    Example:
      brevi bench skills
    """
    if gates and no_gates:
        raise click.UsageError("--gate cannot be used with --no-gates.")
    if (model or repeats or resume) and not endpoint:
        raise click.UsageError("--model, --repeats and --resume need --endpoint.")
    require("psutil", "bpe_openai")
    from brevi.bench.private import PrivateFolder
    from brevi.bench.report.recorder import Recording, given
    from brevi.bench.report.skills import rows
    from brevi.bench.skills.comparison import compare
    from brevi.bench.skills.gates import GATES
    from brevi.bench.skills.model_choice import Chooser
    from brevi.bench.skills.report import comparison_lines
    from brevi.bench.skills.suites import Suite, read_suite

    highest = {name: 1 if name.endswith(".whole") else math.inf for name in GATES}
    bounds = None if no_gates else read_bounds(gates, highest)
    suite = Suite() if folder is None else read_suite(start / folder, warn)
    reports = PrivateFolder(start / report) if report else None
    chooser = similarity = None
    if endpoint:
        cache = PrivateFolder(user_cache() / "bench-choices-v1") if resume else None
        named = Endpoint(*load_model(find_root(start), endpoint, model))
        chooser = Chooser(named, repeats or 1, cache)
    if semantic or model_folder:
        from brevi.catalog.semantic import load

        similarity = load(start / model_folder if model_folder else None, warn)
    recording = Recording(start / stored) if stored else None
    results = compare(suite, similarity=similarity, bounds=bounds, chooser=chooser, progress=warn)
    if reports:
        reports.write("skills.json", json_line(results).encode())
    if recording:
        ranking = given(("--model-folder", model_folder)) or ["--semantic"] * semantic
        name = "skills-semantic" if results.is_semantic else "skills"
        recording.save(name, ["skills", *filter(None, [folder]), *ranking], rows(results))
    conclude(results, comparison_lines, as_json, results.passed)
