"""Finding files by name and by content. A search that missed something says `partial`."""

import os
import time
from collections.abc import Iterator
from itertools import islice

from .files import absolute, open_regular, require_folder
from .patterns import Pattern
from .protocol import Failure, Message

_MOST_PATHS = 10_000
_GLOB_SECONDS = 5
_GREP_SECONDS = 20
_LONGEST_LINE = 2000
_PIECE_BYTES = 1 << 20
_ENDLESS_FOLDERS = ("/proc", "/sys", "/dev")


class _Search:
    def __init__(self, root: str, pattern: Pattern | None, seconds: float) -> None:
        self._root = root
        self._real_root = os.path.join(os.path.realpath(root), "")
        self._pattern = pattern
        self._deadline = time.monotonic() + seconds
        self.partial = False

    def _out_of_time(self) -> bool:
        late = time.monotonic() > self._deadline
        self.partial |= late
        return late

    def _is_own_file(self, entry: os.DirEntry[str]) -> bool:
        if entry.is_symlink():
            target = os.path.realpath(entry.path)
            return target.startswith(self._real_root) and os.path.isfile(target)
        return entry.is_file()

    def files(self) -> Iterator[str]:
        pattern = self._pattern
        folders: list[list[str]] = [[]]
        while folders and not self._out_of_time():
            parents = folders.pop()
            try:
                with os.scandir(os.path.join(self._root, *parents)) as listing:
                    entries = sorted(listing, key=lambda entry: entry.name)
            except OSError:
                self.partial = True
                continue
            for entry in entries:
                names = [*parents, entry.name]
                if self._out_of_time():
                    return
                if entry.is_dir(follow_symlinks=False):
                    wanted = pattern is None or pattern.may_match_below(names)
                    if wanted and entry.path not in _ENDLESS_FOLDERS:
                        folders.append(names)
                elif self._is_own_file(entry) and (pattern is None or pattern.matches(names)):
                    yield entry.path

    def lines_with(self, text: bytes, path: str) -> Iterator[Message]:
        # Lines are read in pieces, since one may be larger than memory.
        with open_regular(path) as file:
            number, start, overlap, found = 1, b"", b"", False
            while not self._out_of_time() and (piece := file.readline(_PIECE_BYTES)):
                start = start or piece
                if not found and text in overlap + piece:
                    found = True
                    line = start.decode(errors="replace").rstrip("\r\n")
                    yield {"path": path, "line": number, "text": line[:_LONGEST_LINE]}
                overlap = piece[-len(text) :]
                if piece.endswith(b"\n"):
                    number, start, overlap, found = number + 1, b"", b"", False

    def matches(self, text: bytes) -> Iterator[Message]:
        for path in self.files():
            try:
                yield from self.lines_with(text, path)
            except (OSError, Failure):
                self.partial = True


def glob(pattern: str, path: str) -> Message:
    require_folder(path)
    search = _Search(path, Pattern(pattern), _GLOB_SECONDS)
    paths = list(islice(search.files(), _MOST_PATHS + 1))
    partial = search.partial or len(paths) > _MOST_PATHS
    return {"paths": sorted(paths[:_MOST_PATHS]), "partial": partial}


def grep(pattern: str, path: str, glob: str | None = None, limit: int = 1000) -> Message:
    if not pattern:
        raise Failure("invalid_pattern", "the pattern is empty: give the text to look for")
    search = _Search(absolute(path), Pattern(glob) if glob else None, _GREP_SECONDS)
    if os.path.isfile(path):
        found = search.lines_with(pattern.encode(), path)
    else:
        require_folder(path)
        found = search.matches(pattern.encode())
    # One more than the limit tells "exactly full" from "cut".
    matches = list(islice(found, limit + 1))
    return {
        "matches": sorted(matches[:limit], key=lambda match: (match["path"], match["line"])),
        "partial": search.partial or len(matches) > limit,
    }
