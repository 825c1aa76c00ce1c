"""The formula engine: solves a question with SymPy, and shows the working and the script."""

from .declined import Declined
from .engine import Solution, solve

__all__ = ["Declined", "Solution", "solve"]
