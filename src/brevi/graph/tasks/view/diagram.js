// Boxes and arrows, placed by dagre, on a canvas that can be moved and zoomed.
// A box is { element, width, height }. An arrow is { from, to, count, title, isDashed }.

const stage = byId("stage");
const canvas = byId("canvas");
const camera = { x: 0, y: 0, scale: 1 };
const MARGIN = 20;
const GAP = 10;
const RANK_GAP = 56;
let drawn = { boxes: [], width: 1, height: 1 };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Give each box its centre and each arrow its bends. Boxes with no arrow go in rows below.
function arrange(boxes, arrows, direction) {
  const graph = new dagreD3.graphlib.Graph();
  graph.setGraph({ rankdir: direction, nodesep: GAP, edgesep: 8, ranksep: RANK_GAP, acyclicer: "greedy" });
  const joined = new Set(arrows.flatMap((arrow) => [arrow.from, arrow.to]));
  const keys = new Map(boxes.map((box, n) => [box, `box${n}`]));
  for (const box of boxes) if (joined.has(box)) graph.setNode(keys.get(box), box);
  for (const arrow of arrows) {
    // Where uses form a cycle, the lightest arrow is the one that runs backwards.
    arrow.weight = Math.round(1 + Math.log2(arrow.count));
    graph.setEdge(keys.get(arrow.from), keys.get(arrow.to), arrow);
  }
  if (joined.size) dagreD3.dagre.layout(graph);

  let { width = 0, height = 0 } = graph.graph();
  const rowWidth = Math.max(width, 760);
  let [left, top] = [0, height && height + 4 * GAP];
  for (const box of boxes.filter((box) => !joined.has(box))) {
    if (left + box.width > rowWidth) [left, top] = [0, top + box.height + GAP];
    Object.assign(box, { x: left + box.width / 2, y: top + box.height / 2 });
    [width, height] = [Math.max(width, left + box.width), top + box.height];
    left += box.width + GAP;
  }
  return { boxes, width, height, direction };
}

// A curve that leaves one box and enters the other at right angles.
function course({ from, to, points }) {
  const [along, across, length] = drawn.direction === "LR" ? ["x", "y", "width"] : ["y", "x", "height"];
  const sign = Math.sign(to[along] - from[along]);
  const side = (box, toward, clearance) => ({
    [along]: box[along] + toward * (box[length] / 2 + clearance),
    [across]: box[across] + (sign < 0 ? 14 : 0),
  });
  // Dagre adds a bend in every rank and every gap between ranks. Keep only those in ranks.
  const passing = (point) => {
    const inRank = drawn.boxes.filter((box) => Math.abs(box[along] - point[along]) < 1);
    const reach = Math.max(0, ...inRank.map((box) => box[length] / 2));
    return [-sign, sign].map((toward) => ({ ...point, [along]: point[along] + toward * reach }));
  };
  const bends = points.slice(1, -1).filter((_, n) => n % 2).flatMap(passing);
  const stops = [side(from, sign, 0), ...bends, side(to, -sign, 7)];
  const at = (point) => `${point.x},${point.y}`;
  const curves = stops.slice(1).map((next, n) => {
    const middle = { [along]: (stops[n][along] + next[along]) / 2 };
    return `C${at({ ...stops[n], ...middle })} ${at({ ...next, ...middle })} ${at(next)}`;
  });
  return `M${at(stops[0])}${curves.join("")}`;
}

function scaleToFit({ width, height }) {
  return Math.min((stage.clientWidth - 2 * MARGIN) / width, (stage.clientHeight - 2 * MARGIN) / height);
}

// With no `direction`, the arrows run across, unless running down lets small boxes be larger.
function draw(boxes, arrows, direction) {
  drawn = arrange(boxes, arrows, direction ?? "LR");
  if (!direction && scaleToFit(drawn) < 0.9) {
    const across = scaleToFit(drawn);
    drawn = arrange(boxes, arrows, "TB");
    if (scaleToFit(drawn) < across) drawn = arrange(boxes, arrows, "LR");
  }
  const head = (id) => shape(
    "marker",
    { id, markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 8, refX: 1, refY: 4, orient: "auto" },
    shape("path", { d: "M0,0L8,4L0,8z" }),
  );
  for (const arrow of arrows) {
    const look = {
      class: arrow.isDashed ? "arrow dashed" : "arrow",
      "stroke-width": 1.1 + Math.log10(arrow.count),
    };
    const title = shape("title", {}, legible(arrow.title));
    arrow.element = shape("path", { d: course(arrow), ...look }, title);
  }
  const light = (box) => {
    for (const { element, from, to } of arrows) element.classList.toggle("lit", box === from || box === to);
  };
  for (const box of boxes) {
    const { x, y, width, height, element } = box;
    const frame = { left: x - width / 2, top: y - height / 2, width, height };
    for (const [name, pixels] of Object.entries(frame)) element.style[name] = `${pixels}px`;
    element.onpointerenter = element.onfocus = () => light(box);
    element.onpointerleave = element.onblur = () => light(null);
  }
  const lines = shape("svg", {}, head("head"), head("lit-head"), ...arrows.map((arrow) => arrow.element));
  canvas.replaceChildren(lines, ...boxes.map((box) => box.element));
  fit();
}

function aim(x, y, scale) {
  Object.assign(camera, { x, y, scale });
  canvas.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
}

function fit() {
  const { clientWidth: width, clientHeight: height } = stage;
  const scale = Math.max(0.1, Math.min(1, scaleToFit(drawn)));
  aim((width - drawn.width * scale) / 2, (height - drawn.height * scale) / 2, scale);
}

function zoom(factor, x = stage.clientWidth / 2, y = stage.clientHeight / 2) {
  const scale = Math.min(3, Math.max(0.1, camera.scale * factor));
  const ratio = scale / camera.scale;
  aim(x - (x - camera.x) * ratio, y - (y - camera.y) * ratio, scale);
}

// Move the keyboard's focus to the nearest box in a direction, and keep that in sight.
function step(dx, dy) {
  const focused = drawn.boxes.find((box) => box.element === document.activeElement);
  const from = focused ?? drawn.boxes.find((box) => box.isCentre);
  const ahead = (box) => (box.x - from.x) * dx + (box.y - from.y) * dy;
  const distance = (box) => ahead(box) + 3 * Math.abs((box.x - from.x) * dy + (box.y - from.y) * dx);
  const [next = from] = from
    ? drawn.boxes.filter((box) => ahead(box) > 1).sort((a, b) => distance(a) - distance(b))
    : drawn.boxes;
  if (!next) return;
  next.element.focus({ preventScroll: true });
  const [seen, frame] = [next.element, stage].map((part) => part.getBoundingClientRect());
  if (seen.left < frame.left || seen.right > frame.right || seen.top < frame.top || seen.bottom > frame.bottom) {
    aim(frame.width / 2 - next.x * camera.scale, frame.height / 2 - next.y * camera.scale, camera.scale);
  }
}

stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  const frame = stage.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / 500), event.clientX - frame.left, event.clientY - frame.top);
}, { passive: false });
stage.onpointerdown = (event) => {
  if (!event.target.closest(".box")) stage.setPointerCapture(event.pointerId);
};
stage.onpointermove = (event) => {
  if (!stage.hasPointerCapture(event.pointerId)) return;
  aim(camera.x + event.movementX, camera.y + event.movementY, camera.scale);
};
