// The view of an address whose target is gone, or can no longer be told from its namesakes.

function nearestPlace(path) {
  return places.get(path) ?? nearestPlace(path.split("/").slice(0, -1).join("/"));
}

function missingView(address) {
  const [path, name] = [address.get("path") ?? "", address.get("name")];
  const named = symbols.filter((symbol) => symbol.name === name);
  const here = named.filter((symbol) => symbol.file.path === path);
  let why = `${path} is no longer in the project.`;
  if (places.has(path)) why = `${name} is no longer in ${path}.`;
  if (here.length) why = `${path} has changed, so this link may have meant another ${name}.`;
  const parts = [
    breadcrumbsTo(nearestPlace(path)),
    element("h1", {}, "This link's target is gone"),
    element("p.description", {}, why),
  ];
  const offered = symbolList("With that name now", here.length ? here : named, {
    rowOf: namesakeRow,
  });
  return { main: [element("div.heading", {}, parts), offered], panel: [] };
}
