"""Finds what a text ends on, when it marks no answer. It is never a fragment of a formula."""

import re

from ..answers.delimiters import formulas_in
from ..lazy_patterns import compiled

# These belong to the number beside them.
_MATHS_WORD = (
    r"(?:(?:arc)?(?:sin|cos|tan|cot)h?|ln|log|exp|sqrt|pi|hundred|thousand|[mb]illion|trillion|"
    r"squared|cubed|factorial|negative|minus|plus|(?:square |cube )?root of|"
    r"(?:less|more|greater|fewer) than|at (?:least|most)|not|percent|[xyz]{2,3})(?![a-zA-Z])"
)
_PIECE = compiled(
    rf"(?P<maths>\\(?:begin|end)\{{\w+\*?\}}|\\[a-zA-Z]+|\\.|{_MATHS_WORD}|[万亿负]|百?分之|"
    r"(?<=[\d)] )(?:and|or|over|times|to)(?= (?:[a-z] ?= ?)?[-−(]?\d)|(?<=\d)[或和](?=[-−]?\d)|"
    r"(?<=\d)!(?= [a-z])|,(?= (?:[-−]?[\d./]+,? )+(?:and|or) [-−]?\d)|"
    r",(?= [-−]?[\d./]+, [-−]?\d)(?<=\d,)|(?<=, \d),(?= [-−]?\d)|(?<=, \d\d),(?= [-−]?\d)|"
    r"(?<![a-zA-Z])[a-zA-Z]{2,3}(?= ?[+*/^_×·] ?[\w(]| - \d))|"
    r"(?P<stop>(?:[a-zA-ZÀ-ÖØ-öø-ɏЀ-ۿ]{2,}|(?<![^ ])[aAI](?= [a-z]{2}| \d)|['’]s\b)(?:-(?=\w))?|"
    r"[\u3000-\uffff]|"
    r"[.!?;:](?=[\s*\"]|$)|\n(?:[ \t]*[-*] )?|(?<![\w)])\*\*|\*\*(?![\w(-])|<<|>>|[\"`“”—])|"
    r"(?P<comma>,(?=\s|$))|(?P<open>[(\[{])|(?P<close>[)\]}])"
)
_JOINER = compiled(r",?\s*(and|or|[或和+×-])\s*")
_NEARBY = 2000


def _runs(text: str) -> list[str]:
    """The stretches of mathematics between the words."""
    runs, start, depth = [], 0, 0
    for piece in _PIECE.finditer(text):
        depth += (piece.lastgroup == "open") - (piece.lastgroup == "close")
        is_in_braces = text.count("{", start, piece.start()) > text.count("}", start, piece.start())
        is_stop = piece.lastgroup == "stop" and not is_in_braces
        if is_stop or depth < 0 or (piece.lastgroup == "comma" and depth == 0):
            runs.append(text[start : piece.start()])
            start, depth = piece.end(), 0
    return [*runs, text[start:]]


def _result_of(run: str) -> str:
    if not re.search(r"\b(?:and|or)\b|[或和]", run):
        run = re.split(r"(?<![<>!])=|≈|\\approx", run)[-1]
    run = re.sub(r"^\s*[-–] |[-(/\s]+$", "", run).strip()
    run = re.sub(r"^(?:negative|minus|负)\s*|^–", "-", run)
    return run[1:] if run.startswith("(") and ")" not in run and "]" not in run else run


def last_mentioned(text: str) -> str | None:
    """The last formula or number, with any that "and" or "or" joins to it."""
    if len(text) > _NEARBY:
        text = text[-_NEARBY:].partition(" ")[2]
    formulas = list(formulas_in(text))
    rest = text[formulas[-1].end :] if formulas else text
    if runs := [run for run in _runs(rest) if re.search(r"\d", run)]:
        return _result_of(runs[-1]) or None
    if not formulas:
        return None
    found = formulas.pop()
    answer = found.text
    while formulas and (joiner := _JOINER.fullmatch(text, formulas[-1].end, found.start)):
        found = formulas.pop()
        answer = f"{found.text} {joiner[1]} {answer}"
    return f"-({answer})" if re.search(r"(?:^|\s)[-−]$", text[: found.start]) else answer
