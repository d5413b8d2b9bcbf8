// Turns the tables from contents.py into objects, and answers queries on them.

const project = JSON.parse(document.getElementById("contents").textContent);

const USES = new Set(["calls", "instantiates", "builds", "calls-value", "references"]);
const CREATES = new Set(["instantiates", "builds"]);
const DERIVES = new Set(["extends", "implements", "overrides"]);

// A place is a folder or a file. The root's path is empty.
const root = { kind: "folder", path: "", name: project.name || "/", children: [], size: 0, files: 0 };
const places = new Map([["", root]]);

function placeAt(path, kind) {
  if (!places.has(path)) {
    const slash = path.lastIndexOf("/");
    const parent = placeAt(path.slice(0, Math.max(slash, 0)), "folder");
    const name = path.slice(slash + 1);
    const place = { kind, path, name, parent, children: [], symbols: [], size: 0, files: 0 };
    parent.children.push(place);
    places.set(path, place);
  }
  return places.get(path);
}

// The place and those above it, the root first.
function ancestry(place) {
  return place.parent ? [...ancestry(place.parent), place] : [place];
}

const files = project.files.map(([path, isAside]) => Object.assign(placeAt(path, "file"), { isAside }));

const symbols = project.symbols.map(
  ([name, kind, file, line, owner, rank, signature, doc, unresolvedNamed, unresolvedInside]) => ({
    name: owner < 0 ? `${files[file].name} (top level)` : name,
    kind: project.texts[kind], signature: project.texts[signature], doc: project.texts[doc],
    file: files[file], line, owner, rank, unresolvedNamed, unresolvedInside,
    members: [], incoming: [], outgoing: [], via: [],
  }),
);
for (const symbol of symbols) {
  symbol.owner = symbols[symbol.owner];
  symbol.owner?.members.push(symbol);
  symbol.file.symbols.push(symbol);
}
for (const [symbol, others] of project.reachedVia) symbols[symbol].via = others.map((n) => symbols[n]);
for (const file of files) {
  for (const place of ancestry(file)) {
    place.size += file.symbols.length - 1;
    place.files += 1;
    place.isAside = file.isAside && place.isAside !== false;
  }
}

for (const [source, target, kind, file, line, evidence, text] of project.links) {
  const link = {
    source: symbols[source], target: symbols[target], kind: project.linkKinds[kind],
    file: files[file], line, evidence: project.texts[evidence], text: project.texts[text],
  };
  link.source.outgoing.push(link);
  link.target.incoming.push(link);
}

function withMembers(symbol) {
  const found = [symbol];
  for (const next of found) for (const member of next.members) found.push(member);
  return found;
}

// One line can reach a symbol in several ways. The first is kept.
function distinct(found, end) {
  const seen = new Map();
  return found.filter((link) => {
    const lines = seen.get(link[end]) ?? seen.set(link[end], new Set()).get(link[end]);
    const key = `${link.line} ${link.file.path}`;
    return !lines.has(key) && lines.add(key);
  });
}

// These two answer as `brevi callers` and `brevi callees` do.
function callersOf(symbol) {
  if (!symbol.owner) {
    const incoming = symbol.file.symbols.flatMap((imported) => imported.incoming);
    return distinct(incoming.filter((link) => link.kind === "imports"), "source");
  }
  const constructors = symbol.members.filter((member) => member.kind === "constructor");
  const direct = [symbol, ...constructors].flatMap((target) => target.incoming);
  const mayReach = (link) =>
    symbol.kind === "constructor" ? CREATES.has(link.kind) : link.evidence !== "super";
  const indirect = symbol.via.flatMap((via) =>
    via.incoming.filter(mayReach).map((link) => ({ ...link, via })),
  );
  return distinct([...direct, ...indirect].filter((link) => USES.has(link.kind)), "source");
}

function bodyOf(symbol) {
  return symbol.owner ? withMembers(symbol) : [symbol];
}

function calleesOf(symbol) {
  const outgoing = bodyOf(symbol).flatMap((source) => source.outgoing);
  return distinct(outgoing.filter((link) => USES.has(link.kind)), "target");
}

const byRank = (a, b) => a.rank - b.rank;

// Return a map from each key to its items, in the order of first appearance.
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
}
