"""Check generated ignore files, with git, against the `cases.json` in the given folder.

A case is `{name, tree, must_ignore, must_keep}`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import brevi


def ignored(text: str, paths: list[str], repository: Path) -> set[str]:
    (repository / ".gitignore").write_text(text, "utf-8", newline="\n")
    settings = ("-c", f"core.excludesFile={os.devnull}", "-c", "core.ignoreCase=false")
    command = ["git", "-C", str(repository), *settings, "check-ignore", "-z", "--stdin"]
    asked = "\0".join(paths).encode()
    answer = subprocess.run(command, input=asked, stdout=subprocess.PIPE, check=False)
    if answer.returncode > 1:
        answer.check_returncode()
    return set(answer.stdout.decode().split("\0")[:-1])


cases = json.loads(Path(sys.argv[1], "cases.json").read_text("utf-8"))
wrong = 0
with tempfile.TemporaryDirectory() as folder:
    subprocess.run(["git", "init", "--quiet", "--template=", folder], check=True)
    for case in cases:
        text = brevi.Gitignore(folder, paths=case["tree"]).generate().text
        hidden = ignored(text, case["must_ignore"] + case["must_keep"], Path(folder))
        if mistakes := sorted(hidden ^ set(case["must_ignore"])):
            wrong += 1
            for path in mistakes:
                fault = "is hidden" if path in hidden else "is not ignored"
                sys.stdout.write(f"{case['name']}: {path} {fault}\n")
sys.stdout.write(f"{len(cases) - wrong} of {len(cases)} ignore cases pass\n")
sys.exit(1 if wrong or not cases else 0)
