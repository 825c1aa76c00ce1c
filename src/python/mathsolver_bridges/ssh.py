"""`--sandbox ssh`, on this machine: starts `ssh_host` at the destination, and relays to it."""

import json
import shlex
import subprocess
import tempfile
from contextlib import suppress

from mathsolver_sandbox.protocol import Failure, Message, encode

from .bridge import LONGEST_OUTPUT, Fatal, announce_wait, answer_requests
from .programs import Finished, locate, module_command, module_sources
from .ssh_host import GREETING

_SSH_FAILED = 255
_MOST_LINES_BEFORE_GREETING = 1000
# Who the host is, how it is reached and whether it is trusted are left to the user's configuration.
_OPTIONS = (
    *("-T", "-a", "-x", "-oBatchMode=yes", "-oClearAllForwardings=yes", "-oRemoteCommand=none"),
    "-oServerAliveInterval=30",
    "-oControlMaster=no",  # We may be killed at any time, which would end those who share ours.
)


class _Connection:
    def __init__(self, destination: str, python: str) -> None:
        ssh = locate("ssh", "Install OpenSSH's client (sudo apt install openssh-client).")
        self._destination = destination
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [ssh, *_OPTIONS, "--", destination, shlex.join(module_command(python, "ssh_host"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )
        announce_wait(f"ssh to reach {destination}")
        self._send(module_sources())
        for _ in range(_MOST_LINES_BEFORE_GREETING):  # A login script may print some.
            if (line := self._receive()).endswith(GREETING):
                return
            if not line:
                break
        ended = self._end()
        if ended.status == _SSH_FAILED:
            raise Failure(
                "failed",
                f"ssh could not connect. See that `ssh {destination} true` works without asking "
                f"for a password or about a host key. It said: {ended.complaint()}",
            )
        raise Fatal(
            f"{python} could not be started on {destination}. Install Python 3.10 or later there, "
            f"or give its path with --sandbox-image. It said: {ended.complaint()}"
        )

    def _send(self, data: bytes) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # No reply will come, which is reported.
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _receive(self) -> bytes:
        assert self._process.stdout
        return self._process.stdout.readline(2 * LONGEST_OUTPUT)

    def _end(self) -> Finished:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._process.kill()
        self._errors.seek(max(self._errors.seek(0, 2) - 2000, 0))
        return Finished(self._process.wait(), b"", self._errors.read())

    def is_open(self) -> bool:
        return self._process.poll() is None

    def exchange(self, request: Message) -> Message:
        self._send(encode(request))
        with suppress(ValueError):
            reply: Message = json.loads(self._receive())
            return reply
        raise Failure(
            "failed",
            f"The connection to {self._destination} was lost before the reply came, so what was "
            f"asked may or may not have been done. ssh said: {self._end().complaint()}",
        )


def main() -> None:
    hello: Message = {}
    connection: _Connection | None = None

    def answer(request: Message) -> Message:
        nonlocal hello, connection
        hello = hello or request
        if connection is None or not connection.is_open():
            # The command starts in the home folder, and its words are quoted.
            python = hello["image"].removeprefix("~/") or "python3"
            connection = _Connection(hello["endpoint"], python)
            if request is not hello:
                connection.exchange(hello)
        return connection.exchange(request)

    answer_requests(answer)
