// Finding a symbol or a file by the words of its name and its path.

const MATCHES = 40;
const searchBox = byId("search");
const matchList = byId("matches");
let searchable;
let chosen = 0;

function entriesToSearch() {
  const entry = (subject, name, last, path) => {
    [name, last] = [name.toLowerCase(), last.toLowerCase()];
    const lower = path.toLowerCase();
    const dotted = lower.replace(/\.\w+$/, "").replaceAll("/", ".");
    return { subject, name, last, all: `${lower}:${subject.line ?? ""} ${dotted}.${name}` };
  };
  const declared = symbols.filter((symbol) => symbol.owner).sort(byRank);
  return [
    ...declared.map((s) => entry(s, s.name, lastName(s), s.file.path)),
    ...[...places.values()].slice(1).map((place) => entry(place, place.path, place.name, place.path)),
  ];
}

// The closest names first, and among equals the most central.
function matching(text) {
  const query = text.trim().toLowerCase();
  const words = query.split(/\s+/);
  const dotted = words.join(".");
  const tests = [
    ({ name, last }) => name === dotted || last === query,
    ({ last }) => last.startsWith(query),
    ({ last }) => words.every((word) => last.includes(word)),
    ({ name }) => words.every((word) => name.includes(word)),
    () => true,
  ];
  const tiers = tests.map(() => []);
  for (const entry of (searchable ??= entriesToSearch())) {
    if (words.every((word) => entry.all.includes(word))) {
      tiers[tests.findIndex((test) => test(entry))].push(entry.subject);
    }
  }
  return tiers.flat();
}

function matchRow(subject, n) {
  const where = subject.file ? locationOf(subject.file, subject.line) : subject.path;
  const row = linkTo(subject, "row", pair(subject.name, where));
  row.setAttribute("role", "option");
  return Object.assign(row, { id: `match${n}`, tabIndex: -1 });
}

function choose(n) {
  const rows = matchList.querySelectorAll(".row");
  if (!rows.length) return;
  chosen = (n + rows.length) % rows.length;
  rows.forEach((row, at) => row.setAttribute("aria-selected", at === chosen));
  rows[chosen].scrollIntoView({ block: "nearest" });
  searchBox.setAttribute("aria-activedescendant", rows[chosen].id);
}

function showMatches(isShown) {
  matchList.hidden = !isShown;
  searchBox.setAttribute("aria-expanded", isShown);
}

searchBox.oninput = searchBox.onfocus = () => {
  showMatches(searchBox.value.trim() !== "");
  if (matchList.hidden) return;
  const found = matching(searchBox.value);
  matchList.replaceChildren(...found.slice(0, MATCHES).map(matchRow));
  if (!found.length) matchList.append(note("Nothing has that name."));
  if (found.length > MATCHES) matchList.append(note(`${number(found.length - MATCHES)} more. Add a word.`));
  choose(0);
};
searchBox.onblur = () => showMatches(false);
searchBox.onkeydown = (event) => {
  if (event.isComposing) return;
  if (event.key === "ArrowDown") choose(chosen + 1);
  else if (event.key === "ArrowUp") choose(chosen - 1);
  else if (event.key === "Enter" && !matchList.hidden) byId(`match${chosen}`)?.click();
  else if (event.key === "Escape") searchBox.blur();
  else return;
  event.preventDefault();
};
// Otherwise the search box would lose the focus, and close the list, before the click.
matchList.onmousedown = (event) => event.preventDefault();
matchList.onclick = () => searchBox.blur();
