"""Mathematics as people type it, read into SymPy and printed back. No text is ever evaluated."""

from .applications import Multiplier
from .congruence import Congruence
from .definitions import Definition
from .normalising import normalise
from .printing import inline, to_latex, to_text
from .reading import Reading, guards_of, read, read_tree, value_of
from .syntax import Node, NotationError

__all__ = [
    "Congruence",
    "Definition",
    "Multiplier",
    "Node",
    "NotationError",
    "Reading",
    "guards_of",
    "inline",
    "normalise",
    "read",
    "read_tree",
    "to_latex",
    "to_text",
    "value_of",
]
