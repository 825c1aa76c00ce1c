"""What the phrases of a question have said, before any of it is given a meaning."""

from dataclasses import dataclass, field


class NotUnderstood(ValueError):
    """The message is a plain sentence that names the place, or what is missing."""


class Refusal(NotUnderstood):
    """From a topic that knows the question for its own, so that no other may try to read it."""


MATHEMATICS = ("FORMULA", "NAME", "NUMBER", "PAIR")


@dataclass(frozen=True)
class Token:
    kind: str
    value: str
    """For mathematics, its text; for a word, its value in the lexicon."""
    written: str
    start: int
    spelling: str = field(default="", compare=False)
    """For a word, the entry of the lexicon that it matched."""

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def place(self) -> str:
        return f"{quoted(self.written)} at character {self.start + 1}"


Phrase = tuple[Token, ...]
"""The tokens that carry a phrase's content, such as the two ends of a range."""


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


@dataclass
class Request:
    """Slots of phrases. A builder takes what it uses, and nothing may be left."""

    slots: dict[str, list[Phrase]] = field(default_factory=dict)
    hints: set[str] = field(default_factory=set)
    """Words that matter to some kinds of question only, such as "exact" and "in radians"."""
    methods: list[str] = field(default_factory=list)
    """The methods asked for, by their names in `methods`."""
    spans: list[tuple[str, int, int]] = field(default_factory=list)
    """Each shared phrase's slot, with its start and end in the question."""
    asked_at: int = 0
    """Where the first instruction starts. What stands before that is given."""

    def add(self, slot: str, *tokens: Token) -> None:
        self.slots.setdefault(slot, []).append(tokens)

    def peek(self, slot: str) -> list[Token]:
        return [phrase[0] for phrase in self.slots.get(slot, [])]

    def running_letters(self) -> set[str]:
        """Those that a range or a limit runs over. The e of "from e to 5" is only an end."""
        named = (p[0] for p in self.slots.get("range", []) if len(p) == 3 or "=" in p[0].value)
        return {t.value.partition("=")[0].strip() for t in (*named, *self.peek("approach"))}

    def take_all(self, slot: str) -> list[Phrase]:
        return self.slots.pop(slot, [])

    def take(self, slot: str) -> Token | None:
        """A slot that holds one thing, however often it is said."""
        tokens = [phrase[0] for phrase in self.take_all(slot)]
        for other in tokens[1:]:
            if other.value != tokens[0].value:
                raise NotUnderstood(f"{other.place} conflicts with {quoted(tokens[0].written)}.")
        return tokens[0] if tokens else None

    def take_value(self, slot: str, default: str = "") -> str:
        token = self.take(slot)
        return token.value if token else default

    def take_number(self, slot: str) -> int | None:
        token = self.take(slot)
        if token and not (token.value.isascii() and token.value.isdigit() and len(token.value) < 5):
            raise NotUnderstood(f"{token.place} should be a whole number below 10,000.")
        return int(token.value) if token else None

    def require_nothing_left(self) -> None:
        for phrases in self.slots.values():
            raise NotUnderstood(f"{phrases[0][0].place} has no part in a question of this kind.")
