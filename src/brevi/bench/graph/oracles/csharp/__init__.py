"""C#'s oracle: Roslyn, from the .NET SDK, with the reference assemblies and no NuGet package."""

from __future__ import annotations

import hashlib
import json
import os
import re
from pathlib import Path

from brevi.bench.graph import keys, names
from brevi.bench.graph.oracles import program, sources
from brevi.bench.processes import RunError, run

_ROSLYN = "sdk/*/Roslyn/bincore"


def answer(root: Path, work_folder: Path) -> list[keys.Site]:
    return keys.decode(_ask("calls", root, work_folder))


def answer_names(root: Path, work_folder: Path) -> list[names.Name]:
    return names.decode(_ask("names", root, work_folder))


def _ask(subject: str, root: Path, work_folder: Path) -> bytes:
    dotnet, environment, home = program("dotnet"), _environment(work_folder), _home(work_folder)
    roslyn = _newest(home, _ROSLYN)
    core = _newest(home, "packs/Microsoft.NETCore.App.Ref/*/ref/net*")
    web = sorted(home.glob(f"packs/Microsoft.AspNetCore.App.Ref/*/ref/{core.name}"))[-1:]
    judge = _build(dotnet, roslyn, core, work_folder, environment)
    request = {
        "Root": str(root),
        "Files": sources(root, [".cs"]),
        "Projects": sources(root, [".csproj"]),
        "Assemblies": [str(file) for each in (core, *web) for file in sorted(each.glob("*.dll"))],
        "Framework": core.name,
    }
    question = work_folder / f"request-{os.getpid()}.json"
    question.write_text(json.dumps(request), encoding="utf-8")
    try:
        rows = run([dotnet, str(judge), str(question), subject], work_folder, environment).output
    finally:
        question.unlink()
    return rows.encode()


def version(work_folder: Path) -> str:
    return f"Roslyn of the .NET SDK {_newest(_home(work_folder), _ROSLYN).parents[1].name}"


def _environment(work_folder: Path) -> dict[str, str]:
    return {
        **os.environ,
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_NOLOGO": "1",
        "DOTNET_CLI_HOME": str(work_folder),
        "DOTNET_EnableDiagnostics": "0",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_gcServer": "0",
    }


def _home(work_folder: Path) -> Path:
    told = run([program("dotnet"), "--list-sdks"], work_folder, _environment(work_folder)).output
    if not (listed := re.findall(r"\[(.+)\]", told)):
        raise RunError("dotnet has no SDK")
    return Path(listed[-1]).parent


def _newest(home: Path, pattern: str) -> Path:
    found = sorted(home.glob(pattern), key=lambda path: [*map(int, re.findall(r"\d+", str(path)))])
    if not found:
        raise RunError(f"the .NET SDK in {home} lacks {pattern}")
    return found[-1]


def _build(
    dotnet: str, roslyn: Path, core: Path, work_folder: Path, environment: dict[str, str]
) -> Path:
    """Compile the oracle, once for each version of its source and of the SDK."""
    code = sorted(Path(__file__).parent.glob("*.cs"))
    digest = hashlib.sha256(b"".join([bytes(roslyn), *(file.read_bytes() for file in code)]))
    judge = work_folder / digest.hexdigest()[:16] / "Judge.dll"
    if judge.exists():
        return judge
    judge.parent.mkdir(exist_ok=True)
    libraries = [roslyn / f"Microsoft.CodeAnalysis{part}.dll" for part in ("", ".CSharp")]
    for library in libraries:
        (judge.parent / library.name).write_bytes(library.read_bytes())
    settings = (roslyn / "csc.runtimeconfig.json").read_bytes()
    judge.with_suffix(".runtimeconfig.json").write_bytes(settings)
    options = judge.with_suffix(".rsp")
    references = [f'-r:"{file}"' for file in (*libraries, *sorted(core.glob("*.dll")))]
    options.write_text("\n".join(references), encoding="utf-8")
    flags = ["-nologo", "-optimize", "-warn:0", f"-out:{judge}", f"@{options}"]
    run([dotnet, str(roslyn / "csc.dll"), *flags, *map(str, code)], work_folder, environment)
    return judge
