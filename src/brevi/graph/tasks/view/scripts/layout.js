// Lays out a directed graph in rows of a given width, so that nothing has to shrink to be seen.
//
// It is Sugiyama's method, except that a full row pushes a box down to the next one. A box is
// { width, height }, and gets its centre `x` and its top `y`. An arrow is { from, to }, and gets
// its SVG `path`. It crosses a row in a *lane*, which it shares with other arrows to the same box.
// A *node* is a box or a lane.

const BOX_GAP = 14;
const ROW_GAP = 44;
const ROW_SHARE = 0.9; // The rest of a row is kept for lanes.
const SWEEPS = 12;
const HEAD_LENGTH = 7;

// A box goes below the earlier ones that it has an arrow with. Return the height.
function layOut(boxes, arrows, width) {
  const joined = new Set(arrows.flatMap(({ from, to }) => [from, to]));
  const order = boxes.filter((box) => joined.has(box));
  for (const box of order) Object.assign(box, { above: [], below: [] });
  for (const arrow of arrows) {
    arrow.isUpward = order.indexOf(arrow.from) > order.indexOf(arrow.to);
    [arrow.upper, arrow.lower] = arrow.isUpward ? [arrow.to, arrow.from] : [arrow.from, arrow.to];
  }
  const rows = rowsOf(order, arrows, width * ROW_SHARE);
  for (const arrow of arrows) arrow.stops = stopsOf(arrow, rows);
  untangle(rows, width);
  let top = 0;
  for (const row of rows) {
    const height = Math.max(...row.map((node) => node.height ?? 0));
    for (const node of row) Object.assign(node, { y: top, height });
    top += height + ROW_GAP;
  }
  for (const arrow of arrows) arrow.path = pathOf(arrow);
  const loose = boxes.filter((box) => !joined.has(box));
  return loose.length ? flow(loose, top, width) : Math.max(0, top - ROW_GAP);
}

// Put each box as high as it fits, then lower it if that shortens more arrows than it lengthens.
function rowsOf(order, arrows, room) {
  const rows = order.map(() => []);
  const fits = (box, row) =>
    !row.length || sum([...row, box].map((each) => each.width + BOX_GAP)) <= room;
  const rowsAt = (far, near, box) => arrows.filter((a) => a[near] === box).map((a) => a[far].row);
  for (const box of order) {
    const below = Math.max(-1, ...rowsAt("upper", "lower", box));
    box.row = rows.findIndex((row, n) => n > below && fits(box, row));
    rows[box.row].push(box);
  }
  for (const box of order.toReversed()) {
    const lowers = rowsAt("lower", "upper", box);
    const lowest = rows.findLastIndex((row, n) => n < Math.min(...lowers) && fits(box, row));
    if (lowers.length <= rowsAt("upper", "lower", box).length || lowest <= box.row) continue;
    rows[box.row].splice(rows[box.row].indexOf(box), 1);
    rows[(box.row = lowest)].push(box);
  }
  const filled = rows.filter((row) => row.length);
  filled.forEach((row, n) => row.forEach((box) => (box.row = n)));
  return filled;
}

// Return the arrow's box or lane in each row, from the top down, and join them as neighbours.
function stopsOf({ upper, lower, isUpward }, rows) {
  const laneIn = (row) => {
    const shared = row.find((node) => node.leadsTo === lower && node.isUpward === isUpward);
    return (
      shared ?? row[row.push({ leadsTo: lower, isUpward, width: 0, above: [], below: [] }) - 1]
    );
  };
  const stops = [upper, ...rows.slice(upper.row + 1, lower.row).map(laneIn), lower];
  stops.slice(1).forEach((node, n) => {
    const join = (links, other) =>
      linkIn(links, other, isUpward) ?? links.push({ node: other, isUpward });
    join(stops[n].below, node);
    join(node.above, stops[n]);
  });
  return stops;
}

const linkIn = (links, node, isUpward) =>
  links.find((l) => l.node === node && l.isUpward === isUpward);

// Move each node towards the mean of its neighbours, sweeping down and up. The last sweeps keep
// the order that had the fewest crossings, and only move the nodes closer.
function untangle(rows, width) {
  const pull = (row, sides, mayReorder) => {
    for (const node of row) {
      const others = sides.flatMap((side) => node[side]).map((link) => link.node.x);
      if (others.length) node.x = sum(others) / others.length;
    }
    spread(mayReorder ? row.sort((a, b) => a.x - b.x) : row, width);
  };
  for (const row of rows)
    spread(
      row.map((node) => Object.assign(node, { x: width / 2 })),
      width,
    );
  let best = { crossings: Infinity };
  for (let sweep = 0; sweep < SWEEPS; sweep += 1) {
    for (const row of sweep % 2 ? rows.toReversed() : rows)
      pull(row, [sweep % 2 ? "below" : "above"], true);
    const crossings = sum(rows.map(crossingsBelow));
    if (crossings < best.crossings) best = { crossings, rows: rows.map((row) => [...row]) };
  }
  for (let sweep = 0; sweep < 2 * SWEEPS; sweep += 1) {
    for (const row of best.rows) pull(row, ["above", "below"], false);
  }
  straighten(best.rows);
  const edges = rows.flat().flatMap((node) => [node.x - node.width / 2, node.x + node.width / 2]);
  const offCentre = (Math.min(...edges) + Math.max(...edges) - width) / 2;
  for (const node of rows.flat()) node.x -= offCentre;
}

// Put each lane straight below the one before it, or above the next, where its row has room.
function straighten(rows) {
  for (const [side, ordered] of [
    ["above", rows],
    ["below", rows.toReversed()],
  ]) {
    for (const row of ordered) {
      row.forEach((node, n) => {
        const x = node.leadsTo && node[side].find((link) => link.node.leadsTo)?.node.x;
        const clearance = (other, sign) =>
          other ? sign * (x - other.x) - other.width / 2 : Infinity;
        if (x && Math.min(clearance(row[n - 1], 1), clearance(row[n + 1], -1)) >= BOX_GAP / 2)
          node.x = x;
      });
    }
  }
}

function crossingsBelow(row) {
  const ends = row.flatMap((node) => node.below.map((link) => link.node.x).sort((a, b) => a - b));
  return sum(ends.map((x, n) => ends.slice(0, n).filter((earlier) => earlier > x).length));
}

// Move a row's nodes apart, as little as possible, and into the width.
function spread(row, width) {
  const gap = Math.min(BOX_GAP, (width - sum(row.map((node) => node.width))) / (row.length + 1));
  const pushed = (nodes, edge, sign) =>
    nodes.map((node) => {
      const x = sign * Math.max(sign * node.x, sign * edge + gap + node.width / 2);
      edge = x + (sign * node.width) / 2;
      return x;
    });
  const [right, left] = [
    pushed(row, -Infinity, 1),
    pushed(row.toReversed(), Infinity, -1).reverse(),
  ];
  row.forEach((node, n) => (node.x = (right[n] + left[n]) / 2));
  pushed(row, 0, 1).forEach((x, n) => (row[n].x = x));
  pushed(row.toReversed(), width, -1).forEach((x, n) => (row.at(-1 - n).x = x));
}

// The arrows on one side of a box meet it at points of their own, in the order of their other ends.
function pathOf({ stops, isUpward }) {
  const port = (node, side, other) => {
    const links = node[side].toSorted((a, b) => a.node.x - b.node.x || a.isUpward - b.isUpward);
    const step = Math.min(16, (node.width * 0.8) / links.length);
    return node.x + step * (links.indexOf(linkIn(links, other, isUpward)) - (links.length - 1) / 2);
  };
  const points = stops.slice(1).flatMap((node, n) => [
    [port(stops[n], "below", node), stops[n].y + stops[n].height],
    [port(node, "above", stops[n]), node.y],
  ]);
  if (isUpward) points.reverse();
  points.at(-1)[1] += isUpward ? HEAD_LENGTH : -HEAD_LENGTH;
  const curves = points.slice(1).map(([x, y], n) => {
    const middle = (points[n][1] + y) / 2;
    return `C${points[n][0]},${middle} ${x},${middle} ${x},${y}`;
  });
  return `M${points[0]}${curves.join("")}`;
}

// Put the boxes that have no arrow in centred rows, from `top` down. Return where they end.
function flow(boxes, top, width) {
  const rows = [[]];
  for (const box of boxes) {
    const isFull = sum([...rows.at(-1), box].map((each) => each.width + BOX_GAP)) + BOX_GAP > width;
    if (isFull && rows.at(-1).length) rows.push([]);
    rows
      .at(-1)
      .push(
        Object.assign(box, { x: width / 2, y: top + (rows.length - 1) * (box.height + BOX_GAP) }),
      );
  }
  for (const row of rows) spread(row, width);
  return boxes.at(-1).y + boxes.at(-1).height;
}
