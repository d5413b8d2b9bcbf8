"""The commands, with git as the judge of what a file ignores."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import brevi
from brevi.ignore.core.ignore_files import IgnoreFiles
from brevi.ignore.core.patterns import parse
from brevi.ignore.core.samples import samples
from support import CHECKOUT, Project, posix_only

MIXED = ["pyproject.toml", "src/a.py", "web/package.json", "api/pom.xml", "App/App.csproj"]


def ignored(project, paths):
    command = ["git", "-c", "core.ignoreCase=false", "check-ignore", "--no-index", "-z", "--stdin"]
    asked = "\0".join(paths).encode()
    answer = subprocess.run(
        command, cwd=project.root, input=asked, capture_output=True, check=False
    )
    assert answer.returncode in (0, 1)
    return set(answer.stdout.decode().split("\0")[:-1])


def tracking(project, *paths):
    return project.write(dict.fromkeys(paths, "")).commit()


def missing(project, *options):
    outcome = project.brevi("ignore", "check", "--json", *options)
    assert outcome.code == (0 if outcome.json()["passed"] else 1)
    return [gap["pattern"] for gap in outcome.json()["missing"]]


def append(project, text):
    with open(project.root / ".gitignore", "a") as file:
        file.write(text)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("repository")).commit()


@pytest.mark.parametrize("has_git", [False, True])
def test_junk_that_is_only_on_disk_is_ignored(project, has_git):
    junk = {"node_modules/a/index.js", ".venv/bin/python", ".env"}
    if has_git:
        project.commit()
    project.write(dict.fromkeys([*junk, "package.json", "pyproject.toml", ".env.example"], ""))
    assert project.brevi("ignore", "apply").code == 0
    assert project.brevi("ignore", "diff").out == ""
    project.git("init", "--quiet")
    assert ignored(project, [*junk, "package.json", ".env.example"]) == junk


def test_a_tracked_file_is_spared_with_a_note_and_never_demanded(project):
    outcome = tracking(project, ".env", "package.json").brevi("ignore", "generate")
    assert ".env" in outcome.err
    project.write({".gitignore": outcome.out})
    assert ignored(project, [".env", "api/.env"]) == {"api/.env"}
    assert missing(project) == []


@pytest.mark.parametrize(
    ("file", "negation", "kept"),
    [
        (".gitignore", "!dist/keep.txt", "dist/keep.txt"),
        (".gitignore", "!/dist/a/b/keep.txt", "dist/a/b/keep.txt"),
        (".gitignore", "!dist/*.txt", "dist/keep.txt"),
        (".gitignore", "!dist/**/*.txt", "dist/x/y/keep.txt"),
        (".gitignore", "!dist/assets/\n!dist/assets/x/y", "dist/assets/logo.png"),
        (".gitignore", "!**/dist/keep.txt", "dist/keep.txt"),
        ("web/.gitignore", "!node_modules/mine/", "web/node_modules/mine/index.js"),
    ],
)
def test_a_negation_wins_under_a_folder_that_the_block_excludes(project, file, negation, kept):
    tracking(project, *MIXED).write({file: negation}).brevi("ignore", "apply")
    junk = {"dist/a.whl", "dist/a/b/c.whl", "dist/x/y/z.whl", "web/node_modules/a/b.js"}
    assert ignored(project, [kept, *junk]) == junk
    assert missing(project) == []
    assert project.brevi("ignore", "diff").out == ""


names = st.sampled_from(["dist", "build", "target", "node_modules", "web", "bin", "[a] *", "lib"])
leaves = st.sampled_from([*MIXED, "go.mod", ".env", "a.log", "a.pyc", "Cargo.toml", "dist"])
trees = st.lists(st.builds(lambda a, b: "/".join([*a, b]), st.lists(names, max_size=2), leaves))


@settings(max_examples=30)
@given(trees)
def test_what_apply_has_written_passes_and_hides_nothing(repository, paths):
    gitignore = brevi.Gitignore(repository.root, paths=paths)
    gitignore.apply()
    assert gitignore.check().missing == ()
    assert gitignore.audit().hiding == ()
    assert not ignored(repository, paths)


def test_git_ignores_a_sample_of_every_generated_rule(repository):
    for line in brevi.Gitignore(repository.root, paths=MIXED).generate().lines:
        assert samples(parse(line.pattern)), line
    lines = ["*.py[cod]", "/a/*/b", "**/x/**", r"\#?", "[!a-y]z", "[Bb]in"]
    for line in lines:
        paths = samples(parse(line), ["a/web"])
        assert ignored(repository.write({".gitignore": line}), paths) == set(paths) != set()


rules = st.lists(st.from_regex(r"!?/?(a|b|\*|\*\*)(/(a|b|\*|\*\*))?/?", fullmatch=True), max_size=4)


@settings(max_examples=40)
@given(rules, rules)
def test_nested_files_are_read_as_git_reads_them(repository, outer, inner):
    repository.write({".gitignore": "\n".join(outer), "a/.gitignore": "\n".join(inner)})
    paths = ["b", "c", "a/a", "a/b", "a/c/a", "c/a/b", "a/c/b/a", "c/b"]
    files = IgnoreFiles({"": outer, "a/": inner})
    assert set(filter(files.ignoring, paths)) == ignored(repository, paths)


@pytest.mark.parametrize(
    ("rule", "spelling", "passes"),
    [
        ("node_modules/", "node_modules", True),
        ("node_modules/", "**/node_modules/", True),
        ("node_modules/", "**/node_modules/**", True),
        ("node_modules/", "node_*", True),
        ("node_modules/", "# node_modules/", False),
        ("node_modules/", " node_modules/", False),
        ("node_modules/", "/node_modules/", False),
        ("*.zz[cod]", "*.zzc\n*.zzo\n*.zzd", True),
        ("*.zz[cod]", "*.zzc\n*.zzo", False),
        ("[Zz]ap.db", "Zap.db", True),
        (".env", ".env*", True),
        (".env", ".env/", False),
    ],
)
def test_check_goes_by_behaviour(project, rule, spelling, passes):
    project.write({"brevi.toml": f'[ignore]\nextra = ["{rule}"]', "package.json": ""})
    lines = project.brevi("ignore", "generate").out.splitlines()
    project.write({".gitignore": "\n".join([*filter(rule.__ne__, lines), spelling, "/more/"])})
    assert missing(project) == ([] if passes else [rule])


def test_a_later_negation_of_a_secret_fails_unless_it_is_kept(project):
    tracking(project, *MIXED).brevi("ignore", "apply")
    append(project, "!important.log\n!.env.example\n!.env\n")
    assert missing(project) == [".env"]
    assert "by !.env at .gitignore:" in project.brevi("ignore", "check").out
    assert missing(project.write({"brevi.toml": '[ignore]\nkeep = [".env"]'})) == []
    assert missing(project.write({"web/.gitignore": "!.env.production"}))
    assert missing(project, "--keep", "!.env.production") == []


def test_a_nested_file_can_do_a_rules_work(project):
    tracking(project, "go.mod", "web/package.json").write({"web/.gitignore": "node_modules"})
    assert "node_modules/" not in missing(project)
    assert "node_modules/" in missing(project.write({"web/.gitignore": ""}))


def test_audit_flags_secrets_output_and_rules_that_hide(project):
    meant = [".env.example", "web/yarn.lock", "uv.lock", "api/.mvn/wrapper/maven-wrapper.jar"]
    assert tracking(project, *MIXED, *meant, "dist/.gitkeep").brevi("ignore", "audit").code == 0
    tracking(project, ".env", "api/.env.staging")
    tracking(project, "web/node_modules/a.js", "web/node_modules/b.js", "web/lib/a.js")
    outcome = project.write({"web/.gitignore": "\nlib/"}).brevi("ignore", "audit", "--json")
    assert outcome.code == 1
    assert [(s["path"], s["kind"], s["files"]) for s in outcome.json()["suspects"]] == [
        (".env", "secret", 1),
        ("api/.env.staging", "secret", 1),
        ("web/node_modules/", "output", 2),
    ]
    assert "web/lib/a.js by lib/ at web/.gitignore:2" in project.brevi("ignore", "audit").out


def test_explain_names_the_line_that_git_names(project):
    tracking(project, *MIXED).write({"web/.gitignore": "# Installed\na\nnode_modules\n"})
    path = "web/node_modules/a/b.js"
    answer = project.brevi("-C", "web", "ignore", "explain", "--json", path[4:]).json()
    by_git = project.git("check-ignore", "--verbose", path)
    assert by_git == "{file}:{line}:{pattern}\t{path}\n".format(**answer["present"], **answer)
    assert answer["present"]["reason"] == "Installed"
    generated = project.brevi("ignore", "generate").out.splitlines()
    assert generated[answer["generated"]["line"] - 1] == "node_modules/"
    assert project.brevi("ignore", "explain", "src/a.py").code == 1
    assert project.brevi("ignore", "explain", "../outside").code == 2


@pytest.mark.parametrize(
    "name", ["generate", "detect", "diff", "apply", "check", "audit", "explain"]
)
def test_each_example_runs(project, name):
    tracking(project, *MIXED).brevi("ignore", "apply")
    example = project.brevi("ignore", name, "--help").out.partition("Example:")[2].split("\n")[1]
    assert project.brevi(*shlex.split(example)[1:]).code == 0


def test_the_pre_commit_hook_runs_check(project):
    (hook,) = yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_text())
    assert project.brevi(*hook["entry"].split()[1:]).code == 1
    project.brevi("ignore", "apply")
    assert project.brevi(*hook["entry"].split()[1:]).code == 0


@posix_only
@pytest.mark.parametrize(("keep", "code"), [("", 1), ("a b\n.env\n", 0)])
def test_the_action_passes_its_inputs_to_check(project, tmp_path, keep, code):
    steps = yaml.safe_load((CHECKOUT / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    project.brevi("ignore", "apply")
    append(project, "!.env\n")
    program = Path(tmp_path, "brevi/bin/brevi")
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m brevi "$@"\n')
    program.chmod(0o755)
    given = {"FOLDER": str(project.root), "KEEP": keep, "RUNNER_TEMP": str(tmp_path)}
    environment = os.environ | dict.fromkeys(steps[-1]["env"], "") | given
    assert subprocess.call(["bash", "-ec", steps[-1]["run"]], env=environment) == code
