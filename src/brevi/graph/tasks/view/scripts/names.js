// Finds the names on a line of source, and the text that writes each.

const LONGEST_NAME = 200;
const NAME = /^[#$@]?[\p{L}\p{M}\p{N}_$]+/u;
// A request is placed at the end of the name that is called, which is before its URL if it has one.
const REQUESTED = /^((?:<[^(]*>)?\(?f?)((["'`]).*?\3)/;

// What to mark on a line, in order: its links, its declarations and its unsettled words.
function namesOn(file, line) {
  if (!file.namesByLine) {
    const declared = file.symbols.filter((symbol) => symbol.owner && symbol.kind !== "route");
    const declaration = (s) => ({ line: s.line, column: s.column, target: s, role: "declare" });
    const all = [
      ...declared.map(declaration),
      ...file.links.filter((link) => link.column >= 0),
      ...unsettledIn(file).filter((word) => word.reason !== "string"),
    ];
    file.namesByLine = grouped(all, (name) => name.line);
  }
  // Of several targets at one place, the first is linked: the one with the name that is written.
  const source = sourceOf(file);
  const isSpelt = ({ column, target }) =>
    Boolean(target) && textFrom(source, line, column).startsWith(ownName(target));
  const names = file.namesByLine.get(line) ?? [];
  return names.toSorted((a, b) => a.column - b.column || isSpelt(b) - isSpelt(a));
}

function textFrom(source, line, column) {
  const start = source.starts[line] + column;
  return textBetween(source, start, Math.min(source.starts[line + 1] - 1, start + LONGEST_NAME));
}

// Return the offsets of the text that writes a name, or nothing if no text does.
function extentOf(source, { line, column, role, kind, evidence, target }) {
  const rest = textFrom(source, line, column);
  const at = source.starts[line] + column;
  const extent = (text, skipped = 0) =>
    text && [at + skipped, at + skipped + new TextEncoder().encode(text).length];
  if (kind === "requests") {
    const [, opening = "", url] = rest.match(REQUESTED) ?? [];
    // A route may be named by a helper, as in `story_path(story)`.
    const helper = textBetween(source, Math.max(0, at - LONGEST_NAME), at).match(/\w*$/)[0];
    return url ? extent(url, opening.length) : extent(helper, -helper.length);
  }
  const own = target && ownName(target).replace(/[?!=]$/, "");
  const word = evidence === "lookup" && rest.startsWith(own) ? own : rest.match(NAME)?.[0];
  const isUnwritten = (role === "implicit" || role === "declare") && !word?.endsWith(own);
  return !isUnwritten && extent(word);
}
