"""What a stand-in's sandbox runs on: the local sandbox, reached as the library reaches it."""

import base64
import itertools
import json
import shlex
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).parents[3] / "src" / "python"
MARK = b"\n--standard error--\n"

# A provider's image sets none of our variables.
PLAIN = "env -u INPUT_DIR -u OUTPUT_DIR -u MPLBACKEND -u PYTHONUNBUFFERED"
HIDE_PACKAGES = (
    "mkdir -p /tmp/.bare; printf '#!/bin/sh\\nexec /opt/python/bin/python3 -S \"$@\"' "
    "> /tmp/.bare/python3; chmod +x /tmp/.bare/python3; PATH=/tmp/.bare:$PATH; "
)


@dataclass
class Outcome:
    stdout: bytes
    stderr: bytes
    exit_code: int
    timed_out: bool


class Machine:
    """It starts when first used. The image `bare` has Python, but no packages."""

    def __init__(self, folder, image):
        self._folder = folder
        self._prefix = HIDE_PACKAGES if image == "bare" else ""
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._waiting = {}
        self._process = None
        self._stopped = False

    def _start(self):
        package = SOURCES / "mathsolver_sandbox"
        sources = {str(f.relative_to(SOURCES)): f.read_text() for f in package.rglob("*.py")}
        sources["mathsolver_sandbox/capture.py"] += "\nKEPT_BYTES = 64 << 20\n"
        launcher, theirs = socket.socketpair()
        self._channel, monitors = socket.socketpair()
        # Once its input has closed, the launcher ends with this one sandbox.
        with launcher, theirs, monitors:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-c", (package / "boot.py").read_text()],
                stdin=theirs,
                stdout=subprocess.PIPE,
            )
            setup = {"sources": sources, "packages": [], "cache": f"{self._folder}/cache"}
            launcher.sendall(json.dumps(setup).encode() + b"\n")
            with self._process.stdout as said:
                said.readline()
            socket.send_fds(launcher, [b"p"], [monitors.fileno()])
        self._lines = filter(bytes.strip, self._channel.makefile("rb"))
        limits = {"memory": 2048, "disk": 2048, "processes": 256}
        store = f"{self._folder}/store"
        self._send({"action": "run", "store": store, "name": "", "ttl": 3600, "limits": limits})
        greeting = json.loads(next(self._lines))
        assert "ready" in greeting, greeting
        threading.Thread(target=self._read, daemon=True).start()

    def _send(self, message):
        self._channel.sendall(json.dumps(message).encode() + b"\n")

    def _read(self):
        with suppress(ConnectionResetError, json.JSONDecodeError):  # It was stopped meanwhile.
            for line in self._lines:
                if "id" in (message := json.loads(line)):
                    self._waiting.pop(message["id"]).set_result(message["reply"])
        with self._lock:
            self._stopped = True
            for future in self._waiting.values():
                future.set_exception(ConnectionAbortedError())

    def _call(self, **request):
        with self._lock:
            if self._stopped:
                raise ConnectionAbortedError
            if self._process is None:
                self._start()
            future = self._waiting[number := next(self._numbers)] = Future()
            self._send({"id": number, "request": request})
        return future.result()

    def run(self, words, timeout):
        line = (
            f"{self._prefix}errors=$(mktemp); {PLAIN} {shlex.join(words)} 2>$errors; status=$?; "
            f"printf %s '{MARK.decode()}'; cat $errors; rm $errors; exit $status"
        )
        encoded = base64.b64encode(line.encode()).decode()
        reply = self._call(op="command", command=encoded, timeout=timeout)
        stdout, _, stderr = base64.b64decode(reply["base64"]).partition(MARK)
        return Outcome(stdout, stderr, reply["exit_code"], reply["timed_out"])

    def write(self, path, content):
        data = base64.b64encode(content).decode()
        return "error" not in self._call(op="put", path=path, offset=0, data=data)

    def read(self, path):
        reply = self._call(op="get", path=path, offset=0, length=64 << 20)
        return None if "error" in reply else base64.b64decode(reply["data"])

    def stop(self):
        with self._lock:
            self._stopped = True
            if self._process:
                self._channel.shutdown(socket.SHUT_WR)
        if self._process:
            self._process.wait()
