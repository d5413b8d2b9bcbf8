"""What Django loads by its place or its name. A `*_MARK` is a regular expression."""

from __future__ import annotations

from typing import Final

MODULES: Final = "django django/* rest_framework rest_framework/* pytest_django*"
FIXTURES: Final = "client admin_* async_client rf async_rf db *_db settings django_* mailoutbox"

SETTINGS: Final = "settings/*.py local_settings.py"
SETTINGS_MARK: Final = r"^(INSTALLED_APPS|MIDDLEWARE|ROOT_URLCONF|DATABASES)\b"

APPS_MARK: Final = "INSTALLED_APPS"
NAMING_APPS: Final = f"{SETTINGS} urls.py apps.py"
"""A package that one of these names is an application, of which Django loads only some files."""

LOADED: Final = (
    "urls.py apps.py models.py models/*.py admin.py admin/*.py migrations/*.py templatetags/*.py"
)
"""The files that it loads when it starts."""

COMMANDS: Final = "management/commands/*.py"

ADMIN_MARK: Final = r"class \w+\(.*(ModelAdmin|Inline|ListFilter)\b"
"""The methods of such a class run only for the admin's pages, whose routes the graph lacks."""
ADMIN_REQUEST_MARK: Final = r"""admin[/:]|admin\.site\b|AdminSite\b|Admin\("""
