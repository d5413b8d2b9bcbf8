// The URL holds the current view, so the browser's back button works.

function subjectAt(address) {
  if (!address.has("path")) return symbols[project.start] ?? root;
  const place = places.get(address.get("path")) ?? root;
  const named = place.symbols?.filter((symbol) => symbol.name === address.get("name")) ?? [];
  return named.find((symbol) => symbol.line === Number(address.get("line"))) ?? named[0] ?? place;
}

function breadcrumbsTo(subject) {
  const steps = ancestry(subject.file ?? opened(subject));
  const owners = [];
  for (let at = subject; at.owner; at = at.owner) owners.unshift(at);
  return [...steps, ...owners].flatMap((part, n) => {
    const name = part.owner ? lastName(part) : part.name;
    const link = element("a", { href: addressOf(part) }, name);
    return n ? [element("span.faint", {}, part.owner ? "›" : "/"), link] : [link];
  });
}

function show() {
  const address = new URLSearchParams(location.hash.slice(1));
  const subject = subjectAt(address);
  const side = document.activeElement?.dataset.side;
  const { caption, panel } = subject.file ? showSymbol(subject, address) : showPlace(subject);
  document.title = legible(subject === root ? root.name : `${subject.name} · ${root.name}`);
  byId("caption").textContent = caption;
  byId("breadcrumbs").replaceChildren(...breadcrumbsTo(subject));
  byId("panel").replaceChildren(...panel.filter(Boolean));
  byId("panel").scrollTop = 0;
  fit();
  // Enter can then turn one page after another.
  if (side) canvas.querySelector(`[data-side="${side}"]`)?.focus({ preventScroll: true });
}

const KEYS = new Map([
  ["/", () => { searchBox.focus(); searchBox.select(); }],
  ["Backspace", () => history.back()],
  ["ArrowLeft", () => step(-1, 0)],
  ["ArrowRight", () => step(1, 0)],
  ["ArrowUp", () => step(0, -1)],
  ["ArrowDown", () => step(0, 1)],
  ["+", () => zoom(1.25)],
  ["-", () => zoom(0.8)],
  ["0", fit],
]);

document.onkeydown = (event) => {
  const isForBrowser = event.altKey || event.ctrlKey || event.metaKey;
  const isScrolling = event.key.startsWith("Arrow") && event.target.closest("#panel");
  if (isForBrowser || isScrolling || event.target.matches("input") || !KEYS.has(event.key)) return;
  event.preventDefault();
  KEYS.get(event.key)();
};
byId("back").onclick = KEYS.get("Backspace");
byId("forward").onclick = () => history.forward();
byId("enlarge").onclick = KEYS.get("+");
byId("shrink").onclick = KEYS.get("-");
byId("fit").onclick = window.onresize = fit;
window.onhashchange = show;
show();
