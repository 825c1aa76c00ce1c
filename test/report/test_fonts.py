"""A page has every font that KaTeX asks for, and few others."""

import csv
import itertools
import json
import re
from pathlib import Path

NEEDS = Path(__file__).resolve().parents[2] / "src/report/page/font_needs.csv"
UNLISTED = {"text": r"$\unlisted$"}

# Runs in a page that has all the fonts. Gives those that the browser picks for each formula.
FONTS_ASKED_FOR = """(contents) => {
  const faces = [...document.fonts].map(({ family, weight, style }) => [family, weight, style]);
  const pick = (style) => {
    const family = style.fontFamily.split(",")[0].replaceAll('"', "");
    const distance = ([, weight, slant]) =>
      2 * (slant != style.fontStyle) + (weight != style.fontWeight);
    const own = faces.filter(([name]) => name == family);
    return own.sort((a, b) => distance(a) - distance(b))[0]?.join(" ");
  };
  const stage = document.body.appendChild(document.createElement("div"));
  stage.hidden = true;
  return contents.map((content) => {
    const fonts = new Set();
    const typeset = [];
    const parsed = new DOMParser().parseFromString(content, "text/html");
    for (const { textContent, classList } of parsed.querySelectorAll(".math")) {
      const displayMode = classList.contains("display");
      try {
        katex.render(textContent, stage, { displayMode, strict: "ignore", output: "html" });
      } catch { continue; }
      typeset.push(textContent);
      const texts = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) fonts.add(pick(getComputedStyle(texts.currentNode.parentNode)));
    }
    return { fonts: [...fonts].filter(Boolean), typeset };
  });
}"""

FACE = re.compile(r"@font-face\{font-family:(\w+);[^}]*?font-weight:(\d+);font-style:(\w+)\}")


def fonts_in(html):
    return {" ".join(face) for face in FACE.findall(html)}


def compare(render, page, solutions):
    """Fails if a font is missing. Gives each page's fonts, those asked for, and its formulas."""
    whole, *reports = render([UNLISTED, *solutions], "--format=html")
    page.goto(whole.as_uri())
    assert len(fonts_in(whole.read_text())) == page.evaluate("document.fonts.size") == 20
    pages = [report.read_text() for report in reports]
    contents = [html[html.index("<main>") : html.index("</main>")] for html in pages]
    results = []
    for html, seen in zip(pages, page.evaluate(FONTS_ASKED_FOR, contents), strict=True):
        assert set(seen["fonts"]) <= fonts_in(html), seen["typeset"]
        results.append((fonts_in(html), set(seen["fonts"]), seen["typeset"]))
    return results


def uses_of(symbol):
    special = {
        r"\left": r"\left( x \middle| \dfrac{\dfrac ab}{\dfrac ab} \right)",
        r"\begin": r"\begin{pmatrix} a \\ b \\ c \\ d \end{pmatrix} \begin{array}{c} \hline a \cr b"
        r"\end{array}",
        r"\limits": r"\lim\limits_a \lim\nolimits_a",
        r"\hspace": r"\hspace{1em} \kern 1em \mkern 1mu",
    }
    use = special.get(symbol, symbol + ("(" if "big" in symbol.lower() else " {A1}{b}"))
    return f"\\[{use}\\] \\({use}\\) \\(x^{{{use}}}\\) \\(\\text{{{use}}}\\)"


def test_each_listed_symbol_needs_only_the_fonts_of_its_row(render, page):
    with NEEDS.open(encoding="utf-8") as table:
        rows = [row["symbols"].split() for row in csv.DictReader(table)]
    solutions = [{"text": "\n\n".join(map(uses_of, symbols))} for symbols in rows]
    for symbols, (fonts, _, typeset) in zip(rows, compare(render, page, solutions), strict=True):
        assert len(fonts) <= 6
        used = "".join(typeset)
        elsewhere = {r"\right", r"\middle", r"\end", r"\hline", r"\cr", r"\nolimits"}
        assert [one for one in symbols if one not in used and one not in elsewhere] == []


def test_styles_within_styles(render, page):
    styles = ["mathbf", "boldsymbol", "mathit", "mathcal", "mathfrak", "mathsf", "mathbb"]
    styles += ["mathscr", "mathtt", "textbf", "textit", "textsf", "texttt"]
    formulas = [
        rf"\{outer}{{A1 \{inner}{{Bb2}} \text{{c $d \{inner}{{E}} \Gamma$}}}}"
        for outer, inner in itertools.product(styles, repeat=2)
    ]
    results = compare(render, page, [{"answer": formula} for formula in formulas])
    assert sum(len(typeset) for *_, typeset in results) > 100


def test_plain_characters_and_any_that_are_not_listed(render, page):
    escapes = [f"\\{c}{{a}}" for c in "'\"^~=.,;:!|{}%&#_ "]
    plain = [*"!'()*+,-./:;<=>?@[]|\"~", *escapes, r"\text{甲，乙：}"]
    text = " ".join(f"\\(x {one}\\) \\(\\text{{x {one}}}\\)" for one in plain)
    others = [{"answer": one} for one in ("𝔸", "ℋ", "≲", r"\R", r"\frak g", r"\\\Bbb R")]
    (fonts, *_), *_ = compare(render, page, [{"text": text}, *others])
    assert fonts == {"KaTeX_Main 400 normal", "KaTeX_Math 400 italic"}


def test_a_page_without_formulas_has_no_katex(render):
    [report] = render([{"text": "Words."}], "--format=html")
    assert report.stat().st_size < 40_000


def test_a_formula_in_a_templates_own_html_has_every_font(render, tmp_path):
    (tmp_path / "a.md").write_text("<p class='math'>\\mathbb R</p>\n\n{{solution}}")
    [report] = render([{}], "--format=html", "--report-template", tmp_path / "a.md")
    assert len(fonts_in(report.read_text())) == 20


def test_real_formulas(render, page, test_data):
    lines = (test_data / "problems/math500-test.jsonl").read_text().splitlines()
    rows = map(json.loads, lines)
    solutions = [{"problem": row["problem"], "text": row["solution"]} for row in rows]
    results = compare(render, page, solutions)
    assert sum(len(typeset) for *_, typeset in results) > 500
    assert sum(len(fonts) for fonts, *_ in results) < 7 * len(results)
