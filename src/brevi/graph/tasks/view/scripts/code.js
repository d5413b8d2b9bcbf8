// Shows source: highlighted, and with each resolved name a link.

const BODY_LINES = 500;
const EXCERPT_LINES = 30;
const EXCERPT_REACH = 200; // The bytes of a long line that an excerpt has on each side of its name.
const TAB_SIZE = 4; // as in code.css
const CLASSES = { [STRING]: "string", [PROSE]: "comment", [KEYWORD]: "keyword" };
const LITERAL = /\b(\d[\w.]*|true|false|True|False|None|null|nil|undefined)\b(?!=\w)/;

// Only a notebook has a carriage return, which breaks a line: see notebooks.py.
const withBreaks = (text) =>
  text.split("\r").flatMap((part, n) => (n ? [element("br", {}), part] : part));

function highlighted(source, start, end) {
  const runs = [];
  for (let from = start, to = start; from < end; from = to) {
    while (to < end && source.letters[to] === source.letters[from]) to += 1;
    const [letter, text] = [source.letters[from], textBetween(source, from, to)];
    const withLiterals = (part, n) =>
      n % 2 ? element("span.literal", {}, part) : withBreaks(part);
    if (letter === CODE) runs.push(text.split(LITERAL).flatMap(withLiterals));
    else if (letter === MARKUP) runs.push(withBreaks(text));
    else runs.push(element(`span.${CLASSES[letter]}`, {}, withBreaks(text)));
  }
  return runs.flat();
}

function nameElement({ target, reason, role }, text) {
  if (reason) return element("span.doubt", { title: `Unsettled: ${reason}` }, text);
  const isClassName =
    role === "call" && target.kind === "constructor" && text === ownName(target.owner);
  const subject = isClassName ? target.owner : target;
  const link = linkTo(subject, role === "declare" ? "declared" : "use", text);
  // Tab would take hundreds of presses to cross a listing, so the arrow keys do that.
  link.tabIndex = -1;
  return link;
}

// Of a long line, return the offsets of the part around `middle`, in whole characters.
function around({ bytes }, middle, start, end) {
  if (end - start <= 2 * EXCERPT_REACH) return [start, end];
  const whole = (offset) => ((bytes[offset] & 0xc0) === 0x80 ? whole(offset - 1) : offset);
  const first = Math.max(start, middle - EXCERPT_REACH);
  return [whole(first), whole(Math.min(end, middle + EXCERPT_REACH))];
}

// How far in a wrapped line goes on. Tab stops count from there, so it must be one of them.
function hangOf(text) {
  const indent = text.match(/^[ \t]*/)[0].replaceAll("\t", " ".repeat(TAB_SIZE));
  return TAB_SIZE * Math.min(4, 1 + Math.floor(indent.length / TAB_SIZE));
}

// `focus` is the link that an excerpt is about.
function lineElement(file, line, margin, focus) {
  const source = sourceOf(file);
  const [lineStart, lineEnd] = [source.starts[line], source.starts[line + 1] - 1];
  const lineMargin = Math.min(lineStart + margin, lineEnd);
  const middle = line === focus?.line ? lineStart + focus.column : lineMargin;
  let [at, end] = focus ? around(source, middle, lineMargin, lineEnd) : [lineMargin, lineEnd];
  const parts = [at > lineMargin && "…"];
  const isFocus = (name) => name.line === focus?.line && name.column === focus.column;
  for (const name of focus?.reason && line === focus.line ? [focus] : namesOn(file, line)) {
    const [start, stop] = extentOf(source, name) || [-1];
    if (start < at || stop > end) continue;
    const made = nameElement(name, textBetween(source, start, stop));
    made.classList.toggle("focus", isFocus(name));
    parts.push(highlighted(source, at, start), element("wbr", {}), made);
    at = stop;
  }
  parts.push(highlighted(source, at, end), end < lineEnd && "…");
  // An empty element would be left out of copied text.
  const code = element("code", {}, lineMargin < lineEnd ? parts.flat() : element("br", {}));
  code.style.setProperty("--hang", `${hangOf(lineText(source, line).slice(margin))}ch`);
  return element("div.line", { "data-line": String(line) }, code);
}

// Chromium starts no selection on a link, so a link is plain text while the button is down on it.
// If that selects something, the click that follows must not open the link.
function allowSelection(event) {
  const link = event.button === 0 && !event.shiftKey && event.target.closest("a[href]");
  if (!link) return;
  const href = link.getAttribute("href");
  for (const name of ["href", "tabindex"]) link.removeAttribute(name);
  getSelection().removeAllRanges();
  addEventListener("mouseup", () => Object.assign(link, { href, tabIndex: -1 }), { once: true });
  link.onclick = (click) => click.detail === 0 || getSelection().isCollapsed;
}

// The lines from `first` to `last`, less their common indent. Past `most`, a button shows the rest.
function listing(file, [first, last], most, focus) {
  const source = sourceOf(file);
  // What a notebook has between two cells is left out, so one blank line stands for it.
  const isShown = (line) =>
    !file.isNotebook || lineText(source, line) || lineText(source, line - 1);
  const lines = Array.from({ length: last - first + 1 }, (_, n) => first + n).filter(isShown);
  const indents = lines
    .map((line) => lineText(source, line).search(/[^ \t]/))
    .filter((n) => n >= 0);
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  const rowsOf = (some) => some.map((line) => lineElement(file, line, margin, focus));
  const state = remembered(`${file.path} ${first} ${last}`, { length: most });
  const shown = lines.slice(0, state.length);
  const showRest = () => {
    state.length = lines.length;
    more.replaceWith(element("div", {}, rowsOf(lines.slice(shown.length))));
    made.focus({ preventScroll: true });
  };
  const more =
    shown.length < lines.length &&
    element("button.more", { onclick: showRest }, `Show all ${counted(lines.length, "line")}`);
  const made = element("div.listing", { tabindex: "-1" }, rowsOf(shown), more);
  made.onmousedown = allowSelection;
  return made;
}

function excerpt(link) {
  const source = sourceOf(link.file);
  if (!source || link.line > source.lines) return null;
  const [first, last] = linesOfLink(source, link);
  return listing(link.file, [first, last], link.line - first + EXCERPT_LINES, link);
}

// The source of a symbol. `at` is a line to point at.
function sourceCard(symbol, at, title = "Source") {
  const source = sourceOf(symbol.file);
  if (!source) {
    const limit = `${number(project.sourceLimit / 1e6)} MB`;
    const why = `The page holds ${limit} of source at most, and this file did not fit. See `;
    const signature =
      symbol.signature && element("div.listing", {}, element("code", {}, symbol.signature));
    return card("source", title, null, signature, note(why, command("show", symbol)));
  }
  const [first, last] = linesOfSymbol(source, symbol);
  const lines = listing(symbol.file, [first, last], Math.max(0, at - first) + BODY_LINES);
  lines.querySelector(`[data-line="${at}"]`)?.classList.add("pointed");
  const href = addressOf(symbol.file, { at: symbol.line });
  const place =
    symbol.owner && element("a.place", { href }, wrapped(`${symbol.file.name}:${symbol.line}`));
  const extent = symbol.file.isNotebook
    ? "Only the Python code, numbered by the lines of the JSON"
    : counted(last, "line");
  return card("source", title, place || element("span.count", {}, extent), lines);
}
