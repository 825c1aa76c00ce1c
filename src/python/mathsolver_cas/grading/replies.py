"""Takes from a model's raw output the part that answers the question."""

import re
from collections import Counter

from ..answers.extraction import marked_answer
from ..lazy_patterns import compiled

_THOUGHT = r"(?:seed:)?(?:think(?:ing)?|thoughts?|reasoning|scratchpad)"
_THOUGHT_START = compiled(
    rf"<{_THOUGHT}>|◁think▷|\[THINK\]|<\|begin_of_thought\|>|<\|channel\|>analysis", re.IGNORECASE
)
_THOUGHT_END = compiled(
    rf"</{_THOUGHT}>|◁/think▷|\[/THINK\]|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>|"
    r"\bassistantfinal",
    re.IGNORECASE,
)
_TOKEN_BOX = compiled(r"<\|begin_of_box\|>(.{0,2000}?)<\|end_of_box\|>", re.DOTALL)
_TOKEN = compiled(r"<[|｜][\w▁]{2,30}[|｜]>|</?s>|<(?:eos|pad|(?:start|end)_of_turn)>|\[/?INST\]")
_ANSWER_TAG = compiled(r"<(answer|final[_ -]?answer|final|solution)>", re.IGNORECASE)
_NEXT_QUESTION = compiled(
    r"(?:^|(?<=[.。$] ))[ \t#*]*(?:(?:Question|Q|Problem|Exercise|Human|User|Instruction|问题|题目)"
    r"(?P<number> ?\d{1,3})?\**[:：]|\[Question\]|(?:Question|Problem)[* ]*$)",
    re.MULTILINE,
)
_IN_EVERY_HEADING = ("Q", "Problem", "Exercise", "Human", "User", "Instruction", "题")
_SENTENCE_BREAK = compiled(r"(?<=[.!。])[ \t]+|(?<=。)|\n")
_REPEATED_BOX = compiled(
    r"(\\boxed\{[^\n]{1,200}?\})(?:[ \t]*\1)+(?:[ \t]*\\[boxed]*(?:\{[^}]*)?$)?"
)
_LONGEST = 200_000
_MOST_STOPS = 20


def _without_thoughts(text: str) -> str:
    """A chat template may have opened the thought, and a limit may have cut it off."""
    return _THOUGHT_START.split(_THOUGHT_END.split(text)[-1], maxsplit=1)[0]


def _has_answered(text: str) -> bool:
    marked = marked_answer(text, bare=True)
    return marked is not None and (
        "\\boxed" in text or bool(re.search(r"\d|\b[A-J]\b", marked.text))
    )


def _first_turn(text: str, has_parts: bool) -> str:
    """A model that is not stopped goes on to set itself another question."""
    may_have_heading = any(word in text for word in _IN_EVERY_HEADING)
    headings = _NEXT_QUESTION.finditer(text) if may_have_heading else ()
    questions = (each for each in headings if not (has_parts and each["number"]))
    stops = sorted(match.start() for match in (*questions, *_TOKEN.finditer(text)))
    return next((text[:at] for at in stops[:_MOST_STOPS] if _has_answered(text[:at])), text)


def _without_cut_repeat(text: str) -> str:
    """A loop ends where the limit falls, which may be in the middle of a number."""
    ending = text[-5000:]
    last = _SENTENCE_BREAK.split(ending.rpartition("\n")[2])[-1].strip()
    if not last or ending.count(last) < 3:
        return text
    earlier = (each.strip() for each in _SENTENCE_BREAK.split(ending)[:-1])
    repeated = (sentence for sentence, count in Counter(earlier).items() if count > 1)
    if any(each != last and each.startswith(last) for each in repeated):
        return text.removesuffix(last).rstrip()
    return text


def _tagged(text: str) -> str:
    tags = list(_ANSWER_TAG.finditer(text))
    if not tags:
        return text
    inside, *after = re.split(f"(?i)</{tags[-1][1]}>", text[tags[-1].end() :], maxsplit=1)
    if not after and len(tags) > 1:
        return _tagged(text[tags[-2].start() : tags[-1].start()]) if inside else text
    return after[0] if after and "\\boxed" in after[0] else inside


def answering_part(response: str, has_parts: bool = False) -> str:
    """Without reasoning, special tokens, a further question, or a repetition that was cut short.

    With `has_parts`, a heading such as "Question 2:" belongs to the answer.
    """
    text = _TOKEN_BOX.sub(r"\\boxed{\1}", _without_thoughts(response)[-_LONGEST:])
    text = _TOKEN.sub("", _first_turn(text, has_parts))
    return _without_cut_repeat(_REPEATED_BOX.sub(r"\1", _tagged(text).strip()))
