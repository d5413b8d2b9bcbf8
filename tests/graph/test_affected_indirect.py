"""`brevi affected` follows the ways in which code runs without being called by name.

In each project `<<a|b>>` is an edit from a to b, and OLD is short for `<<1|2>>`. The last file is a
test that runs the change. `near` is a test that calls it, and `apart` one that cannot reach it.
"""

import json
import os
import re

import pytest

from brevi.graph.conventions.imports import imports_in
from support import posix_only

PYTHON = {
    "shop/__init__.py": "",
    "shop/tax.py": "def rate():\n    return OLD\n",
    "near_test.py": "from shop.tax import rate\ndef test_it():\n    rate()\n",
    "apart/test_apart.py": "def test_it(): ...\n",
}
NODE = {
    "package.json": '{"name": "shop", "dependencies": {"money": "1", "lodash": "4"}}',
    "src/tax.ts": "export function rate() {\n  return OLD\n}\n",
    "src/main.ts": "import { rate } from './tax'\n",
    "near.test.ts": "import { rate } from './src/tax'\nit('is', () => rate())\n",
    "apart.test.ts": "it('is', () => 1)\n",
}
GO = {
    "go.mod": "module shop.test/shop\n",
    "tax/tax.go": "package tax\nfunc Rate() int {\n\treturn OLD\n}\n",
    "tax/near_test.go": "package tax\nfunc TestIt(t *testing.T) { Rate() }\n",
    "apart/apart_test.go": "package apart\nfunc TestIt(t *testing.T) {}\n",
}
JAVA = {
    "src/main/java/Tax.java": "package org.springframework.shop;\n"
    "public class Tax {\n  static int rate() { return OLD; }\n}\n",
    "src/test/java/nearTest.java": "package org.springframework.shop;\n"
    "class N { @Test void a() { Tax.rate(); } }\n",
    "src/test/java/apartTest.java": "class A { @Test void a() {} }\n",
}
KOTLIN = {
    "src/main/Tax.kt": "package shop\nfun rate(): Int {\n  return OLD\n}\n",
    "src/test/nearTest.kt": "package shop\nclass N {\n  @Test fun a() { rate() }\n}\n",
    "src/test/apartTest.kt": "package shop\nclass A {\n  @Test fun a() {}\n}\n",
}
CSHARP = {
    "Shop/Tax.cs": "namespace Shop;\npublic class Tax {\n  public static int Rate() => OLD;\n}\n",
    "Shop.Tests/near.cs": "using Shop;\nclass N { [Fact] void A() { Tax.Rate(); } }\n",
    "Apart.Tests/apart.cs": "class A { [Fact] void B() { } }\n",
}
RUBY = {
    "lib/tax.rb": "class Tax\n  def self.rate\n    OLD\n  end\nend\n",
    "spec/near_spec.rb": "require 'tax'\ndescribe 'it' do\n  it('is') { Tax.rate }\nend\n",
    "spec/apart_spec.rb": "describe 'it' do\nend\n",
}
PHP_TEST = "<?php\nclass %sTest {\n  function testIt() { %s; }\n}\n"
PHP = {
    "src/tax.php": "<?php\nfunction rate() {\n  return OLD;\n}\n",
    "tests/nearTest.php": PHP_TEST % ("near", "rate()"),
    "tests/apartTest.php": PHP_TEST % ("apart", "1"),
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\n',
    "src/lib.rs": "pub mod tax;\npub mod bill;\npub mod money;\n",
    "src/tax.rs": "pub fn rate() -> i32 {\n    OLD\n}\n",
    "src/money.rs": "pub struct Money;\n",
    "tests/near.rs": "#[test]\nfn a() { shop::tax::rate(); }\n",
    "tests/apart.rs": "#[test]\nfn a() {}\n",
}
SWIFT_TEST = "class %s: XCTestCase {\n  func testIt() { %s }\n}\n"
SWIFT = {
    "Sources/Tax.swift": "func rate() -> Int {\n  return OLD\n}\n",
    "Sources/Money.swift": "struct Money {}\n",
    "Tests/nearTests.swift": SWIFT_TEST % ("N", "rate()"),
    "Tests/apartTests.swift": SWIFT_TEST % ("A", ""),
}
CPP = {
    "tax.h": "int rate();\nstruct Money {};\n",
    "tax.cc": '#include "tax.h"\nint rate() {\n  return OLD;\n}\n',
    "near_test.cc": '#include "tax.h"\nTEST(N, A) { rate(); }\n',
    "apart_test.cc": "TEST(A, A) {}\n",
}

RATE = "from shop.tax import rate\n"
TEST = "def test_it(): ...\n"
DJANGO = {"test_it.py": f"import django.test\n{TEST}"}
AUTOUSE = f"import pytest\n{RATE}@pytest.fixture(autouse=True)\ndef %s():\n    rate()\n"
BILL = "import { rate } from './tax'\nexport const bill = () => rate()\n"
USES = "import { %s as it } from '%s'\ntest('is', () => it())\n"
GO_IT = 'package it\nimport %s"shop.test/shop/%s"\nfunc TestIt(t *testing.T) { %s }\n'
JAVA_IT = "package org.springframework.shop;\n%s\nclass I { @Test void a() { %s; } }\n"
KOTLIN_IT = "package shop\nclass I {\n  @Test fun a() { %s }\n}\n"
SPEC = "describe 'it' do\n  it('is') { %s }\nend\n"
CALLS = "import conf\ndef test_it():\n    conf.rate()\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": f"{RATE}rate()"}]})
ALIAS = '{"compilerOptions": {"paths": {"@app/utils": ["./%s"]}}}'
IDLE = "export const bill = () => 1\n"
ENTRY = "import { rate } from '../../src/tax'\nrate()\nexport * from './index'\n"
UI = NODE | {"package.json": '{"workspaces": ["p/*"]}', "p/ui/index.js": IDLE, "p/ui/web.js": ENTRY}

WAYS = {
    "a star import that replaces a name": PYTHON
    | {"conf.py": "def rate(): ...\nif X:\n    from shop.tax import *\n", "test_it.py": CALLS},
    "a star import that replaces a library's name": PYTHON
    | {
        "conf.py": "from math import floor as rate\nfrom shop.tax import *\ndef go(): rate()\n",
        "test_it.py": CALLS.replace("rate", "go"),
    },
    "a Python stub of a module that re-exports": PYTHON
    | {"conf.pyi": "def rate() -> int: ...\n", "conf.py": RATE, "test_it.py": CALLS},
    "a declaration file of a barrel": NODE
    | {
        "src/b.d.ts": "export function rate(): number\n",
        "src/b.js": "export * from './tax'\n",
        "it.test.ts": USES % ("rate", "./src/b"),
    },
    "a notebook that pytest runs": PYTHON
    | {"pytest.ini": "[pytest]\naddopts = --nbmake\n", "guide.ipynb": NOTEBOOK},
    "a notebook whose name is computed": PYTHON
    | {"nb/a.ipynb": NOTEBOOK, "shop/web.py": RATE, "test_it.py": "run(f'nb/{NAME}.ipynb')\n"},
    "a template engine that imports": PYTHON
    | {"shop/web.py": RATE, "host.py": "import mako.lookup\n", "test_it.py": "import host\n"},
    "a barrel behind an alias that looks like another file": NODE
    | {
        "tsconfig.json": ALIAS % "p/ui/web.ts",
        "other/utils.ts": "",
        "p/ui/index.ts": IDLE,
        "p/ui/web.ts": ENTRY,
        "it.test.ts": USES % ("bill", "@app/utils"),
    },
    "a component beside a folder of its name": NODE
    | {
        "src/A.vue": f"<script>{BILL}</script>",
        "src/A/index.ts": IDLE,
        "it.test.ts": USES % ("bill", "./src/A"),
    },
    "a plug-in that registers components": NODE
    | {"app.ts": "import C from 'unplugin-vue-components/vite' // all\n"}
    | {"package.json": '{"dependencies": {"unplugin-vue-components": "1"}}'}
    | {"it.test.ts": "import './app'\n"},
    "a package that is built": UI
    | {"p/ui/package.json": '{"name": "ui", "main": "dist/index.js"}'}
    | {"p/ui/src/index.ts": IDLE, "it.test.ts": USES % ("bill", "ui")},
    "a package's entry for a platform": UI
    | {"p/ui/package.json": '{"name": "ui", "main": "index.js", "browser": "web.js"}'}
    | {"it.test.ts": USES % ("bill", "ui")},
    "a folder's main file": UI
    | {"p/ui/package.json": '{"main": "web.js"}', "it.test.ts": USES % ("bill", "./p/ui")},
    "a subpath import for a platform": NODE
    | {
        "package.json": '{"imports": {"#a/b": {"browser": "./src/web.ts", "default": "./b.ts"}}}',
        "b.ts": IDLE,
        "src/web.ts": BILL,
        "it.test.ts": USES % ("bill", "#a/b"),
    },
    "a Ruby script with no extension": RUBY
    | {"bin/go": "#!/usr/bin/env ruby\nTax::rate\n", "spec/it_spec.rb": SPEC % "load 'bin/go'"},
    "a PHP script with no extension": PHP
    | {"bin/go": "#!/usr/bin/env php\n<?php\nrate();\n"}
    | {"tests/ItTest.php": PHP_TEST % ("It", "require 'bin/go'")},
    "an alias of a component that has a namesake": NODE
    | {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/ui.vue": f"<script>{BILL}bill()\nexport {{ x }} from './x/ui'</script>",
        "src/x/ui.ts": "export const x = 1\n",
        "it.test.ts": USES % ("x", "@/ui"),
    },
    "a module that hides a standard one": PYTHON
    | {"src/calendar.py": f"{RATE}def go(): rate()\n"}
    | {"test_it.py": "import calendar\ncalendar.go()\n"},
    "class_alias": PHP
    | {
        "src/A.php": "<?php\nclass A {\n  static function go() { rate(); }\n}\n"
        "class_alias(A::class, 'Old');\n",
        "tests/ItTest.php": PHP_TEST % ("It", "Old::go()"),
    },
    "one of two extension methods": CSHARP
    | {
        "Shop/A.cs": "using Shop;\n"
        "static class A { public static int Go(this IFar a) => Tax.Rate(); }",
        "Shop/B.cs": "static class B { public static int Go(this object a) => 0; }",
        "Shop.Tests/It.cs": "class I { [Fact] void T() { new Far().Go(); } }\n",
    },
    "a Rake task": RUBY | {"spec/it_spec.rb": SPEC % "Rake.application.load_rakefile"},
    "ERB in any file": RUBY | {"spec/it_spec.rb": SPEC % "ERB.new(File.read(NAME)).result"},
    "a PHP template": PHP
    | {"views/a.php": "<p><?= rate() ?></p>"}
    | {"tests/ItTest.php": PHP_TEST % ("It", "$views->render('a')")},
    "a decorator that is removed": PYTHON
    | {
        "shop/tax.py": "from web import app\n<<@app.get('/')\n|>>def rate(): ...\n",
        "web.py": "app = App()\nimport shop.tax\n",
        "test_it.py": "from web import app\ndef test_it():\n    app.call('/')\n",
    },
    "a new default argument": PYTHON
    | {"shop/tax.py": "def rate(n=<<1|load()>>): ...\n", "test_it.py": "import shop.tax\n"},
    "a call that a variable no longer makes": PYTHON
    | {
        "shop/tax.py": "X = <<setup()|None>>\ndef rate():\n    return X\n",
        "test_it.py": "import shop.tax\n",
    },
    "a statement that moves past a variable": PYTHON
    | {
        "shop/tax.py": "<<setup()\n|>>X = load()\n<<|setup()\n>>def rate():\n    return OLD\n",
        "test_it.py": "import shop.tax\n",
    },
    "a project's own decorator with a standard name": PYTHON
    | {
        "bill.py": f"{RATE}def cache(f):\n    rate()\n@cache\ndef a(): ...\ndef b():\n    a()\n",
        "test_it.py": "import bill\n",
    },
    "a fixture with a test's name": PYTHON
    | {"it/conftest.py": AUTOUSE % "test_env", "it/test_it.py": TEST},
    "a fixture that conftest imports": PYTHON
    | {
        "shop/env.py": AUTOUSE % "env",
        "it/conftest.py": "from shop.env import env\n",
        "it/test_it.py": TEST,
    },
    "tests that are imported": PYTHON | {"test_it.py": "from near_test import *\n"},
    "a test class that is imported": PYTHON
    | {
        "test_a.py": f"{RATE}class TestA:\n    def test_a(self):\n        rate()\n",
        "test_it.py": "from test_a import TestA\n",
    },
    "a module with a test's name": PYTHON
    | {"shop/tax.py": "def rate(): ...\n", "shop/ab_test.py": "def go():\n    OLD\n"}
    | {"near_test.py": "from shop.ab_test import go\ngo()\n"}
    | DJANGO,
    "a model with a test's name": PYTHON
    | {"shop/tax.py": "class TestKit:\n    def tested(self): ...\ndef rate():\n    OLD\n"}
    | DJANGO,
    "one of two modules that have the name": PYTHON
    | {
        "fast.py": "def rate(): ...\n",
        "pick.py": f"try:\n    from fast import rate\nexcept ImportError:\n    {RATE}",
        "test_it.py": "from pick import rate\ndef test_it():\n    rate()\n",
    },
    "globals() after an import": PYTHON
    | {
        "host.py": f"{RATE}def run(n):\n    globals()[n]()\n",
        "test_it.py": "from host import run\ndef test_it():\n    run(NAME)\n",
    },
    "a package's attribute": PYTHON
    | {
        "shop/__init__.py": "from . import tax\n",
        "test_it.py": "import shop\ndef test_it():\n    getattr(shop.tax, NAME)()\n",
    },
    "a browser in a helper": PYTHON
    | {
        "shop/testing.py": "import selenium\ndef visit(): ...\n",
        "shop/web.py": RATE,
        "test_it.py": "from shop.testing import visit\ndef test_it():\n    visit()\n",
    },
    "the project's own client": PYTHON
    | {
        "sdk.py": "import requests\ndef get():\n    requests.get('http://localhost:80/')\n",
        "shop/web.py": RATE,
        "test_it.py": "import sdk\ndef test_it():\n    sdk.get()\n",
    },
    "system() by its bare name": PYTHON | {"test_it.py": "from os import system\nsystem(RUN)\n"},
    "a name that a library is handed": PYTHON
    | {"shop/web.py": RATE, "host.py": "far(f'shop.{NAME}')\n", "test_it.py": "import host\n"},
    "import_module as a value": PYTHON | {"test_it.py": "load = importlib.import_module\n"},
    "a plug-in's fixture after a mock": PYTHON
    | {"test_it.py": "@patch('os.getcwd')\ndef test_it(getcwd, client): ...\n"},
    "a plug-in's fixture that another folder overrides": PYTHON
    | {"a/conftest.py": "@fixture\ndef client(): ...\n", "test_it.py": "def test_it(client): ..."},
    "a plug-in's fixture in a mark": PYTHON
    | {"test_it.py": f"@pytest.mark.usefixtures('live_server')\n{TEST}"},
    "a vendored module": PYTHON
    | {
        "third_party/glue.py": f"{RATE}def go():\n    rate()\n",
        "shop/web.py": RATE,
        "host.py": "import glue\n",
        "test_it.py": "import host\n",
    },
    "a module in a hidden folder": PYTHON
    | {
        ".gitignore": ".made/\n",
        ".made/glue.py": f"{RATE}def go():\n    rate()\n",
        "shop/web.py": RATE,
        "host.py": "sys.path.append('.made')\nimport glue\n",
        "test_it.py": "import host\n",
    },
    "a class with an unknown base": PYTHON
    | {"tests/models.py": f"{RATE}class M(base()):\n    def test_it(self):\n        rate()\n"},
    "a doctest that tox runs": PYTHON
    | {
        "tox.ini": "[testenv]\ncommands = pytest --doctest-modules\n",
        "guide.py": f'"""\n>>> {RATE}>>> rate()\n"""\n',
    },
    "an alias that shadows a dependency": NODE
    | {
        "vite.config.ts": "export default { resolve: { alias: { money: at('src') } } }\n",
        "src/bill.ts": "import { rate } from 'money/tax'\nexport const bill = () => rate()\n",
        "src/main.ts": "import './tax'\nimport './bill'\n",
        "it.test.ts": USES % ("bill", "./src/bill"),
    },
    "an alias that tsconfig resolves elsewhere": NODE
    | {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}',
        "lib/tax.ts": "export function rate() {}\n",
        "it.test.ts": "import { rate } from '@/tax'\nit('is', () => rate())\n",
    },
    "a platform's own file": NODE
    | {
        "src/bill.ts": "export const bill = () => 1\n",
        "src/bill.ios.ts": BILL,
        "it.test.ts": USES % ("bill", "./src/bill"),
    },
    "a folder with the name of one of Node's modules": NODE
    | {"domain/bill.ts": BILL, "it.test.ts": USES % ("bill", "domain/bill")},
    "createRequire": NODE | {"it.test.ts": "const load = createRequire(URL)\nload(NAME)\n"},
    "importActual": NODE | {"it.test.ts": "(await vi.importActual('./src/tax.js'))[NAME]()\n"},
    "a comment in an import": NODE
    | {"it.test.ts": "import { /* a */ rate as it } from 'tax'\ntest('is', () => it())\n"},
    "a member of what require returns": NODE
    | {"it.test.js": "const it = require('./src/tax')[NAME]\ntest('is', () => it.call())\n"},
    "text in JSX that looks like a comment": NODE
    | {
        "src/A.tsx": "import { rate } from './tax'\n"
        "export const A = () => <p>src/* is\n{rate.call()}\n</p>\n",
        "it.test.ts": USES % ("A", "./src/A"),
    },
    "a test of helpers": NODE | {"test-utils.test.ts": USES % ("rate", "./src/tax")},
    "a test of setup": NODE | {"db.setup.test.ts": USES % ("rate", "./src/tax")},
    "a test that a helper declares": NODE
    | {"test/it.ts": "import { rate } from '../src/tax'\ntester.run('rate', rate)\n"},
    "a blank import": GO
    | {
        "a/a.go": 'package a\nimport "shop.test/shop/tax"\nfunc init() { tax.Rate() }\n',
        "it/it_test.go": GO_IT % ("_ ", "a", ""),
    },
    "a constant that iota renumbers": GO
    | {
        "tax/tax.go": "package tax\nconst (\n\tA = iota\n<<|\tN\n>>\tB\n)\nfunc Rate() { OLD }\n",
        "it/it_test.go": GO_IT % ("", "tax", "use(tax.B)"),
    },
    "a constant whose type is implied": GO
    | {
        "tax/kind.go": "package tax\ntype K int\nconst (\n\tA K = iota\n\tB\n)\n"
        "func (k K) String() string { Rate() }\n",
        "it/it_test.go": GO_IT % ("", "tax", "print(tax.B)"),
    },
    "a package that has yet to be generated": GO
    | {
        "a/a.go": 'package a\nimport "shop.test/shop/made"\nfunc Go() { made.Go() }\n',
        "it/it_test.go": GO_IT % ("", "a", "a.Go()"),
    },
    "a library that shares the project's prefix": JAVA
    | {"src/test/java/ItTest.java": JAVA_IT % ("import org.springframework.test.MockMvc;", "")},
    "an annotation that is named in full": JAVA
    | {"src/test/java/ItTest.java": JAVA_IT % ("@io.quarkus.test.junit.QuarkusTest", "")},
    "a base class in a module of helpers": JAVA
    | {
        "kit/src/main/java/Base.java": "import io.micronaut.test.Any;\nclass Base {}\n",
        "src/test/java/ItTest.java": "class I extends Base { @Test void a() {} }\n",
    },
    "a package named resources": JAVA
    | {"src/test/java/resources/ItTest.java": JAVA_IT % ("", "Tax.rate()")},
    "a test annotation of the project's own": JAVA
    | {"src/test/java/ItTest.java": "class ItTest { @Slow void a() { Tax.rate(); } }\n"},
    "one of two classes that have the name": JAVA
    | {
        "src/free/java/Tax.java": JAVA["src/main/java/Tax.java"].replace("OLD", "0"),
        "src/test/java/Tax.java": JAVA["src/main/java/Tax.java"].replace("OLD", "0"),
        "src/test/java/ItTest.java": JAVA_IT % ("", "Tax.rate()"),
    },
    "a class that a build makes": JAVA
    | {"src/test/java/ItTest.java": JAVA_IT % ("", "new TaxImpl()")},
    "a string template": KOTLIN
    | {
        "src/main/Bill.kt": "package shop\nval BILL = rate()\n",
        "src/test/ItTest.kt": KOTLIN_IT % 'print("it is $BILL")',
    },
    "a Kotlin property, from Java": KOTLIN
    | {
        "src/main/Bill.kt": "package shop\nval bill = rate()\n",
        "src/test/ItTest.java": "package shop;\nclass I { @Test void a() { BillKt.getBill(); } }",
    },
    "a list of annotations": KOTLIN
    | {"src/test/It.kt": 'package shop\nclass I {\n  @[Test JsName("a")] fun a() { rate() }\n}\n'},
    "expect and actual": KOTLIN
    | {
        "src/commonMain/Bill.kt": "package shop\nexpect fun bill(): Int\n",
        "src/jvmMain/Bill.kt": "package shop\nactual fun bill(): Int = rate()\n",
        "src/commonTest/ItTest.kt": KOTLIN_IT % "bill()",
    },
    "a partial class": CSHARP
    | {
        "Shop/A.cs": "namespace Shop;\npublic partial class Bill { }\n",
        "Shop/B.cs": "namespace Shop;\npartial class Bill { int Sum => Tax.Rate(); }\n",
        "Shop.Tests/It.cs": "using Shop;\nclass I { [Fact] void A() { Dump(new Bill()); } }\n",
    },
    "an extension method as a value": CSHARP
    | {
        "Shop/A.cs": "namespace Shop;\nstatic class A {\n"
        "  public static int Net(this int n) => Tax.Rate();\n}\n",
        "Shop.Tests/It.cs": "using Shop;\nclass I { [Fact] void B() { Run(n.Net); } }\n",
    },
    "a global using": CSHARP
    | {
        "Shop.Tests/GlobalUsings.cs": "global using Microsoft.Playwright.NUnit;\n",
        "Shop.Tests/It.cs": "class I : PageTest { [Test] void A() { } }\n",
    },
    "a method that Ruby's String is given": RUBY
    | {
        "lib/ext.rb": "class String\n  def net\n    Tax.rate\n  end\nend\n",
        "spec/it_spec.rb": SPEC % "['a'].map(&:net)",
    },
    "a heredoc": RUBY
    | {
        "lib/bill.rb": "def bill\n  <<~TEXT\n    #{Tax.rate}\n  TEXT\nend\n",
        "spec/it_spec.rb": SPEC % "bill",
    },
    "backticks": RUBY | {"spec/it_spec.rb": SPEC % "expect(`bin/shop`)"},
    "a folder named support": RUBY | {"spec/lib/support/it_spec.rb": SPEC % "Tax.rate"},
    "a function's name that is computed": PHP
    | {"tests/ItTest.php": PHP_TEST % ("It", "$f = 'ra' . $rest; $f()")},
    "define": PHP
    | {"src/a.php": "<?php\ndefine('X', rate());\n", "tests/ItTest.php": PHP_TEST % ("It", "X")},
    "a function that a macro writes": RUST
    | {
        "src/bill.rs": "make!(bill, crate::tax::rate);\n",
        "tests/it.rs": "#[test]\nfn a() { shop::bill(); }\n",
    },
    "a conversion to a standard type": RUST
    | {
        "src/bill.rs": "use crate::money::Money;\nimpl From<Money> for i32 {\n"
        "    fn from(m: Money) -> i32 { crate::tax::rate() }\n}\n",
        "tests/it.rs": "#[test]\nfn a() { let n: i32 = shop::money::Money.into(); }\n",
    },
    "one of two platforms": RUST
    | {
        "src/bill.rs": "#[cfg(windows)]\npub use crate::money::rate;\n"
        "#[cfg(unix)]\npub use crate::tax::rate;\n",
        "src/money.rs": "pub fn rate() {}\n",
        "tests/it.rs": "#[test]\nfn a() { shop::bill::rate(); }\n",
    },
    "a Swift operator": SWIFT
    | {
        "Sources/Sum.swift": "func + (a: Money, b: Money) -> Int { rate() }\n",
        "Tests/ItTests.swift": SWIFT_TEST % ("I", "Money() + Money()"),
    },
    "a property that Swift's String is given": SWIFT
    | {
        "Sources/Net.swift": "extension String {\n  var net: Int { rate() }\n}\n",
        "Tests/ItTests.swift": SWIFT_TEST % ("I", '"a".net'),
    },
    "a folder named Sources": SWIFT | {"Tests/Sources/ItTests.swift": SWIFT_TEST % ("I", "rate()")},
    "a C++ operator": CPP
    | {
        "sum.cc": '#include "tax.h"\nint operator+(Money a, Money b) { return rate(); }\n',
        "it_test.cc": '#include "tax.h"\nTEST(I, A) { Money a; a + a; }\n',
    },
    "a function that a library finds by its argument": CPP
    | {
        "json.cc": "void to_json(json& j, const Money& m) { rate(); }\n",
        "it_test.cc": '#include "tax.h"\nTEST(I, A) { json j = Money(); }\n',
    },
    "one of two definitions": CPP
    | {"posix/tax.cc": CPP["tax.cc"], "tax.cc": CPP["tax.cc"].replace("OLD", "0")}
    | {"it_test.cc": '#include "tax.h"\nTEST(I, A) { rate(); }\n'},
    "an enumerator that is renumbered": CPP
    | {
        "kind.h": "enum Kind {\n  A1,\n<<|  N1,\n>>  B1,\n};\n",
        "it_test.cc": '#include "kind.h"\nTEST(I, A) { use(B1); }\n',
    },
    "a pasted name": CPP
    | {
        "run.cc": "int on_tax() { return rate(); }\n#define ON(x) on_##x()\n"
        "int run() { return ON(tax); }\n",
        "it_test.cc": "TEST(I, A) { run(); }\n",
    },
    "a test of utilities": CPP | {"tests/test_utils.cc": "TEST(I, A) { rate(); }\n"},
}

PLUGIN = {"shop/plugin.py": f"{RATE}def pytest_configure():\n    rate()\n"}
FOR_ALL = {
    "an extension method in a Razor view": CSHARP
    | {
        "Shop/E.cs": "namespace Shop;\n"
        "static class E {\n  public static int M(this int n) => Tax.Rate();\n}",
        "Shop/A.razor": "<p>@(1.M())</p>",
    },
    "a Drupal hook": PHP | {"a.install": "<?php\nfunction a_install() { rate(); }\n"},
    "Poetry's plug-in": PYTHON
    | PLUGIN
    | {"pyproject.toml": '[tool.poetry.plugins.pytest11]\nshop = "shop.plugin"\n'},
    "setup.py's plug-in": PYTHON
    | PLUGIN
    | {"setup.py": "setup(entry_points={'pytest11': ['shop = shop.plugin']})\n"},
    "Bun's preload": NODE
    | {"bunfig.toml": '[test]\npreload = ["./src/bill.ts"]\n', "src/bill.ts": f"{BILL}bill()\n"},
    "a preload of any runner": NODE
    | {
        "package.json": '{"scripts": {"test": "vitest --config qa/unit.ts"}}',
        "qa/unit.ts": "export default { test: { setupFiles: ['./src/bill.ts'] } }\n",
        "src/bill.ts": f"{BILL}bill()\n",
    },
    "a script that has no exports": NODE | {"src/tax.ts": "function rate() {\n  return OLD\n}\n"},
    "a method of Ruby's Object": RUBY
    | {"lib/a.rb": "class Object\n  def method_missing(n)\n    Tax.rate\n  end\nend\n"},
    "Composer's files": PHP
    | {"composer.json": '{"autoload": {"files": ["src/a.php"]}}', "src/a.php": "<?php\nrate();\n"},
    "TestNG's suite": JAVA
    | {"src/test/java/Env.java": "class Env { @BeforeSuite void a() { Tax.rate(); } }\n"},
    "a module initialiser": CSHARP
    | {"Shop/A.cs": "class Env { [ModuleInitializer] static void A() { Shop.Tax.Rate(); } }\n"},
    "a derive macro": RUST
    | {"src/bill.rs": "#[proc_macro_derive(Bill)]\npub fn derive() { crate::tax::rate(); }\n"},
    "GoogleTest's main": CPP
    | {"tests/main.cc": "int main() { rate(); return RUN_ALL_TESTS(); }\n"},
    "an operator on a library's type": KOTLIN
    | {"src/main/Sum.kt": "package shop\noperator fun String.minus(n: Int) = rate()\n"},
}


def change(project, files):
    def version(side):
        edits = {path: text.replace("OLD", "<<1|2>>") for path, text in files.items()}
        return {p: re.sub(r"(?s)<<([^<|]*)\|(.*?)>>", side, text) for p, text in edits.items()}

    project.write(version(r"\1")).commit().write(version(r"\2"))
    return [test.file for test in project.graph.affected().tests]


@pytest.mark.parametrize("way", WAYS)
def test_a_change_reaches_a_test_through(project, way):
    files = WAYS[way]
    selected = change(project, files)
    assert {list(files)[-1], *(path for path in files if "near" in path)} <= set(selected)
    assert not any("apart" in path for path in selected)


@pytest.mark.parametrize("way", FOR_ALL)
def test_a_change_reaches_every_test_through(project, way):
    assert any("apart" in path for path in change(project, FOR_ALL[way]))


@posix_only
def test_a_go_package_is_reached_through_a_link(project):
    os.symlink("tax", project.root / "alias")
    user = 'package a\nimport "shop.test/shop/alias"\nfunc Go() { tax.Rate() }\n'
    files = GO | {"a/a.go": user, "it/it_test.go": GO_IT % ("", "a", "a.Go()")}
    assert change(project, files) == ["tax/near_test.go", "it/it_test.go"]


@pytest.mark.parametrize(
    "reader",
    [
        {"a.py": "read('%s.md' % name)"},
        {"a.js": "files.filter((name) => /\\.md$/.test(name))"},
        {"a.go": "package a\n//go:embed docs\nvar docs embed.FS\n"},
        {"a.swift": 'let a = url(forResource: name, withExtension: "md")'},
        {"a.py": "read('prompts.yaml')", "prompts.yaml": "system: docs/a.md\n"},
        {"A.vue": "<script>import a from './docs/a.md'</script>"},
    ],
)
def test_a_document_that_code_may_read_is_data(project, reader):
    assert "apart/test_apart.py" in change(project, PYTHON | reader | {"docs/a.md": "OLD"})


def test_comments_in_an_enum_do_not_slow_the_search_for_imports():
    members = "".join(f"  A{n}, // one of the colours\n" for n in range(100))
    text = f"export enum Color {{\n{members}}}\nimport a from 'a'\n"
    assert [each.name for each in imports_in("a.ts", text)] == ["a"]


def test_a_constants_value_and_composers_helpers_reach_only_their_users(project):
    files = PYTHON | PHP | {"composer.json": '{"autoload": {"files": ["src/tax.php"]}}'}
    files |= {"shop/tax.py": "N = OLD\ndef rate():\n    N\n", "test_load.py": "import shop.tax\n"}
    assert sorted(change(project, files)) == ["near_test.py", "tests/nearTest.php"]


@posix_only
def test_a_new_mode_is_a_change(project):
    project.write(PYTHON | {"run.sh": "true\n"}).commit()
    (project.root / "run.sh").chmod(0o755)
    assert [each.file for each in project.graph.affected().changed] == ["run.sh"]


def test_a_barrel_behind_an_alias_is_no_gap(project):
    files = {"lib/utils/index.ts": "export * from './bill'\n", "lib/utils/bill.ts": IDLE}
    files |= {"tsconfig.json": ALIAS % "lib/utils", "it.test.ts": USES % ("bill", "@app/utils")}
    assert change(project, NODE | files) == ["near.test.ts"]
