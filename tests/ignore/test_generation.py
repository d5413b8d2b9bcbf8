import random
from hashlib import sha256

import pytest

from brevi import BreviError
from brevi.bench.ignore.oracle import git_oracle
from brevi.ignore.core.detection import detect
from brevi.ignore.core.features import FEATURES
from brevi.ignore.core.generation import Options, generate
from brevi.ignore.core.rules import ALWAYS, CLASSIFIERS, format_table, read_table
from brevi.ignore.rule_files import load_rules
from support import require_git

MANIFESTS = ["pyproject.toml", "package.json", "pom.xml", "Cargo.toml", "App.csproj", "Gemfile"]
FOLDERS = [
    *("src", "tests", "build", "Build", "dist", "target", "tmp", "log", "node_modules", ".idea"),
    *("bin", "__pycache__", ".vscode", "a b", "[id]", "x*", "#1", "!no", "end "),
]
FILES = [".env", ".keep", "a.log", "b.key", "c.pyc", "d.jar", "tags", ".DS_Store", "e[1].pem", "f"]


@pytest.fixture(scope="module")
def git():
    require_git()
    with git_oracle() as judge:
        yield judge


def generated(paths, rules=None, **options):
    return generate(detect(paths), rules or load_rules(), Options(**options))


def invented(chance):
    def path(names):
        return "/".join([*chance.choices(FOLDERS, k=chance.randint(0, 3)), chance.choice(names)])

    return [path(MANIFESTS) for _ in range(6)] + [path(FILES) for _ in range(chance.randint(1, 25))]


def test_no_file_of_the_project_is_ever_hidden(git):
    for chance in map(random.Random, range(300)):
        paths = invented(chance)
        text = generated(paths, extras=("f", "/src/", "**/tests/**")[: chance.randint(0, 3)]).text
        assert git.hidden(text, paths) == {}, paths


def test_the_order_of_the_paths_does_not_matter():
    for chance in map(random.Random, range(100)):
        paths = invented(chance)
        assert generated(paths) == generated(chance.sample(paths * 2, 2 * len(paths)))


@pytest.mark.parametrize(
    ("paths", "digest"),
    [
        ([], "1fbf84186a50cf2b"),
        (["pyproject.toml", "src/shop/cart.py"], "b2d3c2a59b683ad1"),
        (["api/go.mod", "web/package.json", "web/next.config.js", "web/.env"], "d00cf7e6dff3acd5"),
    ],
)
def test_the_canonical_outputs_are_pinned(paths, digest):
    """A change of the rules changes these. One of the core must also raise its `VERSION`."""
    result = generated(paths)
    assert result.sha256 == sha256(result.text.encode()).hexdigest()
    assert result.sha256[:16] == digest


@pytest.mark.parametrize(
    ("tracked", "hidden", "shown"),
    [
        ("", ".env deep/.env.local id_rsa a/b.pem .DS_Store .idea/x.xml", ".env.example lib/a"),
        (".env go.mod", "cmd/.env app.test", ""),
        ("pom.xml a/pom.xml", "target/x a/target/x", "a/src/target/X.java .mvn/maven-wrapper.jar"),
        ("web/package.json", "web/dist/a.js node_modules/a/b", "dist/a.js web/src/dist/a.js"),
        ("package.json dist/index.js", "node_modules/a/b", "dist/other.js yarn.lock"),
        ("pom.xml src/data/a.class", "B.class out/B.class", "src/data/b.class"),
        ("Gemfile bin/rails tmp/.keep tmp/pids/.keep", "tmp/cache/a tmp/pids/1", ""),
        ("api/pom.xml api/core/pom.xml", "api/out/a api/core/target/a", "out/a bin/run.sh"),
        (".idea/vcs.xml", ".idea/workspace.xml", ""),
        ("go.mod", "certs/a.key tests/a.key .vscode/sftp.json", ".vscode/settings.json"),
        ("tests/a.key", "a.key testnet/a.key tests/a.pem tests/b/c.key", "tests/b.key"),
        ("tests/tls/a.key", "tools/a/b.key tests/a.key tests/e2e/a.key", "tests/tls/b/c.key"),
        ("Gemfile config/application.rb", ".github/deploy.key .github/my.key", ""),
        ("certs/a.pem", "certs/b.pem", ""),
        ("pyproject.toml", "build/a", "parts/a.py downloads/a.py site/index.html"),
        ("CMakeLists.txt vendor/a/b.a", "a.o src/a/b.o", "vendor/a/c.a"),
        ("go.mod", "coverage.out coverage.html", "coverage.go a/tags/a.go testdata/a.test"),
        ("README.md", "desktop.ini id_ecdsa", "tags/a.md .env.dist"),
        ("api/requirements.txt a b c d", "api/dist/a api/.coverage", "dist/a api/a.spec"),
        ("docs/requirements.txt a b c d", "docs/a.pyc", "docs/dist/a"),
        ("a.ipynb", "__pycache__/a .venv/a", ""),
        ("main.tex a b c d", "main.blg main.out", "main.pdf"),
        ("package.json", ".pnp.cjs .yarn/unplugged/a", ".pnpmfile.cjs"),
        ("A.sln A/A.csproj", "B/obj/a B/bin/Debug/a", "A/Backup/a A/Releases/a A/BuildLog.cs"),
        ("A.csproj", "TestResults/a", "a.obj a.meta Directory.Build.rsp Api/TestResults/a"),
        ("ProjectSettings/A.asset Assets/a.c", "a.dll", "Assets/a.dll Assets/Samples~/a"),
        ("project.godot", "data_A_linux_arm64/a", "data_tables/a.csv"),
        ("CMakeLists.txt", "build-arm/a a.obj", "build-aux/a assets/cube.obj"),
        ("configure.ac src/Makefile.am", "src/Makefile m4/ltsugar.m4", "m4/libcurl.m4"),
        ("A.xcodeproj/a a.swift", "build/a", "Packages/Core/Package.swift"),
        ("artisan", "storage/framework/views/a.php", "storage/framework/views/.gitignore"),
    ],
)
def test_what_is_hidden_of_the_files_to_come(git, tracked, hidden, shown):
    text = generated(tracked.split()).text
    assert set(git.hidden(text, f"{tracked} {hidden} {shown}".split())) == set(hidden.split())


def test_a_rule_that_would_hide_a_file_gets_a_note():
    assert generated(["package.json", "Build/make.js", ".env"]).notes == (
        ".env is narrowed: it would hide .env",
        "/build/ is dropped: it would hide Build",
    )


def test_a_monorepo_gets_few_rules(git):
    packages = [f"{family}/p{n}" for family in ("apps", "libs") for n in range(300)]
    large = generated([f"{package}/package.json" for package in packages])
    assert len(large.lines) <= len(generated(["package.json"]).lines) + 4
    assert len(git.hidden(large.text, [f"{package}/dist/a.js" for package in packages])) == 600


def test_one_package_that_tracks_its_output_leaves_the_others_ignored(git):
    packages = [f"packages/{name}" for name in ("api", "cli", "core", "docs", "web")]
    text = generated([*(f"{p}/package.json" for p in packages), "packages/cli/dist/a.js"]).text
    later = {f"{package}/dist/b.js" for package in packages}
    assert set(git.hidden(text, later)) == later - {"packages/cli/dist/b.js"}


def test_reasons_are_comments_on_their_own_lines():
    plain, explained = (generated(["go.mod"], explain=explain).text for explain in (False, True))
    assert "# Programs for Windows\n*.exe\n" in explained
    rules = [[line for line in text.split("\n") if line[:1] != "#"] for text in (plain, explained)]
    assert rules[0] == rules[1]


def test_findings_name_their_folders_and_evidence():
    paths = ["game/ProjectSettings/ProjectVersion.txt", "a/go.mod", "b/go.mod", "tools/x.py", "y"]
    found = detect([*paths, "a/testdata/pom.xml"], on_disk=["node_modules"]).findings
    assert [tuple(finding) for finding in found] == [
        ("go", ("a", "b"), ("a/go.mod", "b/go.mod")),
        ("node", (), ("node_modules",)),
        ("python", (), ("tools/x.py",)),
        ("unity", ("game",), (paths[0],)),
    ]


def test_every_feature_has_rules_and_every_rule_a_feature():
    rules = load_rules()
    assert {rule.features[0] for rule in rules.templates} == {*FEATURES, *ALWAYS, *CLASSIFIERS}
    assert {name for rule in rules.table for name in rule.features} <= {*FEATURES, *ALWAYS}
    assert read_table("\n".join(format_table(rules.templates)), "copy") == list(rules.templates)


def test_upstreams_templates_are_anchored_and_leave_what_stays(git, tmp_path):
    (tmp_path / "Java.gitignore").write_bytes(b"\xef\xbb\xbf# Archives\r\n*.jar\r\nlib/\r\n")
    (tmp_path / "Rust.gitignore").write_bytes(b"Cargo.lock\n")
    result = generated(["pom.xml", "Cargo.toml"], load_rules(templates=tmp_path))
    later = ["a/b.jar", "lib/c", "src/lib/d", "Cargo.lock", "gradle/gradle-wrapper.jar", ".env"]
    assert set(git.hidden(result.text, later)) == {"a/b.jar", "lib/c", ".env"}
    assert result.templates_hash != load_rules().templates_hash


def test_upstreams_names_that_are_never_source_apply_anywhere(git, tmp_path):
    (tmp_path / "Node.gitignore").write_text("node_modules/\nout\n")
    text = generated(["package.json"], load_rules(templates=tmp_path)).text
    assert set(git.hidden(text, ["a/node_modules/b", "a/out/b"])) == {"a/node_modules/b"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("version 2\n", "starts with `version 1`"),
        ("version 1\nanywhere  a  Before any heading\n", ":2: expected"),
        ("version 1\n[go]\n\nnowhere  a  No such scope\n", ":4: expected"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, text, complaint):
    (tmp_path / "table").write_text(text)
    with pytest.raises(BreviError, match=complaint):
        load_rules(table=tmp_path / "table")
