import pytest

from mathsolver_cas.checking import check
from mathsolver_cas.formula import Declined, solve
from mathsolver_cas.part_labels import LETTERS, NUMBERS, ROMAN
from mathsolver_cas.topics import read_question

NESTED = "(a) Differentiate: (i) x^2 (ii) x^3 (b) Solve x + 1 = 3."


def listed(labels, items, joint):
    return joint.join(f"({label}) {item}" for label, item in zip(labels, items, strict=False))


@pytest.mark.parametrize("labels", [LETTERS, NUMBERS, ROMAN])
def test_each_of_twelve_parts_is_checked(labels):
    question = "Evaluate:\n" + listed(labels, [f"{n} + 1" for n in range(12)], "\n")
    assert check(question, listed(labels, range(1, 13), "; ")).verdict == "verified"
    wrong = check(question, listed(labels, [*range(1, 12), 0], "; "))
    assert [part.label for part in wrong.parts if part.verdict == "refuted"] == [labels[11]]
    assert check(question, listed(labels, range(1, 12), "; ")).verdict == "unchecked"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("(a.i) 2x; (a.ii) 3x^2; (b) x = 2", "verified"),
        ("(a) (i) 2x; (ii) 3x^2; (b) x = 2", "verified"),
        ("(a) (i) 2x; (ii) 3x; (b) x = 2", "refuted"),
        ("(a) (i) 2x; (b) x = 2", "unchecked"),
        ("(a) 2x, 3x^2; (b) x = 2", "unchecked"),
    ],
)
def test_parts_inside_a_part(answer, verdict):
    assert check(NESTED, answer).verdict == verdict


def test_a_part_that_cannot_be_solved_is_named():
    with pytest.raises(Declined, match=r"Part \(b\): "):
        solve("(a) Solve x = 1. (b) Differentiate |x| at 0.")


def test_a_method_that_is_ruled_out_is_reported_only_where_it_is_used():
    warning = "rules out a method that the working uses"
    assert warning in solve("Without l'Hôpital's rule, find lim_{x->0} (e^x-1-x)/x^2").text
    assert warning not in solve("Without l'Hôpital's rule, find lim_{x->1} (x^2-1)/(x-1)").text


def test_a_named_substitution_is_reported_unless_the_working_makes_it():
    warning, question = (
        "names a substitution",
        r"Using the substitution ${}$, find $\int x(x^2+4)^7 dx$.",
    )
    assert warning not in solve(question.format("u = x^2 + 4")).text
    assert warning in solve(question.format(r"x = 2\tan t")).text


def test_a_basis_of_solutions_needs_homogeneous_equations():
    question = "Find a basis for the solution space of the system x + y + z = {}, x - y = 0."
    assert check(question.format(0), "{(1, 1, -2)}").verdict == "verified"
    assert check(question.format(0), "{(1, 1, 2)}").verdict == "refuted"
    with pytest.raises(Declined):
        solve(question.format(1))


def test_a_cotangent_keeps_its_zeros():
    assert solve("differentiate ln(sin x)").answer_text == "cot(x)"


@pytest.mark.parametrize(("side", "asked"), [(0, "一个基础解系"), (1, "通解")])
def test_a_system_with_a_free_unknown(side, asked):
    system = rf"$\begin{{cases}}x_1+x_2+x_3={side}\\x_1-x_2=0\end{{cases}}$"
    question = f"求线性方程组 {system} 的{asked}。"
    assert check(question, solve(question).answer).verdict == "verified"


@pytest.mark.parametrize(
    ("asked", "curves"),
    [
        ("Plot f(x).", "x**2"),
        ("Plot g.", "x**3"),
        ("Sketch the graph of y = f(x).", "x**2"),
        ("Plot f(x) + g(x).", "x**3 + x**2"),
        ("Plot f(x) and g(x).", "x**2; x**3"),
        ("Plot h(x) = 2x and f(x).", "2*x; x**2"),
        ("Plot them.", "x**2; x**3"),
    ],
)
def test_only_the_functions_asked_for_are_plotted(asked, curves):
    task = read_question(f"Let f(x) = x^2 and g(x) = x^3. {asked}")
    assert "; ".join(map(str, task.curves)) == curves


@pytest.mark.parametrize(
    "question",
    [
        "Let f(x) = x^2. (a) Find f(2). (b) Plot f(x).",
        "Plot f(x), where f(x) = x^2",
        "Let a = 2. Plot a x^2.",
    ],
)
def test_one_curve_is_read_as_one(question):
    assert " and " not in solve(question).interpretation


@pytest.mark.parametrize(
    "question",
    [
        "Let f(x) = x^2 for 0 < x < 2. Plot f(x - 1).",
        "Let f(x) = x^2 on [0, 2]. Plot f(x - 1).",
        "Let r(t) = 2t. Plot r(θ).",
    ],
)
def test_a_definition_is_not_put_in_where_it_would_mislead(question):
    with pytest.raises(Declined):
        solve(question)
