"""File names with a known meaning: files that belong in git, and files that hold no secret."""

from __future__ import annotations

import re
from typing import Final

from brevi.ignore.core.patterns import Pattern

LOCK_FILES: Final = (
    *("Cargo.lock", "Gemfile.lock", "Pipfile.lock", "Podfile.lock", "composer.lock", "mix.lock"),
    *("poetry.lock", "pubspec.lock", "uv.lock", "yarn.lock", "package-lock.json", "go.sum"),
    *("pnpm-lock.yaml", "Package.resolved", ".terraform.lock.hcl", "renv.lock", "bun.lock"),
)
NEVER_IGNORED: Final = (
    *(".env.example", "gradle-wrapper.jar", "maven-wrapper.jar", "gradlew", "gradlew.bat"),
    *LOCK_FILES,
)
"""No rule hides these, even before the project has them."""

PLACEHOLDERS: Final = (".gitignore", ".gitkeep", ".keep")
"""Files that keep an otherwise empty folder in git."""

_TEMPLATE: Final = re.compile(
    r".*\.(?:example|sample|template)|\.env.*\.dist|\.env[-_](?:example|sample|template)"
    r"|(?:.*[-_.*])?(?:example|sample|template)\.(?:env|tfvars|json|ya?ml|toml)"
)


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def is_template(name: str) -> bool:
    """Return whether a name is like `.env.example`: a file to copy and then fill with secrets."""
    return _TEMPLATE.fullmatch(name) is not None


def holds_no_secret(name: str) -> bool:
    return name in NEVER_IGNORED or name in PLACEHOLDERS or is_template(name)


def is_safe_negation(pattern: Pattern) -> bool:
    """Return whether a negation can only match files that hold no secret.

    A negation in the root .gitignore outranks global excludes, `.git/info/exclude` and a parent
    folder's .gitignore. It can therefore expose a file that one of those hides, in any clone.
    """
    return not pattern.is_for_folders and holds_no_secret(pattern.parts[-1])
