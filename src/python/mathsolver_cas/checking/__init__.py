"""Tests an answer by a route other than the one that would produce it."""

from .checker import Check, check

__all__ = ["Check", "check"]
