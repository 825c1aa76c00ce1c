"""Grades an answer, or the answer inside a reply, against the expected one.

Nothing here imports SymPy until a comparison needs it.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from ..answers.extraction import marked_answer
from ..lazy_patterns import compiled
from ..time_limit import OutOfTime, time_limit
from .choices import Pick, letters_of, options_in, pick_in
from .memory import remembered
from .mentions import last_mentioned
from .outcome import Context, Outcome
from .plain_numbers import is_rounded, plain_number
from .quantities import are_one_quantity
from .replies import answering_part

_SECONDS = 8
_LONGEST_CACHED = 5000
_PERCENTAGE = compiled(r"percent|per cent|(?:what|in|as a) \\?%|[a-z]\s*\\%|百分", re.IGNORECASE)
MAY_ALLOW_OTHERS = compiled(
    r"\b(?:(?:find|give|name|state) (?:an?|one|any)|approximately|estimate)\b|大约", re.IGNORECASE
)


@dataclass(frozen=True)
class Grade:
    correct: bool
    given: str | None
    unreadable: bool = False
    """It is not known to be wrong: no answer was found, or one side could not be read."""
    note: str = ""


def _unmarked_answer(text: str) -> str | None:
    last_line = text.rpartition("\n")[2].strip()
    if not text or plain_number(last_line) is not None:
        return last_line or None
    from .matching import is_prose, is_words

    with suppress(OutOfTime, RecursionError), time_limit(_SECONDS):
        if not is_prose(last_line) and (last_line == text or not is_words(last_line)):
            return last_line
    return last_mentioned(text) or (text if len(text.split()) <= 3 else None)


def extract_answer(response: str) -> str | None:
    """The answer a reply marks as final; else the reply, if it is bare; else what it ends on."""
    text = answering_part(response)
    marked = marked_answer(text, bare=True)
    return marked.text if marked else _unmarked_answer(text)


def _as_numbers(expected: str, given: str, context: Context) -> bool | None:
    """None unless both are numbers that need no SymPy, and the problem can have no say."""
    if context.question_decides and context.problem:
        return None
    if are_one_quantity(expected, given, context.asks_percentage):
        return True
    ours, theirs = plain_number(expected), plain_number(given)
    if ours is None or theirs is None:
        return None
    if ours == theirs:
        # 6/8 is no answer to "simplify 6/8".
        return None if context.problem and re.search("/|frac", given) else True
    allowed = Fraction(str(context.tolerance)) * abs(ours)
    if is_rounded(expected, given) and abs(ours - theirs) <= allowed:
        return True
    return None if MAY_ALLOW_OTHERS.search(context.problem) else False


def _match(expected: str, given: str, context: Context) -> Outcome:
    from .matching import match

    return match(expected, given, context)


_remembered_match = remembered(8192)(_match)


def _compare(expected: str, given: str, context: Context) -> Outcome:
    if expected == given and not context.question_decides:
        return Outcome(True)
    if (are_equal := _as_numbers(expected, given, context)) is not None:
        return Outcome(are_equal)
    is_short = len(expected) + len(given) + len(context.problem) < _LONGEST_CACHED
    return (_remembered_match if is_short else _match)(expected, given, context)


def _options_with(value: str, options: dict[str, str], context: Context) -> frozenset[str]:
    """The labels of the options that say this. Rounding counts only if none does exactly."""
    if same := [label for label, text in options.items() if text.lower() == value.lower()]:
        return frozenset(same)
    for tolerance in dict.fromkeys((0, context.tolerance)):
        bare = Context(asks_percentage=context.asks_percentage, tolerance=tolerance)
        if same := [k for k, text in options.items() if _compare(text, value, bare).correct]:
            break
    return frozenset(same)


def _grade_pick(
    key: frozenset[str], pick: Pick, options: dict[str, str], context: Context, is_one: bool
) -> Grade:
    if not pick.letters:
        return Grade(False, None, True, "The reply does not keep to one choice.")
    if not (pick.letters <= key and len(pick.letters) == 1 if is_one else pick.letters == key):
        return Grade(False, pick.text)
    meant = _options_with(pick.value, options, context) if pick.value else frozenset()
    if meant and not meant & pick.letters:
        note = f"The letter is {pick.text}, but the value is that of {min(meant)}."
        return Grade(False, f"({pick.text}) {pick.value}", True, note)
    return Grade(True, pick.text)


def _grade_choice(wanted: str, text: str, answer: str | None, context: Context) -> Grade | None:
    """None unless it is multiple choice, and the options bear on this reply."""
    options = options_in(context.problem)
    key = letters_of(wanted, options)
    if not (key or options) or not wanted:
        return None
    pick = pick_in(text, options)
    if pick and key:
        return _grade_pick(key, pick, options, context, is_one=False)
    if pick and (right := _options_with(wanted, options, context)):
        return _grade_pick(right, pick, options, context, is_one=True)
    if len(key) == 1 and answer and (meant := _options_with(answer, options, context)):
        return Grade(key <= meant, answer)
    return None


def grade(
    expected: str,
    given: str | None = None,
    response: str | None = None,
    problem: str | None = None,
    tolerance: float = 0,
    question_decides: bool = False,
) -> Grade:
    """Compares by meaning. `tolerance` is relative, and applies where a decimal is written.

    Another answer than the key is right if the check verifies both against the problem. With
    `question_decides` the answer alone need be verified, and the key may be empty.
    """
    whole = given if given is not None else response or ""
    if not whole.strip():
        return Grade(False, None)
    key = marked_answer(expected, bare=True)
    wanted = (key.text if key else expected).strip(" \n")
    text = answering_part(whole, has_parts=re.search("[,;]", wanted) is not None)
    marked = marked_answer(text, bare=True)
    answer = marked.text if marked else text if given is not None else _unmarked_answer(text)
    if marked and marked.is_altered and whole != expected:
        return Grade(False, answer, True, "The text around the box changes what it says.")
    # Without the problem, the reply's own words show whether a percentage was asked for.
    asks_percentage = _PERCENTAGE.search(problem or (response or "")[-2000:]) is not None
    context = Context(problem or "", asks_percentage, tolerance, question_decides)
    if choice := _grade_choice(wanted, text, answer, context):
        return choice
    if not answer:
        is_the_key = bool(text) and text.rstrip(".").lower() == wanted.rstrip(".").lower()
        return Grade(True, text) if is_the_key else Grade(False, None, True, "No answer was found.")
    if not wanted and not question_decides:
        return Grade(False, answer, True, "The expected answer is empty.")
    outcome = _compare(wanted, answer.strip(), context)
    return Grade(outcome.correct, answer, outcome.unreadable, outcome.note)
