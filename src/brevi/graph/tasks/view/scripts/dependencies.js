// Sums links into dependencies between parts, which are folders, files or symbols.

// With this evidence, the code at a link's source does not know of its target.
const UNAWARE = new Set([
  "structural",
  "flow",
  "test-flow",
  "signal",
  "event",
  "dispatch",
  "message",
]);

function isDependency({ source, target, role, kind, evidence }, withTests) {
  const isWanted = withTests || !(source.isAside || target.isAside);
  const isPartOfPath = !kind && !target.owner; // as `shop` is in `shop.cart.buy`
  return isWanted && !isPartOfPath && role !== "override" && !UNAWARE.has(evidence);
}

// The import of a package, as in Go, is a link to each of its files. Return all of those.
function linksOfImport(link) {
  const isUnwritten = ({ role, column }) => role === "import" && column < 0;
  if (!isUnwritten(link)) return [link];
  link.file.importsByLine ??= grouped(link.file.links.filter(isUnwritten), (each) => each.line);
  return link.file.importsByLine.get(link.line);
}

// Return each { from, to, links }, the heaviest first. `partOf` gives a symbol's part, if any.
function dependenciesAmong(links, partOf) {
  const crossing = links.filter((link) => {
    const [from, to] = [partOf(link.source), partOf(link.target)];
    // A package counts once, and only for a part that has all of it.
    const [first, ...rest] = linksOfImport(link);
    const isWhole = link === first && rest.every(({ target }) => partOf(target) === to);
    return from && to && from !== to && isWhole;
  });
  const found = [...grouped(crossing, (link) => partOf(link.source))].flatMap(([from, leaving]) =>
    [...grouped(leaving, (link) => partOf(link.target))].map(([to, links]) => ({
      from,
      to,
      links,
    })),
  );
  return found.sort((a, b) => b.links.length - a.links.length);
}

// The dependencies between a place and the siblings of it or of its ancestors.
function outerDependencies(place, links, isWanted) {
  const [above, inside] = [new Set(ancestry(place)), new Set(filesIn(place))];
  const beside = (other) => (above.has(other.parent) ? other : beside(other.parent));
  const partOf = ({ file }) => (inside.has(file) ? place : beside(file));
  const incoming = files.flatMap((file) =>
    inside.has(file)
      ? []
      : file.links.filter((link) => inside.has(link.target.file) && isWanted(link)),
  );
  return { uses: dependenciesAmong(links, partOf), usedBy: dependenciesAmong(incoming, partOf) };
}

// Order the parts so that each comes before what it uses. Where cycles make that impossible, few
// uses point backwards. This is Eades, Lin and Smyth's method, followed by sifting.
function usersFirst(parts, dependencies) {
  const uses = new Map(parts.map((part) => [part, new Map()]));
  for (const { from, to, links } of dependencies) uses.get(from).set(to, links.length);
  const weight = (from, to) => uses.get(from).get(to) ?? 0;

  const [left, first, last] = [[...parts], [], []];
  while (left.length) {
    const leaving = left.map((part) => sum(left.map((other) => weight(part, other))));
    const ratios = left.map(
      (part, n) => leaving[n] / sum(left.map((other) => weight(other, part))),
    );
    const sink = leaving.lastIndexOf(0);
    if (sink >= 0) last.unshift(...left.splice(sink, 1));
    else first.push(...left.splice(ratios.indexOf(Math.max(...ratios)), 1));
  }

  // Move each part in turn to where the fewest of its uses point backwards.
  const order = [...first, ...last];
  for (const part of [...parts, ...parts]) {
    const at = order.indexOf(part);
    order.splice(at, 1);
    const costs = [0];
    for (const other of order) costs.push(costs.at(-1) + weight(part, other) - weight(other, part));
    const least = Math.min(...costs);
    order.splice(costs[at] === least ? at : costs.indexOf(least), 0, part);
  }
  return order;
}

// Drop each dependency that a longer path implies, so that every part still reaches what it did.
// A forward one needs a forward path, or one stray use that closes a cycle would hide it.
function withoutImplied(dependencies, order) {
  const forward = new Set(
    dependencies.filter(({ from, to }) => order.indexOf(from) < order.indexOf(to)),
  );
  const leaving = grouped(dependencies, (each) => each.from);
  const kept = new Set(dependencies);
  for (const dependency of dependencies.toReversed()) {
    kept.delete(dependency);
    const mayTake = (next) => kept.has(next) && (forward.has(next) || !forward.has(dependency));
    const reached = new Set([dependency.from]);
    for (const part of reached)
      for (const next of leaving.get(part) ?? []) if (mayTake(next)) reached.add(next.to);
    if (!reached.has(dependency.to)) kept.add(dependency);
  }
  return kept;
}
