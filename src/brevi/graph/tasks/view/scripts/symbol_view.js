// The view of one symbol: its neighbours, its source, and each line that uses it.

const ROLE_TITLES = {
  call: "Called",
  write: "Written",
  read: "Read",
  type: "Used as a type",
  inherit: "Inherited",
  implicit: "Used implicitly",
  string: "Named in a string",
  override: "Overridden",
  import: "Imported",
};
const UNSEARCHED = "Templates, configuration and longer strings may name it too. See ";
const CALL_WORDS = new Map([
  ["route", ["Requested from", "caller", "Runs"]],
  ["module", ["Imported by", "importer", "Calls"]],
]);

// The links' other ends, each with its links: production code first, calls before other uses, and
// then the most central.
function neighbours(links, end) {
  const sorted = links.toSorted((a, b) => isIndirect(a) - isIndirect(b) || a.line - b.line);
  return [...grouped(sorted, (link) => link[end])].sort(
    ([a, [toA]], [b, [toB]]) =>
      a.isAside - b.isAside || isIndirect(toA) - isIndirect(toB) || byRank(a, b),
  );
}

const inOrder = (links, end) => neighbours(links, end).flatMap(([, found]) => found);

const asWritten = (a, b) =>
  isHandler(b) - isHandler(a) ||
  a.target.isAside - b.target.isAside ||
  a.line - b.line ||
  a.column - b.column;

function roleLists(symbol, roles) {
  const byRole = grouped(usesOf(symbol), (link) => link.role);
  return roles.map((role) => {
    const links = inOrder(oneForEachLine(byRole.get(role) ?? [], "source"), "source");
    return linkList(ROLE_TITLES[role], links, "source", "symbol", 5);
  });
}

function unsettledList(symbol) {
  const unlikely = ({ file, reason }) => 2 * file.isAside + (reason === "string");
  const found = [...grouped(unsettledUsesOf(symbol), lineKey).values()].map(([first]) => first);
  found.sort((a, b) => unlikely(a) - unlikely(b));
  const holder = (word) => (word.source ??= symbolAt(word.file, word.line) ?? word.file.topLevel);
  return list("Unsettled", found, (word) => linkRow(word, holder(word)), {
    count: (kept) => `${counted(kept.length, "line")} that may use it`,
    keeps: (query, word) => isLinkOf(query, word, holder(word)),
    length: 5,
  });
}

function callLists(symbol, callers, callees) {
  const unresolved = sum(bodyOf(symbol).map((part) => part.unresolved));
  const [from, noun, to] = CALL_WORDS.get(symbol.kind) ?? ["Called from", "caller", "Calls"];
  return [
    linkList(from, inOrder(callers, "source"), "source", noun) ?? note("No caller is known."),
    unsettledList(symbol),
    linkList(to, callees.toSorted(asWritten), "target", "callee"),
    unresolved > 0 &&
      note(
        `${counted(unresolved, "call")} here could not be resolved. See `,
        command("callees", symbol, "--unresolved"),
      ),
    ...(symbol.owner ? roleLists(symbol, ["override", "import"]) : []),
  ];
}

function useLists(symbol) {
  const lists = roleLists(symbol, Object.keys(ROLE_TITLES)).filter(Boolean);
  return [...(lists.length ? lists : [note("No use is known.")]), unsettledList(symbol)];
}

function relativeLists(symbol) {
  const isBase = ({ source, role }) =>
    source === symbol && (role === "inherit" || role === "override");
  const bases = new Set(symbol.file.links.filter(isBase).map((link) => link.target));
  const namesakes = namesakesOf(symbol.file, symbol.name).filter((other) => other !== symbol);
  return [
    symbolList("Bases", [...bases]),
    symbolList("Same name", namesakes, { rowOf: namesakeRow }),
    symbolList("Members", symbol.members, {
      rowOf: (each) => subjectRow(each, ownName(each), each.kind),
    }),
  ];
}

function symbolView(symbol, address) {
  const isCallable = CALLABLE.has(symbol.kind);
  const [incoming, outgoing] = [callersOf(symbol), isCallable ? calleesOf(symbol) : usedBy(symbol)];
  const [user, usedOne] = isCallable ? ["caller", "callee"] : ["dependent", "dependency"];
  const users = { noun: user, groups: neighbours(incoming, "source") };
  const used = { noun: usedOne, groups: neighbours(outgoing, "target") };
  const isRoute = symbol.kind === "route";
  const description = !isRoute && descriptionOf(symbol);
  const handler = isRoute && handlerOf(symbol);
  return {
    main: [
      heading(symbol, description && element("p.description", {}, description)),
      diagramCard(
        isCallable ? "Calls" : "Uses",
        (width) => arrangeAround(symbol, users, used, width),
        note("A solid arrow is a direct call, and a dashed one is any other use. Tests are grey."),
      ),
      sourceCard(symbol, Number(address.get("at"))),
      handler && sourceCard(handler, 0, "Handler"),
    ],
    panel: [
      ...(isCallable ? callLists(symbol, incoming, outgoing) : useLists(symbol)),
      ...relativeLists(symbol),
      symbol.owner && !isRoute && note(UNSEARCHED, command("refs", symbol)),
    ],
  };
}
