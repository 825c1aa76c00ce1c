"""Partial derivatives, the operators made of them, directional derivatives and tangent planes."""

from typing import Any

import sympy as sp

from ....notation import inline, to_latex, to_text
from ....topics.several.derivatives import label
from ....topics.several.tasks import Derivatives, Function, Place, Slope, Tangent, Wanted
from ...answers import Answer, answer_of, as_asked, is_finished, joined
from ...declined import Declined
from ...lines import Factors, Line, Terms, Tested, equal, equivalent, latex_of, shown_as
from ...real import assuming, domain_conditions, edges, require_defined, with_real_roots
from ...recipes import several as recipes
from ...recipes.calculus import derivative_of, value_at
from ...recipes.numbers import holds, sign_at
from ...worksheet import Worksheet

_COMPONENTS = "PQRSTUVW"
_TEXT = {"gradient": "∇", "divergence": "div ", "curl": "curl ", "laplacian": "∇²"}


def real(function: Function) -> Function:
    variables = tuple(assuming(function.variables))
    return Function(function.name, assuming(function.value), variables, function.aliases)


def entries_of(value: Any) -> list[sp.Expr]:
    return list(value) if value.is_Matrix else [value]


def written(value: Any) -> Any:
    """A vector along the line."""
    is_vector = isinstance(value, tuple | list) or (value.is_Matrix and value.cols == 1)
    return sp.Tuple(*value) if is_vector else value


def partial_line(name: str, f: sp.Expr, x: sp.Symbol, value: sp.Expr) -> Line:
    operator = rf"\frac{{\partial}}{{\partial {to_latex(x)}}}\left[{to_latex(f)}\right]"
    return Tested(
        f"{name} = {operator} = {to_latex(value)}", equal(sp.Derivative(f, x), value).test
    )


def differentiated(sheet: Worksheet, name: str, f: sp.Expr, variables: Any) -> Any:
    """The gradient, with its working."""
    row = sheet.run("partials", recipes.partials, [f], list(variables))
    if not is_finished(row) or row.has(sp.DiracDelta, sp.Heaviside):
        raise Declined("This function has no derivative that one formula can give.")
    lines = (
        partial_line(f"{name}_{{{to_latex(x)}}}", f, x, d)
        for x, d in zip(variables, row, strict=True)
    )
    sheet.step(
        "Differentiate with respect to each variable, holding the others constant.",
        *lines,
        rule="partial differentiation",
    )
    return sp.ImmutableMatrix(row.T)


def _rows(sheet: Worksheet, field: Any, variables: Any, cells: list[tuple[int, int]]) -> Any:
    rows = sheet.run("partials", recipes.partials, list(field), list(variables))
    names = _COMPONENTS[: len(field)] if len(field) <= len(_COMPONENTS) else ["F"] * len(field)
    lines = (
        partial_line(f"{names[i]}_{{{to_latex(variables[j])}}}", field[i], variables[j], rows[i, j])
        for i, j in cells
    )
    sheet.step(
        f"Call the components ${', '.join(names)}$, and find the partial derivatives that are "
        "needed.",
        *lines,
        rule="partial differentiation",
    )
    return rows


def curl_of(sheet: Worksheet, field: Any, variables: Any) -> Any:
    pairs = [(1, 0)] if len(field) == 2 else [(2, 1), (0, 2), (1, 0)]
    rows = _rows(sheet, field, variables, [cell for a, b in pairs for cell in ((a, b), (b, a))])
    value = sheet.run("curl", recipes.curl, rows)
    names = [
        f"{_COMPONENTS[a]}_{{{variables[b]}}} - {_COMPONENTS[b]}_{{{variables[a]}}}"
        for a, b in pairs
    ]
    gaps = [Terms(rows[a, b], Factors(-1, rows[b, a])) for a, b in pairs]
    results = value if value.is_Matrix else [value]
    sentence = (
        "These differences are the components of the curl."
        if value.is_Matrix
        else "In the plane, the curl has one component."
    )
    sheet.step(sentence, *(equal(*each) for each in zip(names, gaps, results, strict=True)))
    return sp.ImmutableMatrix(value) if value.is_Matrix else value


def _applied(sheet: Worksheet, step: str, name: str, value: Any, variables: Any) -> Any:
    count = range(len(variables))
    if step == "gradient":
        return differentiated(sheet, name, value, variables)
    if step == "curl":
        return curl_of(sheet, value, variables)
    if step == "laplacian" and value.is_Matrix:
        return sp.ImmutableMatrix(
            [
                _applied(sheet, step, n, e, variables)
                for n, e in zip(_COMPONENTS, value, strict=False)
            ]
        )
    if step in ("laplacian", "hessian"):
        gradient = differentiated(sheet, name, value, variables)
        rows = sheet.run("second", recipes.partials, list(gradient), list(variables))
        cells = [(i, j) for i in count for j in count if i == j or (i < j and step == "hessian")]
        sheet.step(
            "Differentiate again.",
            *(
                partial_line(
                    f"{name}_{{{to_latex(variables[i])} {to_latex(variables[j])}}}",
                    gradient[i],
                    variables[j],
                    rows[i, j],
                )
                for i, j in cells
            ),
        )
    else:
        rows = _rows(
            sheet,
            value,
            variables,
            [(i, j) for i in range(len(value)) for j in count if i == j or step != "divergence"],
        )
    if step in ("laplacian", "divergence"):
        total = sheet.run(step, recipes.divergence, rows)
        terms = list(rows.diagonal())
        line = equal(Terms(*terms), total)
        is_plain = sorted(terms, key=str) == sorted(sp.Add.make_args(total), key=str)
        sheet.step("Add them.", shown_as(total, line) if is_plain else line)
        return total
    sheet.step("Arrange them with a column for each variable.", to_latex(rows))
    if step != "jacobiandeterminant":
        return sp.ImmutableMatrix(rows)
    determinant = sheet.run("determinant", recipes.determinant, rows)
    sheet.step("Take the determinant.", equal("J", rows.det(method="berkowitz"), determinant))
    return determinant


def put_in(sheet: Worksheet, function: Function, name: str, value: Any, place: Place) -> Any:
    point, parts = function.at(place), [*entries_of(function.value), *entries_of(value)]
    conditions = [c for c in domain_conditions(*parts) if not c.subs(point).free_symbols]
    on_edge = any(sign_at(e, point) == 0 for f in parts for x in point for e in edges(f, x))
    if on_edge or not holds([with_real_roots(c) for c in conditions], point):
        raise Declined("The point is a corner of the function, or is not inside its domain.")
    result = sheet.run("value", value_at, with_real_roots(value), point)
    require_defined(result)
    line = Tested(
        f"{name}{to_latex(written(place))} = {to_latex(written(result))}",
        equal(written(value), written(result), where=point).test,
    )
    sheet.step(f"Put in the point {inline(written(place))}.", line)
    return result


def _text_label(function: Function, wanted: Wanted) -> str:
    if wanted.is_partial:
        return f"{function.name}_{''.join(map(to_text, wanted.steps))}"
    return (
        "".join(_TEXT.get(str(step), f"{step} ") for step in reversed(wanted.steps)) + function.name
    )


def find_derivatives(sheet: Worksheet, task: Derivatives) -> Answer:
    function, answers = real(task.function), []
    known: dict[Any, Any] = {(): function.value}
    for wanted in task.wanted:
        for count, step in enumerate(wanted.steps, 1):
            done, before = wanted.steps[:count], known[wanted.steps[: count - 1]]
            if done in known:
                continue
            name = label(function, Wanted(done))
            if isinstance(step, str):
                inner = to_latex(sp.Symbol(function.name)) if count == 1 else "g"
                known[done] = _applied(sheet, step, inner, before, function.variables)
                if known[done].is_Matrix and known[done].cols == 1:
                    sheet.step("Write them as a vector.", equal(name, written(known[done])))
            elif before.is_Matrix:
                raise Declined(
                    "Partial derivatives are taken of scalar functions: ask for the Jacobian "
                    "matrix."
                )
            else:
                x = assuming(step)
                known[done] = sheet.run("partial", derivative_of, before, x)
                subject = f"${label(function, Wanted(done[:-1]))}$" if count > 1 else "the function"
                sheet.step(
                    f"Differentiate {subject} by {inline(x)}, holding the other variables "
                    "constant.",
                    partial_line(name, before, x, known[done]),
                    rule="partial differentiation",
                )
        value, name = known[wanted.steps], label(function, wanted)
        if not is_finished(value) or value.has(sp.DiracDelta, sp.Heaviside):
            raise Declined("This function has no derivative that one formula can give.")
        where = written(wanted.place) if wanted.place else None
        if wanted.place:
            value = put_in(sheet, function, name, value, wanted.place)
        answer = answer_of(written(value))
        if len(task.wanted) > 1:
            name = name.replace("(", " ").replace(")", "")
            latex, text = (show(where) if where else "" for show in (to_latex, to_text))
            answer = Answer(
                f"{name}{latex} = {answer.latex}",
                f"{_text_label(function, wanted)}{text} = {answer.text}",
            )
        answers.append(answer)
    return joined(answers)


def _gradient_at(sheet: Worksheet, task: Slope | Tangent) -> Any:
    function = real(task.function)
    name = to_latex(sp.Symbol(function.name))
    gradient = differentiated(sheet, name, function.value, function.variables)
    return put_in(sheet, function, rf"\nabla {name}", gradient, task.place)


def find_slope(sheet: Worksheet, task: Slope) -> Answer:
    gradient = _gradient_at(sheet, task)
    if task.direction is None:
        if gradient.is_zero_matrix is not False:
            raise Declined(
                "The gradient may be zero at the point, so no direction is the steepest."
            )
        rate = sheet.run("rate", recipes.rate_along, gradient, gradient)
        sheet.step(
            "The function rises fastest along its gradient, at a rate that is the gradient's "
            "length.",
            equal(gradient.norm(), rate, decimal=True),
        )
        answer, way = as_asked(sheet, task, rate), answer_of(written(gradient))
        if not task.asks_direction:
            return answer
        return Answer(
            rf"{answer.latex} \text{{ in the direction }} {way.latex}",
            f"{answer.text} in the direction {way.text}",
        )
    length = sp.simplify(task.direction.norm())
    unit = (task.direction / length).applyfunc(sp.radsimp)
    if length != 1:
        sheet.step(
            f"Divide the direction {inline(written(task.direction))} by its length, "
            f"{inline(length)}.",
            Tested(f"u = {to_latex(written(unit))}", equal(unit * length, task.direction).test),
        )
    rate = sheet.run("rate", recipes.rate_along, gradient, task.direction)
    products = Terms(*(Factors(a, b) for a, b in zip(gradient, unit, strict=True)))
    sheet.step(
        "Take the dot product of the gradient with the unit vector.",
        equal(products, rate, decimal=True),
        rule="the directional derivative",
    )
    return as_asked(sheet, task, rate)


def find_tangent(sheet: Worksheet, task: Tangent) -> Answer:
    sheet.step(
        "The surface is a level set of $F$, so the gradient of $F$ is normal to it.",
        equal("F(x, y, z)", task.function.value),
    )
    normal = _gradient_at(sheet, task)
    if normal.is_zero_matrix is not False:
        raise Declined("The gradient is zero at the point, so it gives no tangent plane.")
    variables, answers = task.function.variables, []
    for kind in task.wanted:
        if kind == "plane":
            terms = Terms(
                *(
                    Factors(n, x - a)
                    for n, x, a in zip(normal, variables, task.place, strict=True)
                    if n != 0
                )
            )
            whole = sp.expand(normal.dot(sp.Matrix(variables) - sp.Matrix(task.place)))
            lead = next(n for n in normal if n != 0)
            whole = sp.expand(whole.as_content_primitive()[1] * (-1 if lead.is_negative else 1))
            constant, left = whole.as_independent(*variables, as_Add=True)
            value = sp.Eq(left, -constant)
            sheet.step(
                "The plane passes through the point, with that normal.",
                latex_of(terms) + " = 0",
                equivalent((terms, 0), value),
            )
            answer = answer_of(value)
        else:
            entries = [a + n * sp.Symbol("t") for a, n in zip(task.place, normal, strict=True)]
            answer = joined(answer_of(sp.Eq(x, e)) for x, e in zip(variables, entries, strict=True))
            sheet.step(
                "The normal line passes through the point, along the gradient.", str(answer.latex)
            )
        name = kind.replace("plane", "tangent plane")
        answers.append(
            Answer(rf"\text{{{name}: }} {answer.latex}", f"{name}: {answer.text}")
            if len(task.wanted) > 1
            else answer
        )
    return joined(answers, "; ")
