"""The table of conventions: what the queries know of each language, beyond its graph.

Outside `languages/`, only this package names a language. Each module has one row for each.

- `testing`: how test runners tell tests from other code.
- `fixtures`: which fixtures a test asks for.
- `loading`: how code comes to run when no call shows it.
- `django`: what Django loads by its place or its name.
- `requests`: how tests send requests.
- `imports`: how an import is written.
- `manifests`: which imported names are dependencies.
- `runners`: the settings files of test runners.
- `commands`: how each runner is told which tests to run.
- `contents`: which files are documents, templates and configuration.
- `naming`: what a name or signature says about a symbol.
- `reachability`: what may use a declaration that no code names.
- `renaming`: which names are valid, and what depends on a name.
"""
