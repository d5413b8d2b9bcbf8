import os
import sys

import pytest

from brevi.graph.settings import load_settings
from brevi.graph.snapshot.scan import take_snapshot
from brevi.graph.snapshot.skipping import MAX_FILE_BYTES, is_minified
from support import Project, posix_only

CALL = "def f(): pass\nf()\n"


def listed(project):
    return list(take_snapshot(project.root, load_settings(project.root)).files)


@pytest.fixture(params=["git", "no git"])
def either(request, project):
    """The same must hold whether git lists the files or Brevi walks them."""
    return project.commit() if request.param == "git" else project


def test_ignore_rules_apply_at_every_level(either):
    either.write({".gitignore": "*_gen.py\n/out/\n[\n!\n", "a/.gitignore": "!keep_gen.py\n"})
    either.write(dict.fromkeys(["x_gen.py", "a/keep_gen.py", "out/x.py", "a/out/x.py"], ""))
    assert listed(either) == ["a/keep_gen.py", "a/out/x.py"]


def test_git_has_the_last_word_on_tracked_and_deleted_files(project):
    project.write({"tracked.py": "", "deleted.py": ""}).commit()
    project.write({".gitignore": "tracked.py\n", "new.py": ""})
    (project.root / "deleted.py").unlink()
    assert listed(project) == ["new.py", "tracked.py"]


def test_folders_with_common_names_are_source(either):
    paths = [
        "build/build.ts",
        "env/config.py",
        "pkg/target/target.go",
        "src/com/acme/vendor/Vendor.java",
        "src/features/Pods/list.ts",
        "src/features/vendor/list.ts",
        "src/main/java/com/third_party/api/Client.java",
        "vendor/__init__.py",
    ]
    assert listed(either.write(dict.fromkeys(paths, ""))) == paths


def test_vendored_folders_are_named_once(either):
    copies = ["node_modules/a/i.js", "node_modules/b/i.js", "pip/_vendor/six.py", "vendor/x.js"]
    marked = ["env/pyvenv.cfg", "env/lib/x.py", "api/vendor/modules.txt", "api/vendor/x/x.go"]
    marked += ["ios/Podfile", "ios/Pods/A/a.swift"]
    either.write(dict.fromkeys([*copies, *marked], ""))
    folders = ["api/vendor/", "env/", "ios/Pods/", "node_modules/", "pip/_vendor/", "vendor/"]
    assert either.skipped() == dict.fromkeys(folders, "vendored")


def test_settings_exclude_files_and_include_vendored_ones(either):
    either.write({"brevi.toml": '[graph]\nexclude = ["gen/"]\ninclude = ["third_party/ours/"]'})
    either.write(dict.fromkeys(["gen/a.py", "third_party/ours/a.py", "third_party/b/a.py"], ""))
    assert listed(either) == ["third_party/ours/a.py"]


def test_a_bad_file_costs_only_itself(either):
    either.write(
        {
            "good.py": CALL,
            "big.py": "#" * (MAX_FILE_BYTES + 1),
            "movie.ts": b"G\0\x11\x10" + bytes(range(256)),
            "lib.min.js": "f()",
            "bundle.js": "function a(b){return b};" * 200,
        }
    )
    assert either.edges() == ["good.py:2 -> good.py:1 f"]
    assert either.skipped() == {
        "big.py": "larger than 2 MB",
        "bundle.js": "minified",
        "lib.min.js": "minified",
        "movie.ts": "binary",
    }
    assert either.graph.callers("f").unknowns.incomplete_files == 1


@pytest.mark.parametrize("line", ["1 + " * 5000 + "1", repr("x" * 9000), str([0] * 5000)], ids=len)
def test_one_long_expression_is_not_minified_code(line):
    assert not is_minified("a.js", f"const x = {line};\nf();\n".encode())


def test_a_broken_manifest_or_statement_is_named(project):
    project.write({"package.json": "{oops", "a.py": "def f(): pass\nx = = 1\nf()\n"})
    assert project.edges() == ["a.py:3 -> a.py:1 f"]
    problems = project.graph.status().problems
    assert [(problem.file, problem.line) for problem in problems] == [
        ("a.py", 2),
        ("package.json", 0),
    ]


@posix_only
def test_links_are_named_and_never_followed(either, tmp_path):
    outside = Project(tmp_path / "outside").write({"secret.py": CALL}).root
    (either.root / "file.py").symlink_to(outside / "secret.py")
    (either.root / "folder").symlink_to(outside)
    (either.root / "loop").symlink_to("loop")
    assert listed(either) == []
    assert either.skipped() == dict.fromkeys(["file.py", "folder", "loop"], "a symbolic link")


@posix_only
def test_a_tracked_folder_that_became_a_link_is_not_followed(project, tmp_path):
    project.write({"lib/a.py": CALL}).commit()
    (project.root / "lib").rename(tmp_path / "outside")
    (project.root / "lib").symlink_to(tmp_path / "outside")
    assert listed(project) == []


@posix_only
def test_a_named_pipe_is_not_opened(project):
    os.mkfifo(project.root / "pipe.py")
    assert project.skipped() == {"pipe.py": "unreadable"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs file modes to bind")
def test_an_unreadable_file_is_read_once_it_can_be(project):
    project.write({"a.py": CALL})
    (project.root / "a.py").chmod(0)
    assert project.skipped() == {"a.py": "unreadable"}
    (project.root / "a.py").chmod(0o644)
    assert project.edges() == ["a.py:2 -> a.py:1 f"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
def test_odd_names(either):
    odd = ["--force.py", 'a"b\\c.py', "new\nline.py", "tab\t.py"]
    either.write(dict.fromkeys([*odd, os.fsdecode(b"caf\xe9.py")], CALL))
    assert [call.file for call in either.graph.export()] == odd
    assert either.skipped() == {"caf\\xe9.py": "its name is not UTF-8"}


def test_a_submodule_is_read_and_a_stray_repository_is_not(project, tmp_path):
    library = Project(tmp_path / "library").write({"lib.py": ""}).commit()
    project.commit().git(
        "-c", "protocol.file.allow=always", "submodule", "add", library.root.as_uri(), "sub"
    )
    Project(project.root / "stray").write({"other.py": ""}).commit()
    assert listed(project) == ["sub/lib.py"]
    assert project.skipped() == {"stray/": "a separate repository"}


def test_a_project_in_an_ignored_folder_of_another_is_walked(project):
    project.write({".gitignore": "inner/\n"}).commit()
    assert listed(Project(project.root / "inner").write({"a.py": ""})) == ["a.py"]


def test_without_git_the_files_are_walked(project, monkeypatch):
    project.write({"a.py": ""}).commit()
    monkeypatch.setenv("PATH", "")
    assert listed(project) == ["a.py"]


@posix_only
def test_a_program_named_in_the_repository_settings_is_not_run(project, tmp_path):
    witness, monitor = tmp_path / "ran", tmp_path / "monitor"
    monitor.write_text(f"#!/bin/sh\ntouch '{witness}'\n")
    monitor.chmod(0o755)
    project.write({"a.py": CALL}).commit().git("config", "core.fsmonitor", str(monitor))
    assert listed(project) == ["a.py"]
    assert not witness.exists()
    project.git("status")
    assert witness.exists(), "plain git runs it, or this test proves nothing"


def test_indexing_leaves_git_status_unchanged(project):
    project.write({"a.py": CALL}).commit().graph.index()
    assert project.git("status", "--porcelain", "--untracked-files=all") == ""
