"""How a result shows itself: as plain text, and as Markdown in a notebook."""

import base64
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Protocol

from . import _markdown
from ._errors import Error

Fields = Mapping[str, Any]

_MARKS = {"verified": "✓", "reproduced": "✓", "refuted": "✗", "unchecked": "?"}
_BASES = {"numerical": " (numerically)", "second-opinion": " (by a second opinion)"}
_PICTURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif"}
_LARGEST_PICTURE = 8 << 20
_FORMS: dict[str, Callable[[str], str]] = {
    "prose": _markdown.prose,
    "code": _markdown.code,
    "formula": _markdown.formula,
}


class Line(NamedTuple):
    label: str
    """Always our own words."""
    text: str
    form: Literal["prose", "code", "formula"] = "prose"
    plain: str | None = None
    """What stands for a formula where nothing is typeset."""


class Attachment(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def content(self) -> bytes: ...


def steps_text(steps: Fields) -> str:
    count = steps["tested"] + steps["untested"]
    if not count:
        return "No line makes a mathematical claim that could be read."
    text = f"{steps['tested']} of {count} line{'s' * (count != 1)} tested"
    if steps["false"]:
        text += f", {len(steps['false'])} false"
    if steps.get("superseded"):
        text += f", {len(steps['superseded'])} false before the model's correction"
    are_all_true = steps["tested"] and not steps["false"] and not steps.get("superseded")
    return text + (", none false." if are_all_true else ".")


def _of_steps(steps: Fields) -> Iterator[Line]:
    mark = "✗" if steps["false"] else "✓" if steps["tested"] else "?"
    yield Line(f"{mark} Steps:", steps_text(steps))
    for false in steps["false"]:
        slip = f" Likely slip: {false['slip']}." if false["slip"] else ""
        yield Line(f"Line {false['line']}:", f"“{false['text']}” is false: {false['why']}.{slip}")


def _verdict(check: Fields) -> str:
    if check["disputed"]:
        return "? disputed."
    proved = " (proved wrong)" if check["verdict"] == "refuted" else " (proved)"
    basis = proved if check["basis"] == "proof" else _BASES.get(check["basis"], "")
    return f"{_MARKS[check['verdict']]} {check['verdict']}{basis}."


def of_check(check: Fields) -> Iterator[Line]:
    if check.get("problem"):
        yield Line("Problem:", check["problem"])
    if check.get("answer"):  # As it was typed: typesetting could hide a part of it.
        yield Line("Answer:", check["answer"], "code")
    is_only_working = check["steps"] and check["detail"] == steps_text(check["steps"])
    if not is_only_working:
        yield Line(_verdict(check), check["detail"])
    if check["disputed"] and (other := (check["second_opinion"] or {}).get("answer")):
        yield Line("Second opinion:", other, "formula")
    steps = check["steps"]
    if steps and (steps["tested"] or steps["untested"] or "problem" in check):
        yield from _of_steps(steps)


def of_grade(grade: Fields) -> Iterator[Line]:
    note = grade["error"]["message"] if grade["error"] else grade["note"] or ""
    if grade["correct"] is not None:
        wrong = "? unreadable." if grade["unreadable"] else "✗ wrong."
        yield Line("✓ correct." if grade["correct"] else wrong, note)
    elif grade["error"]:
        yield Line("? not graded.", note)
    if grade["expected"] is not None:
        yield Line("Expected:", grade["expected"].rpartition("\n")[2], "code")
        yield Line("Given:", *((grade["given"], "code") if grade["given"] else ("no answer",)))
    if grade["steps"]:
        yield from _of_steps(grade["steps"])


def of_solution(solution: Fields) -> Iterator[Line]:
    yield Line("Problem:", solution["problem"])
    if reading := solution["interpretation"] or solution["transcription"]:
        yield Line("Read as:", reading)
    if solution["error"]:
        yield Line(f"? {solution['status']}.", solution["error"]["message"])
    if solution["answer"]:
        yield Line("Answer:", solution["answer"], "formula", solution["answer_text"])
    elif solution["answer_text"]:
        yield Line("Answer:", solution["answer_text"])
    if solution["answer"] or (solution["engine"] == "model" and solution["text"]):
        detail = solution["check"]["detail"]
        repeated = f" The question was read as: {reading}"
        yield from of_check({**solution["check"], "detail": detail.removesuffix(repeated)})


def as_text(lines: Iterable[Line]) -> str:
    text = "\n".join(f"{line.label} {line.plain or line.text}".rstrip() for line in lines)
    return _markdown.printable(text)


def _figure(file: Attachment) -> str:
    with suppress(Error, OSError):
        content = file.content
        for start, kind in _PICTURES.items():
            if content.startswith(start) and len(content) <= _LARGEST_PICTURE:
                source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
                return f'<img alt="{_markdown.escaped(file.name)}" width="640" src="{source}">'
    return f"**File:** {_markdown.code(file.name)}"


def as_markdown(lines: Iterable[Line], working: str = "", files: Iterable[Attachment] = ()) -> str:
    """The verdict comes before a model's own words, which might imitate one."""
    blocks = [f"**{line.label}** {_FORMS[line.form](line.text)}" for line in lines]
    blocks += map(_figure, files)
    if working:
        blocks += ["---", _markdown.document(working)]
    return "\n\n".join(blocks)
