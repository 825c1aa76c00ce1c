"""Questions about one matrix."""

from collections.abc import Callable

import sympy as sp

from ...notation import inline, to_latex
from ...topics.matrices import MatrixOperation, MatrixQuestion
from ..answers import Answer, answer_of, as_asked, in_words, is_approximate, joined
from ..declined import Declined
from ..lines import Terms, equal, shown_as
from ..real import require_defined
from ..recipes import matrices as recipes
from ..recipes.equations import polynomial_roots
from ..working.equations import explain_polynomial
from ..working.matrices import explain_determinant, explain_row_reduction
from ..worksheet import Worksheet, chain

_LAMBDA = sp.Symbol("lambda")
_ANY_SHAPE = ("rank", "transpose", "reduced row echelon form", "null space")
_BY_ROW_REDUCTION = ("rank", "reduced row echelon form", "null space")


def answer_matrix_question(sheet: Worksheet, task: MatrixQuestion) -> Answer:
    matrix = sp.Matrix(task.matrix)
    require_defined(matrix)
    if not matrix.is_square and task.operation not in _ANY_SHAPE:
        shape = f"{matrix.rows} by {matrix.cols}"
        raise Declined(f"Only a square matrix has the {task.operation}, and this one is {shape}.")
    if task.operation in _BY_ROW_REDUCTION:
        if matrix.free_symbols:
            raise Declined(f"The {task.operation} depends on the values of the matrix's letters.")
        with sheet.optional_working():
            explain_row_reduction(sheet, matrix, matrix.cols)
    if task.operation.startswith(("eigen", "characteristic")) and matrix.has(_LAMBDA):
        raise Declined(
            "The letter lambda is needed for the eigenvalues: use another in the matrix."
        )
    return _OPERATIONS[task.operation](sheet, task, matrix)


def _determinant(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    value = sheet.run("determinant", recipes.determinant_of, matrix)
    explain_determinant(sheet, matrix, value)
    return as_asked(sheet, task, value)


def _inverse(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    determinant = sheet.run("determinant", recipes.determinant_of, matrix)
    explain_determinant(sheet, matrix, determinant)
    if determinant == 0:
        sheet.step("The determinant is zero, so the matrix is singular and has no inverse.")
        return in_words("does not exist")
    if determinant.free_symbols:
        sheet.notes.append(rf"The inverse exists provided that ${to_latex(determinant)} \ne 0$.")
    inverse = sheet.run("inverse", recipes.inverse_of, matrix)
    with sheet.optional_working():
        is_small = matrix.rows == 2 and sheet.method != "row reduction"
        product = equal(matrix * inverse, sp.eye(matrix.rows))
        if is_small or matrix.free_symbols or sheet.method in ("the adjugate", "cofactors"):
            scaled = rf"\frac{{1}}{{{to_latex(determinant)}}} {to_latex(matrix.adjugate())}"
            is_adjugate = equal(matrix.adjugate() / determinant, inverse)
            sheet.step(
                "Divide the adjugate, the transposed matrix of cofactors, by the determinant.",
                shown_as(chain("A^{-1}", scaled, inverse), is_adjugate, product),
                rule="the adjugate",
            )
        else:
            augmented = matrix.row_join(sp.eye(matrix.rows))
            sheet.step("Write the identity beside the matrix.", to_latex(augmented))
            explain_row_reduction(sheet, augmented, matrix.cols)
            sheet.step("The right half is now the inverse.", shown_as(("A^{-1}", inverse), product))
    return as_asked(sheet, task, inverse)


def _rank(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    rank = sheet.run("rank", recipes.rank_of, matrix)
    sheet.step(
        f"The rank is the number of rows that are not zero: {rank}.",
        hint="Count the rows that are not zero.",
    )
    return as_asked(sheet, task, sp.Integer(rank))


def _trace(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    trace = sheet.run("trace", sp.trace, matrix)
    sheet.step("Add up the diagonal.", equal(Terms(*matrix.diagonal()), trace))
    return as_asked(sheet, task, trace)


def _transpose(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    transpose = sheet.run("transpose", sp.transpose, matrix)
    sheet.step("Turn each row into a column.", chain("A^T", transpose))
    return as_asked(sheet, task, transpose)


def _echelon_form(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    return as_asked(sheet, task, sheet.run("reduced", recipes.row_reduced, matrix))


def _null_space(sheet: Worksheet, _: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    basis = sheet.run("basis", recipes.null_space, matrix)
    if not basis:
        sheet.step("Every column has a pivot, so the null space holds only the zero vector.")
        return answer_of(sp.zeros(matrix.cols, 1))
    sheet.step("Each column without a pivot gives a free variable, and so a vector of a basis.")
    sheet.notes.append("The answer is a basis: the null space is all combinations of its vectors.")
    return joined(map(answer_of, basis))


def _polynomial(sheet: Worksheet, matrix: sp.Matrix) -> sp.Expr:
    polynomial = sheet.run("polynomial", recipes.characteristic_polynomial, matrix, _LAMBDA)
    shifted = sp.Determinant(sp.ImmutableMatrix(_LAMBDA * sp.eye(matrix.rows) - matrix))
    sheet.step(
        "Form the characteristic polynomial.", equal(r"\det(\lambda I - A)", shifted, polynomial)
    )
    return polynomial


def _characteristic(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    sheet.notes.append(r"The characteristic polynomial is taken to be $\det(\lambda I - A)$.")
    return as_asked(sheet, task, _polynomial(sheet, matrix))


def _distinct_eigenvalues(sheet: Worksheet, matrix: sp.Matrix) -> list[sp.Expr]:
    polynomial = _polynomial(sheet, matrix)
    roots = sheet.run("eigenvalues", polynomial_roots, polynomial, _LAMBDA)
    explain_polynomial(sheet, polynomial, _LAMBDA, roots)
    values = list(dict.fromkeys(roots))
    for value in values:
        if roots.count(value) > 1:
            sheet.notes.append(
                f"The eigenvalue {inline(value)} has multiplicity {roots.count(value)}."
            )
    if not matrix.free_symbols:
        values.sort(key=lambda value: value.evalf().as_real_imag())
    return values


def _eigenvalues(sheet: Worksheet, task: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    values = _distinct_eigenvalues(sheet, matrix)
    return joined(as_asked(sheet, task, value).labelled(_LAMBDA) for value in values)


def _eigenvectors(sheet: Worksheet, _: MatrixQuestion, matrix: sp.Matrix) -> Answer:
    values = _distinct_eigenvalues(sheet, matrix)
    if matrix.free_symbols or any(map(is_approximate, values)):
        raise Declined(
            "The formula engine finds eigenvectors only for exact numerical eigenvalues."
        )
    bases = sheet.run("eigenvectors", recipes.eigenvectors_of, matrix, values)
    if not all(bases):
        raise Declined("SymPy could not find an eigenvector for every eigenvalue.")
    answers = []
    for value, basis in zip(values, bases, strict=True):
        vectors = joined(map(answer_of, basis))
        sheet.step(
            rf"For ${chain(_LAMBDA, value)}$, solve $(A - \lambda I) v = 0$.",
            shown_as(
                rf"{to_latex(matrix - value * sp.eye(matrix.rows))} v = 0,\quad v = "
                + r",\ ".join(str(answer_of(vector).latex) for vector in basis),
                *(equal(matrix * vector, value * vector) for vector in basis),
            ),
        )
        named = Answer(chain(_LAMBDA, value), answer_of(value).labelled(_LAMBDA).text)
        answers.append(joined([named, vectors], ": "))
    sheet.notes.append("Any non-zero combination of an eigenvalue's vectors is an eigenvector too.")
    return joined(answers, "; ")


_OPERATIONS: dict[MatrixOperation, Callable[[Worksheet, MatrixQuestion, sp.Matrix], Answer]] = {
    "determinant": _determinant,
    "inverse": _inverse,
    "rank": _rank,
    "trace": _trace,
    "transpose": _transpose,
    "eigenvalues": _eigenvalues,
    "eigenvectors": _eigenvectors,
    "characteristic polynomial": _characteristic,
    "reduced row echelon form": _echelon_form,
    "null space": _null_space,
}
