// One symbol: its callers on the left, its callees on the right, and each call's line.

const NEIGHBOURS = 12;

const isIndirect = (link) => link.kind === "references" || link.kind === "imports" || Boolean(link.via);
const byCertainty = (a, b) => isIndirect(a) - isIndirect(b);

// The links' other ends, each with its links: the project's own code first, calls before
// references, then the most central.
function neighbours(found, end) {
  found.sort((a, b) => byCertainty(a, b) || a.line - b.line);
  return [...grouped(found, (link) => link[end])].sort(
    ([a, [toA]], [b, [toB]]) => a.file.isAside - b.file.isAside || byCertainty(toA, toB) || byRank(a, b),
  );
}

function neighbourBox(other, found) {
  const times = found.length > 1 && `×${number(found.length)}`;
  const classes = other.file.isAside ? "box.aside" : "box";
  const parts = [pair(other.name, times), element("code.clip", {}, found[0].text)];
  return { element: linkTo(other, classes, ...parts), width: 290, height: 48 };
}

// One side of the diagram: a page of neighbours, and a box that counts the rest and leads to them.
function wing(symbol, side, all, address) {
  const pages = Math.ceil(all.length / NEIGHBOURS);
  const page = Math.max(0, Math.min(pages - 1, parseInt(address.get(side), 10) || 0));
  const shown = all.slice(page * NEIGHBOURS, (page + 1) * NEIGHBOURS);
  const parts = shown.map(([other, found]) => ({
    box: neighbourBox(other, found),
    count: found.length,
    isDashed: found.every(isIndirect),
    title: counted(found.length, "line"),
  }));
  if (pages > 1) {
    const href = addressOf(symbol, { ...Object.fromEntries(address), [side]: (page + 1) % pages });
    const rest = counted(all.length - shown.length, `more ${side.slice(0, -1)}`);
    const where = element("span.faint", {}, `page ${page + 1} of ${number(pages)}`);
    const box = element("a.box.more", { href, "data-side": side }, element("span", {}, `${rest} `, where));
    parts.push({ box: { element: box, width: 290, height: 34 }, count: 1, isDashed: true, title: rest });
  }
  return parts;
}

function callRow(link, other) {
  const marks = [link.kind !== "calls" && link.kind, link.via && `via ${link.via.name}`, link.evidence];
  return linkTo(
    other,
    "row",
    pair(other.name, [...new Set(marks.filter(Boolean))].join(", ")),
    element("div.faint", {}, locationOf(link.file, link.line)),
    element("code.source", {}, link.text),
  );
}

function callSection(title, all, end) {
  const textOf = (link) => `${link[end].name} ${link.file.path} ${link.text}`;
  const rows = all.flatMap(([, found]) => found);
  return section(title, rows, (link) => callRow(link, link[end]), { step: NEIGHBOURS, textOf });
}

function unresolvedNote(count, role, command, symbol) {
  const where = locationOf(symbol.file, symbol.line);
  const remedy = `brevi ${command} ${where} --unresolved`;
  return count > 0 && note(`Not shown: ${counted(count, "unresolved call")} ${role}. See ${remedy}`);
}

function showSymbol(symbol, address) {
  const callers = neighbours(callersOf(symbol), "source");
  const callees = neighbours(calleesOf(symbol), "target");
  const label = [
    element("span.kind", {}, symbol.kind),
    element("span.name.clip", {}, symbol.name),
    element("span.faint.clip", {}, placeOf(symbol)),
  ];
  const width = Math.min(320, Math.max(160, widthFor(symbol.name, "600 14px")));
  const centre = { element: linkTo(symbol, "box.centre", ...label), width, height: 78, isCentre: true };
  const left = wing(symbol, "callers", callers, address);
  const right = wing(symbol, "callees", callees, address);
  draw(
    [...left.map(({ box }) => box), centre, ...right.map(({ box }) => box)],
    [
      ...left.map(({ box, ...arrow }) => ({ ...arrow, from: box, to: centre })),
      ...right.map(({ box, ...arrow }) => ({ ...arrow, from: centre, to: box })),
    ],
    "LR",
  );

  const related = (found, end) => [...new Set(found.filter((l) => DERIVES.has(l.kind)).map((l) => l[end]))];
  const overloads = symbol.file.symbols.filter((other) => other !== symbol && other.name === symbol.name);
  const overloadRow = (other) => linkTo(other, "row", element("code", {}, other.signature || other.name));
  const unresolvedInside = bodyOf(symbol).reduce((sum, part) => sum + part.unresolvedInside, 0);
  return {
    caption: `${counted(callers.length, "caller")} on the left, ${counted(callees.length, "callee")} on ` +
      "the right. Dashed: a reference, or a call through a base. Grey: tests and examples.",
    panel: [
      heading(
        symbol,
        element("div.faint", {}, locationOf(symbol.file, symbol.line)),
        symbol.signature && element("p", {}, element("code.source", {}, symbol.signature)),
        symbol.doc && element("p", {}, symbol.doc),
      ),
      section("Overloads", overloads, overloadRow, { step: 4 }),
      callSection("Called from", callers, "source") ?? note("No caller is known."),
      unresolvedNote(symbol.unresolvedNamed, "of this name", "callers", symbol),
      callSection("Calls", callees, "target") ?? note("No callee in the project is known."),
      unresolvedNote(unresolvedInside, "written here", "callees", symbol),
      section("Bases", related(symbol.outgoing, "target"), symbolRow),
      section("Derived", related(symbol.incoming, "source"), symbolRow, { textOf: (s) => s.name }),
      section("Members", symbol.members, symbolRow, { textOf: (s) => s.name }),
    ],
  };
}
