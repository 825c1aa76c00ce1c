"""--format html, in headless Chromium with no network."""

import re
import shutil
import subprocess

SURVEY = """() => {
  const prose = document.querySelector("main").cloneNode(true);
  prose.querySelectorAll(".math, code").forEach((part) => part.remove());
  const formulas = [...document.querySelectorAll(".section:not(.answer) .math")];
  return {
    prose: prose.textContent,
    formulas: formulas.map((one) => one.querySelector(".katex-html")?.textContent ?? null),
    errors: [...document.querySelectorAll(".math:not(:has(.katex)), .katex-error")].map((one) =>
      ({ source: one.innerText, why: one.title })),
  };
}"""

# What KaTeX makes of formulas as they were written, or null where it rejects them.
TYPESET = """(formulas) => formulas.map(([latex, displayMode]) => {
  const element = document.createElement("div");
  try {
    katex.render(latex, element, { displayMode, strict: "ignore" });
    return element.querySelector(".katex-html").textContent;
  } catch { return null; }
})"""

# A dollar is one unless it starts a price.
RAW_DELIMITER = re.compile(r"\\[][()]|\$(?![\d)])|\\begin|\\boxed")

# Enough for well-formed text, and independent of the program's own search.
WRITTEN_FORMULA = re.compile(
    r"\\\[(.+?)\\\]|\$\$(.+?)\$\$|(\\begin\{align\*?\}.+?\\end\{align\*?\})"
    r"|\\\((.+?)\\\)|(?<!\\)\$(?!\d+ [a-z]{3}|\d+[,.] [a-zA-Z]{2})((?:\\.|[^$\\])+)\$"
    r"|(\\boxed\{(?:[^{}]|\{[^{}]*\})*\})",
    re.S,
)


def survey(page, report):
    page.goto(report.as_uri())
    return page.evaluate(SURVEY)


def glyphs(text):
    """Without spaces, and without the sentence's stop, which moves into a displayed formula."""
    return re.sub(r"[\s\u200b]", "", text).rstrip(".,;")


def test_real_replies(render, page, real_replies):
    """An error is the model's if KaTeX rejects the formula as the model wrote it. Every other
    formula must show the same glyphs as it does there."""
    count = models_errors = 0
    for solution, report in zip(real_replies, render(real_replies, "--format=html"), strict=True):
        seen = survey(page, report)
        written = [
            (match[match.lastindex], match.lastindex <= 3)
            for text in (solution["problem"], solution["text"])
            for match in WRITTEN_FORMULA.finditer(re.sub(r"```.*?```", "", text, flags=re.S))
        ]
        *expected, answer = page.evaluate(TYPESET, [*written, (solution["answer"] or "", True)])
        # One reply is gibberish, and has a dollar that pairs with nothing.
        unpaired = ["$"] if solution["text"].count("$") == 1 and ' $"' in solution["text"] else []
        assert RAW_DELIMITER.findall(seen["prose"]) == unpaired, report
        assert len(seen["formulas"]) == len(expected), report
        for ours, theirs in zip(seen["formulas"], expected, strict=True):
            assert theirs is None or glyphs(ours or "") == glyphs(theirs), report
        assert len(seen["errors"]) <= [*expected, answer].count(None), report
        assert all(error["source"] and error["why"] for error in seen["errors"])
        count += len(expected)
        models_errors += len(seen["errors"])
    print(f"{len(real_replies)} replies, {count} formulas, {models_errors} errors of the model's")


def test_own_replies(render, page, own_replies):
    reports = render([{"text": text} for text, _ in own_replies], "--format=html")
    for (text, count), report in zip(own_replies, reports, strict=True):
        seen = survey(page, report)
        assert (len(seen["formulas"]), seen["errors"]) == (count, []), text
        assert not RAW_DELIMITER.search(seen["prose"]), text


def test_a_faulty_formula_shows_its_source(render, page):
    [report] = render([{"text": r"\(\frac{a}{b\) and \(\nonesuch <b>\), \(x\)"}], "--format=html")
    seen = survey(page, report)
    assert [error["source"] for error in seen["errors"]] == [r"\frac{a}{b", r"\nonesuch <b>"]
    assert seen["formulas"] == [None, None, "x"]


def test_hostile_text_stays_text(render, page, hostile_solutions):
    reports = render(hostile_solutions, "--format=html")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    for report in reports:
        page.goto(report.as_uri())
        assert page.evaluate("window.hacked") is None
        assert page.locator("main :is(script, img, iframe, link, meta, [onmouseover])").count() == 0
        assert page.locator("a:not([href^='https://'])").count() == 0
        assert page.locator("main > h2:last-of-type").inner_text() == "Details"
        assert page.evaluate("document.body.scrollHeight") < 10_000
    assert requests == [report.as_uri() for report in reports]
    # The text never came as far as the policy, which is the second line of defence.
    assert [text for text in complaints if "Security Policy" in text] == []


def test_the_policy_stops_script_and_fetching(render, page, tmp_path):
    layout = tmp_path / "layout.md"
    layout.write_text("<script>window.hacked = 1</script>\n\n![a](a.png)\n\n{{solution}}")
    [report] = render([{"text": "$x$"}], "--format=html", "--report-template", layout)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    assert survey(page, report)["formulas"] == ["x"]
    assert page.evaluate("window.hacked") is None
    for directive in ("script-src", "img-src"):
        assert any("Security Policy" in text and directive in text for text in complaints)


def test_a_page_stands_alone_and_its_svg_runs_no_script(render, page, tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / "files").mkdir()
    (tmp_path / "files/a.csv").write_text("1,2")
    (tmp_path / "images/a (1).svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="70" height="9" onload="top.hacked = 1">'
        "<script>top.hacked = 1</script></svg>"
    )
    files = [{"name": "a", "path": path} for path in ("../images/a (1).svg", "../files/a.csv")]
    [report] = render([{"text": "$x$", "files": files}], "--format=html")
    shutil.rmtree(tmp_path / "images")
    shutil.rmtree(tmp_path / "files")
    page.goto(report.as_uri())
    assert page.evaluate("[document.images[0].naturalWidth, window.hacked]") == [70, None]
    fonts = page.evaluate("document.fonts.ready.then((all) => [...all].map((one) => one.status))")
    assert "loaded" in fonts
    assert "error" not in fonts
    with page.expect_download() as download:
        page.click("a[download]")
    assert download.value.path().read_text() == "1,2"


def printed_pages(page, tmp_path):
    page.pdf(path=tmp_path / "a.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    return text.split("\f")[:-1]


def test_code_is_folded_and_is_printed_only_when_opened(render, page, tmp_path):
    run = {"language": "python", "code": "first " + "word " * 60 + "last", "exit_code": 0}
    wide = r"\left(" + "a + " * 50 + r"\text{edge}\right)"
    solution = {"text": rf"\[{wide}\]", "answer": f"(a) 1; (b) {wide}", "runs": [run]}
    [report] = render([solution], "--format=html")
    page.goto(report.as_uri())
    assert not page.locator("pre").is_visible()
    [printed] = printed_pages(page, tmp_path)
    assert printed.count("edge") == 2
    assert "first" not in printed
    assert "Code" not in printed
    page.click("summary")
    [printed] = printed_pages(page, tmp_path)
    assert "first" in printed
    assert "last" in printed


def test_no_page_ends_with_a_heading_or_with_a_sentence_without_its_formula(render, page, tmp_path):
    steps = (f"### Heading\n\n{'Word ' * (n * 7 % 60)}lead:\n\n$$x = {n}$$" for n in range(90))
    [report] = render([{"text": "\n\n".join(steps)}], "--format=html")
    page.goto(report.as_uri())
    pages = printed_pages(page, tmp_path)
    assert len(pages) > 5
    for text in pages:
        assert not re.search(r"(Heading|lead:)\s*\d*\s*$", text)
