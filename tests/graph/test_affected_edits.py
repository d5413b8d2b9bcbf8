"""`affected` tells which symbols an edit changed, and that a comment changes none."""

import pytest

PYTHON = "def rate():\n    return 1\n"
JAVA = "class Tax {\n  int rate() {\n    return 1;\n  }\n}\n"
GO = "package m\n\nfunc Rate() int {\n\treturn 1\n}\n"


def after_edit(project, path, before, after):
    project.write({path: before, "test_it.py": "def test_it(): ...\n"}).commit()
    return project.write({path: after}).graph.affected()


def is_harmless(selection):
    return any("only its comments changed" in doubt.reason for doubt in selection.doubts)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("tax.py", PYTHON, "# Rates.\ndef rate():\n    # TODO: ask\n\n    return 1  # Flat.\n"),
        ("setup.py", PYTHON, f"# Builds it.\n{PYTHON}"),
        ("Tax.java", JAVA, JAVA.replace("  int", "  /**\n   * @return the rate\n   */\n  int")),
        ("tax.go", GO, GO.replace("func", "// Rate is flat.\nfunc")),
        ("A.tsx", "export const A = () => <p />\n", "// A page.\nexport const A = () => <p />\n"),
    ],
)
def test_a_comment_selects_nothing(project, path, before, after):
    selection = after_edit(project, path, before, after)
    assert is_harmless(selection)
    assert selection.tests == ()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("tax.py", 'def rate():\n    """OLD"""\n'),
        ("tax.py", "# coding: OLD\n"),
        ("tax.go", "package m\n\n//go:embed OLD\nvar Page string\n"),
        ("tax.go", 'package m\n\n// int OLD();\nimport "C"\n'),
        ("tax_test.go", "package m\n\nfunc Example() {\n\t// Output:\n\t// OLD\n}\n"),
        ("tax.rs", "/// OLD\npub struct Options;\n"),
        ("tax.php", "<?php\n/** @param OLD $x */\nfunction rate($x) {}\n"),
        ("A.tsx", "export const A = () => <p>\n  // OLD\n</p>\n"),
        ("tests/fixtures/input.py", "# OLD\n"),
    ],
)
def test_a_comment_that_a_program_may_read_is_a_change(project, path, text):
    assert not is_harmless(after_edit(project, path, text, text.replace("OLD", "NEW")))


def test_a_comment_beside_an_edit_adds_no_symbol(project):
    before = f"{PYTHON}def other():\n    return 2\n"
    after = before.replace("1", "3").replace("2", "2  # Two.")
    assert after_edit(project, "tax.py", before, after).changed[0].symbols == ("rate",)


def test_two_symbols_with_the_same_lines_both_change(project):
    getter = "defineGetter(req, '%s', function %s() {\n  return OLD\n})\n"
    before = (
        "var req = {}\nfunction defineGetter(o, name, get) {\n"
        "  Object.defineProperty(o, name, { get: get })\n}\n"
    ) + "".join(getter % (name, name) for name in ("path", "host", "secure", "stale"))
    selection = after_edit(project, "req.js", before, before.replace("OLD", "NEW", 1))
    assert selection.changed[0].symbols == ("req.path",)
