import json
import os
import select
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one worker: a file's, and all of test/install."""
    for item in items:
        shared = item.path.parent if item.path.parent.name == "install" else item.path
        item.add_marker(pytest.mark.xdist_group(shared.name))


@pytest.fixture(scope="session")
def test_data():
    """The folder of outside data: `recorded/` and `problems/`."""
    folder = os.environ.get("MATHSOLVER_TEST_DATA")
    if not folder:
        pytest.skip("MATHSOLVER_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture
def built():
    """Finds a program by its path in the build folder."""
    program = Path(os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")).resolve()

    def find(name):
        path = program if name == "mathsolver" else program.parent / name
        if not path.exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} has not been built")
        return str(path)

    return find


class HeldReply(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def event(self, kind, **fields):
        self.wfile.write(
            f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()
        )

    def do_POST(self):
        self.server.asked.put(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        try:
            self.reply()
        except ConnectionError:
            self.server.left.put(True)

    def reply(self):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.event("message_start", message={"content": [], "usage": {"input_tokens": 10}})
        self.event("content_block_start", index=0, content_block={"type": "text", "text": ""})
        self.event("content_block_delta", index=0, delta={"type": "text_delta", "text": "It is "})
        while not self.server.may_answer.is_set():
            if select.select([self.connection], [], [], 0.02)[0]:
                raise ConnectionResetError
        self.event(
            "content_block_delta", index=0, delta={"type": "text_delta", "text": r"\boxed{4}"}
        )
        self.event("content_block_stop", index=0)
        self.event("message_delta", delta={"stop_reason": "end_turn"}, usage={"output_tokens": 5})
        self.event("message_stop")


@pytest.fixture
def held_model():
    """A Messages API that begins each reply, and answers 4 once `may_answer` is set.

    The queue `asked` gets each request, and `left` an item for each client that hangs up.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), HeldReply) as server:
        server.asked, server.left, server.may_answer = Queue(), Queue(), threading.Event()
        server.variables = {
            "ANTHROPIC_API_KEY": "dummy-key-for-tests",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{server.server_port}",
        }
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()
