// Reads a file's source, and finds which lines to show. Offsets count bytes, as the index does.

const [CODE, STRING, PROSE, MARKUP, KEYWORD] = [..."cspmk"].map((letter) => letter.charCodeAt(0));
const NEWLINE = 10;
const TAG_OR_EXAMPLE = /^(@|>>>|<\/?\w+>|:[\w ]+:(?!`))/;
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

// Return null for a file past the page's limit. `letters` has one of the above for each byte.
function sourceOf(file) {
  const stored = byId(`source${file.number}`);
  if (!stored || file.source) return file.source ?? null;
  const [text, marks] = JSON.parse(stored.textContent);
  const bytes = new TextEncoder().encode(text.endsWith("\n") ? text : `${text}\n`);
  const letters = new Uint8Array(bytes.length).fill(CODE);
  for (let n = 0, end = 0; n < marks.length; n += 3) {
    const start = end + marks[n];
    end = start + marks[n + 1];
    letters.fill(marks[n + 2], start, end);
  }
  const starts = [0, 0]; // Lines count from 1.
  for (let at = -1; (at = bytes.indexOf(NEWLINE, at + 1)) >= 0;) starts.push(at + 1);
  return (file.source = { bytes, letters, starts, lines: starts.length - 2 });
}

const textBetween = (source, start, end) => decoder.decode(source.bytes.subarray(start, end));
const lineAt = (source, offset) => source.starts.findLastIndex((start) => start <= offset);

function lineText(source, line) {
  const isThere = line >= 1 && line <= source.lines;
  return isThere ? textBetween(source, source.starts[line], source.starts[line + 1] - 1) : "";
}

// A character of code. All of a comment reads as spaces, and all of a string as quotes.
function codeAt({ bytes, letters }, offset) {
  if (letters[offset] === PROSE) return " ";
  if (letters[offset] === STRING) return '"';
  return bytes[offset] < 128 ? String.fromCharCode(bytes[offset]) : "_";
}

function isProseLine(source, line) {
  const indent = lineText(source, line).search(/\S/);
  return indent >= 0 && source.letters[source.starts[line] + indent] === PROSE;
}

// The first and the last line of a symbol, with the comment above it.
function linesOfSymbol(source, symbol) {
  if (!symbol.owner) return [1, source.lines];
  const indent = (line) => lineText(source, line).search(/\S/);
  const isAbove = (line) =>
    isProseLine(source, line) && !/("""|''')\s*$/.test(lineText(source, line));
  let first = symbol.first;
  while (isAbove(first - 1) && indent(first - 1) <= indent(symbol.first) + 1) first -= 1;
  return [first, Math.min(symbol.last, source.lines)];
}

// The offset of the bracket that pairs with the one at `offset`. `step` is 1 or -1.
function otherBracket(source, offset, step) {
  for (let at = offset, depth = 0; at >= 0 && at < source.bytes.length; at += step) {
    const character = codeAt(source, at);
    depth += "([{".includes(character) - ")]}".includes(character);
    if (depth === 0) return at;
  }
  return offset;
}

// Where the receiver of the name at `offset` starts. A chain may break lines beside its dots.
function receiverStart(source, offset) {
  let start = offset;
  for (let at = offset - 1; at >= 0; at -= 1) {
    const character = codeAt(source, at);
    if (/[\s\\]/.test(character)) continue;
    const isJoined = at === start - 1 || character === "." || /[.?&-]/.test(codeAt(source, start));
    if (!isJoined || !/[\w$.?!&>:")\]}-]/.test(character)) break;
    start = at = ")]}".includes(character) ? otherBracket(source, at, -1) : at;
  }
  return start;
}

// The first and the last line of a link. A call has its receiver and all of its arguments.
function linesOfLink(source, { line, column, role, kind }) {
  if (column < 0 || line > source.lines || (role !== "call" && kind !== "builds"))
    return [line, line];
  const name = source.starts[line] + column;
  const end = Math.min(source.starts[line + 1], name + 200);
  const rest = Array.from({ length: end - name }, (_, n) => codeAt(source, name + n)).join("");
  const opening = kind === "builds" ? /^\w+ ?\{/ : /^[\w$#]+[?!.:]*(<[^(]*>|\[[^(]*\])? ?\(/;
  const head = rest.match(opening)?.[0];
  let last = head ? lineAt(source, otherBracket(source, name + head.length - 1, 1)) : line;
  const hasBareArguments = !head && /^\w+[?!]? +[\w"@:[\\-]/.test(rest);
  while (hasBareArguments && /[,\\]\s*$/.test(lineText(source, last))) last += 1;
  return [lineAt(source, receiverStart(source, name)), Math.min(last, source.lines)];
}

// The index has the first line of a symbol's description. This adds the rest of its paragraph.
function descriptionOf(symbol) {
  if (!symbol.doc) return "";
  const source = sourceOf(symbol.file);
  let [line, last] = source ? linesOfSymbol(source, symbol) : [1, 0];
  while (line <= last && !lineText(source, line).includes(symbol.doc)) line += 1;
  if (line > last) return symbol.doc.replace(/(?<=[^.!?…])$/, "…");
  const parts = [symbol.doc];
  while (isProseLine(source, line + 1) && !/("""|'''|\*\/)\s*$/.test(lineText(source, line))) {
    const next = lineText(source, (line += 1)).replace(/^[\s/*#!]+|\s*("""|'''|\*\/)?\s*$/g, "");
    if (!next || TAG_OR_EXAMPLE.test(next)) break;
    if (parts.length === 5) return `${parts.join(" ")} …`;
    parts.push(next);
  }
  return parts.join(" ");
}
