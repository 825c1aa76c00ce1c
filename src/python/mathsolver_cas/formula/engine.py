"""From the text of a question to its solution."""

import base64
from dataclasses import dataclass
from importlib import import_module

from .. import tasks
from ..questions import NotUnderstood, read_question
from ..time_limit import OutOfTime, time_limit
from .answers import NO_ANSWER, Answer, joined
from .declined import Declined
from .worksheet import SYMPY_FAILURES, Worksheet

_SECONDS = 25

# By name, so that a question pays for importing its own solver only.
_SOLVERS: dict[type[tasks.Task], tuple[str, str]] = {
    tasks.Evaluate: ("evaluation", "evaluate"),
    tasks.Rewrite: ("rewriting", "rewrite"),
    tasks.Solve: ("equations", "solve_equations"),
    tasks.SolveInequality: ("inequalities", "solve_inequality"),
    tasks.Differentiate: ("derivatives", "differentiate"),
    tasks.StationaryPoints: ("stationary_points", "find_stationary_points"),
    tasks.Integrate: ("integrals", "integrate"),
    tasks.TakeLimit: ("limits", "take_limit"),
    tasks.TaylorPolynomial: ("series", "expand_in_series"),
    tasks.Summation: ("sums", "add_up"),
    tasks.MatrixQuestion: ("matrices", "answer_matrix_question"),
    tasks.SolveOde: ("odes", "solve_ode"),
    tasks.Plot: ("plots", "plot"),
    tasks.PlotRelation: ("plots", "plot_relation"),
    tasks.PhasePortrait: ("phase_portraits", "draw_phase_portrait"),
}


@dataclass(frozen=True)
class Solution:
    interpretation: str
    answer: str | None
    answer_text: str | None
    text: str
    script: str
    output: str
    figures: list[dict[str, str]]


def solve(question: str) -> Solution:
    """Raises Declined unless the question is understood and its answer is sure."""
    sheet = Worksheet()
    try:
        with time_limit(_SECONDS):
            task = read_question(question)
            answer = answer_task(sheet, task)
    except NotUnderstood as error:
        raise Declined(str(error)) from error
    except OutOfTime as error:
        raise Declined(f"The formula engine found no answer in {_SECONDS} seconds.") from error
    except SYMPY_FAILURES as error:
        raise Declined("The question was understood, but SymPy has no method for it.") from error
    return Solution(
        interpretation=task.reading,
        answer=answer.latex,
        answer_text=answer.text,
        text=sheet.markdown,
        script=sheet.script.source,
        output=sheet.script.output,
        figures=[
            {"name": name, "base64": base64.b64encode(image).decode("ascii")}
            for name, image in sheet.figures.items()
        ],
    )


def answer_task(sheet: Worksheet, task: tasks.Task) -> Answer:
    sheet.notes += task.conventions
    if isinstance(task, tasks.Parts):
        return _answer_parts(sheet, task)
    module, function = _SOLVERS[type(task)]
    answer: Answer = getattr(import_module(f".solvers.{module}", __package__), function)(
        sheet, task
    )
    return answer


def _answer_parts(sheet: Worksheet, task: tasks.Parts) -> Answer:
    answers = []
    for label, part in task.parts:
        sheet.start_part(f"#### ({label})")
        answer = answer_task(sheet, part)
        if answer.latex is not None:
            answers.append(Answer(f"({label}) {answer.latex}", f"({label}) {answer.text}"))
    return joined(answers, "; ") if answers else NO_ANSWER
