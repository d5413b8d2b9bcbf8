// The diagram of one symbol: what uses it on one side, and what it uses on the other.
// A side is { noun, groups }, and each group is a neighbour with its links.

const NEIGHBOURS = 6;
const PITCH = BOX_HEIGHT + 8;
const PAGER_HEIGHT = 34;
const CENTRE_HEIGHT = 58;
const COLUMNS_FROM = 620;

// The title of a side. If it has several pages, its buttons turn them, and add no history.
function pager({ noun, groups }, state) {
  const pages = Math.ceil(groups.length / NEIGHBOURS);
  const total = groups.length ? counted(groups.length, noun) : `No known ${plural(noun)}`;
  if (pages < 2) return element("div.pager", {}, element("span", {}, total));
  const button = (text, direction, step) => {
    const name = `${direction} ${plural(noun)}`;
    const onclick = () => {
      state.page = (state.page + step + pages) % pages;
      drawDiagram();
      diagram.stage.querySelector(`[aria-label="${name}"]`).focus({ preventScroll: true });
    };
    return element("button", { "aria-label": name, onclick }, text);
  };
  const [first, last] = [
    state.page * NEIGHBOURS + 1,
    Math.min(groups.length, (state.page + 1) * NEIGHBOURS),
  ];
  const turns = [button("‹", "Previous", -1), button("›", "Next", 1)];
  const buttons = element("div.buttons", {}, turns);
  return element(
    "div.pager",
    {},
    element("span", {}, `${number(first)}–${number(last)} of ${total}`),
    buttons,
  );
}

// Every page takes the room of a full one, so the buttons stay under the pointer.
const sideHeight = (side) => PAGER_HEIGHT + Math.min(side.groups.length, NEIGHBOURS) * PITCH;

// A member whose name does not fit has its owner on the second line.
function neighbourBox(symbol, links, width) {
  const isSplit = symbol.owner?.owner && boxWidth(symbol.name, "") > width;
  const where = isSplit ? `in ${symbol.owner.name}` : shortPath(symbol.file);
  const detail = links.length > 1 ? `${where} · ${counted(links.length, "line")}` : where;
  return boxElement(symbol, "box", isSplit ? ownName(symbol) : symbol.name, detail);
}

// Return a side's pager and then its boxes, in a column.
function column(side, x, top, width) {
  const state = remembered(`${side.noun} page`, { page: 0 });
  const shown = side.groups.slice(state.page * NEIGHBOURS, (state.page + 1) * NEIGHBOURS);
  const boxes = shown.map(([other, links], n) => {
    const y = top + PAGER_HEIGHT + n * PITCH;
    return { element: neighbourBox(other, links, width), x, y, width, height: BOX_HEIGHT, links };
  });
  return [{ element: pager(side, state), x, y: top, width, height: PAGER_HEIGHT - 6 }, ...boxes];
}

const leftOf = (box) => box.x - box.width / 2;
const middleOf = (box) => box.y + box.height / 2;

function inColumns(centre, users, used, room) {
  const gap = Math.min(64, room * 0.05);
  centre.width = Math.min(Math.max(120, centre.width), room * 0.3);
  const width = Math.min(320, (room - centre.width) / 2 - gap);
  const height =
    Math.max(sideHeight(users), sideHeight(used), PAGER_HEIGHT + CENTRE_HEIGHT + 8) - 8;
  Object.assign(centre, { x: room / 2, y: (PAGER_HEIGHT + height - CENTRE_HEIGHT) / 2 });
  const placed = (side, x) =>
    column(
      side,
      x,
      side.groups.length ? (height + 8 - sideHeight(side)) / 2 : middleOf(centre) - 14,
      width,
    );
  const pathOf = (from, to) => {
    const [start, end] = [leftOf(from) + from.width, leftOf(to) - HEAD_LENGTH];
    const [bend, y] = [(start + end) / 2, middleOf(to)];
    return `M${start},${middleOf(from)}C${bend},${middleOf(from)} ${bend},${y} ${end},${y}`;
  };
  return {
    before: placed(users, width / 2),
    after: placed(used, room - width / 2),
    height,
    pathOf,
  };
}

// In a narrow window the sides go above and below, and the arrows run down the left edge.
function inStack(centre, users, used, room) {
  const [indent, rail] = [34, 12];
  Object.assign(centre, { x: room / 2, y: sideHeight(users) + 8, width: room });
  const below = centre.y + CENTRE_HEIGHT + 8;
  const placed = (side, top) => column(side, (room + indent) / 2, top, room - indent);
  const pathOf = (from, to) =>
    to === centre
      ? `M${indent},${middleOf(from)}H${rail + 8}q-8,0 -8,8V${centre.y - HEAD_LENGTH}`
      : `M${rail},${below - 8}V${middleOf(to) - 8}q0,8 8,8H${indent - HEAD_LENGTH}`;
  return {
    before: placed(users, 0),
    after: placed(used, below),
    height: below + sideHeight(used) - 8,
    pathOf,
  };
}

function arrangeAround(symbol, users, used, room) {
  const centre = {
    element: boxElement(symbol, "box.centre", ownName(symbol), symbol.kind),
    width: boxWidth(ownName(symbol), symbol.kind),
    height: CENTRE_HEIGHT,
    isCentre: true,
  };
  const arrange = room < COLUMNS_FROM ? inStack : inColumns;
  const { before, after, height, pathOf } = arrange(centre, users, used, room);
  const arrow = (from, to, { links }) => ({
    from,
    to,
    path: pathOf(from, to),
    weight: weightOf(links),
    title: counted(links.length, "line"),
    isDashed: links.every(isIndirect),
  });
  const arrows = [
    ...before.slice(1).map((box) => arrow(box, centre, box)),
    ...after.slice(1).map((box) => arrow(centre, box, box)),
  ];
  return { boxes: [...before, centre, ...after], arrows, height };
}
