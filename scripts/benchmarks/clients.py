"""The clients that are compared, the server that they talk to, and how a run is measured."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import PROGRAM, ROOT, environment

SOURCES = ROOT / "scripts" / "benchmarks" / "sdks"
TOOLS = ROOT / "build-bench"
OURS = "mathsolver"
RESULTS_ONLY = "mathsolver --no-reports"
GO_HTTP2 = "Go, HTTP/2"
CLIENTS = (OURS, "Go", GO_HTTP2, "TypeScript", "Python")


@dataclass(frozen=True)
class Work:
    """The fields after `jobs` are those of sdks/server."""

    solves: int = 1
    jobs: int = 1
    deltas: int = 300
    files: int = 2
    size: int = 50_000
    pace: int = 0
    latency: int = 0
    input: int = 0
    formulas: int = 0

    def questions(self) -> list[str]:
        asked = " ".join(f"{name}={value}" for name, value in list(vars(self).items())[2:])
        return [f"Problem {number} with {asked}" for number in range(self.solves)]


@dataclass(frozen=True)
class Cost:
    """Of the whole process."""

    wall: float
    cpu: float
    mebibytes: float


@dataclass(frozen=True)
class Server:
    url: str
    authority: str
    scratch: str
    variables: dict[str, str]
    has_http2: bool


def install() -> None:
    def run(*command: str | Path, folder: Path = TOOLS) -> None:
        subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)

    TOOLS.mkdir(exist_ok=True)
    run("go", "build", "-o", TOOLS, "./...", folder=SOURCES)
    for name in ("package.json", "typescript_client.mjs"):
        shutil.copy(SOURCES / name, TOOLS)
    run("npm", "install", "--silent", "--no-audit", "--no-package-lock")
    if not (TOOLS / "venv").exists():
        run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/python", "-m", "pip", "install", "-q", "-r", SOURCES / "requirements.txt")


@contextmanager
def _started(*command: str | Path) -> Iterator[str]:
    """A server prints its URL, and ends when its input closes."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout
        yield process.stdout.readline().decode().strip()


@contextmanager
def serving() -> Iterator[tuple[Server, Server]]:
    """The two settings: the system's OpenSSL configuration with a plain Python server, and
    OpenSSL's own defaults with a Go server."""
    authority = str(TOOLS / "authority.pem")
    with (
        # On the checkout's disk: /tmp may be memory, where fsync is free.
        tempfile.TemporaryDirectory(dir=TOOLS) as scratch,
        _started(TOOLS / "server", authority) as fast,
        _started(sys.executable, SOURCES / "plain_server.py", fast, authority) as plain,
    ):
        yield (
            Server(plain, authority, scratch, {}, has_http2=False),
            Server(fast, authority, scratch, {"OPENSSL_CONF": os.devnull}, has_http2=True),
        )


def _command(client: str, work: Work, server: Server) -> list[str]:
    if client in (OURS, RESULTS_ONLY):
        flags = ["--no-check", "--out", "out", "--ca-file", server.authority, *client.split()[1:]]
        if work.solves == 1:
            return [PROGRAM, work.questions()[0], *flags]
        return [PROGRAM, "batch", "questions.txt", "--jobs", str(work.jobs), *flags]
    program = {
        "TypeScript": ["node", TOOLS / "typescript_client.mjs"],
        "Python": [TOOLS / "venv/bin/python", SOURCES / "python_client.py"],
    }.get(client, [TOOLS / "go_client"])
    return [*map(str, program), "questions.txt", str(work.jobs), "out"]


def _require_whole_job(client: str, work: Work, out: Path) -> None:
    if client == RESULTS_ONLY:
        texts = next(out.rglob("results.jsonl")).read_text().splitlines()
    else:
        texts = [
            path.read_text() for path in out.glob("reports/*.md" if client == OURS else "*.md")
        ]
    sizes = [path.stat().st_size for path in out.rglob("*.png")]
    if len(texts) != work.solves or sizes != [work.size] * (work.solves * work.files):
        raise RuntimeError(f"{client} did not write every report and file")
    if texts[0].count("Factor the") != len(range(0, work.deltas, 5 if work.formulas else 8)):
        raise RuntimeError(f"{client} lost some of the text")


def run(client: str, work: Work, server: Server) -> Cost:
    variables = environment(server.url) | {
        "NODE_EXTRA_CA_CERTS" if client == "TypeScript" else "SSL_CERT_FILE": server.authority,
        "SSL_CERT_DIR": os.devnull,
        **server.variables,
        "HTTP2": "1" if client.endswith("HTTP/2") else "0",
    }
    folder = Path(tempfile.mkdtemp(dir=server.scratch))
    (folder / "out").mkdir()
    (folder / "questions.txt").write_text("\n".join(work.questions()))
    os.sync()
    measured = [TOOLS / "measure", *_command(client, work, server)]
    figures = subprocess.check_output(measured, cwd=folder, env=variables)
    _require_whole_job(client, work, folder / "out")
    # Emptied, not deleted: ext4 is slow to make files where others have just gone.
    for path in folder.rglob("*.*"):
        os.truncate(path, 0)
    return Cost(*map(float, figures.split()))
