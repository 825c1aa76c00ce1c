"""Whether a series, an integral or a sequence converges."""

import sympy as sp

from ....notation import inline
from ....topics.calculus.tasks import Convergence
from ....topics.integrals import Integrate
from ....topics.limits import TakeLimit
from ...answers import Answer, in_words
from ...declined import Declined
from ...real import domain_conditions
from ...worksheet import Worksheet
from ..integrals import integrate
from ..limits import take_limit
from .series_tests import decide


def require_terms(term: sp.Expr, n: sp.Symbol, first: int) -> None:
    """Looks at the first terms, where a series that is wrongly written breaks."""
    for count in range(first, first + 12) if domain_conditions(term) else ():
        if not term.subs(n, count).is_real:
            raise Declined(f"The series is not defined: its term at {n} = {count} has no value.")


def decide_convergence(sheet: Worksheet, task: Convergence) -> Answer:
    subject = task.subject
    if subject.free_symbols:
        raise Declined("Convergence depends on the values of the other letters.")
    if not isinstance(subject, sp.Sum):
        if isinstance(subject, sp.Limit):
            value = take_limit(sheet, TakeLimit(*subject.args[:3])).value
        else:
            x, *bounds = subject.limits[0]
            value = integrate(sheet, Integrate(subject.function, x, (bounds[0], bounds[1]))).value
        return in_words("converges" if value is not None and value.is_finite else "diverges")
    n, first, _ = subject.limits[0]
    require_terms(subject.function, n, int(first))
    found = decide(sheet, subject.function, n, task.absolutely, task.test)
    if found is None:
        raise Declined("None of the standard tests decides whether this series converges.")
    sheet.require_verified("A limit that the test rests on could not be confirmed.")
    if task.test not in ("", found.test):
        sheet.warnings.append(
            f"The {task.test} test was asked for, but does not decide this series. "
            f"The {found.test} test was used."
        )
    words = "converges" if found.converges else "diverges"
    if task.absolutely and found.converges:
        words += " conditionally" if found.is_conditional else " absolutely"
    if task.to_show not in ("", words):
        raise Declined(f"The statement is false: the series {words}, by the {found.test} test.")
    sheet.step(f"So {inline(subject)} {words}.")
    reasoned = in_words(f"{words}, by the {found.test} test")
    # The formula is what is compared with a key, and a key gives the verdict alone.
    return reasoned if task.to_show else Answer(in_words(words).latex, reasoned.text)
