"""An edit reaches its test by each language's own ways, also where no call is written.

A way is a project in which `1` is edited to `2` in the first file. The last file is the test that
the edit can break, and the language's bystander must not be selected with it.
"""

import pytest

CARGO = {"Cargo.toml": '[package]\nname = "shop"\n'}
PACKAGE = {
    "Package.swift": 'let package = Package(name: "Shop", targets: [.target(name: "Shop"),'
    ' .testTarget(name: "ShopTests", dependencies: ["Shop"])])\n'
}
XCTEST = "import XCTest\n@testable import Shop\n"

BYSTANDERS = {
    "cs": {"Shop.Tests/OtherTests.cs": "namespace Shop.Tests;\nclass O { [Fact] void A() { } }\n"},
    "kt": {"src/test/kotlin/OtherTest.kt": "package shop\nclass O { @Test fun a() {} }\n"},
    "rs": {"tests/other.rs": "#[test]\nfn a() {}\n", **CARGO},
    "rb": {"spec/other_spec.rb": "describe 'other' do\n  it('is') { 3 }\nend\n"},
    "php": {"tests/OtherTest.php": "<?php\nclass OtherTest { function testA() {} }\n"},
    "c": {"tests/test_other.c": "void test_a(void) {}\n"},
    "cc": {"tests/other_test.cc": "TEST(Other, A) {}\n"},
    "swift": {
        "Tests/ShopTests/OtherTests.swift": f"{XCTEST}class O {{ func testA() {{}} }}\n",
        **PACKAGE,
    },
}

WAYS = {
    "a constant of an enclosing namespace": {
        "Shop/Tax.cs": "namespace Shop;\nclass Tax {\n  public const int Rate = 1;\n}\n",
        "Shop.Tests/TaxTests.cs": "namespace Shop.Tests;\nclass T { [Fact] int A() => Tax.Rate; }",
    },
    "an extension whose call the graph takes for a library's": {
        "Shop/Tax.cs": "namespace Shop;\npublic static class Tax {\n"
        "  public static int Rate<T>(this T item) where T : System.IComparable => 1;\n}\n",
        "Shop.Tests/TaxTests.cs": "using Shop;\nclass T { [Fact] int A() => (3, 4).Rate(); }",
    },
    "a constant under a global using": {
        "Shop/Tax.cs": "namespace Shop;\nclass Tax {\n  public const int Rate = 1;\n}\n",
        "Shop.Tests/Usings.cs": "global using Shop;\n",
        "Shop.Tests/Unit/TaxTests.cs": "class T { [Fact] int A() => Tax.Rate; }",
    },
    "a test that a C# class inherits": {
        "Shop/Tax.cs": "class Tax {\n  public int Rate() => 1;\n}\n",
        "Shop.Tests/Rules.cs": "abstract class Rules { [Fact] int A() => new Tax().Rate(); }",
        "Shop.Tests/VatTests.cs": "namespace Shop.Tests;\nclass VatTests : Rules { }",
    },
    "a test class's constructor": {
        "Shop/Tax.cs": "class Tax {\n  public static int Rate() => 1;\n}\n",
        "Shop.Tests/TaxTests.cs": "class T {\n  T() { Tax.Rate(); }\n  [Fact] void A() { }\n}",
    },
    "a class fixture": {
        "Shop/Tax.cs": "class Tax {\n  public static int Rate() => 1;\n}\n",
        "Shop.Tests/Db.cs": "class Db {\n  public Db() { Tax.Rate(); }\n}",
        "Shop.Tests/TaxTests.cs": "class T : IClassFixture<Db> {\n  [Fact] void A() { }\n}",
    },
    "a method of an interface from outside": {
        "Shop/Job.cs": "class Job : BackgroundService {\n  public int Start() => 1;\n}\n",
        "Shop.Tests/JobTests.cs": "class T { [Fact] void A() { Host.Run(new Job()); } }",
    },
    "a type argument that a container builds": {
        "Shop/Tax.cs": "class Tax {\n  public Tax() { var rate = 1; }\n}\n",
        "Shop.Tests/TaxTests.cs": "class T { [Fact] void A() { Box.Resolve<Tax>(); } }",
    },
    "a constant of the package in another folder": {
        "src/main/kotlin/Tax.kt": "package shop\n\nconst val RATE = 1\n",
        "src/test/kotlin/TaxTest.kt": "package shop\nclass T { @Test fun a() { RATE } }\n",
    },
    "a Java constant in Kotlin": {
        "src/main/java/Tax.java": "package shop;\nclass Tax {\n  static int RATE = 1;\n}\n",
        "src/test/kotlin/TaxTest.kt": "package shop\nclass T { @Test fun a() { Tax.RATE } }\n",
    },
    "a test that a Kotlin class inherits": {
        "src/main/kotlin/Tax.kt": "fun rate() = 1\n",
        "src/test/kotlin/Rules.kt": "abstract class Rules { @Test fun a() { rate() } }\n",
        "src/test/kotlin/VatTest.kt": "class VatTest : Rules()\n",
    },
    "a spec's lambda": {
        "src/main/kotlin/Tax.kt": "fun rate() = 1\n",
        "src/test/kotlin/TaxSpec.kt": 'class TaxSpec : FunSpec({\n  test("a") { rate() }\n})\n',
    },
    "an operator": {
        "src/main/kotlin/Tax.kt": "class Tax {\n  operator fun plus(n: Int) = 1\n}\n",
        "src/test/kotlin/TaxTest.kt": "class T { @Test fun a() { Tax() + 3 } }\n",
    },
    "a constant of the crate": {
        "src/lib.rs": "pub const RATE: u8 = 1;\n",
        "tests/tax.rs": "#[test]\nfn a() { shop::RATE; }\n",
    },
    "a macro": {
        "src/lib.rs": "#[macro_export]\nmacro_rules! rate {\n  () => { 1 };\n}\n",
        "tests/tax.rs": "#[test]\nfn a() { shop::rate!(); }\n",
    },
    "a standard trait": {
        "src/lib.rs": "pub struct Tax;\nimpl Drop for Tax {\n  fn drop(&mut self) { 1; }\n}\n",
        "tests/tax.rs": "use shop::Tax;\n#[test]\nfn a() { let tax = Tax; }\n",
    },
    "a standard trait in another module": {
        "src/show/mod.rs": "impl std::fmt::Display for crate::Tax {\n  fn fmt(&self) { 1; }\n}\n",
        "src/lib.rs": "mod show;\npub struct Tax {}\npub fn tax() -> Tax { Tax {} }\n",
        "tests/tax.rs": "#[test]\nfn a() { shop::tax().to_string(); }\n",
    },
    "the crate's program": {
        "src/main.rs": "fn rate() -> u8 { 1 }\nfn main() { rate(); }\n",
        "tests/common/mod.rs": 'pub fn shop() { Command::new(env!("CARGO_BIN_EXE_shop")); }\n',
        "tests/cli.rs": "mod common;\n#[test]\nfn a() { common::shop(); }\n",
    },
    "an autoloaded constant": {
        "app/tax.rb": "class Tax\n  RATE = 1\nend\n",
        "spec/tax_spec.rb": "describe 'tax' do\n  it('is') { Tax::RATE }\nend\n",
    },
    "a spec's subject": {
        "app/tax.rb": "class Tax\n  def rate\n    1\n  end\nend\n",
        "spec/tax_spec.rb": "describe Tax do\n  it { should have_attributes(rate: 3) }\nend\n",
    },
    "a callback named by a symbol": {
        "app/tax.rb": "class Tax < Record\n  before_save :round\n  def round\n    1\n  end\nend\n",
        "spec/tax_spec.rb": "describe 'tax' do\n  it('is') { Tax.create }\nend\n",
    },
    "a setting in a class's body": {
        "app/tax.rb": "class Tax < Record\n  validates :rate, minimum: 1\nend\n",
        "spec/tax_spec.rb": "describe 'tax' do\n  it('is') { Tax.create }\nend\n",
    },
    "a constant of the same namespace": {
        "src/Tax.php": "<?php\nnamespace Shop;\nclass Tax {\n  const RATE = 1;\n}\n",
        "tests/TaxTest.php": "<?php\nnamespace Shop;\nclass T { function testA() { Tax::RATE; } }",
    },
    "a data provider": {
        "src/tax.php": "<?php\nfunction rate() { return 1; }\n",
        "tests/TaxTest.php": "<?php\nclass T {\n  static function rates() { rate(); }\n"
        "  #[DataProvider('rates')]\n  function testA() {}\n}",
    },
    "a test in a trait": {
        "src/tax.php": "<?php\nfunction rate() { return 1; }\n",
        "tests/Rules.php": "<?php\ntrait Rules { function testA() { rate(); } }",
        "tests/VatTest.php": "<?php\nclass VatTest { use Rules; }",
    },
    "a Pest closure": {
        "src/tax.php": "<?php\nfunction rate() { return 1; }\n",
        "tests/TaxTest.php": "<?php\nit('is', function () { rate(); });",
    },
    "a header's macro": {
        "tax.h": "#define RATE 1\nint rate(void);\n",
        "tax.c": '#include "tax.h"\nint rate(void) { return RATE; }\n',
        "tests/test_tax.c": "int rate(void);\nvoid test_b(void) { rate(); }\n",
    },
    "a variable that a header declares": {
        "tax.c": '#include "tax.h"\nint rate = 1;\n',
        "tax.h": "extern int rate;\n",
        "tests/test_tax.c": '#include "../tax.h"\nint test_b(void) { return rate; }\n',
    },
    "a table of functions": {
        "tax.c": "static int rate(void) { return 1; }\nstatic int (*table[])(void) = { rate };\n"
        "int run(void) { return table[0](); }\n",
        "tests/test_tax.c": "int run(void);\nvoid test_b(void) { run(); }\n",
    },
    "a slot of a Qt test": {
        "tax.hpp": "inline int rate() { return 1; }\n",
        "tests/tst_tax.cc": '#include "../tax.hpp"\nclass Tax : public QObject {\n  Q_OBJECT\n'
        "private slots:\n  void rounds() { QCOMPARE(rate(), 3); }\n};\nQTEST_MAIN(Tax)\n",
    },
    "a method that CppUnit lists": {
        "tax.hpp": "inline int rate() { return 1; }\n",
        "tests/TaxTest.cc": '#include "../tax.hpp"\nclass Tax : public CppUnit::TestFixture {\n'
        "  CPPUNIT_TEST(rounds);\n  void rounds() { rate(); }\n};\n",
    },
    "a C macro in C++": {
        "tax.h": "#define RATE 1\n",
        "tests/tax_test.cc": '#include "../tax.h"\nTEST(Tax, A) { EXPECT_EQ(RATE, 3); }\n',
    },
    "a destructor defined out of line": {
        "src/tax.cc": '#include "tax.hpp"\nnamespace shop {\nTax::~Tax() { int rate = 1; }\n}\n',
        "include/tax.hpp": "namespace shop {\nstruct Tax { ~Tax(); };\n}\n",
        "tests/tax_test.cc": '#include "tax.hpp"\nTEST(Tax, A) { shop::Tax tax; }\n',
    },
    "a free operator": {
        "tax.hpp": "struct Tax {};\ninline int operator+(Tax a, Tax b) {\n  return 1;\n}\n",
        "tests/tax_test.cc": '#include "../tax.hpp"\nTEST(Tax, A) { Tax a; a + a; }\n',
    },
    "a fixture's SetUp in a header": {
        "tax.hpp": "inline int rate() { return 1; }\n",
        "tests/base.hpp": '#include "../tax.hpp"\nstruct Base { void SetUp() { rate(); } };\n',
        "tests/tax_test.cc": '#include "base.hpp"\nTEST_F(Base, A) {}\n',
    },
    "a constant of the module": {
        "Sources/Shop/Tax.swift": "enum Tax {\n  static let rate = 1\n}\n",
        "Tests/ShopTests/TaxTests.swift": f"{XCTEST}class T {{ func testA() {{ Tax.rate }} }}\n",
    },
    "a constant in another folder of the module": {
        "Sources/Shop/Law/Tax.swift": "let rate = 1\n",
        "Sources/Shop/Cart.swift": "func total() -> Int { rate }\n",
        "Tests/ShopTests/TaxTests.swift": f"{XCTEST}class T {{ func testA() {{ total() }} }}\n",
    },
    "a conformance in an extension": {
        "Sources/Shop/More/Equal.swift": "extension Tax: Equatable {\n"
        "  static func == (a: Tax, b: Tax) -> Bool { 1 > 3 }\n}\n",
        "Sources/Shop/Tax.swift": "struct Tax {}\n",
        "Tests/ShopTests/TaxTests.swift": f"{XCTEST}class T {{ func testA() {{ eq(Tax()) }} }}\n",
    },
    "a test that a Swift class inherits": {
        "Sources/Shop/Tax.swift": "func rate() -> Int { 1 }\n",
        "Tests/ShopTests/Rules.swift": f"{XCTEST}class Rules {{ func testA() {{ rate() }} }}\n",
        "Tests/ShopTests/VatTests.swift": f"{XCTEST}class VatTests: Rules {{}}\n",
    },
}


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_reaches_a_test_through(project, way):
    files = WAYS[way]
    edited, *_, test = files
    bystander = BYSTANDERS[test.rpartition(".")[2]]
    project.write(files | bystander).commit()
    answer = project.write({edited: files[edited].replace("1", "2")}).graph.affected()
    selected = {each.file for each in answer.tests}
    assert test in selected
    assert selected.isdisjoint(bystander)
    assert bool(answer.doubts) == (way == "the crate's program")


def test_a_name_in_a_comment_is_no_use(project):
    test = "#[test]\nfn a() {{ {} }}\n".format
    project.write(
        {
            "src/lib.rs": "pub mod fast;\npub fn other() {}\n",
            "src/fast.rs": "pub type HashMap = u8;\n",
            "tests/own.rs": "use shop::fast::HashMap;\n" + test("let a: HashMap;"),
            "tests/std.rs": "use std::collections::HashMap;\n" + test(""),
            "tests/prose.rs": "/// Unlike shop::fast::HashMap.\n" + test(""),
            **CARGO,
        }
    )
    assert [each.file for each in project.graph.affected(["src/fast.rs"]).tests] == ["tests/own.rs"]


def test_importing_a_swift_module_does_not_use_each_of_its_files(project):
    files = WAYS["a constant of the module"]
    source, test = files
    project.write(files | BYSTANDERS["swift"])
    assert [each.file for each in project.graph.affected([source]).tests] == [test]


@pytest.mark.parametrize(
    ("script", "extension"),
    [
        ("build.gradle.kts", "kt"),
        ("Package.swift", "swift"),
        ("build.rs", "rs"),
        ("a.gemspec", "rb"),
    ],
)
def test_a_build_script_is_configuration_though_it_is_source(project, script, extension):
    project.write(BYSTANDERS[extension] | {script: "\n"})
    answer = project.graph.affected([script])
    assert [each.file for each in answer.tests] == [next(iter(BYSTANDERS[extension]))]
    assert "it configures the build" in answer.doubts[0].reason


@pytest.mark.parametrize(
    ("deleted", "own_test", "other_test"),
    [
        ("Tax.java", "ATest.java", "BTest.kt"),
        ("Tax.kt", "BTest.kt", "ATest.java"),
        ("tax.h", "test_a.c", "b_test.cc"),
    ],
)
def test_a_doubt_covers_the_languages_that_call_each_other(project, deleted, own_test, other_test):
    tests = {
        "ATest.java": "class ATest { @Test void a() {} }",
        "BTest.kt": "class BTest { @Test fun b() {} }",
        "test_a.c": "void test_a(void) {}",
        "b_test.cc": "TEST(B, B) {}",
    }
    project.write(tests | {deleted: "\n"}).commit()
    (project.root / deleted).unlink()
    # Java may load a C library.
    expected = set(tests) if deleted == "tax.h" else {own_test, other_test}
    assert {each.file for each in project.graph.affected().tests} == expected
