// Reads what a person types into the search box or a filter.

// A file and a line, as editors, compilers, tracebacks and GitHub write them.
const PLACE = /(?:\.+[/\\])*([^\s"(]+\.\w+)(?::(?:line )?|#L|", line |\((?=\d+,\d+\)))(\d+)\S*/;

// `place` is { path, line }, if the text has one.
function parseQuery(text) {
  const written = text.trim().replace(/(?<=\S)\(\)?(?=\s|$)/g, "");
  const place = written.match(PLACE);
  const rest = place ? written.replace(place[0], "") : written;
  return {
    place: place && { path: place[1].toLowerCase().replaceAll("\\", "/"), line: Number(place[2]) },
    name: dotted(rest),
    words: rest.toLowerCase().split(/\s+/).filter(Boolean),
  };
}

const dotted = (name) => name.replace(/(?<=\S)(::|->|#|\\)(?=[\p{L}\d_])/gu, ".");
const hasWords = (text, words) =>
  words.every((word) => text.includes(word) || text.includes(dotted(word)));

// The typed path may be the end of the file's, or start outside the project.
function isFileOf({ path }, file) {
  const [typed, own] = [`/${path}`, `/${file.path.toLowerCase()}`];
  return own.endsWith(typed) || typed.endsWith(own);
}

// A symbol's name in its own module, and in each module that imports it, such as `scrapy.Request`.
function publicNames(symbol) {
  if (!symbol.owner) return [symbol.file.module];
  const imports = symbol.incoming.filter((link) => link.role === "import");
  const prefixes = [...publicNames(symbol.owner), ...imports.map((link) => link.file.module)];
  return prefixes.map((prefix) => `${prefix}.${ownName(symbol)}`);
}

function isPublicName(name, symbol) {
  const wanted = name.toLowerCase();
  const isIt = (each) => each.toLowerCase() === wanted;
  return wanted.endsWith(`.${ownName(symbol).toLowerCase()}`) && publicNames(symbol).some(isIt);
}

// The text in which words are looked for. A subject is a symbol or a place.
function wordsOf(subject) {
  const { file, name, path } = subject;
  return (file ? `${file.path} ${file.module}.${name}` : path).toLowerCase();
}

// Whether a filter keeps the row of a symbol or a place.
const isRowOf = (query, subject) =>
  (!query.place || isAt(query.place, subject)) &&
  (hasWords(wordsOf(subject), query.words) ||
    Boolean(subject.file && isPublicName(query.name, subject)));

const isAt = (place, subject) =>
  subject.file
    ? isFileOf(place, subject.file) && holdsLine(subject, place.line)
    : isFileOf(place, subject);

// Whether a filter keeps the row of a link, which is headed by `symbol` and shows a line.
function isLinkOf(query, link, symbol) {
  const { place, words, name } = query;
  const isHere = () => isFileOf(place, link.file) && link.line === place.line;
  if (place && !isHere() && !(symbol.owner && isAt(place, symbol))) return false;
  const source = sourceOf(link.file);
  const text = `${wordsOf(symbol)} ${link.file.path} ${source ? lineText(source, link.line) : ""}`;
  const named = [symbol, link.target, link.target?.kind === "constructor" && link.target.owner];
  return (
    hasWords(text.toLowerCase(), words) || named.some((each) => each && isPublicName(name, each))
  );
}
