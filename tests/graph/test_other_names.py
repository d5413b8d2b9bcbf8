"""What TypeScript and Go say of a name that is no use: it is an other, or it stays unsettled."""

import pytest

import cases
from brevi.graph.resolve import Resolver

CART = "interface Cart { total: number }\n"


def records(path, text, word):
    """What is recorded at the last occurrence of a word, which is on the last line."""
    files = {path: text}
    extracted = cases.extract(files)
    names = Resolver(cases.project(files, extracted)).resolve(path).names
    at = (text.count("\n") + 1, text.rpartition("\n")[2].rindex(word))
    lists = {"other": names.others + extracted[path].others, "unknown": names.unknown_members}
    found = {kind for kind, each in lists.items() if at in zip(each[::2], each[1::2], strict=True)}
    return found | {"use" for use in names.uses if use[:2] == at}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("function f(total): Cart { return { total } }", {"use", "other"}),
        ("function f({ total }: Cart) {}", {"use", "other"}),
        ("const total = 1; send({ total })", {"use", "unknown"}),
        ("const sums = { total: 1 }", {"unknown"}),
        ("const sums = { total: 1 }; sums.total", {"other"}),
        ("const sums = { total: 1 } satisfies Cart; sums.total", {"unknown"}),
        ("function total() {}; const all = { total }; all.total()", {"use", "other"}),
        ("let names: Record<keyof Cart, string>; names.total", {"unknown"}),
        ("let names: Record<string, Cart>; names.total", {"other"}),
        ("declare module 'x' { interface R { total: 1 } }; let r: Request; r.total", {"unknown"}),
        ("total: for (;;) break total", {"other"}),
    ],
)
def test_typescript(code, expected):
    assert records("a.ts", CART + code, "total") == expected


@pytest.mark.parametrize(
    ("code", "word", "expected"),
    [
        ("func f[T any]() {}", "T", {"other"}),
        ("func f() { again: goto again }", "again", {"other"}),
        ("var n = len(limit)", "len", {"other"}),
        ("var n = web.Start", "web", {"other"}),
        ("var n = web.Table{limit: 1}", "limit", set()),
        ("type F = func(); func f(next F) { next() }", "next", {"other"}),
    ],
)
def test_go(code, word, expected):
    text = f'package a\nimport "example.test/go-web"\nconst limit = "a"\n{code}'
    assert records("a.go", text, word) == expected
