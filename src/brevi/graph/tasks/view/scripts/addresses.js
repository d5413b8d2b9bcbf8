// An address names what it shows, and not a row or a line, so it outlives edits and rebuilds.
//
//   #path=shop/cart.py&name=Cart.add
//
// `key` tells a symbol from its namesakes in the file. `at` is a line to point at. `from` and `to`
// are the ends of a dependency to open, and `tests` says that tests count in it.

function namesakesOf(file, name) {
  return (file.byName ??= grouped(file.symbols, (symbol) => symbol.name)).get(name) ?? [];
}

// FNV-1a.
function hash(text) {
  let value = 0x811c9dc5;
  for (const character of text) value = Math.imul(value ^ character.codePointAt(0), 0x01000193);
  return (value >>> 0).toString(36);
}

// A symbol's keys, those that last longest first: its signature, its code, and its code and turn.
function keysOf(symbol) {
  if (!symbol.keys) {
    const source = sourceOf(symbol.file);
    const codeOf = ({ first, last }) =>
      source
        ? textBetween(source, source.starts[first], source.starts[last + 1])
        : `${first}-${last}`;
    for (const [code, same] of grouped(namesakesOf(symbol.file, symbol.name), codeOf)) {
      same.forEach((each, n) => {
        each.keys = [each.signature, code, `${code} ${n} of ${same.length}`].map(hash);
      });
    }
  }
  return symbol.keys;
}

const havingKey = (namesakes, key) => namesakes.filter((each) => keysOf(each).includes(key));

function addressOf(subject, more = {}) {
  const fields = subject.file
    ? { path: subject.file.path, name: subject.name }
    : { path: subject.path };
  const namesakes = subject.file ? namesakesOf(subject.file, subject.name) : [];
  if (namesakes.length > 1) {
    fields.key = subject.key ??= keysOf(subject).find(
      (key) => havingKey(namesakes, key).length === 1,
    );
  }
  return `#${new URLSearchParams({ ...fields, ...more })}`.replaceAll("%2F", "/");
}

// Return the subject, or nothing if it is gone or the address no longer tells it from another.
function subjectAt(address) {
  const place = places.get(address.get("path") ?? "");
  if (!address.has("name")) return place;
  const named = place?.kind === "file" ? namesakesOf(place, address.get("name")) : [];
  const found = address.has("key") ? havingKey(named, address.get("key")) : named;
  return found.length === 1 ? found[0] : undefined;
}
