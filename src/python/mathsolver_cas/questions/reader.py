"""From a question to its task: finds the instruction, and lets its builder read the rest."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from .. import tasks
from . import algebra, calculus, differential, equations, pictures
from .formulas import Formulas
from .letters import constants_used_as_variables
from .phrases import parse
from .request import NotUnderstood, Request, Token, quoted
from .tokens import tokenise
from .unknown_words import refuse_unknown_words

_LONGEST = 10_000
_PART_LABEL = re.compile(
    r"(?:^|(?<=[\s.?;:。；：]))[(（]([a-h1-9])[)）](?=\s*[A-Za-z]{3}|\s*[一-鿿]|\s+[\d$\\∫(])"
)

_BUILDERS: dict[str, Callable[[Formulas], tasks.Task]] = {
    "": partial(equations.solve_or_evaluate, told_to_solve=False),
    "solve": partial(equations.solve_or_evaluate, told_to_solve=True),
    "roots": equations.roots,
    "evaluate": algebra.evaluate,
    "gcd": partial(algebra.common_measure, greatest=True),
    "lcm": partial(algebra.common_measure, greatest=False),
    "differentiate": calculus.differentiate,
    "integrate": calculus.integrate,
    "limit": calculus.limit,
    "taylor": calculus.taylor,
    "series": calculus.taylor,
    "maclaurin": partial(calculus.taylor, about_zero=True),
    "sum": calculus.summation,
    "product": partial(calculus.summation, product=True),
    "stationary points": calculus.stationary_points,
    "turning points": partial(calculus.stationary_points, turning=True),
    "plot": pictures.plot,
    "phase portrait": differential.phase_portrait,
    "equilibria": differential.phase_portrait,
    **{form: partial(algebra.rewrite, form=form) for form in get_args(tasks.Form)},
    **{
        name: partial(algebra.of_matrix, operation=name) for name in get_args(tasks.MatrixOperation)
    },
}

# An instruction, and those beside which it adds nothing: "expand and simplify" is "expand".
_ABSORBED_BY = {
    "plot": set(_BUILDERS),
    "evaluate": set(_BUILDERS),
    "simplify": set(_BUILDERS),
    "solve": {"roots", "integrate", "limit", "differentiate", "sum", "determinant"},
    "factor": {"solve", "roots", "partial fractions"},
    "expand": {"taylor", "maclaurin", "series", "partial fractions"},
    "series": {"taylor", "maclaurin", "sum"},
    "eigenvalues": {"eigenvectors"},
    "equilibria": {"phase portrait"},
}
# Said twice, these might be meant twice: "the derivative of the derivative".
_COMPOUNDING = ("differentiate", "integrate", "inverse", "transpose", "null space")


def read_question(question: str) -> tasks.Task:
    """The task that a question sets. Raises NotUnderstood unless every word of it has a use."""
    if len(question) > _LONGEST:
        raise NotUnderstood(f"The question is longer than {_LONGEST:,} characters.")
    labels = list(_PART_LABEL.finditer(question))
    letters = "".join(label[1] for label in labels)
    if len(labels) < 2 or letters not in ("abcdefgh"[: len(labels)], "123456789"[: len(labels)]):
        return _read_one(question)
    preamble, parts = question[: labels[0].start()], []
    for label, end in zip(
        labels, [*(each.start() for each in labels[1:]), len(question)], strict=True
    ):
        # Padded, so that places are still counted from the start of the whole question.
        text = f"{preamble};".ljust(label.end()) + question[label.end() : end]
        parts.append((label[1], _read_one(text)))
    reading = " ".join(f"({label}) {task.reading}" for label, task in parts)
    return tasks.Parts(tuple(parts), reading=reading)


def _read_one(question: str) -> tasks.Task:
    tokens = tokenise(question)
    refuse_unknown_words(tokens)
    request = parse(tokens)
    said = [token.value for token in request.peek("instruction")]
    instruction = _instruction(request)
    plain_letters = constants_used_as_variables(request, instruction)
    formulas = Formulas(request, plain_letters)
    try:
        task = _BUILDERS[instruction](formulas)
    except NotUnderstood:
        raise
    except (ArithmeticError, AttributeError, NotImplementedError, TypeError, ValueError) as error:
        raise NotUnderstood("The formulas of the question do not fit together.") from error
    if (
        "plot" in said
        or isinstance(task, tasks.PhasePortrait)
        or (isinstance(task, tasks.SolveOde) and "range" in request.slots)
    ):
        task = pictures.with_picture(task, formulas)
    places, decimal = request.take_number("places"), bool(request.take("decimal"))
    formulas.require_nothing_left()
    reading = task.reading
    if places is not None or decimal:
        reading += " Give the result " + (
            "as a decimal." if places is None else f"to {places} decimal places."
        )
    conventions = [
        *formulas.conventions,
        *(f"${letter}$ is a variable here." for letter in sorted(plain_letters)),
    ]
    return replace(
        task,
        reading=reading,
        conventions=tuple(dict.fromkeys(conventions)),
        places=places,
        decimal=decimal,
    )


def _instruction(request: Request) -> str:
    said: dict[str, Token] = {}
    for token in request.peek("instruction"):
        if said.setdefault(token.value, token) != token and token.value in _COMPOUNDING:
            raise NotUnderstood(f"{token.place} may repeat the instruction or apply it twice.")
    request.take_all("instruction")
    for weak, strong in _ABSORBED_BY.items():
        if strong & (said.keys() - {weak}):
            said.pop(weak, None)
    if len(said) > 1:
        first, second = list(said.values())[:2]
        raise NotUnderstood(
            f"{second.place} asks for a second thing, beside {quoted(first.written)}: "
            "ask for one at a time."
        )
    if "approach" in request.slots and said.keys() <= {"evaluate"}:
        return "limit"
    return "sum" if said.keys() == {"series"} and "range" in request.slots else next(iter(said), "")
