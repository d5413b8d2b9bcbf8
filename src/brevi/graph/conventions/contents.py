"""What a file's path says about its content, when the file is not plain source code."""

from __future__ import annotations

import re
from typing import Final

from brevi.graph.conventions.globs import matches
from brevi.graph.languages import language_of

DOCUMENT: Final = "document"
TEMPLATE: Final = "template"
CONFIGURATION: Final = "configuration"
STYLESHEET: Final = "stylesheet"
INVENTORY: Final = "inventory"
"""A list of packages or paths, which never names a symbol."""

_TEMPLATES: Final = (
    "*.html *.htm *.xhtml *.jinja *.jinja2 *.j2 *.twig *.blade.php *.erb *.haml *.slim *.liquid"
    " *.hbs *.handlebars *.mustache *.ejs *.njk *.pug *.tmpl *.tpl *.gohtml *.templ *.jsp *.ftl"
    " *.vm *.cshtml *.razor *.xaml *.vue *.svelte *.astro *.mdx *.leaf *.storyboard *.xib"
)
_DOCUMENTS: Final = (
    "*.md *.markdown *.rst *.adoc *.asciidoc *.rdoc *.textile *.org *.tex *.po *.pot"
    " doc/*.txt docs/*.txt README README.txt CHANGE*.txt CHANGES CHANGELOG ChangeLog HISTORY NEWS"
    " LICENSE* LICENCE* COPYING* NOTICE* AUTHORS* CONTRIBUTORS*"
)
_INVENTORIES: Final = (
    "*.lock *.lockfile package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json"
    " go.sum go.work.sum Package.resolved .*ignore .gitattributes CODEOWNERS"
)
_STYLESHEETS: Final = "*.css *.scss *.sass *.less *.styl *.pcss *.css.map"
_CONFIGURATION: Final = (
    "*.json *.jsonc *.json5 *.yml *.yaml *.toml *.ini *.cfg *.conf *.config *.properties *.xml"
    " *.plist *.neon *.env .env* *.*proj *.props *.targets *.pro *.tf Dockerfile* Procfile"
)


def content_of(path: str) -> str | None:
    """Return one of the kinds of content above, or None for all else."""
    if matches(_TEMPLATES, path):
        return TEMPLATE
    if language_of(path):
        return None
    if matches(_DOCUMENTS, path):
        return DOCUMENT
    if matches(_INVENTORIES, path):
        return INVENTORY
    if matches(_STYLESHEETS, path):
        return STYLESHEET
    if matches("templates/*", path):
        return TEMPLATE
    return CONFIGURATION if matches(_CONFIGURATION, path) else None


def takes_hyphenated_names(path: str) -> bool:
    """Whether markup may write `PriceTag` as `<price-tag>`, and `unitPrice` as `:unit-price`."""
    return path.endswith(".vue")


def hyphenated(name: str) -> str:
    return re.sub(r"\B[A-Z]", r"-\g<0>", name).lower()
