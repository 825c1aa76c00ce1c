"""Extracts final answers and compares them by meaning."""

from .grader import Grade, extract_answer, grade

__all__ = ["Grade", "extract_answer", "grade"]
