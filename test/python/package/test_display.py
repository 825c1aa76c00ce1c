import random
import re
from html.parser import HTMLParser

import mistune
import pytest
from markdown_it import MarkdownIt

from mathsolver import Check, CheckResult, Failure, FalseLine, File, Grade, Solution, Steps
from mathsolver._markdown import document, formula, prose

# One knows nothing of formulas, and the other finds them and bare addresses.
RENDERERS = [
    MarkdownIt("commonmark").enable("table").render,
    mistune.create_markdown(escape=False, plugins=["math", "table", "url"]),
]
OUR_TAGS = {"p", "strong", "em", "code", "pre", "span", "div", "br", "hr", "ul", "ol", "li"}
OUR_TAGS |= {"blockquote", "table", "thead", "tbody", "tr", "th", "td"}
OUR_TAGS |= {f"h{level}" for level in range(1, 7)}
MARKUP = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "$<img src=x>$",
    "`<b>`",
    "```\n</code></pre><b>\n```",
    "[a](javascript:alert(1))",
    "$[a](b)$",
    "![a](http://localhost/a.png)",
    "[a]: b\n\n[a]",
    "http://localhost/a",
    "$http://localhost/a$",
    r"$\href{javascript:alert(1)}{x}$",
    r"\(\href{a}{x}\)",
    r"\$\href{a}{x}\$",
    r"$\\href{a}{x}$",
    r"$&#92;href{a}{x}$",
    r"\begin{equation}\href{a}{x}\end{equation}",
    r"$$\def\boxed{1}$$",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.typeset = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data
        if self.lasttag != "code":
            self.typeset.append(data)

    def handle_endtag(self, tag):
        self.lasttag = ""


def results_with(text):
    steps = Steps(1, 0, [FalseLine(1, text, text, text)])
    check = Check("refuted", text, steps=steps)
    yield CheckResult("unchecked", text, steps=steps, problem=text, answer=text)
    yield Grade(text, text, False, note=text)
    yield Solution(
        id="1",
        problem=text,
        status="solved",
        answer=text,
        interpretation=text,
        text=text,
        check=check,
        files=[File(text, error=text)],
        error=Failure("internal", text),
    )


def assert_is_harmless(markdown):
    for render in RENDERERS:
        page = Page(render(markdown))
        assert page.tags <= OUR_TAGS, markdown
        assert not any(re.search(r"\\(href|def)", text) for text in page.typeset), markdown


@pytest.mark.parametrize("text", MARKUP)
def test_markup_in_any_field_stays_text(text):
    for result in results_with(text):
        assert_is_harmless(result._repr_markdown_())


def test_markup_stays_text_among_stray_delimiters():
    pieces = [*MARKUP, *"$`\\\n*|<>[]() ", "$$", "\n\n", "    ", "```", r"\(", r"\]", "x"]
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randint(2, 8)))
        assert_is_harmless(f"{prose(text)}\n\n{formula(text)}\n\n{document(text)}")


@pytest.mark.parametrize("text", ["2*3*4 < x_1_ & <b>", "From $5 to $6", "# [1](2) `a`", "求解"])
def test_a_question_is_shown_as_it_was_typed(text):
    for render in RENDERERS:
        assert Page(render(prose(text))).text.strip() == text


def test_a_working_keeps_its_formulas_and_its_structure():
    text = "### Working\n\n**1.** As \\(a<b\\),\n\n\\[\\frac{a}{b}\n= \\$5\\]"
    assert document(text) == "### Working\n\n**1.** As $a< b$,\n\n$$\\frac{a}{b} = \\$5$$"


def test_only_a_picture_is_embedded_and_its_name_stays_text():
    files = [File('"><b>.png', _content=b"\x89PNG"), File("a.png", _content=b"<svg>")]
    shown = Solution(id="1", problem="plot x", status="solved", files=files)._repr_markdown_()
    assert shown.count("data:image/png;base64,") == 1
    assert Page(RENDERERS[0](shown)).tags == {"p", "strong", "img", "code"}


def test_plain_text_has_no_control_codes():
    assert str(Grade("1", "\x1b[2J", False)) == "✗ wrong.\nExpected: 1\nGiven: \ufffd[2J"
