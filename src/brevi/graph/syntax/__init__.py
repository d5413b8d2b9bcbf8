"""A good syntax tree for any input."""

from brevi.graph.syntax.dialect import Dialect
from brevi.graph.syntax.parsing import Parsed, parse

__all__ = ["Dialect", "Parsed", "parse"]
