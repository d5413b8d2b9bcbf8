// The views of a folder and of a file: their contents, and the dependencies among them.

const PARTS = 20;
const ARROWS = 26;

// Skip folders that hold only one other folder, as in a Java package.
function opened(place) {
  const isBare = place.children.length === 1 && place.children[0].kind === "folder";
  return isBare ? opened(place.children[0]) : place;
}

function filesIn(place) {
  return place.kind === "file" ? [place] : place.children.flatMap(filesIn);
}

function placeLabel(place, folder) {
  const path = place.path.slice(folder.path ? folder.path.length + 1 : 0);
  return place.kind === "folder" ? `${path}/` : path;
}

function placeSize(place) {
  const size = counted(place.size, "symbol");
  return place.kind === "file" ? size : `${counted(place.files, "file")}, ${size}`;
}

function partBox(subject, name, detail) {
  const classes = subject.isAside ? "box.aside" : "box";
  const parts = [element("span.name.clip", {}, name), element("span.faint.clip", {}, detail)];
  const width = Math.min(260, Math.max(widthFor(name, "600 13px"), widthFor(detail, "12px")));
  return { element: linkTo(subject, classes, ...parts), width, height: 48, name };
}

// Draw the heaviest arrows among `boxes`, and say what was left out. `boxOf` places a link's ends.
function drawParts(boxes, total, noun, boxOf, found) {
  const among = found.filter(
    ({ source, target }) => boxOf(source) && boxOf(target) && boxOf(source) !== boxOf(target),
  );
  const all = [...grouped(among, (link) => boxOf(link.source))]
    .flatMap(([from, leaving]) =>
      [...grouped(leaving, (link) => boxOf(link.target))].map(([to, { length: count }]) => (
        { from, to, count, title: `${from.name} → ${to.name}: ${counted(count, "use")}` }
      )),
    )
    .sort((a, b) => b.count - a.count);
  // Each box keeps its heaviest arrow, so that none seems to stand alone when it does not.
  const kept = new Set(boxes.flatMap((box) => all.find(({ from, to }) => box === from || box === to) ?? []));
  for (const arrow of all) if (kept.size < ARROWS) kept.add(arrow);
  draw(boxes, all.filter((arrow) => kept.has(arrow)));
  const omitted = [
    total > boxes.length && `${counted(total - boxes.length, `more ${noun}`)} (see the list)`,
    all.length > kept.size && counted(all.length - kept.size, "lighter arrow"),
  ].filter(Boolean);
  const legend = "An arrow points at what is used, and thickens with the number of uses.";
  return omitted.length ? `${legend} Not drawn: ${omitted.join(", ")}.` : legend;
}

// The siblings of this place or of its ancestors that it has edges to or from.
function outsideSection(title, place, found, end) {
  const above = new Set(ancestry(place));
  const beside = (other) => (above.has(other.parent) ? other : beside(other.parent));
  const inside = new Set(filesIn(place));
  const crossing = found.filter((link) => !inside.has(link[end].file));
  const groups = [...grouped(crossing, (link) => beside(link[end].file))];
  const rowOf = ([other, uses]) =>
    linkTo(other, "row", pair(placeLabel(other, root), counted(uses.length, "use")));
  return section(title, groups.sort((a, b) => b[1].length - a[1].length), rowOf, { step: 6 });
}

function showPlace(place) {
  const inside = filesIn(place).flatMap((file) => file.symbols);
  const main = inside.filter((symbol) => symbol.owner).sort(byRank);
  const outgoing = inside.flatMap((symbol) => symbol.outgoing);
  const { caption, lists } =
    place.kind === "file" ? drawFile(place, main, outgoing) : drawFolder(opened(place), main, outgoing);
  const incomplete = project.incompleteFiles;
  return {
    caption,
    panel: [
      heading(place, element("div.faint", {}, placeSize(place))),
      place === root && incomplete > 0 &&
        note(`${counted(incomplete, "file")} could not be fully read. See brevi status`),
      ...lists,
      outsideSection("Uses", place, outgoing, "target"),
      outsideSection("Used by", place, inside.flatMap((symbol) => symbol.incoming), "source"),
    ],
  };
}

function drawFolder(folder, main, outgoing) {
  const parts = folder.children.map(opened).sort((a, b) => a.isAside - b.isAside || b.size - a.size);
  const boxes = parts.slice(0, PARTS).map((part) => partBox(part, placeLabel(part, folder), placeSize(part)));
  const boxOfFile = new Map(boxes.flatMap((box, n) => filesIn(parts[n]).map((file) => [file, box])));
  const rowOf = (part) => linkTo(part, "row", pair(placeLabel(part, folder), placeSize(part)));
  return {
    caption: drawParts(boxes, parts.length, "part", (symbol) => boxOfFile.get(symbol.file), outgoing),
    lists: [
      section("Most central", main, symbolRow, { step: 8 }),
      section("Contents", parts, rowOf, { step: PARTS, textOf: (part) => part.path }),
    ],
  };
}

function drawFile(file, main, outgoing) {
  const detail = ({ kind, owner }) => (owner.owner ? `in ${owner.name}` : kind);
  const boxes = new Map(main.slice(0, PARTS).map((s) => [s, partBox(s, lastName(s), detail(s))]));
  const rowOf = (symbol) => linkTo(symbol, "row", pair(symbol.name, String(symbol.line)));
  return {
    caption: drawParts([...boxes.values()], main.length, "symbol", (s) => boxes.get(s), outgoing),
    lists: [section("Outline", file.symbols, rowOf, { textOf: (symbol) => symbol.name })],
  };
}
