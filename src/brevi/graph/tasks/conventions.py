"""How each language's test runners tell tests from other code. A language is one more row."""

from __future__ import annotations

import re
from fnmatch import translate
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Final, NamedTuple

from brevi.graph.languages import language_of

if TYPE_CHECKING:
    from brevi.graph.queries.index import Node


class Conventions(NamedTuple):
    """Files and names are globs with spaces between. One with a `/` is for a path's end."""

    files: str
    """The files that a runner collects tests from."""
    uncollected: str = ""
    """Those among `files` that it passes over."""
    support: str = ""
    """Other files that serve only tests, wherever they are."""
    tests: str = ""
    """The names of test functions."""
    hooks: str = ""
    """The names of functions that a runner calls around the tests."""
    test_mark: str = ""
    """A regular expression for what makes a function a test, whatever its name."""
    hook_mark: str = ""
    block_mark: str = ""
    """The same for a line that shows a file's tests to be blocks, which are no functions."""
    shared: str = ""
    """The files that a runner loads for every test in and below their folder."""
    build: str = ""
    """The source files that say how the others are built."""
    implicit: str = ""
    """The names of methods that run on an instance with no written call."""
    remark: str = r"//(?!go:).*|/\*[\s\S]*?\*/"
    """A regular expression for a comment that means nothing to the compiler."""
    is_packaged: bool = False
    """Whether the files of a folder see each other with no import."""
    needs_import: bool = False
    """Whether a file can name nothing outside its package unless it imports it."""
    runs_on_import: bool = True
    """Whether an import alone runs the file, so that an unused one still counts."""
    has_inline_tests: bool = False
    """Whether any source file may hold marked tests, beside the code that they test."""


CONVENTIONS: Final = {
    "python": Conventions(
        files="test_*.py *_test.py tests.py *_tests.py tests_*.py",
        support="conftest.py",
        tests="test*",
        hooks="setUp* tearDown* asyncSetUp asyncTearDown setup teardown setup_* teardown_*"
        " pytest_* pytestmark load_tests",
        hook_mark=r"\bautouse\s*=\s*(?!\s|False)",
        shared="conftest.py",
        build="setup.py",
        implicit="__*__",
        remark=r"#.*",
        needs_import=True,
    ),
    "typescript": Conventions(
        files="*.test.* *.spec.* *.test-d.* *.e2e-spec.* *.cy.* *_test.* *-test.* test-*.* test.*"
        " __tests__/* test/*.js test/*.mjs test/*.cjs",
        uncollected="*.d.ts test-util* test-helper* test-setup* fixtures/* __fixtures__/*",
        support="setupTests.* *.setup.* setup-vitest.* test-util* test-helper* test-setup*",
        shared="*.config.* setupTests.* *.setup.* setup-vitest.* test-setup.* .mocharc.*",
        implicit="[[]* then toJSON toString valueOf",
        needs_import=True,
    ),
    "c": Conventions(
        files="test.c tests.c test[-_]*.c *[-_]test.c *[-_]tests.c *_unittest.c check_*.c"
        " Test[A-Z]*.c *Test.c test/*.c tests/*.c",
        uncollected="fixtures/* testdata/* unity.c *[-_]helper.c *[-_]helpers.c",
        tests="test test_* test[A-Z]* *_test main",
        hooks="setUp tearDown suiteSetUp suiteTearDown",
        test_mark=r"^(static )?(\w*TEST\w*|Test)\(",
        runs_on_import=False,
    ),
    "ruby": Conventions(
        files="*_spec.rb *_test.rb test/test_*.rb test/*/test_*.rb test/spec_*.rb",
        uncollected="test_helper.rb spec_helper.rb fixtures/*",
        support="spec/*.rb features/*.rb",
        tests="test_*",
        hooks="setup teardown before_setup after_setup before_teardown after_teardown",
        shared="spec_helper.rb rails_helper.rb test_helper.rb",
        build="*.gemspec",
        implicit="initialize* method_missing respond_to_missing[?] to_* each hash eql[?] inspect"
        " coerce == <=>",
        remark=r"#(?!\{| *frozen_string_literal).*",
    ),
    "cpp": Conventions(
        files="test.c?* tests.c?* test[-_]*.c?* *[-_.]test.c?* *[-_.]tests.c?* *[-_]unittest.c?*"
        " *Test.c?* *Tests.c?* Test[A-Z]*.c?* tst_*.c?* test/*.c?* tests/*.c?*",
        uncollected="fixtures/* testdata/* gtest/* googletest/* *[-_]helper.* *[-_]helpers.*"
        " test[-_]util* test[-_]main.*",
        support="testutil.* test[-_]util* test[-_]helper*",
        tests="test_* test[A-Z]* main",
        hooks="SetUp* TearDown* setUp tearDown",
        test_mark=r"^(\w*TEST\w*|SCENARIO\w*)\s*\(",
        block_mark=r"\b(Q(VERIFY2?|COMPARE)|CPPUNIT_TEST)\(",
        implicit="~* operator* begin end",
        runs_on_import=False,
    ),
    "csharp": Conventions(
        files="Test[A-Z]*.cs *Test.cs *Tests.cs *Tests.*.cs *Facts.cs *Spec.cs *Specs.cs"
        " *Tester.cs *Fixture.cs *Should.cs *Tests/*.cs *.Test/*.cs",
        support="*.Testing/*",
        hooks="Dispose DisposeAsync InitializeAsync",
        test_mark=r"[\[,]\s*(\w+\.)*(\w*(Fact|Theory|TestMethod)|Test(Case(Source)?)?)\s*[\](,]",
        hook_mark=r"[\[,]\s*(\w+\.)*\w*(SetUp|TearDown|Initialize|Cleanup)\s*[\](,]",
        build="AssemblyInfo.cs *Usings.cs",
        implicit="Add CompareTo Deconstruct Dispose DisposeAsync Equals GetAwaiter GetEnumerator"
        " GetHashCode ToString this operator*",
        is_packaged=True,
        runs_on_import=False,
    ),
    "go": Conventions(
        files="*_test.go",
        uncollected="testdata/*",
        tests="Test Test[!a-z]* Benchmark Benchmark[!a-z]* Example Example[!a-z]* Fuzz Fuzz[!a-z]*",
        hooks="init TestMain Setup* TearDown* BeforeTest AfterTest",
        is_packaged=True,
        needs_import=True,
    ),
    "rust": Conventions(
        files="tests/*.rs tests.rs",
        uncollected="tests/*/mod.rs",
        support="benches/* test_util*.rs testutil*.rs test_helpers.rs test_helpers/*",
        test_mark=r"#\[(\w+::)*(\w*test|test_case|test_matrix|quickcheck)\b",
        build="build.rs",
        runs_on_import=False,
        has_inline_tests=True,
    ),
    "kotlin": Conventions(
        files="Test[A-Z]*.kt *Test.kt *Tests.kt *TestCase.kt *IT.kt *Spec.kt *Test[JN]??.kt",
        uncollected="src/main/* src/*Main/* common/src/* jvm/src/*",
        tests="test*",
        hooks="setUp tearDown",
        test_mark=r"@(\w+\.)*(Test|(Parameterized|Repeated)Test|Test(Factory|Template)|Theory)\b",
        hook_mark=r"@(\w+[.:])*((Before|After)\w*|Parameters|DataProvider|(Class)?Rule)\b",
        block_mark=r":\s*(\w+Spec|Spek)\s*\(",
        build="*.gradle.kts buildSrc/* build-logic/*",
        implicit="close compareTo component[0-9] contains equals getValue hashCode hasNext invoke"
        " iterator next provideDelegate set setValue toString",
        is_packaged=True,
        runs_on_import=False,
    ),
    "php": Conventions(
        files="*Test.php *Cest.php",
        support="*TestCase.php Pest.php",
        tests="test*",
        hooks="setUp* tearDown* assertPreConditions assertPostConditions _before _after",
        test_mark=r"#\[[^\]]*\bTest\b|@test\b",
        hook_mark=r"#\[[^\]]*\b(Before|After)(Class)?\b|@(before|after)(Class)?\b",
        block_mark=r"^(it|test|describe|arch)\(",
        shared="Pest.php tests/bootstrap.php",
        implicit="__* count current getIterator jsonSerialize key next offset* rewind valid",
        remark=r"//.*|#(?!\[).*|/\*[\s\S]*?\*/",
        runs_on_import=False,
    ),
    "swift": Conventions(
        files="*Tests.swift *Test.swift *TestCase.swift *Spec.swift",
        uncollected="Sources/*",
        support="Tests/* *Tests/*",
        tests="test* spec",
        hooks="setUp* tearDown* invokeTest",
        test_mark=r"@Test\b",
        build="Package.swift Package@*.swift",
        implicit="deinit subscript callAsFunction hash encode description makeIterator next == <",
        is_packaged=True,
        runs_on_import=False,
    ),
    "java": Conventions(
        files="Test[A-Z]*.java *Test.java *Tests.java *TestCase.java *IT.java",
        uncollected="src/main/*",
        tests="test*",
        hooks="setUp tearDown",
        test_mark=r"@(\w+\.)*(Test|(Parameterized|Repeated)Test|Test(Factory|Template)|Theory)\b",
        hook_mark=r"@(\w+\.)*((Before|After)\w*|Parameters|DataProvider|(Class)?Rule)\b",
        implicit="close compareTo equals finalize hashCode iterator toString"
        " readObject readResolve writeObject writeReplace",
        is_packaged=True,
        needs_import=True,
        runs_on_import=False,
    ),
}

_SUPPORT_FOLDERS: Final = (
    "test/* tests/* __tests__/* __mocks__/* __fixtures__/* __snapshots__/* fixtures/* testdata/*"
    " testFixtures/* src/*Test/* t/unit/* t/integration/* t/smoke/* runtime-tests/* e2e/*"
)


def conventions_of(path: str) -> Conventions:
    return CONVENTIONS.get(language_of(path) or "", Conventions(files=""))


def is_test_file(path: str) -> bool:
    """Whether a runner collects tests from the file, by its path alone."""
    row = conventions_of(path)
    return matches(row.files, path) and not matches(row.uncollected, path)


@lru_cache(maxsize=1 << 14)
def is_test_code(path: str) -> bool:
    """Whether the file holds tests, or helpers or data for them."""
    if is_test_file(path) or matches(conventions_of(path).support, path):
        return True
    return matches(_SUPPORT_FOLDERS, path) and not matches("src/main/*", path)


def may_hold_tests(path: str) -> bool:
    return is_test_code(path) or conventions_of(path).has_inline_tests


def is_test(node: Node, heading: str = "") -> bool:
    """Whether a runner calls the function as a test.

    `heading` is its source down to its name, where an annotation may say so. A test that is an
    anonymous callback, as in JavaScript, is not a symbol.
    """
    if node.kind not in ("function", "method") or not may_hold_tests(node.path):
        return False
    row = conventions_of(node.path)
    if _is_marked(row.test_mark, heading + node.signature):
        return True
    return matches(row.tests, node.name) and not matches(row.hooks, node.name)


def is_hook(node: Node, heading: str = "") -> bool:
    """Whether a runner calls the function for each test around it, unasked."""
    row = conventions_of(node.path)
    return matches(row.hooks, node.name) or _is_marked(row.hook_mark, heading)


def matches(globs: str, path: str) -> bool:
    by_name, by_path = _compiled(globs)
    return bool(by_name.match(path.rpartition("/")[2]) or by_path.match("/" + path))


def _is_marked(mark: str, heading: str) -> bool:
    return bool(mark and re.search(mark, heading))


@cache
def _compiled(globs: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    names = [translate(glob) for glob in globs.split() if "/" not in glob]
    paths = [translate("*/" + glob) for glob in globs.split() if "/" in glob]
    return re.compile("|".join(names) or "(?!)"), re.compile("|".join(paths) or "(?!)")
