"""Operations on one file or folder."""

import base64
import codecs
import os
import stat
from collections.abc import Iterator
from io import TextIOWrapper
from typing import BinaryIO

from .protocol import Failure, Message

PAGE_BYTES = 500 * 1024
_SNIFFED_BYTES = 8192
_COUNTED_BYTES = 1 << 20
_EDITABLE_BYTES = 64 << 20
_MOST_ENTRIES = 10_000
_BINARY_ENDINGS = (
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".heif", ".pdf", ".ppt", ".pptx"),
    *(".mp3", ".wav", ".aiff", ".aac", ".ogg", ".flac", ".mp4", ".mpeg", ".mov", ".avi", ".webm"),
)


def absolute(path: str) -> str:
    if not path.startswith("/") or "\0" in path:
        raise Failure("invalid_path", f"{path!r} is not an absolute path")
    return path


def open_regular(path: str, flags: int = os.O_RDONLY, if_folder: str = "not_a_file") -> BinaryIO:
    """Refuses pipes and devices, which could block or never end."""
    try:
        descriptor = os.open(absolute(path), flags | os.O_NONBLOCK | os.O_NOCTTY, 0o666)
    except IsADirectoryError:
        raise Failure(if_folder, f"{path} is a folder") from None
    mode = os.fstat(descriptor).st_mode
    if not stat.S_ISREG(mode):
        os.close(descriptor)
        if stat.S_ISDIR(mode):
            raise Failure(if_folder, f"{path} is a folder")
        raise Failure("not_a_file", f"{path} is not a regular file")
    return open(descriptor, "wb") if flags & os.O_WRONLY else open(descriptor, "rb")


def require_folder(path: str) -> None:
    try:
        os.scandir(absolute(path)).close()
    except FileNotFoundError:
        raise Failure("path_not_found", f"{path} does not exist") from None


def ls(path: str) -> Message:
    require_folder(path)
    with os.scandir(path) as listing:
        found = sorted((entry.path, entry.is_dir(follow_symlinks=False)) for entry in listing)
    entries = [{"path": name, "is_dir": is_dir} for name, is_dir in found[:_MOST_ENTRIES]]
    return {"entries": entries, "partial": len(found) > _MOST_ENTRIES}


def _is_binary(path: str, start: bytes) -> bool:
    try:
        # A character may be split where the sample ends.
        codecs.getincrementaldecoder("utf-8")().decode(start, final=len(start) < _SNIFFED_BYTES)
    except UnicodeDecodeError:
        return True
    return path.lower().endswith(_BINARY_ENDINGS)


def _lines(text: TextIOWrapper) -> Iterator[str]:
    """Each line, cut to a little more than a page, so that a huge one is never held whole."""
    while line := text.readline(PAGE_BYTES + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(PAGE_BYTES)
        yield line.removesuffix("\n")


def _page(lines: Iterator[str], offset: int, limit: int, count_all: bool) -> Message:
    page: list[str] = []
    room, seen, full, cut = PAGE_BYTES, 0, False, False
    for seen, line in enumerate(lines, 1):
        if seen <= offset:
            continue
        data = line.encode()
        full = full or len(page) >= limit or (bool(page) and len(data) > room)
        if not full:
            cut = len(data) > room
            page.append(data[:room].decode(errors="ignore"))
            room -= len(data) + 1
        elif not count_all:
            break
    if not page:
        raise Failure("invalid_offset", f"offset {offset} is past the end: there are {seen} lines")
    return {
        "content": "\n".join(page),
        "first_line": offset + 1,
        "last_line": offset + len(page),
        "next_offset": offset + len(page) if full else None,
        "total_lines": seen if count_all or not full else None,
        "line_cut": cut,
    }


def read(path: str, offset: int = 0, limit: int = 2000) -> Message:
    with open_regular(path) as file:
        size = os.fstat(file.fileno()).st_size
        start = file.read(_SNIFFED_BYTES)
        if not start:
            return {"content": "", "notice": "The file exists but is empty."}
        if _is_binary(path, start):
            if size > PAGE_BYTES:
                limit_text = f"Binary file exceeds maximum preview size of {PAGE_BYTES} bytes"
                raise Failure("too_large", f"File '{path}': {limit_text}")
            return {"base64": base64.b64encode(start + file.read(PAGE_BYTES)).decode()}
        if limit <= 0:
            return {"content": ""}
        file.seek(0)
        with TextIOWrapper(file, encoding="utf-8", errors="replace") as text:
            return _page(_lines(text), max(offset, 0), limit, size <= _COUNTED_BYTES)


def _replace(path: str, content: bytes) -> None:
    """A full disk leaves the old content."""
    target = os.path.realpath(path)
    mode = None
    if os.path.lexists(target):
        with open_regular(path, os.O_WRONLY, "is_directory") as old:
            mode = stat.S_IMODE(os.fstat(old.fileno()).st_mode)
    unfinished = os.path.join(os.path.dirname(target), f".{os.urandom(8).hex()}")
    try:
        with open(unfinished, "xb") as file:
            file.write(content)
        if mode is not None:
            os.chmod(unfinished, mode)
        os.replace(unfinished, target)
    except OSError as error:
        if os.path.lexists(unfinished):
            os.unlink(unfinished)
        raise OSError(error.errno, error.strerror, path) from None


def write(path: str, content: str) -> Message:
    os.makedirs(os.path.dirname(absolute(path)), exist_ok=True)
    _replace(path, content.encode())
    return {"path": path}


def edit(path: str, old_string: str, new_string: str, replace_all: bool = False) -> Message:
    if not old_string:
        raise Failure("empty_string", "old_string is empty: give the text to replace")
    with open_regular(path) as file:
        data = file.read(_EDITABLE_BYTES + 1)
    if len(data) > _EDITABLE_BYTES:
        raise Failure("too_large", f"{path} is too large to edit: change it with code")
    try:
        text = data.decode()
    except UnicodeDecodeError:
        raise Failure("not_text", f"{path} is not UTF-8 text") from None

    # Reading turns CRLF into LF, so what the model quotes may differ from what the file holds.
    as_sent = [old_string, new_string]
    as_lf = [part.replace("\r\n", "\n") for part in as_sent]
    as_crlf = [part.replace("\n", "\r\n") for part in as_lf]
    for old, new in (as_sent, as_crlf, as_lf):
        count = text.count(old)
        if count > 1 and not replace_all:
            raise Failure(
                "multiple_occurrences",
                f"old_string occurs multiple times ({count}): quote more, or set replace_all",
            )
        if count:
            _replace(path, text.replace(old, new).encode())
            return {"path": path, "count": count}
    raise Failure("string_not_found", f"old_string was not found in {path}")


def delete(path: str) -> Message:
    # With a slash at its end, a link would stand for the folder that it leads to.
    path = absolute(path).rstrip("/")
    if not path:
        raise Failure("invalid_path", "the root folder cannot be deleted")
    if stat.S_ISDIR(os.lstat(path).st_mode):
        import shutil

        shutil.rmtree(path)
    else:
        os.unlink(path)
    return {"path": path}


def put(path: str, offset: int, data: str) -> Message:
    """One piece of an upload."""
    os.makedirs(os.path.dirname(absolute(path)), exist_ok=True)
    flags = os.O_WRONLY | (0 if offset else os.O_CREAT | os.O_TRUNC)
    with open_regular(path, flags, "is_directory") as file:
        file.seek(offset)
        file.write(base64.b64decode(data))
    return {}


def get(path: str, offset: int, length: int) -> Message:
    """One piece of a download."""
    with open_regular(path, if_folder="is_directory") as file:
        file.seek(offset)
        data = base64.b64encode(file.read(length)).decode()
        return {"data": data, "size": os.fstat(file.fileno()).st_size}
