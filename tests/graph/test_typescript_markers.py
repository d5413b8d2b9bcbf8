"""What the TypeScript front end reports to the frameworks."""

import random

import pytest

import cases
from brevi.graph import frameworks, languages
from brevi.graph.languages.typescript.markers import fields


@pytest.fixture
def reported(monkeypatch):
    def report(table, source):
        found = []

        def handler(ts, marker):
            strings = [list(each.strings) for each in marker.arguments]
            for each in marker.arguments:
                strings += [{key: value.string} for key, value in fields(ts, each).items()]
            found.append((marker.name, ts.declarations[marker.declaration].name, *strings))

        def handlers(language, asked, name):
            return (handler,) if asked == table else ()

        monkeypatch.setattr(frameworks, "handlers", handlers)
        languages.extract("shop.ts", source.encode())
        return found

    return report


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import web from 'express'; web()", "express"),
        ("import * as web from 'express'; web.Router()", "express.Router"),
        ("import { Hono as App } from 'hono'; new App", "hono.Hono"),
        ("const { Router: R } = require('express'); R()", "express.Router"),
        ("import api from './api'; api.get()", "api.get"),
        ("import web from 'express'; (web) => web()", "web"),
        ("this.http.get()", "this.http.get"),
        ("list[0].get()", "get"),
    ],
)
def test_a_call_is_named_by_its_import(reported, source, name):
    assert reported("calls", source) == [(name, "shop")]


def test_arguments_have_their_constant_strings(reported):
    source = "on('a', `b`, `c${d}`, ['e', f], /* no */ { url: 'g', h })"
    strings = ["a"], ["b"], [], ["e"], [], {"url": "g"}, {"h": ""}
    assert reported("calls", source) == [("on", "shop", *strings)]


def test_decorators_belong_to_their_symbols(reported):
    source = "@A('a') export class Till { @B pay(@C() sum) {} }"
    expected = [("A", "Till", ["a"]), ("C", "pay"), ("B", "pay")]
    assert reported("decorators", source) == expected


def test_the_module_and_its_symbols_are_declarations(reported):
    source = "export const GET = () => { const local = 1 }"
    assert reported("declarations", source) == [("<module>", "shop"), ("GET", "GET")]


ARGUMENTS = (
    *("'/a'", "`${a}/b`", "'GET'", "a", "...a", "[]", "['/a', b]", "() => {}", "f(a)", "{}", "1"),
    "{ path, url: '/a', method: 'GET', handler() {}, dir, router, exclude: ['a'], version: [] }",
    "{ query: () => ({}), state() {}, getters: { a }, controllers: [a], children: 1, type }",
    "require('./a')",
)
CALLS = ("{}({})", "app.{}({})", "new {}({})", "await api.b.{}<T>({})", "x = {{ k: f().{}({}) }}")


@pytest.mark.parametrize("seed", range(4))
def test_a_watched_name_may_be_given_any_arguments(seed):
    choose = random.Random(seed)

    def names(table):
        tables = [getattr(each, table) for each in frameworks.of("typescript")]
        return [n for each in tables for row in each for n in row.split() if n.isidentifier()]

    def arguments():
        return ", ".join(choose.choices(ARGUMENTS, k=choose.randrange(4)))

    package = ("@nestjs/common", "@trpc/server", "hono", "koa")[seed]
    lines = [f"import {{ {', '.join(names('decorators'))}, Hono, Router }} from '{package}'"]
    lines += [form.format(name, arguments()) + ";" for name in names("calls") for form in CALLS]
    lines += [
        f"@Controller({arguments()}) @{name}({arguments()}) class A {{ @{name} a() {{}} }}"
        for name in names("decorators")
    ]
    lines += ["function sane() {}", "require('express')().get('/sane', sane)"]
    answers = cases.answers({"shop.ts": "\n".join(lines)})
    assert ["GET/sane>sane"] in [words for *_, verb, words in answers if verb == "routes"]
