"""The keys under which the files of a Go package find each other."""

from __future__ import annotations


def package_key(folder: str) -> str:
    """Provided by every file of a folder that can be imported."""
    return f"go package {folder}"


def name_key(namespace: str, name: str) -> str:
    """A name in a package. A method is `Type.Method`, and `Type.` stands for all of them."""
    return f"go {namespace} {name}"


def namespace(folder: str, package: str) -> str:
    return f"{folder}:{package}"
