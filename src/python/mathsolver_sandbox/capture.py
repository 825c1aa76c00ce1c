"""Collecting what code prints, within bounds."""

import os
import re
import select
import threading
import time
from contextvars import ContextVar

from .protocol import Message

KEPT_BYTES = 10 << 20
TIMEOUT_STATUS = 124
_PREVIEW_LINES = 5
_PREVIEW_BYTES = 2000
_PIPE_BYTES = 1 << 16
_POLL_SECONDS = 0.05

cancellation: ContextVar[threading.Event | None] = ContextVar("cancellation", default=None)
"""Set by a backend that can call a running operation off."""


class Capture:
    """Keeps the start and the end of the output. The rest is drained, so the writer goes on."""

    def __init__(self) -> None:
        self.kept = bytearray()
        self.size = 0
        self._end = b""

    def add(self, data: bytes) -> None:
        self.kept += data[: KEPT_BYTES - len(self.kept)]
        self.size += len(data)
        self._end = (self._end + data)[-_PREVIEW_BYTES:]

    def read_until(self, pipe: int, event: int, seconds: float) -> bool:
        """Reads `pipe` until `event` is readable. False if time ran out, or on cancellation."""
        deadline = time.monotonic() + seconds
        cancelled = cancellation.get() or threading.Event()
        watched = [pipe, event]
        while (left := deadline - time.monotonic()) > 0 and not cancelled.is_set():
            ready = select.select(watched, [], [], min(left, _POLL_SECONDS))[0]
            if event in ready:
                return True
            if ready and not self._read(pipe):
                watched = [event]
        return False

    def drain(self, pipe: int) -> None:
        """Takes what is waiting. A background job may hold the pipe open, and go on writing."""
        for _ in range(16):
            if not (select.select([pipe], [], [], 0)[0] and self._read(pipe)):
                return

    def _read(self, pipe: int) -> bool:
        data = os.read(pipe, _PIPE_BYTES)
        self.add(data)
        return bool(data)

    def for_model(self, call_id: str, longest: int) -> Message:
        """The output, or if it has over `longest` characters a preview and the file it is in."""
        text = self.kept.decode(errors="replace")
        if len(text) <= longest and self.size <= KEPT_BYTES:
            return {"output": text}
        try:
            part = "It" if self.size <= KEPT_BYTES else f"Its first {KEPT_BYTES >> 20} MiB"
            where = f"{part} is saved in {self._save(call_id)} for read_file and grep."
        except OSError as error:
            where = f"It could not be saved: {error.strerror}."
        room = min(_PREVIEW_BYTES, longest // 2)
        start = self.kept[:room].decode(errors="ignore").splitlines()[:_PREVIEW_LINES]
        end = self._end[-room:].decode(errors="ignore").splitlines()[-_PREVIEW_LINES:]
        note = f"[... The output is too long to show: {self.size} bytes. {where} ...]"
        return {"output": "\n".join([*start, note, *end, ""])}

    def _save(self, call_id: str) -> str:
        folder = "/large_tool_results"
        if not os.access(folder, os.W_OK):
            folder = "/tmp" + folder
            os.makedirs(folder, exist_ok=True)
        path = os.path.join(folder, re.sub(r"[^\w-]", "_", call_id, flags=re.ASCII)[:100])
        if os.path.lexists(path):  # Some servers give every call the same id.
            path += "_" + os.urandom(4).hex()
        with open(path, "xb") as file:
            file.write(self.kept)
        return path


def spill(text: str, call_id: str, longest: int) -> Message:
    """The same treatment for the result of a tool that ran outside the sandbox."""
    capture = Capture()
    capture.add(text.encode())
    return capture.for_model(call_id, longest)
