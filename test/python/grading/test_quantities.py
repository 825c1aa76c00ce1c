"""The short cut that needs no SymPy must say only what the full comparison says."""

from itertools import permutations

import pytest

from mathsolver_cas.answers.unit_words import UNITS
from mathsolver_cas.grading.matching import match
from mathsolver_cas.grading.outcome import Context, Outcome
from mathsolver_cas.grading.quantities import are_one_quantity

NUMBERS = [
    ["0"],
    ["-7.50"],
    ["1250", "1,250", r"1,\!250", "1{,}250"],
    ["1250000.5", r"1,\!250{,}000.5"],
    [r"-\frac{6}{8}", r"-\dfrac{6}{8}"],
    [r"12\frac{3}{5}", r"12 \tfrac{3}{5}"],
    [r"2\frac{2}{4}", r"2 \frac{2}{4}"],
    [r"\frac{5}{1}", r"\dfrac{5}{1}"],
]
DRESSES = ["#", r"\$#", r"#\%", "# %", r"#^\circ", "#°", r"#\text{ cm}", r"# \, \mbox{square feet}"]
TIMES = [r"\text{4:30 p.m.}", r"4:30 \text{ p.m.}", r"4:30\text{pm}", "4:30 pm", "4:30 a.m."]


def accepted(pairs, context):
    found = [pair for pair in pairs if are_one_quantity(*pair, context.asks_percentage)]
    assert [pair for pair in found if match(*pair, context) != Outcome(True)] == []
    return len(found)


@pytest.mark.parametrize(
    "context", [Context(), Context("What percent?", True), Context("simplify 6/8")], ids=repr
)
def test_every_way_to_dress_a_number(context):
    for spellings in NUMBERS:
        texts = [dress.replace("#", number) for number in spellings for dress in DRESSES]
        assert accepted(permutations(texts, 2), context) >= 10
    assert accepted(permutations(TIMES, 2), context) == 12


def test_every_unit():
    texts = [rf"4\text{{ {word}{ending}}}" for word in UNITS for ending in ("", "s")]
    pairs = [pair for text in texts for pair in ((text, "4"), ("4", text), (text, texts[0]))]
    assert accepted(pairs, Context()) > 200


@pytest.mark.parametrize(
    "pair",
    [
        (r"4\text{ million}", "4"),
        (r"4\text{ percent}", "4"),
        (r"4\%", "4"),
        (r"4\text{ cm}", r"4\text{ km}"),
        (r"\frac{3}{4}", r"\frac{6}{8}"),
        (r"2\frac{5}{3}", r"2 \frac{5}{3}"),
        (r"48^\circ", "49"),
        ("12:30 pm", r"1 \text{ 2:30 pm}"),
    ],
)
def test_the_rest_is_left_to_the_full_comparison(pair):
    assert not are_one_quantity(*pair, False)
