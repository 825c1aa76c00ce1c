"""Runs the built program at each limit of docs/limits.md, and just past it or without end."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "MB": 10**6}


@pytest.fixture(scope="session")
def limits():
    """The page's values, by the names of its rows."""
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \| (\d[\d,.]*) ?(\w*) \|", page, re.MULTILINE)
    return {
        name: int(float(number.replace(",", "")) * UNITS.get(unit, 1))
        for name, number, unit in rows
    }


def pour(pieces, sink):
    with suppress(OSError), sink:
        for piece in pieces:
            sink.write(piece.encode() if isinstance(piece, str) else piece)


@pytest.fixture
def run(tmp_path, server):
    """Runs the program with `stdin`, any iterable of text, in at most `memory` MiB."""
    program = Path(os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")).resolve()
    if not program.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the built program is missing")

    def run(*arguments, stdin=(), memory=256, terminal=None):
        environment = {"HOME": tmp_path, "ANTHROPIC_API_KEY": "dummy-key-for-tests"}
        environment |= {"ANTHROPIC_BASE_URL": server.url, "MATHSOLVER_PYTHON": sys.executable}
        out, err = tmp_path / "stdout", tmp_path / "stderr"
        with out.open("wb") as stdout, err.open("wb") as stderr:
            process = subprocess.Popen(
                ["/usr/bin/prlimit", f"--data={memory << 20}", "--cpu=120", program, *arguments],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=terminal or stdout,
                stderr=stderr,
            )
        pour(stdin, process.stdin)
        status = process.wait()
        return SimpleNamespace(status=status, out=out.read_text(), err=err.read_text()[-2000:])

    return run


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Files are fetched many at once.


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        self.rfile.read(int(self.headers["content-length"]))
        is_upload = self.path.endswith("/files")
        self.server.requests += not is_upload
        self.answer(self.server.head, ['{"id":"file_1"}'] if is_upload else self.server.reply())

    def do_GET(self):
        is_content = self.path.endswith("/content")
        self.answer("200 OK", self.server.file() if is_content else ["{}"])

    def answer(self, head, pieces):
        with self.connection.makefile("wb") as sink, suppress(OSError):
            sink.write(f"HTTP/1.0 {head}\r\n\r\n".encode())
            pour(pieces, sink)


@pytest.fixture
def server():
    """A Messages API that says what `reply` and `file` yield, however much that is."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.requests, server.head, server.file = 0, "200 OK", lambda: ["a"]
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def solve(run, server):
    """The result of a question, to which each request gets what `reply` yields."""

    def solve(reply, *options, **how):
        server.reply, server.requests = reply, 0
        done = run("-", "--json", "--no-check", "--retries=0", *options, **{"stdin": "?"} | how)
        assert done.out, done.err
        result = json.loads(done.out)
        assert done.status == (0 if result["status"] == "solved" else 1)
        return SimpleNamespace(**result, message=(result["error"] or {}).get("message"))

    return solve
