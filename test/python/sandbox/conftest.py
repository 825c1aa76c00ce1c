"""Drives the local sandbox's launcher as the library does, with no build."""

import base64
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[3] / "src" / "python"
ORDINARY_USER = 54321
LIMITS = {"memory": 400, "disk": 100, "processes": 64}


class Sandbox:
    def __init__(self, connection, request):
        self.connection, self.lines = connection, connection.makefile("rb")
        self.numbers = itertools.count()
        self.send(request)
        self.greeting = self.receive()

    def send(self, message):
        self.connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self):
        return next((json.loads(line) for line in self.lines if line.strip()), None)

    def call(self, **request):
        self.send({"id": next(self.numbers), "request": request})
        return self.receive()["reply"]

    def run(self, operation, **code):
        session = {"name": "session", "shared": False}
        return self.call(
            op=operation, session=session, timeout=60, call_id="call", longest=80000, **code
        )

    def python(self, code):
        return self.run("python", code=code)

    def value(self, code):
        reply = self.python(code)
        assert reply["exit_code"] == 0, reply
        return reply["output"].strip()

    def shell(self, command):
        return self.run("execute", command=command)["output"]

    def download(self, path):
        return base64.b64decode(self.call(op="get", path=path, offset=0, length=1 << 24)["data"])

    def is_fork(self):
        return "template" in self.shell("cat /proc/1/cmdline")

    def close(self):
        if self.connection.fileno() >= 0:
            self.connection.shutdown(socket.SHUT_WR)
            self.lines.read()
            self.lines.close()
            self.connection.close()


class Launcher:
    """As `user`, if we are root. Its folder is open to all."""

    def __init__(self, folder, user, variables, settings):
        self.folder, self.store, self.sandboxes = folder, folder / "store", []
        self.input, theirs = socket.socketpair()
        identity = {"user": user, "group": user, "extra_groups": []} if user else {}
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-I", "-c", (SOURCES / "mathsolver_sandbox/boot.py").read_text()],
                stdin=theirs,
                stdout=subprocess.PIPE,
                cwd=folder,
                env={"PATH": os.environ["PATH"], "TMPDIR": str(folder), **variables},
                start_new_session=True,
                **(identity if os.geteuid() == 0 else {}),
            )
        files = (SOURCES / "mathsolver_sandbox").rglob("*.py")
        sources = {str(file.relative_to(SOURCES)): file.read_text() for file in files}
        opening = {"sources": sources, "packages": [], "cache": str(folder / "cache"), **settings}
        self.input.sendall(json.dumps(opening).encode() + b"\n")
        assert self.process.stdout.readline() == b"{}\n"

    def open(self, shares=True, limits=LIMITS, **request):
        ours, theirs = socket.socketpair()
        ours.settimeout(200)
        with theirs:
            socket.send_fds(self.input, [b"t" if shares else b"p"], [theirs.fileno()])
        usual = {"action": "run", "store": str(self.store), "name": "", "ttl": 0, "limits": limits}
        self.sandboxes.append(Sandbox(ours, usual | request))
        return self.sandboxes[-1]

    def close_sandboxes(self):
        while self.sandboxes:
            self.sandboxes.pop().close()

    def end(self):
        self.close_sandboxes()
        self.input.close()
        self.process.stdout.close()
        self.process.wait(200)


@contextmanager
def _launch(ordinary=False, variables=(), **settings):
    if not shutil.which("bwrap"):
        pytest.skip("bubblewrap is not installed")
    if ordinary and os.geteuid() == 0:
        trial = subprocess.run(
            ["setpriv", f"--reuid={ORDINARY_USER}", "test", "-x", sys.executable], check=False
        )
        if trial.returncode != 0:
            pytest.skip("other users cannot reach this Python")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        user = ORDINARY_USER if ordinary else None
        launcher = Launcher(Path(folder), user, dict(variables), settings)
        try:
            yield launcher
        finally:
            launcher.end()


@pytest.fixture(scope="session")
def launch():
    """For a test that needs a launcher of its own."""
    return _launch


@pytest.fixture(scope="session")
def _launchers():
    with _launch() as ours:
        yield ours


@pytest.fixture
def launcher(_launchers):
    yield _launchers
    _launchers.close_sandboxes()


@pytest.fixture
def sandbox(launcher):
    return launcher.open()
