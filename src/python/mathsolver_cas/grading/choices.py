"""Multiple choice: the options of a problem, and which of them a reply picks."""

import re
from dataclasses import dataclass
from string import ascii_uppercase

from ..answers.boxes import boxes_in
from ..answers.extraction import RETRACTION
from ..lazy_patterns import compiled

_FONT = compiled(r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm)|mbox|boxed)\s*\{([^{}]*)\}")
_LAYOUT = compiled(r"(?<!\\)\$|\\[()\[\]]|\*\*|\\q?quad|\\[,;: ]|[~`]")
_OPTION_LINE = compiled(r"^[ \t*-]*\(?([A-Ja-j]) ?[).:．、][ \t]*", re.MULTILINE)
_OPTION_IN_LINE = compiled(r"(?<!\w)(?:\(([A-J])\)|([A-J])[).．、])\s*")
_SECOND_LABEL = compiled(r"[Bb](?![a-zA-Z0-9])")
_ANNOUNCEMENT = compiled(
    r"\b(?:answers?|(?:correct|right|best) (?:option|choice|letter|one)s?)\b"
    r"(?: to [a-z ]{1,30}?)?\s*(?:(?:is|are|would be|must be|should be)\b\s*:?|[:=])|"
    r"\bI(?: would| will|'d|'ll)? (?:choose|pick|select|go with)\b|^#* *(?:final )?answer *$|"
    r"(?:答案|正确的?选项)\s*(?:[是为选]:?|:|】)|(?<![不能])选择?(?!项):?",
    re.IGNORECASE | re.MULTILINE,
)
_LEAD_IN = compiled(
    r"(?:\s|:|(?:I (?:believe|think|would say)|that|it(?: is|'s| must be)|the|clearly|therefore|"
    r"thus|both|options?|choices?|letters?)\b|选项)*",
    re.IGNORECASE,
)
_ONE = r"(?:\([A-J]\)|\[[A-J]\]|[A-J]\)?)"
_LETTERS = compiled(rf"{_ONE}(?:(?:[\s,;、&和]|and\b)*{_ONE}){{0,9}}")
_LABELLED = compiled(
    r"(?:\(([A-J])\)[.:,]?|([A-J])(?:[):．]|\.(?!\d)|,| [-–—] | (?=\()|"
    r" (?=because|since|as\b|is\b)))"
    r"\s*(.*)"
)
_LABEL_LAST = compiled(
    r"(.+?),?\s+(?:\((?:[Oo]ption |[Cc]hoice )?([A-J])\)|"
    r"(?:which (?:is|matches|corresponds to) |i\.e\.,? |so )?(?:[Oo]ption|[Cc]hoice) \(?([A-J])\)?)"
)
_MENTION = compiled(
    r"(?:[Oo]ption|[Cc]hoice|选项) ?\(?([A-J])(?![a-zA-Z])|(?<!\w)\(([A-J])\)|"
    r"\b([A-J])(?= is (?:the )?(?:correct|right|answer))|\b(?:is|be) ([A-J])[.\s]*$"
)
_ANOTHER = compiled(r"(?<!\w)\([A-J]\)|(?:\b(?:or|maybe|perhaps)|[或/]) ?(?:option )?\(?[A-J]\b")
_DENIAL = compiled(
    r"\b(?:not|wrong|incorrect|false|neither|either|or|except|eliminat\w+|rul\w+ out|maybe|"
    r"perhaps|if|whether|check|consider|try)\b|n't|[?不错]",
    re.IGNORECASE,
)
_AFFIRMATION = compiled(
    r"\b(?:correct|right|answer|match\w*|correspond\w*|closest|choose|(?:is|be|so|thus|hence|"
    r"therefore),? (?:option |choice )?\(?(?-i:[A-J]))\b|正确|符合|对应|[即为是]选项",
    re.IGNORECASE,
)
_HEDGE = compiled(r"\b[A-J] (?:is|could|might|may)(?: be)? (?:also|correct|right)|\d or \d")
_SENTENCE_END = compiled(r"(?<!\b[A-J])(?<!i\.e)[.!](?:\s|$)|[。\n]")


@dataclass(frozen=True)
class Pick:
    letters: frozenset[str]
    value: str = ""
    """What is given with the letter, and so must not be another option."""

    @property
    def text(self) -> str:
        return ", ".join(sorted(self.letters))


def _plain(text: str) -> str:
    for _ in range(2):
        text = _FONT.sub(r" \1 ", text)
    text = _LAYOUT.sub(" ", text.translate(str.maketrans("（）：，", "():,")))
    return re.sub(r"[ \t]+", " ", re.sub(r"\( *([A-Ja-j]) *\)", r"(\1)", text)).strip()


def options_in(problem: str) -> dict[str, str]:
    """The last run of labels from A, a line each or within a line."""
    if not _SECOND_LABEL.search(problem[-20_000:]):
        return {}
    text = _plain(problem[-20_000:])
    for pattern in (_OPTION_LINE, _OPTION_IN_LINE):
        run: list[re.Match[str]] = []
        for label in pattern.finditer(text):
            letter = label[label.lastindex or 0].upper()
            if letter == "A":
                run = [label]
            elif run and letter == ascii_uppercase[len(run)]:
                run.append(label)
        if len(run) > 1:
            ends = [*(label.start() for label in run[1:]), len(text)]
            return {
                letter: text[label.end() : end].strip().partition("\n")[0].strip(" ,;")
                for letter, label, end in zip(ascii_uppercase, run, ends, strict=False)
            }
    return {}


def letters_of(text: str, options: dict[str, str]) -> frozenset[str]:
    """Those of a text that is nothing but labels: `C`, `(B), (D)` or `BD`."""
    text = _plain(text).rstrip(". ") if len(text) < 200 else ""
    if re.fullmatch(r"\([a-j]\)", text) or (options and re.fullmatch(r"[a-j]\)?", text)):
        text = text.upper()
    letters = re.findall("[A-J]", text) if _LETTERS.fullmatch(text) else []
    is_word = text.isalpha() and letters != sorted(set(letters)) and not options
    is_offered = not options or set(letters) <= options.keys()
    return frozenset(letters if is_offered and not is_word else ())


def _pick(clause: str, options: dict[str, str]) -> Pick | None:
    lead_in = _LEAD_IN.match(clause)
    clause = _SENTENCE_END.split(clause[lead_in.end() if lead_in else 0 :], maxsplit=1)[0].strip()
    if letters := letters_of(clause, options):
        return Pick(letters)
    if found := _LABELLED.fullmatch(clause):
        letter, value = found[1] or found[2], found[3]
    elif found := _LABEL_LAST.fullmatch(clause):
        letter, value = found[2] or found[3], found[1]
    else:
        return None
    # Without options, `A (1 + x)` and `x^2 (C)` may be formulas.
    if not options and re.fullmatch(r"[A-J] \(.*\b[a-z]\b.*|[^ ]*\b[a-z]\b[^ ]* \([A-J]\)", clause):
        return None
    if value.rstrip(".") != options.get(letter, "").rstrip("."):
        if _HEDGE.search(value):
            return Pick(frozenset())
        reason = re.search(r"\b(?:because|since|as)\b", value)
        value = value[: reason.start()] if reason else value
        is_denied = re.match(r"is (?:not|wrong|incorrect)|(?:or|and)\b|not$|[A-J]\b[,.]", value)
        if is_denied or _ANOTHER.search(value) or _LETTERS.fullmatch(value):
            return None
    return Pick(frozenset(letter), re.sub(r"^\((.*)\)$", r"\1", value.strip()))


def _mentioned(text: str, options: dict[str, str]) -> Pick | None:
    """In a reply that announces nothing: a label that opens it, or the one in its last sentence."""
    lines = text.splitlines() or [""]
    if letters := letters_of(lines[-1], options):
        return Pick(letters)
    if len(_OPTION_LINE.findall(text)) > 1:
        return None  # It goes through the options, and the last of them is no choice.
    last = next((each for each in reversed(_SENTENCE_END.split(text)) if each.strip()), "")
    named = frozenset("".join(each) for each in _MENTION.findall(last))
    if len(named) == 1 and _AFFIRMATION.search(last) and not _DENIAL.search(last):
        pick = _pick(last, options)
        return pick if pick and pick.letters == named else Pick(named)
    for line in (lines[-1], lines[0]) if not RETRACTION.search(text) else ():
        pick = _pick(line, options)
        is_option = pick and pick.value.rstrip(".") in ("", options.get(pick.text, "").rstrip("."))
        if pick and (is_option or not re.search(r"[a-z]{2} [a-z]{2}|\bis\b", pick.value)):
            return pick if named <= pick.letters else None
    return None


def pick_in(reply: str, options: dict[str, str]) -> Pick | None:
    """None if the reply names no label. A pick with no letters is one that contradicts itself."""
    reply = reply[-20_000:]
    boxes = boxes_in(reply)
    boxed = None
    if boxes:
        if boxes[-1].is_altered:
            return None
        boxed = _pick(_plain(boxes[-1].content), options)
        if boxed and len(boxes) > 1:
            between = _plain(reply[boxes[-2].end : boxes[-1].start])
            if re.fullmatch(r"[,、和]?\s*(?:and|or|或)?", between):
                return None  # Boxes in a row are one answer, which is read as any list is.
    text = _plain(reply[boxes[-1].end :] if boxes else reply)
    announcements = list(_ANNOUNCEMENT.finditer(text))
    announced = _pick(text[announcements[-1].end() :], options) if announcements else None
    if announced and RETRACTION.search(text, announcements[-1].end()):
        return Pick(frozenset())
    if boxed:
        return Pick(frozenset()) if announced and announced.letters != boxed.letters else boxed
    if boxes:
        pick = announced or (_mentioned(text, options) if _MENTION.search(text) else None)
        return pick and Pick(pick.letters, pick.value or boxes[-1].content)
    if announcements:
        return announced
    return _pick(text, options) if letters_of(text, options) else _mentioned(text, options)
