"""Sorts a problem's answers into groups, so that a vote need not compare every pair.

Two answers of different groups are never equal for the grader, at no tolerance. Two of one group
may still differ: only `grade` says that they are equal.
"""

from collections.abc import Hashable, Sequence

from ..answers.extraction import marked_answer
from .choices import letters_of, options_in
from .grader import MAY_ALLOW_OTHERS
from .plain_numbers import plain_number
from .replies import answering_part


def _is_bare(answer: str) -> bool:
    """Whether the grader takes the text as it stands, and not as a reply or a choice."""
    is_whole = all(answering_part(answer, has_parts) == answer for has_parts in (False, True))
    is_marked = marked_answer(answer, bare=True) is not None
    return bool(answer) and is_whole and not is_marked and not letters_of(answer, {})


def groups_of(answers: Sequence[str], problem: str = "") -> list[int | None]:
    """The number of each answer's group. None is for one that may equal any other."""
    if options_in(problem):
        return [None] * len(answers)
    bare = [each for each in dict.fromkeys(answers) if _is_bare(each)]
    labels: dict[str, Hashable] = {each: plain_number(each) for each in bare}
    if None in labels.values() or MAY_ALLOW_OTHERS.search(problem):
        from .fingerprints import fingerprints_of

        labels = fingerprints_of(bare, problem)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels.values()))}
    return [numbers[labels[each]] if each in labels else None for each in answers]
