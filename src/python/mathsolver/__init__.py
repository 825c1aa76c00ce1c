"""Solves mathematics, checks anybody's answer, and grades answers against a key."""

__version__ = "0.1.0"
