"""What the calls return. The fields are those of the program's JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeVar

from . import _display
from ._errors import Error

Verdict = Literal["verified", "reproduced", "refuted", "unchecked"]
Basis = Literal["proof", "numerical", "second-opinion", "rerun"]
Status = Literal["solved", "incomplete", "declined", "failed"]


def _plain(value: Any) -> Any:
    if isinstance(value, _Record):
        return value.to_dict()
    return [_plain(item) for item in value] if isinstance(value, list) else value


@dataclass(frozen=True)
class _Record:
    def to_dict(self) -> dict[str, Any]:
        """The fields as the program's JSON has them, ready for `json.dumps`."""
        names = (each.name for each in fields(self) if not each.name.startswith("_"))
        return {name: _plain(getattr(self, name)) for name in names}


@dataclass(frozen=True)
class Failure(_Record):
    kind: str
    message: str
    request_id: str | None = None


@dataclass(frozen=True)
class FalseLine(_Record):
    line: int
    """Counted from 1."""
    text: str
    why: str
    slip: str | None = None


@dataclass(frozen=True)
class Steps(_Record):
    tested: int = 0
    """The false lines are among these."""
    untested: int = 0
    false: list[FalseLine] = field(default_factory=list)
    superseded: list[FalseLine] = field(default_factory=list, repr=False)
    """The false lines before a model's correction."""

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        if not self.superseded:
            del found["superseded"]
        return found


@dataclass(frozen=True)
class Part(_Record):
    label: str
    verdict: Verdict
    detail: str
    basis: Basis | None = None


@dataclass(frozen=True)
class Run(_Record):
    language: str
    code: str
    output: str
    exit_code: int | None


@dataclass(frozen=True)
class Usage(_Record):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0


@dataclass(frozen=True)
class SecondOpinion(_Record):
    model: str
    restatement: str | None
    answer: str | None
    computed: bool
    runs: list[Run] = field(repr=False)
    usage: Usage = field(repr=False)
    cost_usd: float | None


@dataclass(frozen=True)
class File(_Record):
    name: str
    path: str | None = None
    """None for a figure of the formula engine, which is only in memory."""
    error: str | None = None
    _content: bytes | None = field(default=None, repr=False)

    @property
    def content(self) -> bytes:
        if self._content is not None:
            return self._content
        if self.path is None:
            raise Error(f"{self.name} was not saved: {self.error}", "output")
        with open(self.path, "rb") as file:
            return file.read()


@dataclass(frozen=True)
class Check(_Record):
    """True only if the answer passed, and no line of the working is false."""

    verdict: Verdict = "unchecked"
    detail: str = ""
    basis: Basis | None = None
    parts: list[Part] = field(default_factory=list, repr=False)
    steps: Steps | None = None
    disputed: bool = field(default=False, repr=False)
    second_opinion: SecondOpinion | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        has_false_line = self.steps is not None and bool(self.steps.false)
        return self.verdict in ("verified", "reproduced") and not has_false_line

    def __str__(self) -> str:
        return _display.as_text(_display.of_check(self.to_dict()))

    def _repr_markdown_(self) -> str:
        return _display.as_markdown(_display.of_check(self.to_dict()))


@dataclass(frozen=True)
class CheckResult(Check):
    """A `Check`, with what was checked."""

    problem: str | None = field(default=None, repr=False)
    answer: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Grade(_Record):
    """True only if the answer is correct."""

    expected: str | None = None
    given: str | None = None
    """The answer that was found."""
    correct: bool | None = None
    """None if it was not graded. Then see `error`."""
    error: Failure | None = None
    unreadable: bool = False
    """It counts as wrong, but is not known to be: see `note`."""
    note: str | None = None
    steps: Steps | None = None

    def __bool__(self) -> bool:
        return self.correct is True

    def __str__(self) -> str:
        return _display.as_text(_display.of_grade(self.to_dict()))

    def _repr_markdown_(self) -> str:
        return _display.as_markdown(_display.of_grade(self.to_dict()))


@dataclass(frozen=True, repr=False, kw_only=True)
class Solution(_Record):
    """True if the question was solved, and the answer not refuted."""

    format: int = 1
    id: str
    problem: str
    attachments: list[str] = field(default_factory=list)
    earlier_questions: list[str] = field(default_factory=list)
    transcription: str | None = None
    engine: Literal["formula", "model"] = "formula"
    model: str | None = None
    status: Status
    answer: str | None = None
    """In LaTeX."""
    answer_text: str | None = None
    interpretation: str | None = None
    text: str = ""
    """The working, in Markdown."""
    check: Check = Check(detail="There is no finished answer to test.")
    runs: list[Run] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    report: str | None = None
    record: str | None = None
    usage: Usage = Usage()
    cost_usd: float | None = 0.0
    seconds: float = 0.0
    first_token_seconds: float | None = None
    error: Failure | None = None
    expected: str | None = None
    correct: bool | None = None

    @property
    def verdict(self) -> Verdict:
        return self.check.verdict

    def __bool__(self) -> bool:
        return self.status == "solved" and self.verdict != "refuted"

    def __repr__(self) -> str:
        shown = ("problem", "status", *(("error",) if self.error else ("answer", "verdict")))
        return f"Solution({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    def __str__(self) -> str:
        return _display.as_text(_display.of_solution(self.to_dict()))

    def _repr_markdown_(self) -> str:
        lines = _display.of_solution(self.to_dict())
        return _display.as_markdown(lines, self.text, self.files)


_Kind = TypeVar("_Kind", bound=_Record)
_NESTED: dict[str, type[_Record]] = {
    "check": Check,
    "error": Failure,
    "false": FalseLine,
    "files": File,
    "parts": Part,
    "runs": Run,
    "second_opinion": SecondOpinion,
    "steps": Steps,
    "superseded": FalseLine,
    "usage": Usage,
}


def from_json(kind: type[_Kind], found: Mapping[str, Any]) -> _Kind:
    """A later program may have more fields. They are left out."""

    def read(name: str, value: Any) -> Any:
        if isinstance(value, list):
            return [read(name, item) for item in value]
        return from_json(_NESTED[name], value) if isinstance(value, dict) else value

    names = (each.name for each in fields(kind) if each.name in found)
    return kind(**{name: read(name, found[name]) for name in names})
