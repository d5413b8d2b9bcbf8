"""The core is a function of its arguments. import-linter sees its imports, and this its acts."""

import ast
import json
import subprocess
import sys

from support import CHECKOUT

# An audit hook cannot be removed, hence the process. Clocks and random sources raise no audit
# event, so the calls of built-in functions are watched too.
WATCHED = """\
import json, sys
from brevi.ignore.core import audit, block, check, detection, generation, ignore_files, reopen
from brevi.ignore.core import authorship, exposure, keep, secrets, source
from brevi.ignore.rule_files import load_rules

def watch(frame, event, function):
    if event == "c_call":
        home = function.__module__ or type(function.__self__).__module__
    else:
        home = frame.f_globals["__name__"]
    if home in ("os", "posix", "nt", "time", "datetime", "random", "_random", "_io"):
        seen.append(home)

rules, seen = load_rules(), []
paths = ["pyproject.toml", "dist/a.py", "web/package.json", ".env"]
sys.addaudithook(lambda event, _: event in ("sys.setprofile", "builtins.id") or seen.append(event))
sys.setprofile(watch)
project = detection.detect(paths, ["node_modules"])
generated = generation.generate(project, rules, generation.Options(("/x",), True))
files = ignore_files.IgnoreFiles({"": ["*.py", "!web/node_modules/a"]})
check.gaps(generated.lines, project, files, keep.KeepList(["a"], ["b"]).allows)
finder = secrets.SecretFinder(generated.lines, rules, str)
list(audit.tracked_secrets(finder, paths)), audit.tracked_output(generated.lines, paths)
audit.hidings(files, paths)
source.untracked_source(generated.lines, rules, paths, ["build/a.py"], str)
reopen.reopen_folders(generated.text.split("\\n"), files.lines, ["web"])
text = block.render_document(block.parse_document("a", "f"), [generated.text], [])
authorship.split_block(block.parse_document(text, "f"), rules, [], [], project.tree)
exposure.remedy([exposure.Exposure("a", None, False)], project.tree)
by_the_core = list(seen)
import time; time.time(); open(sys.executable, "rb").close()
print(json.dumps([by_the_core, list(seen)]))
"""


def test_the_core_reads_no_file_clock_environment_or_random_source():
    by_the_core, in_all = json.loads(subprocess.check_output([sys.executable, "-c", WATCHED]))
    assert by_the_core == []
    assert {"open", "time"} <= set(in_all), "the watch itself is broken"


def test_the_core_needs_only_the_standard_library():
    imported = set()
    for path in (CHECKOUT / "src/brevi/ignore/core").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported |= {getattr(node, "module", alias.name) for alias in node.names}
    others = {name for name in imported if name.partition(".")[0] not in sys.stdlib_module_names}
    assert {name for name in others if not name.startswith("brevi.ignore.core")} == {"brevi.errors"}
