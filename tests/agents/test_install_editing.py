"""The editors: an entry comes and goes, and no other byte moves."""

import json
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brevi import BreviError
from brevi.agents.installation import launchers
from brevi.agents.installation.entries import Hooks, Server
from brevi.agents.installation.files import File
from brevi.agents.installation.json_text import JsonText
from brevi.agents.installation.record import FileRecord
from brevi.agents.installation.targets import Settings

SERVER = Settings(Path("settings.json"), Server("mcpServers"))
HOOKS = Settings(Path("settings.json"), Hooks("claude", {"After": "Bash", "Prompt": ""}, "sh"))
FLAT = Settings(Path("hooks.json"), Hooks("cursor", {"After": ""}, "sh", flat=True))
TOML = Settings(Path("config.toml"), Server("mcp_servers"))
ENTRY = {"command": "brevi", "args": ["mcp"]}


def file_of(text):
    return File("file", Path("file"), text.encode())


def installed(target, text, before=None):
    return target.installed(file_of(text), ("brevi",), before or FileRecord(existed=True)).text


def uninstalled(target, text, before=None):
    return target.uninstalled(file_of(text), before or FileRecord(existed=True)).text


def there_and_back(text, *targets):
    before, after = FileRecord(existed=True), text
    for target in targets:
        after = installed(target, after, before)
        assert not target.installed(file_of(after), ("brevi",), FileRecord()).diff
    back = after
    for target in reversed(targets):
        back = uninstalled(target, back, before)
    assert back == text
    return after


_GAPS = ["", "", " ", "  ", "\t", "\n", "\n  ", "\n\n\t", " \n"]
_COMMENTS = [' // a, "b" ]\n', "/* } */", " /* a\n // b */ ", "\n  // c\n  ", "/* // */\n"]
_scalars = st.sampled_from([1, None, True, "", "a // b", '/* " \\', ",]", "é"])
_values = st.recursive(
    _scalars,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=3,
)
_groups = st.lists(st.just({"hooks": [{"command": "lint"}]}) | st.just({"hooks": []}), max_size=2)
_settings = st.fixed_dictionaries(
    {},
    optional={
        "mcpServers": st.dictionaries(st.sampled_from("ab"), _values),
        "hooks": st.dictionaries(st.sampled_from(["After", "Prompt", "Stop"]), _groups),
        "other": _values,
    },
)


@st.composite
def json_files(draw):
    value, loose = draw(_settings), draw(st.booleans())
    gaps = st.sampled_from(_GAPS + _COMMENTS * loose)

    def spaced(text):
        return draw(gaps) + text + draw(gaps)

    def written(value):
        if isinstance(value, dict):
            ends, items = "{}", [f"{spaced(json.dumps(k))}:{written(v)}" for k, v in value.items()]
        elif isinstance(value, list):
            ends, items = "[]", [written(item) for item in value]
        else:
            return spaced(json.dumps(value, ensure_ascii=False))
        trailing = "," if items and loose and draw(st.booleans()) else ""
        return spaced(ends[0] + ",".join(items) + trailing + draw(gaps) + ends[1])

    return value, loose, written(value).replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=150)
@given(json_files(), st.sampled_from([(SERVER,), (HOOKS,), (FLAT,), (SERVER, HOOKS)]))
def test_json_comes_back_byte_for_byte(file, targets):
    value, loose, text = file
    assert JsonText(text).value == value
    after = there_and_back(text, *targets)
    read = JsonText(after).value if loose else json.loads(after)
    assert read.get("other") == value.get("other")
    if SERVER in targets:
        assert read["mcpServers"] == {**value.get("mcpServers", {}), "brevi": ENTRY}
    if "\r\n" in text:
        assert "\n" not in after.replace("\r\n", "")


_TOML_TOPS = ["# top", "", 'model = "m"  # why', "x = nan", 's = """\n[mcp_servers.brevi]\n"""']
_TOML_SERVERS = [
    *("", "[mcp_servers]", "[mcp_servers]\n# none", '[mcp_servers.a]\ncommand = "a"'),
    *("mcp_servers = {}", 'mcp_servers = { a = { command = "a" } }', 'mcp_servers.a.command = "a"'),
]
_TOML_TAILS = ["", "# end", "[t]\n  k = [\n    [1],\n  ]", "[[u]]", '[mcp_servers_b]\nc = "b"']


@given(
    st.lists(st.sampled_from(_TOML_TOPS), unique=True),
    st.sampled_from(_TOML_SERVERS),
    st.lists(st.sampled_from(_TOML_TAILS), unique=True),
    st.sampled_from(["\n", "\r\n"]),
)
def test_toml_comes_back_byte_for_byte(top, servers, tail, newline):
    text = "\n".join([*top, servers, *tail]).replace("\n", newline)
    assert tomllib.loads(there_and_back(text, TOML))["mcp_servers"]["brevi"] == ENTRY


@pytest.mark.parametrize("text", ["", " \n", "// only this", "{ }", "{\n}\n", "{ // none\n}"])
def test_a_file_with_no_setting_is_kept(text):
    assert JsonText(there_and_back(text, SERVER, HOOKS)).value["mcpServers"] == {"brevi": ENTRY}


def test_an_entry_takes_the_files_style():
    assert installed(SERVER, '{\n\t"a": 1 // one\n}') == (
        '{\n\t"a": 1, // one\n\t"mcpServers": {\n\t\t"brevi": {\n\t\t\t"command": "brevi",\n'
        '\t\t\t"args": [\n\t\t\t\t"mcp"\n\t\t\t]\n\t\t}\n\t}\n}'
    )


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('{\n  // first\n  @,\n  "a": 1\n}', '{\n  // first\n  "a": 1\n}'),
        ('{"a": 1, @, "b": 2}', '{"a": 1, "b": 2}'),
        ('{"a": 1, // one\n @}', '{"a": 1 // one\n }'),
        ('{\n  "a": 1,\n  @, "b": 2\n}', '{\n  "a": 1,\n   "b": 2\n}'),
    ],
)
def test_an_entry_is_removed_wherever_the_user_moved_it(text, left):
    servers = text.replace("@", f'"brevi": {json.dumps(ENTRY)}')
    assert uninstalled(SERVER, f'{{"mcpServers": {servers}}}') == f'{{"mcpServers": {left}}}'


def test_the_comment_on_the_next_toml_table_stays():
    text = installed(TOML, "a = 1\n") + '\n[mcp_servers.brevi.env]\nX = "1"\n\n# next\n[b]\nc = 2\n'
    assert uninstalled(TOML, text) == "a = 1\n\n# next\n[b]\nc = 2\n"


def test_a_toml_entry_that_was_rewritten_is_removed():
    text = '[mcp_servers]\nbrevi = { args = ["mcp"], command = "brevi" }\na = { command = "a" }\n'
    assert uninstalled(TOML, text) == '[mcp_servers]\na = { command = "a" }\n'


@pytest.mark.parametrize(
    ("target", "text", "cause"),
    [
        (SERVER, '{"a": ', "not valid JSON"),
        (SERVER, "{,}", "not valid JSON"),
        (SERVER, '{"a": [1,,]}', "not valid JSON"),
        (SERVER, '{"a": NaN}', "not valid JSON"),
        (SERVER, "{} /* open", "not valid JSON"),
        (SERVER, "[]", "must hold a JSON object"),
        (SERVER, '{"mcpServers": []}', "mcpServers must be a table"),
        (SERVER, '{"mcpServers": null}', "mcpServers must be a table"),
        (SERVER, '{"mcpServers": {}, "mcpServers": {}}', "given twice"),
        pytest.param(SERVER, "[" * 200_000, "too deeply", id="deep"),
        (HOOKS, '{"hooks": {"After": {}}}', "hooks.After must be a list"),
        (TOML, "a = ", "not valid TOML"),
        (TOML, "[[mcp_servers]]", "mcp_servers must be a table"),
    ],
)
def test_what_cannot_be_edited_is_refused(target, text, cause):
    with pytest.raises(BreviError, match=f"^file: .*{cause}"):
        installed(target, text)


@pytest.mark.parametrize("shell", ["sh", "cmd", "powershell"])
def test_a_quoted_command_is_known_again(shell):
    words = ("C:/Users/Ann O'Neil/é (1)/python.exe", "-E", "-P", "-m", "brevi")
    line = launchers.command_line((*words, "hook", "codex"), shell)
    assert launchers.launcher_in(launchers.words_of(line), "hook", "codex") == words


@pytest.mark.parametrize(
    "command", ["brevi hook claude | tee log", "X=1 brevi hook claude", "my-brevi hook claude", "'"]
)
def test_a_command_of_the_users_is_not_taken_for_ours(command):
    assert launchers.launcher_in(launchers.words_of(command), "hook", "claude") is None
