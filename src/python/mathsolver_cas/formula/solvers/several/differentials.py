"""Differentials: each derivative times the differential of its variable."""

from ....notation import inline, to_latex, to_text
from ....topics.several.differentials import Differential
from ...answers import Answer
from ...worksheet import Worksheet
from ..algebra.writing import equated, times, total
from ..derivatives import differentiate


def find_differential(sheet: Worksheet, task: Differential) -> Answer:
    if task.parts[0].at:
        sheet.require_verified("The function is not known to be differentiable at that point.")
    terms, rule, is_total = [], [], len(task.parts) > 1
    for part in task.parts:
        (x,) = part.variables
        held = ", holding the other variables constant" * is_total
        sheet.step(f"Differentiate with respect to {inline(x)}{held}.")
        with sheet.substeps():
            slope = differentiate(sheet, part).value
        if slope != 0:
            space = r"\," * (slope not in (1, -1))
            terms.append(times(slope, Answer(f"{space}d{to_latex(x)}", f"d{to_text(x)}")))
        name = f"{task.name}_{{{to_latex(x)}}}" if is_total else f"{task.name}'"
        rule.append(rf"{name}\,d{to_latex(x)}")
    value = total(terms)
    answer = equated(Answer(f"d{task.name}", f"d{task.name}"), value)
    sheet.step(f"Put this into $d{task.name} = {' + '.join(rule)}$.", str(answer.latex))
    return answer
