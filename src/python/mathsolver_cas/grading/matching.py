"""Reads a key and an answer as mathematics, and compares them in the light of the problem."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sympy

from ..answers.constants import added_constant, constants_in
from ..answers.reading import read_answer
from ..answers.regions import FLIPPED, solved_inequality
from ..answers.shapes import Answer, Statement, Value, Words, walk
from ..answers.tidying import WORDS, tidy
from ..notation.reading import LONGEST
from ..numeric.evaluation import Unsupported
from ..tasks import Task
from ..time_limit import OutOfTime, time_limit
from ..topics import NotUnderstood, read_question
from ..topics.forms import Rewrite
from ..topics.integrals import Integrate
from ..topics.odes import SolveOde
from ..topics.written_form import form_fault
from .allowances import allowed_forms, allowed_pairs, is_allowed, may_be_allowed
from .comparison import Setting, same_answer
from .ellipses import has_dots, has_ellipsis, written_out
from .memory import remembered
from .mentions import last_mentioned
from .outcome import Context, Outcome
from .parameters import renamings
from .plain_numbers import is_rounded, with_decimal_point
from .wording import forms_of, respelled, shortenings, stripped

_SECONDS = 8
_OPTION = re.compile(r"\(?([A-E])\)\s+(?!or\b|and\b|.*\([A-E]\))(.+)")
_DENIAL = re.compile(r"\b(?:not|no|never|or|than|least|most|minus|negative)\b|n't|\\")
_INVERSE_NAME = re.compile(r"^[\s$]*[a-zA-Z]\s*(?:\^\s*\{?-1\}?|⁻¹)\s*\([a-z]\)\s*=(?=[^=]*$)")
_I_AS_VARIABLE = re.compile(r"(?<![a-zA-Z])i\s*(?:\^|\*\*)\s*\{?\d")
_NO_CONSTANT = "The constant of integration is missing."


@lru_cache(maxsize=4096)
def _read(text: str, variables: tuple[str, ...] = (), lone_letters: bool = False) -> Answer:
    return read_answer(text, variables, lone_letters)


def _fault_in(text: str) -> str:
    return next((each.problem for each in walk(_read(text)) if isinstance(each, Words)), "")


def is_prose(text: str) -> bool:
    words = re.findall(r"(?<![\\a-zA-Z])[a-zA-Z]{2,}|[Ѐ-ۿ一-鿿]", text)
    return len(words) > 1 and bool(_fault_in(text))


def is_words(text: str) -> bool:
    return isinstance(_read(text), Words)


@remembered(256)
def task_of(problem: str) -> Task | None:
    with suppress(NotUnderstood, OutOfTime), time_limit(2):
        return read_question(problem) if problem else None
    return None


def setting_for(context: Context, task: Task | None) -> Setting:
    setting = Setting(asks_percentage=context.asks_percentage)
    if isinstance(task, Integrate) and task.bounds is None:
        return replace(setting, integration_variable=task.variable)
    if isinstance(task, SolveOde):
        return replace(setting, general_solution=True)
    return replace(setting, has_no_constants=isinstance(task, Rewrite))


def _has_form(task: Task | None, expected: Answer, given: Answer) -> bool:
    """An echo of `factor x^2 - 1` has the right value. The expected answer sets the standard."""
    if not (isinstance(task, Rewrite) and isinstance(expected, Value) and isinstance(given, Value)):
        return True
    fault = form_fault(task, given.value, given.tree)
    if fault is None or form_fault(task, expected.value, expected.tree) is not None:
        return True
    return not fault.certain and task.form != "expand" and given.value != task.expression


def _solved(answer: Answer) -> Answer:
    """`-t < -2` as `t > 2`."""
    if not isinstance(answer, Statement) or answer.sign == "=":
        return answer
    gap = answer.left - answer.right
    if len(gap.free_symbols) != 1:
        return answer
    (letter,) = gap.free_symbols
    slope = gap.diff(letter)
    if not (slope.is_number and slope.is_real and slope != 0 and gap.is_polynomial(letter)):
        return answer
    sign = answer.sign if slope > 0 else FLIPPED[answer.sign]
    return solved_inequality([letter, -gap.subs(letter, 0) / slope], [sign]) or answer


def _letters_of(task: Task | None) -> tuple[str, ...]:
    symbols = task.expression.free_symbols if isinstance(task, Rewrite) else ()
    return tuple(symbol.name for symbol in symbols)


def _matches(expected: str, given: str, context: Context, task: Task | None = None) -> bool:
    setting = setting_for(context, task)
    if context.tolerance and is_rounded(expected, given):
        setting = replace(setting, tolerance=sympy.Rational(str(context.tolerance)))
    variables = (("i",) if _I_AS_VARIABLE.search(expected) else ()) + _letters_of(task)
    expected, given = (_INVERSE_NAME.sub(" ", text) for text in (expected, given))
    ours, theirs = _read(expected, variables), _read(given, variables)
    if same_answer(ours, theirs, setting):
        return _has_form(task, ours, theirs)
    if any(same_answer(ours, each, setting) for each in renamings(ours, theirs, context.problem)):
        return not isinstance(task, Rewrite)
    if task is not None:
        return False
    # Where an inequality is to be solved, one that is still unsolved is no answer.
    if not re.search(r"[<>≤≥]|\\[lg][et]q?(?:slant)?\b", context.problem):
        solved = _solved(ours), _solved(theirs)
        if solved != (ours, theirs) and same_answer(*solved, setting):
            return True
    # Only now is `12 m` tried as a length, and never in a problem that is pure algebra.
    lengths = _read(expected, variables, True), _read(given, variables, True)
    return lengths != (ours, theirs) and same_answer(*lengths, setting)


def _number_in(sentence: str) -> str | None:
    """The 18 of "that she pays $18": prose counts if it holds one number and no denial."""
    if len(re.findall(r"\d[\d,./]*", sentence)) != 1 or _DENIAL.search(sentence):
        return None
    mentioned = last_mentioned(sentence)
    if mentioned is None or not is_prose(sentence):
        return None
    between_words = rf"[a-zA-Z]{{2}}:? {re.escape(mentioned)}(?:$| [a-zA-Z]{{2}})"
    return mentioned if re.search(between_words, sentence) else None


def _cores(expected: str, answer: str) -> list[str]:
    """What the answer comes to without what was said around it."""
    option = _OPTION.fullmatch(tidy(answer).replace(WORDS, ""))
    cores = [answer, *filter(None, [_number_in(answer), *(option.groups() if option else ())])]
    if isinstance(_read(expected), Value):
        cores += map(with_decimal_point, cores[:])
    return cores


def _forms(key: str) -> list[str]:
    forms, need_proof = forms_of(key)
    are_one = not need_proof or all(_matches(forms[0], each, Context()) for each in forms[1:])
    return forms if are_one else []


def _pairs(expected: str, given: str, problem: str) -> Iterator[tuple[str, str]]:
    """The ways to read the two, from the most literal."""
    yield expected, given
    if max(len(expected), len(given)) < LONGEST:
        expected, given = respelled(expected), respelled(given)
        for key in (expected, *_forms(expected)):
            yield from ((key, core) for core in _cores(key, given))
            if (shorter := stripped(key, given)) != (tidy(key), tidy(given)):
                yield shorter
        yield from allowed_pairs(expected, given, problem)


def readings_of(text: str, problem: str, task: Task | None) -> list[Answer] | None:
    """All that `_pairs` and `_matches` can make of a text, on either side of a comparison.

    None if that depends on the other side.
    """
    if len(text) >= LONGEST or has_dots(text) or may_be_allowed(text, problem):
        return None
    plain = respelled(text)
    keys = [plain, *_forms(plain)]
    texts = {text, *keys, *_cores("0", plain), *allowed_forms(plain, problem)}
    texts |= {each for key in keys for each in shortenings(key)}
    if any(map(_I_AS_VARIABLE.search, texts)):
        return None
    answers = [
        _read(_INVERSE_NAME.sub(" ", each), _letters_of(task), lone_letters)
        for each in texts
        for lone_letters in (False, True)
    ]
    return [*answers, *map(_solved, answers)]


def _lacks_constant(expected: str, given: str, task: Task | None) -> bool:
    ours, theirs = _read(expected), _read(given)
    if not isinstance(theirs, Value) or theirs.value.is_Matrix:
        return False
    if isinstance(task, Integrate) and task.bounds is None:
        return not theirs.value.free_symbols - task.expression.free_symbols - {task.variable}
    is_scalar = isinstance(ours, Value) and not ours.value.is_Matrix
    has_constant = isinstance(ours, Value) and is_scalar and added_constant(ours.value) is not None
    return has_constant and not constants_in(theirs.value)


def _unread(expected: str, given: str) -> str:
    """Why the two could not be compared. A word or two is read as itself."""
    for whose, text in (("expected answer", expected), ("answer", given)):
        fault = _fault_in(respelled(text))
        is_name = re.fullmatch(r"[^\W\d]+(?:[ ,'-]+[^\W\d]+){0,2}", tidy(text).replace(WORDS, ""))
        if fault and not (is_name and not re.search(r"\d", expected + given)):
            shorter = stripped(respelled(expected), respelled(given))[whose == "answer"]
            if _fault_in(shorter) and not _number_in(text):
                return f"The {whose} could not be read: {fault.rstrip('.')}."
    return ""


def _agree_written_out(expected: str, given: str) -> bool:
    """For formulas with dots, at two lengths."""
    if max(len(expected), len(given)) >= LONGEST or not has_ellipsis(expected + " " + given):
        return False
    pairs = ((written_out(expected, n), written_out(given, n)) for n in (4, 7))
    return all(not _fault_in(pair[0]) and _matches(*pair, Context()) for pair in pairs)


def _compared(expected: str, given: str, context: Context, task: Task | None) -> Outcome:
    tried = set()
    for pair in _pairs(expected, given, context.problem):
        if pair not in tried and (pair[0] == pair[1] or _matches(*pair, context, task)):
            return Outcome(True, note=_NO_CONSTANT if _lacks_constant(*pair, task) else "")
        tried.add(pair)
    if is_allowed(expected, given, context.problem) or _agree_written_out(expected, given):
        return Outcome(True)
    reason = _unread(expected, given)
    return Outcome(False, unreadable=bool(reason), note=reason)


@remembered(4096)
def verdict_on(problem: str, answer: str) -> str:
    from ..checking import check

    earlier = OutOfTime.count
    verdict = check(problem, answer).verdict
    if verdict != "unchecked":
        OutOfTime.count = earlier  # It was decided, whichever routes were given up on the way.
    return verdict


def _decided(expected: str, given: str, context: Context, task: Task, outcome: Outcome) -> Outcome:
    """A question may have many right answers, of which the key is only one."""
    of_key = verdict_on(context.problem, expected) if expected else "unchecked"
    if outcome.correct:
        doubt = "The check refutes the expected answer."
        return replace(outcome, note=doubt) if of_key == "refuted" else outcome
    # The check allows a rounded decimal, which is for the tolerance to do.
    is_rounding = of_key == "verified" and re.search(r"\.\d", given) and "," not in given
    if is_rounding or not (of_key == "verified" or context.question_decides):
        return outcome
    verdict = verdict_on(context.problem, given)
    if verdict != "verified":
        return Outcome(False) if verdict == "refuted" else outcome
    if _lacks_constant(expected, given, task):
        return Outcome(True, note=_NO_CONSTANT)
    if of_key == "refuted":
        return Outcome(True, note="The check verifies it, and refutes the expected answer.")
    return Outcome(
        True, note="It is not the expected answer, but the check verifies it." * bool(expected)
    )


def match(expected: str, given: str, context: Context) -> Outcome:
    outcome = Outcome(False, True, "There is no expected answer, and the check cannot decide.")
    try:
        with time_limit(_SECONDS):
            task = task_of(context.problem)
            if expected:
                outcome = _compared(expected, given, context, task)
    except (OutOfTime, Unsupported, RecursionError):
        return Outcome(False, True, "The comparison could not be finished.")
    if task is None or (
        not context.question_decides and (outcome.correct or isinstance(task, Rewrite))
    ):
        return outcome
    return _decided(expected, given, context, task, outcome)
