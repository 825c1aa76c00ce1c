"""Solves mathematics, checks anybody's answer, and grades answers against a key.

The mathematics runs in worker processes, so its limits on time and memory hold from any thread.
"""

from ._calls import check, check_many, close, grade, grade_many, solve, solve_many
from ._errors import Error, InvalidInput
from ._results import (
    Check,
    CheckResult,
    Failure,
    FalseLine,
    File,
    Grade,
    Part,
    Run,
    SecondOpinion,
    Solution,
    Steps,
    Usage,
)
from ._settings import Conventions

__version__ = "0.1.0"

__all__ = [
    "Check",
    "CheckResult",
    "Conventions",
    "Error",
    "Failure",
    "FalseLine",
    "File",
    "Grade",
    "InvalidInput",
    "Part",
    "Run",
    "SecondOpinion",
    "Solution",
    "Steps",
    "Usage",
    "check",
    "check_many",
    "close",
    "grade",
    "grade_many",
    "solve",
    "solve_many",
]
