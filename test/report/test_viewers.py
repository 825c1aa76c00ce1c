"""What viewers make of the Markdown. VS Code's parser is the real one. GitHub's is too, but its
search for formulas is not public, and is imitated here from the faults that its users report."""

import html
import re

# A formula lies within one run of text, after a space or a bracket and before no letter.
GITHUB_FORMULA = re.compile(
    r"(?<![^\s(])(?:\$\$([^$]+)\$\$|\$([^\s$][^$\n]*)(?<!\s)\$)(?!\w)", re.A
)
OUR_TAGS = re.compile(r"</?span>|<br>")


def formulas_on_github(page):
    page = re.sub(r"<(code|em)\b.*?</\1>", "<>", page, flags=re.S)
    return [
        (display or inline).strip()
        for run in re.split(r"<[^>]*>", page)
        for display, inline in GITHUB_FORMULA.findall(html.unescape(run))
    ]


def read_everywhere(reports, read_as_editors, cmark_gfm):
    texts = [report.read_text() for report in reports]
    readings = read_as_editors(texts)
    for text, reading in zip(texts, readings, strict=True):
        assert formulas_on_github(cmark_gfm(text)) == reading["vscode"], text
        assert reading["remark"] == reading["vscode"], text
    return readings


def test_the_imitation_of_github_has_its_faults(cmark_gfm):
    assert formulas_on_github(cmark_gfm(r"$\{a\}$")) == ["{a}"]
    assert formulas_on_github(cmark_gfm(r"$\mathbf{u}_{k+1} = A\mathbf{u}_{k}$, top-$k$")) == []


def test_every_viewer_finds_the_same_formulas(render, own_replies, read_as_editors, cmark_gfm):
    reports = render([{"text": text} for text, _ in own_replies])
    readings = read_everywhere(reports, read_as_editors, cmark_gfm)
    for (text, count), reading in zip(own_replies, readings, strict=True):
        assert (len(reading["vscode"]), reading["rejected"]) == (count, []), text


def test_real_replies(render, real_replies, read_as_editors, cmark_gfm):
    readings = read_everywhere(render(real_replies), read_as_editors, cmark_gfm)
    print(sum(len(reading["vscode"]) for reading in readings), "formulas")
    assert all(reading["vscode"] for reading in readings)
    assert [latex for reading in readings for latex in reading["rejected"]] == []


def test_hostile_text_stays_text(render, hostile_solutions, read_as_editors, cmark_gfm):
    texts = [report.read_text() for report in render(hostile_solutions)]
    for text, reading in zip(texts, read_as_editors(texts), strict=True):
        assert [tag for tag in reading["html"] if not OUR_TAGS.fullmatch(tag)] == [], text
        page = cmark_gfm(text)
        tags = set(re.findall(r"<([^\s>/]+)", page))
        assert tags <= {
            *("h1", "h2", "h3", "p", "br", "ul", "li", "blockquote", "pre", "code", "a", "span"),
            *("strong", "table", "thead", "tbody", "tr", "th", "td"),
        }, text
        for target in re.findall(r'<a href="([^"]*)"', page):
            assert target.startswith(("https://", "http://", "../files/")), text
        assert page.count("<h1>") == 1
        assert "<h2>Details</h2>" in page
