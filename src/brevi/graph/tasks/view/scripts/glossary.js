// Says what each key and label means. A label on a row opens the glossary at its own entry.

const GLOSSARY = {
  Keys: {
    "/": "Search",
    "d, s, l": "Go to the diagram, the source or the lists",
    f: "Go to the first filter",
    Arrows: "Move between boxes, rows or the source's links",
    Escape: "Leave the search or a filter",
    Backspace: "Go back",
    "+, -, 0": "Zoom the diagram in, out and back",
  },
  "What a line does": {
    instantiates: "It calls a class, and so creates an instance",
    builds: "It creates an instance with no written call",
    "calls-value": "It calls whatever a field or a variable holds",
    references: "It passes the symbol as a value, or reads a property",
    handles: "The route runs this code",
    requests: "It sends a request to the route, or links to it",
    via: "It names a base method or a subclass. Which code runs depends on the object",
  },
  "Evidence: how the target was found. In cart.add(), cart is the receiver": {
    scope: "The name is declared in an enclosing scope or in the package",
    import: "The name or its module is imported",
    self: "It is a member of the method's own object",
    super: "It is a member of the base class",
    class: "It is reached through a class, as in a static call",
    annotation: "The receiver's type is written in its declaration",
    cast: "The receiver's type is written in a cast",
    narrowing: "The code has just tested the receiver's type",
    constructor: "The receiver is a new instance",
    "return-type": "The receiver is the result of a call whose type is known",
    "field, member": "The receiver is a member whose type is known",
    variable: "The receiver is a module's variable whose type is known",
    element: "The receiver is taken from a container",
    operator: "An operator or a with statement gives the receiver",
    assignment: "The receiver is a local, typed by what was assigned to it",
    default: "The receiver is a parameter, typed by its default value",
    "lambda-parameter":
      "The receiver is a lambda's parameter, typed by the call that takes the lambda",
    fixture: "A pytest fixture supplies the value",
    flow: "No type is stated, but the project passes such a value to this place",
    "test-flow": "No type is stated, and only tests pass such a value to this place",
    "value, decorator, jsx, property, literal, macro": "The symbol is used in that form",
    "key, lookup, relation": "A key or a string names the field or the model",
    declared: "The source names the base",
    structural: "The type has the interface's methods, but does not name it",
    expected: "A literal stands where that type is expected",
    route: "A route is registered with this handler",
    middleware: "A route runs this besides its handler",
    request: "The request's URL matches the route",
    "route-name": "The code links to the route by its name",
    "any other word": "A framework makes this call. The word names the framework or its mechanism",
  },
  "Unsettled: why a word may or may not be the symbol": {
    "unknown receiver": "It follows a value whose type is not known",
    "unresolved name": "It is in code, and Brevi could not tell what it means",
    string: "It is in a string that is not known to mean the symbol",
  },
};

const glossaryEntries = new Map();

function fillGlossary() {
  const entry = ([terms, meaning]) => {
    const row = element("div", {}, element("dt", {}, terms), element("dd", {}, meaning));
    for (const term of terms.split(", ")) glossaryEntries.set(term, { meaning, row });
    return row;
  };
  const parts = Object.entries(GLOSSARY).flatMap(([title, entries]) => [
    element("h2", {}, title),
    element("dl", {}, Object.entries(entries).map(entry)),
  ]);
  const dialog = byId("glossary");
  const close = element("button", { onclick: () => dialog.close() }, "Close");
  dialog.append(
    element("div.bar", {}, element("h2", {}, "Keys and labels"), close),
    element("div", {}, parts),
  );
  dialog.onclick = (event) => event.target === dialog && dialog.close();
}

function openGlossary(row) {
  for (const each of glossaryEntries.values())
    each.row.classList.toggle("chosen", each.row === row);
  byId("glossary").showModal();
  (row ?? byId("glossary").querySelector("dl")).scrollIntoView({ block: "center" });
}

function label(term, text = term) {
  const { meaning, row } = glossaryEntries.get(term) ?? glossaryEntries.get("any other word");
  return element(
    "button.tag",
    { title: meaning, tabindex: "-1", onclick: () => openGlossary(row) },
    text,
  );
}
