"""`--sandbox ssh`, at the destination: holds one local sandbox between connections, until its TTL.

It is outside the sandbox, where code can neither stop it nor move the deadline. The sandbox ends
and its files are removed when the keeper's pipe to it closes, even if the keeper is killed.
"""

import itertools
import json
import os
import queue
import socket
import sys
import threading
import time
from contextlib import suppress

from mathsolver_sandbox.forking import silence
from mathsolver_sandbox.local import bubblewrap, privileges
from mathsolver_sandbox.local.store import Store, locked
from mathsolver_sandbox.protocol import Message, encode, error_reply

from .bridge import Gone
from .ssh_host import address_of, ask_keeper, state_folder

_NEVER = 1e9
_WATCH_SECONDS = 0.5
_NETWORK_FILES = ("/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/ssl/certs", "/etc/pki/ca-trust")


def _run_sandbox(limits: Message, network: bool) -> None:
    store = Store(state_folder("sandboxes"))
    store.sweep()
    with store.use("", _NEVER) as workspace:
        # The first place on the path is the archive that this module came in.
        plan = bubblewrap.plan(workspace.path, None, sys.path[0], {**limits, "ttl": _NEVER})
        if network:
            at = plan.arguments.index("--remount-ro")
            binds = (word for path in _NETWORK_FILES for word in ("--ro-bind-try", path, path))
            plan.arguments[at:at] = ["--share-net", *binds]
        status, complaint = privileges.run_unprivileged(plan)
    if status != 0:
        raise bubblewrap.explain(complaint)


class _Sandbox:
    """The local sandbox's supervisor, at the far end of two pipes."""

    def __init__(self, limits: Message, network: bool) -> None:
        their_input, self._requests = os.pipe()
        replies, their_output = os.pipe()
        self._launcher = os.fork()
        if self._launcher == 0:
            try:
                os.close(self._requests)
                os.dup2(their_input, 0)
                os.dup2(their_output, 1)
                silence(2)
                _run_sandbox(limits, network)
            except Exception as error:
                os.write(1, encode(error_reply(error)))
            finally:
                os._exit(0)
        os.close(their_input)
        os.close(their_output)
        self._replies = open(replies, "rb")  # noqa: SIM115
        self._numbers = itertools.count()
        self._waiting: dict[int, queue.SimpleQueue[Message]] = {}
        self._writing = threading.Lock()
        self.ended = threading.Event()

        first = json.loads(self._replies.readline() or "{}")
        if "ready" not in first:
            sys.exit(first.get("message", "The sandbox ended at once."))
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        try:
            for message in map(json.loads, self._replies):
                if waiting := self._waiting.pop(message.get("id"), None):
                    waiting.put(message["reply"])
        finally:
            self.ended.set()

    def call(self, request: Message) -> Message:
        """Never returns if the sandbox ends first, since the keeper then ends too."""
        number = next(self._numbers)
        reply = self._waiting[number] = queue.SimpleQueue()
        with self._writing, open(self._requests, "wb", closefd=False) as pipe:
            pipe.write(encode({"id": number, "request": request}))
        return reply.get()

    def end(self) -> None:
        """Returns when its files are gone."""
        silence(self._requests)
        os.waitpid(self._launcher, 0)


class _Keeper:
    def __init__(self, name: str, ttl: int, sandbox: _Sandbox) -> None:
        self._name, self._sandbox = name, sandbox
        self._deadline = time.monotonic() + ttl
        self._listener = socket.socket(socket.AF_UNIX)
        self._deleters: list[socket.socket] = []

    def claim_name(self) -> bool:
        """False if another keeper has it."""
        with locked(state_folder("sockets")), address_of(self._name) as address:
            with suppress(Gone):
                ask_keeper(self._name, {"op": "find"})
                return False
            with suppress(FileNotFoundError):
                os.unlink(address)
            self._listener.bind(address)
            self._listener.listen()
        threading.Thread(target=self._accept, daemon=True).start()
        return True

    def _accept(self) -> None:
        while True:
            connection = self._listener.accept()[0]
            threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        with connection, connection.makefile("rb") as lines, suppress(OSError, ValueError):
            request = json.loads(lines.readline())
            reply: Message = {}
            if request["op"] == "delete":
                self._deleters.append(connection.dup())
                self._sandbox.ended.set()
                return
            if request["op"] == "renew":
                self._deadline = time.monotonic() + request["ttl"]
            elif request["op"] != "find":
                reply = self._sandbox.call(request)
            connection.sendall(encode(reply))

    def keep(self) -> None:
        while time.monotonic() < self._deadline and not self._sandbox.ended.wait(_WATCH_SECONDS):
            pass
        with address_of(self._name) as address, suppress(FileNotFoundError):
            os.unlink(address)
        self._sandbox.end()
        for deleter in self._deleters:
            with suppress(OSError):
                deleter.sendall(encode({}))


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    if os.fork():
        os._exit(0)
    sandbox = _Sandbox(request["limits"], request["network"])
    keeper = _Keeper(request["name"], request["ttl"], sandbox)
    is_ours = keeper.claim_name()
    os.write(1, b"ready\n")
    silence(0, 1, 2)
    if is_ours:
        keeper.keep()
