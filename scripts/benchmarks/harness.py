"""What the benchmarks share: the program, a clean environment, and a loopback model."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(ROOT / "build" / "mathsolver")


@dataclass
class Measure:
    wall: float
    cpu: float
    mebibytes: float
    output: str
    children_cpu: float
    """The part of `cpu` that its child processes took."""


def environment(base_url: str = "") -> dict[str, str]:
    clean = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    clean["XDG_CONFIG_HOME"] = os.devnull
    model = {"ANTHROPIC_BASE_URL": base_url, "ANTHROPIC_API_KEY": "dummy-key"}
    return clean | model if base_url else clean


def peak_memory(process: subprocess.Popen[bytes], peak: list[float]) -> None:
    """Follows /proc, because a child's ru_maxrss starts from its parent's."""
    try:
        while text := Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]:
            peak[0] = int(text.split()[0]) / 1024
            time.sleep(0.05)
    except OSError:
        return


def measure(command: Sequence[str], folder: Path, base_url: str = "") -> Measure:
    """Runs the command to its end. The output is its last line."""
    log = folder / "output"
    started = time.perf_counter()
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=environment(base_url), stdout=output, stderr=subprocess.DEVNULL
        )
        peak = [0.0]
        threading.Thread(target=peak_memory, args=(process, peak), daemon=True).start()
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        wall = time.perf_counter() - started
        ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        _, status, usage = os.wait4(process.pid, 0)
    children = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    if status != 0:
        raise RuntimeError(f"{command} failed")
    last_line = log.read_text().rstrip().rpartition("\n")[2]
    return Measure(wall, usage.ru_utime + usage.ru_stime, peak[0], last_line, children)


def write_problems(folder: Path, count: int) -> str:
    rows = (
        json.dumps({"problem": f"Problem {n}: what is 6 * 7?", "answer": "42"})
        for n in range(count)
    )
    (folder / "problems.jsonl").write_text("\n".join(rows))
    return "problems.jsonl"


def event(kind: str, **fields: object) -> bytes:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


OPENING = (
    event("message_start", message={"content": [], "usage": {"input_tokens": 500}})
    + event("content_block_start", index=0, content_block={"type": "text", "text": ""})
    + event("content_block_delta", index=0, delta={"type": "text_delta", "text": r"\boxed{42}"})
)
ENDING = (
    event("content_block_stop", index=0)
    + event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 100})
    + event("message_stop")
)


class Model(BaseHTTPRequestHandler):
    """Answers every question with 42."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.answer()

    def answer(self) -> None:
        self.respond(200, OPENING + ENDING)

    def respond(self, status: int, body: bytes, headers: str = "", withheld: int = 0) -> None:
        head = f"HTTP/1.1 {status} X\r\n{headers}content-length: {len(body) + withheld}\r\n\r\n"
        self.wfile.write(head.encode() + body)


@contextmanager
def serving(model: type[Model]) -> Iterator[str]:
    ThreadingHTTPServer.request_queue_size = 256
    with ThreadingHTTPServer(("127.0.0.1", 0), model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
