"""The first terms of a sequence, and variation."""

import sympy as sp

from ....notation import inline, to_latex
from ....notation.arithmetic import MOST_BITS
from ....topics.algebra.sequences import EARLIER, FirstTerms, Variation
from ...answers import Answer, as_asked, joined
from ...declined import Declined
from ...lines import defined, solutions
from ...real import assuming, require_defined
from ...real_roots import real_roots
from ...worksheet import Worksheet
from .writing import equated


def first_terms(sheet: Worksheet, task: FirstTerms) -> Answer:
    terms = list(task.seeds)
    for index in range(task.start + len(terms), task.start + task.count):
        known = dict(zip(EARLIER, reversed(terms), strict=False))
        if any(
            abs(n.p).bit_length() > MOST_BITS // 100 for n in sp.Tuple(*terms).atoms(sp.Rational)
        ):
            raise Declined("The terms grow too large to be written out.")
        terms.append(
            sheet.run(
                "term",
                sp.expand_mul,
                task.rule.xreplace({task.variable: sp.Integer(index), **known}),
            )
        )
        require_defined(terms[-1])
    how = (
        "from those before it"
        if task.seeds
        else f"by putting its index for {inline(task.variable)}"
    )
    lines = (defined(sp.Symbol(f"{task.name}_{task.start + k}"), t) for k, t in enumerate(terms))
    sheet.step(f"Work out each term {how}.", *lines)
    return joined(as_asked(sheet, task, term) for term in terms[: task.count])


def variation(sheet: Worksheet, task: Variation) -> Answer:
    k = sp.Symbol("c" if sp.Symbol("k") in task.variables else "k")
    sides = (task.subject, k * task.law)
    sheet.step(f"For some constant {inline(k)}:", str(equated(*sides).latex))
    constant = sheet.run("constant", sp.simplify, (task.subject / task.law).subs(task.case))
    require_defined(constant)
    case = sp.Eq(*(side.subs(task.case) for side in sides), evaluate=False)
    sheet.step("The known values fix it.", to_latex(case), solutions(case, k, [constant]))
    if not task.query:
        return as_asked(sheet, task, constant)
    (x,) = assuming(list(set(task.variables) - dict(task.query).keys()))
    left, right = (assuming(side.subs([*task.query, (k, constant)])) for side in sides)
    roots = real_roots(sheet, left - right, x, []).points
    if not roots:
        raise Declined("No real value fits.")
    sheet.step("Put in the new values.", solutions(sp.Eq(left, right, evaluate=False), x, roots))
    return joined(as_asked(sheet, task, root).labelled(x) for root in roots)
