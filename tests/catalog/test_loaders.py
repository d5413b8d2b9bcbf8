import json
import os

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from brevi import BreviError, Skill, Tool
from brevi.catalog import discovery, front_matter, records
from brevi.catalog.loaders import read_queries, read_skills, read_tools
from support import posix_only


def skill_file(name, description="Does a thing."):
    return f"---\nname: {name}\ndescription: {description}\n---\nBody.\n"


def read(path):
    warnings = []
    return read_skills(path, warnings.append), warnings


def read_one(folder, content):
    (folder / "SKILL.md").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read(folder)


@pytest.mark.parametrize(
    ("header", "description"),
    [
        ("description: Bake rye.", "Bake rye."),
        ("description: Bake rye. # a comment", "Bake rye."),
        ('description: "Bake: \\"rye\\""', 'Bake: "rye"'),
        ('description: "Bake \\ud83c\\udf5e"', "Bake 🍞"),
        ("description: >-\n  Bake\n  rye.\n\n  Cool it.", "Bake rye.\nCool it."),
        ("description: |\n  Bake\n  ---\n  name: no", "Bake\n---\nname: no"),
        (
            "description: Use when: baking\n  or: proving\nlicense: MIT",
            "Use when: baking or: proving",
        ),
        ("description:\n  Use when: baking", "Use when: baking"),
        ("description: Bake rye\nand spelt.", "Bake rye and spelt."),
        ("description: [Beta] Bake rye.", "[Beta] Bake rye."),
        ("description: [rye, spelt]", "[rye, spelt]"),
        ('description: "Rye" means bread', '"Rye" means bread'),
        ("description: `rye` and *spelt*", "`rye` and *spelt*"),
        ("description: **Bold** rye", "**Bold** rye"),
        ("description: 1.10", "1.10"),
        ("description: no", "no"),
        ("description: 2031-02-30", "2031-02-30"),
        ("about: &text Bake rye.\ndescription: *text", "Bake rye."),
        ("hint: [a] [b]\ndescription: >\n  Bake\n  rye.", "Bake rye."),
        ("metadata:\n  description: inner\ndescription: outer", "outer"),
        ("description: !!python/name:os.getcwd rye", "rye"),
    ],
)
def test_a_description_is_what_its_author_meant(tmp_path, header, description):
    (skill,), warnings = read_one(tmp_path, f"---\nname: 007\n{header}\n---\n")
    assert (skill.name, skill.description, warnings) == ("007", description, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_does_not_matter_how_the_file_was_saved(tmp_path, encoding, newline):
    text = "\n--- \ndescription: |\n  Crème\n  面包\n---".replace("\n", newline)
    mark = "\ufeff" if "16" in encoding else ""
    skills, _ = read_one(tmp_path, (mark + text).encode(encoding))
    assert skills == (Skill(tmp_path.name, "Crème\n面包", (tmp_path / "SKILL.md").as_posix()),)


def test_the_body_is_not_read(tmp_path):
    skills, warnings = read_one(tmp_path, skill_file("a").encode() + b"\xff" * (1 << 20))
    assert (len(skills), warnings) == (1, [])


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no front matter"),
        (b"# Title\n---\ndescription: x\n---\n", "no front matter"),
        (b"---\ndescription: x\n", "never closes its front matter"),
        (b"---\n---\n", "no description"),
        (b"---\n- a\n- list\n- here\n---\n", "no description"),
        (b"---\ndescription:\nname: x\n---\n", "no description"),
        (b'---\ndescription: "open\n---\n', 'never closes the "'),
        (b"---\ndescription: cr\xe8me\n---\n", "neither UTF-8"),
        (f"---\n{BOMB}description: x\n---\n", "aliases"),
        (f"---\ndescription: x\nother: {'[' * 40}{']' * 40}\n---\n", "deep"),
        (f"---\ndescription: {'x' * front_matter.LONGEST}\n---\n", "characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_named_and_the_others_are_read(project, content, cause):
    project.write({"bad/SKILL.md": content, "good/SKILL.md": skill_file("good")})
    (skill,), (warning,) = read(project.root)
    assert skill.name == "good"
    assert warning.startswith(str(project.root / "bad" / "SKILL.md"))
    assert cause in warning


@given(st.text(min_size=1).map(str.strip).filter(bool), st.sampled_from([None, '"', "|", ">"]))
def test_what_a_yaml_library_wrote_is_read_back(tmp_path, description, style):
    header = yaml.safe_dump({"description": description}, default_style=style)
    (skill,), _ = read_one(tmp_path, f"---\n{header}---\n")
    assert skill.description == description


@given(st.lists(st.sampled_from([*"\n\t \"'[]{}&*!|>#?,-:%\\\0ax", "\ndescription: ", "\nname: "])))
def test_any_front_matter_gives_a_skill_or_a_warning(tmp_path, pieces):
    skills, warnings = read_one(tmp_path, f"---\n{''.join(pieces)}\n---\n")
    assert len(skills) + len(warnings) == 1


def test_folders_are_searched_in_order_and_the_first_of_a_name_wins(project):
    names = {"b": "two", "a/deep/er": "one", "c": "two", "node_modules/x": "x", "a/.git/y": "y"}
    project.write({f"{path}/SKILL.md": skill_file(name, path) for path, name in names.items()})
    skills, (warning,) = read(project.root)
    assert [skill[:2] for skill in skills] == [("one", "a/deep/er"), ("two", "b")]
    assert all(str(project.root / folder / "SKILL.md") in warning for folder in "bc")


@posix_only
def test_links_are_followed_once_and_never_upward(project):
    project.write({f"{path}/SKILL.md": skill_file(path[-1]) for path in ("top/a", "b", "c", "d")})
    top = project.root / "top"
    for folder in ("c", "copy", "dangling", "pipe"):
        (top / folder).mkdir()
    links = {
        "b": "../b",
        "c/SKILL.md": "../../c/SKILL.md",
        "copy/SKILL.md": "../a/SKILL.md",
        "dangling/SKILL.md": "nowhere",
        "again": "a",
        "a/loop": "..",
        "up": "..",
        "self": "self",
    }
    for link, target in links.items():
        (top / link).symlink_to(target)
    os.mkfifo(top / "pipe/SKILL.md")
    skills, warnings = read(top)
    assert [skill.location for skill in skills] == [f"{top}/{name}/SKILL.md" for name in "abc"]
    assert [w.split(":")[0] for w in warnings] == [
        f"{top}/{n}/SKILL.md" for n in ("dangling", "pipe")
    ]


def test_a_folder_past_the_limit_of_depth_is_named(project):
    project.write({"d/" * (discovery.DEEPEST + 1) + "SKILL.md": skill_file("deep")})
    skills, (warning,) = read(project.root)
    assert not skills
    assert "folders deep" in warning


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_records_are_read_however_they_were_saved(tmp_path, encoding):
    lines = ['{"name": "a", "description": "x\u2028y", "extra": 1}', ""]
    lines += ['{"name": "b", "description": "", "location": "/b.md"}'] * 2
    (path := tmp_path / "skills.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    skills, (warning,) = read(path)
    assert skills == (Skill("a", "x\u2028y"), Skill("b", "", "/b.md"))
    assert warning == f"{path}:4: skipped: the name b is taken by {path}:3"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"name": "b",', "not JSON"),
        (b'{"name": "b"}', '"description" is missing'),
        (b'{"name": 5, "description": "x"}', '"name" must be text'),
        (b'{"name": " ", "description": "x"}', '"name" is empty'),
        (b"[5]", "item 1: not a JSON object"),
        (b'{"a": NaN}', "not JSON"),
        (b'"\xff"', "neither UTF-8"),
        (b"[" * 300 + b"]" * 300, "nested"),
        (b"[" * 200_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_refused_by_its_line(tmp_path, line, cause):
    good = b'{"name": "a", "description": "x"}\n'
    (path := tmp_path / "skills.jsonl").write_bytes(good + b"\n" + line + b"\n" + good)
    with pytest.raises(BreviError) as refusal:
        read(path)
    assert str(refusal.value).startswith(f"{path}:3: {cause}")


def test_a_file_past_the_limit_of_size_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "LARGEST_FILE", 10)
    (path := tmp_path / "skills.jsonl").write_text(" " * 11)
    with pytest.raises(BreviError, match="larger than the limit"):
        read(path)


NAMED = {"name": "t", "description": "d"}
SCHEMA = {"title": "é"}


@pytest.mark.parametrize(
    "definition",
    [
        NAMED | {"input_schema": SCHEMA},
        NAMED | {"inputSchema": SCHEMA},
        NAMED | {"type": "function", "parameters": SCHEMA},
        {"type": "function", "function": NAMED | {"parameters": SCHEMA}},
        {"functionDeclarations": [NAMED | {"parametersJsonSchema": SCHEMA}]},
        {"jsonrpc": "2.0", "result": {"tools": [NAMED | {"inputSchema": SCHEMA}]}},
    ],
)
@pytest.mark.parametrize("write", [json.dumps, lambda value: json.dumps([value], indent=2)])
def test_each_providers_form_is_the_same_tool(tmp_path, definition, write):
    (path := tmp_path / "tools.json").write_text(write(definition | {"server": "s"}))
    assert read_tools(path, pytest.fail) == (Tool("t", "d", '{"title":"é"}', "s"),)


def test_repeated_and_built_in_tools_are_named_and_skipped(tmp_path):
    tools = [NAMED, NAMED, {"type": "web_search"}, {"googleSearch": {}}]
    (path := tmp_path / "tools.json").write_text(json.dumps(tools))
    warnings = []
    assert read_tools(path, warnings.append) == (Tool("t", "d"),)
    assert [warning.split(": ")[1] for warning in warnings] == ["item 2", "item 3", "item 4"]


@pytest.mark.parametrize(("line", "field"), [('{"id": 1}', "query"), ('{"query": ""}', "id")])
def test_a_query_needs_both_fields(tmp_path, line, field):
    (path := tmp_path / "queries.jsonl").write_text(line)
    with pytest.raises(BreviError, match=f':1: "{field}" is missing'):
        read_queries(path)


def test_one_file_is_known_by_its_ending_in_any_case(tmp_path):
    (path := tmp_path / "SKILL.MD").write_text(skill_file("pdf"))
    assert [skill.name for skill in read_skills(path, pytest.fail)] == ["pdf"]
