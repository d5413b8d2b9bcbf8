"""A name from an import that looks like the project's and is not found is unsettled."""

import pytest

# Each has a file that declares `Hit`, a user of MODULE, a missing module and a library.
PROJECTS = {
    "go": (
        {"go.mod": "module a.test/m\n", "k/k.go": "package k\nfunc Hit() {}\n"},
        ("u.go", 'package u\nimport gen "MODULE"\nfunc f() { gen.Hit() }\n'),
        ("a.test/m/gen", "b.test/gen"),
    ),
    "go, unnamed": (
        {"go.mod": "module a.test/m\n", "k/k.go": "package k\nfunc Hit() {}\n"},
        ("u.go", 'package u\nimport "MODULE"\nfunc f() { gen.Hit() }\n'),
        ("a.test/m/gen", "b.test/gen"),
    ),
    "python": (
        {"shop/__init__.py": "def Hit(): ...\n"},
        ("u.py", "import MODULE as gen\n\ngen.Hit()\n"),
        ("shop.gen", "requests"),
    ),
    "typescript": (
        {"k.ts": "export function Hit() {}\n"},
        ("u.ts", 'import * as gen from "MODULE"\n\ngen.Hit()\n'),
        ("@/gen", "lodash"),
    ),
    "java": (
        {"K.java": "package shop; class K { void Hit() {} }\n"},
        ("U.java", "package app;\nimport MODULE.Made;\nclass U { void f(Made m) { m.Hit(); } }\n"),
        ("shop.gen", "org.gen"),
    ),
    "java, static": (
        {"K.java": "package shop; class K { void Hit() {} }\n"},
        (
            "U.java",
            "package app;\nimport static MODULE.Made.Hit;\nclass U {{ Hit(); }}\n",
        ),
        ("shop.gen", "org.gen"),
    ),
    "java, wildcard": (
        {"K.java": "package shop; class K { void Hit() {} }\n"},
        ("U.java", "package app;\nimport MODULE.*;\nclass U { void f(Made m) { m.Hit(); } }\n"),
        ("shop.gen", "org.gen"),
    ),
    "kotlin": (
        {"K.kt": "package shop\nfun Hit() {}\n"},
        ("U.kt", "package app\nimport MODULE.Hit\nfun f() { Hit() }\n"),
        ("shop.gen", "org.gen"),
    ),
    "csharp": (
        {"K.cs": "namespace Shop; class K { void Hit() {} }\n"},
        ("U.cs", "using MODULE;\n\nclass U { void F(Made m) { m.Hit(); } }\n"),
        ("Shop.Gen", "Dapper"),
    ),
    "rust": (
        {"src/lib.rs": "pub fn Hit() {}\nfn f() {\n  made::Hit(); }\n"},
        ("Cargo.toml", '[package]\nname="a"\nedition="2021"\n[dependencies]\nmade=MODULE\n'),
        ('{path="made"}', '"1"'),
    ),
    "php": (
        {"K.php": "<?php namespace Shop; class K { function Hit() {} }\n"},
        ("U.php", "<?php\nuse MODULE\\Made;\nfunction f(Made $m) { $m->Hit(); }\n"),
        ("Shop\\Gen", "Monolog"),
    ),
    "ruby": (
        {"k.rb": "class K\n  def self.Hit; end\nend\n"},
        ("u.rb", "MODULE\n\nMade.Hit()\n"),
        ('require_relative "made"', 'require "made"'),
    ),
    "cpp": (
        {"k.hpp": "struct K { void Hit() {} };\n"},
        ("u.cpp", "#include MODULE\n\nvoid f(Made m) { m.Hit(); }\n"),
        ('"made.hpp"', "<made.hpp>"),
    ),
}


@pytest.mark.parametrize("language", PROJECTS)
def test_a_missing_module_is_unsettled_and_a_library_is_not(project, language):
    files, (path, text), (missing, library) = PROJECTS[language]
    project.write(files)
    for module, is_unsettled in [(missing, True), (library, False)]:
        found = project.write({path: text.replace("MODULE", module)}).graph.refs("Hit")
        assert (3 in [each.line for each in found.unsettled]) == is_unsettled, module
        assert project.rows() == project.cold_rows()
