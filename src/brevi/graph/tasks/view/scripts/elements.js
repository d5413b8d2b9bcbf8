// Builders for the page's elements. Text from the project is only ever put in text nodes.

const number = (n) => n.toLocaleString("en");
const plural = (noun) => `${noun.replace(/y$/, "ie")}s`;
const counted = (n, noun) => `${number(n)} ${n === 1 ? noun : plural(noun)}`;

// Escape invisible characters, such as bidirectional overrides.
function legible(text) {
  const spelt = (c) => (c === "\t" ? c : `\\u{${c.codePointAt(0).toString(16)}}`);
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, spelt);
}

// `element("a.row", { href, onclick }, "text", [children])`. Whatever is false is left out.
function element(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (value) made.setAttribute(name, legible(value));
  }
  for (const child of children.flat().filter(Boolean)) {
    made.append(typeof child === "string" ? legible(child) : child);
  }
  return made;
}

const note = (...children) => element("p.note", {}, ...children);
const locationOf = ({ file, line }) => `${file.path}:${line}`;

// Text on one line. If it is too long, its start is cut, because the end tells names apart.
function clipped(classes, text) {
  return element(`span.clip.${classes}`, {}, element("bdi", {}, text));
}

// Text that wraps, at a slash or a dot if it can.
function wrapped(text) {
  return text
    .split(/(?<=[/.])(?=\w{3})/)
    .flatMap((part, n) => (n ? [element("wbr", {}), part] : part));
}

function linkTo(subject, classes, ...children) {
  const title = subject.file ? `${subject.name} · ${locationOf(subject)}` : subject.path;
  const attributes = {
    href: addressOf(subject),
    "data-kind": subject.kind,
    title,
    draggable: "false",
  };
  return element(`a.${classes}${subject.isAside ? ".aside" : ""}`, attributes, ...children);
}

function breadcrumbsTo(subject) {
  const owners = (symbol) => (symbol?.owner ? [...owners(symbol.owner), symbol] : []);
  const steps = subject.file
    ? [...ancestry(subject.file), ...owners(subject.owner)]
    : ancestry(subject);
  const links = steps.flatMap((step, n) => [
    n > 0 && element("span", { "aria-hidden": "true" }, step.file ? "›" : "/"),
    linkTo(step, "step", step.file ? ownName(step) : step.name),
  ]);
  return element("nav", { id: "breadcrumbs", "aria-label": "Location" }, links);
}

function heading(subject, ...details) {
  const kind = element("span.kind", { "data-kind": subject.kind }, subject.kind);
  const isEntry = subject.entryKind && subject.kind !== "route";
  const entry = isEntry && element("span.tag", {}, `entry point: ${subject.entryKind}`);
  const title = element("div.title", {}, element("h1", {}, wrapped(subject.name)), kind, entry);
  return element("div.heading", {}, subject !== root && breadcrumbsTo(subject), title, ...details);
}

// A titled box in the main column.
function card(classes, title, controls, ...children) {
  const bar = element("div.bar", {}, element("h2", {}, title), controls);
  return element(
    `section.card.${classes}`,
    { tabindex: "-1", "aria-label": title },
    bar,
    ...children,
  );
}

// A command that says more of a symbol.
function command(name, symbol, ...options) {
  const argument = symbol.owner ? locationOf(symbol) : symbol.file.path;
  return element("code.command", {}, ["brevi", name, argument, ...options].join(" "));
}
