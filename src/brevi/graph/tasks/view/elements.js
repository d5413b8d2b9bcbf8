// Builders for the page's elements. Text from the project is only ever put in text nodes.

const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

// Escape invisible characters, such as bidirectional overrides.
function legible(text) {
  const spelt = (c) => (c === "\t" ? c : `\\u{${c.codePointAt(0).toString(16)}}`);
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, spelt);
}

// `element("a.row.clip", { href }, "text", child)`. Children that are false are left out.
function element(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, legible(value));
  made.append(...children.filter(Boolean).map((c) => (typeof c === "string" ? legible(c) : c)));
  return made;
}

// A URL names a symbol and not its row, so a bookmark still works after the page is rebuilt.
function addressOf(subject, more = {}) {
  const fields = subject.file
    ? { path: subject.file.path, name: subject.name, line: subject.line }
    : { path: subject.path };
  return `#${new URLSearchParams({ ...fields, ...more })}`;
}

const locationOf = (file, line) => `${file.path}:${line}`;
const placeOf = ({ file, line }) => `${file.name}:${line}`;
const lastName = ({ name }) => name.slice(name.lastIndexOf(".") + 1);

const ruler = document.createElement("canvas").getContext("2d");
const typeface = getComputedStyle(document.body).fontFamily;

// How wide a box must be to hold the text.
function widthFor(text, font) {
  ruler.font = `${font} ${typeface}`;
  return 28 + Math.ceil(ruler.measureText(legible(text)).width);
}

function linkTo(subject, classes, ...children) {
  const title = subject.file ? `${subject.name} · ${locationOf(subject.file, subject.line)}` : subject.path;
  const attributes = { href: addressOf(subject), "data-kind": subject.kind, title, draggable: "false" };
  return element(`a.${classes}`, attributes, ...children);
}

function pair(name, note) {
  return element("div.pair", {}, element("span.name.clip", {}, name), element("span.faint.clip", {}, note));
}

function symbolRow(symbol) {
  return linkTo(symbol, "row", pair(symbol.name, placeOf(symbol)));
}

function heading(subject, ...details) {
  const kind = element("div.kind", { "data-kind": subject.kind }, subject.kind);
  return element("div", {}, kind, element("h1", {}, subject.name), ...details);
}

const note = (text) => element("p.faint", {}, text);

// A list that shows `step` rows, then more on request. Given `textOf`, a long one has a filter.
function section(title, items, rowOf, { step = 30, textOf } = {}) {
  if (!items.length) return null;
  const rows = element("div", {});
  const more = element("button", {});
  const filter = textOf && items.length > step &&
    element("input", { type: "search", placeholder: "Filter", "aria-label": `Filter: ${title}` });
  let kept = items;

  function extend(count) {
    rows.append(...kept.slice(rows.children.length, rows.children.length + count).map(rowOf));
    more.hidden = rows.children.length >= kept.length;
    more.textContent = `${number(kept.length - rows.children.length)} more…`;
  }
  more.onclick = () => extend(200);
  if (filter) {
    filter.oninput = () => {
      const wanted = filter.value.toLowerCase();
      kept = items.filter((item) => textOf(item).toLowerCase().includes(wanted));
      rows.replaceChildren();
      extend(step);
    };
  }
  extend(step);
  const count = element("span.faint", {}, number(items.length));
  return element("section", { "aria-label": title }, element("h2", {}, title, count), filter, rows, more);
}
