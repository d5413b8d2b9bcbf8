"""`brevi affected` in the usual layouts of a .NET solution and of a crate."""

import pytest

CSHARP = {
    "Color": ("public enum Color { Red }", "[Theory, InlineData(Color.Red)] void A(int c) { }"),
    "Order": ("public class Order { }", '[Test] void A() { Json.Read<Order>(""); }'),
    "Tax": ("public class Tax { public const int Rate = 1; }", "[Fact] int A() => Tax.Rate;"),
}


@pytest.mark.parametrize("name", CSHARP)
def test_a_type_is_reached_through_the_using_of_its_namespace(project, name):
    for each, (source, test) in CSHARP.items():
        project.write(
            {
                f"Shop/{each}.cs": f"namespace Shop;\n{source}\n",
                f"Shop.Tests/{each}Tests.cs": f"using Shop;\nclass {each}Tests {{ {test} }}\n",
            }
        )
    selected = project.brevi("affected", f"Shop/{name}.cs").out.split()
    assert selected == [f"Shop.Tests/{name}Tests.cs"]


def test_a_module_that_only_serves_integration_tests_is_not_one_of_them(project):
    project.write(
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/lib.rs": "pub fn tax() {}\n",
            "tests/common/mod.rs": "pub fn prepare() { shop::tax() }\n",
            "tests/more/mod.rs": "#[test]\nfn again() { shop::tax() }\n",
            "tests/tax.rs": "mod common;\nmod more;\n#[test]\nfn once() { common::prepare() }\n",
        }
    )
    selected = project.brevi("affected", "src/lib.rs").out.split()
    assert sorted(selected) == ["tests/more/mod.rs", "tests/tax.rs"]
