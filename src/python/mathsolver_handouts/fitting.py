"""Breaks whatever would run off the paper: formulas, long numbers and code within a line."""

import re
from dataclasses import replace

from . import document as doc
from .formulas.as_tex import as_tex
from .formulas.lines import lines_of, width
from .formulas.parser import parse
from .formulas.tree import Unsupported


def fit(document: doc.Document, room: float) -> list[str]:
    """`room` is a line's width in em. Gives the formulas that are still wider."""
    too_wide: list[str] = []
    for node in document.nodes():
        match node:
            case doc.Paragraph() | doc.Heading() | doc.Styled() | doc.Link():
                node.content = _fitted(node.content, room, too_wide)
            case doc.Figure():
                node.caption = _fitted(node.caption, room, too_wide)
            case doc.Table():
                shares = doc.column_shares(node) or [1.0] * len(node.alignments)
                for row in node.rows:
                    row[:] = (
                        _fitted(cell, max(room * share - 1, 8), [], in_cell=True)
                        for cell, share in zip(row, shares, strict=True)
                    )
    return too_wide


def _fitted(
    content: list[doc.Inline], room: float, too_wide: list[str], in_cell: bool = False
) -> list[doc.Inline]:
    fitted: list[doc.Inline] = []
    for node in content:
        lines: list[doc.Inline] = [node]
        if isinstance(node, doc.Text | doc.Code):
            lines = [type(node)(line) for line in doc.short_words(node.text)]
        elif isinstance(node, doc.Formula):
            lines = [*_formula_lines(node, room, too_wide, in_cell)]
        for at, line in enumerate(lines):
            # A displayed formula has a line to itself already.
            if at and not any(map(is_displayed, (fitted[-1], line))):
                fitted.append(doc.LineBreak())
            fitted.append(line)
    return fitted


def is_displayed(node: doc.Inline) -> bool:
    return isinstance(node, doc.Formula) and node.is_displayed


def _formula_lines(
    formula: doc.Formula, room: float, too_wide: list[str], in_cell: bool
) -> list[doc.Formula]:
    try:
        row = parse(formula.latex)
        lines = lines_of(row, room)
        sources = [formula.latex] if lines == [row] else [as_tex(one, "notebook") for one in lines]
    except (Unsupported, RecursionError):
        return [formula]  # The writer shows its source.
    made = []
    for line, latex in zip(lines, sources, strict=True):
        is_wide = width(line) > room and not in_cell
        too_wide += [formula.latex] * (is_wide and width(line) > 1.1 * room)
        # Only a displayed formula is scaled down.
        made.append(replace(formula, latex=latex, is_displayed=formula.is_displayed or is_wide))
    return made


def _least_widths(table: doc.Table) -> list[float]:
    """What each column needs for its widest word or formula, in em."""

    def needed(node: doc.Block | doc.Inline) -> float:
        if isinstance(node, doc.Text | doc.Code):
            return 0.55 * max(map(len, re.split("[ \u2e80-\uffff]", node.text)))
        if not isinstance(node, doc.Formula):
            return 0
        try:
            return width(parse(node.latex))
        except (Unsupported, RecursionError):
            return needed(doc.Code(node.latex))

    return [
        1.4 + max([1, *(needed(node) for cell in column for node in doc.walk(cell))])
        for column in zip(*table.rows, strict=True)
    ]


def table_layout(table: doc.Table, room: float) -> tuple[list[float] | None, float]:
    """The columns' shares of the line if they must be fixed, and the scale of the text."""
    least = _least_widths(table)
    shares, spare = doc.column_shares(table), room - sum(least)
    if spare < 0:
        return [one / sum(least) for one in least], room / sum(least)
    if shares is None:
        return None, 1
    return [(one + spare * share) / room for one, share in zip(least, shares, strict=True)], 1
