"""The squeeze theorem."""

import sympy as sp

from ....notation import inline
from ....topics.calculus.tasks import Squeeze
from ....topics.limits import TakeLimit
from ...answers import Answer, as_asked
from ...declined import Declined
from ...real_roots import same
from ...worksheet import Worksheet
from ..limits import take_limit


def squeeze(sheet: Worksheet, task: Squeeze) -> Answer:
    values: list[sp.Expr] = []
    for name, bound in (("lower", task.lower), ("upper", task.upper)):
        sheet.step(f"Find the limit of the {name} bound, {inline(bound)}.")
        with sheet.substeps():
            value = take_limit(sheet, TakeLimit(bound, task.variables[0], task.point)).value
        if value is None or not value.is_finite or (values and not same(value, values[0])):
            raise Declined("The two bounds have no common finite limit, so they decide nothing.")
        values.append(value)
    sheet.step(
        f"Both bounds tend to {inline(values[0])}, and so does whatever lies between them.",
        rule="the squeeze theorem",
    )
    return as_asked(sheet, task, values[0])
