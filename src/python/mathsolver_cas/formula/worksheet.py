"""What a solver writes on: the steps of the working, the notes, the script and the figures."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from ..failures import LIBRARY_FAILURES
from ..notation import to_latex
from ..tasks import Task
from ..time_limit import OutOfTime, time_limit
from .declined import Declined
from .lines import Line, Tested
from .script import Script
from .working.steps import Block, Heading, Rendering, Step, steps_in

Result = TypeVar("Result")
Method = TypeVar("Method", bound=Hashable)

SYMPY_FAILURES = (*LIBRARY_FAILURES, OutOfTime)

_WORKING_SECONDS = 3
_FIGURE_SECONDS = 15


def chain(*values: Any) -> str:
    """LaTeX for values that are all equal, without repeats. Strings are LaTeX already."""
    sides = (value if isinstance(value, str) else to_latex(value) for value in values)
    return " = ".join(dict.fromkeys(sides))


def within(
    seconds: float, function: Callable[..., Result | None], *arguments: Any
) -> Result | None:
    """What the function returns, or None if SymPy fails or takes too long."""
    with suppress(Declined, *SYMPY_FAILURES), time_limit(seconds):
        return function(*arguments)
    return None


class Route(NamedTuple):
    """One method, applied to one formula, in one part of the question."""

    part: str
    method: Hashable
    subject: Hashable


class Doubt(NamedTuple):
    """What the solver could not make sure of, and the check may."""

    part: str
    text: str
    needs_proof: bool
    is_fatal: bool

    def is_settled_by(self, basis: str | None) -> bool:
        return basis == "proof" or (basis is not None and not self.needs_proof)


class Worksheet:
    def __init__(self, ruled_out: Collection[Route] = (), draws: bool = True) -> None:
        self.script = Script()
        self.figures: dict[str, bytes] = {}
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.doubts: list[Doubt] = []
        self.tried: set[Route] = set()
        self._ruled_out = ruled_out
        self._draws = draws
        self._part = ""
        self.blocks: list[Block] = []
        self.withdrawn = 0
        """How many explanations were given up because a line of theirs was false."""
        self.method: str | None = None
        """The method that the question, or the part in hand, asks for."""
        self.methods_asked: dict[str, list[str]] = {}

    def routes(self, methods: Iterable[Method], subject: Hashable) -> Iterator[Method]:
        """The methods in turn, for a solver that takes the first that works.

        If its answer then fails the check, the solver is run again on a fresh worksheet, and the
        methods that it has tried are left out.
        """
        for method in methods:
            route = Route(self._part, method, subject)
            if route not in self._ruled_out:
                self.tried.add(route)
                yield method

    def require_verified(self, reason: str, by_proof: bool = False) -> None:
        """Unless the check verifies the answer, the route fails for this reason."""
        self.doubts.append(Doubt(self._part, reason, by_proof, is_fatal=True))

    def warn_unless_verified(self, warning: str, by_proof: bool = False) -> None:
        self.doubts.append(Doubt(self._part, warning, by_proof, is_fatal=False))

    def run(self, name: str, function: Callable[..., Result], *arguments: Any) -> Result:
        """Calls a recipe or a SymPy function. Every value in an answer comes from such a call."""
        return self.script.record(name, function(*arguments), function, *arguments)

    def attempt(
        self, seconds: float, name: str, function: Callable[..., Result], *arguments: Any
    ) -> Result | None:
        """Like `run`, but a call that fails, overruns or gives None leaves no trace."""
        result = within(seconds, function, *arguments)
        return None if result is None else self.script.record(name, result, function, *arguments)

    def draw(self, stem: str, recipe: Callable[..., Any], *arguments: Any) -> None:
        name = f"{stem}_{len(self.figures) + 1}.png" if self.figures else f"{stem}.png"
        if self._draws:
            self.figures[name] = self.script.draw(name, recipe, *arguments)

    @contextmanager
    def without_figures(self) -> Iterator[None]:
        """For a solver that is used within another, where its figure would be out of place."""
        draws, self._draws = self._draws, False
        try:
            yield
        finally:
            self._draws = draws

    def step(self, sentence: str, *lines: Line | str, rule: str = "", hint: str = "") -> None:
        """Adds a numbered step: a sentence of Markdown, then displayed lines.

        A string is LaTeX, and counts as untested.
        """
        shown = tuple(Tested(line) if isinstance(line, str) else line for line in lines)
        self.blocks.append(Step(sentence, shown, rule, hint=hint))

    def add(self, *steps: Step) -> None:
        self.blocks += steps

    @property
    def last_line(self) -> Line | None:
        last = self.blocks[-1] if self.blocks else None
        return last.lines[-1] if isinstance(last, Step) and last.lines else None

    @property
    def last_result(self) -> Any:
        return self.last_line and self.last_line.after

    def conclude(self, sentence: str, line: Line | str) -> None:
        """A closing step, unless the step before has just said the same."""
        said = self.last_line.latex() if self.last_line else ""
        sides = (line if isinstance(line, str) else line.latex()).split(" = ")
        is_repeat = said.endswith(sides[-1]) and (len(sides) == 1 or said.startswith(sides[0]))
        if not is_repeat:
            self.step(sentence, line)

    @contextmanager
    def substeps(self) -> Iterator[None]:
        """The steps that the body writes belong to the step before it."""
        start = len(self.blocks)
        yield
        parent = self.blocks[start - 1] if start else None
        if isinstance(parent, Step):
            inner = (block for block in self.blocks[start:] if not isinstance(block, Heading))
            self.blocks[start - 1 :] = [replace(parent, substeps=(*parent.substeps, *inner))]

    def table(self, *rows: list[str]) -> None:
        lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
        # A bar inside a cell would end it.
        cells = ([cell.replace("|", r"\vert ") for cell in line] for line in lines)
        self.blocks.append("\n".join(f"| {' | '.join(line)} |" for line in cells))

    def start_part(self, label: str) -> None:
        self._part, self.method = label, None
        self.blocks.append(Heading(label))

    def ask_for(self, method: str) -> None:
        """Unless a step names it as its rule, the report says that the method was not used."""
        self.methods_asked[self._part] = names = method.split(" and ")
        self.method = names[0]

    @contextmanager
    def draft(self) -> Iterator[Callable[[], None]]:
        """What the body writes is rubbed out again, unless it calls the function it is given."""
        before = {name: copy(value) for name, value in vars(self).items()}
        try:
            yield before.clear
        finally:
            vars(self).update(before)

    @contextmanager
    def optional_working(self) -> Iterator[None]:
        """Working that is dropped whole if SymPy cannot supply it: it never costs the answer."""
        with suppress(*SYMPY_FAILURES), self.draft() as keep, time_limit(_WORKING_SECONDS):
            yield
            keep()

    def explained(self, explain: Callable[..., bool | None], *arguments: Any) -> bool:
        """Keeps the working that `explain(sheet, ...)` writes, unless it fails, returns False or
        has a false line. Then the caller can explain in another way.
        """
        start, is_sound = len(self.blocks), False
        with self.draft() as keep:
            with self.optional_working():
                is_sound = explain(self, *arguments) is not False
            if is_sound and not any(step.is_false for step in steps_in(self.blocks[start:])):
                keep()
                return True
        self.withdrawn += is_sound
        return False

    @contextmanager
    def figure_for(self, task: Task) -> Iterator[None]:
        """A figure beside an answer. Failing to draw it costs at most a warning."""
        try:
            with time_limit(_FIGURE_SECONDS if task.picture else _FIGURE_SECONDS / 3):
                yield
        except (Declined, ImportError, *SYMPY_FAILURES) as error:
            if task.picture:
                reason = str(error) if isinstance(error, (Declined, ImportError)) else ""
                self.warnings.append(f"The figure could not be drawn. {reason}".strip())

    def rendered(self) -> Rendering:
        """Tests the steps, and writes out those that are not false."""
        rendering = Rendering()
        rendering.add(self.blocks)
        return rendering

    @property
    def markdown(self) -> str:
        return self.markdown_of(self.rendered())

    def markdown_of(self, working: Rendering) -> str:
        sections = [f"**Warning:** {warning}" for warning in dict.fromkeys(self.warnings)]
        if working.paragraphs:
            sections += ["### Working", *working.paragraphs]
        if self.notes:
            sections += ["### Notes", "\n".join(f"- {note}" for note in dict.fromkeys(self.notes))]
        return "\n\n".join(sections)
