// Keeps a state for each entry in the browser's history, so that Back returns to the same place.

const SCROLLERS = ["view", "main", "panel"].map(byId);
const visits = new Map();
let visit;

history.scrollRestoration = "manual";

// The state of one part of the current view, such as a list. Its owner changes it in place.
function remembered(key, initial) {
  return visit.parts.get(key) ?? visit.parts.set(key, initial).get(key);
}

const controls = () => [...byId("view").querySelectorAll("a, button, input")];

function savePosition() {
  visit.scrolls = SCROLLERS.map((scroller) => scroller.scrollTop);
  visit.focus = controls().indexOf(document.activeElement);
}

function restorePosition() {
  (controls()[visit.focus] ?? byId("main")).focus({ preventScroll: true });
  SCROLLERS.forEach((scroller, n) => (scroller.scrollTop = visit.scrolls[n]));
}

// Switch to the state of the current entry. Return whether this is the first visit to it.
function enterVisit() {
  if (visit) savePosition();
  const isNew = !visits.has(history.state);
  if (isNew) {
    // Entries from before a reload are still in the history, so a count alone would not be unique.
    history.replaceState(`${performance.timeOrigin} ${visits.size}`, "");
    visits.set(history.state, { parts: new Map(), scrolls: [0, 0, 0], focus: -1 });
  }
  visit = visits.get(history.state);
  return isNew;
}
