// The search box, and its list of matches.

const MATCHES = 40;
const searchBox = byId("search");
const matchList = byId("matches");
let chosenMatch = 0;

function matchRow({ subject, at }, n) {
  const where = [(subject.file ?? subject).path, at ?? subject.line].filter(Boolean).join(":");
  const row = subjectRow(subject, subject.name, where);
  row.setAttribute("role", "option");
  const href = addressOf(subject, at ? { at } : {});
  return Object.assign(row, { id: `match${n}`, tabIndex: -1, href });
}

function chooseMatch(n) {
  const rows = matchList.querySelectorAll(".row");
  if (!rows.length) return;
  chosenMatch = (n + rows.length) % rows.length;
  rows.forEach((row, at) => row.setAttribute("aria-selected", at === chosenMatch));
  rows[chosenMatch].scrollIntoView({ block: "nearest" });
  searchBox.setAttribute("aria-activedescendant", rows[chosenMatch].id);
}

function showMatches(isShown) {
  matchList.hidden = !isShown;
  searchBox.setAttribute("aria-expanded", isShown);
}

searchBox.oninput = searchBox.onfocus = () => {
  showMatches(searchBox.value.trim() !== "");
  if (matchList.hidden) return;
  const found = matchesOf(searchBox.value.trim());
  matchList.replaceChildren(...found.slice(0, MATCHES).map(matchRow));
  if (!found.length) matchList.append(note("Nothing matches."));
  const left = found.length - MATCHES;
  if (left > 0) matchList.append(note(`${number(left)} more. Add a word.`));
  chooseMatch(0);
};
searchBox.onblur = () => showMatches(false);
searchBox.onkeydown = (event) => {
  if (event.isComposing) return;
  if (event.key === "ArrowDown") chooseMatch(chosenMatch + 1);
  else if (event.key === "ArrowUp") chooseMatch(chosenMatch - 1);
  else if (event.key === "Enter" && !matchList.hidden) byId(`match${chosenMatch}`)?.click();
  else if (event.key === "Escape") searchBox.blur();
  else return;
  event.preventDefault();
};
// Otherwise the search box would lose the focus, and close the list, before the click.
matchList.onmousedown = (event) => event.preventDefault();
matchList.onclick = () => searchBox.blur();
