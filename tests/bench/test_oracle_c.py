import shutil

import pytest

from brevi.bench.graph.oracles import ask

pytestmark = pytest.mark.skipif(
    not (shutil.which("llvm-config-19") and shutil.which("clang-19")), reason="needs libclang"
)


def verdicts(language, root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return {
        (site.file, site.line, site.name): (site.status, *[(t.file, t.line) for t in site.targets])
        for site in ask(language, root)
    }


def test_c_calls_end_at_definitions_and_macros_add_none(tmp_path):
    main = """#include <stdlib.h>
#include <lib.h>
int main(void) {
    TWICE(one());
    also();
    abs(1);
    hook();
    unheard();
}
"""
    header = "int one(void);\n#define TWICE(x) (x + one())\n#define also one\nint (*hook)();\n"
    files = {"include/lib.h": header, "lib.c": "\nint one(void) { return 1; }\n", "main.c": main}
    assert verdicts("c", tmp_path / "project", files) == {
        ("main.c", 4, "one"): ("internal", ("lib.c", 2)),
        ("main.c", 5, "also"): ("internal", ("lib.c", 2)),
        ("main.c", 6, "abs"): ("external",),
        ("main.c", 7, "hook"): ("indirect", ("include/lib.h", 4)),
        ("main.c", 8, "unheard"): ("unknown",),
    }


def test_an_instantiated_member_is_its_pattern(tmp_path):
    source = """template <class T> struct Box {
    Box(int) {}
    void open() {}
    void peek(T item) { item.look(); }
};
void use() {
    Box<int>(1)
        .open();
}
"""
    assert verdicts("cpp", tmp_path / "project", {"a.cc": source}) == {
        ("a.cc", 4, "look"): ("unknown",),
        ("a.cc", 7, "Box"): ("internal", ("a.cc", 2)),
        ("a.cc", 8, "open"): ("internal", ("a.cc", 3)),
    }


def test_an_included_fragment_is_the_projects_own(tmp_path):
    files = {
        "a.cc": 'void one();\n#include "a.inl"\nvoid one() { two(); }\n',
        "a.inl": "inline void two() { one(); }\n",
        "loose.inl": "void three() { one(); }\n",
    }
    assert verdicts("cpp", tmp_path / "project", files) == {
        ("a.cc", 3, "two"): ("internal", ("a.inl", 1)),
        ("a.inl", 1, "one"): ("internal", ("a.cc", 3)),
    }
