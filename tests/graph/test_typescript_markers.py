"""What the TypeScript front end reports to the frameworks."""

import pytest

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
