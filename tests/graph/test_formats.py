"""Files that hold code among other text, or under another name. See also `cases/formats`."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cases
from brevi.graph.answers import RenameError
from brevi.graph.languages import extract, formats
from brevi.graph.queries.account import account
from brevi.graph.queries.lookup import find_symbol
from support import posix_only

MONEY = {"money.js": "export function euros() {}\n"}
LEDGER = {"ledger.py": "def close(): ...\n"}
SCRIPT = "#!/usr/bin/env python3\nimport ledger\nledger.close()\n"
SAMPLES = [
    (path, text)
    for case in sorted((cases.OWN_FOLDER / "formats").glob("*.txtar"))
    for path, text in cases.read(case).items()
    if formats.translate(path, b"")
]


def account_of(project, symbol):
    return project.graph._ask(
        lambda index: account(index, find_symbol(index, symbol, project.root))
    )


def places(found, path):
    return [(each.line, each.column) for each in found if each.path == path]


def test_each_word_in_a_component_has_its_class(project):
    text = (
        "\ufeff<template>\r\n"
        "  <p>é€ {{ euros() }} euros</p> <!-- euros -->\r\n"
        "</template>\r\n"
        "<script setup>\r\n"
        "import { euros } from './money.js' // euros\r\n"
        "</script>\r\n"
    )
    project.write(MONEY)
    (project.root / "Till.vue").write_bytes(text.encode())
    found = account_of(project, "euros")
    assert (2, 12) in places(found.uses, "Till.vue")
    assert places(found.prose, "Till.vue") == [(2, 38), (5, 39)]
    assert [(x.line, x.column) for x in found.unsettled if x.reason == "template"] == [(2, 23)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Auto.vue", "<script setup>euros()</script>"),
        ("Mixin.vue", "<template>{{ euros() }}</template><script>export default {}</script>"),
        ("Pug.vue", '<template lang="pug">p {{ euros() }}</template>'),
        ("page.html", "{% if euros %}"),
        ("page.jinja", "{{ euros() }}"),
        ("page.blade.php", "@if (euros())"),
        ("page.html.twig", "{{ euros() }}"),
    ],
)
def test_a_name_that_a_framework_may_supply_is_unsettled(project, path, text):
    project.write(MONEY | {path: text})
    assert [each.path for each in account_of(project, "euros").unsettled] == [path]


def test_a_component_is_a_symbol_that_spans_its_file(project):
    script = "<script>\nexport default {\n  methods: {\n    open() {\n    },\n  },\n}\n</script>\n"
    _, till, method = (
        each for each in extract("Till/index.vue", script.encode()).declarations if each.id
    )
    assert (till.qualified, till.start_line, till.end_line) == ("Till", 1, 8)
    assert (method.qualified, method.line, method.column, method.end_line) == ("Till.open", 4, 4, 5)


def test_a_notebook_has_the_columns_of_its_json(project):
    cell = {"cell_type": "code", "source": ["import ledger\n", 'print("é", ledger.close())']}
    note = {"cell_type": "markdown", "source": ["We close the day."]}
    text = json.dumps({"cells": [note, cell]})
    project.write(LEDGER | {"day.ipynb": text})
    found = account_of(project, "close")
    assert places(found.uses, "day.ipynb") == [(1, text.index("close()") + 1)]
    assert places(found.prose, "day.ipynb") == [(1, text.index("close the") + 1)]


def test_a_script_joins_and_leaves_the_index_with_its_first_line(project):
    for text, count in (("notes\n", 0), (SCRIPT, 1), (SCRIPT[2:], 0)):
        project.write(LEDGER | {"bin/run": text})
        assert len(account_of(project, "close").uses) == count
        assert project.graph.status().files == {"python": 1 + count}


@posix_only
def test_other_files_without_an_extension_are_not_reported(project):
    project.write(LEDGER | {"LICENSE": "Free.\n"})
    (project.root / "program").write_bytes(bytes(3 << 20))
    (project.root / "COPYING").symlink_to("LICENSE")
    assert project.graph.status().skipped == ()


@given(st.sampled_from(SAMPLES), st.data())
def test_a_damaged_file_keeps_its_positions_inside_it(sample, data):
    path, text = sample
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    source = (text[:start] + text[end:]).encode()
    facts, lines = extract(path, source), source.split(b"\n")
    assert all(site.column < (len(lines[site.line - 1]) or 1) for site in facts.sites)
    symbols = (each for each in facts.declarations if each.id)
    assert all(1 <= x.start_line <= x.line <= x.end_line <= len(lines) for x in symbols)


@pytest.mark.parametrize("path", sorted({"a." + path.rpartition(".")[2] for path, _ in SAMPLES}))
@pytest.mark.parametrize("piece", ["<a ", "<a>", "</a>", "{", "{{", "<!--", "<%", '"', "@(", "@{"])
def test_time_grows_with_the_text_however_it_is_left_open(path, piece):
    start = time.process_time()
    formats.translate(path, b"<template>" + piece.encode() * 30_000)
    assert time.process_time() - start < 3


def test_the_comment_that_cgo_compiles_is_not_prose(project):
    go = 'package a\n\n// tick counts.\n\n// int twice() {\n//   tick();\n// }\nimport "C"\n'
    project.write({"a.go": go, "tick.c": "void tick(void) {}\n"})
    found = account_of(project, "tick")
    assert (places(found.prose, "a.go"), places(found.unsettled, "a.go")) == ([(3, 4)], [(6, 6)])


def test_a_rename_keeps_the_keys_and_attributes_of_a_template(project):
    text = (
        '<script setup>\nconst isOpen = true\n</script>\n<template>\n<a :class="{ isOpen }" />\n'
        "<a :isOpen />\n<a :is-open />\n</template>\n"
    )
    project.write({"Till.vue": text})
    renamed = project.graph.rename("isOpen", "shown")
    assert [(each.line, each.new) for each in renamed.edits] == [(2, "shown"), (5, "isOpen: shown")]
    assert sorted(each.line for each in renamed.unsettled) == [6, 7]
    with pytest.raises(RenameError, match="rename the file"):
        project.graph.rename("Till.vue:Till", "Register")


@pytest.mark.parametrize("changed", ["money.js", "Till.vue"])
def test_a_test_of_a_component_is_affected_by_what_the_component_uses(project, changed):
    till = "<script setup>\nimport { RATE } from './money.js'\nany.round(RATE)\n</script>\n"
    money = "export const RATE = 1\nexport class Sum { round() {} }\n"
    test = "import Till from './Till.vue'\ntest('it', () => mount(Till))\n"
    project.write({"money.js": money, "Till.vue": till, "till.test.js": test})
    assert [each.file for each in project.graph.affected([changed]).tests] == ["till.test.js"]
