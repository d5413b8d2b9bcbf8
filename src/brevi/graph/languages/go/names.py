"""The keys under which the files of a Go package find each other."""

from __future__ import annotations


def package_key(folder: str) -> str:
    """The key that every file of a folder provides, except its tests."""
    return f"go package {folder}"


def name_key(namespace: str, name: str) -> str:
    """The key of a name in a package. A method is `Type.Method`; `Type.` is any method of it."""
    return f"go {namespace} {name}"


def namespace(folder: str, package: str) -> str:
    return f"{folder}:{package}"
