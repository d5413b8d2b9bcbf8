// Finds the symbols, routes, files or lines that a search names, the likeliest first.

const EXACT_TIERS = 3;
let searchable;

function entriesToSearch() {
  const declared = symbols.filter((symbol) => symbol.owner).sort(byRank);
  return [...declared, ...places.values()].map((subject) => ({
    subject,
    own: (subject.file ? ownName(subject) : subject.name).toLowerCase(),
    name: subject.name.toLowerCase(),
    text: wordsOf(subject),
  }));
}

const segmentsOf = (url) => url.split("?")[0].replace(/\/$/, "").split("/");

// Whether a request such as `POST /items/7` fits a route such as `POST /items/{id}`.
function answers(route, words) {
  const [method, path] = route.name.toLowerCase().split(" ");
  const [asked, own] = [words.at(-1), path].map(segmentsOf);
  const isMethod = words.length === 1 || (words.length === 2 && ["*", words[0]].includes(method));
  const fits = (segment, n) => segment === asked[n] || segment.startsWith("{");
  return isMethod && asked.length === own.length && own.every(fits);
}

// The closest names first, and among equals the most central. A test is last unless it is exact.
function matchesOfName({ name, words }) {
  const lower = name.toLowerCase();
  const isExact = ({ subject, own }) => {
    if (subject.kind === "route") return answers(subject, words);
    if (subject.kind === "folder") return `/${subject.path}/`.endsWith(`/${name}`);
    if (subject.file) return lower.endsWith(own) && isPublicName(name, subject);
    return isFileOf({ path: lower }, subject) || (name.includes(".") && subject.module === name);
  };
  const tests = [
    ({ subject }) => `.${subject.name}`.endsWith(`.${name}`) && !subject.isAside,
    (entry) => isExact(entry) && name.endsWith(ownName(entry.subject)), // The case matches too.
    (entry) => isExact(entry) || entry.name === words.join(".") || entry.own === lower,
    ({ own }) => own.startsWith(lower) || words.includes(own),
    ({ own }) => hasWords(own, words),
    (entry) => hasWords(entry.name, words),
    () => true,
  ];
  searchable ??= entriesToSearch();
  const found = searchable.filter((entry) => hasWords(entry.text, words) || isExact(entry));
  const tierOf = (entry) => {
    const tier = tests.findIndex((test) => test(entry));
    return tier >= EXACT_TIERS && entry.subject.isAside ? tier + tests.length : tier;
  };
  const tiers = [...grouped(found, tierOf)].sort(([a], [b]) => a - b);
  if (found.length || words.length > 1) return tiers.flatMap(([, entries]) => entries);
  // The qualifier may be a variable, as in `self.crawl`, or a package that re-exports everything.
  const unqualified = name.match(/^[^.]+\.(.+)/)?.[1];
  return unqualified ? matchesOfName(parseQuery(unqualified)) : [];
}

function matchesOfPlace(place) {
  const at = place.line;
  const hasLine = (file) => isFileOf(place, file) && at <= (sourceOf(file)?.lines ?? at);
  const found = files.filter(hasLine).sort((a, b) => a.isAside - b.isAside);
  return found.map((file) => ({ subject: symbolAt(file, at) ?? file, at }));
}

// Of text that was pasted from code, a stack trace or a browser, keep the name or the URL's path.
function bare(text) {
  return text
    .replace(/^((async|await|class|def|fn|func|function|new) +)+(?=\S)/, "")
    .replace(/(?<=^|\.)\((?:\w+ )?\*?(\w+)\)[. ]/, "$1.") // A Go method: (*Engine).Run
    .replace(/(?<=^[^\s/]+)(<.*>|\(.*)/g, "") // Type arguments and arguments
    .replace(/https?:\/\/[^/]+\/?/, "/");
}

// Return each { subject }, with the line `at` if the text names one.
function matchesOf(text) {
  const { place } = parseQuery(text);
  return place ? matchesOfPlace(place) : matchesOfName(parseQuery(bare(text)));
}
