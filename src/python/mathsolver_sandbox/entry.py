"""The runtime as a command: one request in, one line of ASCII out.

A request with a `call` is one whose connection may break. It leaves its reply in a file, for
`rejoin`, and ends early once another file says that it has been called off.
"""

import base64
import fcntl
import json
import os
import sys
import threading
import time
from contextlib import suppress

from .capture import cancellation
from .operations import handle
from .protocol import Message, encode, error_reply
from .session import STATE_FOLDER

_REPLY_MARK = b"\nmathsolver-reply:"
_CALLS = os.path.join(STATE_FOLDER, "calls")
_KEPT_SECONDS = 300
_LOST = encode({"error": "lost", "message": "the call left no reply"})


class _CalledOff(threading.Event):
    def __init__(self, flag: str) -> None:
        super().__init__()
        self._flag = flag

    def is_set(self) -> bool:
        return os.path.exists(self._flag)


def _perform(request: Message) -> bytes:
    if request["op"] != "command":
        return encode(handle(request))
    from .shell import run_encoded

    try:
        for name, folder in (("INPUT_DIR", "inputs"), ("OUTPUT_DIR", "outputs")):
            with suppress(OSError):
                os.makedirs(os.environ.setdefault(name, os.path.abspath(folder)), exist_ok=True)
        return encode(run_encoded(request["command"], request["timeout"]))
    except Exception as error:
        return encode(error_reply(error))


def _sweep() -> None:
    """A file with no size is a flag, or the reply of a call that is still running."""
    for entry in os.scandir(_CALLS):
        with suppress(OSError):
            status = entry.stat()
            if status.st_size and status.st_mtime < time.time() - _KEPT_SECONDS:
                os.unlink(entry.path)


def _perform_and_keep(request: Message, path: str) -> bytes:
    called_off = _CalledOff(path + ".off")
    cancellation.set(called_off)
    try:
        os.makedirs(_CALLS, exist_ok=True)
        _sweep()
        kept = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
    except OSError:  # On a full disk, the call may be the one that makes room.
        return _perform(request)
    fcntl.flock(kept, fcntl.LOCK_EX)
    if called_off.is_set() or os.fstat(kept).st_size:
        return _LOST
    reply = _perform(request)
    with suppress(OSError), open(kept, "wb") as file:
        file.write(reply)
    return reply


def _rejoin(path: str) -> bytes:
    """Waits for the call. If that has not begun, it finds this one's mark, and never will."""
    os.makedirs(_CALLS, exist_ok=True)
    with open(path, "a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        reply = file.read()
        if not reply:
            file.write(_LOST)
    return reply if reply.endswith(b"\n") else _LOST


def _read_request(argument: str) -> Message:
    """The argument is the request in base64, or `@` and a file that holds it."""
    if argument.startswith("@"):
        with open(argument[1:], "rb") as file:
            text = file.read()
        os.unlink(argument[1:])
    else:
        text = base64.b64decode(argument)
    request: Message = json.loads(text)
    return request


def main() -> None:
    if sys.argv[1] == "keep-kernel":
        from .kernel.keeper import keep
        from .kernel.preload import load

        keep(load(rehearse=False), int(sys.argv[2]))
        return
    request = _read_request(sys.argv[1])
    if "call" not in request:
        reply = _perform(request)
    else:
        path = os.path.join(_CALLS, request.pop("call"))
        reply = _rejoin(path) if request["op"] == "rejoin" else _perform_and_keep(request, path)
    sys.stdout.buffer.write(_REPLY_MARK + reply)
