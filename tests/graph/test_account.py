"""Every occurrence of a name that grep finds is in exactly one class."""

import codecs
import random
import re
from collections import defaultdict

import pytest

import cases
from brevi.graph.queries import relatives
from brevi.graph.queries.account import account
from brevi.graph.queries.lookup import find_symbol
from brevi.graph.snapshot.skipping import MAX_FILE_BYTES
from support import SHOP, posix_only

GO = {
    "go.mod": "module example.test/kiln\n",
    "kiln.go": "package kiln\n\ntype Kiln struct{ Heat int }\n\nfunc Fire() {}\n",
}


def ask(project, question):
    return project.graph._ask(question)


def account_of(project, symbol):
    return ask(project, lambda index: account(index, find_symbol(index, symbol, project.root)))


def places(found):
    return [f"{each.path}:{each.line}:{each.column}" for each in found]


def reasons(found):
    return {f"{each.path}:{each.line}": each.reason for each in found.unsettled}


def test_each_class_has_its_occurrences(project):
    use = """\
package kiln

// Heat is in degrees.
func hot(k Kiln, Heat int) bool { return k.Heat > Heat }

type Oven struct{ Heat, Heater int }

var label = "Heat"
"""
    project.write(GO | {"use.go": use, "README.md": "# Heat\n", "page.html": "{{ .Heat }}\n"})
    project.write({"kiln.yaml": "Heat: 1\n", "fire.lua": "k.Heat = 1\n"})
    found = account_of(project, "Kiln.Heat")
    assert places(found.declarations) == ["kiln.go:3:19"]
    assert places(found.uses) == ["use.go:4:44"]
    assert places(found.others) == ["use.go:4:18", "use.go:4:51", "use.go:6:19"]
    assert places(found.prose) == ["README.md:1:3", "use.go:3:4"]
    assert reasons(found) == {
        "fire.lua:1": "file not parsed",
        "kiln.yaml:1": "configuration",
        "page.html:1": "template",
        "use.go:8": "string",
    }


def test_a_go_package_of_the_same_name_in_another_folder_is_something_else(project):
    other = "package kiln\n\nfunc Fire() { Fire() }\n"
    found = account_of(project.write(GO | {"old/kiln/a.go": other}), "kiln.go:5")
    assert (found.unsettled, len(found.others)) == ([], 2)


def test_a_lock_file_and_the_path_of_an_import_name_no_symbol(project):
    user = 'import { cart } from "./cart"\nimport("./cart")\nArray.from("cart")\n'
    project.write({"cart.ts": "export const cart = 1\n", "a.ts": user})
    project.write({"package-lock.json": '{"cart": 1}', ".dockerignore": "cart\n"})
    found = account_of(project, "cart.ts:1")
    assert reasons(found) == {"a.ts:3": "string"}
    assert len(found.others) == 4


def test_the_path_of_a_component_is_unsettled_unless_its_line_is_a_use(project):
    user = 'import Tag from "./Tag.vue"\nimport("@lost/Tag.vue")\n'
    found = account_of(project.write({"Tag.vue": "<template />", "a.ts": user}), "Tag")
    assert reasons(found) == {"a.ts:2": "string"}


def test_a_vue_tag_or_attribute_in_another_spelling_is_unsettled(project):
    tag = '<script>export default { props: ["unitPrice"] }</script>'
    page = """\
<template>
  <price-tag
    :unit-price="unit-price"
    class="big-price-tag" />
  <price-tag-list /> <!-- <price-tag> -->
</template>
"""
    imported = '<script setup>import PriceTag from "./PriceTag.vue"</script>\n' + page
    project.write({"PriceTag.vue": tag, "Page.vue": page, "Shop.vue": imported})
    assert places(account_of(project, "PriceTag").unsettled) == ["Page.vue:2:4"]
    renamed = project.graph.rename("unitPrice", "cost")
    assert [place[:3] for place in renamed.unsettled] == [("Page.vue", 3, 6), ("Shop.vue", 4, 6)]


def test_files_that_the_index_skips_are_searched(project):
    large = "package kiln\n" + "\n" * MAX_FILE_BYTES + "var _ = Fire\n"
    project.write(GO | {"large.go": large, "node_modules/a/a.js": "Fire()", "a.min.js": "Fire()"})
    project.write({"brevi.toml": '[graph]\nexclude = ["old/"]\n', "old/a.go": "Fire()"})
    project.write(
        {"logo.png": b"\x89PNG\0\0\0\1\2\3 Fire ", ".gitignore": "*.log", "a.log": "Fire"}
    )
    assert reasons(account_of(project, "Fire")) == {
        "a.min.js:1": "minified",
        f"large.go:{MAX_FILE_BYTES + 2}": "larger than 2 MB",
        "node_modules/a/a.js:1": "vendored",
        "old/a.go:1": "excluded by a setting",
    }


@pytest.mark.parametrize("before", range(7995, 8001))
def test_a_word_is_found_across_two_reads(project, before):
    project.write(GO | {"data.csv": " " * before + "Fire"})
    assert places(account_of(project, "Fire").unsettled) == [f"data.csv:1:{before + 1}"]


@posix_only
def test_no_link_is_followed(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.txt").write_text("Fire")
    project.write(GO | {"notes/secret.txt": "nothing"}).commit()
    (project.root / "notes/secret.txt").unlink()
    (project.root / "notes").rmdir()
    (project.root / "notes").symlink_to(tmp_path / "outside")
    (project.root / "linked.txt").symlink_to(tmp_path / "outside/secret.txt")
    found = account_of(project, "Fire")
    assert found.unsettled == found.prose == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: (text + "func broken( {\n").encode(),
    ],
    ids=["utf-8", "crlf", "bom", "utf-16", "utf-16-be", "cp1252", "broken"],
)
def test_columns_count_characters_however_a_file_is_saved(project, saved):
    use = 'package kiln\n\nfunc Größe() { print("é€"); Größe(); _ = "Größe" }\n'
    project.write(GO | {"use.go": saved(use), "a.yml": saved("é: Größe\n")})
    found = account_of(project, "Größe")
    assert places(found.declarations) == ["use.go:3:6"]
    assert places(found.uses) == ["use.go:3:29"]
    assert places(found.unsettled) == ["a.yml:1:4", "use.go:3:43"]


def test_a_picture_with_few_control_characters_is_not_searched(project):
    project.write(GO | {"logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + b" Fire " * 500})
    assert project.graph.refs("Fire").unsettled == ()


def test_a_word_beside_a_letter_outside_ascii_is_found_as_grep_finds_it(project):
    project.write(GO | {"a.go": 'package kiln\n// 调用Fire函数\nvar éFire = "调用Fire"\n'})
    found = account_of(project, "Fire")
    assert places(found.prose) == ["a.go:2:6"]
    assert places(found.others) == ["a.go:3:6"]
    assert places(found.unsettled) == ["a.go:3:16"]


def test_a_docstring_is_prose_but_its_examples_and_other_strings_are_not(project):
    text = '''\
"""About fire."""
def fire():
    """Call fire.

    >>> fire()
    """
    query = """fire"""
    run(
        """fire""")
'''
    found = account_of(project.write({"a.py": text}), "fire")
    assert [each.line for each in found.prose] == [1, 3]
    assert [each.line for each in found.unsettled] == [5, 7, 9]


def test_the_text_around_php_tags_is_no_comment(project):
    project.write({"a.php": "<?php function fire() {} // fire\n?>\n<p onclick=fire()>\n"})
    found = account_of(project, "fire")
    assert (places(found.prose), reasons(found)) == (["a.php:1:29"], {"a.php:3": "template"})


def test_a_member_of_an_unknown_receiver_is_a_function_only_if_that_may_be_its_module(project):
    project.write(
        {
            "views.py": "def login(): ...\nclass Door:\n    def enter(self): ...\n",
            "a.py": "def test(client):\n    client.login()\n    client.enter()\n",
            "b.py": "def run(load):\n    load('views').login()\n",
            "c.py": "def run(plugin):\n    plugin.login()\n",
            "d.js": "export const run = (client) => client.enter()\n",
        }
    )
    assert list(reasons(account_of(project, "login"))) == ["b.py:2", "c.py:2"]
    assert reasons(account_of(project, "enter")) == {"a.py:3": "unknown receiver"}


def test_what_a_library_hands_out_may_be_the_projects_object(project):
    text = """\
import requests
from flask_login import current_user
from requests import Session
class User:
    def get(self): ...
def view(request: requests.Request):
    requests.get("/"), request.get(), requests.Session().get(), Session().get()
    request.user.get()
    current_user.get()
"""
    assert list(reasons(account_of(project.write({"a.py": text}), "get"))) == ["a.py:8", "a.py:9"]


def test_a_class_is_used_once_by_each_call_of_its_constructor(project):
    text = "class Cart:\n    def __init__(self): ...\nCart()\n"
    found = account_of(project.write({"a.py": text}), "Cart")
    assert (places(found.uses), found.unsettled) == (["a.py:3:1"], [])


def test_a_prototype_declares_the_only_definition(project):
    project.write({"a.h": "int fire(void);\n", "a.c": "int fire(void) { return 0; }\n"})
    assert [each.path for each in account_of(project, "fire").declarations] == ["a.c", "a.h"]


def test_a_macro_and_a_quoted_name_have_their_declarations(project):
    project.write({"a.h": "#define FIRE 1\n", "a.js": 'class A { "burn"() {} }\n'})
    assert places(account_of(project, "FIRE").declarations) == ["a.h:1:9"]
    assert places(account_of(project, "burn").declarations) == ["a.js:1:12"]


def test_a_declaration_for_another_platform_is_unsettled(project):
    project.write(GO | {"kiln_windows.go": "package kiln\n\nfunc Fire() {}\n"})
    found = account_of(project, "kiln.go:Fire")
    assert reasons(found) == {"kiln_windows.go:3": "same qualified name"}


def test_a_family_has_the_bases_the_overrides_and_their_siblings(project):
    other = "from shop.store import Store\nclass Other(Store):\n    def save(self, cart): ...\n"
    project.write(SHOP | {"other.py": other})

    def family(index):
        return relatives.family(index, find_symbol(index, "FileStore.save", project.root))

    labels = {node.label for node in ask(project, family)}
    assert labels == {"Store.save", "FileStore.save", "CachedStore.save", "Other.save"}


def _sample_of_cases():
    by_language = defaultdict(list)
    for path in cases.ALL:
        by_language[path.parent.name].append(path)
    return [random.Random(name).choice(paths) for name, paths in sorted(by_language.items())]


@pytest.mark.parametrize("path", _sample_of_cases(), ids=cases.name)
def test_the_classes_divide_exactly_what_git_grep_finds(project, path):
    project.write(cases.read(path)).commit()

    def accounts(index):
        nodes = index.nodes("parent IS NOT NULL AND kind != 'constructor'")
        nodes = [node for node in nodes if re.fullmatch(r"\w+", node.name, re.ASCII)]
        # A component's name need not be written anywhere.
        nodes = [node for node in nodes if node.name in index.line(node.path, node.line)]
        chosen = random.Random(0).sample(nodes, min(len(nodes), 8))
        return [(node.name, account(index, [node])) for node in chosen]

    for name, found in ask(project, accounts):
        grepped = project.git("grep", "--only-matching", "-nw", "-e", name).splitlines()
        used = {use[:3] for use in found.uses if use.name.lstrip("$@:#") == name}
        rest = [*found.declarations, *found.unsettled, *found.others, *found.prose]
        classed = [*used - {each[:3] for each in found.declarations}, *rest]
        assert sorted(f"{each[0]}:{each[1]}:{name}" for each in classed) == sorted(grepped)


LOCALS = {
    "a.py": "def total(): ...\ndef f(total):\n    [total for total in total]\n    f(total=total)\n",
    "a.rb": "def total; end\ndef f(total)\n  total.each { |total| @total = total }\nend\n",
    "a.php": "<?php function total() {}\nfunction f($total) { fn() => f(total: $total); }\n",
}


@pytest.mark.parametrize("path", LOCALS)
def test_locals_and_parameters_are_others(project, path):
    found = account_of(project.write({path: LOCALS[path]}), "total")
    assert found.uses == found.unsettled == []
    assert len(found.others) == LOCALS[path].count("total") - 1


def test_a_member_of_self_may_be_a_subclasss_if_a_base_is_a_librarys(project):
    source = """\
from web import View
class Page(View):
    def get(self): return self.title
class Home(Page):
    title = ""
"""
    found = account_of(project.write({"a.py": source}), "Home.title")
    assert [each.line for each in found.unsettled] == [3]
