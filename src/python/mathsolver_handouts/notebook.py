"""A Jupyter notebook. Its code cells are the Python that ran, and never anything from the text."""

import ast
import base64
import json
import re
from itertools import groupby

from . import document as doc
from .formulas.as_tex import as_tex
from .pandoc import NO_ATTRIBUTES, Node, Pandoc, TreeWriter, node, words

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_CAUTION = (
    "The cells below are the code that ran for this solution. Here they run with your rights, "
    "in no sandbox, so read them first."
)
_FOLDERS = """import os
os.environ.setdefault("INPUT_DIR", ".")
os.environ.setdefault("OUTPUT_DIR", ".");"""
_SANDBOX_FOLDER = re.compile(r"""(?<=["'])(?:/mnt/data|/tmp/outputs|/tmp/inputs)(?=[/"'])""")
_ENDS_BY_SAVING = re.compile(r'^\w+\.savefig\("([\w-]+\.png)"[^\n]*\s*\Z', re.MULTILINE)
# Markdown or MathJax might act on these, whatever stands before them.
_ACTIVE = re.compile(r"([\\$<>&\[\]`|~{}]|^[-+=#:]|(?<=\d)[.)](?= |$))")


def write_notebook(document: doc.Document, pandoc: Pandoc) -> dict[str, bytes]:
    writer = _NotebookWriter(document.convert_formulas(lambda row: as_tex(row, "notebook")))
    cells: list[list[doc.Block]] = [[]]
    for block in _with_cells(document.blocks):
        begins = isinstance(block, doc.Run) or (isinstance(block, doc.Heading) and block.level < 3)
        if cells[-1] and (begins or isinstance(cells[-1][0], doc.Run)):
            cells.append([])
        cells[-1].append(block)

    made = json.loads(pandoc.write(list(map(writer.notebook_cell, cells)), "ipynb", "--wrap=none"))
    made |= {"metadata": _METADATA, "nbformat_minor": 5}
    for number, cell in enumerate(made["cells"], 1):
        cell["id"] = f"cell-{number}"  # Pandoc's are random.
        source = "".join(cell["source"]) if cell["cell_type"] == "markdown" else ""
        if names := [name for name in writer.figures if f"(attachment:{name})" in source]:
            cell["attachments"] = {name: {"image/png": writer.figures[name]} for name in names}
    return {"": json.dumps(made, indent=1, ensure_ascii=False).encode() + b"\n"}


def _with_cells(blocks: list[doc.Block]) -> list[doc.Block]:
    """Afterwards every Run is one that can be a cell."""
    made: list[doc.Block] = []
    problems_with_cells = 0
    for are_runs, group in groupby(blocks, lambda block: isinstance(block, doc.Run)):
        if not are_runs:
            made += group
            continue
        runs = [block for block in group if isinstance(block, doc.Run)]
        if usable := list(filter(_can_run, runs)):
            # One problem's names must not reach the next, which ran without them.
            opening = ["%reset -f"] if problems_with_cells else []
            opening += [_FOLDERS] if any("PUT_DIR" in run.code for run in usable) else []
            made += [] if problems_with_cells else [doc.Paragraph([doc.Text(_CAUTION)])]
            made += [doc.Run("python", "\n".join(opening), "", 0)] if opening else []
            problems_with_cells += 1
        for run in runs:
            if _can_run(run):
                code = _showing_figure(_SANDBOX_FOLDER.sub(".", run.code))
                made.append(doc.Run(run.language, code, run.output, run.exit_code))
                continue
            reason = "did not finish" if run.language == "python" else "is not Python"
            made.append(doc.Paragraph([doc.Text(f"This step {reason}, and so is no cell.")]))
            made += (doc.Listing(text.rstrip()) for text in (run.code, run.output) if text.strip())
    return made


def _showing_figure(code: str) -> str:
    """Jupyter shows pyplot's figures by itself, but not one that is only saved."""
    saved = _ENDS_BY_SAVING.search(code)
    if saved is None or "pyplot" in code:
        return code
    return f'{code.rstrip()}\n\nfrom IPython.display import Image\nImage("{saved[1]}")'


def _can_run(run: doc.Run) -> bool:
    """Code that raised an exception may have defined what later code needs."""
    if run.language != "python" or run.exit_code not in (0, 1):
        return False
    try:
        # What was a syntax error, such as `!rm x`, could be a command to Jupyter.
        ast.parse(run.code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _html(text: str) -> Node:
    return node("RawInline", ["html", text])


def _entities(text: str) -> str:
    return re.sub(r"[^\w ,.]|_", lambda found: f"&#{ord(found[0])};", text)


class _NotebookWriter(TreeWriter):
    def __init__(self, formulas: dict[str, str]) -> None:
        super().__init__(formulas)
        self.figures: dict[str, str] = {}

    def notebook_cell(self, blocks: list[doc.Block]) -> Node:
        if not blocks or not isinstance(run := blocks[0], doc.Run):
            return node("Div", [["", ["cell", "markdown"], []], self.blocks(blocks)])
        content = [node("CodeBlock", [["", ["python"], []], run.code.strip("\n")])]
        if run.output:
            printed = node("CodeBlock", [NO_ATTRIBUTES, run.output])
            content.append(node("Div", [["", ["output", "stream", "stdout"], []], [printed]]))
        stops = run.exit_code != 0 or re.search(r"\bsys\.exit\(|\bSystemExit\b", run.code)
        tags = [["tags", '["raises-exception"]']] if stops else []
        return node("Div", [["", ["cell", "code"], tags], content])

    def listing(self, text: str) -> Node:
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
        return node("RawBlock", ["markdown", f"{fence}text\n{text}\n{fence}\n"])

    def figure(self, figure: doc.Figure) -> list[Node]:
        self.figures[figure.name] = base64.b64encode(figure.png).decode()
        picture = node("RawInline", ["markdown", f"![Figure](attachment:{figure.name})"])
        return [node("Para", [picture]), node("Para", self.inlines(figure.caption))]

    def inline(self, inline: doc.Inline) -> list[Node]:
        match inline:
            case doc.Text(text):
                made = []
                for at, piece in enumerate(_ACTIVE.split(text)):
                    if at % 2 == 0:
                        made += words(piece)
                    else:  # MathJax finds no delimiter across elements.
                        shape = "<span>{}</span>" if piece in "\\$" else "{}"
                        made.append(_html(shape.format(f"&#{ord(piece)};")))
                return made
            case doc.Code(text):
                return [_html(f"<code>{_entities(text)}</code>")]
            case doc.LineBreak():
                return [_html("<br>")]
            case doc.Styled(style, content):
                # Beside Chinese punctuation, asterisks would stay asterisks.
                tag = {"Emph": "em", "Strikeout": "del", "Strong": "strong"}.get(style)
                tag = tag or style[:3].lower()
                return [_html(f"<{tag}>"), *self.inlines(content), _html(f"</{tag}>")]
            case doc.Link(url, content):
                return [_html(f'<a href="{url}">'), *self.inlines(content), _html("</a>")]
        return super().inline(inline)
