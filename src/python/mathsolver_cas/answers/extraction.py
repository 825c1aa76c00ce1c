"""Finds the final answer in a worked solution."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..lazy_patterns import compiled
from ..part_labels import ANY, ORDERS
from .boxes import Box, boxes_in
from .delimiters import formulas_in, without_delimiters
from .surroundings import (
    caption_of,
    implied_remarks,
    is_doubted,
    leads_up_plainly,
    rest_of_sentence,
    subject_of,
)

# The final answer is at the end, and no pattern here should have to walk a megabyte.
_TAIL = 100_000
_NEARBY = 300
_PART = compiled(
    rf"(?:^|(?<=[\s*#;:,.{{]))(?:\((?P<a>[a-h]|i{{1,3}}|iv|vi?)\)|"
    r"[Pp]art\s+\(?(?P<b>[a-h1-9])\b\)?)"
    rf"|^[ \t*#]*(?P<c>[a-z])[).](?=[\s*])|（(?P<d>{ANY})）|^[ \t*#]*\((?P<e>{ANY})\)",
    re.MULTILINE,
)
PART_ORDERS = ORDERS
_MATHS_MARKS = r"[\s$*]|\\[()\[\],; ]|\\q?quad|\\text\s*\{|\}"
_JOINER = compiled(r"(?:[,;]|,?(?:and|or)|或|和|，|、)(?:[a-zA-Z](?:_\{?\d)?=)?")
_HASHES = compiled(r"^[ \t]*####[ \t]*(\S.*)$|####[ \t]*([-$\d].*)$", re.MULTILINE)
_ANNOUNCEMENT = compiled(
    r"\banswers?\b[ *]*(?:(?:is|are|would be|will be|should be)\b[ *]*:?|[:：=])"
    r"|^[ \t]*(?-i:A):|答案?\s*(?:[是为][:：]?|[:：])|^[#* ]*(?:final )?answer[* ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_CLAUSE_END = compiled(
    r"[.。!](?:\s+(?![a-z]\b)|$)(?<!\d!)|,?(?<!\s)\s+(?:because|since|which|as)\b|。"
)
RETRACTION = compiled(
    r"\b(?:no,? wait|wait,? (?:no|that)|scratch that|(?:that|this)(?:['’]s| is) (?:wrong|incorrect|"
    r"not right)|I was wrong|correction:|actually,? (?:it|the answer)|or (?:maybe|perhaps)|"
    r"(?:could|might) also be)|[.!]\s+(?:Or|Also|And)\b[\s,$]*(?:[a-z] ?= ?)?-?\d|不对|错了|"
    r"\b(?:but|however)\b[^.\n]{0,80}\b(?:extraneous|reject|discard)|"
    r"\b(?:an|the )other (?:solution |root |one )?is[\s$]*(?:[a-z] ?= ?)?[-\d\\]"
    r"(?![^\n]{0,80}(?:extraneous|reject|discard|not |n't))",
    re.IGNORECASE,
)
_SUPERSEDES = compiled(
    r"\b(?:no|wait|wrong|incorrect|mistake|error|oops|sorry|actually|rather|correct\w*|dropped|"
    r"instead|final answer|redo|recheck)\b|不对|错|更正|最终答案|综上",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Marked:
    """The answer that a text itself marks as final."""

    text: str
    in_full: str
    """With what its sentence goes on to say of it, such as `%`, `+ C` or "a maximum"."""
    implied: str = ""
    """A remark that the text seems to make on it, as in "the maximum is at ..."."""
    subject: str = ""
    """What it is said to equal: the `x =` of `x = \\boxed{4}`."""
    caption: str = ""
    """The words that lead up to it, which may call it something: "the area is"."""
    is_altered: bool = False
    """Whether the text says something else than `text`, as `-\\boxed{4}` does."""
    is_doubtful: bool = False
    """Whether the text doubts it or takes it back, or leads up to it in a way that is not known."""
    rivals: tuple[str, ...] = ()
    """Earlier boxes that say something else and were never withdrawn."""
    last_word: str = ""
    """What is announced as the answer after the box."""
    parts: tuple[tuple[str, "Marked"], ...] = ()
    """By their labels, if each has a box of its own."""


def _refers_back(text: str, at: int) -> bool:
    """ "By (a), ..." inside part (b) does not reopen part (a)."""
    return re.search(r"[a-zA-Z]{2},? $", text[max(at - 4, 0) : at]) is not None


def _boxes_and_labels(text: str, boxes: list[Box]) -> list[tuple[int, str | Box]]:
    events: list[tuple[int, str | Box]] = [(box.start, box) for box in boxes]
    for match in list(_PART.finditer(text))[:1000]:
        if not any(box.start <= match.start() < box.end for box in boxes):
            events.append((match.start(), match[match.lastgroup or 0]))
    return sorted(events, key=lambda each: each[0])


def _boxes_by_part(
    text: str, events: list[tuple[int, str | Box]], order: list[str]
) -> dict[str, list[Box]]:
    parts: dict[str, list[Box]] = {}
    current = None
    for at, event in events:
        if isinstance(event, Box):
            if current is not None:
                parts[current].append(event)
        elif event in order[: len(parts) + 1] and not (event in parts and _refers_back(text, at)):
            current = event
            parts.setdefault(event, [])
    return {label: found for label, found in parts.items() if found}


def _parts(text: str, boxes: list[Box]) -> dict[str, list[Box]]:
    """Nothing if the labels only mark cases on the way to one final answer."""
    last = boxes[-1]
    if len(boxes) < 2 or len(_PART.findall(last.content)) > 1:
        return {}
    events = _boxes_and_labels(text, boxes)
    for order in PART_ORDERS:
        parts = _boxes_by_part(text, events, order)
        if len(parts) < 2:
            continue
        earlier = next(found for found in parts.values() if last in found)[:-1]
        is_new = earlier and last.content != earlier[-1].content
        is_final = is_new and "final answer" in text[earlier[-1].end : last.start].lower()
        return {} if is_final else parts
    return {}


def _last_run(text: str, boxes: list[Box]) -> list[Box]:
    """The last box, with those joined to it by no more than a comma, `and` or `or`."""
    run = [boxes[-1]]
    for box in reversed(boxes[:-1]):
        between = text[box.end : run[0].start]
        if not _JOINER.fullmatch(re.sub(_MATHS_MARKS, "", between).rstrip("-")):
            break
        run.insert(0, box)
    return run


def _joiner(between: str) -> str:
    word = re.search(r"\bor\b|\band\b|或", between)
    return f" {word[0]} " if word else ", "


def _joined(text: str, run: list[Box], with_words: bool = False) -> str:
    """Boxes keep their names only if the names differ: `x = 2, y = 3`, but `2, 3`."""
    before = (text[max(box.start - 8, 0) : box.start] for box in run)
    found = (re.search(r"(?<![\w\\])([a-zA-Z])\s*=\s*$", each) for each in before)
    names = [name[1] if name else None for name in found]
    contents = (
        f"{name} = {box.content}" if name and len(set(names)) > 1 else box.content
        for name, box in zip(names, run, strict=True)
    )
    if not with_words:
        return ", ".join(dict.fromkeys(contents))
    joiners = ["", *(_joiner(text[a.end : b.start]) for a, b in pairwise(run))]
    return "".join(joiner + content for joiner, content in zip(joiners, contents, strict=True))


def _rivals(text: str, earlier: list[Box], run: list[Box]) -> tuple[str, ...]:
    rivals = []
    while earlier and not _SUPERSEDES.search(text, earlier[-1].end, run[0].start):
        run = _last_run(text, earlier)
        earlier = earlier[: -len(run)]
        rivals.append(_joined(text, run))
    return tuple(rivals)


def _final(text: str, boxes: list[Box], end: int, bare: bool) -> Marked:
    """The answer among the boxes of a reply, or of a part of it that goes up to `end`."""
    run = _last_run(text, boxes)
    earlier, content = boxes[: -len(run)], _joined(text, run)
    is_altered = any(box.is_altered for box in run)
    if bare:
        return Marked(content, content, is_altered=is_altered)
    start = max(run[0].start - _NEARBY, earlier[-1].end if earlier else 0)
    before, after = text[start : run[0].start], text[run[-1].end : end]
    announced = _announced(after)
    rivals = _rivals(text, earlier, run)
    is_repeated = len(run) > 1 and content == run[0].content
    worded = content if is_repeated else _joined(text, run, with_words=True)
    return Marked(
        content,
        f"{worded} {rest_of_sentence(after[:_NEARBY])}".strip(),
        implied=implied_remarks(content, before, after[:_NEARBY]),
        subject="" if "=" in content else subject_of(before),
        caption=caption_of(before),
        is_altered=is_altered,
        is_doubtful=not leads_up_plainly(before) or RETRACTION.search(after) is not None,
        rivals=tuple(dict.fromkeys(each for each in rivals if each != content)),
        last_word=announced.text if announced and announced.text != content else "",
    )


def _boxed(text: str, boxes: list[Box], bare: bool) -> Marked:
    parts = {}
    for label, found in _parts(text, boxes).items():
        end = next((box.start for box in boxes if box.start > found[-1].start), len(text))
        heading = _PART.search(text, found[-1].end, end) if end < len(text) else None
        parts[label] = _final(text, found, heading.start() if heading else end, bare)
    if not parts:
        return _final(text, boxes, len(text), bare)
    return Marked(
        "; ".join(f"({label}) {part.text}" for label, part in parts.items()),
        "; ".join(f"({label}) {part.in_full}" for label, part in parts.items()),
        is_altered=any(part.is_altered for part in parts.values()),
        is_doubtful=any(part.is_doubtful for part in parts.values()),
        parts=tuple(parts.items()),
    )


def _announced(text: str, bare: bool = False) -> Marked | None:
    """What follows the last "the answer is", up to the end of its clause."""
    for match in reversed(list(_ANNOUNCEMENT.finditer(text))):
        rest = text[match.end() :].lstrip(" \t\n*:")
        first = next(formulas_in(rest), None) if rest.startswith(("$", "\\")) else None
        end = first.end if first and first.start == 0 else 0
        line = rest[: max(end, (rest + "\n").index("\n"))]
        clause = _CLAUSE_END.split(without_delimiters(line), maxsplit=1)[0]
        clause = re.sub(r"(?<![\w)])\*\*|\*\*(?![\w(-])", "", clause).strip(" *")
        if clause and bare:
            return Marked(clause, clause)
        if clause:
            said = (without_delimiters(line).partition(clause)[2] + rest[len(line) :])[:_NEARBY]
            may_be_bullet = re.match(r"[ \t*:]*\n\s*- ", text[match.end() :]) is not None
            before = text[max(match.start() - _NEARBY, 0) : match.start()]
            return Marked(
                clause,
                f"{clause} {rest_of_sentence(said)}".strip(),
                implied=implied_remarks(clause, before, said),
                is_doubtful=may_be_bullet or is_doubted(before) or bool(RETRACTION.search(rest)),
            )
    return None


def marked_answer(text: str, bare: bool = False) -> Marked | None:
    """The answer in a box, after ####, or announced.

    With `bare`, only its `text` and `is_altered` are found, which takes a fraction of the time.
    """
    text = text[-_TAIL:]
    boxes = boxes_in(text)
    all_hashes = _HASHES.finditer(text) if "####" in text else ()
    hashes = [match for match in all_hashes if not text[match.end() :].strip()]
    if hashes and (not boxes or boxes[-1].end <= hashes[-1].start()):
        marked = (hashes[-1][1] or hashes[-1][2]).strip()
        if not _ANNOUNCEMENT.search(marked) and (not boxes or re.match(r"[-$\d]", marked)):
            return Marked(marked, marked)
    if boxes:
        return _boxed(text, boxes, bare)
    if numbered := re.findall(r"^####[ \t]*(-?\$?[\d,./]+)[ \t]*$", text, re.MULTILINE):
        is_retracted = RETRACTION.search(text, text.rindex("####")) is not None
        return Marked(numbered[-1], numbered[-1], is_doubtful=is_retracted)
    return _announced(text, bare)
