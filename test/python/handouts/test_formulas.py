import html
import io
import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest

from mathsolver_handouts.formulas import vocabulary
from mathsolver_handouts.formulas.as_tex import as_tex
from mathsolver_handouts.formulas.as_typst import as_typst
from mathsolver_handouts.formulas.parser import parse
from mathsolver_handouts.formulas.tree import Unsupported
from mathsolver_handouts.formulas.word_outline import MATH, says_the_same

EVERYTHING = [
    *(rf"a \{name} b" for name in vocabulary.SYMBOLS),
    *(rf"\{name}_n x" for name in sorted(vocabulary.FUNCTIONS | vocabulary.FUNCTIONS_WITH_LIMITS)),
    *(
        rf"x \{name}{'{AB}{CD}'[: 4 * form.arguments]} y"
        for name, form in vocabulary.FORMS.items()
        if name != "root"
    ),
    *(rf"\begin{{{name}}} a & b \\ c & d \end{{{name}}}" for name in vocabulary.MATRICES),
    r"\left[\begin{array}{cr|l} 1 & -2 & 3 \\ \hline [4] & 5 \end{array}\right]",
    r"\begin{aligned} f'(x) &= \sum_{\substack{i<j \\ j<n}} i && \text{if 5\% <b>} \end{aligned}",
    *(rf"A \{name}[a]{{b}} B" for name in vocabulary.LABELLED_ARROWS),
    r"\argmax_x \mathop{\mathrm{Res}}_{z=0} \bra{a} \varGamma \ket{b} \llbracket 1 \rrbracket",
    r"\bigcup_{k=1}^\infty \left\{ \sqrt[n+1]{x} \middle| x \not\equiv 0 \right\} \bigg|_0^1",
]


def page(formulas):
    return "".join(f'<div class="math display">{html.escape(one)}</div>' for one in formulas)


@pytest.mark.parametrize(
    ("latex", "written"),
    [
        (r"x^12", r"x^{1}2"),
        (r"x^\textcolor{red}{2}", r"x^{{2}}"),
        (r"\fbox{it is 3}", r"\boxed{\text{it is 3}}"),
        (r"a \mathrel{R} b", r"a{\:R\:}b"),
        (r"\begin{aligned}[t] a \end{aligned}", r"\begin{aligned} a \end{aligned}"),
        (
            r"\begin{array}{*{2}{r}:l} 1&2&3 \end{array}",
            r"\begin{array}{rr|l} 1 & 2 & 3 \end{array}",
        ),
        (r"\frac12 3", r"\frac{1}{2}3"),
        (r"{a+b \over c}d", r"{\frac{a+b}{c}}d"),
        (r"{\rm d}x", r"{\mathrm{d}}x"),
        (r"f'^2_n", r"f_{n}^{\prime 2}"),
        (r"α ≤ \R", r"\alpha\leq\mathbb{R}"),
        (r"\text{50\% off}", r"{\text{50}\%\text{ off}}"),
        (r"\sqrt[{]}]x", r"\sqrt[{{]}}]{x}"),
        (
            r"\begin{matrix} 1 \\[2pt] 2 \\ [3] \end{matrix}",
            r"\begin{matrix} 1 \\ 2 \\ {}[3] \end{matrix}",
        ),
        (r"\begin{array}{c|} 1 & 2 \end{array}", r"\begin{array}{c|c} 1 & 2 \end{array}"),
    ],
)
def test_a_formula_is_grouped_as_tex_groups_it(latex, written):
    assert as_tex(parse(latex), "tex") == written


@pytest.mark.parametrize(
    "latex",
    [
        r"\input{canary}",
        r"\text{\include{canary}}",
        r"\immediate\write18{true}",
        r"^^5cinput{canary}",
        r"x^^5cinput",
        r"\text{^^5cinput canary}",
        r"\csname input\endcsname{canary}",
        r"\def\x{1}\x",
        r"\catcode`\!=0 !input canary",
        r"\begin{input}{canary}\end{input}",
        r"\begin{array}{>{\input{canary}}c} 1 \end{array}",
        r"\operatorname{\input{canary}}",
        r"\left\input x \right.",
        r"\not\input",
        r'#read("canary")',
        r"x $ \end{document}",
        r"x % y",
        "x \u202e y",
        r"x^1^2",
        r"\cfrac[l]{1}{2}",
        r"\frac{1}{2",
        r"a } b",
        r"a & b",
        r"\left( x",
        r"a \over b \over c",
        r"\begin{pmatrix} 1 \end{bmatrix}",
        "{" * 5000,
        r"\sqrt" * 5000,
        r"\text" + "{" * 5000,
    ],
    ids=lambda latex: ascii(latex[:30]),
)
def test_what_is_not_on_the_list_or_is_malformed_is_refused(latex):
    with pytest.raises(Unsupported):
        parse(latex)


def test_letters_that_latex_would_show_as_other_signs_are_refused_only_there():
    with pytest.raises(Unsupported):
        as_tex(parse(r"\mathbb{1}"), "tex")
    assert as_typst(parse(r"\mathbb{1}")) == "bb(1)"


@pytest.mark.parametrize(
    ("latex", "written"),
    [
        (r"\frac{a}{b}!", r"frac(a, b)\u{21}"),
        (r"\frac{(a)}{b,c}", r"frac(\u{28}a\u{29}, b\u{2c}c)"),
        (r"\bar A \bar B", "macron(A)macron(B)"),
        (r"1,\!000", r'1/**/class("normal", \u{2c})000'),
        (r"a\!-\!b", r"a\u{2212}b"),
        (r"n!\!!", r"n\u{21}\u{21}"),
        (r"a/b", r"a\u{2f}b"),
        (r"pi 12", "p/**/i/**/12"),
        (r'\text{") + read("x}', r'upright("\u{22}) + read(\u{22}x")'),
    ],
)
def test_typst_is_given_nothing_to_regroup_or_to_run(latex, written):
    assert as_typst(parse(latex)) == written


def test_an_augmented_matrix_keeps_its_bar():
    matrix = parse(r"\begin{array}{cc|c} 1 & 2 & 3 \end{array}")
    assert "vline: (2,)" in as_typst(matrix)
    assert r"1 & 2 & \text{|} & 3" in as_tex(matrix, "word")


def test_typst_sets_the_whole_vocabulary(convert):
    assert convert(page(EVERYTHING), "pdf")[1] == []


def equations_in(docx):
    body = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(docx)).read("word/document.xml"))
    return list(body.iter(f"{MATH}oMath"))


def test_word_gets_an_equation_for_the_whole_vocabulary(convert, pandoc):
    formulas = [one for one in EVERYTHING if r"\cancel" not in one]  # Pandoc 2 lacks it.
    files, warnings = convert(page(formulas), "docx", pandoc)
    assert warnings == []
    assert len(equations_in(files[""])) == len(formulas)


def test_word_s_equations_avoid_what_libreoffice_misreads(convert, pandoc):
    formulas = [r"(0,1]", r"P(A|B)", r"\begin{aligned} a &= b \\ &= c \end{aligned}"]
    interval, given, aligned = equations_in(convert(page(formulas), "docx", pandoc)[0][""])
    assert [one.tag for one in interval.find(f".//{MATH}dPr")][1:3] == [
        f"{MATH}sepChr",
        f"{MATH}endChr",
    ]
    (bar,) = (run for run in given.iter(f"{MATH}r") if run.findtext(f"{MATH}t") == "|")
    assert bar.find(f".//{MATH}nor") is not None
    assert "".join(aligned.itertext()).replace("\u200b", "0").count("0=") == 2
    assert "&" not in "".join(aligned.itertext())


@pytest.mark.parametrize(
    ("latex", "written"),
    [
        (r"\lim_n \frac ab", r"\lim_{n}\text{~}\frac{a}{b}"),
        (r"a / \frac bc", r"a/\text{~}\frac{b}{c}"),
        (r"{x^2}^3", r"\left( x^{2} \right)^{3}"),
        (r"\left] 0 \right[", r"\text{]}0\text{[}"),
        (r"1 \quad 2", "1\\text{\u2003}2"),
    ],
)
def test_libreoffice_is_given_nothing_to_regroup(latex, written):
    assert as_tex(parse(latex), "word").replace("\u200b", "~") == written


def test_word_s_bars_are_those_that_libreoffice_knows(convert, pandoc):
    mean, lower = equations_in(convert(page([r"\bar x", r"\underline x"]), "docx", pandoc)[0][""])
    assert mean.find(f".//{MATH}chr").get(f"{MATH}val") in "\u0304\u0305"
    assert lower.find(f".//{MATH}bar") is not None


def test_an_equation_that_says_something_else_is_noticed(convert):
    alike = [
        *(r"\frac{a}{b}!", r"\frac{a}{b!}", r"\frac{b}{a}!", r"\binom{a}{b}!", "ab!"),
        *("x^{12}", "x^12", "x_{12}", r"\sqrt{x}y", r"\sqrt{xy}", r"\sqrt[3]{xy}"),
        *(r"\bar{xy}", r"\bar xy", r"\hat xy", r"\mathbb R", r"\mathbf R", "R", "[0,1)", "(0,1)"),
        *(r"\begin{matrix} 1 & 2 \end{matrix}", r"\begin{matrix} 1 \\ 2 \end{matrix}"),
    ]
    equations = equations_in(convert(page(alike), "docx")[0][""])
    for latex, own in zip(alike, equations, strict=True):
        assert [one for one in equations if says_the_same(parse(latex), one)] == [own]


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_latex_sets_the_whole_vocabulary(convert, engine, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is missing")
    chinese = [r"\text{中} \mathbf{\Sigma}"] * (engine == "xelatex")
    (tmp_path / "all.tex").write_bytes(convert(page(EVERYTHING + chinese), "tex")[0][""])
    command = [engine, "-no-shell-escape", "-interaction=batchmode", "all.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    log = (tmp_path / "all.log").read_text(errors="replace")
    assert re.findall(r"(?m)^(?:!|Missing character).*", log) == []
    assert "Output written" in log
