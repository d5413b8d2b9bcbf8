// Divides a folder or a file into the parts that its diagram shows.

const DOMINANT_SHARE = 0.9;

// Skip folders that hold only one other folder, as in a Java package.
function opened(place) {
  const isBare = place.children.length === 1 && place.children[0].kind === "folder";
  return isBare ? opened(place.children[0]) : place;
}

// A folder's parts, each with its label. One that holds nearly all the code is replaced by its own.
function folderParts(folder) {
  const sizeOf = (place) => sum(filesIn(place).map((file) => (file.isAside ? 0 : file.size)));
  const labelled = (parent, prefix) =>
    parent.children.map(opened).map((part) => {
      const path = part.path.slice(parent.path ? parent.path.length + 1 : 0);
      return [part, `${prefix}${path}${part.kind === "folder" ? "/" : ""}`];
    });
  const least = sizeOf(folder) * DOMINANT_SHARE;
  const dominant = folder.children
    .map(opened)
    .find((part) => part.kind === "folder" && sizeOf(part) > least);
  if (!dominant) return { labels: new Map(labelled(folder, "")), inside: folder };
  const up = "../".repeat(ancestry(dominant).length - ancestry(folder).length);
  const others = labelled(folder, up).filter(([part]) => part !== dominant);
  return { labels: new Map([...labelled(dominant, ""), ...others]), inside: dominant };
}

// Return each part's label, the place that the parts are `inside`, and a symbol's part.
function partsOf(place) {
  if (place.kind === "folder") {
    const { labels, inside } = folderParts(opened(place));
    const partOfFile = new Map(
      [...labels.keys()].flatMap((part) => filesIn(part).map((file) => [file, part])),
    );
    return { labels, inside, partOf: (symbol) => partOfFile.get(symbol.file) };
  }
  // What a function declares counts as the function, and a field as its class.
  const isPart = ({ owner, kind }) =>
    owner && (!owner.owner || (CALLABLE.has(kind) && !CALLABLE.has(owner.kind)));
  const labels = new Map(place.symbols.filter(isPart).map((symbol) => [symbol, ownName(symbol)]));
  const partOf = (symbol) => (labels.has(symbol) ? symbol : symbol.owner && partOf(symbol.owner));
  return { labels, inside: place, partOf };
}

function sizeOfPart(part) {
  if (part.file) return part.owner.owner ? `in ${part.owner.name}` : part.kind;
  return part.kind === "file" ? counted(part.size, "symbol") : counted(part.files, "file");
}

const fullLabel = (part) =>
  part.file ? part.name : part.path + (part.kind === "folder" ? "/" : "");
const partKey = (part) => (part.file ? addressOf(part).split("&name=")[1] : part.path);
