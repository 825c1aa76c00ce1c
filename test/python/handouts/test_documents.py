import base64
import html
import io
import json
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from PIL import Image

from mathsolver_handouts import pdf
from mathsolver_handouts.document import Failure
from mathsolver_handouts.pandoc import find_pandoc


def figure(content, kind="png"):
    address = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return f'<figure><img src="{address}"><figcaption>The graph</figcaption></figure>'


def picture(kind="PNG"):
    content = io.BytesIO()
    Image.new("RGB", (300, 200), "teal").save(content, kind)
    return content.getvalue()


def run(code, exit_code=0, language="python"):
    return (
        f'<div class="run" data-language="{language}" data-exit-code="{exit_code}">'
        f"<pre>{html.escape(code)}</pre><pre></pre></div>"
    )


def text_of(content):
    return subprocess.check_output(["pdftotext", "-", "-"], input=content).decode()


PAGE = f"""<h1>Title</h1><p>Take <span class="math">x^2</span>, 求导数.</p>
<table><tr><th>n</th><th align="right">f</th></tr>
<tr><td>1<br>2</td><td><span class="math">|x|</span></td></tr></table>
<aside class="appendix"><h2>Code</h2><pre>print(1)</pre></aside>
<ol start="3"><li>third</li></ol>{figure(picture("GIF"), "gif")}"""


def test_a_pdf_has_its_text_figure_page_numbers_and_appendix(convert):
    files, warnings = convert(PAGE, "pdf")
    first, second, _ = text_of(files[""]).split("\f")
    assert warnings == []
    assert all(part in first for part in ("求导数", "3. third", "The graph"))
    assert second.split() == ["Code", "print(1)", "2"]
    assert b"/Image" in files[""]


def test_a_word_file_has_its_figure_and_page_numbers(convert, pandoc):
    content = convert(PAGE, "docx", pandoc)[0][""]
    archive = zipfile.ZipFile(io.BytesIO(content))
    for name in archive.namelist():
        if name.endswith((".xml", ".rels")):
            ElementTree.fromstring(archive.read(name))
    body = archive.read("word/document.xml").decode()
    assert (body.count("<m:oMath>"), body.count("<w:sectPr"), body.count("rIdFooter")) == (2, 1, 1)
    assert "The graph" in body and "data:" not in body
    assert sum(name.startswith("word/media/") for name in archive.namelist()) == 1


def test_latex_has_its_figure_beside_it(convert, pandoc):
    files = convert(PAGE, "tex", pandoc)[0]
    tex = files.pop("").decode()
    (name,) = files
    assert f"{{{name}}}" in tex and files[name].startswith(b"\x89PNG")
    assert tex.startswith("% !TEX program = xelatex") and r"\(x^{2}\)" in tex


def test_a_notebook_has_its_figure_and_its_table_of_formulas(convert, pandoc):
    cell = json.loads(convert(PAGE, "ipynb", pandoc)[0][""])["cells"]
    source = "".join(line for one in cell for line in one["source"])
    (name,) = (name for one in cell for name in one.get("attachments", {}))
    assert f"(attachment:{name})" in source
    assert r"$\vert x\vert$ |" in source


@pytest.mark.parametrize("kind", ["pdf", "docx", "tex", "ipynb"])
def test_the_same_report_gives_the_same_bytes(convert, kind):
    assert convert(PAGE, kind) == convert(PAGE, kind)


def test_a_notebook_of_several_problems_runs_from_top_to_bottom(convert, pandoc, tmp_path):
    import nbclient
    import nbformat

    first = [
        run("sum = 3\nraise ValueError('a slip')", 1),
        run("import os\nopen(os.environ['OUTPUT_DIR'] + '/a', 'w').close()\nprint(sum)"),
        run("while True: pass", ""),
        run("!touch shell", 1),
        run("touch shell", 0, "bash"),
    ]
    second = [run("open('/mnt/data/b', 'w').close()\nprint(sum([1, 1]))")]
    second.append(run('from matplotlib.figure import Figure\nf = Figure()\nf.savefig("g.png")\n'))
    page = "".join(f"<article><h2>P</h2>{''.join(runs)}</article>" for runs in (first, second))
    notebook = nbformat.reads(convert(page, "ipynb", pandoc)[0][""].decode(), 4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any("touch" in cell.source or "while" in cell.source for cell in cells)
    if "pypandoc" in pandoc:  # Once is enough for the kernel.
        nbclient.execute(notebook, cwd=str(tmp_path), timeout=120)
        printed = [out.text for cell in cells for out in cell.outputs if "text" in out]
        assert printed == ["3\n", "2\n"]
        assert "image/png" in cells[-1].outputs[-1].data
        assert (tmp_path / "a").exists() and (tmp_path / "b").exists()


def test_only_a_sound_figure_within_the_report_is_taken(convert, tmp_path):
    canary = tmp_path / "canary.png"
    canary.write_bytes(picture())
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
    page = [
        f'<img src="{canary}" alt="by path">',
        figure(b"\x89PNG and no more"),
        figure(svg.format(f'<image href="{canary}" width="9" height="9"/>').encode(), "svg+xml"),
        figure(svg.format('<circle r="4"/>').encode(), "svg+xml"),
    ]
    files, warnings = convert("".join(page), "tex")
    assert len(files) == 2
    reasons = ["not part of the report", "damaged", "refers to other files"]
    assert all(reason in warning for reason, warning in zip(reasons, warnings, strict=True))


def test_a_formula_in_struck_text_is_struck(convert):
    page = '<p><del>so <em><span class="math">x=3</span></em></del></p>'
    assert rb"\cancel{x=3}" in convert(page, "tex")[0][""]


def test_a_table_within_an_unknown_element_stays_a_table(convert):
    page = "<center><table><tr><td>1</td><td>2</td></tr></table></center>"
    assert b"1 & 2" in convert(page, "tex")[0][""]


def test_a_formula_that_typst_rejects_costs_only_itself(convert, monkeypatch):
    monkeypatch.setattr(pdf, "as_typst", lambda row: "unknown" if len(row) == 3 else "y")
    page = "".join(f'<p><span class="math">{one}</span></p>' for one in ("a", "b+c", "d"))
    files, warnings = convert(page, "pdf")
    assert warnings == ["A formula is shown as its source, because Typst cannot set it: b+c"]
    assert text_of(files[""]).split() == ["𝑦", "b+c", "𝑦", "1"]


def test_what_no_font_has_is_never_a_blank(convert, monkeypatch):
    fonts = pdf.typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(pdf.typst, "Fonts", lambda **_: fonts)
    files, (warning,) = convert("<p>a 𓀀 b</p>", "pdf")
    assert "a [U+13000] b" in text_of(files[""]) and "𓀀" in warning
    with pytest.raises(Failure, match="fonts-wqy-microhei"):
        convert("<p>求导数</p>", "pdf")


def test_a_pandoc_that_is_too_old_is_passed_over_unless_it_was_named(tmp_path, monkeypatch):
    old = tmp_path / "pandoc"
    old.write_text("#!/bin/sh\necho pandoc 2.9.2.1\n")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "pypandoc" in find_pandoc("", tmp_path).program
    with pytest.raises(Failure, match=r"2\.17 or later"):
        find_pandoc("pandoc", tmp_path)
