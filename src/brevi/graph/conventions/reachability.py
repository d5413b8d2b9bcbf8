"""What may use a declaration in each language when no code of the project names it.

`unused` reads this table. An entry that matches too much hides some dead code, and one that is
missing may get live code deleted. So decorators, bases and calls are listed the other way round:
each counts as handing code to a framework unless it is listed as inert.
"""

from __future__ import annotations

import re
from typing import Final, NamedTuple

from brevi.graph.conventions.globs import matches

NEVER: Final = "(?!)"


class KnownBase(NamedTuple):
    """Classes of a library that call only some methods of a subclass. Any other may call all."""

    names: str
    """Globs for the dotted names by which they are imported."""
    hooks: str
    """Globs for the methods that they declare, or that they or their plugins look for."""


class Reachability(NamedTuple):
    """One language's row. A `*_mark` is a regular expression; most other strings are globs.

    `loaders`, `namespace_readers`, `registries` and `reflection` are searched for in all the code.
    Each has regular expressions between spaces, which start with plain text because that is quick.

    The *head* of a declaration is its text from the comments above it to its name.
    """

    # Files
    has_unused_files: bool = False
    """Whether a file can be deleted once nothing uses it, with no change to a build."""
    loads_by_path: bool = False
    """Whether a file is loaded by its path, so that a framework may load one by its place."""
    index_files: str = ""
    """The files that an import of their folder loads."""
    has_exports: bool = False
    """Whether a file says which of its names others may import."""
    entry_files: str = ""
    """The files that tools and frameworks commonly load by their place, and read names from."""
    start_files: str = ""
    """The files that are such entry files if nothing imports them."""
    fixed_files: str = ""
    """The files from which a framework reads only `special` names, if they have `fixed_mark`."""
    fixed_mark: str = NEVER
    plain_files: str = ""
    """The files that no framework loads by their place, however many have no importer."""
    module_mark: str = NEVER
    """What shows that other files must import a file's names. Otherwise those are global."""
    statement_mark: str = NEVER
    """A line outside every declaration that runs something."""
    loaders: str = ""
    """Code that loads a file or a type by a computed name."""
    namespace_readers: str = ""
    """Code that may read any name of its own file."""
    star_import_mark: str = NEVER
    """An import line that passes on all of a module's names."""
    module_value_mark: str = NEVER
    """An import line that uses the module as a value."""
    alias_mark: str = NEVER
    """An import that gives a module a name of the importer's. A group is that name."""

    # Declarations
    form_mark: str = ""
    """The text before the name of a declaration that is a statement of its own."""
    main: str = "main"
    """The functions at which a program starts."""
    special: str = ""
    """The names that the language or a tool looks for."""
    outside_mark: str = NEVER
    """A head that gives the declaration to something outside."""
    directive_mark: str = NEVER
    """A comment that does so."""
    has_prototypes: bool = False
    decorator_mark: str = r"(?<![\w@])@(?:[\w.]+[.:])?(\w+)"
    inert_decorators: str = ""
    record_decorators: str = ""
    """The inert decorators that write methods from a type's fields."""
    components: str = ""
    """The decorators by which a framework creates a class, and calls only its marked members."""
    value_mark: str = ""
    """The text of a variable that runs no constructor, in a language where others may."""
    inert_calls: str = ""
    """What a variable's value may call, and still do nothing but make a value."""

    # Types and members
    finds_subtypes: bool = True
    """Whether a library can find the subtypes of its own types at run time."""
    inert_bases: str = ""
    """The outside bases that register no subtype."""
    empty_bases: str = ""
    """Those of them that call no member either."""
    known_bases: tuple[KnownBase, ...] = ()
    registries: str = ""
    """The text of a class that learns of its subclasses, or lists its own members."""
    injects_implementations: bool = False
    """Whether a container may pick an interface's implementation, with no mention of its name."""
    reopens_types: bool = False
    is_duck_typed: bool = False
    """Whether a library may call a method of a class that has no base."""
    protocols: str = ""
    """The members that libraries commonly look for."""
    private_mark: str = r"\bprivate\b"
    """The head of a member that no outside base can call."""
    block_mark: str = NEVER
    """The head of a block that adds members to a type. Its group matches if they implement one."""
    extension_mark: str = NEVER
    """The signature of a member that is used with no mention of its type."""
    reflection: str = ""
    """Code that looks up a member by a name that is wholly computed."""
    serialiser_mark: str = ""
    """Code that may read every field of an object. By default anything may."""
    keyed_literal_mark: str = ""
    """A literal that names its fields, in a language where it need not."""

    # Packages
    hidden_mark: str = NEVER
    """A head, with its name, that other packages cannot use. Members are in `hidden_member`."""
    hidden_member_mark: str = ""
    hidden_files: str = ""
    hidden_file_mark: str = NEVER
    manifests: str = ""
    package_mark: str = ""
    """A manifest that describes a package, and not only the settings of tools."""
    inherits_manifests: bool = False
    server_files: str = ""
    server_mark: str = NEVER
    """The files at which a web server enters, and the line in one that makes the application."""
    published_mark: str = NEVER
    """A manifest, or one above it, that makes a library of the package whatever else it has."""
    application_mark: str = NEVER
    """A manifest that makes an application of the package."""
    facade_mark: str = NEVER
    """A path from the manifest, a newline and the file's text, that make a library.

    A package with none of these three marks is an application if it has a program.
    """


GENERATED: Final = r"(?i)do not (edit|modify)|@generated|auto-?generated|generated (by|from|with)"
"""The start of a file that a tool writes."""

KEPT_ON_PURPOSE: Final = (
    r"noqa|nolint|lint:ignore|no-unused|\(.(unused|UNUSED).|maybe_unused|@(api|public)\b"
    r"|\bbrevi: ?keep"
)
"""A comment or an annotation by which an author keeps a declaration."""

_SAMPLES: Final = (
    "example/* examples/* sample/* samples/* demo/* demos/* doc/* docs/* bench/* benchmark/*"
    " benchmarks/* benches/* fuzz/* templates/* template/* static/* public/* .*/*"
)

_TEST_DATA: Final = (
    "test[-_]data/* testdata/* test[-_]files/* testfiles/* fixtures/* __fixtures__/* golden/*"
)

MIGRATIONS: Final = "migrations/* alembic/*"

MANUALS: Final = "doc/* docs/*"
"""The documents in which even an application offers names to its users."""

CHECKERS: Final = "tailwind.* *eslint* *prettier* vitest.* jest.* cypress.* playwright.* knip.*"
"""The settings whose globs name files to scan, and not to load."""

STUBS: Final = "*.pyi *.d.ts *.d.mts *.d.cts"

_LOADED_FOLDERS: Final = (
    "migrations/* migrate/* versions/* seeds/* seeders/* plugins/* extensions/* addons/* locale/*"
    " locales/* lang/* config/* settings/* assets/* bin/*"
)
_ROUTED_FILES: Final = """
    page layout route loading error global-error not-found forbidden unauthorized template default
    head sitemap robots manifest icon apple-icon *-image middleware proxy instrumentation* root
    mdx-components _layout _app _document _error
"""
_NO_MODIFIER: Final = r"\A(?![\s\S]*?\b({})\b)"
_ACCESSORS: Final = "get[A-Z]* set[A-Z]* is[A-Z]* has[A-Z]*"
_JVM: Final = Reachability(
    has_unused_files=True,
    main="main premain agentmain",
    special="serialVersionUID serialPersistentFields readObject* writeObject readResolve"
    " writeReplace finalize clone equals hashCode toString valueOf fromString provider CREATOR"
    " Companion",
    outside_mark=r"\b(native|external|operator|expect|actual)\b",
    inert_decorators="Override Deprecated SuppressWarnings Suppress SafeVarargs FunctionalInterface"
    " Nullable NonNull Nonnull NotNull VisibleForTesting CanIgnoreReturnValue Slf4j Log* Throws"
    " UtilityClass SneakyThrows Transactional JvmStatic JvmOverloads OptIn",
    record_decorators="Data Getter Setter Builder *ArgsConstructor ToString EqualsAndHashCode",
    injects_implementations=True,
    components="Service Component Repository Controller RestController RequestMapping Singleton"
    " ApplicationScoped Configuration SpringBootApplication",
    inert_calls="of asList compile getLogger ArrayList HashMap HashSet Object BigDecimal Regex"
    " listOf setOf mapOf of[A-Z]*",
    inert_bases="*Exception Error Throwable Runnable Callable Comparable Comparator Serializable"
    " Cloneable Closeable AutoCloseable Iterable Iterator",
    empty_bases="Serializable Cloneable",
    known_bases=(
        KnownBase(
            "Exception RuntimeException IOException Illegal*Exception Error Throwable",
            "*StackTrace initCause",
        ),
        KnownBase("Runnable Callable AutoCloseable Closeable", "run call close"),
        KnownBase("Comparable Comparator", "compare* reversed thenComparing*"),
    ),
    protocols=_ACCESSORS,
    loaders=r"""forName\((?<!Charset\.forName\()(?!\s*"[^"]*"\s*[,)])"""
    r""" loadClass\((?!\s*"[^"]*"\))""",
    reflection=r"""\.get(Declared)?(Method|Field)(s\(|\((?!\s*"|\)))"""
    r" \.(declaredM|m)ember\w+s\b",
    serialiser_mark=r"(?i)gson|jackson|json|yaml|xml|Serializ|Reflect|springframework\.web|\.ws\.rs",
    hidden_mark=_NO_MODIFIER.format("public|protected"),
    manifests="pom.xml build.gradle build.gradle.kts",
    inherits_manifests=True,
    published_mark=r"distributionManagement|gpg-plugin|nexus|-publish|[mM]avenPublish|java-library"
    r"|android[.-]?[lL]ibrary|oss-parent|commons-parent",
    application_mark=r"<packaging>war|android[.-]?[aA]pplication",
)
_GETTERS: Final = "_* get get_* has_* is_* can_*"
_PYTHON_BASES: Final = (
    KnownBase("Exception [A-Z]*Error", f"{_GETTERS} add_note with_traceback show"),
    KnownBase("threading.Thread", "_* run start join is* [gs]et[A-Z]*"),
    KnownBase(
        "pydantic.BaseModel",
        f"{_GETTERS} model_* construct copy dict json parse_* schema* update_* validate*",
    ),
    KnownBase(
        "django.db.models.Model",
        f"{_GETTERS} *save* *delete* *refresh* *clean* check* validate_* *_error_message *_key"
        " serializable_value *_password",
    ),
    KnownBase(
        "django.forms.Form django.forms.ModelForm",
        f"{_GETTERS} *clean* add_* *_fields *errors render save* validate_*",
    ),
    KnownBase(
        "django.core.management*.BaseCommand",
        f"{_GETTERS} add_* check* create_parser execute print_help run_from_argv",
    ),
    KnownBase(
        "django.contrib.admin.ModelAdmin django.contrib.admin.SimpleListFilter",
        f"{_GETTERS} *_view action_* check choices construct_* delete_* expected_parameters"
        " formfield_* log_* lookup* message_user queryset render_* response_* save_* value",
    ),
    KnownBase(
        "django.views.*View django.contrib.auth.mixins.* rest_framework.*View"
        " rest_framework.*ViewSet",
        f"{_GETTERS} post put patch delete head options trace dispatch setup http_* form_* list"
        " render_* *_queryset check_* create destroy retrieve *update perform_* initial*"
        " determine_* finalize_* permission_denied raise_* reverse_action throttled test_func",
    ),
    KnownBase(
        "rest_framework.serializers.*Serializer",
        f"{_GETTERS} validate* run_* build_* bind create update save fail include_* many_init"
        " set_value",
    ),
    KnownBase(
        "wtforms.Form flask_wtf.FlaskForm",
        f"{_GETTERS} validate* filter_* populate_obj process hidden_tag",
    ),
)
_C: Final = Reachability(
    main="main wmain WinMain wWinMain DllMain _start _tmain LLVMFuzzer* setup loop app_main",
    special="_* yy* *Handler *_handler *_isr *Callback *Hook begin end swap get to_json from_json"
    " PrintTo hash_value",
    outside_mark=r"""__attribute|__declspec|\[\[|<\s*>|\bextern\b|\bvolatile\b|\b[A-Z][A-Z_]{2,}\b(?!$)"""
    r"|\b(operator|friend|using|virtual)\b",
    has_prototypes=True,
    value_mark=r"\b(int|char|long|float|double|bool|unsigned|\w+_t|string)\b",
    finds_subtypes=False,
    is_duck_typed=True,
    protocols="*_type *iterator value_type reference pointer size empty data c[br]* r[be]* lock"
    " unlock try_lock push_back insert format parse allocate deallocate await_* *_suspend what",
    namespace_readers=r"dlsym\(",
    hidden_mark=r"\bstatic\b",
    hidden_member_mark=NEVER,
    manifests="CMakeLists.txt Makefile Makefile.am meson.build BUILD BUILD.bazel",
    published_mark=r"(?i)add_library|LIBRARIES\s*=|\blibrary\(|_library\(|-shared|\.(a|so)\b",
)

_ROWS: Final = {
    "python": Reachability(
        has_unused_files=True,
        loads_by_path=True,
        index_files="__init__.py",
        entry_files=f"{_LOADED_FOLDERS} __main__.py setup.py *settings*.py config.py *_config.py"
        " *.*.py [aw]sgi.py management/commands/* templatetags/* dags/*",
        fixed_files="urls.py admin.py apps.py management/commands/* templatetags/*",
        fixed_mark=r"(?m)^from django\b",
        start_files="*conf*.py *file.py dodo.py *hooks.py *customize.py lambda_function.py"
        " handler.py hubconf.py formats.py hook-*.py pages/* *_plugins/* *_plugin.py api/index.py",
        statement_mark=r"(?!if (typing\.)?TYPE_CHECKING|__\w+__)"
        r"([\w.]+[(\[]|\w+\.[\w.]+ =|(if|for|while|with|await|async) )",
        loaders=r"""import_(module\((?!\s*["'][\w.]*["']\s*[,)])|string\()"""
        r""" __import__\((?!["'][\w.]*["']\)) iter_modules\( walk_packages\("""
        r" spec_from_file_location\( SourceFileLoader\( load_(source|module)\("
        r" run_(module|path)\( autodiscover\w*\(",
        namespace_readers=r"globals\(\) vars\(\) locals\(\) dir\(\) eval\((?<!\.eval\()"
        r" exec\((?<!\.exec\() modules(\[|\.get\()__name__ Fire\(\) import\s__main__",
        module_mark="",
        star_import_mark=r"import \*",
        form_mark=r"(async )?(def|class|type) $|^\s*$",
        main="",
        special="__*__ pytest_* _ test_* Test[A-Z]* Meta Config Media app application handler*"
        " lambda_handler urlpatterns app_name register setup teardown load_* main Command"
        " create_app make_app includeme default_app_config unload_* _jupyter_* _load_jupyter_*",
        inert_decorators="staticmethod classmethod property cached_property cache lru_cache setter"
        " getter deleter *contextmanager overload final abstractmethod total_ordering unique",
        record_decorators="dataclass",
        inert_calls="compile frozenset set dict list tuple object getLogger TypeVar NewType"
        " namedtuple timedelta Path Decimal defaultdict OrderedDict range len int str float",
        inert_bases="*Error Exception *Warning object ABC Generic Protocol NamedTuple TypedDict"
        " Enum IntEnum StrEnum Flag IntFlag dict list str int tuple set",
        empty_bases="object ABC Generic Protocol",
        known_bases=_PYTHON_BASES,
        registries=r"metaclass=(?!(abc\.)?ABCMeta)"
        r" __(init_subclass|subclasses|slots)__ \.__dict__ vars\((self|cls) dir\((self|cls)"
        r" getmembers\(",
        is_duck_typed=True,
        protocols="read* write* close flush seek* tell fileno isatty truncate keys items values get"
        " send throw acquire release on_* do_* visit* process_* handle* to_* from_* as_* _*_"
        " find_spec find_module *_module filter format emit fit* transform predict default",
        private_mark=r"\b__\w+$",
        reflection=r"""getattr\([^,()]*(\([^()]*\))?,(?!\s*f?["']) attrgetter\((?!["'])"""
        r""" methodcaller\((?!["']) getmembers\( Fire\(""",
        serialiser_mark=r"__dict__|\bvars\(|pickle|yaml|\bdir\(",
        hidden_mark=r"\b_\w*$",
        hidden_files="_[!_]*.py _[!_]*/*",
        manifests="pyproject.toml setup.py setup.cfg",
        server_files="[aw]sgi.py",
        server_mark=r"(?m)^\s{0,4}\w+ = (get_[aw]sgi_application|create_app)\(",
        published_mark=r"\A(?![\s\S]*(scripts\b|Private ::|package(-mode)? *= *false))[\s\S]*"
        r"(build-system|\bsetup\(|\[metadata\])|Software Development :: Libraries|py[-_]modules",
        package_mark=r"\[(project|metadata|tool\.poetry)\]|\bsetup\(",
        facade_mark=r"(src/)?\w+/__init__\.py\n(.*\n)*?(__all__|from (?!__future|importlib))",
    ),
    "typescript": Reachability(
        has_unused_files=True,
        loads_by_path=True,
        index_files="index.*",
        has_exports=True,
        entry_files=f"{_LOADED_FOLDERS} .* *.config.* *.conf.* *.stories.* *.story.* *[fF]ile.?s"
        " *rc.* gatsby-* +* pages/* routes/* theme/* islands/* convex/* *.ios.* *.android.*"
        " *.native.* *.web.* *.browser.* *.server.* *.client.* "
        + " ".join(f"{name}.?s {name}.?sx" for name in _ROUTED_FILES.split()),
        start_files="main.* app.* App.* server.* entry[.-]* _* [sS]etup* *.setup.* hooks.* sw.*"
        " *[wW]orker.* *[fF]ile.[cm]js environment.* *.entity.* *.schema.* *.preset.* functions/*"
        " api/* preload.* background.* content.*",
        plain_files="components/*[!x].[jt]sx",
        statement_mark=r"(?!import\b|export\b|module\.exports|exports\.|[A-Z]\w*\.\w+ =)"
        r"([\w$.]+(\(| =)|[;!(]|(if|for|while|try|await|void|new|declare)\b)",
        loaders=r"""require(\((?<!\.require\()(?!\s*["'`][^"'`$]*["'`]\s*\))|\.context\(|-?([aA]ll|[dD]ir))"""
        r""" import(\((?!\s*(/\*[^*]*\*/\s*)?["'`][^"'`$]*["'`]\s*[,)])|\.meta\.glob)"""
        r" \*\.?\{?\.?[cm]?[jt]s\b autoload\b Auto[lL]oad\b",
        namespace_readers=r"eval\((?<![$.]eval\() exports\[ window\[ globalThis\[",
        module_mark=r"\b(import|exports?|require)\b",
        star_import_mark=r"\bexport (type )?\* from",
        module_value_mark=r"\bexport \* as|\bimport\(|^(?!\s*(const|let|var) [\w${][^=]*= require"
        r"\([^()]*\)(\.\w+)?;?\s*$).*\brequire\(",
        alias_mark=r"\* as ([\w$]+)|\bimport ([\w$]+)|([\w$]+) = require\(",
        form_mark=r"^(export )?(default )?(async |abstract |const )?(function ?\*?|const|let|var"
        r"|class|interface|type|enum) ?$|^(module\.)?exports\.$"
        r"|^\s+((public|private|protected|static|async|readonly|get|set|abstract) )*[*#]?$",
        main="",
        special="constructor default toString toJSON valueOf then [[]*",
        outside_mark=r"\b(declare|override|export default)\b",
        components="Injectable Controller Api* Use[A-Z]*",
        known_bases=(
            KnownBase("Error TypeError RangeError", "get[A-Z]* serialize*"),
            KnownBase("*events.EventEmitter", "emit on once off *Listener* eventNames _*"),
        ),
        inert_calls="Map Set WeakMap RegExp Symbol freeze keys values join object string number",
        finds_subtypes=False,
        is_duck_typed=True,
        protocols="on[A-Z]* handle* to[A-Z]* ng[A-Z]* *Callback next return throw apply inspect"
        " dispose destroy close write read visit* enter* exit* before* after* fetch",
        private_mark=r"\bprivate\b|#",
        reflection=r"""\[(?<=[\w)]\[)(?!["'`\d])[^][\n]{1,80}\](\?\.|!)?(\(|\.(call|apply|bind)\()"""
        r""" this\[(?!["'`]) getOwnPropertyNames\( new\sProxy\(""",
        serialiser_mark=r"stringify|\.json\(|\.send\(|Object\.(keys|values|entries|assign)|\.\.\.this",
        hidden_mark=r"\A(?![\s\S]*?\bexports?\b)",
        hidden_member_mark=r"\bprivate\b|#",
        manifests="package.json deno.json jsr.json",
        published_mark=r"""\A(?![\s\S]*"private": *true)[\s\S]*"(exports|types|typings|module)":"""
        r"""\s*(\{|"[^" ]*\.)""",
        application_mark=r'"private": *true|"start":',
    ),
    "go": Reachability(
        has_unused_files=True,
        statement_mark=r'//go:(generate|embed)|(import|var)?\s*_ |import "C"',
        module_mark="",
        main="main init",
        special="_",
        directive_mark=r"//(export|go:)|\+kubebuilder|swagger:|// @[A-Z]",
        decorator_mark=NEVER,
        inert_calls="New Errorf MustCompile make byte string int* uint* float* Duration len",
        finds_subtypes=False,
        protocols="[A-Z]*",
        private_mark=r"\b[a-z_]\w*$",
        serialiser_mark=r'"(unsafe|encoding/binary|C)"',
        keyed_literal_mark=r"\{\s*(\}|\w+:)",
        hidden_mark=r"\b[a-z_]\w*$",
        hidden_files="internal/* cmd/*",
        manifests="go.mod",
        hidden_file_mark=r"(?m)^package main\b",
        application_mark=r"(?m)^module ([^./\s]+|example\.\w+)(/|$)",
        facade_mark=r"pkg/|cmd/|internal/|[^/\n]+\n(.*\n)*?package (?!main\b)",
    ),
    "java": _JVM,
    "kotlin": _JVM._replace(
        entry_files="*.kts",
        protocols="",
        serialiser_mark="",
        hidden_mark=r"\b(private|internal)\b",
    ),
    "csharp": Reachability(
        main="Main",
        injects_implementations=True,
        special="Program Startup Configure* Create*Builder Dispose* Deconstruct GetEnumerator"
        " GetAwaiter Equals GetHashCode ToString this *Controller *ViewComponent *Property",
        outside_mark=r"\b(extern|partial|operator|event|implicit|explicit)\b",
        decorator_mark=r"(?m)(?:^\s*\[|\]\s*\[|[(,]\s*\[)(?:\w+[.:] ?)*(\w+)(?=[\](,])",
        inert_decorators="Obsolete Pure MethodImpl Flags",
        inert_calls="new List Dictionary HashSet Regex object From[A-Z]*",
        inert_bases="*Exception IDisposable IEquatable IComparable IEnumerable",
        is_duck_typed=True,
        protocols="Invoke* Handle* On[A-Z]* Add ShouldSerialize* Select* Where Parse TryParse"
        " BindAsync MoveNext Current GetResult Get* Set*",
        private_mark=NEVER,
        extension_mark=r"\(this ",
        loaders=r"Type\.GetType\( \.Get(Exported)?Types\( \.DefinedTypes\b",
        reflection=r"""\.Get(Method|Field|Propert[yi]e?)(s\(|\((?!\s*"|nameof))""",
        hidden_mark=_NO_MODIFIER.format("public|protected"),
        manifests="*.csproj",
        published_mark=r"\A(?![\s\S]*(Sdk\.(Web|Worker|Blazor)|Exe</))[\s\S]*Sdk=",
    ),
    "rust": Reachability(
        entry_files="build.rs",
        special="_*",
        outside_mark=r"\bextern\b",
        decorator_mark=r"#\[(?:\w+::)*(\w+)",
        inert_decorators="inline must_use doc cold deprecated",
        record_decorators="derive",
        inert_calls="new from_* Some",
        finds_subtypes=False,
        private_mark=NEVER,
        block_mark=r"\n[ \t]*+(?=#\[|impl\b|unsafe impl\b)(?:(?=(#|[^{]*?\bfor\b))|)"
        r"(?:#\[.*\s*)?(?:unsafe )?impl\b",
        namespace_readers=r"paste! concat_idents! include!\(",
        hidden_mark=r"\A(?![\s\S]*?\bpub )",
        manifests="Cargo.toml",
        published_mark=r"\[lib\]",
        facade_mark=r"src/lib\.rs\n",
    ),
    "c": _C,
    "cpp": _C,
    "ruby": Reachability(
        loads_by_path=True,
        entry_files=f"{_LOADED_FOLDERS} *file *.rake *.gemspec *.ru *_helper.rb *_policy.rb"
        " *_controller.rb *_serializer.rb *_decorator.rb *_preview.rb generators/* db/*"
        " *_ext/* *patch* *patches/*",
        statement_mark=r"(?!require|end\b|=)[A-Za-z]",
        loaders=r"const_get\b constantize\b safe_constantize\b"
        r" \.(constants|descendants|subclasses)\b Dir[.\[]",
        namespace_readers=r"eval[\s(](?<!\.eval.) binding\b",
        form_mark=r"^\s*(def (self\.)?|class )?$",
        main="",
        special="initialize* method_missing respond_to_missing[?] const_missing inherited included"
        " extended prepended method_added VERSION Object Class Module String Symbol Array Hash"
        " Integer Float Numeric Range Time Date* Nil* TrueClass FalseClass File IO Proc Regexp",
        reopens_types=True,
        extension_mark="",
        decorator_mark=NEVER,
        inert_calls="freeze",
        inert_bases="*Error Exception Comparable Enumerable",
        registries=r"self\.inherited\b instance_methods\b public_methods\b",
        is_duck_typed=True,
        protocols="to_* each* call hash eql[?] inspect coerce succ as_json marshal_* *_with read*"
        " write close flush rewind on_* visit* perform *= [!a-z_]* *[?]",
        private_mark=NEVER,
        reflection=r"""send[\s(](?![:"'=]) public_send[\s(](?![:"'])"""
        r""" __send__[\s(](?![:"']) try\((?![:"']) method\((?![:"'])"""
        r""" define_method[\s(](?![:"'])""",
        manifests="*.gemspec",
        published_mark="",
    ),
    "php": Reachability(
        has_unused_files=True,
        loads_by_path=True,
        entry_files=f"{_LOADED_FOLDERS} index.php functions.php *Controller.php *Policy.php"
        " Listeners/* Components/* *.*.php",
        statement_mark=r"(?!namespace\b|use\b|declare\b)[a-zA-Z$(\\]|<(?!\?php\s*(declare.*)?$)",
        loaders=r"new\s\(?\$ \$\w++::(?!class\b) require(_once)?\b[^;\n]{0,300}\$"
        r" include(_once)?\b[^;\n]{0,300}\$ class_exists\(\$",
        namespace_readers=r"function_exists\(\$",
        main="",
        special="__*",
        injects_implementations=True,
        directive_mark=r"\* @[A-Z]",
        decorator_mark=r"#\[\\?(?:\w+\\)*(\w+)",
        inert_calls="array",
        inert_bases="*Exception *Error Countable Stringable JsonSerializable IteratorAggregate",
        is_duck_typed=True,
        protocols=f"{_ACCESSORS} handle* on[A-Z]* to[A-Z]* boot* register scope[A-Z]* stream_*",
        reflection=r"->\{?\$ ::\{?\$\w+\}?\( call_user_func"
        r" method_exists\([^,]*,\s*\$ get_class_methods\( ->getConstants\( constant\(",
        hidden_mark=r"\bprivate\b",
        manifests="composer.json",
        published_mark=r'\A(?![\s\S]*"type": *"project")[\s\S]*"autoload"',
        application_mark=r'"type": *"project"',
    ),
    "swift": Reachability(
        entry_files="Package.swift Package@*.swift",
        main="main",
        special="init deinit subscript callAsFunction CodingKeys wrappedValue projectedValue"
        " build[A-Z]* appendInterpolation",
        outside_mark=r"\b(override|dynamic|operator)\b",
        inert_decorators="discardableResult available inlinable inline escaping MainActor Sendable",
        private_mark=r"\b(file)?private\b(?!\()",
        block_mark=r"\n[ \t]*+(?:[@\w]+ )*extension [\w.]+(\s*:)?",
        hidden_mark=_NO_MODIFIER.format("public|open"),
        manifests="Package.swift *.podspec",
        published_mark=r"\.library\(|\.source_files",
    ),
}


def is_sample(path: str) -> bool:
    """Whether code is there to be read, copied, run by hand or fed to a test."""
    folders = re.sub(r"(^|/)(src|com|org)/.*", "/", path)  # A package's name does not count.
    return matches(_SAMPLES, folders) or matches(_TEST_DATA, path.lower())


def reachability_of(language: str) -> Reachability:
    return _ROWS[language]
