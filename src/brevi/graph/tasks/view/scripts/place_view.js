// The view of a folder or a file: its diagram, its ways in, its contents and its dependencies.

function dependencyList(title, dependencies, nameOf) {
  const rowOf = (each) => {
    const parts = [
      element("span.name", {}, wrapped(nameOf(each))),
      element("span.faint", {}, counted(each.links.length, "use")),
    ];
    return element("a.row.pair", { href: each.href, "data-kind": "folder" }, parts);
  };
  const keeps = (query, each) => hasWords(nameOf(each).toLowerCase(), query.words);
  const count = (kept) => counted(kept.length, "dependency");
  return list(title, dependencies, rowOf, { count, keeps, length: 5 });
}

function openDependency(place, { from, to, links }) {
  const title = `${fullLabel(from)} → ${fullLabel(to)}`;
  const sorted = links.toSorted((a, b) => (a.role === "import") - (b.role === "import"));
  const count = (kept) => counted(kept.length, "use");
  const keeps = (query, link) => isLinkOf(query, link, link.source);
  return [
    element("a.close", { href: addressOf(place) }, `← All of ${place.name}`),
    list(title, sorted, (link) => linkRow(link, link.source), { count, keeps, length: 20 }),
  ];
}

function entryLists(place, withTests) {
  const inside = new Set(filesIn(place));
  const isWanted = ({ file }) => inside.has(file) && (withTests || !file.isAside);
  const entries = project.entryPoints.map(([row]) => symbols[row]).filter(isWanted);
  const routeRow = (route) => subjectRow(route, route.name, handlerOf(route)?.name ?? "");
  const entryRow = (entry) =>
    subjectRow(entry, entry.name, `${entry.entryKind} · ${shortPath(entry.file)}`);
  const byKind = grouped(entries, (entry) => entry.kind === "route");
  return [
    symbolList("Routes", byKind.get(true) ?? [], { rowOf: routeRow, noun: "route", length: 8 }),
    symbolList("Entry points", byKind.get(false) ?? [], {
      rowOf: entryRow,
      noun: "entry point",
      length: 5,
    }),
  ];
}

function contentLists(place) {
  if (place.kind === "file") {
    const rowOf = (symbol) => subjectRow(symbol, symbol.name, `line ${symbol.line}`);
    return [symbolList("Outline", place.symbols, { rowOf, noun: "entry", length: 20 })];
  }
  const declared = filesIn(place).flatMap((file) => file.symbols.filter((each) => each.owner));
  const children = opened(place)
    .children.map(opened)
    .sort((a, b) => a.isAside - b.isAside || b.size - a.size);
  const rowOf = (part) =>
    subjectRow(part, fullLabel(part).slice(place.path.length).replace(/^\//, ""), sizeOfPart(part));
  return [
    symbolList("Most central", declared.sort(byRank), { length: 8 }),
    symbolList("Contents", children, { rowOf, noun: "part" }),
  ];
}

function summaryNote(place) {
  const unread = place === root ? project.incompleteFiles : 0;
  const facts = [
    place.kind === "folder" && counted(place.files, "file"),
    counted(place.size, "symbol"),
    unread > 0 && `${counted(unread, "file")} could not be fully read: see brevi status`,
  ];
  return note(facts.filter(Boolean).join(" · "));
}

// Give each dependency its address, and return the one that the current address opens.
function chooseDependency(place, dependencies, address) {
  for (const each of dependencies) {
    const ends = { from: partKey(each.from), to: partKey(each.to) };
    each.href = addressOf(place, showsTests ? { ...ends, tests: 1 } : ends);
    each.isChosen = ends.from === address.get("from") && ends.to === address.get("to");
  }
  return dependencies.find((each) => each.isChosen);
}

function placeView(place, address) {
  if (address.has("from")) showsTests = address.has("tests");
  const withTests = showsTests || place.isAside;
  const isWanted = (link) => isDependency(link, withTests);
  const links = filesIn(place).flatMap((file) => file.links.filter(isWanted));
  const parts = partsOf(place);
  // A method's use of its own class's fields is left out, because nearly every method has one.
  const inner = dependenciesAmong(links, parts.partOf).filter(({ from, to }) => from.owner !== to);
  const { uses, usedBy } = outerDependencies(place, links, isWanted);
  const chosen = chooseDependency(place, [...inner, ...uses, ...usedBy], address);
  const bothEnds = ({ from, to }) => `${parts.labels.get(from)} → ${parts.labels.get(to)}`;
  const lists = () => [
    address.has("from") && note("The dependency that this link named is gone."),
    ...entryLists(place, withTests),
    ...contentLists(place),
    dependencyList("Dependencies", inner, bothEnds),
    dependencyList("Uses", uses, ({ to }) => fullLabel(to)),
    dependencyList("Used by", usedBy, ({ from }) => fullLabel(from)),
  ];
  const isFile = place.kind === "file";
  return {
    main: [
      heading(place, summaryNote(place)),
      (!isFile || inner.length > 0) && dependencyCard(place, parts, inner, withTests),
      isFile && sourceCard(place.topLevel, Number(address.get("at"))),
    ],
    panel: chosen ? openDependency(place, chosen) : lists(),
  };
}
