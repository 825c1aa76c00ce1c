"""The program's tex, pdf, docx and ipynb, and its key. test/python/handouts has the converter."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image

from mathsolver_cas.topics.assumptions import DISPUTED

SECRET = "CANARY-7f3a"


@pytest.fixture
def attacks(tmp_path):
    """One solution whose every text tries to read a canary, or to run."""
    canary, picture = tmp_path / "canary.tex", tmp_path / "canary.png"
    canary.write_text(SECRET)
    Image.new("RGB", (9, 9)).save(picture)
    tex = rf"\input{{{canary}}}"
    lines = [
        f"---\nheader-includes: '{tex}'\n---",
        tex,
        f"${tex}$ and $\\text{{{tex}}}$ and $^^5cinput{{{canary}}}$",
        rf"$$\csname input\endcsname{{{canary}}}$$",
        rf"$\immediate\write18{{touch {tmp_path}/ran}}$ ^^5cinput{{{canary}}}",
        f'#read("{canary}") #include "{canary}" $#image("{picture}")$ "; #read("{canary}"); "',
        f"![x]({picture}) <img src='{picture}'> $\\text{{<img src='{picture}'>}}$",
        f"`{tex}`{{=latex}}\n\n```{{=latex}}\n{tex}\n```",
        f"```{{=openxml}}\n<w:altChunk r:id='{canary}'/>\n```",
        f"````text\n\\end{{verbatim}}\n\\end{{Verbatim}}\n{tex}\n```\n<script>1</script>\n````",
        "::: {.cell .code}\n```python\nopen('ran', 'w')\n```\n:::",
        '<div class="run" data-language="python" data-exit-code="0"><pre>1</pre><pre></pre></div>',
        f"[link](http://localhost/{tex}) | `a|<b>`",
        "\n".join(f"{'  ' * depth}- deep" for depth in range(20)),
    ]
    text = "\n\n".join(lines)
    return dict.fromkeys(["problem", "text", "transcription"], text) | {
        "answer": tex,
        "model": tex,
        "check": {"verdict": "refuted", "detail": text},
        "runs": [{"language": text, "code": text, "output": text, "exit_code": 0}],
        "files": [{"name": text, "path": str(picture)}, {"name": "b", "path": "../canary.png"}],
    }


@pytest.fixture
def everything(attacks, hostile_solutions):
    """With the attacks on pages too."""
    texts = "\n\n".join(solution["text"] for solution in hostile_solutions)
    return [attacks, {"text": texts[:60_000], "problem": "Why?"}]


def text_of(pdf):
    return subprocess.check_output(["pdftotext", "-layout", pdf, "-"]).decode()


def test_a_pdf_shows_attacks_as_text(render, everything):
    first, _ = render(everything, "--format", "pdf")
    shown = text_of(first)
    assert SECRET not in shown and b"/Subtype/Image" not in first.read_bytes().replace(b" ", b"")
    assert all(part in shown for part in ('#read("', r"\input{", r"\end{verbatim}", "deep"))


def test_latex_holds_no_command_of_theirs(render, everything):
    for file in render(everything, "--format", "tex"):
        tex = file.read_text()
        assert not re.search(r"\\(input|include|write|csname|immediate|includegraphics)\b", tex)
        assert tex.count(r"\begin{Verbatim}") == tex.count(r"\end{Verbatim}")
        assert "^^" not in re.sub(r"(?s)\\begin\{Verbatim\}.*?\\end\{Verbatim\}", "", tex)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xelatex"), reason="TeX is missing")
def test_latex_with_attacks_compiles_and_reads_nothing(render, everything, tmp_path):
    for file in render(everything, "--format", "tex"):
        command = ["xelatex", "-no-shell-escape", "-recorder", "-interaction=batchmode", file.name]
        subprocess.run(command, cwd=tmp_path / file.parent, check=True, timeout=300)
        assert "canary" not in file.with_suffix(".fls").read_text()
        assert "runsystem" not in file.with_suffix(".log").read_text(errors="replace")


def test_a_word_file_holds_nothing_from_outside(render, everything):
    for file in render(everything, "--format", "docx"):
        parts = zipfile.ZipFile(file)
        body = parts.read("word/document.xml").decode()
        assert SECRET not in body and "<w:altChunk" not in body and "<w:instrText" not in body
        assert not [name for name in parts.namelist() if "media" in name]
        relations = parts.read("word/_rels/document.xml.rels").decode()
        outside = re.findall(r"<Relationship [^>]*External[^>]*>", relations)
        assert all(re.search(r'/hyperlink".*Target="https?://', one) for one in outside)


def test_a_notebook_gets_no_cell_and_no_html_from_text(render, everything, cmark_gfm):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attrs):
            assert tag not in ("img", "script", "div", "iframe", "style", "svg", "object", "b")
            for name, value in attrs:
                assert name in ("href", "class", "align", "start")
                assert name != "href" or value.startswith(("http://", "https://", "mailto:"))

    for file in render(everything, "--format", "ipynb"):
        for cell in json.loads(file.read_text())["cells"]:
            assert cell["cell_type"] == "markdown" and not cell.get("attachments")
            Tags().feed(cmark_gfm("".join(cell["source"])))


@pytest.mark.parametrize(
    ("fields", "mark"),
    [
        ({"check": {"verdict": "verified"}}, None),
        ({"check": {"verdict": "unchecked"}}, "Not verified."),
        ({"check": {"verdict": "reproduced", "basis": "rerun"}}, "Not verified: reproduced."),
        ({"check": {"verdict": "refuted"}}, "The check refuted this answer."),
        ({"check": {"verdict": "unchecked", "disputed": True}}, "This answer is disputed."),
        ({"check": {"verdict": "verified"}, "status": "incomplete"}, "This solution is unfinished"),
        ({"check": {"verdict": "verified"}, "transcription": "6*7"}, "The test used the model's"),
        ({"answer": None}, "There is no short answer."),
        ({"answer": None, "status": "failed"}, "No solution is given"),
    ],
)
def test_the_key_marks_every_answer_that_is_not_verified(render, fields, mark):
    (key,) = render([{"answer": "42", "text": "The working."} | fields], "--answers-only")
    text = key.read_text()
    assert key.name == "0_answers.md" and "working" not in text
    assert f"**⚠** {mark}" in text if mark else "**⚠**" not in text


def test_the_key_names_each_convention_that_a_verified_answer_rests_on(render):
    notes = list(DISPUTED.values())
    details = [f"It holds. The question was read as: Find $x$. {note} More." for note in notes]
    solutions = [{"answer": "2", "check": {"verdict": "verified", "detail": d}} for d in details]
    for key, note in zip(render(solutions, "--answers-only"), notes, strict=True):
        mark = key.read_text().partition("**⚠**")[2]
        assert note.split()[-1][-3:] in mark and note.split()[1] in mark and "More" not in mark


@pytest.mark.parametrize("kind", ["md", "html", "tex", "pdf", "docx", "ipynb"])
def test_each_version_has_its_own_name_and_content(render, kind):
    code = [{"language": "python", "code": "print('script')", "output": "", "exit_code": 0}]
    solution = {"answer": "4711", "text": "Reasoning.", "runs": code}
    shown = {}
    for flags in ([], ["--no-code"], ["--answers-only"]):
        (file,) = render([solution], "--format", kind, *flags)
        if kind == "docx":
            text = zipfile.ZipFile(file).read("word/document.xml").decode()
        else:
            text = text_of(file) if kind == "pdf" else file.read_text().split("</main>")[0]
        shown[file.stem] = [word in text for word in ("4711", "Reasoning", "print(")]
    assert shown == {
        "0": [True, True, True],
        "0_no-code": [True, True, False],
        "0_answers": [True, False, False],
    }


def test_a_missing_tool_is_named_with_its_command(tmp_path):
    program = os.environ.get(
        "MATHSOLVER_TEST_PROGRAM", Path(__file__).parents[2] / "build/mathsolver"
    )
    subprocess.run(["python3", "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    python = tmp_path / "bare/bin/python"
    command = [Path(program).resolve(), "1 + 1", "--format", "pdf", "--python", python]
    done = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True)
    assert done.returncode == 2
    assert f"Run: {python} -m pip install --upgrade pillow typst" in " ".join(done.stderr.split())
