"""Valid code parses cleanly, and a syntax error costs no more than its statement."""

import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tree_sitter import Node, Parser

from brevi.graph.languages import LANGUAGES, lexicon_of
from brevi.graph.languages.go.dialect import DIALECT as GO
from brevi.graph.languages.java.dialect import DIALECT as JAVA
from brevi.graph.languages.python.dialect import DIALECT as PYTHON
from brevi.graph.languages.typescript.dialect import TSX, TYPESCRIPT
from brevi.graph.syntax import Dialect, parsing
from brevi.graph.syntax.parsing import Parsed, parse

DIALECTS = {"py": PYTHON, "go": GO, "java": JAVA, "ts": TYPESCRIPT, "tsx": TSX}
CALLS = {"call", "call_expression", "method_invocation"}
DEFINITION = re.compile(r"(function|method|class|constructor)_(definition|declaration)")

SAMPLES = {
    "py": '''\
class Cart:
    def add(self, item):
        """Add an item (once)."""
        check(item, "it's (new")
        if item.heavy:
            weigh(item)
        else:
            count([1, 2])
        store(item)

    def total(self):
        """Sum the prices."""
        return add_up(self.items)

def main():
    start("now")
''',
    "go": """\
package shop

func (c *Cart) add(item Item) {
\tcheck(item, "it's {new")
\tswitch item.kind {
\tcase heavy:
\t\tweigh(item)
\tdefault:
\t\tcount(sizes[1])
\t}
\tstore(item)
}

func main() {
\tstart(`now`)
}
""",
    "java": """\
class Cart {
  void add(Item item)
      throws Full {
    check(item, "it's {new");
    if (item.heavy) {
      weigh(item);
    } else {
      count(sizes[1]);
    }
    store(item);
  }

  @Override
  int total() {
    return addUp(items);
  }
}
""",
    "ts": """\
class Cart {
  add(item: Item) {
    check(item, /[{]/, "it's {new")
    item.parts.forEach((part) => {
      weigh(part)
    })
    store(item)
  }

  total() {
    return addUp(`${this.items}`)
  }
}

function main() {
  start('now')
}
""",
}
HALF_TYPED = {
    "py": "def broken(:",
    "go": "func broken( {",
    "java": "void broken( {",
    "ts": "function broken( {",
}
BROKEN = ["x = = 1", "oops(a, [1,", 'x = "open', "oops(a))", "x = a.;", "}", "x = ]"]


def outline(node: Node, owner: str = "") -> set[str]:
    """Each definition and call, after the definitions that it is in: `Cart/add/check()`."""
    found = set()
    if DEFINITION.fullmatch(node.type):
        owner += node.child_by_field_name("name").text.decode() + "/"
        found.add(owner)
    elif node.type in CALLS:
        callee = node.child_by_field_name("function") or node.child_by_field_name("name")
        found.add(f"{owner}{callee.text.decode()}()")
    return found.union(*(outline(child, owner) for child in node.children))


def checked(dialect: Dialect, text: str) -> Parsed:
    source = text.encode()
    parsed = parse(dialect, source)
    assert [len(line) for line in parsed.source.split(b"\n")] == [
        len(line) for line in source.split(b"\n")
    ]
    return parsed


def lines_of(parsed: Parsed) -> list[int]:
    return [problem.line for problem in parsed.problems]


def lost(language: str, parsed: Parsed) -> set[str]:
    return outline(checked(DIALECTS[language], SAMPLES[language]).root) - outline(parsed.root)


def insert_before(language: str, anchor: str, *new: str) -> tuple[str, int]:
    """A sample with lines before the one that holds `anchor`, and the first one's number."""
    lines = SAMPLES[language].split("\n")
    row = next(row for row, line in enumerate(lines) if anchor in line)
    margin = re.match(r"\s*", lines[row])[0]
    lines[row:row] = [line if line[0] in "<=>|" else margin + line for line in new]
    return "\n".join(lines), row + 1


@pytest.mark.parametrize("language", SAMPLES)
def test_a_clean_file_is_parsed_once(language, monkeypatch):
    read, texts = parsing.parse_bounded, []
    monkeypatch.setattr(
        parsing, "parse_bounded", lambda *args: texts.append(args[1]) or read(*args)
    )
    source = SAMPLES[language].encode()
    parsed = parse(DIALECTS[language], source)
    assert (texts, parsed.source, parsed.problems) == ([source], source, [])


def test_a_long_file_is_read_whole_whatever_its_characters():
    name = "é中" * 2000
    parsed = checked(PYTHON, "# a comment\n" * 300 + f"{name}()\n")
    assert (outline(parsed.root), parsed.problems) == ({f"{name}()"}, [])


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("ts", "class A<in out T, out U, out V> { f() { g() } }", "A/f/g()"),
        ("ts", "export type * from 'a'\nf()", "f()"),
        ("ts", "export { a } from 'a' with { type: 'json' }\nf()", "f()"),
        ("ts", "import defer * as a from 'a'\nf()", "f()"),
        ("ts", "interface A {\n  <T>(a: T): B<T>\n  // b\n  <T>(a: T): T\n}\nf()", "f()"),
        ("ts", "for (using a of f()) {}", "f()"),
        ("ts", "class A { static accessor a = f() }", "A/f()"),
        ("ts", "f<typeof import('a')>()", "f()"),
        ("ts", "let a: import('a').A<B>[] = f()", "f()"),
        ("ts", "sql<{ a: 1; b: 2 }>`a`", "sql()"),
        ("tsx", "const A = styled(B)<{ $a?: 1; b: 2 }>`a`", "styled()"),
        ("ts", "interface A { abstract?: 1\n  in2?: 2 }\nf()", "f()"),
        ("ts", "function using(a) { using(...using) }", "using/using()"),
        ("tsx", "for (; i < unique.length; ) f(a?.5:1)", "f()"),
        ("tsx", "a = <a href='?a=1&b=2&'>R & D {f(a && b)} && more</a>", "f()"),
        ("java", "class A { void f(@N Object @N ... a) { g(); } }", "A/f/g()"),
        ("java", "class A { void f() { if (a instanceof B.C(D.E(int x))) g(); } }", "A/f/g()"),
        ("java", "class A { void f() { switch (a) { case B _, C _ -> g(); } } }", "A/f/g()"),
        ("java", "import module java.base;\nclass A {}", "A/"),
        ("java", "class A { A() { f(); super(1); } }", "A/A/super()"),
        ("py", "def f[T: A = B[C, D], *U = *V](a=g()): ...", "f/g()"),
        ("py", "lazy from a import b\nf()", "f()"),
        ("py", "def f():\n    a = (b.\n  c +\nd)\n    g()", "f/g()"),
        ("go", "package a\nfunc f() { a, b := new(g(1)), new([]int) }", "f/new()"),
        ("go", "package a\nfunc (a A) f[T any]() { g() }", "f/g()"),
        ("go", "package a\nconst (a = iota; b)\nvar c = f()", "f()"),
        ("go", "package a\nvar c = f()\ntype A struct{}", "f()"),
    ],
)
def test_valid_code_that_the_grammar_rejects_is_repaired(language, text, kept):
    dialect = DIALECTS[language]
    assert Parser(dialect.grammar).parse(text.encode()).root_node.has_error
    parsed = checked(dialect, text)
    assert (parsed.problems, parsed.root.has_error) == ([], False)
    assert kept in outline(parsed.root)


def test_a_repair_leaves_strings_and_comments_alone():
    text = "f('export type * from') // <in T>\n"
    assert checked(TYPESCRIPT, text + "export type * from 'a'\n").source.startswith(text.encode())


def test_a_disguised_name_is_itself_again_in_a_long_file():
    parsed = checked(TYPESCRIPT, "f()\n" * 500 + "using(a, 1)\nlet using = 1\n")
    assert outline(parsed.root) == {"f()", "using()"}
    assert b"_" not in parsed.source


@pytest.mark.parametrize("language", SAMPLES)
@pytest.mark.parametrize("anchor", ["check(", "weigh(", "store("])
@pytest.mark.parametrize("broken", BROKEN)
def test_a_broken_statement_costs_nothing_else(language, anchor, broken):
    text, line = insert_before(language, anchor, broken)
    parsed = checked(DIALECTS[language], text)
    assert (lost(language, parsed), lines_of(parsed)) == (set(), [line])


@pytest.mark.parametrize("language", SAMPLES)
def test_a_half_typed_definition_does_not_adopt_the_next(language):
    anchor = "@Override" if language == "java" else "main("
    text, line = insert_before(language, anchor, HALF_TYPED[language])
    parsed = checked(DIALECTS[language], text)
    assert (lost(language, parsed), lines_of(parsed)) == (set(), [line])


@pytest.mark.parametrize(
    ("language", "old", "new", "line"),
    [
        ("py", "add(self, item):", "add(:", 2),
        ("py", "add(self, item):", "add(self, item)", 2),
        ("py", "item.heavy:", "item.heavy ==:", 5),
        ("py", '(once)."""', "(once).", 3),
        ("go", "add(item Item) {", "add( {", 3),
        ("go", "\t}\n", "\n", 5),
        ("go", "store(item)\n}", "store(item)\n", 3),
        ("java", "class Cart {", "class Cart extends {", 1),
        ("java", "(item.heavy) {", "(item.heavy {", 5),
        ("java", "total() {", "total()", 14),
        ("java", "store(item);\n  }", "store(item);", 3),
        ("java", "store(item);", "store(item)", 10),
        ("ts", "add(item: Item) {", "add(item: {", 2),
        ("ts", "    })\n", "", 4),
        ("ts", "(part) =>", "(part =>", 4),
    ],
)
def test_a_broken_header_or_end_keeps_its_body(language, old, new, line):
    parsed = checked(DIALECTS[language], SAMPLES[language].replace(old, new))
    assert (lost(language, parsed), lines_of(parsed)) == (set(), [line])


@pytest.mark.parametrize("language", SAMPLES)
def test_both_sides_of_a_conflict_are_kept(language):
    sides = ["<<<<<<< a", "ours();", "||||||| b", "base();", "=======", "theirs();", ">>>>>>> c"]
    text, line = insert_before(language, "store(", *sides)
    parsed = checked(DIALECTS[language], text)
    calls = {name.rpartition("/")[2] for name in outline(parsed.root)}
    assert calls & {"ours()", "base()", "theirs()"} == {"ours()", "theirs()"}
    assert (lost(language, parsed), lines_of(parsed)) == (set(), [line])


def test_our_side_is_kept_when_both_do_not_fit():
    text = "<<<<<<< a\nfunction f() {\n=======\nfunction g() {\n>>>>>>> b\n  h()\n}\n"
    parsed = checked(TYPESCRIPT, text)
    assert (outline(parsed.root), lines_of(parsed)) == ({"f/", "f/h()"}, [1])


def test_each_of_many_errors_is_reported():
    text = "".join(f"def f{n}():\n    x = = 1\n    g()\n" for n in range(200))
    parsed = checked(PYTHON, text)
    assert lines_of(parsed) == list(range(2, 600, 3))
    assert outline(parsed.root) >= {f"f{n}/g()" for n in range(200)}


def test_a_flood_of_unclosed_brackets_is_given_up_unless_it_is_in_a_string():
    flood = ";FOO(" * 20_000
    parsed = checked(GO, f"package p\nfunc kept() {{}}\n{flood}\n")
    assert b"kept" in parsed.source
    assert parsed.source.count(b"FOO") < 3000
    assert lines_of(parsed) == [3]
    lines = lines_of(checked(GO, "package p\n" + ";FOO(\n" * 3000))
    assert lines == sorted(set(lines))
    assert len(lines) > 1
    assert not checked(GO, f'package p\nvar s = "{flood}"\n').problems


def test_input_that_would_keep_the_parser_for_hours_is_given_up():
    parsed = checked(GO, "package a\n\nfunc f() { g() }\n" + "/* " * 50_000)
    assert (outline(parsed.root), lines_of(parsed)) == ({"f/", "f/g()"}, [4])


@pytest.mark.parametrize("shift", range(3))
def test_giving_up_in_the_middle_of_a_character_is_safe(shift):
    parsed = checked(PYTHON, " " * shift + "f()\n" + "? $ ! " * 150 + '? "—————————" ' * 2000)
    assert (outline(parsed.root), lines_of(parsed)) == ({"f()"}, [2])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(sorted(SAMPLES)), st.sampled_from(["check", "weigh", "store"]), st.data())
def test_damage_to_a_call_stays_in_its_line(language, callee, data):
    sample = SAMPLES[language]
    start = sample.index(callee + "(")
    end = sample.index("\n", start)
    low = data.draw(st.integers(start + 1, end))
    high = data.draw(st.integers(low, end))
    text = sample[:low] + data.draw(st.text("()[]=,\"'a ", max_size=3)) + sample[high:]
    parsed = checked(DIALECTS[language], text)
    # Without a problem, the grammar has read the line and the next as one valid statement.
    if parsed.problems:
        assert all(name.endswith(callee + "()") for name in lost(language, parsed))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(sorted(DIALECTS)),
    st.lists(st.sampled_from([*"()[]{}<>\"'`\\/*#@.,:;=é\t\n ", "\n  ", "a", "if ", "case "])),
)
def test_any_text_gives_a_tree_and_problems_on_its_lines(language, pieces):
    text = "".join(pieces)
    parsed = checked(DIALECTS[language], text)
    assert all(1 <= line <= text.count("\n") + 1 for line in lines_of(parsed))
    assert parsed.problems or not parsed.root.has_error
    assert parsed.source.decode() == checked(DIALECTS[language], text).source.decode()


FRAGMENTS = [
    *"\"'`/#\\@$?<>=_*(){}~ \nbcrR",
    *('"""', "'''", "//", "/*", "*/", "<?php", "?>", "<<<A\n", "<<~A\n", "\nA\n", 'r#"', '"#'),
    *("\n=begin\n", "\n=end", "\n__END__\n", "#region", '@$"', "return "),
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_lexicons_first_bytes_hide_no_comment_or_string(language):
    chance, lexicon = random.Random(language), lexicon_of(language)
    unfiltered = replace(lexicon, first=b"")
    for _ in range(2000):
        source = "".join(chance.choices(FRAGMENTS, k=12)).encode()
        assert list(lexicon.spans(source)) == list(unfiltered.spans(source))
