// The rows of lists: a symbol or a place, or a line of source.

function subjectRow(subject, name, detail) {
  const parts = [
    element("span.name", {}, wrapped(name)),
    element("span.faint", {}, wrapped(detail)),
  ];
  return linkTo(subject, "row.pair", parts);
}

const symbolRow = (symbol) =>
  subjectRow(symbol, symbol.name, `${shortPath(symbol.file)}:${symbol.line}`);

// A line of source, headed by `symbol`. It is a link, or an unsettled word if it has a `reason`.
function linkRow(link, symbol) {
  const labels = [
    RUNS.has(link.kind) && link.kind !== "calls" && label(link.kind),
    link.via && label("via", `via ${link.via.name}`),
    label(link.reason ?? link.evidence),
  ];
  const holder = link.source?.owner && holdsLine(link.source, link.line) ? link.source : link.file;
  const place = { href: addressOf(holder, { at: link.line }), draggable: "false" };
  const name = linkTo(symbol, "name", wrapped(symbol.name));
  return element(
    link.reason ? "div.row.unsettled" : "div.row",
    {},
    element("div.pair", {}, name, element("span.tags", {}, labels)),
    element("a.place", place, wrapped(locationOf(link))),
    excerpt(link),
  );
}

const namesakeRow = (symbol) =>
  subjectRow(symbol, symbol.signature || symbol.name, locationOf(symbol));
