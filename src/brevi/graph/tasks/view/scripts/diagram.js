// Draws boxes and arrows. A diagram is laid out again for each width, so its text keeps its size.
//
// `arrange(width)` returns { boxes, arrows, height }. A box is { element, x, y, width, height }.
// An arrow is { from, to, path, weight, title }, and may have the options of `arrowElement`.

const BOX_HEIGHT = 46;
const NARROWEST = 260;
let zoomLevel = 1;
let diagram = null;

function diagramCard(title, arrange, caption, ...controls) {
  const stage = element("div.stage", {});
  diagram = { stage, arrange, boxes: [] };
  const zoomButton = (text, name, factor) =>
    element("button", { "aria-label": name, title: name, onclick: () => zoom(factor) }, text);
  const zooms = element(
    "div.buttons",
    {},
    zoomButton("−", "Zoom out", 0.8),
    zoomButton("+", "Zoom in", 1.25),
  );
  return card("diagram", title, element("div.controls", {}, controls, zooms), stage, caption);
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function arrowHead(id) {
  const size = {
    markerUnits: "userSpaceOnUse",
    markerWidth: 8,
    markerHeight: 9,
    refX: 1,
    refY: 4.5,
  };
  return shape("marker", { id, orient: "auto", ...size }, shape("path", { d: "M0,0L8,4.5L0,9z" }));
}

// A wide path that cannot be seen makes a thin arrow easy to click.
function arrowElement({ path, weight, title, href, isDashed, isUpward, isChosen }) {
  const classes = ["arrow", isDashed && "dashed", isUpward && "upward", isChosen && "chosen"];
  return shape(
    href ? "a" : "g",
    { class: classes.filter(Boolean).join(" "), href, tabindex: href && "-1" },
    shape("title", {}, legible(title)),
    shape("path", { class: "reach", d: path }),
    shape("path", { class: "stroke", d: path, "stroke-width": Math.min(4.5, 0.9 + 0.3 * weight) }),
  );
}

const weightOf = (links) => 1 + Math.log2(links.length);

function drawDiagram() {
  if (!diagram) return;
  const { stage, arrange } = diagram;
  const focusable = () => [...stage.querySelectorAll("button, .box")];
  const focused = focusable().indexOf(document.activeElement);
  const scale = Math.min(zoomLevel, stage.clientWidth / NARROWEST);
  const { boxes, arrows, height } = arrange(stage.clientWidth / scale);
  for (const arrow of arrows) arrow.element = arrowElement(arrow);
  const light = (box) => {
    for (const { element, from, to } of arrows)
      element.classList.toggle("lit", box === from || box === to);
  };
  for (const box of boxes) {
    const frame = { left: box.x - box.width / 2, top: box.y, width: box.width, height: box.height };
    for (const [name, pixels] of Object.entries(frame))
      box.element.style[name] = `${Math.round(pixels)}px`;
    box.element.onpointerenter = box.element.onfocus = () => light(box);
    box.element.onpointerleave = box.element.onblur = () => light(null);
  }
  const heads = ["head", "upward-head", "lit-head"].map(arrowHead);
  const lines = shape(
    "svg",
    { "aria-hidden": "true" },
    ...heads,
    ...arrows.map((arrow) => arrow.element),
  );
  const canvas = element(
    "div.canvas",
    {},
    lines,
    boxes.map((box) => box.element),
  );
  canvas.style.transform = `scale(${scale})`;
  stage.style.height = `${Math.ceil(height * scale)}px`;
  stage.replaceChildren(canvas);
  diagram.boxes = boxes.filter((box) => box.element.matches(".box"));
  focusable()[focused]?.focus({ preventScroll: true });
}

// With no factor, go back to the normal size.
function zoom(factor) {
  zoomLevel = factor ? Math.min(2, Math.max(0.5, zoomLevel * factor)) : 1;
  drawDiagram();
}

// Move the focus to the nearest box in a direction. The browser scrolls it into sight.
function stepInDiagram(dx, dy) {
  const boxes = diagram?.boxes ?? [];
  const from =
    boxes.find((box) => box.element === document.activeElement) ??
    boxes.find((box) => box.isCentre);
  if (!from) return boxes.toSorted((a, b) => a.y - b.y)[0]?.element.focus();
  const offset = (box) => [box.x - from.x, box.y + box.height / 2 - from.y - from.height / 2];
  const ahead = (box) => offset(box)[0] * dx + offset(box)[1] * dy;
  const distance = (box) =>
    ahead(box) + Math.abs(offset(box)[0] * dy + offset(box)[1] * dx) * (dx ? 3 : 0.3);
  const [next = from] = boxes
    .filter((box) => ahead(box) > 1)
    .sort((a, b) => distance(a) - distance(b));
  next.element.focus();
}

function boxElement(subject, classes, name, detail) {
  return linkTo(subject, classes, clipped("name", name), clipped("faint", detail));
}

const ruler = document.createElement("canvas").getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;

// How wide a box must be to hold both of its lines.
function boxWidth(name, detail) {
  const measure = (text, font) => {
    ruler.font = `${font} ${typeface}`;
    return ruler.measureText(legible(text)).width;
  };
  return 26 + Math.ceil(Math.max(measure(name, "600 13px"), measure(detail, "12px")));
}
