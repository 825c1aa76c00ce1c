"""Whether a field is conservative, and its potential."""

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.several.tasks import Potential
from ...answers import Answer, in_words, is_finished
from ...declined import Declined
from ...lines import equal
from ...real import domain_conditions
from ...recipes import several as recipes
from ...worksheet import Worksheet
from .derivatives import curl_of, entries_of, real


def find_potential(sheet: Worksheet, task: Potential) -> Answer:
    field = real(task.field)
    if len(field.variables) not in (2, 3):
        raise Declined("Potentials are found for fields in the plane and in space.")
    sheet.require_verified(
        "Whether the field has a potential on its whole domain could not be settled."
    )
    curl = curl_of(sheet, field.value, field.variables)
    if any(entry != 0 for entry in entries_of(curl)):
        sheet.step("The curl of a gradient is zero, and this is not. So there is no potential.")
        return in_words("No")
    if not task.is_wanted and not domain_conditions(*field.value):
        sheet.step("The curl is zero and the field is smooth everywhere, so there is a potential.")
        return in_words("Yes")
    terms = sheet.run("terms", recipes.potential_of, list(field.value), list(field.variables))
    if not all(map(is_finished, terms)):
        raise Declined("The formula engine finds no potential in closed form.")
    name = "F" if field.name == "f" else "f"
    for count, (x, entry, term) in enumerate(zip(field.variables, field.value, terms, strict=True)):
        rest = recipes.shortest(entry - sp.Add(*terms[:count]).diff(x))
        if not count:
            sheet.step(
                f"Integrate the first component with respect to {inline(x)}. A function of "
                "the other variables may still be added.",
                equal(sp.Integral(entry, x), term),
            )
            continue
        so_far = sp.Add(*terms[:count])
        sheet.step(
            f"The derivative of {inline(so_far)} with respect to {inline(x)} is "
            f"{inline(so_far.diff(x))}, and it should be {inline(entry)}. "
            + ("Add the integral of the difference." if rest != 0 else "Nothing needs adding."),
            *[equal(sp.Integral(rest, x), term)] * (rest != 0),
        )
    potential, letters = sp.Add(*terms), sp.Tuple(*field.variables)
    sheet.step(
        "Any constant may be added to this potential.",
        equal(f"{name}{to_latex(letters)}", potential),
    )
    latex, text = (f"{name}{show(letters)} = {show(potential)}" for show in (to_latex, to_text))
    return (
        Answer(rf"\text{{Yes. }} {latex}", f"Yes. {text}")
        if task.is_question
        else Answer(latex, text)
    )
