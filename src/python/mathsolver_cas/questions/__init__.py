"""Reads a question, in English or Chinese, into the task that it sets.

Text becomes tokens (`tokens`, with the words of `lexicon`), tokens become phrases that fill the
slots of a request (`phrases`), and the request's instruction picks a builder that makes the task.
A word that is in no phrase, or a slot that the builder leaves, means the question is declined.
"""

from .reader import read_question
from .request import NotUnderstood

__all__ = ["NotUnderstood", "read_question"]
