"""In a typed language, a method that no library can call does not affect its whole class."""

import pytest

JAVA_TEST = "class %sTest {\n  @Test void it() {\n    %s;\n  }\n}\n"
CSHARP_TEST = "class %sTests {\n  [Fact] void It() {\n    %s;\n  }\n}\n"
RUST_TEST = "// %s\nuse shop::Tax;\n#[test]\nfn it() {\n    %s;\n}\n"
METHODS = {
    "java": (
        "src/main/java/Tax.java",
        "class Tax {\n  %s int rate() {\n    return OLD;\n  }\n  static void fee() {}\n}\n",
        ("src/test/java/%sTest.java", JAVA_TEST, "Tax."),
    ),
    "csharp": (
        "Shop/Tax.cs",
        "class Tax {\n  %s void rate() {\n    OLD();\n  }\n  public static void fee() {}\n}\n",
        ("Shop.Tests/%sTests.cs", CSHARP_TEST, "Tax."),
    ),
    "rust": (
        "src/lib.rs",
        "pub struct Tax;\nimpl Tax {\n  %s fn rate() {\n    OLD\n  }\n  pub fn fee() {}\n}\n",
        ("tests/%s.rs", RUST_TEST, "Tax::"),
    ),
}


@pytest.mark.parametrize(
    ("language", "modifiers", "other_use", "selected"),
    [
        ("java", "static", "Tax.fee()", 1),
        ("java", "static", "checkAll(Tax.class)", 2),
        ("java", "@Bean static", "Tax.fee()", 2),
        ("java", "public", "Tax.fee()", 2),
        ("csharp", "public static", "Tax.fee()", 1),
        ("csharp", "public static", "CheckAll(typeof(Tax))", 2),
        ("csharp", "[OnLoad] public static", "Tax.fee()", 2),
        ("rust", "pub", "Tax::fee()", 1),
    ],
)
def test_a_method_that_no_library_calls_reaches_only_what_names_it(
    project, language, modifiers, other_use, selected
):
    path, source, (test_path, test, receiver) = METHODS[language]
    uses = {"Rate": f"{receiver}rate()", "Other": other_use}
    project.write({test_path % name: test % (name, use) for name, use in uses.items()})
    project.write({"Cargo.toml": '[package]\nname = "shop"\n', path: source % modifiers}).commit()
    project.write({path: (source % modifiers).replace("OLD", "NEW")})
    files = [each.file for each in project.graph.affected().tests]
    assert files == [test_path % name for name in uses][:selected]
