"""Strips from an answer what does not change its meaning: boxes, fonts and lead-ins."""

import re

from ..lazy_patterns import compiled
from ..notation import normalise
from .delimiters import closing_brace, with_prices_escaped

WORDS = "\x01"
"""Stands before text that the writer set in `\\text{}`, which is therefore not a product."""

_WRAPPER = compiled(
    r"\\(?:(boxed|fbox|framebox|underline|mathbf|boldsymbol|(?:text)?color\s*\{\w+\})|(text(?:bf|it|rm|normal|sf|tt)?|mbox)"
    r"|(mathrm))\s*\{"
)
_SYSTEM = compiled(
    r"\\(?:begin|end)\s*\{(?:cases|aligned|align\*?|gathered)\}"
    r"|\\left\s*\\\{\s*\\begin\{array\}\{[lcr]+\}|\\end\{array\}\s*\\right\s*\."
)
_LEAD_IN = compiled(
    r"^(?:(?:so|thus|hence|therefore|\\(?:therefore|Rightarrow|implies))\b,?\s*|[∴⇒⟹]\s*|(?:所以|因此|故|综上),?\s*)?(?:"
    r"(?:the\s+)?(?:(?:final|general|particular|real|only|unique|exact|complex)\s+)*"
    r"(?:answers?|solutions?(?: set)?|roots?|result|value|eigenvalues?|limit|sum|integral|"
    r"(?:anti)?derivative|determinant|rank|inverse|vertex|equilibria|"
    r"(?:stationary|critical|turning|inflection) points?)"
    r"\s*(?:(?:is|are)(?: at)?\b:?|equals\b|:|=)|"
    r"(?:the (?:series|integral|sum|sequence) |it )?"
    r"(?:converges(?: to|,? with sum|,? and (?:its|the) (?:sum|value|limit) is|,? and equals)"
    r"(?![\s+-]*∞)|diverges to(?=[\s+-]*∞))|"
    r"(?:级数|积分)?收敛(?:于|,\s*(?:其?and\s*)?[为是])|"
    r"infinitely many solutions\s*[:,;](?=.*∈\s*ℝ)|option|choice|解得|原式\s*=|"
    r"(?:原?(?:方程组?|不等式)的)?(?:[通特]?解集?|答案?|极限|导数|特征值|顶点(?:坐标)?|驻点)\s*(?:[是为]:?|:)"
    r")?",
    re.IGNORECASE,
)
_GAP = "\x02"
# A wide space parts two statements as a comma does: `y = 1/x \qquad x > 0`.
_PARTING_GAP = compiled(
    rf"(?<=[\w}})\]|!∞])(?<!\bor)(?<!\band)(?<!\bfor)(?<!\bif)(?<!where)(?<!with)\s*{_GAP}[\s{_GAP}]*"
    r"(?=[a-zα-ω](?:_\{?\d\}?)?\s*=|(?![a-z]{2})[-\w|\\][^,;=<>≠∈()]*[<>≠∈])"
)
# Thousands never follow a lone zero, and come in threes.
_DECIMAL_COMMA = compiled(r"(?<![\d.,}])0(?:\{,\}|,\\!)(?=\d)|(?<=\d)\{,\}(?=\d)(?!\d{3}(?!\d))")
_GROUPED = compiled(r"(?<![\d.^_])(?<!\d[, ])[1-9]\d{0,2}([, ])\d{3}(?:\1\d{3})*(?!,?\d)")
_RESPELLINGS = [
    (rf"\(\s*{WORDS}?(?:≈|approx\.?|approximately|about)\s*([^()]+)\)", r" ≈ \1"),
    (r"(\.\d+)\s*(?:\.\.\.|\\l?dots)", r"\1"),
    (rf"\+\s*{WORDS}?(?:const(?:ant)?|C)\s*$", "+ C"),
    (r"(?<=[+,])\s*\.{2,}$", r" \\ldots"),
    (r"\*I\b", "*i"),
    (
        r"\\bigcup_\{\s*([knm])\s*(?:∈\s*ℤ\s*\}|=\s*-\s*∞\s*\}\^\{?\+?∞\}?)"
        r"\s*(?:\\\{(?=\s*[(\[])(.+)\\\}|([^;]+))\s*$",
        r"\2\3, \1 ∈ ℤ",
    ),
    (r"(?:^|(?<==))\s*\+-", " ±"),
    (r"\s*(?:\\checkmark|[✓✔])", ""),
    (r"^[a-z]\s*∈\s*(?=\\\{[^|:]*[|:]\s*[knm]\s*∈)", ""),
    (r"^\\\{(?!\s*[a-z]\s*[|:∈])(.+?)[|:]\s*([a-z]\s*∈\s*[ℤℕℝ])\s*\\\}$", r"\1, \2"),
    (r"(?<![a-zA-Z\\])([a-z](?:\([a-z]\))?\s*)(?:\\equiv|≡)", r"\1="),
    (r"(?<=[{,])\s*([a-z]):\s(?=[^:<>]*$|[^<>]*,\s*[a-z]:)", r" \1 = "),
    (r"^\\begin\{[pb]matrix\}\s*x\s*\\\\\s*y\s*(?:\\\\\s*z\s*)?\\end\{[pb]matrix\}\s*=", ""),
]
_TOP_LEVEL = compiled(r"\\begin|\\end|\\\\|\\[{}]|[(\[{⟨)\]}⟩]")


def _unwrapped(text: str) -> str:
    while match := _WRAPPER.search(text):
        end = closing_brace(text, match.end() - 1)
        if end is None:
            break
        inside = text[match.end() : end]
        is_symbol = re.fullmatch(r"[deiπ]|(?:arc|ar)?(?:sin|cos|tan|sec|csc|cot)h?|ln|erf", inside)
        if (match[2] or match[3]) and not is_symbol:
            inside = " " + re.sub(r"^[\s~]*(?:\\[, ])?(?=[a-zA-Z])", WORDS, inside) + " "
        text = text[: match.start()] + inside + text[end + 1 :]
    return text


def tidy(text: str) -> str:
    """The answer in normalised notation, without decoration."""
    text = re.sub(r"^\s*\*\*(.+)\*\*\s*$|^\s*`(.+)`\s*$", lambda m: m[1] or m[2], text)
    text = _DECIMAL_COMMA.sub(lambda m: "0." if m[0][0] == "0" else ".", with_prices_escaped(text))
    if _SYSTEM.search(text):
        text = re.sub(r"[,;]?\s*\\\\(?:\[\w+\])?", _row_break, _SYSTEM.sub("", text))
        text = re.sub(r"&", lambda m: "&" if _is_in_matrix(m) else "", text)
    text = normalise(re.sub(r"\\q?quad(?![a-zA-Z])", _GAP, _unwrapped(text))).text
    text = re.sub(rf"{WORDS}(?=(?:or|and|where|for|with|is|any)\b)", "", text)
    text = re.sub(r"\\lor\b|\\vee\b|∨|或者?", " or ", text)
    text = re.sub(r"\\land\b|\\wedge\b|∧|和|且|以及", " and ", text)
    text = " ".join(_PARTING_GAP.sub(", ", text).replace(_GAP, " ").split())
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    return without_lead_in(text)


def _is_in_matrix(match: re.Match[str]) -> bool:
    return match.string.count("\\begin", 0, match.start()) > match.string.count(
        "\\end", 0, match.start()
    )


def _row_break(match: re.Match[str]) -> str:
    return match[0] if _is_in_matrix(match) else ", "


def may_hold_words(text: str) -> bool:
    """`x = 2, 3` does not, and so the long patterns of words need not even be compiled."""
    return not text.isascii() or re.search("[a-zA-Z]{2}", text) is not None


def without_lead_in(text: str) -> str:
    plain = text.lstrip(WORDS + " ")
    lead_in = _LEAD_IN.match(plain) if may_hold_words(plain) else None
    if lead_in and lead_in.end() < len(plain) and lead_in[0]:
        text = plain[lead_in.end() :]
    return text.strip().rstrip(".,; ")


def spoken(text: str) -> str:
    """The text for a pattern of words to search, with every character in its place."""
    return text.replace(WORDS, " ")


def split_outside_brackets(text: str, separator: str) -> tuple[list[str], list[str]]:
    """The pieces, and the separators between them."""
    pieces, separators = [], []
    depth = start = 0
    for match in re.finditer(f"(?P<separator>{separator})|{_TOP_LEVEL.pattern}", text):
        if match["separator"] is None:
            depth += match[0] in ("\\begin", "\\{") or match[0] in "([{⟨"
            depth -= match[0] in ("\\end", "\\}") or match[0] in ")]}⟩"
        elif depth == 0:
            pieces.append(text[start : match.start()].strip())
            separators.append(match[0].strip())
            start = match.end()
    return [*pieces, text[start:].strip()], separators


def without_thousands(text: str) -> str:
    """`41,500` and `41 500` are one number; `2,9`, `(1,250)` and `5,100,2` are not."""

    def fused(match: re.Match[str]) -> str:
        before = text[: match.start()].replace("\\{", "(").replace("\\}", ")")
        in_brackets = len(re.findall(r"[(\[⟨]", before)) > len(re.findall(r"[)\]⟩]", before))
        return match[0] if in_brackets else re.sub("[, ]", "", match[0])

    return _GROUPED.sub(fused, text)
