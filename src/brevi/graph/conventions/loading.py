"""How code comes to run in each language when no call shows it.

`affected` reads this table. An entry that matches too much costs a few more tests, and one that
is missing may hide a failing test. So the libraries that tests import are listed the other way
round: a library counts as able to run any code unless it is listed as `inert`.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Final, NamedTuple

from brevi.graph.languages import language_of


class Loading(NamedTuple):
    """One language's row. A `*_mark` is a regular expression; the other strings are globs."""

    runs_on_import: bool = False
    """Whether an import runs or includes the whole file, so that an unused one still counts."""
    needs_import: bool = False
    """Whether a file can name nothing outside its package unless it imports it."""
    is_packaged: bool = False
    """Whether the files of a folder are loaded together, and see each other with no import."""
    is_native: bool = False
    """Whether other languages load it as a compiled library, which no import shows."""
    is_linked: bool = False
    """Whether every file's initialisers run when any test program starts."""
    package_file: str = ""
    """The file that runs before any other in and below its folder."""
    build: str = ""
    """The source files that say how the others are built."""
    unparsed: str = ""
    """The extensions, as `*.x`, of unparsed languages that can call this one."""
    implicit: str = ""
    """The names of methods that run on an instance with no written call."""
    protocol: str = ""
    """The names of methods that a library may call on any object that it is handed."""
    inert: str = ""
    """The libraries that run only the code that they are handed. `/` separates a name's parts."""
    loader_mark: str = ""
    """Code that may load any file of the language: a computed import, or a booted framework."""
    importer_mark: str = ""
    """Code that loads the module whose name it is given."""
    lookup_mark: str = ""
    """Code that gets a member by a computed name. A group matches if the object is `self`."""
    direct_mark: str = ""
    """Without a `lookup_mark`: the signature of a method that no library calls by convention."""
    class_literal_mark: str = ""
    """A class as a value, through which reflection finds even those. A group is its name."""
    process_mark: str = ""
    """Code that may start a program, in any language."""
    client_mark: str = ""
    """Test code that may reach a server, in any language."""
    browser_mark: str = ""
    """Test code that drives a browser."""
    host_mark: str = ""
    """What shows that a file may run outside a browser, in a language that browsers run."""
    export_mark: str = ""
    """A statement that only exports the name that `{0}` stands for."""
    reflection_mark: str = ""
    """Code that may look up any name of its own file."""
    registered_mark: str = ""
    """The start of a declaration that loading its file may hand to other code."""
    everywhere_mark: str = ""
    """What shows that a runner or a compiler applies a file's code to every test, unasked."""
    globals_mark: str = ""
    """What shows that other files may use a file's names, though the language has imports."""
    numbered_mark: str = ""
    """A declaration that gives values to other names, which the graph does not tie to it."""
    declaring_mark: str = ""
    """A statement that declares a name which is no symbol of the graph. A group is that name."""
    generated: str = ""
    """The names of the classes that a build may make from a class, which `{}` stands for."""
    extension_mark: str = ""
    """The signature of a member that is used without its class."""
    main_mark: str = ""
    """The start of a block that runs only when the file is started as a program."""
    directive_mark: str = ""
    """A comment that a program may read, besides those that `DIRECTIVE` matches."""
    inert_line_mark: str = ""
    """A line that names things and runs nothing."""

    @property
    def imports_files(self) -> bool:
        """Whether a file can reach another only by an import that names it."""
        return self.needs_import and not self.is_packaged


DIRECTIVE: Final = (
    r"@(?!(param|returns?|throws|see|link|code|since|author)\b)\w|```|>>>|coding[:=]|webpack"
    r"|^[ \t]*(//+|#|/?\*+)[ \t]*([a-z][\w-]*: ?\S|[!+]|<reference|-\*-|#__)"
)
"""A comment that a compiler or a runner may read: an annotation, `go:embed`, an example."""

TEST_LIBRARIES: Final = "*[tT]est* *[pP]laywright* *[sS]elenium* puppeteer* capybara* *restassured*"
"""A file that imports one of these is a helper of tests, wherever it is."""

CALLBACKS: Final = {
    "models.Model": "save* delete *clean* validate_* get_absolute_url natural_key from_db"
    " refresh_from_db check get_constraints get_deferred_fields serializable_value _*",
    "BaseModel": "model_* dict json copy",
    "*EventEmitter": "emit on once off *Listener*",
    "dict list set frozenset tuple str int *Dict defaultdict deque Map Set Array": "",
    "*Error *Exception *Warning *Enum NamedTuple TypedDict": "_*_ add_note with_traceback",
}
"""The libraries' classes that call only these methods of a subclass. Any other may call all."""

REGISTERING_BASES: Final = "*Model *Base *Document *Entity *Table *Schema *Task *Plugin *Config"
"""The libraries' classes that may keep their subclasses, and make instances with no code asking."""

REGISTERING_DECORATOR: Final = (
    r"(?i)^\s*@(?!\w+\.(setter|getter|deleter)|functools|transaction|contextlib)\w+\.\w"
    r"|^\s*@\w*(regist|receiver|listen|subscri|hook|handle|event|connect|signal|command|task"
    r"|job|dispatch|plugin|inject|provide|component|controller|module|entity|element|on\b|on_)"
    r"|\bstatic \{|^\s*(export default|module\.exports\s*=)(?!\s*(async )?(function|class)\b)"
)
"""A decorator that may keep what it decorates, though the source also calls that by name."""

KEEPS_ARGUMENT: Final = (
    r"\b(append|add\w*|push|set|setdefault|setattr|insert|regist\w*|connect)\(.*|\] = "
)
"""What comes before a parameter's name where a decorator stores it."""

KEEPS_CLASS: Final = r"(?i)regist|(\.append\(|\.add\(|\] = )\w*(cls|class|klass|new|self)\w*\)?$"
"""What shows that a metaclass keeps the classes that it makes."""

STARTS_SCRIPT: Final = (
    r"""sys\.executable|execPath|\bfork\b|["'`](python[\d.]*|node|npx|deno|bun|uv)\b"""
)
"""A file that has this may start one of the project's scripts, and not just another program."""

LISTS_FILES: Final = r"(?:listdir|scandir|iterdir|glob|walk|readdir)\w*\("
BUILDS_NAME: Final = (
    r"""[+%`]|\bf["']|\b(?:format|join|resolve|pathToFileURL)\w*\("""
    r"""|\(["']\.|, ?\w*(?:package|__name__)"""
)
"""With either, the name that an importer is given may be any module's."""

OPERATOR: Final = r"\boperator\b|\bfunc [^\w\s`(]|\bsubscript\b"
"""The signature of a function that is called by a sign and not by a name."""

BUILDS_PATH: Final = r"(?i)__(?:file|dir)|\bpath|(?:join|resolve|dir|glob)\w*\(| / "
"""A line on which a single word in quotes may be a file or a folder."""

OWN_FOLDER: Final = r"(?i)__(?:file|dir)|import\.meta|\bcwd\b|(?:root|base|src)_?(?:dir|path)?\b"
"""Such a line that also has this may lead to the project's code, and not only to its data."""

MEMBER_ACCESS: Final = r"\s*\??\.(?!__dict__)"
"""What follows a module's name where only one of its members is used."""

PROSE: Final = "*.md *.rst *.adoc LICENSE* COPYING* NOTICE* AUTHORS* CHANGELOG* README*"

NAMES_NO_CODE: Final = (
    f"{PROSE} docs/*.txt *.lock *-lock.* *.map *.svg *.po *.mo *.css *.snap package.json tsconfig*"
)
"""The data files whose paths and names load nothing."""

NOT_SETTINGS: Final = (
    ".github/* docs/* mkdocs.y* .pre-commit* tox.ini .*rc pyproject.toml setup.cfg Dockerfile*"
    " *compose.y* docker/* Makefile Procfile .gitlab-ci.yml .travis.yml"
)
"""The files of settings that are for tools, and that no library reads while a test runs."""

LITTER: Final = (
    "__pycache__/* .pytest_cache/* node_modules/* .venv/* .brevi/* *.pyc .coverage .DS_Store"
)
"""What running the tests leaves behind, in a project that does not ignore it."""

SEARCH_PATH: Final = r"sys\.path\b|LOAD_PATH|\$:|\bgetLogger\(|\bassertLogs\("
"""A line that names a logger, or adds a folder to those which imports search. It loads nothing."""

BINARY: Final = (
    "*.png *.jpg *.jpeg *.gif *.webp *.avif *.ico *.woff *.woff2 *.ttf *.otf *.eot *.mp3 *.mp4"
    " *.pdf *.zip *.gz *.jar *.mo *.sqlite *.db"
)

ASSETS: Final = (
    f"{BINARY} *.css *.scss *.sass *.less *.styl *.json *.json5 *.yaml *.yml *.toml *.txt *.csv"
    " *.svg *.graphql *.gql"
)
"""The files that an import may name, and that run no code."""

STUBS: Final = "*.pyi *.d.*"
"""The files that only describe code which is elsewhere."""

ANY_NAME: Final = r"import \*|__getattr__"
"""A package's file that has this may provide a name that it does not spell."""

BUILD_OUTPUT: Final = "dist/* build/* out/* *.min.js *.bundle.js"

EXTENSION: Final = r"(?:\.d|\.cpython-[\w-]+|\.abi3)?\.\w+$"
IMPLIED_ENDING: Final = (
    r"(?:(?:^|/)(?:(?:src/)?index|__init__))?(?:\.(?:ios|android|native|web|browser|node))?$"
)
"""What an import may leave off a path besides its extension: a folder's main file, a platform."""

PLUGINS: Final = (
    "routes/* plugins/* handlers/* controllers/* commands/* pages/* api/* middleware/* hooks/*"
    " tasks/* jobs/* migrations/*"
)
"""The folders from which a library may load files by its own convention."""

EXAMPLES: Final = "example/* examples/* sample/* samples/* demo/* docs/* bench*/*"

NOT_LOADED: Final = (
    f"{EXAMPLES} scripts/* bin/* tools/*"
    " __init__.py __main__.py setup.py index.* *.config.* *.d.ts *.pyi"
)
"""The files that commonly have no importer, and that no library loads by its own convention."""

_INERT_DECORATORS: Final = (
    r"abstract\w*|cache|cached_property|classmethod|\w*contextmanager|dataclass|deleter|final"
    r"|fixture|getter|lru_cache|overload|override|property|setter|staticmethod|wraps"
)
_DECORATED: Final = rf"^[ \t]*@(?!(\w+\.)*({_INERT_DECORATORS})(?![\w.]))"

_JVM: Final = Loading(
    unparsed="*.groovy *.scala *.clj *.jsp",
    implicit="close compareTo component[0-9] contains equals finalize getValue hashCode hasNext"
    " invoke iterator next provideDelegate readObject readResolve set setValue toString"
    " writeObject writeReplace",
    protocol="main of from* valueOf parse create* *Instance *[bB]uilder provider suite",
    direct_mark=r"\b(static|private)\b",
    class_literal_mark=r"\b(\w++)(?:\.|::)class\b",
    registered_mark=r"@(?!Deprecated|SuppressWarnings|SafeVarargs|Nullable|NonNull|NotNull)",
    inert="java/* javax/* jakarta/annotation/* kotlin/* kotlinx/* junit/* org/junit/* org/testng/*"
    " org/assertj/* org/hamcrest/* org/mockito/* org/easymock/* io/mockk/* io/kotest/matchers/*"
    " io/kotest/core/* io/kotest/assertions/* io/kotest/data/* com/google/common/*"
    " com/google/errorprone/* org/jspecify/* org/jetbrains/annotations/* org/slf4j/* lombok/*"
    " org/apache/commons/lang* org/apache/commons/io/*",
    loader_mark=r"\bClass\.forName\(|\.loadClass\(|\bServiceLoader\.|\b(ClassGraph|Reflections)\("
    r"|\bSpringApplication\w*[.(]|\brunApplication\b|ApplicationContext\(|\bDagger[A-Z]\w+\."
    r"|\bMappers\.getMapper\(|\bcreateEntityManagerFactory\(|@SelectPackages\b|\bEngineMain\b"
    r"|\.readObject\(\)|@(\w+\.)*(SpringBoot|WebMvc|DataJpa|Quarkus|Micronaut)Test\b",
    everywhere_mark=r"@((Before|After)Suite|AutoService|Aspect|AutoScan)\b"
    r"|\bAbstract(Processor|ProjectConfig)\b|\bSymbolProcessor\b",
    process_mark=r"\bProcessBuilder\(|\bgetRuntime\(\)\.exec\(",
    client_mark=r"\bHttpClient\b|\bHttpURLConnection\b|\bSocket\(",
    generated="{}Impl {}Builder {}JsonAdapter {}_ {}_Factory {}_Impl AutoValue_{} Immutable{} Q{}",
    inert_line_mark=r"package [\w.]+;?$",
)
_C: Final = Loading(
    runs_on_import=True,
    is_native=True,
    is_linked=True,
    unparsed="*.cu *.cuh *.m *.mm *.inc *.def *.ino *.y *.l *.S *.cppm *.ixx",
    implicit="~* operator* begin end swap hash* formatter* PrintTo from_json to_json",
    inert="*",
    loader_mark=r"\b(dlopen|dlsym|LoadLibrary\w*)\(",
    process_mark=r"\b(system|_?popen|exec[lv]p?e?|posix_spawnp?|CreateProcess\w*)\(|\bQProcess\b",
    reflection_mark=r"\w ?##",
    registered_mark=r"\b(constructor|destructor)\b[^()]{0,99}\)\)",
    everywhere_mark=r"\A(?![\s\S]*^\w*TEST\w*\()[\s\S]*"
    r"\b(RUN_ALL_TESTS|AddGlobalTestEnvironment|Catch::Session|doctest::Context)\b",
    numbered_mark=r"\benum\b(?! class| struct)",
    inert_line_mark=r"(class|struct|union|enum) \w+;$|namespace [\w:]+ ?\{?$",
)

_LOADING: Final = {
    "python": Loading(
        runs_on_import=True,
        needs_import=True,
        package_file="__init__.py",
        build="setup.py",
        unparsed="*.pyx *.so *.pyd *.ipynb *.mako",
        implicit="__*__",
        inert="pytest pytest/* _pytest/* mock mock/* pytest_mock pytest_asyncio hypothesis"
        " hypothesis/* freezegun time_machine faker parameterized typing_extensions attr attrs six"
        " numpy numpy/* pandas pandas/* scipy scipy/* yaml packaging/* dateutil/* pytz"
        " bs4 lxml lxml/* PIL PIL/* jwt responses respx requests_mock factory factory/* pydantic"
        " sqlalchemy sqlalchemy/* cryptography/* pygments pygments/* markupsafe psutil",
        protocol="read* write* close flush seek tell fileno isatty keys values items get update"
        " copy send throw append emit filter format handle default isoformat total_seconds run"
        " start find_spec create_module exec_module persistent_* step finalize inverse value",
        loader_mark=r"(?<![\w.])exec\(|\b(iter_modules|walk_packages|spec_from_file_location"
        r"|SourceFileLoader|load_source|autodiscover\w*|getfixturevalue|run_module|run_path"
        r"|test(mod|file)|Doc\w+Suite|send_task|Loader\(\)\.discover)\("
        r"|[=.(] ?import_module\b(?!\()|\b(import_module|__import__) as "
        r"|^[ \t]*(from|import) (airflow|odoo|frappe|pyramid|scrapy|stevedore|hydra"
        r"|connexion|trytond|zope|mako|papermill|nbclient|nbconvert)\b"
        r"""|\bsys\.path\.\w+\(.{0,200}["'/]\.\w""",
        importer_mark=r"""\b(import_module|__import__)\((?!\s*["']\w[\w.]*["']\s*\))"""
        r"|\b(\w*entry_?points|resolve_name|import_string|import_from_string|from_object"
        r"|from_envvar|from_pyfile"
        r"|uvicorn\.run|pickle\.loads?|pydoc\.locate)\("
        r"|\bsys\.modules\b(?!\[__name__|\.setdefault|\.pop|\[[^]]*\] = )",
        lookup_mark=r"""\bgetattr\((?:(?P<own>self|cls),|(?!self,|cls,)[^,\n]+,)"""
        r"""\s*(?!\s|["']\w+["']\s*[,)])"""
        r"|\b(?:dir|getmembers|methodcaller|attrgetter)\(",
        process_mark=r"\bsubprocess\.(run|call|check_\w+|Popen|get\w*output)(?=[(,)]|$)"
        r"|^[ \t]*(from subprocess import|import subprocess as)"
        r"|^[ \t]*(from|import) (sh|pexpect|plumbum)\b"
        r"|^[ \t]*from os import .*\b(system|popen|exec[lv]|spawn)"
        r"|\bos\.(system|popen|exec[lv]\w*|\w*spawn\w*)\(|\bcreate_subprocess_\w+\("
        r"|\b(CDLL|LoadLibrary|dlopen)\(",
        client_mark=r"\burlopen\(|\bHTTPS?Connection\(|\b(create|open)_connection\(|\bsocket\.socket\("
        r"|\bServerProxy\(",
        reflection_mark=r"\b(globals|vars|locals)\(\)|(?<![\w.])eval\(|\bsys\.modules\[__name__",
        registered_mark=_DECORATED,
        main_mark=r"""if __name__ == ["']__main__["']:""",
    ),
    "typescript": Loading(
        runs_on_import=True,
        needs_import=True,
        build="*.config.*",
        unparsed="*.vue *.svelte *.astro *.mdx *.coffee *.ejs *.pug *.gjs *.gts *.marko *.res"
        " *.elm *.node *.wasm",
        implicit="[[]* then toJSON toString valueOf",
        protocol="next return throw handleEvent inspect write end pipe emit on once destroy close"
        " _read _write* _transform _flush _final _destroy",
        lookup_mark=r"(?:\b(?P<own>this|self)|(?<=[\w$)]))\[(?![\d'\"])[^][\n]+\]"
        r"(?:\(|\?\.\(|\.(?:call|apply|bind)\b)|\b(?:getOwnPropertyNames|Reflect\.get)\("
        r"|(?:const|let|var) \w+ = (?:(?P<held>this|self)|[\w$]+)\[[a-z][\w.]{2,}\]",
        inert="vitest vitest/* jest @jest/* jest-* mocha chai chai-* sinon sinon-* ava tap tape"
        " uvu uvu/* qunit jasmine should expect expect-type tsd power-assert fast-check bun:test"
        " @std/* @testing-library/* @vue/test-utils react react/* react-dom react-dom/* vue preact"
        " lodash lodash/* @faker-js/* zod rxjs rxjs/* tslib"
        " faker moment dayjs date-fns uuid nock cheerio jsonwebtoken bcrypt bcryptjs http-status*",
        loader_mark=r"((?<![\w$.])(require|import)|\b(module|main)\.require|\.(require|import)Actual)"
        r"""\((?!\s*(/\*[^*]*\*/\s*)?["'`][^"'`$]*["'`]\s*[,)]|\w+\))"""
        r"|(?<!require) = (\w+\.)?createRequire\(|\bcreateJiti\("
        r"|\bimport\.meta\.glob|\brequire\.context\(|\bnew (Shared)?Worker\(|\bframeworks:"
        r"""|\b(from|import|require)[ (]*["']"""
        r"(next|nuxt|nuxt/config|@nuxt/test-utils/\w+|sails|egg|awilix|umzug|@oclif/core"
        r"|@fastify/autoload|fastify-cli/[\w.]+|@adonisjs/core|@strapi/strapi|require-(all|dir\w*)"
        r"""|unplugin-(auto-import|vue-components)/\w+|(node:)?vm)["']""",
        importer_mark=r"((?<![\w$.])(require|import)|\b(module|main)\.require|\.\w+Actual)\(\w+\)",
        process_mark=r"""["']((node:)?(child_process|cluster)|execa|zx|shelljs|cross-spawn)["']"""
        r"|\bBun\.(spawn|\$)|\bDeno\.(Command|run)\b",
        client_mark=r"(?<![\w$.])fetch\(|\bnew (WebSocket|XMLHttpRequest)\b"
        r"|\bhttps?\.(get|request)\(",
        browser_mark=r"\bcy\.|\b(page\.goto|browser\.\w+|I\.amOnPage|device\.\w+App)\(",
        host_mark=r"""\A#!|\bprocess\.(argv|std|exit)|\b(Deno|Bun)\.|\.listen\(|\brequire\(["']\w"""
        r"""|\bfrom ["'](node:|(fs|path|https?|express|fastify|koa|hono|@nestjs)\b)""",
        export_mark=r"((module\.)?exports(\.{0})? = )+{0};?$|export default {0};?$"
        r"|(export|module\.exports =) \{{(?!.* as )[\w$, ]*\}};?$",
        reflection_mark=r"(?<![\w$.])eval\(|\bexports\[",
        registered_mark=r"^[ \t]*@|\bexport default\b|\bmodule\.exports\s*=|\bstatic \{",
        globals_mark=r"\A(?![\s\S]*?\b(import|exports?|require)\b)|\b(window|globalThis)\.\w+ = ",
    ),
    "go": Loading(
        runs_on_import=True,
        needs_import=True,
        is_packaged=True,
        unparsed="*.s",
        implicit="Error String Marshal* Unmarshal* ServeHTTP Read Write Close Len Less Swap",
        inert="github.com/stretchr/* github.com/google/go-cmp/* github.com/google/uuid"
        " github.com/onsi/ginkgo* github.com/onsi/gomega gotest.tools/v3/assert*"
        " go.uber.org/mock/* github.com/golang/mock/* golang.org/x/* gopkg.in/yaml*",
        loader_mark=r"\bplugin\.Open\(|^//go:linkname\b",
        process_mark=r"\bexec\.Command(Context)?\(|\bos\.StartProcess\(",
        client_mark=r"\bhttp\.(Get|Post\w*|Head|DefaultClient|Client)\b|\.Dial\w*\(",
        registered_mark=r"^func init\(\)",
        direct_mark=r"^func \([^()]*\) [a-z]",
        numbered_mark=r"\biota\b",
        directive_mark=r"(?i)output:|^//(export|line) ",
        inert_line_mark=r"package \w+$",
    ),
    "java": _JVM,
    "kotlin": _JVM._replace(
        build="*.gradle.kts buildSrc/* build-logic/*", extension_mark=r"\bfun [^(]*\.\w+\("
    ),
    "csharp": Loading(
        build="AssemblyInfo.cs *Usings.cs",
        unparsed="*.fs *.vb *.razor *.cshtml *.xaml",
        implicit="Add CompareTo Deconstruct Dispose DisposeAsync Equals GetAwaiter GetEnumerator"
        " GetHashCode ToString this operator*",
        protocol="Main *Parse BindAsync Create* Configure*",
        direct_mark=r"\bstatic\b(?!.*\boperator\b)",
        class_literal_mark=r"\btypeof\((?:\w+\.)*(\w+)",
        registered_mark=r"^[ \t]*\[",
        inert="System System/* Xunit Xunit/* NUnit/* Microsoft/VisualStudio/TestTools/* Moq Moq/*"
        " NSubstitute NSubstitute/* FakeItEasy FluentAssertions FluentAssertions/* Shouldly"
        " Microsoft/Extensions/Logging* Microsoft/Extensions/Options",
        loader_mark=r"\.Get(Exported)?Types\(|\bType\.GetType\(|\bAssembly\.Load|\.DefinedTypes\b"
        r"|\b\w*FromAssembl\w+[(<]|\b(Add|Map)(Controllers\w*|Mvc|RazorPages|MediatR|AutoMapper)\("
        r"|\bWebApplicationFactory\b|\bTestServer\b",
        process_mark=r"\bProcess\.Start\(|\bnew Process\w*\b",
        client_mark=r"\b(Http|Tcp)Client\b",
        everywhere_mark=r"\[(ModuleInitializer|Assembly(Initialize|Cleanup)|SetUpFixture|Generator"
        r"|CollectionDefinition)\b|\[assembly: ?[\w.]*(Fixture|TestFramework)",
        extension_mark=r"\(this ",
        inert_line_mark=r"namespace [\w.]+;?$",
    ),
    "rust": Loading(
        is_native=True,
        build="build.rs",
        directive_mark=r"^[ \t]*/(//|\*\*)",  # A macro may make a help text of these.
        implicit="drop fmt eq cmp partial_cmp hash clone default deref* from next index*",
        protocol="new builder",
        direct_mark=r"^pub\b",  # A trait's method cannot say so.
        registered_mark=r"#\[(?!inline|must_use|allow|doc|cfg|deprecated|derive|track_caller)",
        inert="std std/* core/* alloc/* crate crate/* self/* super super/* serde serde/* serde_json"
        " serde_json/* anyhow/* tempfile tempfile/* pretty_assertions/* proptest/* rstest/* insta/*"
        " tokio tokio/* futures* futures*/*",
        loader_mark=r"\binclude!\(|\binventory::iter\b|\bdistributed_slice\]|\blibloading\b",
        process_mark=r"\bprocess::(\{[^}]*)?\bCommand\b|\bCommand::new\(env|\bcargo_bin\b"
        r"|\bCARGO_BIN_EXE|\b(trybuild|trycmd)::",
        client_mark=r"\bTcpStream::connect\b|\breqwest::",
        everywhere_mark=r"#\[(proc_macro_derive|global_allocator|(ctor::)?[cd]tor)\b",
        declaring_mark=r"^[\w:]+! ?[({]\s*(\w+)[,)]|^[ \t]+pub (?:struct|enum) (\w+)",
        inert_line_mark=r"(\w+ )?impl(<.*>)? [A-Z][^{(]*\{?$|(pub(\(\w+\))? )?mod \w+( \{|;)$",
    ),
    "c": _C,
    "cpp": _C,
    "ruby": Loading(
        runs_on_import=True,
        build="*.gemspec",
        unparsed="*.erb *.haml *.slim *.jbuilder *.builder *.rabl *.thor",
        implicit="initialize* method_missing respond_to_missing[?] to_* each hash eql[?] inspect"
        " coerce == <=>",
        inert="rspec rspec/autorun rspec/core minitest minitest/* test/unit mocha/* simplecov"
        " bundler/setup json yaml set date time tempfile tmpdir fileutils stringio securerandom"
        " pathname uri logger ostruct timeout base64 digest* zlib",
        loader_mark=r"\b(const_get|safe_constantize|constantize|descendants|subclasses|Zeitwerk)\b"
        r"|\bObjectSpace\.|\bRails(\.application|::Application)\b|\bMarshal\.load\b"
        r"|\bRake(\.application|\.load_rakefile|::Application)\b|\b(ERB\.new|Erubi|Tilt)\b"
        r"""|\b(require|require_relative|load)[ (]+(?!["'][^"'#]*["'])["'\w]|\bBundler\.require""",
        process_mark=r"\bOpen3\.|\bIO\.popen\b|(?<![\w.:])(system|spawn|exec)[ (]|%x[({\[]"
        r"|(= |\(|^[ \t]*)`",
        client_mark=r"\bNet::HTTP\b|\bTCPSocket\b",
        browser_mark=r"^[ \t]*visit\b",
        reflection_mark=r"(?<![\w.])(public_)?send[ (]",
        everywhere_mark=r"^(class (Object|BasicObject|Module|Class)|module Kernel)$",
        registered_mark=r"^[ \t]*class [\w:]+ <",
        inert_line_mark=r"autoload[ (]",
    ),
    "php": Loading(
        unparsed="*.inc *.module *.install *.profile *.engine *.theme *.twig",
        directive_mark="@",
        implicit="__* count current getIterator jsonSerialize key next offset* rewind valid",
        inert="PHPUnit/* Mockery Mockery/* Prophecy/* Psr/* Faker/*",
        loader_mark=r"\bnew \(?\$|\$\w+::(?!class\b)|->newInstance\w*\(|\bunserialize\("
        r"|\b(require|include)(_once)?\b[^;\n]{0,300}\$|\bcall_user_func\w*\("
        r"""|(?P<name>\$\w++) = ["'][\s\S]{0,300}?(?P=name)\(|\bfunction_exists\(\$"""
        r"|\bnew \\?Reflection(Class|Function|Method)\(\$(?!this)"
        r"|->(render\w*|view)\(|(?<![\w>:$])view\(",
        declaring_mark=r"""\bdefine\(\s*["'](\w+)"""
        r"""|\bclass_alias\([^,]+,\s*["']?\\*(?:\w+\\+)*(\w+)""",
        process_mark=r"(?<![\w>:$])(exec|shell_exec|proc_open|passthru|system|popen)\("
        r"|\bnew Process\(",
        client_mark=r"\bcurl_exec\(|\bfsockopen\(",
        browser_mark=r"\$I->|->browse\(",
        inert_line_mark=r"namespace [\w\\]+;$|if ?\(! ?\\?function_exists\([^()]*\)\) ?\{?$",
    ),
    "swift": Loading(
        build="Package.swift Package@*.swift",
        unparsed="*.m *.mm *.storyboard *.xib",
        implicit="deinit subscript callAsFunction hash encode description makeIterator next == <",
        inert="XCTest Testing Foundation* Dispatch Combine Quick Nimble Darwin Glibc UIKit SwiftUI",
        loader_mark=r"\bNSClassFromString\(",
        process_mark=r"\bProcess\(\)|\bXCUIApplication\b",
        client_mark=r"\bURLSession\b",
        inert_line_mark=r"(\w+ ){0,2}extension [A-Z][^{(]*\{?$",
    ),
}

IMPORTING_FILES: Final = frozenset(name for name, row in _LOADING.items() if row.imports_files)
"""The languages in which an import shows every way from one file into another."""

_CALLED_BY_EXTENSION: Final = {
    glob[2:]: frozenset(name for name, other in _LOADING.items() if glob in other.unparsed.split())
    for row in _LOADING.values()
    for glob in row.unparsed.split()
}


@lru_cache(maxsize=1 << 16)
def loading_of(path: str) -> Loading:
    return _LOADING.get(language_of(path) or "", Loading())


def languages_called_by(path: str) -> frozenset[str]:
    """Return the languages that a file can call, if Brevi does not parse the file's own."""
    return _CALLED_BY_EXTENSION.get(path.rpartition(".")[2], frozenset())


def has_packages(path: str) -> bool:
    """Whether the file can be a module of a language that has a `package_file`."""
    languages = {language_of(path) or "", *languages_called_by(path)}
    return any(_LOADING[each].package_file for each in languages if each)
