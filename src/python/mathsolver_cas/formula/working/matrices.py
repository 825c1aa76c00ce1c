"""Working for matrices."""

import sympy as sp

from ...notation import to_latex
from ..worksheet import Worksheet, chain
from .equations import bracketed

_LARGEST_SHOWN = 6


def explain_row_reduction(sheet: Worksheet, matrix: sp.Matrix, columns: int) -> None:
    """Gauss-Jordan elimination in the first columns, a step for each pivot."""
    if matrix.rows > _LARGEST_SHOWN:
        sheet.step("Reduce the rows by Gauss-Jordan elimination.", to_latex(matrix.rref()[0]))
        return
    rows, top = sp.Matrix(matrix), 0
    for column in range(columns):
        below = [row for row in range(top, rows.rows) if rows[row, column] != 0]
        if not below:
            continue
        moves = []
        if below[0] != top:
            rows.row_swap(top, below[0])
            moves.append(rf"R_{top + 1} \leftrightarrow R_{below[0] + 1}")
        pivot = rows[top, column]
        if pivot != 1:
            rows[top, :] = (rows[top, :] / pivot).applyfunc(sp.simplify)
            moves.append(rf"R_{top + 1} \to {_times(1 / pivot)} R_{top + 1}")
        for row in range(rows.rows):
            multiple = rows[row, column]
            if row != top and multiple != 0:
                rows[row, :] = (rows[row, :] - multiple * rows[top, :]).applyfunc(sp.simplify)
                sign, size = ("+", -multiple) if multiple.is_negative else ("-", multiple)
                moves.append(rf"R_{row + 1} \to R_{row + 1} {sign} {_times(size)} R_{top + 1}")
        if moves:
            described = ", ".join(f"${move}$" for move in moves)
            sheet.step(f"Clear column {column + 1}: {described}.", to_latex(rows))
        top += 1


def _times(multiple: sp.Expr) -> str:
    return {1: "", -1: "-"}.get(multiple, bracketed(multiple))


def explain_determinant(sheet: Worksheet, matrix: sp.Matrix, value: sp.Expr) -> None:
    if matrix.rows == 2:
        a, b, c, d = map(bracketed, matrix)
        sheet.step("Use $ad - bc$.", chain(r"\det A", rf"{a} \cdot {d} - {b} \cdot {c}", value))
    elif 3 <= matrix.rows <= 4:
        minors = [matrix.minor_submatrix(0, column) for column in range(matrix.cols)]

        def expansion(parts: list[str]) -> str:
            terms = [rf"{'+-'[k % 2]} {bracketed(matrix[0, k])} {p}" for k, p in enumerate(parts)]
            return " ".join(terms).removeprefix("+ ")

        sheet.step(
            "Expand along the first row.",
            chain(r"\det A", expansion([rf"\det {to_latex(minor)}" for minor in minors])),
            chain(r"\det A", expansion([rf"\cdot {bracketed(m.det())}" for m in minors]), value),
        )
    else:
        sheet.step(
            "Eliminate down to a triangle, and multiply the pivots.", chain(r"\det A", value)
        )
