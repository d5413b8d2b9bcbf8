// Shows what the address names, at the start and whenever the address changes.

let shownSubject;

function viewOf(subject, address) {
  if (!subject) return missingView(address);
  return subject.file ? symbolView(subject, address) : placeView(subject, address);
}

function show() {
  const address = new URLSearchParams(location.hash.slice(1));
  const subject = subjectAt(address);
  const mainScroll = byId("main").scrollTop;
  const isNew = enterVisit();
  diagram = null;
  const { main, panel } = viewOf(subject, address);
  document.title = legible(
    [subject !== root && subject?.name, root.name].filter(Boolean).join(" · "),
  );
  byId("main").replaceChildren(...main.filter(Boolean));
  const lists = panel.filter(Boolean);
  byId("panel").replaceChildren(summaryOf(lists) || "", ...lists);
  for (const button of byId("jumps").children) button.hidden = !partFor(button.dataset.jump);
  drawDiagram();
  restorePosition();
  if (isNew) {
    // Opening an arrow changes only the panel, so the diagram stays where it was.
    if (subject === shownSubject) byId("main").scrollTop = mainScroll;
    if (address.has("from")) jumpTo(partFor("l"), byId("panel"));
    document.querySelector(".pointed")?.scrollIntoView({ block: "center" });
  }
  shownSubject = subject;
}

fillGlossary();
if (!location.hash && project.start !== null)
  history.replaceState(null, "", addressOf(symbols[project.start]));
// Unlike `hashchange`, this also fires between two entries that have the same address.
window.onpopstate = show;
window.onresize = drawDiagram;
show();
