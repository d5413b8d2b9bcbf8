// Turns the tables from contents.py into folders, files, symbols and links.

const byId = (id) => document.getElementById(id);
const project = JSON.parse(byId("contents").textContent);

// A place is a folder or a file. The root's path is empty.
const newPlace = (kind, path, name) => ({ kind, path, name, children: [], size: 0, files: 0 });
const root = newPlace("folder", "", project.name || "/");
const places = new Map([["", root]]);

function placeAt(path, kind) {
  if (!places.has(path)) {
    const slash = path.lastIndexOf("/");
    const parent = placeAt(path.slice(0, Math.max(slash, 0)), "folder");
    const place = { ...newPlace(kind, path, path.slice(slash + 1)), parent };
    parent.children.push(place);
    places.set(path, place);
  }
  return places.get(path);
}

// The place and those above it, the root first.
function ancestry(place) {
  return place.parent ? [...ancestry(place.parent), place] : [place];
}

function filesIn(place) {
  return place.kind === "file" ? [place] : place.children.flatMap(filesIn);
}

// Tests, examples and scripts are "aside". So is a folder that holds nothing else.
const files = project.files.map((row, number) =>
  Object.assign(placeAt(row.path, "file"), row, { number, symbols: [], links: [] }),
);

// The one symbol of a file that has no owner stands for the file's top level.
const symbols = project.symbols.map((row) => {
  const [name, kind, file, owner, rank, line, column, first, last] = row;
  const [signature, doc, unresolved, isInTest] = row.slice(9);
  return {
    name: owner < 0 ? `${files[file].name} (top level)` : name,
    kind: project.texts[kind],
    signature: project.texts[signature],
    doc: project.texts[doc],
    file: files[file],
    isAside: files[file].isAside || isInTest > 0,
    owner,
    rank,
    line,
    column,
    first,
    last,
    unresolved,
    members: [],
    incoming: [],
    via: [],
    entryKind: "",
  };
});
for (const symbol of symbols) {
  symbol.owner = symbols[symbol.owner];
  if (symbol.owner) symbol.owner.members.push(symbol);
  else symbol.file.topLevel = symbol;
  symbol.file.symbols.push(symbol);
}
for (const [row, others] of project.reachedVia) symbols[row].via = others.map((n) => symbols[n]);
for (const [row, kind] of project.entryPoints) symbols[row].entryKind = kind;

// A link is a use or an edge: see links.py. `kind` is the edge's, and is empty for a use with none.
for (const file of files) {
  const numbers = project.files[file.number].links;
  for (let n = 0; n < numbers.length; n += 5) {
    const [role, kind, evidence] = project.manners[numbers[n + 4]];
    const [source, target] = [symbols[numbers[n + 2]], symbols[numbers[n + 3]]];
    const [line, column] = [numbers[n], numbers[n + 1]];
    const link = { file, line, column, source, target, role, kind, evidence };
    file.links.push(link);
    target.incoming.push(link);
  }
  for (const place of ancestry(file)) {
    place.size += file.symbols.length - 1;
    place.files += 1;
    place.isAside = file.isAside && place.isAside !== false;
  }
}

const CALLABLE = new Set("function method constructor prototype macro route module".split(" "));

const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);
const byRank = (a, b) => a.rank - b.rank;
const ownName = ({ name, kind }) =>
  kind === "route" ? name : name.slice(name.lastIndexOf(".") + 1);
const holdsLine = (symbol, line) => symbol.first <= line && line <= symbol.last;

// The innermost symbol that holds a line, if any does.
function symbolAt(file, line) {
  const around = file.symbols.filter(
    (each) => each.owner && each.kind !== "route" && holdsLine(each, line),
  );
  return around.sort((a, b) => a.last - a.first - (b.last - b.first))[0];
}

// The shortest end of a file's path that no other file has, such as `http/__init__.py`.
const filesByName = grouped(files, (file) => file.name);
function shortPath(file) {
  const ends = file.path.split("/").map((_, n, parts) => parts.slice(-n - 1).join("/"));
  const isShared = (end) =>
    filesByName.get(file.name).some((f) => f !== file && f.path.endsWith(`/${end}`));
  return (file.shortPath ??= ends.find((end) => !isShared(end)) ?? file.path);
}

// Return a map from each key to its items, in the order of first appearance.
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
}
