"""Arbitrary-precision evaluation for the check and the grader, apart from SymPy's own algebra."""
