// Prints, for each call in the listed files, where the TypeScript checker says that it goes.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("typescript");

const [root, listing] = process.argv.slice(2).map((each) => each.replaceAll("\\", "/"));
const listed = fs.readFileSync(listing, "utf8").split("\n").map((file) => `${root}/${file}`);
const files = listed.filter((file) => !file.endsWith(".json"));
const ours = new Set(files);
const seesInstalled = Boolean(process.env.SEE_INSTALLED);

const OPTIONS = {
  allowImportingTsExtensions: true,
  allowJs: true,
  esModuleInterop: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  noEmit: true,
  skipLibCheck: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  ...(seesInstalled ? { typeRoots: [`${root}/node_modules/@types`] } : { types: [] }),
};

// Installed packages make a key differ from one machine to the next, so by default they are hidden.
const disk = { ...ts.sys, fileExists: (file) => isInside(file) && ts.sys.fileExists(file) };
const isInside = (file) => file.startsWith(`${root}/`) && (seesInstalled || !file.includes("/node_modules/", root.length));

/** A folder's compiler options, limited to those that locate modules. */
const settings = remembered((folder) => {
  const file = ["tsconfig.json", "jsconfig.json"].map((name) => `${folder}/${name}`).find(disk.fileExists);
  if (!file) return folder.length > root.length ? settings(path.posix.dirname(folder)) : OPTIONS;
  const { config } = ts.readConfigFile(file, ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, { ...disk, readDirectory: () => [] }, folder);
  const { baseUrl, customConditions, paths, pathsBasePath } = options;
  return { ...OPTIONS, baseUrl, customConditions, paths, pathsBasePath };
});

/** The folder of each of the repository's own packages, which a workspace would link. */
const packages = new Map();
for (const manifest of listed.filter((file) => file.endsWith("/package.json"))) {
  const { config } = ts.readConfigFile(manifest, ts.sys.readFile);
  packages.set(config.name, { home: path.posix.dirname(manifest), exports: config.exports });
}

const packageOf = (name) => name.match(/^(@[^/]*\/)?[^/]*/)[0];

function resolve(name, folder) {
  const from = (at, what) => ts.resolveModuleName(what, `${at}/index.ts`, settings(at), disk);
  const found = from(folder, name);
  const { home, exports } = packages.get(packageOf(name)) ?? {};
  if (found.resolvedModule || !home) return found;
  // A package can name itself only through `exports`. Without them it is read as a folder.
  return from(home, exports ? name : `.${name.slice(packageOf(name).length) || "/"}`);
}

const host = ts.createCompilerHost(OPTIONS, true);
host.resolveModuleNameLiterals = (names, file) =>
  names.map((name) => resolve(name.text, path.posix.dirname(file)));
const program = ts.createProgram(files, OPTIONS, host);
const checker = program.getTypeChecker();
const sources = program.getSourceFiles().filter((source) => ours.has(source.fileName));

function remembered(work) {
  const answers = new Map();
  return (key) => (answers.has(key) ? answers : answers.set(key, work(key))).get(key);
}

function walk(node, visit) {
  visit(node);
  ts.forEachChild(node, (child) => walk(child, visit));
}

const lineOf = (node, at = node.getStart()) => node.getSourceFile().getLineAndCharacterOfPosition(at).line + 1;
const fileOf = (node) => node.getSourceFile().fileName.slice(root.length + 1);
const isOurs = (node) => ours.has(node.getSourceFile().fileName);

function unwrapped(node) {
  const isWrapper = (each) =>
    ts.isParenthesizedExpression(each) || ts.isAssertionExpression(each) ||
    ts.isSatisfiesExpression(each) || ts.isNonNullExpression(each);
  while (node && isWrapper(node)) node = node.expression;
  return node;
}

function target(declaration) {
  const name = ts.getNameOfDeclaration(declaration);
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  const isFirst = statement.declarationList?.declarations[0] === declaration;
  const whole = isFirst ? statement : declaration;
  const line = lineOf(name ?? declaration);
  return {
    file: fileOf(declaration),
    name: ts.isConstructorDeclaration(declaration) ? "constructor" : (name?.text ?? "default"),
    line,
    start_line: Math.min(lineOf(whole), line),
    doc_line: Math.min(lineOf(whole, whole.getStart(undefined, true)), line),
  };
}

function declarationsOf(name) {
  let symbol = ts.isShorthandPropertyAssignment(name.parent)
    ? checker.getShorthandAssignmentValueSymbol(name.parent)
    : checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const isType = (each) =>
    ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each) || ts.isModuleDeclaration(each);
  return (symbol?.declarations ?? []).filter((each) => !isType(each));
}

/** A declaration's initial value. */
function given(declaration) {
  if (ts.isShorthandPropertyAssignment(declaration)) return declaration.name;
  if (ts.isExportAssignment(declaration)) return unwrapped(declaration.expression);
  if (ts.isBinaryExpression(declaration)) return unwrapped(declaration.right);
  if (ts.isPropertyAccessExpression(declaration)) return unwrapped(declaration.parent.right);
  const canChange = ts.isParameter(declaration) || ts.isBindingElement(declaration);
  return canChange ? undefined : unwrapped(declaration.initializer);
}

/** Every declaration that a name refers to, and whether it is surely a function or a class. */
function follow(name, seen = new Set()) {
  const found = { declarations: [], isDirect: false };
  for (const declaration of declarationsOf(name).filter((each) => isOurs(each) && !seen.has(each))) {
    seen.add(declaration);
    found.declarations.push(declaration);
    const value = given(declaration);
    const code = [declaration, value].find(
      (each) => each && (ts.isClassLike(each) || (ts.isFunctionLike(each) && !ts.isAccessor(each))),
    );
    if (code) {
      found.isDirect = true;
      found.declarations.push(code, ...(code.members?.filter(ts.isConstructorDeclaration) ?? []));
    } else if (value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value))) {
      const further = follow(value.name ?? value, seen);
      found.declarations.push(...further.declarations);
      found.isDirect ||= further.isDirect && (!ts.isVariableDeclaration(declaration) || isConstant(declaration));
    }
  }
  return found;
}

const isConstant = (variable) => (ts.getCombinedNodeFlags(variable) & ts.NodeFlags.Const) !== 0;

/** From each member to those that override it, by a written `extends` or `implements`. */
const overriding = new Map();
function noteOverrides(node) {
  if (!ts.isClassLike(node) && !ts.isInterfaceDeclaration(node)) return;
  for (const base of (node.heritageClauses ?? []).flatMap((clause) => clause.types)) {
    const type = checker.getTypeAtLocation(base);
    for (const member of node.members.filter((each) => each.name?.text)) {
      for (const above of checker.getPropertyOfType(type, member.name.text)?.declarations ?? []) {
        overriding.set(above, [...(overriding.get(above) ?? []), member]);
      }
    }
  }
}

function overrides(declarations) {
  const found = new Set(declarations);
  for (const each of found) for (const below of overriding.get(each) ?? []) found.add(below);
  return [...found].slice(new Set(declarations).size);
}

function isFromPackage(callee) {
  while (ts.isPropertyAccessExpression(callee)) callee = callee.expression;
  if (!ts.isIdentifier(callee)) return false;
  const symbol = checker.getSymbolAtLocation(callee);
  if (!symbol) return true; // a global that a package declares, such as `expect`
  if (!(symbol.flags & ts.SymbolFlags.Alias)) return false;
  const from = ts.findAncestor(symbol.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier;
  const isOwn = !from || from.text.startsWith(".") || packages.has(packageOf(from.text));
  return !isOwn && !checker.getSymbolAtLocation(from);
}

function judge(call) {
  if (!ts.isCallOrNewExpression(call) && !ts.isTaggedTemplateExpression(call)) return;
  const callee = unwrapped(call.tag ?? call.expression);
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (!ts.isMemberName(name) && name.kind !== ts.SyntaxKind.SuperKeyword) return;
  const { declarations, isDirect } = follow(name);
  let status = isDirect ? "internal" : "indirect";
  if (!declarations.length) {
    status = declarationsOf(name).length || isFromPackage(callee) ? "external" : "unknown";
  } else if (!isDirect && checker.getTypeAtLocation(callee).flags & ts.TypeFlags.Any) {
    status = "unknown";
  } else if (!isDirect) {
    const held = checker.getTypeAtLocation(callee).symbol?.declarations ?? [];
    declarations.push(...held.filter((each) => isOurs(each) && ts.isFunctionLike(each)));
  }
  const distinct = (found) => [...new Map(found.map(target).map((t) => [`${t.file}:${t.line}:${t.name}`, t])).values()];
  const site = { file: fileOf(call), name: name.getText(), line: lineOf(name), start_line: lineOf(call), status };
  rows.push(JSON.stringify({ ...site, targets: distinct(declarations), overrides: distinct(overrides(declarations)) }));
}

const rows = [];
for (const source of sources) walk(source, noteOverrides);
for (const source of sources) walk(source, judge);
fs.writeFileSync(1, rows.map((row) => `${row}\n`).join(""));
