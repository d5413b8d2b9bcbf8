import re
import sys

import platformdirs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi import BreviError, trim
from brevi.catalog.settings import load_skill_settings, load_tool_options
from brevi.folders import find_root, user_config, user_state
from brevi.graph.settings import load_settings
from brevi.output import settings as output
from brevi.output.regexes import bounded
from brevi.settings import load_model
from support import posix_only


def test_variables_outrank_the_project_which_outranks_the_user(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path))
    (tmp_path / "brevi.toml").write_text('[graph]\njobs = 3\nexclude = ["a"]\ninclude = ["b"]\n')
    project.write({"brevi.toml": '[graph]\njobs = 4\nexclude = ["c"]\n'})
    monkeypatch.setenv("BREVI_JOBS", "5")
    assert load_settings(project.root)[:3] == (5, ("c", "a"), ("b",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[graph", "Expected"),
        (b"\xff", "decode"),
        ("graph = 1", "must be a table"),
        ("[graph]\njobs = true", "graph.jobs must be a whole number"),
        ("[graph]\nexclude = 'gen'", "graph.exclude must be a list"),
        ("[graph]\nscheduler = 'elsewhere'", "graph.scheduler is not a setting"),
        ("[Graph]\njobs = 1", r"\[Graph\] is not a table"),
        ("[grpah]", r"\[grpah\] is not a table"),
        ("exclude = ['a']", "exclude is outside any table"),
        ("[[output]]", "output must be a table"),
    ],
)
def test_a_bad_setting_names_its_file_and_the_cause(project, text, cause):
    with pytest.raises(BreviError, match=rf"brevi\.toml: .*{cause}"):
        load_settings(project.write({"brevi.toml": text}).root)


def test_a_repository_outranks_a_nearer_package(project):
    project.write({"packages/a/package.json": "{}", "packages/a/src/i.ts": ""}).commit()
    (project.root / "brevi.toml").unlink()
    assert find_root(project.root / "packages/a/src") == project.root


def test_a_settings_file_makes_a_root_inside_a_repository(project):
    project.write({"part/brevi.toml": "", "part/src/a.py": ""}).commit()
    assert find_root(project.root / "part/src") == project.root / "part"


@pytest.mark.parametrize(("version", "code"), [(1, 0), (2, 2)])
def test_only_a_known_version_of_the_settings_is_read(project, version, code):
    outcome = project.write({"brevi.toml": f"version = {version}\n", "a.py": ""}).brevi("index")
    assert outcome.code == code
    assert ("version is 2" in outcome.err) == bool(code)


@pytest.fixture
def users_file(tmp_path, monkeypatch):
    monkeypatch.setenv("BREVI_HOME", str(tmp_path))
    return tmp_path / "brevi.toml"


def test_a_flag_outranks_the_rest_but_adds_to_the_patterns(project, users_file, monkeypatch):
    users_file.write_text("[output]\nbudget = 900\nmode = 'extract'\narchive_days = 0.5\n")
    project.write({"brevi.toml": b"\xef\xbb\xbf[output]\r\nbudget = 800\r\nkeep = ['a']"})
    assert output.load_settings(project.root) == (800, "extract", (re.compile("a"),), 1024, 0.5)
    monkeypatch.setenv("BREVI_BUDGET", "0")
    monkeypatch.setenv("BREVI_KEEP", "b{1,2}\n\nc")
    settings = output.load_settings(project.root, budget=None, mode="off", keep=["d"])
    assert settings[:2] == (0, "off")
    assert [pattern.pattern for pattern in settings.keep] == ["b{1,2}", "c", "d"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[model]\nendpoint = 'http://127.0.0.1:1'", "model.endpoint cannot be set by a project"),
        ("[model]\nname = 'm'", "model.name cannot be set"),
        ("[model]\nkey = 'k'", "model.key cannot be set"),
        ("[output]\narchive_days = 1", "output.archive_days cannot be set"),
        ("[output]\narchive_megabytes = 1", "output.archive_megabytes cannot be set"),
        ("[output]\nmode = 'extract'", "output.mode cannot be extract"),
        ("[output]\nmode = []", "output.mode must be off, smart or extract"),
        ("[output]\nbudget = 5", "output.budget must be 0"),
        ("[output]\nkeep = 'a'", "output.keep must be a list"),
        ("[output]\nkeep = ['(']", "output.keep has .* not a regular expression"),
        ("[output]\nkeep = ['(a+)+$']", "output.keep has .* could be slow"),
    ],
)
def test_what_a_project_may_not_set_is_refused(project, text, cause):
    with pytest.raises(BreviError, match=rf"brevi\.toml: {cause}"):
        trim(b"", project=project.write({"brevi.toml": text}).root)


@pytest.mark.parametrize("value", ["0", "-1", "nan", "inf", "soon"])
def test_a_bad_variable_is_named(project, monkeypatch, value):
    monkeypatch.setenv("BREVI_ARCHIVE_DAYS", value)
    with pytest.raises(BreviError, match="BREVI_ARCHIVE_DAYS must be a number"):
        output.load_settings(project.root)


@pytest.mark.parametrize(
    "pattern",
    [
        "(a|a)*b",
        r"\w*\w*\w*x",
        "a?" * 30 + "a" * 30,
        "(a|a)" * 30,
        r"(a)\1",
        "(?x)(a|a) +b",
        "a{999}",
    ],
)
def test_a_strangers_pattern_may_not_backtrack(pattern):
    with pytest.raises(ValueError, match="could be slow"):
        bounded(pattern)


def test_a_strangers_repeat_is_capped():
    assert bounded(r"(?i)ticket-\d+-[+*(]\w+").search("TICKET-12-(a")
    assert bounded(r"^(GET|PUT) \S+ 5\d{2}").search("PUT /cart 503")
    assert not bounded("<a*>").search(f"<{'a' * 201}>")


@given(
    st.lists(st.sampled_from([*"ab.|()*+?^${}", "[a*]", r"\+", "{2}", "{,2}", "{1,}"]), max_size=6),
    st.text("ab+*{}", max_size=8),
)
def test_an_accepted_pattern_matches_what_it_would_have(parts, line):
    try:
        pattern = bounded("".join(parts))
    except ValueError:
        return
    assert bool(pattern.search(line)) == bool(re.search("".join(parts), line))


def test_a_key_goes_only_to_the_endpoint_that_it_is_set_beside(project, users_file, monkeypatch):
    users_file.write_text("[model]\nendpoint = 'http://127.0.0.1:1'\nkey = 'k'\n")
    assert load_model(project.root, name="m") == ("http://127.0.0.1:1", "m", "k", 60)
    assert load_model(project.root, "http://127.0.0.1:2").key == ""
    assert load_model(users_file.parent).key == "k"
    monkeypatch.setenv("BREVI_ENDPOINT", "http://127.0.0.1:2")
    assert load_model(project.root).key == ""
    monkeypatch.setenv("BREVI_API_KEY", "other")
    assert load_model(project.root).key == "other"


@pytest.mark.skipif(sys.platform != "linux", reason="platformdirs' other rules vary by version")
@pytest.mark.parametrize("folder", ["", "/elsewhere"])
def test_the_users_folders_are_the_platforms(monkeypatch, folder):
    monkeypatch.delenv("BREVI_HOME")
    monkeypatch.setenv("XDG_CONFIG_HOME", folder)
    monkeypatch.setenv("XDG_STATE_HOME", folder)
    assert user_config() == platformdirs.user_config_path("brevi")
    assert user_state() == platformdirs.user_state_path("brevi")


@posix_only
def test_only_the_users_own_file_may_link_out_of_its_folder(project, tmp_path_factory, monkeypatch):
    home, far = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("far") / "far.toml"
    monkeypatch.setenv("BREVI_HOME", str(home))
    far.write_text('[graph]\nexclude = ["a"]\n')
    (home / "brevi.toml").symlink_to(far)
    assert load_settings(project.root).exclude == ("a",)
    (project.root / "brevi.toml").unlink()
    (project.root / "brevi.toml").symlink_to(far)
    with pytest.raises(BreviError, match="leads outside the project"):
        load_settings(project.root)


@pytest.mark.parametrize(
    "command",
    [
        *("index", "map", "affected", "trim", "run -- true", "ignore check", "ignore generate"),
        *("skills render", "skills rewrite", "skills search a", "doctor"),
    ],
)
def test_each_command_that_reads_settings_names_a_misspelt_table(project, command):
    outcome = project.write({"brevi.toml": "[ouptut]\nbudget = 900\n"}).brevi(*command.split())
    assert outcome.code != 0
    assert "[ouptut] is not a table" in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("table", "line"),
    [
        *(("skills", line) for line in ["never = ['*']", "budget = 0", "mode = 'compact'"]),
        *(("skills", line) for line in ["tail = 'names'", "pins = false", "semantic = false"]),
        *(("tools", line) for line in ["drop = ['mcp']", "budget = 0", "mode = 'relevance'"]),
    ],
)
def test_a_project_cannot_remove_skills_or_tools(project, users_file, table, line):
    users_file.write_text("[skills]\nsemantic = true\ntail = 'short'\n")
    load = {"skills": load_skill_settings, "tools": load_tool_options}[table]
    warnings = []
    project.write({"brevi.toml": f"[{table}]\n{line}\n"})
    assert load(project.root, warnings.append) == load(None)
    (warning,) = warnings
    assert f"ignoring {table}.{line.split()[0]}" in warning


def test_a_project_adds_to_the_lines_that_the_user_keeps(project, users_file):
    users_file.write_text("[output]\nkeep = ['mine']\n")
    project.write({"brevi.toml": "[output]\nkeep = ['ours']\n"})
    assert [each.pattern for each in output.load_settings(project.root).keep] == ["ours", "mine"]


def test_a_project_adds_to_what_the_user_always_keeps(project, users_file):
    users_file.write_text("[skills]\nalways = ['mine']\n[tools]\nprotect = ['mine']\n")
    project.write({"brevi.toml": "[skills]\nalways = []\n[tools]\nprotect = ['ours']\n"})
    assert load_skill_settings(project.root).options.always == ("mine",)
    assert load_tool_options(project.root).protect == ("ours", "mine")
