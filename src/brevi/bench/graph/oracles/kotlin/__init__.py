"""Kotlin's oracle: the compiler's front end, with the whole repository as one JVM module.

In a multiplatform project it reads the common and JVM source sets. Java files can be targets, but
their own calls are not judged.
"""

from __future__ import annotations

import os
import re
import tempfile
import zipfile
from pathlib import Path

from brevi.bench.graph import keys, names
from brevi.bench.graph.oracles import program, sources
from brevi.bench.processes import RunError, run

_OTHER_PLATFORM = re.compile(
    r"(^|/)(js|wasm|web|native|posix|nix|darwin|apple|ios|macos|tvos|watchos|linux|mingw|windows"
    r"|desktop|nonJvm|androidNative)([A-Z]\w*)?/(src|test|kotlin)/"
)
_LIBRARIES = ("kotlin-stdlib", "kotlin-test", "kotlin-reflect", "kotlinx-coroutines-core-jvm")
"""These come with the compiler."""


def answer(root: Path, work_folder: Path) -> list[keys.Site]:
    return keys.decode(_ask("calls", root, work_folder))


def answer_names(root: Path, work_folder: Path) -> list[names.Name]:
    return names.decode(_ask("names", root, work_folder))


def _ask(subject: str, root: Path, work_folder: Path) -> bytes:
    jars = _jars()
    paths = [path for path in sources(root, (".kt", ".java")) if not _OTHER_PLATFORM.search(path)]
    with tempfile.TemporaryDirectory(dir=work_folder) as folder:
        listing, key = Path(folder, "sources"), Path(folder, "key")
        listing.write_text("\n".join(paths), encoding="utf-8")
        command = [
            *(program("java"), "-Xmx6g", "-Xss64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
            *(
                "-cp",
                str(jars / "kotlin-compiler.jar"),
                str(Path(__file__).with_name("Calls.java")),
            ),
            *map(
                str, (subject, root, listing, key, *(jars / f"{name}.jar" for name in _LIBRARIES))
            ),
        ]
        run(command, Path(folder), os.environ)
        return key.read_bytes()


def version(work_folder: Path) -> str:
    jar = _jars() / "kotlin-compiler.jar"
    try:
        with zipfile.ZipFile(jar) as archive:
            return f"Kotlin {archive.read('META-INF/compiler.version').decode().strip()}"
    except (KeyError, zipfile.BadZipFile) as error:
        raise RunError(f"{jar}: does not say its version") from error


def _jars() -> Path:
    home = Path(program("kotlinc")).resolve().parents[1]
    for folder in (home / "lib", home / "libexec/lib", home / "libexec/kotlin/lib"):
        if (folder / "kotlin-compiler.jar").is_file():
            return folder
    raise RunError(f"{home}: kotlin-compiler.jar, which this oracle needs, is not there")
