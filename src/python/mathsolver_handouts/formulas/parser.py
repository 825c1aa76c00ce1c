"""Reads LaTeX as TeX would, and refuses whatever is not in the vocabulary."""

import re
import unicodedata
from dataclasses import replace

from . import vocabulary as known
from .tree import (
    Atom,
    Command,
    Fenced,
    Function,
    Grid,
    Group,
    Row,
    Scripts,
    Space,
    Symbol,
    Unsupported,
    Words,
)

DEEPEST = 30
MOST_COLUMNS = 60

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_ROW_ENDS = ("}", "&", "\\\\", r"\end", r"\right", "")
_DELIMITERS = "()[]{}|‖/\\⟨⟩⌊⌋⌈⌉"
_PRIME = Symbol("′", r"\prime")
_LENGTH = r" ?[-+]?[\d.]+ ?(?:pt|em|ex|mm|cm|in|mu|px|pc|bp) ?"


def parse(latex: str) -> Row:
    parser = _Parser(latex)
    row = parser.row()
    if token := parser.take():
        raise Unsupported(f"it has a stray {token}")
    return row


def _symbol(character: str) -> Symbol:
    name = None if character in "|:" else known.NAME_OF.get(character)
    return Symbol(character, f"\\{name}" if name else character)


class _Parser:
    def __init__(self, latex: str) -> None:
        self.tokens: list[str] = []  # The next one is last.
        self.depth = 0
        for token in reversed(_TOKEN.findall(re.sub(r"\s", " ", latex))):
            name = token.removeprefix("\\")
            synonym = known.SYNONYMS.get(name) if name != token or not name.isascii() else None
            self.tokens += reversed(_TOKEN.findall(synonym)) if synonym else [token]

    def peek(self) -> str:
        while self.tokens and self.tokens[-1] == " ":
            self.tokens.pop()
        return self.tokens[-1] if self.tokens else ""

    def take(self) -> str:
        return self.tokens.pop() if self.peek() else ""

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise Unsupported(f"a {token} is missing")

    def skip_pattern(self, pattern: str) -> None:
        if found := re.match(pattern, "".join(self.tokens[:-30:-1])):
            del self.tokens[-len(found[0]) :]

    def name(self) -> str:
        """An argument that is no formula."""
        self.expect("{")
        name = ""
        depth = 0
        while self.peek() and (depth or self.peek() != "}"):
            depth += {"{": 1, "}": -1}.get(self.peek(), 0)
            name += self.take()
        self.expect("}")
        return name

    def row(self, ends: tuple[str, ...] = _ROW_ENDS) -> Row:
        self.descend()
        atoms: list[Atom] = []
        while (token := self.peek()) not in ends:
            if token in ("^", "_", "'", r"\limits", r"\nolimits"):
                has_base = atoms and not isinstance(atoms[-1], Space)
                atoms.append(self.scripts(atoms.pop() if has_base else Group(())))
            elif token in (r"\over", r"\choose"):
                name = "frac" if self.take() == r"\over" else "binom"
                atoms = [Command(name, (tuple(atoms), self.row((*ends, r"\over", r"\choose"))))]
                if self.peek() not in ends:
                    raise Unsupported(f"its {token} is ambiguous")
            elif token[0] == "\\" and token[1:] in known.SWITCHES:
                rest = self.take() and self.row((*ends, r"\over", r"\choose"))
                atoms.append(Command(known.SWITCHES[token[1:]], (rest or (),)))
            elif self.skip(r"\mathop"):
                operator = Group(self.argument())
                has_scripts = self.peek() in ("^", "_")
                self.tokens += [r"\limits"] * has_scripts
                atoms.append(operator)
            else:
                atoms += self.atoms()
        self.depth -= 1
        return tuple(atoms)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Unsupported("it is nested too deeply")

    def argument(self) -> Row:
        if self.skip("{"):
            row = self.row()
            self.expect("}")
            return row
        self.descend()
        row = self.atoms()
        self.depth -= 1
        return row

    def option(self) -> Row:
        row = self.row((*_ROW_ENDS, "]"))
        self.expect("]")
        return row

    def scripts(self, base: Atom) -> Scripts:
        scripts = Scripts(base)
        while self.peek() in (r"\limits", r"\nolimits"):
            scripts = replace(scripts, placement=self.take()[1:])
        while (token := self.peek()) in ("^", "_", "'"):
            if (scripts.below if token == "_" else scripts.above) is not None:
                raise Unsupported("it has a double subscript or superscript")
            if self.skip("_"):
                scripts = replace(scripts, below=self.argument())
                continue
            above: Row = ()
            while self.skip("'"):
                above += (_PRIME,)
            scripts = replace(scripts, above=above + (self.argument() if self.skip("^") else ()))
        return scripts

    def atoms(self) -> Row:
        token = self.take()
        if token == "{":
            self.tokens.append(token)
            return (Group(self.argument()),)
        if token in (*_ROW_ENDS, "^", "_", "'", "#", "$", "%", "\\", "`", '"'):
            raise Unsupported(f"it has a stray {token}" if token else "it ends too soon")
        if token == "~":
            return (Space(" "),)
        if token[0] == "\\":
            return self.command(token[1:])
        if token.isascii() or token in known.NAME_OF:
            return (_symbol(_visible(token)),)
        return (Words(_visible(token)),)

    def command(self, name: str) -> Row:
        if name in known.SYMBOLS:
            return (Symbol(known.SYMBOLS[name], f"\\{name}"),)
        if name in known.FUNCTIONS or name in known.FUNCTIONS_WITH_LIMITS:
            return (Function(name, name in known.FUNCTIONS_WITH_LIMITS),)
        if name in known.SPACES:
            return (Space(name),)
        if name == "sqrt" and self.skip("["):
            return (Command("root", (self.option(), self.argument())),)
        if name in known.LABELLED_ARROWS and (name not in known.FORMS or self.peek() == "["):
            arrow: Row = (_symbol(known.LABELLED_ARROWS[name]),)
            if self.skip("["):
                arrow = (Command("underset", (self.option(), arrow)),)
            return (Command("overset", (self.argument(), arrow)),)
        if name in known.FORMS and name != "root":
            if known.FORMS[name].arguments and self.peek() == "[":
                raise Unsupported(f"its \\{name} has an option")
            count = known.FORMS[name].arguments
            return (Command(name, tuple(self.argument() for _ in range(count))),)
        if name in ("text", "textbf", "textit"):
            return self.text(name)
        if name in known.SIZES or name == "middle":
            delimiter = self.delimiter()
            return (replace(_symbol(delimiter), size=name),) if delimiter else ()
        if name in ("color", "textcolor"):
            self.name()
            return (Group(self.argument()),) if name == "textcolor" else ()
        if name == "hspace":
            return () if re.match(r"-|0[a-z]", self.name()) else (Space("quad"),)
        if name == "vphantom":
            self.argument()
            return (Group(()),)
        if name in known.CLASSES:
            self.skip_pattern(r"\[[tb]\]")
            gap = (Space(":"),) * (name in ("mathrel", "mathbin"))
            inside = self.argument()
            # A sign has room of its own, but a letter would become a factor.
            is_sign = all(isinstance(one, Symbol) and not one.character.isalpha() for one in inside)
            return inside if gap and is_sign else (Group((*gap, *inside, *gap)),)
        return () if name in known.IGNORED else (self.structure(name),)

    def structure(self, name: str) -> Atom:
        if name == "left":
            left, row = self.delimiter(), self.row()
            self.expect(r"\right")
            return Fenced(left, row, self.delimiter())
        if name in ("bra", "ket", "braket"):
            left, right = "|" if name == "ket" else "⟨", "|" if name == "bra" else "⟩"
            inside = self.argument()
            if name == "braket" and self.peek() == "{":  # Packages differ on what that means.
                raise Unsupported(r"its \braket has two arguments")
            return Fenced(left, inside, right)
        if name == "fbox":
            return Command("boxed", (self.text("text"),))
        if name == "begin":
            return self.environment(self.name())
        if name == "substack":
            self.expect("{")
            grid = self.grid(name, "c", "}")
            if len(grid.alignments) > 1:
                raise Unsupported("it has a stray &")
            return grid
        if name == "operatorname":
            has_limits = self.skip("*")
            word = re.sub(r"\\[,;: ]", " ", self.name())
            if not re.fullmatch("[a-zA-Z][a-zA-Z0-9 ]*", word):
                raise Unsupported("the name of an operator is not a word")
            return Function(word, has_limits)
        if name == "not":
            match self.atoms():
                case (Symbol(character, tex, ""),):
                    struck = unicodedata.normalize("NFC", character.replace("|", "∣") + "\u0338")
                    if len(struck) == 1:
                        return Symbol(struck, rf"\not{tex}")
            raise Unsupported(r"its \not stands before no relation")
        raise Unsupported(f"it uses \\{name}")

    def delimiter(self) -> str:
        token = self.take()
        if token == ".":
            return ""
        angles = {"<": "⟨", ">": "⟩", r"\mid": "|", "{": "", "}": ""}
        character = angles.get(token, known.BRACKETS.get(token[1:], token))
        if len(character) != 1 or character not in _DELIMITERS:
            raise Unsupported(f"{token or 'nothing'} is no delimiter")
        return character

    def text(self, command: str) -> Row:
        """Special characters become symbols, which every typesetter spells alike."""
        self.expect("{")
        self.descend()
        atoms: list[Atom] = []
        while self.tokens and self.tokens[-1] != "}":
            token = self.tokens.pop()
            if token == "{":
                self.tokens.append(token)
                atoms += self.text(command)
            elif token in (r"\ ", r"\,", r"\:", r"\;", "~"):
                atoms.append(Words(" ", command))
            elif token[0] == "\\":
                atoms += self.command(token[1:])
            elif token in "<>|[]*%$#&_":
                atoms.append(_symbol(token))
            elif token == "^":
                raise Unsupported("it has a ^ in its text")
            else:
                atoms.append(Words(_visible(token).replace("`", "‘"), command))
            match atoms[-2:]:
                case [Words(first, style), Words(second, other)] if style == other:
                    atoms[-2:] = [Words(first + second, style)]
        self.expect("}")
        self.depth -= 1
        return (Group(tuple(atoms)),) if len(atoms) != 1 else tuple(atoms)

    def environment(self, name: str) -> Grid:
        kind = {"dcases": "cases", "alignedat": "aligned"}.get(name, name)
        if kind in ("aligned", "gathered", "array"):
            self.skip_pattern(r"\[[tcb]\]")
        if name == "alignedat":
            self.name()
        if kind == "array":
            columns = re.sub(r"@\{(\\[,:;! ]|\\quad)*\}", "", self.name()).replace(":", "|")
            columns = re.sub(r"\*\{(\d\d?)\}\{([lcr|]+)\}", lambda m: m[2] * int(m[1]), columns)
            if not re.fullmatch(r"[lcr|]*", columns):
                raise Unsupported("its array has columns other than l, c and r")
        elif kind in known.MATRICES or kind in ("aligned", "gathered"):
            columns = ""
        else:
            raise Unsupported(f"it uses the environment {name[:30]}")
        grid = self.grid(kind, columns, r"\end")
        if self.name() != name:
            raise Unsupported(f"its {name} is not ended")
        return grid

    def grid(self, kind: str, columns: str, end: str) -> Grid:
        rows: list[list[Row]] = []
        row_rules = set()
        while True:
            while self.skip(r"\hline") or (self.skip(r"\cline") and self.name()):
                row_rules.add(len(rows))
            cells = [self.row()]
            while self.skip("&"):
                cells.append(self.row())
            is_last = not self.skip("\\\\")
            if cells != [()] or not (is_last and rows):
                rows.append(cells)
            if is_last:
                break
            self.skip_pattern(rf"\[{_LENGTH}\]")
        self.expect(end)

        width = max(map(len, rows))
        if width > MOST_COLUMNS:
            raise Unsupported("it has too many columns")
        usual = {"aligned": "rl", "cases": "l", "rcases": "l"}.get(kind, "c")
        alignments = (columns.replace("|", "") + usual * width)[:width]
        bars = (at for at, column in enumerate(columns) if column == "|")
        column_rules = {min(at - before, width) for before, at in enumerate(bars)}
        full = tuple((*cells, *[()] * (width - len(cells))) for cells in rows)
        return Grid(kind, alignments, full, tuple(sorted(column_rules)), tuple(sorted(row_rules)))


def _visible(character: str) -> str:
    if unicodedata.category(character)[0] in "CM":
        raise Unsupported(f"it holds the character U+{ord(character):04X}")
    return character
