"""What a Razor file gets from its place in the project. `formats/razor.py` reads the file itself.

It has the `@using` lines of each `_Imports.razor` (for a view, `_ViewImports.cshtml`) in and above
its folder. Unless it has `@namespace`, its namespace is the nearest one that such a file states, or
else the project's, followed by the folders below that.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from brevi.graph.languages.csharp.names import BY_FOLDER, RAZOR_IMPORTS, imports_key
from brevi.graph.paths import join, upward
from brevi.graph.resolve.component import Component, memoised
from brevi.graph.resolve.values import Symbol, Unit


class Razor(Component):
    @memoised(())
    def imports(self, unit: Unit) -> Sequence[Symbol]:
        """The holders of the `using` directives that apply to a file, nearest first."""
        name = RAZOR_IMPORTS.get(unit.path.rpartition(".")[2])
        if name is None:
            return ()
        project = self.files.model.msbuild_projects.owner(unit.folder)
        folders = upward(unit.folder)
        folders = folders[: folders.index(project) + 1] if project in folders else folders
        keys = [imports_key(join(folder, name)) for folder in folders]
        return [holder for key in keys for holder in self.files.provided(key)]

    def namespace(self, space: Symbol) -> str:
        """The name of a namespace's declaration, in any C# file."""
        name = space.declaration.name
        return self._by_folder(space.unit) if name == BY_FOLDER else name

    def namespaces(self, space: Symbol) -> Sequence[str]:
        """The same, and the namespaces around it that have no declaration, innermost first."""
        if space.declaration.name != BY_FOLDER:
            return (space.declaration.name,)
        parts = self._by_folder(space.unit).split(".")
        return [".".join(parts[:end]) for end in range(len(parts), 0, -1)]

    @memoised(BY_FOLDER)
    def _by_folder(self, unit: Unit) -> str:
        projects = self.files.model.msbuild_projects
        folder = projects.owner(unit.folder)
        root = projects.root_namespace(folder)
        for holder in self.imports(unit):
            if holder.unit.facts.namespace not in ("", BY_FOLDER):
                folder, root = holder.unit.folder, holder.unit.facts.namespace
                break
        # With no project file, the namespace must still not be the global one.
        name = f"{root or BY_FOLDER}/{unit.folder.removeprefix(folder)}".replace("/", ".")
        return ".".join(re.sub(r"\W|^(?=\d)", "_", part) for part in name.split(".") if part)
