// The keyboard, and the buttons that do the same. The glossary lists the keys.

function jumpTo(part, control = part) {
  part?.scrollIntoView({ block: "start" });
  control?.focus();
}

// Move the focus to the next or the previous of some links.
function stepAmong(links, step) {
  const focused = document.activeElement;
  const row = focused.closest(".row");
  const at = links.findIndex((link) => link === focused || row?.contains(link));
  links[at < 0 ? 0 : at + step]?.focus();
}

// What an arrow key does depends on where the focus is. Return false to let it scroll.
function move(dx, dy) {
  const isIn = (selector) => document.activeElement.closest(selector);
  if (isIn("#panel")) return dy !== 0 && stepAmong(rowLinks(byId("panel")), dy);
  if (isIn(".source"))
    return dx !== 0 && stepAmong([...isIn(".source").querySelectorAll(".listing a")], dx);
  return stepInDiagram(dx, dy);
}

const JUMPS = { d: ".diagram", s: ".source", l: "#panel > *" };
const partFor = (key) => document.querySelector(JUMPS[key]);

const KEYS = {
  "/"() {
    searchBox.focus();
    searchBox.select();
  },
  "?": () => openGlossary(),
  d() {
    jumpTo(partFor("d"));
    stepInDiagram(0, 0);
  },
  s: () => jumpTo(partFor("s")),
  l: () => jumpTo(partFor("l"), rowLinks(byId("panel"))[0] ?? byId("panel")),
  f: () => byId("panel").querySelector("input")?.focus(),
  Backspace: () => history.back(),
  ArrowLeft: () => move(-1, 0),
  ArrowRight: () => move(1, 0),
  ArrowUp: () => move(0, -1),
  ArrowDown: () => move(0, 1),
  "+": () => zoom(1.25),
  "-": () => zoom(0.8),
  0: () => zoom(),
};

document.onkeydown = (event) => {
  const isForBrowser = event.altKey || event.ctrlKey || event.metaKey || byId("glossary").open;
  if (isForBrowser || event.target.matches("input[type=search]") || !KEYS[event.key]) return;
  if (KEYS[event.key]() !== false) event.preventDefault();
};
// Firefox does not scroll to an element that is partly in sight.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(":is(a, button):focus-visible")) target.scrollIntoView({ block: "nearest" });
});
byId("back").onclick = KEYS.Backspace;
byId("forward").onclick = () => history.forward();
byId("help").onclick = KEYS["?"];
for (const button of byId("jumps").children) button.onclick = KEYS[button.dataset.jump];
