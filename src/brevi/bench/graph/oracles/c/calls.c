/* calls ROOT FILE FLAG...: what libclang finds in one translation unit, in tab-separated rows.
 *
 *   file     PATH                      a file under ROOT that the unit includes
 *   missing                            an include was not found
 *   alias    NAME OTHER                #define NAME OTHER
 *   defines  USR PLACE                 a function with its body
 *   declares USR PLACE                 a function without it
 *   call     KIND NAME PLACE START USR DECLARATION DEFINITION PATTERN_USR PATTERN_DEFINITION
 *   entity   IS_DEFINITION USR NAME PLACE      any declaration, or a macro (which has no USR)
 *   name     IS_REQUIRED NAME PLACE DECLARATION
 *
 * A place is three columns: a path from ROOT (empty outside it), a line and an offset.
 * That of a call is the start of the callee's name, or its end if the call is dependent.
 */
#include <clang-c/Index.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *root;
static CXTranslationUnit unit;

static const char *path_of(CXFile file) {
    static CXFile last;
    static char *real;
    size_t length = strlen(root);
    if (!file) return "";
    if (file != last) {
        CXString name = clang_getFileName(file);
        free(real);
        real = realpath(clang_getCString(name), NULL);
        last = file;
        clang_disposeString(name);
    }
    return real && !strncmp(real, root, length) && real[length] == '/' ? real + length + 1 : "";
}

static int is_inside(CXCursor cursor) {
    CXFile file;
    clang_getFileLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return *path_of(file);
}

static void put(CXString text) {
    printf("\t%s", clang_getCString(text) ? clang_getCString(text) : "");
    clang_disposeString(text);
}

static void put_place(CXSourceLocation location) {
    CXFile file;
    unsigned line, offset;
    clang_getFileLocation(location, &file, &line, NULL, &offset);
    printf("\t%s\t%u\t%u", path_of(file), line, offset);
}

static enum CXChildVisitResult take_first(CXCursor cursor, CXCursor parent, CXClientData first) {
    *(CXCursor *)first = cursor;
    return CXChildVisit_Break;
}

/* The name or the member that a call starts with, behind conversions and brackets. */
static CXCursor callee_of(CXCursor call) {
    for (;;) {
        CXCursor first = clang_getNullCursor();
        clang_visitChildren(call, take_first, &first);
        if (first.kind != CXCursor_UnexposedExpr && first.kind != CXCursor_ParenExpr &&
            first.kind != CXCursor_UnaryOperator)
            return first;
        call = first;
    }
}

static int is_function(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
    case CXCursor_CXXMethod:
    case CXCursor_Constructor:
    case CXCursor_FunctionTemplate:
        return 1;
    default:
        return 0;
    }
}

static void put_call(CXCursor call) {
    CXCursor target = clang_getCursorReferenced(call), name = call, pattern;
    CXSourceLocation place;
    const char *kind = "constructor";
    unsigned start;
    if (target.kind != CXCursor_Constructor) {
        name = callee_of(call);
        if (name.kind != CXCursor_DeclRefExpr && name.kind != CXCursor_MemberRefExpr) return;
        target = clang_getCursorReferenced(name);
        if (target.kind == CXCursor_VarDecl || target.kind == CXCursor_ParmDecl ||
            target.kind == CXCursor_FieldDecl)
            kind = "variable";
        else if (is_function(target) && target.kind != CXCursor_FunctionTemplate)
            kind = "function";
        else
            kind = "dependent";
    }
    place = clang_getCursorLocation(name);
    if (!strcmp(kind, "dependent")) place = clang_getRangeEnd(clang_getCursorExtent(name));
    clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(call)), NULL, &start, NULL, NULL);
    printf("call\t%s", kind);
    put(clang_getCursorSpelling(target));
    put_place(place);
    printf("\t%u", start);
    put(clang_getCursorUSR(target));
    put_place(clang_getCursorLocation(target));
    put_place(clang_getCursorLocation(clang_getCursorDefinition(target)));
    pattern = clang_getSpecializedCursorTemplate(target);
    put(clang_getCursorUSR(pattern));
    put_place(clang_getCursorLocation(clang_getCursorDefinition(pattern)));
    puts("");
}

/* Whether a declaration is a macro, or is outside any function and no parameter. */
static int is_required(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_ParmDecl:
    case CXCursor_TemplateTypeParameter:
    case CXCursor_NonTypeTemplateParameter:
    case CXCursor_TemplateTemplateParameter:
        return 0;
    default:
        while (clang_isDeclaration(cursor.kind)) {
            cursor = clang_getCursorSemanticParent(cursor);
            if (is_function(cursor) || cursor.kind == CXCursor_Destructor ||
                cursor.kind == CXCursor_ConversionFunction)
                return 0;
        }
        return 1;
    }
}

static void put_name(CXCursor name, CXCursor target, int required) {
    printf("name\t%d", required);
    put(clang_getCursorSpelling(target));
    put_place(clang_getCursorLocation(name));
    put_place(clang_getCursorLocation(target));
    puts("");
}

static void put_use(CXCursor name) {
    CXCursor target = clang_getCursorReferenced(name);
    if (clang_isDeclaration(target.kind) || target.kind == CXCursor_MacroDefinition)
        put_name(name, target, is_required(target));
}

/* libclang does not count C's `int count;` as a definition. */
static int is_tentative_definition(CXCursor cursor) {
    return cursor.kind == CXCursor_VarDecl && !clang_Cursor_hasVarDeclExternalStorage(cursor) &&
           clang_getCursorSemanticParent(cursor).kind == CXCursor_TranslationUnit;
}

static void put_entity(CXCursor cursor) {
    int is_macro = cursor.kind == CXCursor_MacroDefinition;
    CXFile file;
    unsigned line;
    printf("entity\t%d",
           is_macro || clang_isCursorDefinition(cursor) || is_tentative_definition(cursor));
    put(clang_getCursorUSR(is_macro ? clang_getNullCursor() : cursor));
    put(clang_getCursorSpelling(cursor));
    put_place(clang_getCursorLocation(cursor));
    /* For a name in a macro's body, this is where it is written and not where the macro is used. */
    clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, &line, NULL, NULL);
    printf("\t%s\t%u\n", path_of(file), line);
    /* A copy constructor's line also uses the class, so the key must allow both. */
    if (cursor.kind == CXCursor_Constructor) {
        put_name(cursor, cursor, 0);
        put_name(cursor, clang_getCursorSemanticParent(cursor), 0);
    }
}

static void put_names(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_MemberRef:
    case CXCursor_VariableRef:
    case CXCursor_TypeRef:
    case CXCursor_TemplateRef:
    case CXCursor_MacroExpansion:
        put_use(cursor);
        break;
    default:
        if (clang_isDeclaration(cursor.kind) || cursor.kind == CXCursor_MacroDefinition)
            put_entity(cursor);
    }
}

static void put_alias(CXCursor macro) {
    CXToken *tokens;
    unsigned count;
    clang_tokenize(unit, clang_getCursorExtent(macro), &tokens, &count);
    if (count == 2) {
        printf("alias");
        put(clang_getTokenSpelling(unit, tokens[0]));
        put(clang_getTokenSpelling(unit, tokens[1]));
        puts("");
    }
    clang_disposeTokens(unit, tokens, count);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData unused) {
    if (parent.kind == CXCursor_TranslationUnit && !is_inside(cursor)) return CXChildVisit_Continue;
    put_names(cursor);
    if (cursor.kind == CXCursor_CallExpr) {
        put_call(cursor);
    } else if (cursor.kind == CXCursor_MacroDefinition) {
        put_alias(cursor);
    } else if (cursor.kind == CXCursor_InclusionDirective) {
        if (!clang_getIncludedFile(cursor)) puts("missing");
        else printf("file\t%s\n", path_of(clang_getIncludedFile(cursor)));
    } else if (is_function(cursor)) {
        fputs(clang_isCursorDefinition(cursor) ? "defines" : "declares", stdout);
        put(clang_getCursorUSR(cursor));
        put_place(clang_getCursorLocation(cursor));
        puts("");
    }
    return CXChildVisit_Recurse;
}

int main(int count, const char **arguments) {
    root = arguments[1];
    unit = clang_parseTranslationUnit(
        clang_createIndex(1, 0), arguments[2], arguments + 3, count - 3, NULL, 0,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_KeepGoing);
    if (!unit) {
        fprintf(stderr, "libclang could not read %s\n", arguments[2]);
        return 1;
    }
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, NULL);
    return 0;
}
