"""Manifests are read as their own tools read them."""

import json
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brevi import jsonc
from brevi.graph.project_model import aliases, globs, manifest_problem
from brevi.graph.project_model.model import ProjectModel


def is_linked(manifests, folder):
    """Whether a package in `folder` can be imported by its name from `app`."""
    model = ProjectModel({f"{folder}/package.json": '{"name": "tea"}', **manifests})
    return folder in model.node_imports.bare("app", "tea").paths


@pytest.mark.parametrize(
    ("text", "folder", "expected"),
    [
        ('"packages":\n  - libs/*\n', "libs/tea", True),
        ("{packages: [libs/*]}", "libs/tea", True),
        ("  packages:\n    - libs/*\n", "libs/tea", True),
        ("packages:\n  - 'my libs/*'\n", "my libs/tea", True),
        ("packages:\n  -\n    libs/*\n", "libs/tea", True),
        ("packages:\n  - >-\n    libs/*\n", "libs/tea", True),
        ("all: &all [libs/*]\npackages: *all\n", "libs/tea", True),
        ("packages:\n  - '{apps,libs}/*'\n", "libs/tea", True),
        ("packages:\n  - 2024\n", "2024", True),
        ("packages:\n  - apps/* # once, libs/*\n", "libs/tea", False),
        ("packages: ['**', '!**/test/**']", "libs/test", False),
    ],
)
def test_a_pnpm_workspace_is_read_as_yaml(text, folder, expected):
    assert manifest_problem("pnpm-workspace.yaml", text) is None
    assert is_linked({"pnpm-workspace.yaml": text}, folder) == expected


@pytest.mark.parametrize(
    ("glob", "folder", "expected"),
    [
        ("./libs/*/", "libs/tea", True),
        ("libs/*", "libs/pot/fixtures/tea", False),
        ("libs/**", "libs/pot/fixtures/tea", True),
        ("libs/**/tea", "libs/tea", True),
        ("{apps,libs/{hot,cold}}/*", "libs/hot/tea", True),
    ],
)
def test_a_star_in_a_workspace_stays_within_one_name(glob, folder, expected):
    assert is_linked({"package.json": json.dumps({"workspaces": [glob]})}, folder) == expected


def test_a_workspace_may_lie_in_a_folder_with_brackets():
    files = {"[x]/lerna.json": '{"packages": ["*"]}', "[x]/tea/package.json": '{"name": "tea"}'}
    assert "[x]/tea" in ProjectModel(files).node_imports.bare("[x]/app", "tea").paths


@given(st.data())
def test_a_glob_without_a_double_star_matches_as_pathlib_does(data):
    path, glob = (
        "/".join(data.draw(st.lists(st.text(letters, min_size=1, max_size=2), min_size=1)))
        for letters in ("ab", "ab?*")
    )
    glob = glob.replace("**", "*")
    assert globs.matches(path, glob) == PurePosixPath(f"/{path}").match(f"/{glob}")
    assert globs.matches(path, f"**/{glob}") == PurePosixPath(path).match(glob)


def test_the_last_of_several_extended_configurations_wins_and_a_cycle_ends():
    files = {
        "tsconfig.json": '{"extends": ["./tsconfig.a", "./tsconfig.b"], /* "// */ }',
        "tsconfig.a.json": '{"extends": "./tsconfig", "compilerOptions": {"baseUrl": "a"}}',
        "tsconfig.b.json": '{"compilerOptions": {"baseUrl": "b",},}',
    }
    assert ProjectModel(files).node_imports.bare("", "tea").paths == ["b/tea"]


@given(st.dictionaries(st.text('a/*",]\\'), st.lists(st.text('a/*",}\\'), min_size=1), min_size=1))
def test_comments_and_trailing_commas_change_no_value(value):
    text = json.dumps(value, indent=1).replace("\n ]", ",\n ]").replace("\n", ' /* " */ // "\n')
    assert jsonc.loads(text) == value


def project_of(body):
    text = f'<?xml version="1.0" encoding="utf-16"?><Project xmlns="urn:x">{body}</Project>'
    assert manifest_problem("a/a.csproj", text) is None
    return ProjectModel({"a/a.csproj": text, "b/b.csproj": "<Project/>"}).msbuild_projects


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("""<ProjectReference Condition="'$(V)' > '1'" Include="../b/b.csproj"/>""", True),
        ('<projectreference Include="..&#92;b&#92;b.csproj"/>', True),
        ('<A><![CDATA[<ProjectReference Include="../b/b.csproj"/>]]></A>', False),
        ('<Compile Include="../b/**/*.cs"/>', True),
        ('<Compile Include="../b/*.cs"/>', False),
    ],
)
def test_what_a_csproj_sees_is_read_as_xml(body, expected):
    assert project_of(body).sees("a", "b/inner/B.cs") == expected


def test_the_usings_of_a_csproj_are_read_as_xml():
    project = project_of(
        """<ImplicitUsings Condition="'$(V)' == ''">disable</ImplicitUsings>
        <Using Include="Shop.Math"><Static>True</Static></Using>
        <Using Include="Shop.Box&lt;int&gt;"><Alias>Ints</Alias></Using>"""
    ).manifest("a")
    assert (project.namespaces, project.statics) == ([], ["Shop.Math"])
    assert project.aliases == {"Ints": "Shop.Box<int>"}


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pnpm-workspace.yaml", "packages: [a"),
        ("pnpm-workspace.yaml", "packages: \0"),
        ("package.json", "[" * 100_000),
        ("package.json", json.dumps({"workspaces": ["{a,b}" * 40]})),
        ("tsconfig.json", "[]"),
        ("a.csproj", "<Project>"),
        ("a.csproj", f'<!DOCTYPE P [<!ENTITY e0 "a">{ENTITIES}]><Project>&e12;</Project>'),
        ("go.mod", "go 1.22"),
        ("Cargo.toml", "[package"),
        ("setup.cfg", "no section"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_broken_manifest_is_one_line_and_costs_only_itself(path, text):
    assert len(manifest_problem(path, text).splitlines()) == 1
    model = ProjectModel({path: text, "lib/pyproject.toml": ""})
    assert "lib/src" in model.python_layout.roots
    assert model.node_imports.bare("", "tea").paths == []
    assert model.msbuild_projects.compiles(model.msbuild_projects.owner(""), "A.cs")
    assert not any(model.go_modules.visible_from(""))
    assert not any(each.package for each in model.cargo_manifests.values())


APP = {
    "package.json": "{}",
    "tsconfig.json": '{"extends": "./presets/base"}',
    "one/pay.ts": "export function pay() {}",
    "two/pay.ts": "export function pay() {}",
    "main.ts": 'import { pay } from "at/pay"\npay()',
}


@pytest.mark.parametrize(
    ("path", "text", "others"),
    [
        ("presets/base.json", '{"compilerOptions": {"paths": {"at/*": ["../FOLDER/*"]}}}', {}),
        ("vite.config.ts", 'export default {resolve: {alias: {at: "/FOLDER"}}}', {}),
        ("jest.config.json", '{"moduleNameMapper": {"^at/(.*)": "<rootDir>/FOLDER/$1"}}', {}),
        (
            "map.json",
            '{"imports": {"at/": "./FOLDER/"}}',
            {"deno.json": '{"importMap": "map.json"}'},
        ),
    ],
)
def test_a_sync_follows_each_file_that_can_hold_an_alias(project, path, text, others):
    assert project.write(APP | others).edges() == []
    for folder, content in [("one", text), ("two", text), ("", "{}"), ("one", text)]:
        project.write({path: content.replace("FOLDER", folder)})
        assert project.edges() == [f"main.ts:2 -> {folder}/pay.ts:1 pay"] * bool(folder)
        assert project.rows() == project.cold_rows()
    (project.root / path).unlink()
    assert project.edges() == []


def test_json_that_no_manifest_could_include_is_not_reported_and_resolves_nothing(project):
    project.write(APP | {"data.json": "[", "large.json": " " * 3_000_000}).graph.index()
    assert project.write({"data.json": "[1"}).graph.index().synced["resolved"] == 0
    assert (project.graph.status().problems, project.skipped()) == ((), {})


@pytest.mark.parametrize("source", ["^(a+)+$", "a*a*a*a*a*b", "(a|a)" * 30, "(", "[[a]]"])
def test_a_pattern_that_could_be_slow_or_is_broken_is_no_alias(source):
    assert aliases.regex(source, ["x"]) is None


@pytest.mark.parametrize(
    "code",
    [
        "const a = b, b = a",
        "const f = (x) => f(x) + f(x); const a = f('x')",
        "const a0 = 'x';"
        + "".join(f"const a{n + 1} = a{n} + a{n};" for n in range(30))
        + "a = a30",
        "const a = " + "[" * 3000 + "]" * 3000,
        "const a = new URL(",
    ],
    ids=["cycle", "recursion", "doubling", "nesting", "broken"],
)
def test_an_alias_that_is_not_constant_leads_nowhere(code):
    text = f"export default {{ alias: {{ at: a, ok: '/src' }} }};\n{code}"
    imports = ProjectModel({"vite.config.js": text}).node_imports
    assert imports.bare("", "at") == ([aliases.inside("", aliases.NOWHERE)], True)
    assert imports.bare("", "ok") == (["src"], True)
