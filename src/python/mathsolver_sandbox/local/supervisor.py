"""Process 1 of the sandbox: serves the application's requests, a JSON object a line.

Nothing inside can signal process 1, and when it ends the kernel kills all the rest. It ends when
its input closes, which also happens when the application is killed.
"""

import json
import os
import queue
import signal
import sys
import threading
import time
from contextlib import suppress

from .. import operations, shell
from ..capture import cancellation
from ..protocol import Message, encode, error_reply
from .limits import Limits
from .privileges import forbid_inspection

_WATCH_SECONDS = 0.1
_FIRST_REQUEST_SECONDS = 60  # However short the TTL is.
_STACK_BYTES = 1 << 20


class Supervisor:
    def __init__(self, limits: Limits, ttl: float) -> None:
        self._limits = limits
        self._ttl = ttl
        self._running: dict[int, threading.Event] = {}
        self._last_used = time.monotonic() + _FIRST_REQUEST_SECONDS
        self._wanted_checks: queue.SimpleQueue[threading.Event] = queue.SimpleQueue()
        self._writing = threading.Lock()
        self._accepting = threading.Lock()

    def send(self, message: Message) -> None:
        line = encode(message)
        with self._writing:
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()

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
            reply["limit"] = self._limits.diagnose(reply["output"], reply["exit_code"])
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
            for line in sys.stdin.buffer:
                # A line is cut short if its sender was cancelled.
                with self._accepting, suppress(ValueError):
                    self._accept(json.loads(line))
        finally:
            os._exit(0)

    def watch(self) -> None:
        """Enforces the limits at intervals, and whenever a request is about to be answered."""
        pause = _WATCH_SECONDS
        while True:
            try:
                checked = self._wanted_checks.get(timeout=pause)
            except queue.Empty:
                checked = threading.Event()
            started = time.thread_time()
            self._limits.enforce()
            checked.set()
            # With very many files to measure, this still takes only a fifth of a core.
            pause = max(_WATCH_SECONDS, 4 * (time.thread_time() - started))
            self._end_if_idle()

    def _end_if_idle(self) -> None:
        with self._accepting:
            if not self._running and time.monotonic() - self._last_used >= self._ttl:
                # This promises that no request without a reply was started.
                self.send({"expired": True})
                os._exit(0)


def main(encoded_settings: str) -> None:
    settings = json.loads(encoded_settings)
    ttl = settings.pop("ttl")
    forbid_inspection()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.stack_size(_STACK_BYTES)
    limits = Limits(**settings)
    limits.impose()
    for folder in (os.environ["INPUT_DIR"], os.environ["OUTPUT_DIR"], "/tmp/large_tool_results"):
        with suppress(OSError):
            os.mkdir(folder)

    supervisor = Supervisor(limits, ttl)
    threading.Thread(target=supervisor.listen, daemon=True).start()
    supervisor.send({"ready": True})
    try:
        supervisor.watch()
    finally:
        os._exit(0)  # If usage cannot be measured, the sandbox must not go on unwatched.
