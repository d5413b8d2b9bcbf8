// The diagram of a folder or a file: its parts, and the dependencies among them.

const MOST_PARTS = { folder: 60, file: 12 };
const WIDEST_BOX = 280;
let showsTests = false;

// Return the parts, those with the most uses first.
function byUses(parts, dependencies) {
  const uses = new Map(parts.map((part) => [part, 0]));
  for (const { from, to, links } of dependencies) {
    for (const part of [from, to]) uses.set(part, uses.get(part) + links.length);
  }
  return parts.toSorted((a, b) => uses.get(b) - uses.get(a));
}

function arrangeParts(order, labels, dependencies, room) {
  const boxes = order.map((part) => {
    const lines = [labels.get(part), sizeOfPart(part)];
    const width = Math.min(boxWidth(...lines), WIDEST_BOX, room * ROW_SHARE);
    return { element: boxElement(part, "box", ...lines), width, height: BOX_HEIGHT };
  });
  const arrows = dependencies.map(({ from, to, links, href, isChosen }) => ({
    from: boxes[order.indexOf(from)],
    to: boxes[order.indexOf(to)],
    weight: weightOf(links),
    title: `${labels.get(from)} → ${labels.get(to)}: ${counted(links.length, "use")}`,
    href,
    isChosen,
  }));
  return { boxes, arrows, height: layOut(boxes, arrows, room) };
}

// Draw the parts that have the most uses, with every dependency among them that no path implies.
function dependencyCard(place, { labels, inside }, dependencies, withTests) {
  const parts = [...labels.keys()].filter((part) => withTests || !part.isAside);
  const drawn = byUses(parts, dependencies).slice(0, MOST_PARTS[place.kind]);
  const among = dependencies.filter(({ from, to }) => drawn.includes(from) && drawn.includes(to));
  const order = usersFirst(drawn, among);
  const needed = withoutImplied(among, order);
  const shown = among.filter((each) => needed.has(each) || each.isChosen);
  const arrange = (width) => arrangeParts(order, labels, shown, width);

  const omitted = [
    among.length > shown.length &&
      `${counted(among.length - shown.length, "arrow")} that longer paths imply`,
    parts.length > drawn.length && counted(parts.length - drawn.length, "less used part"),
  ].filter(Boolean);
  const caption = note(
    shown.length
      ? "An arrow points at what is used. Click it for the uses. "
      : "No part here is known to use another. ",
    shown.some(({ from, to }) => order.indexOf(from) > order.indexOf(to)) &&
      "An orange one closes a cycle. ",
    omitted.length > 0 && `Only in the lists: ${omitted.join(" and ")}.`,
  );
  const title = inside === place ? "Dependencies" : `Dependencies in ${fullLabel(inside)}`;
  return diagramCard(title, arrange, caption, !place.isAside && testsSwitch(place));
}

function testsSwitch(place) {
  const box = element("input", { type: "checkbox", role: "switch" });
  box.checked = showsTests;
  box.onchange = () => {
    showsTests = box.checked;
    history.replaceState(history.state, "", addressOf(place));
    show();
  };
  return element("label.switch", { title: "Also count tests, examples and scripts" }, box, "Tests");
}
