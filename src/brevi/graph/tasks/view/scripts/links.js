// Answers what `brevi refs`, `callers` and `callees` do, from the links.

const CREATES = new Set(["instantiates", "builds"]);
const RUNS = new Set([...CREATES, "calls", "calls-value", "references", "handles", "requests"]);

function withMembers(symbol) {
  const found = [symbol];
  for (const next of found) for (const member of next.members) found.push(member);
  return found;
}

const bodyOf = (symbol) => (symbol.owner ? withMembers(symbol) : [symbol]);
const lineKey = ({ file, line }) => `${file.number}:${line}`;

// One line can reach a symbol in several ways. A call is kept if there is one, and else the first.
function oneForEachLine(links, end) {
  const onOneLine = (same) => [...grouped(same, lineKey).values()];
  const groups = [...grouped(links, (link) => link[end]).values()].flatMap(onOneLine);
  return groups.map((same) => same.find((link) => link.role === "call") ?? same[0]);
}

// A class's uses include its constructors'. A link with `via` names a base method or a subclass.
function usesOf(symbol) {
  if (!symbol.owner) {
    const incoming = symbol.file.symbols.flatMap((imported) => imported.incoming);
    return incoming.filter((link) => link.kind === "imports");
  }
  const constructors = symbol.members.filter((member) => member.kind === "constructor");
  const mayReach = (link) =>
    symbol.kind === "constructor"
      ? CREATES.has(link.kind)
      : isUse(link) && link.evidence !== "super";
  return [
    ...[symbol, ...constructors].flatMap((target) => target.incoming),
    ...symbol.via.flatMap((via) => via.incoming.filter(mayReach).map((link) => ({ ...link, via }))),
  ];
}

// An import or an override names a symbol, but does not use it. Nor does a match of methods.
function isUse({ role, column }) {
  return role !== "import" && role !== "override" && (role !== "inherit" || column >= 0);
}

const isHandler = ({ kind, evidence }) => kind === "handles" && evidence !== "middleware";
const isIndirect = (link) => Boolean(link.via) || (link.role !== "call" && !isHandler(link));
const handlerOf = (route) =>
  route.file.links.find((link) => link.source === route && isHandler(link))?.target;

function callersOf(symbol) {
  return oneForEachLine(symbol.owner ? usesOf(symbol).filter(isUse) : usesOf(symbol), "source");
}

// The links that are written in a symbol. The index gives a variable's to what declares it.
function linksIn(symbol) {
  const body = new Set(bodyOf(symbol));
  const isInValue = ({ source, line, target }) =>
    !CALLABLE.has(symbol.kind) &&
    source === symbol.owner &&
    holdsLine(symbol, line) &&
    target !== symbol;
  const inFiles = [...new Set([...body].map((part) => part.file))].flatMap((file) => file.links);
  return inFiles.filter((link) => body.has(link.source) || isInValue(link));
}

// A class of middleware stands for its methods.
function calleesOf(symbol) {
  const links = linksIn(symbol).filter((link) => RUNS.has(link.kind));
  const middleware = new Set(
    links.filter((link) => link.evidence === "middleware").map((link) => link.target),
  );
  return oneForEachLine(
    links.filter((link) => !middleware.has(link.target.owner)),
    "target",
  );
}

// What a type, a field or a constant uses outside itself.
function usedBy(symbol) {
  const body = new Set(bodyOf(symbol));
  return oneForEachLine(
    linksIn(symbol).filter((link) => isUse(link) && !body.has(link.target)),
    "target",
  );
}

// The words of a file that may name a symbol: see unsettled.py.
function unsettledIn(file, isWanted = () => true) {
  const found = [];
  for (let n = 0; n < file.unsettled.length; n += 3) {
    if (!isWanted(file.unsettled[n + 2])) continue;
    const [line, column, doubt] = file.unsettled.slice(n, n + 3);
    found.push({ file, line, column, reason: project.doubts[doubt][0] });
  }
  return found;
}

function unsettledUsesOf(symbol) {
  const row = symbols.indexOf(symbol);
  const mayName = project.doubts.map(([, candidates]) => candidates.includes(row));
  const placeKey = (place) => `${lineKey(place)}:${place.column}`;
  const settled = new Set(
    usesOf(symbol)
      .filter((link) => !link.via)
      .map(placeKey),
  );
  const found = files.flatMap((file) => unsettledIn(file, (doubt) => mayName[doubt]));
  return found.filter((place) => !settled.has(placeKey(place)));
}
