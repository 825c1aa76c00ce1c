"""Glob patterns. Does no I/O."""

from fnmatch import fnmatchcase
from functools import cache

from .protocol import Failure

_MOST_EXPANSIONS = 1000


def _first_choice(pattern: str) -> tuple[str, list[str], str] | None:
    """What comes before, in and after the first `{a,b}` to close."""
    open_groups: list[list[int]] = []
    for at, character in enumerate(pattern):
        if character == "{":
            open_groups.append([at])
        elif character == "," and open_groups:
            open_groups[-1].append(at)
        elif character == "}" and open_groups and len(marks := open_groups.pop()) > 1:
            ends = [*marks[1:], at]
            choices = [pattern[start + 1 : end] for start, end in zip(marks, ends, strict=True)]
            return pattern[: marks[0]], choices, pattern[at + 1 :]
    return None


def _expand_braces(pattern: str) -> list[str]:
    pending, finished = [pattern], []
    while pending:
        current = pending.pop()
        if choice := _first_choice(current):
            before, choices, after = choice
            pending += [before + middle + after for middle in choices]
        else:
            finished.append(current)
        if len(pending) + len(finished) > _MOST_EXPANSIONS:
            raise Failure("invalid_pattern", f"the braces give over {_MOST_EXPANSIONS} patterns")
    return finished


def _name_matches(name: str, part: str) -> bool:
    return (part.startswith(".") or not name.startswith(".")) and fnmatchcase(name, part)


def _parts_match(parts: list[str], names: list[str], as_prefix: bool) -> bool:
    @cache
    def rest_matches(part: int, name: int) -> bool:
        if name == len(names):
            return (part < len(parts)) == as_prefix
        if part == len(parts):
            return False
        if parts[part] != "**":
            return _name_matches(names[name], parts[part]) and rest_matches(part + 1, name + 1)
        return rest_matches(part + 1, name) or (
            not names[name].startswith(".") and rest_matches(part, name + 1)
        )

    return rest_matches(0, 0)


class Pattern:
    """Without a slash it matches base names at any depth; with one, paths from the root."""

    def __init__(self, pattern: str) -> None:
        self._alternatives: list[list[str]] = []
        for text in _expand_braces(pattern):
            parts = [part for part in text.replace("[^", "[!").split("/") if part not in ("", ".")]
            if ".." in parts:
                raise Failure("invalid_pattern", 'a pattern cannot hold "..": give another path')
            if "/" not in text:
                parts.insert(0, "**")
            self._alternatives.append([*parts, "*"] if parts[-1:] == ["**"] else parts)

    def matches(self, names: list[str]) -> bool:
        return any(_parts_match(parts, names, False) for parts in self._alternatives)

    def may_match_below(self, names: list[str]) -> bool:
        return any(_parts_match(parts, names, True) for parts in self._alternatives)
