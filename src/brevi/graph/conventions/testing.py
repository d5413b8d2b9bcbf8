"""How each language's test runners tell tests from other code."""

from __future__ import annotations

from functools import lru_cache
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches
from brevi.graph.languages import language_of


class Testing(NamedTuple):
    """One language's row. A `*_mark` is a regular expression; the other strings are globs."""

    files: str = ""
    """The files that a runner collects tests from by default."""
    uncollected: str = ""
    """The files that are tests only if both their own name and their content say so."""
    support: str = ""
    """Other files that serve only tests, wherever they are."""
    shared: str = ""
    """The files that a runner loads for every test in and below their folder."""
    unparsed: str = ""
    """Test files that can call this language, in a language that Brevi does not parse."""
    tests: str = ""
    """The names of test functions."""
    hooks: str = ""
    """The names of functions that a runner calls around the tests."""
    test_mark: str = ""
    """The annotation that makes a function a test. With one, a file's name alone proves nothing."""
    hook_mark: str = ""
    class_mark: str = ""
    """The signature of a class whose methods a runner collects, in any file."""
    addressable_mark: str = ""
    """The signature of what a runner collects, if it fails when it is asked for anything else."""
    block_mark: str = ""
    """A line that declares a test which is a block and not a function, in any file."""
    script_mark: str = ""
    """What makes a test of a file in a test folder that nothing imports."""
    inline_mark: str = ""
    """What shows that a source file holds tests beside the code that they test."""
    doctest_mark: str = ""
    """An example in a comment that the runner runs by default."""
    fixture_mark: str = ""
    """The decorator of a function that tests ask for by name. A group gives it another name."""
    known_fixtures: str = ""
    """The parameters that the runner itself fills, without running the project's code."""


_JUNIT_TEST: Final = (
    r"@(\[[^]]*?\b)?(\w+\.)*((?!Before|After)\w*Test|Test(Factory|Template)|Theory|Property)\b"
)
_JUNIT_HOOK: Final = r"@(\w+[.:])*((Before|After)\w*|Parameters|DataProvider|(Class)?Rule)\b"
_JUNIT_SUITE: Final = r"^[ \t]*@(Suite|RunWith|Cucumber\w*|AnalyzeClasses)\b"
_JVM_UNPARSED: Final = (
    "*Spec.groovy *Test.groovy *Tests.groovy *Spec.scala *Suite.scala *Test.scala *_test.clj"
)

_TESTING: Final = {
    "python": Testing(
        files="test_*.py *_test.py tests.py *_tests.py tests_*.py",
        uncollected="*.pyi",
        support="conftest.py",
        shared="conftest.py sitecustomize.py",
        tests="test*",
        hooks="setUp* tearDown* asyncSetUp asyncTearDown setup teardown teardown_*"
        " setup_module setup_class setup_method setup_function setup_package"
        " pytest_* pytestmark load_tests",
        hook_mark=r"\bautouse\s*=\s*(?!\s|False)",
        class_mark=r"^class Test|\(.*Test",
        addressable_mark=r"(async )?def test|class Test",
        script_mark=r"^[ \t]*(async )?def (test|runTest)",
        fixture_mark=r"""@(?:\w+\.)*fixture\b(?:[\s\S]*?\bname\s*=\s*["'](\w+))?""",
        known_fixtures="cache capfd* caplog capsys* monkeypatch pytestconfig record_*"
        " recwarn request subtests tmp_path* tmpdir* benchmark *mocker snapshot freezer faker",
    ),
    "typescript": Testing(
        files="*.test.* *.spec.* *.test-d.* *.e2e-spec.* *.cy.* *_test.* *-test.* test-*.* test.*"
        " __tests__/* test/*.js test/*.mjs test/*.cjs spec/*[sS]pec.*",
        uncollected="*.d.ts test-util* test-helper* test-setup* fixtures/* __fixtures__/*",
        support="setupTests.* *.setup.* setup-vitest.* test-util* test-helper* test-setup* spec/*"
        " cypress/*",
        shared="vite.config.* vitest*.config.* vitest.workspace.* jest*.config.* babel.config.*"
        " playwright*.config.* cypress.config.* ava.config.* karma*.conf.* wdio*.conf.* .mocharc.*"
        " setupTests.* *.setup.* setup-vitest.* test-setup.* __mocks__/* cypress/support/*"
        " spec/helpers/*",
        unparsed="*.test.coffee *[._-]spec.coffee test/*.coffee *-test.gjs *-test.gts",
        block_mark=r"^[ \t]*(await )?(\w+\.)?(f?it|test|f?describe|suite|specify|Scenario)(\.\w+)*"
        r"""(\(\s*["'`]|\.(each|for|runIf|skipIf)\b)|^(it|test|describe)\(|\bDeno\.test\b""",
        script_mark=r"\b(assert|expect)\w*[.(<]|\bt\.(equal|ok|same|is|plan)\("
        r"""|^(?!vi\.|jest\.|require|import|console\.)[\w.]+\(\s*["'`](?!/)""",
        inline_mark=r"\bimport\.meta\.vitest\b",
    ),
    "go": Testing(
        files="*_test.go",
        uncollected="testdata/*",
        tests="Test Test[!a-z]* Benchmark Benchmark[!a-z]* Example Example[!a-z]* Fuzz Fuzz[!a-z]*",
        hooks="init TestMain Setup* TearDown* BeforeTest AfterTest",
    ),
    "java": Testing(
        files="Test[A-Z]*.java *Test.java *Tests.java *TestCase.java *IT.java",
        uncollected="src/main/* *[tT]est/resources/*",
        unparsed=_JVM_UNPARSED,
        tests="test*",
        hooks="setUp tearDown",
        test_mark=_JUNIT_TEST,
        hook_mark=_JUNIT_HOOK,
        class_mark=r" extends \w*Test",
        block_mark=rf"{_JUNIT_SUITE}|^@Test\b",
    ),
    "kotlin": Testing(
        files="Test[A-Z]*.kt *Test.kt *Tests.kt *TestCase.kt *IT.kt *Spec.kt *Test[JN]??.kt",
        uncollected="src/main/* src/*Main/* common/src/* jvm/src/* *[tT]est/resources/*",
        unparsed=_JVM_UNPARSED,
        tests="test*",
        hooks="setUp tearDown",
        test_mark=_JUNIT_TEST,
        hook_mark=_JUNIT_HOOK,
        block_mark=rf"{_JUNIT_SUITE}|:\s*((Fun|String|Should|Describe|Behavior|Word|Free|Feature"
        r"|Expect|Annotation)Spec|Spek)\s*\(",
    ),
    "csharp": Testing(
        files="Test[A-Z]*.cs *Test.cs *Tests.cs *Tests.*.cs *Facts.cs *Spec.cs *Specs.cs"
        " *Tester.cs *Fixture.cs *Should.cs *Tests/*.cs *.Test/*.cs",
        support="*.Testing/*",
        shared="*Usings.cs",
        unparsed="*Tests.fs *Tests.vb *Test.razor *Tests.razor",
        hooks="Dispose DisposeAsync InitializeAsync",
        test_mark=r"[\[,]\s*(\w+\.)*(\w*(Fact|Theory|TestMethod)|Test(Case(Source)?)?)\s*[\](,]",
        hook_mark=r"[\[,]\s*(\w+\.)*\w*(SetUp|TearDown|Initialize|Cleanup)\s*[\](,]",
    ),
    "rust": Testing(
        files="tests/*.rs tests.rs",
        uncollected="tests/*/mod.rs",
        support="benches/* test_util*.rs testutil*.rs test_helpers.rs test_helpers/*",
        test_mark=r"#\[(\w+::)*(\w*test|test_case|test_matrix|quickcheck)\b",
        inline_mark=r"#\[(\w+::)*(\w*test|test_case|test_matrix|quickcheck)\b",
        doctest_mark=r"^[ \t]*//[/!] ?```(rust|no_run|should_panic|compile_fail|edition\d+|,)*\n"
        r"(?s:.{0,5000}?)//[/!] ?```\n",
    ),
    "c": Testing(
        files="test.c tests.c test[-_]*.c *[-_]test.c *[-_]tests.c *_unittest.c check_*.c"
        " Test[A-Z]*.c *Test.c test/*.c tests/*.c",
        uncollected="fixtures/* testdata/* unity.c *[-_]helper.c *[-_]helpers.c *.h",
        tests="test test_* test[A-Z]* *_test main",
        hooks="setUp tearDown suiteSetUp suiteTearDown",
        test_mark=r"^(static )?(\w*TEST\w*|Test)\(",
    ),
    "cpp": Testing(
        files="test.c?* tests.c?* test[-_]*.c?* *[-_.]test.c?* *[-_.]tests.c?* *[-_]unittest.c?*"
        " *Test.c?* *Tests.c?* Test[A-Z]*.c?* tst_*.c?* test/*.c?* tests/*.c?*",
        uncollected="fixtures/* testdata/* gtest/* googletest/* *[-_]helper.* *[-_]helpers.*"
        " test[-_]util* test[-_]main.*",
        support="testutil.* test[-_]util* test[-_]helper*",
        tests="test_* test[A-Z]* main",
        hooks="SetUp* TearDown* setUp tearDown",
        test_mark=r"^(\w*TEST\w*|SCENARIO\w*)\s*\(",
        block_mark=r"\b(Q(VERIFY2?|COMPARE)|CPPUNIT_TEST)\(",
    ),
    "ruby": Testing(
        files="*_spec.rb *_test.rb test/test_*.rb test/*/test_*.rb test/spec_*.rb",
        uncollected="test_helper.rb spec_helper.rb rails_helper.rb fixtures/* support/*",
        support="spec/*.rb features/*.rb",
        shared="spec_helper.rb rails_helper.rb test_helper.rb spec/support/* test/support/*",
        tests="test_*",
        hooks="setup teardown before_setup after_setup before_teardown after_teardown",
        class_mark=r"< .*Test",
        block_mark=r"^(RSpec\.)?(describe|feature)[ (]",
        script_mark=r"""^[ \t]*(it|test|should) ["']""",
    ),
    "php": Testing(
        files="*Test.php *Cest.php",
        support="*TestCase.php Pest.php",
        shared="Pest.php tests/bootstrap.php",
        unparsed="*.phpt",
        tests="test*",
        hooks="setUp* tearDown* assertPreConditions assertPostConditions _before _after",
        test_mark=r"#\[[^\]]*\bTest\b|@test\b",
        hook_mark=r"#\[[^\]]*\b(Before|After)(Class)?\b|@(before|after)(Class)?\b",
        class_mark=r" extends [\w\\]*Test",
        block_mark=r"^(it|test|describe|arch)\(|^class \w+Cest\b| extends ObjectBehavior\b",
    ),
    "swift": Testing(
        files="*Tests.swift *Test.swift *TestCase.swift *Spec.swift",
        uncollected="Sources/*",
        support="Tests/* *Tests/*",
        unparsed="*Tests.m *Tests.mm",
        tests="test* spec",
        hooks="setUp* tearDown* invokeTest",
        test_mark=r"@Test\b",
        class_mark=r":\s*(XCTestCase|QuickSpec)\b",
    ),
}

_UNPARSED: Final = " ".join(row.unparsed for row in _TESTING.values())

NAMED_AS_TESTS: Final = "*Test.* *Tests.* *IT.* *Spec.*"
"""Such a file holds tests if no other names it, whatever its annotations."""

READS_FEATURES: Final = r"""\.feature["']|pytest_bdd"""
"""A test that has this runs the project's Gherkin files itself."""

PROGRAM_TESTS: Final = "*.bats *.robot *.feature"
"""Test files that drive a program, which may be in any language."""

_SUPPORT_FOLDERS: Final = (
    "test/* tests/* __tests__/* __mocks__/* __fixtures__/* __snapshots__/* fixtures/* testdata/*"
    " testFixtures/* src/*Test/* t/unit/* t/integration/* t/smoke/* runtime-tests/* e2e/*"
)


@lru_cache(maxsize=1 << 16)
def testing_of(path: str) -> Testing:
    return _TESTING.get(language_of(path) or "", Testing())


def is_test_file(path: str) -> bool:
    """Whether a runner collects tests from the file by default, judging by its path alone."""
    row = testing_of(path)
    return matches(row.files, path) and not matches(row.uncollected, path)


@lru_cache(maxsize=1 << 16)
def is_test_code(path: str) -> bool:
    """Whether the path is that of a test, or of a helper or data for tests."""
    return is_test_file(path) or matches(testing_of(path).support, path) or in_test_folder(path)


def in_test_folder(path: str) -> bool:
    return matches(_SUPPORT_FOLDERS, path) and not matches("src/main/*", path)


def language_tested_by(path: str) -> str | None:
    """Return the language that a test file calls, if Brevi does not parse the file's own."""
    if not matches(_UNPARSED, path):
        return None
    return next(name for name, row in _TESTING.items() if matches(row.unparsed, path))
