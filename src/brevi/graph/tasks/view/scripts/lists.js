// The lists in the panel, each with its count, its filter and its button for more.

const FILTERED_FROM = 6;
const MORE_ROWS = 100;

// A list of `length` rows, and more on request. Given `keeps(query, item)`, it has a filter.
// `count(items)` says how many there are, and of what.
function list(title, items, rowOf, { count, keeps, length = 10 }) {
  if (!items.length) return null;
  const state = remembered(title, { filter: "", length });
  const [rows, total] = [element("div.rows", {}), element("span.count", { role: "status" })];
  const nothing = note("Nothing matches this filter.");
  const more = element("button.more", { onclick: showMore });
  const filter =
    keeps &&
    items.length >= FILTERED_FROM &&
    filterBox(title, state.filter, (text) => {
      Object.assign(state, { filter: text, length });
      refill();
    });
  let kept;

  function extend() {
    rows.append(...kept.slice(rows.children.length, state.length).map(rowOf));
    const left = kept.length - rows.children.length;
    more.hidden = left === 0;
    more.textContent =
      left > MORE_ROWS ? `Show ${MORE_ROWS} more of ${number(left)}` : `Show ${left} more`;
  }
  function refill() {
    const query = parseQuery(state.filter);
    kept = state.filter ? items.filter((item) => keeps(query, item)) : items;
    total.textContent = count(kept) + (kept.length < items.length ? ", filtered" : "");
    nothing.hidden = kept.length > 0;
    rows.replaceChildren();
    extend();
  }
  function showMore() {
    const shown = rows.children.length;
    state.length += MORE_ROWS;
    extend();
    rowLinks(rows)[shown].focus();
  }
  refill();
  const bar = element("div.bar", {}, element("h2", {}, title), total);
  return element("section.list", { "aria-label": title }, bar, filter, rows, nothing, more);
}

// A button for each list, since the later ones are far down.
function summaryOf(parts) {
  const lists = parts.filter((part) => part.matches(".list"));
  const button = (each) =>
    element("button", { onclick: () => jumpTo(each, rowLinks(each)[0]) }, each.ariaLabel);
  return lists.length > 2 && element("nav.summary", { "aria-label": "Lists" }, lists.map(button));
}

function filterBox(title, value, onChange) {
  const attributes = { type: "search", placeholder: "Filter", "aria-label": `Filter: ${title}` };
  const box = element("input", {
    ...attributes,
    spellcheck: "false",
    oninput: () => onChange(box.value),
  });
  box.value = value;
  box.onkeydown = (event) => {
    if (event.isComposing || !["Escape", "Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    (rowLinks(box.parentElement)[0] ?? byId("panel")).focus();
  };
  return box;
}

// The first link of each row.
const rowLinks = (within) => [...within.querySelectorAll("a.row, .row > .pair > a:first-child")];

function symbolList(title, found, { rowOf = symbolRow, noun = "symbol", length } = {}) {
  return list(title, found, rowOf, {
    count: (kept) => counted(kept.length, noun),
    keeps: isRowOf,
    length,
  });
}

// `noun` says what the symbols at the links' `end` are, such as callers.
function linkList(title, links, end, noun, length) {
  const count = (kept) => {
    const [ends, lines] = [new Set(kept.map((link) => link[end])), new Set(kept.map(lineKey))];
    return `${counted(ends.size, noun)}, ${counted(lines.size, "line")}`;
  };
  const keeps = (query, link) => isLinkOf(query, link, link[end]);
  return list(title, links, (link) => linkRow(link, link[end]), { count, keeps, length });
}
