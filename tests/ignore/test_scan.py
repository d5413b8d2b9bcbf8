import pytest

from brevi.ignore.core.path_list import parse_path_list
from brevi.ignore.scan import tracked_paths, untracked_paths
from support import posix_only


@pytest.mark.parametrize(
    "data",
    [
        "a b.py\nsrc/é.py\n".encode(),
        "./a b.py\r\n\r\n.\r\n./src//é.py".encode("utf-8-sig"),
        "a b.py\r\n.\\src\\é.py\r\n".encode("utf-16"),
        "a b.py\nsrc/é.py\n".encode("utf-16-le"),
        "a b.py\nsrc/é.py\n".encode("utf-16-be"),
        b'a b.py\n"src/\\303\\251.py"\n',
        "a b.py\0src/é.py\0".encode(),
    ],
)
def test_a_list_is_read_however_it_was_saved(data):
    assert parse_path_list(data, "list") == ["a b.py", "src/é.py"]


@pytest.mark.parametrize("path", ["/etc/x", "../x", "a/../../x", "C:\\x"])
def test_a_listed_path_must_be_inside(project, path):
    outcome = project.brevi("ignore", "generate", "--paths-from", "-", stdin=f"a\n{path}".encode())
    assert (outcome.code, outcome.out) == (2, "")
    assert f"standard input:2: {path} " in outcome.err


def test_a_list_takes_the_place_of_git_and_the_disk(project):
    project.write({"package.json": "", "list": "go.mod\n", ".git": "damaged"})
    findings = project.brevi("ignore", "detect", "--json", "--paths-from", "list").json()[
        "findings"
    ]
    assert findings == [{"feature": "go", "folders": [""], "evidence": ["go.mod"]}]


@posix_only
def test_gits_own_lists_agree_with_the_scan(project):
    names = {"é.py", 'a"b', "tab\there", "line\nbreak", "back\\slash", "brevi.toml"}
    project.write(dict.fromkeys(names, "")).commit()
    assert tracked_paths(project.root) == names
    for options in ([], ["-z"]):
        assert set(parse_path_list(project.git("ls-files", *options).encode(), "git")) == names


def test_what_is_not_checked_out_is_tracked(project):
    project.write({"a/x": "", "b/y": ""}).commit()
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},a/module")
    project.git("sparse-checkout", "set", "--cone", "--sparse-index", "a")
    assert not (project.root / "b").exists()
    assert tracked_paths(project.root) == {"a/module", "a/x", "b/y", "brevi.toml"}


def test_a_repository_that_git_cannot_read_is_an_error(project):
    outcome = project.commit().write({".git/index": "damaged"}).brevi("ignore", "apply")
    assert outcome.code == 2
    assert "index file smaller" in outcome.err


@posix_only
def test_junk_links_and_other_repositories_are_not_entered(project):
    names = ["node_modules/a/go.mod", "py311/pyvenv.cfg", "clone/.git", "data/go.mod", "src/a.py"]
    (project.write(dict.fromkeys(names, "")).root / "link").symlink_to("src")
    found = set(untracked_paths(project.root, {"data/", "node_modules/"}.__contains__))
    assert found == {"brevi.toml", "node_modules", "py311", "clone", "data", "link", "src/a.py"}
