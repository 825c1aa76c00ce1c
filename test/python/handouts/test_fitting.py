import html
import io
import math
import re
import shutil
import subprocess
import zipfile
from collections import Counter

import pytest

from mathsolver_handouts.formulas.as_tex import as_tex
from mathsolver_handouts.formulas.lines import lines_of, width
from mathsolver_handouts.formulas.parser import parse

SUM = "+".join(f"{math.comb(30, k)}x^{{{k}}}" for k in range(20))
NUMBER = str(math.factorial(100))
BREAKABLE = [
    SUM,
    NUMBER,
    rf"\displaystyle {SUM}",
    rf"\left({SUM}\right)^2",
    rf"\frac{{{SUM}}}{{{NUMBER}}}",
    rf"\boxed{{\sqrt{{{SUM}}}}}",
    rf"\begin{{aligned}} f &= {SUM} \\ &= 0 \end{{aligned}}",
    rf"f = \begin{{cases}} {SUM} & x > 0 \\ 1 & x < 0 \end{{cases}}",
    r"\text{" + "some 7 words " * 20 + "}",
    "".join(f"(x-{k})" for k in range(40)),
    r"\{" + ",".join(map(str, range(1000, 1050))) + r"\}",
]
MATRIX = r"\begin{pmatrix}" + "&".join(["123456789"] * 14) + r"\end{pmatrix}"
TALL = r"\begin{aligned}" + r"\\".join(rf"a &= \frac{{{k}}}{{7}}" for k in range(60))
TALL += r"\end{aligned}"


def short(latex):
    return latex[:24]


def formula(latex, tag="div"):
    return f'<{tag} class="math">{html.escape(latex)}</{tag}>'


@pytest.mark.parametrize("latex", BREAKABLE, ids=short)
def test_lines_fit_and_keep_every_sign_in_order(latex):
    def signs(tex):
        return re.sub(r"\\(begin|end)\{\w+\}|\\[a-zA-Z]+|[^\w()+=<>^-]", "", tex)

    lines = lines_of(parse(latex), 30)
    assert max(map(width, lines)) <= 30
    assert signs("".join(as_tex(line, "tex") + " " for line in lines)) == signs(
        as_tex(parse(latex), "tex")
    )


def test_a_number_is_parted_only_if_it_is_long_and_then_an_arrow_says_so():
    first, *rest = (as_tex(line, "tex") for line in lines_of(parse(NUMBER), 30))
    assert first.isdigit() and rest and all(line.startswith(r"\hookrightarrow") for line in rest)
    assert len(lines_of(parse("123456789.123456789"), 5)) == 1


EVERYTHING = "".join(
    [
        *(formula(one) + f"<p>So {formula(one, 'span')}.</p>" for one in [*BREAKABLE, MATRIX]),
        formula(TALL),
        f"<p>{NUMBER} <code>{NUMBER}</code></p>",
        formula(rf"\unknown{{{NUMBER}}}"),
        f"<table><tr>{'<td>0.1234567</td>' * 14}</tr></table>",
        f"<table><tr><td>{formula(SUM, 'span')}</td><td>{'words ' * 30}</td></tr></table>",
    ]
)


def assert_all_is_on_the_paper(pdf):
    boxes = subprocess.check_output(["pdftotext", "-bbox", "-", "-"], input=pdf).decode()
    words = re.findall(r'xMax="([\d.]+)" yMax="([\d.]+)">([^<]*)', boxes)
    assert max(float(right) for right, _, _ in words) < 560  # Of 595 points.
    assert max(float(bottom) for _, bottom, _ in words) < 825  # Of 842.
    printed = Counter("".join(text for _, _, text in words))
    given = Counter(html.unescape(re.sub("<[^>]*>", "", EVERYTHING)))
    assert all(printed[digit] >= given[digit] for digit in "0123456789")


def test_nothing_runs_off_a_pdf(convert):
    files, (warning,) = convert(EVERYTHING, "pdf")
    assert r"\unknown" in warning
    assert_all_is_on_the_paper(files[""])


@pytest.mark.slow
def test_nothing_runs_off_latex_s_page(convert, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is missing")
    (tmp_path / "all.tex").write_bytes(convert(EVERYTHING, "tex")[0][""])
    command = ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "all.tex"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300, check=True)
    assert_all_is_on_the_paper((tmp_path / "all.pdf").read_bytes())


def test_word_gets_a_paragraph_for_each_line_and_warns_of_what_cannot_be_broken(convert, pandoc):
    files, (warning,) = convert("".join(map(formula, [*BREAKABLE, MATRIX])), "docx", pandoc)
    assert "wider than Word's page" in warning and "pmatrix" in warning
    body = zipfile.ZipFile(io.BytesIO(files[""])).read("word/document.xml").decode()
    assert body.count("<m:oMath>") == body.count("<w:p>") > 2 * len(BREAKABLE)
