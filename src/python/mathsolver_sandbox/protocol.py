"""Requests and replies: JSON objects, in ASCII so that they survive any transport."""

import errno
import json
from typing import Any

Message = dict[str, Any]

_CODES = {
    errno.ENOENT: "file_not_found",
    errno.EACCES: "permission_denied",
    errno.EPERM: "permission_denied",
    errno.EROFS: "permission_denied",
    errno.EISDIR: "is_directory",
    errno.ENOTDIR: "not_a_directory",
    errno.EEXIST: "not_a_directory",
    errno.ENAMETOOLONG: "invalid_path",
    errno.ELOOP: "invalid_path",
    errno.ENXIO: "not_a_file",
    errno.ENOSPC: "disk_full",
    errno.EDQUOT: "disk_full",
    errno.EFBIG: "disk_full",
}


class Failure(Exception):
    """An operation that cannot be done: a code for programs, and a sentence for the reader."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def error_reply(error: Exception) -> Message:
    if isinstance(error, Failure):
        return {"error": error.code, "message": str(error)}
    if isinstance(error, OSError) and error.errno:
        place = f"{error.filename}: " if isinstance(error.filename, str) else ""
        return {"error": _CODES.get(error.errno, "failed"), "message": f"{place}{error.strerror}"}
    return {"error": "failed", "message": f"{type(error).__name__}: {error}"}


def encode(message: Message) -> bytes:
    """One line. File names that are not UTF-8 hold lone surrogates, which JSON parsers refuse."""
    text = json.dumps(message)
    if "\\ud" in text:
        cleaned = json.dumps(message, ensure_ascii=False).encode(errors="replace")
        text = json.dumps(json.loads(cleaned))
    return text.encode() + b"\n"
