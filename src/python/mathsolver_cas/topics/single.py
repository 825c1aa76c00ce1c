"""From one question to its task: finds the instruction, and lets its builder read the rest."""

from dataclasses import replace
from decimal import Context
from math import inf

import sympy as sp

from ..conventions import Conventions
from ..questions.formulas import OPERATORS, Formulas
from ..questions.letters import constants_used_as_variables
from ..questions.phrases import parse
from ..questions.request import NotUnderstood, Refusal, Request, Token, quoted
from ..questions.tokens import tokenise
from ..questions.unknown_words import refuse_unknown_words
from ..tasks import Evaluate, Task
from .assumptions import letters_in, parameters_of, under_conventions, with_assumptions
from .equations import Solve, SolveInequality
from .forms import Rewrite
from .integrals import Integrate
from .limits import TakeLimit
from .matrices import MatrixQuestion
from .odes import PhasePortrait, SolveOde
from .operators import narrowed
from .plots import with_picture
from .sentences import read_either_way
from .sums import Summation
from .table import CORE, INSTRUCTIONS, Dialect, dialects_for, load


def read_single(question: str, chosen: Conventions) -> Task:
    return read_either_way(question, chosen, lambda text: _read_by_phrases(text, chosen))


def _read_by_phrases(question: str, chosen: Conventions) -> Task:
    """A topic that claims the question by its data goes first, and the core topics go last."""
    dialects = list(dialects_for(question))
    failures: list[tuple[float, NotUnderstood]] = []
    guarded = [each for each in dialects if each.is_guarded]
    for rivals in (guarded, [each for each in dialects if not each.is_guarded], [CORE]):
        tasks: list[Task] = []
        for dialect in rivals:
            request, tokens = None, []
            try:
                tokens = tokenise(question, dialect.lexicon)
                said = {token.value for token in tokens if token.kind == "INSTRUCTION"}
                if dialect is CORE or dialect.unsaid or said & dialect.own.keys():
                    refuse_unknown_words(tokens)
                    request = parse(tokens, dialect.phrases)
                    tasks += filter(None, [_task(request, dialect, chosen)])
            except Refusal:
                raise
            except NotUnderstood as error:
                known = sum(len(token.spelling) for token in tokens)
                failures.append((known if request is None else inf, error))
        if any(replace(task, reading=tasks[0].reading) != tasks[0] for task in tasks[1:]):
            readings = " Or: ".join(task.reading for task in tasks)
            raise NotUnderstood(f"The question can be read in more than one way. {readings}")
        if tasks:
            return tasks[0]
    # The reading that knew most words has most to say.
    raise max(failures, key=lambda failure: failure[0])[1]


def _task(request: Request, dialect: Dialect, chosen: Conventions) -> Task | None:
    said = [token.value for token in request.peek("instruction")]
    instruction = INSTRUCTIONS[_instruction(request) or dialect.unsaid]
    if dialect is not CORE and instruction.name not in dialect.own:
        return None
    if dialect is not CORE and "plot" in said and not instruction.draws:
        raise NotUnderstood("No figure is drawn for a question of this kind.")
    if instruction.prepare:
        load(instruction.prepare)(request)
    like = instruction.like or instruction.name
    plain_letters = constants_used_as_variables(request, like)
    formulas = Formulas(request, like, plain_letters, chosen)
    constants = _constants(formulas, like)
    try:
        built = load(instruction.build)(formulas, **instruction.arguments)
        if built is None:
            return None
        task = narrowed(built)
    except NotUnderstood:
        raise
    except (ArithmeticError, AttributeError, NotImplementedError, TypeError, ValueError) as error:
        raise NotUnderstood("The formulas of the question do not fit together.") from error
    if (
        "plot" in said
        or isinstance(task, PhasePortrait)
        or (isinstance(task, SolveOde) and "range" in request.slots)
    ):
        task = with_picture(task, formulas)
    if constants & (letters_in(task) - parameters_of(task)):
        raise NotUnderstood("A letter that is said to be constant is the variable here.")
    task = with_assumptions(task, formulas)
    if _may_have_no_value(task):
        request.take_all("or diverges")
    places, decimal = request.take_number("places"), bool(request.take("decimal"))
    if places is None and "figures" in request.slots:
        value = task.expression if isinstance(task, Evaluate) else sp.nan
        places = _places_for(value, request.take_number("figures") or 0)
    written_as = _wanted_form(task, request)
    formulas.require_nothing_left()
    _require_sense(task, formulas)
    reading = task.reading
    is_unrounded = places is None and not decimal
    if not is_unrounded:
        reading += " Give the result " + (
            "as a decimal." if places is None else f"to {places} decimal places."
        )
    if written_as:
        reading += f" Write it {'in' if 'notation' in written_as else 'as'} {written_as}."
    task = replace(
        task,
        written_as=written_as,
        reading=reading,
        conventions=tuple(f"${letter}$ is a variable here." for letter in sorted(plain_letters)),
        places=places,
        decimal=decimal,
        exact="exact" in request.hints and is_unrounded,
        fraction="fraction" in request.hints and is_unrounded,
        classify="classify" in request.hints,
        method=task.method or " and ".join(dict.fromkeys(request.methods)) or None,
    )
    return under_conventions(task, formulas)


def _constants(formulas: Formulas, instruction: str) -> set[sp.Symbol]:
    """Takes "a and b are constants", which may leave one letter to be the variable."""
    request = formulas.request
    named = {formulas.symbol(n) for _, *names in request.take_all("constants") for n in names}
    is_ode = any(formula.value.has(sp.Derivative) for formula in formulas.left)
    if named and instruction in ("differentiate", "integrate", "solve", "roots") and not is_ode:
        is_solved = instruction in ("solve", "roots")
        bodies = (
            f.value if is_solved or not f.defined_name else f.value.rhs for f in formulas.left
        )
        letters = letters_in(tuple(bodies)) - named
        is_said = "variable" in request.slots or any(f.value.has(*OPERATORS) for f in formulas.left)
        if len(letters) == 1 and not is_said:
            name = str(*letters)
            request.add("variable", Token("NAME", name, name, 0))
    return named


def _places_for(value: sp.Basic, figures: int) -> int:
    """The decimal places that show so many significant figures."""
    size = abs(value.evalf(30)) if value.is_number and not value.has(*OPERATORS) else sp.nan
    places = (
        figures - 1 - Context(figures).create_decimal(str(size)).adjusted()
        if size.is_Float and size and figures
        else -1
    )
    if places < 0:
        raise NotUnderstood("Significant figures are not given here: ask for decimal places.")
    return places


def _wanted_form(task: Task, request: Request) -> str:
    """Left in the request, and so declined, where no answer could have it."""
    forms = {token.value for token in request.peek("written as")}
    if forms == {"interval notation"}:
        fits = not isinstance(task, Evaluate | Rewrite | Solve)
    elif forms == {"a single fraction"}:
        fits = isinstance(task, Rewrite) and task.form == "simplify"
    else:
        fits = isinstance(task, Evaluate | Rewrite | Solve) and not parameters_of(task)
    return request.take_value("written as") if fits else ""


def _may_have_no_value(task: Task) -> bool:
    """Then "or show that it diverges" allows an answer that is allowed anyway."""
    if isinstance(task, MatrixQuestion):
        return task.operation == "inverse"
    return isinstance(task, TakeLimit | Summation) or bool(
        isinstance(task, Integrate) and task.bounds
    )


def _require_sense(task: Task, formulas: Formulas) -> None:
    for letter in letters_in(task):
        if given := formulas.put_in.get(letter.name):
            raise NotUnderstood(f"{given.token.place} gives a value to a letter that must vary.")
    is_value = isinstance(task, Evaluate)
    if "hence" in formulas.request.hints and len(letters_in(task)) > (0 if is_value else 1):
        raise NotUnderstood("After “hence”, a letter may have a value that was found before.")
    if "unit-step" in formulas.conventions and isinstance(task, Rewrite | Solve | SolveInequality):
        raise NotUnderstood(
            "u(…) or H(…) may be the unit step or a product: write Heaviside(…), or use *."
        )
    if isinstance(task, Summation):
        low, high = task.bounds
        if any(end.is_finite and end.is_integer is False for end in task.bounds) or (
            (high - low).is_extended_negative
        ):
            raise NotUnderstood("An index runs over whole numbers, from the lower to the higher.")


def _instruction(request: Request) -> str:
    said: dict[str, Token] = {}
    for token in request.peek("instruction"):
        if said.setdefault(token.value, token) != token and INSTRUCTIONS[token.value].compounds:
            raise NotUnderstood(f"{token.place} may repeat the instruction or apply it twice.")
    request.asked_at = min((token.start for token in said.values()), default=0)
    request.take_all("instruction")
    # "Evaluate and plot" evaluates: a figure can be added to any task.
    weak = sorted((n for n in said if INSTRUCTIONS[n].is_weak), key=lambda n: (n != "plot", n))
    for name in weak:
        if len(said) > 1:
            del said[name]
    absorbed = {other for name in said for other in INSTRUCTIONS[name].absorbs}
    absorbed |= {name for name in said if said.keys() & INSTRUCTIONS[name].absorbed_by}
    said = {name: token for name, token in said.items() if name not in absorbed}
    if len(said) > 1:
        first, second = list(said.values())[:2]
        raise NotUnderstood(
            f"{second.place} asks for a second thing, beside {quoted(first.written)}: "
            "ask for one at a time."
        )
    if "approach" in request.slots and said.keys() <= {"evaluate"}:
        return "limit"
    return "sum" if said.keys() == {"series"} and "range" in request.slots else next(iter(said), "")
