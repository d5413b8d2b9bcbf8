"""`apply` exposes no file, hides no source and loses no line. Real git is the judge."""

import random
import shutil
from pathlib import Path

import pytest

import brevi
from support import Project, posix_only

RELEASED_BLOCK = Path(__file__).with_name("release-0.1.0.gitignore").read_text()
RELEASED_TREE = ["pyproject.toml", "web/package.json", "web/.env", "tmp/.keep", "data/a.pyc"]
END = "# <<< brevi ignore <<<\n"
PRIVATE_KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\nfake\n"


def touch(project, *paths):
    return project.write({path: f"content of {path}\n" for path in paths})


def track(project, *paths):
    touch(project, *paths).git("init", "--quiet")
    project.git("add", "--force", "--", "brevi.toml", *paths)
    return project


def addable(project, *options):
    """The untracked files that `git add -A` would add."""
    project.git("init", "--quiet")
    command = [
        *options,
        "-c",
        "core.ignoreCase=false",
        "ls-files",
        "-z",
        "-o",
        "--exclude-standard",
    ]
    return set(project.git(*command).split("\0")[:-1]) - {".gitignore", "brevi.toml"}


def text_of(project):
    return (project.root / ".gitignore").read_text()


def apply(project, **options):
    """Apply, and assert that the result is stable."""
    revision = brevi.Gitignore(project.root).apply(**options)
    assert brevi.Gitignore(project.root).diff(**options).diff == ""
    return revision


# Nothing that was ignored becomes visible

MANIFESTS = [
    *("package.json", "pyproject.toml", "go.mod", "pom.xml", "A.csproj", "CMakeLists.txt"),
    *("main.tf", "composer.json", "config/application.rb", "ProjectSettings/A.asset"),
]
FOLDERS = [
    *("tests", "testnet", "spec", "src", "build", "dist", "tmp", "tags", "Assets", "node_modules"),
    *(".vscode", ".idea", ".github", "codeStyles", "build-aux", "vendor", "a b", "[x]"),
]
FILES = [
    *(".env", ".env.local", ".env.test", ".env.example", "a.key", "my-gpg.key", "a.pem", "a.p12"),
    *("sftp.json", "settings.json", "a.class", "b.class", "a.dll", "a.log", ".keep", "notes.txt"),
]
EXCLUDES = [
    *(".env*", "*.key", "*.pem", "*.p12", "*.json", "*.class", "*.dll", ".*", "*.txt", "tags"),
    *(f"{folder}/{end}" for folder in FOLDERS[:-1] for end in ("", "*")),
]


def invent(chance, names, count):
    folders = chance.sample(FOLDERS, 5)
    return {
        "/".join([*chance.choices(folders, k=chance.randint(0, 3)), chance.choice(names)])
        for _ in range(count)
    }


@pytest.mark.parametrize("seed", range(40))
def test_nothing_that_was_ignored_becomes_visible(tmp_path, seed):
    chance = random.Random(seed)
    outer = Project(tmp_path / "outer")
    outer.git("init", "--quiet")
    project = Project(outer.root / "inner") if seed % 3 == 0 else outer
    outer.git("config", "core.excludesFile", str(tmp_path / "global"))
    places = [tmp_path / "global", outer.root / ".git/info/exclude", outer.root / ".gitignore"]
    for place in [*places, project.root / "src/.gitignore"]:
        place.parent.mkdir(exist_ok=True)
        place.write_text("".join(f"{line}\n" for line in chance.sample(EXCLUDES, 3)))

    # Each round changes the project, so that rules are added, narrowed and dropped.
    manifests = set()
    for _ in range(3):
        for path in manifests:
            (project.root / path).unlink()
        manifests = invent(chance, MANIFESTS, 2) | {chance.choice(MANIFESTS)}
        files = invent(chance, FILES, 40)
        touch(project, *manifests, *files)
        outer.git("read-tree", "--empty")
        if tracked := chance.sample(sorted(files), chance.choice([0, 3, 10])):
            project.git("--literal-pathspecs", "add", "--force", *tracked, *manifests)
        before = addable(outer)
        apply(project)
        exposed = {path for path in addable(outer) - before if path != "inner/.gitignore"}
        assert {path for path in exposed if not path.endswith(("/.keep", *MANIFESTS))} == set()


@pytest.mark.parametrize("seed", range(25))
def test_the_block_exposes_nothing_in_a_colleagues_clone(project, tmp_path, seed):
    chance = random.Random(seed)
    files = sorted(invent(chance, FILES, 80))
    project.git("init", "--quiet")
    tracked = [*chance.sample(files, 12), *chance.sample(MANIFESTS, 4)]
    touch(project, *tracked).git("--literal-pathspecs", "add", "--force", *tracked)
    block = brevi.Gitignore(project.root).generate().text
    (tmp_path / "global").write_text("\n".join(chance.sample(EXCLUDES, 12)))
    colleague = ("-c", f"core.excludesFile={tmp_path / 'global'}")
    before = addable(touch(project, *files), *colleague)
    exposed = addable(project.write({".gitignore": block}), *colleague) - before
    assert {path for path in exposed if not path.endswith(".env.example")} == set()


def test_the_block_does_not_depend_on_this_machines_excludes(project):
    touch(track(project, "package.json"), "tests/.env.local", ".env.example", "kubeconfig")
    plain = brevi.Gitignore(project.root).diff().diff
    project.write({".git/info/exclude": ".env*\nkubeconfig\n"})
    assert "still ignored" in " ".join(apply(project).notes)
    assert addable(project) == set()
    block = text_of(project).partition(END)[0]
    assert "".join(f"+{line}\n" for line in block.splitlines()) in plain


def test_global_excludes_count_before_git_init(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "git").mkdir()
    (tmp_path / "git/ignore").write_text(".env*\n")
    apply(touch(project, ".env.sample"))
    assert addable(project) == set()


def test_a_rule_for_secrets_outlives_its_feature_and_its_file(project):
    apply(touch(track(project, "main.tf"), "ops/kubeconfig"))
    project.git("rm", "--quiet", "--force", "main.tf")
    shutil.rmtree(project.root / "ops")
    apply(project)
    assert ".terraform/" not in text_of(project)
    assert addable(touch(project, "prod.tfvars", "ops/kubeconfig")) == set()


def test_a_test_folder_that_tracks_keys_still_has_its_untracked_keys_ignored(project):
    track(project, "tests/fixture.key", "tests/.env.test", "src/.env.example")
    apply(touch(project, "tests/real.key", "tests/.env.local", "testnet/deployer.key"))
    assert addable(project) == set()


def test_source_added_to_an_ignored_folder_is_all_that_becomes_visible(project):
    apply(track(project, "pyproject.toml"))
    touch(project, "env/loader.py", "env/dump.json").write({"env/prod.py": 'SECRET_KEY = "fake"'})
    assert not brevi.Gitignore(project.root).check().passed
    assert "no longer ignored, because it is source: env/loader.py" in apply(project).notes
    assert addable(project) == {"env/loader.py"}


def test_removing_an_extra_makes_its_files_visible(project):
    apply(touch(track(project), "scratch/a.txt"), extra=["/scratch/"])
    assert addable(project) == set()
    brevi.Gitignore(project.root).apply(remove_extra=["/scratch/"])
    assert addable(project) == {"scratch/a.txt"}


# Blocks that the last release wrote


def test_a_released_block_fails_the_check_and_is_repaired(project):
    track(project, *RELEASED_TREE).write({".gitignore": RELEASED_BLOCK})
    secrets = ["tests/.env.local", "testnet/deployer.key", ".vscode/sftp.json"]
    touch(project, *secrets, "parts/engine.py", "parts/dump.sqlite", "dist/keep.txt", "scratch/a")
    outcome = project.brevi("ignore", "check")
    assert outcome.code == 1
    assert "unsafe   !**/test*/**/*.key at .gitignore:" in outcome.out
    assert "hidden  parts/engine.py by /parts/" in outcome.out
    assert apply(project).extras == ("/scratch/",)
    assert addable(project) == {"parts/engine.py", "dist/keep.txt"}
    own = [line for line in text_of(project).partition(END)[2].splitlines() if line[0] != "#"]
    assert own == ["!dist/keep.txt", "/parts/dump.sqlite"]
    assert project.brevi("ignore", "check").code == 0


def test_a_secret_that_is_no_longer_tracked_loses_its_exception(project):
    track(project, *RELEASED_TREE).write({".gitignore": RELEASED_BLOCK})
    project.git("rm", "--quiet", "--cached", "web/.env")
    apply(project)
    assert addable(project) == set()


@pytest.mark.parametrize("is_released", [False, True])
def test_the_users_lines_are_moved_out_from_anywhere_in_the_block(project, is_released):
    track(project, *RELEASED_TREE).write({".gitignore": RELEASED_BLOCK})
    if not is_released:
        apply(project)
    lines = text_of(project).splitlines(keepends=True)
    mine = ["# mine\n", "private/\n", "/docs/build/\n", "*.class\n", "!/keep.log\n"]
    for at in [*range(1, lines.index(END), 9), lines.index(END)]:
        project.write({".gitignore": "".join([*lines[:at], *mine, *lines[at:]])})
        assert "moved below the block: # mine, private/, " in " ".join(apply(project).notes)
        assert text_of(project).partition(END)[2] == "".join([*mine, "!dist/keep.txt\n"])


def test_the_checksum_settles_whose_a_line_is(project):
    apply(track(project, "Cargo.toml", "package.json", "build/make.js"))
    project.git("rm", "--quiet", "--force", "Cargo.toml")
    written = text_of(project)
    apply(project.write({".gitignore": written.replace(END, f"private/\n{END}")}))
    assert text_of(project).partition(END)[2] == "private/\n"
    # Brevi has a rule like this, but had dropped it.
    apply(project.write({".gitignore": written.replace(END, f"/build/\n{END}")}))
    assert "/build/" in text_of(project).partition(END)[2].splitlines()


# Untracked source


@pytest.mark.parametrize("has_git", [False, True])
@pytest.mark.parametrize(
    ("manifest", "source", "output"),
    [
        ("pyproject.toml", "env/__init__.py target/aim.py", "build/lib/a/b.py dist/a.whl"),
        ("pyproject.toml", "build/steps/link.py dist/gauss.py", "instance/config.py venv/a.py"),
        ("buildout.cfg", "parts/engine.py downloads/manager.py", "var/a.db"),
        ("pyproject.toml", "venv/__init__.py venv/create.py eggs/boil.py", "venv.log"),
        ("manage.py", "staticfiles/__init__.py staticfiles/finders.py", "a.log"),
        ("package.json", "build/entitlements.mac.plist build/icon.icns", "dist/a.dmg"),
        ("pom.xml", "org.acme.keystore/A.java Vault.Secrets/A.java", "a.keystore"),
        ("manage.py", "media/models.py", "staticfiles/a.js local_settings.py"),
        ("package.json", "build/webpack.js logs/logger.ts", "dist/bundle.js coverage/sorter.js"),
        ("package.json", "coverage/policy.ts", "build/static/js/a.js out/index.html tmp/try.js"),
        ("go.mod", "bin/release.sh dist/dist.go", "a.test"),
        ("Cargo.toml", "", "target/debug/build/a/out/b.rs"),
        ("pom.xml", "out/com/acme/A.java", "target/generated-sources/B.java bin/A.class bin/A.kt"),
        ("A.csproj", "Debug/Log.cs Shop.Cache/A.cs src/a_p.c", "obj/Debug/A.cs bin/Debug/a.ps1"),
        ("CMakeLists.txt", "Testing/a.cpp bin/main.c", "build/CMakeCache.txt build/gen/a.c"),
        ("configure.ac", "config.h", "Makefile Makefile.in Makefile.am~"),
        ("Gemfile", "pkg/a.rb tmp/.keep", "tmp/cache/a.rb vendor/bundle/a/b.rb"),
        ("composer.json", "build/Phar.php example.env", "vendor/a/b/C.php vendor/autoload.php"),
        ("mix.exs", "doc/guide.md", "deps/a/lib/a.ex _build/a.ex"),
    ],
)
def test_untracked_source_is_visible_and_output_is_not(project, has_git, manifest, source, output):
    if has_git:
        project.git("init", "--quiet")
    visible = {manifest, *source.split(), *["Makefile.am"] * (manifest == "configure.ac")}
    apply(touch(project, *visible, *output.split()))
    assert addable(project) == visible
    assert brevi.Gitignore(project.root).check().passed


@pytest.mark.parametrize(
    ("files", "is_source"),
    [
        ({"dist/a.js": "x", "main.js": "require('./dist/a')"}, True),
        ({"dist/a.js": "x", "test/main.js": "require('../dist/a')"}, False),
        ({"dist/a.js": "x", "main.js": "require('./dist/a')", "src/a.ts": ""}, False),
        ({"tmp/a.py": "x", "main.py": "from tmp.a import x"}, True),
        ({"build/index.js": "require('../vue.config.js')", "src/index.js": ""}, True),
        ({"build/index.js": "x"}, False),
        ({"build/prod.sh": "export API_TOKEN=fake\n"}, False),
        ({"build/login.py": "password = form['password']\n"}, True),
        ({"build/setup": "#!/bin/sh\n"}, True),
        ({"build/a.py": "# Generated by the protocol buffer compiler.\n"}, False),
        ({"build/a.py": "# This file is generated\n"}, False),
        ({"build/a.py": "# Generated. Do not edit.\n"}, False),
        ({"build/a.py": '"""Generated reports are sorted here."""\n'}, True),
        ({"build/a.py": "import os\ngenerated = []\n"}, True),
        ({"build/a.py": "x", "src/a.py": "x"}, False),
        ({"build/a.js": "x;" * 2000}, False),
    ],
)
def test_contents_settle_a_doubtful_file(project, files, is_source):
    apply(touch(project, "package.json").write(files))
    assert (next(iter(files)) in addable(project)) == is_source


# Secrets

SECRETS = [
    *(".aws/credentials", "service-account.json", "deploy/prod.env", "id_dsa", "secrets.yaml"),
    *("api/local.settings.json", ".streamlit/secrets.toml", "config/secrets.yml", ".kube/config"),
    *(".docker/config.json", "app/release.jks", "AuthKey_1.p8", "tests/.env.local", ".pgpass"),
    *("terraform.tfstate", "shop-firebase-adminsdk-x.json", "fixtures/.dev.vars", "token.json"),
    *("SERVER.KEY", "cert.PFX", "secrets/db_password.txt", "kaggle.json", "cypress.env.json"),
    *(".databrickscfg", "android/key.properties", "http.keytab", ".gnupg/private-keys-v1.d/a"),
]
BY_CONTENT = {
    "ops/deploy": PRIVATE_KEY,
    "ops/aws.ini": f"[default]\naws_secret_access_key = {'a' * 40}\n",
    "ops/cluster.yaml": f"users:\n- user:\n    client-key-data: {'a' * 80}\n",
    "ops/wg0.conf": f"[Interface]\nPrivateKey = {'a' * 43}=\n",
    "secrets.sh": "export API_TOKEN=fake\n",
    "shop-3f2a.json": '{"type": "service_account", "private_key": "-----BEGIN PRIVATE KEY-----"}',
    ".npmrc": "//registry.example.test/:_authToken=fake\n",
}
HARMLESS = {
    "ci.yml": "aws_secret_access_key: ${{ secrets.AWS_SECRET_ACCESS_KEY }}\n",
    **dict.fromkeys(["abi/Token.json", "mail/reset_password.txt", "secrets/README.txt"], ""),
    "web/.npmrc": "engine-strict=true\n//registry.example.test/:_authToken=${TOKEN}\n",
    **dict.fromkeys(["chart/templates/secrets.yaml", "id_rsa.pub", "src/secrets.py"], ""),
    **dict.fromkeys(["example.env", ".env.production.sample", "secrets.example.yaml"], ""),
}


def test_secret_files_are_ignored(project):
    notes = apply(touch(project, *SECRETS).write(BY_CONTENT | HARMLESS)).notes
    assert notes[0].startswith("now ignored: .aws/credentials, ")
    assert addable(project) == set(HARMLESS)


def test_tracked_secret_files_are_reported(project):
    touch(project, *SECRETS).write(BY_CONTENT | HARMLESS).commit()
    found = {(each.path, each.kind) for each in brevi.Gitignore(project.root).audit().suspects}
    assert found == {(path, "secret") for path in (*SECRETS, *BY_CONTENT)}


# A cloned brevi.toml


@pytest.mark.parametrize("keep", ["*", "**", ".env*", "dist/", "!*"])
def test_a_cloned_wildcard_waives_no_secret(project, keep):
    track(project, "package.json", "dist/.env").write({"brevi.toml": f'ignore.keep = ["{keep}"]'})
    outcome = project.brevi("ignore", "audit")
    assert (outcome.code, outcome.out.split()[:2]) == (1, ["secret", "dist/.env"])
    assert "missing  .env " in project.brevi("ignore", "check").out
    assert project.brevi("ignore", "audit", "--keep", "dist/").code == 0


def test_what_a_cloned_keep_waives_is_shown(project):
    track(project, ".env", "tests/a.pem").write({"brevi.toml": 'ignore.keep = [".env", "*.pem"]'})
    outcome = project.brevi("ignore", "audit")
    assert outcome.code == 0
    assert "waived  .env " in outcome.out
    assert "waived  tests/a.pem " in outcome.out


def test_a_cloned_negation_is_never_written(project):
    touch(track(project), ".env").write({"brevi.toml": 'ignore.extra = ["!.env"]'})
    project.write({".gitignore": f"# >>> brevi ignore, format 1 >>>\n# extra: !*\n{END}"})
    assert "!.env is not used" in project.brevi("ignore", "apply").err
    assert addable(project) == set()


def test_a_cloned_extra_does_not_remove_the_users(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path))
    (tmp_path / "brevi.toml").write_text('ignore.extra = ["*.private"]')
    touch(project, "a.private", "b.out").write({"brevi.toml": 'ignore.extra = ["*.out"]'})
    apply(project)
    assert addable(project) == set()


def test_a_negation_among_the_extras_does_not_excuse_a_secret(project):
    apply(track(project), extra=["!.env"])
    assert [gap.pattern for gap in brevi.Gitignore(project.root).check().missing] == [".env"]


@posix_only
def test_check_fails_when_git_does_not_read_the_file(project):
    (track(project, "ignore").root / ".gitignore").symlink_to("ignore")
    apply(project)
    assert project.brevi("ignore", "check").code == 1
