"""Process 1 of the sandbox: serves the application's requests, a JSON object a line.

Nothing inside can signal process 1, and when it ends the kernel kills all the rest. It ends when
its input closes, which also happens when the application is killed.
"""

import json
import os
import queue
import select
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from .. import operations, shell
from ..capture import cancellation
from ..protocol import Message, encode, error_reply
from . import linux, usage
from .limits import Limits

_WATCH_SECONDS = 0.1
_FIRST_REQUEST_SECONDS = 60  # However short the TTL is.
_STACK_BYTES = 1 << 20


class Supervisor:
    def __init__(self, limits: Limits, ttl: float, lifeline: socket.socket | None) -> None:
        self._lifeline = lifeline
        self._limits = limits
        self._ttl = ttl
        self._running: dict[int, threading.Event] = {}
        self._last_used = time.monotonic() + _FIRST_REQUEST_SECONDS
        self._wanted_checks: queue.SimpleQueue[threading.Event] = queue.SimpleQueue()
        self._writing = threading.Lock()
        self._accepting = threading.Lock()

    def send(self, message: Message) -> None:
        line = encode(message)
        with self._writing, open(1, "wb", closefd=False) as replies:
            replies.write(line)

    def _answer(self, number: int, request: Message) -> None:
        cancellation.set(self._running[number])
        earlier = len(self._limits.breaches)
        try:
            if request["op"] == "command":
                reply = shell.run_encoded(request["command"], request["timeout"])
            else:
                reply = operations.handle(request)
            if request["op"] not in ("get", "read", "ls", "glob", "grep"):
                self._wanted_checks.put(checked := threading.Event())
                checked.wait()
        except Exception as error:
            reply = error_reply(error)
        if breaches := self._limits.breaches[earlier:]:
            reply["limit"] = breaches[0]
        elif "exit_code" in reply:
            said = "MemoryError" if reply.get("out_of_memory") else reply["output"]
            reply["limit"] = self._limits.diagnose(said, reply["exit_code"])
        self._finish(number, reply)

    def _finish(self, number: int, reply: Message) -> None:
        self._last_used = time.monotonic()
        if not self._running[number].is_set():
            self.send({"id": number, "reply": reply})
        del self._running[number]

    def _accept(self, message: Message) -> None:
        number = message["id"]
        if "request" not in message:
            self._running.get(number, threading.Event()).set()
            return
        self._running[number] = threading.Event()
        try:
            threading.Thread(target=self._answer, args=(number, message["request"])).start()
        except RuntimeError as error:
            reason = self._limits.diagnose(str(error), 1)
            self._finish(number, {**error_reply(error), "limit": reason})

    def listen(self) -> None:
        try:
            with open(0, "rb", closefd=False) as lines:
                for line in lines:
                    # A line is cut short if its sender was cancelled.
                    with self._accepting, suppress(ValueError):
                        self._accept(json.loads(line))
        finally:
            os._exit(0)

    def watch(self) -> None:
        """Enforces the limits at intervals, and whenever a request is about to be answered."""
        pause = _WATCH_SECONDS
        measured = None
        while not self._has_lost_monitor():
            try:
                checked = self._wanted_checks.get(timeout=pause)
            except queue.Empty:
                checked = None
            started = time.thread_time()
            # Most of a sandbox's life is spent waiting for the model.
            if (activity := usage.activity()) != measured or checked or self._running:
                measured = activity
                self._limits.enforce()
            if checked:
                checked.set()
            # With very many files to measure, this still takes only a fifth of a core.
            pause = max(_WATCH_SECONDS, 4 * (time.thread_time() - started))
            self._end_if_idle()

    def _has_lost_monitor(self) -> bool:
        """Its folders would then be swept away from under it."""
        return bool(self._lifeline and select.select([self._lifeline], [], [], 0)[0])

    def _end_if_idle(self) -> None:
        with self._accepting:
            if not self._running and time.monotonic() - self._last_used >= self._ttl:
                # This promises that no request without a reply was started.
                self.send({"expired": True})
                os._exit(0)


def _require_filter() -> None:
    """To unshare nothing is always allowed, except by the filter."""
    with suppress(OSError):
        linux.unshare(0)
        raise SystemExit("the seccomp filter is not in force")


def supervise(
    settings: Message, lifeline: socket.socket | None, before_threads: Callable[[], None]
) -> NoReturn:
    """Ends when the other end of `lifeline` closes, if there is one."""
    ttl = settings.pop("ttl")
    _require_filter()
    linux.set_inspectable(False)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    limits = Limits(**settings)
    limits.impose()
    before_threads()
    threading.stack_size(_STACK_BYTES)
    for folder in (os.environ["INPUT_DIR"], os.environ["OUTPUT_DIR"], "/tmp/large_tool_results"):
        with suppress(OSError):
            os.mkdir(folder)

    supervisor = Supervisor(limits, ttl, lifeline)
    threading.Thread(target=supervisor.listen, daemon=True).start()
    supervisor.send({"ready": True})
    try:
        supervisor.watch()
    finally:
        os._exit(0)  # If usage cannot be measured, the sandbox must not go on unwatched.


def main(encoded_settings: str) -> None:
    supervise(json.loads(encoded_settings), None, lambda: None)
