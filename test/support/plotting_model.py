"""A stand-in for a model, for trying an installed program. It needs only Python itself."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PLOTTING_CODE = """
import matplotlib.pyplot as plt, pandas, scipy, sympy
plt.plot([0, 1, 4])
plt.savefig("outputs/parabola.png")
print(sympy.solve("x**2 - 4"))
"""


class Model(BaseHTTPRequestHandler):
    """Runs code if it is offered the tool, and answers with what the code printed."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        assert self.headers["x-api-key"] == "dummy-key"
        last = request["messages"][-1]["content"]
        result = next((b for b in last if isinstance(b, dict) and b["type"] == "tool_result"), None)
        if not result and any(tool["name"] == "python" for tool in request.get("tools", [])):
            block = {"type": "tool_use", "id": "call_1", "name": "python", "input": {}}
            code = json.dumps({"code": PLOTTING_CODE})
            delta, stop = {"type": "input_json_delta", "partial_json": code}, "tool_use"
        else:
            printed = re.search(r"\[(-?\d, -?\d)\]", json.dumps(result))
            answer = printed[1] if printed else "2, -2"
            block, stop = {"type": "text", "text": ""}, "end_turn"
            delta = {"type": "text_delta", "text": f"The roots are $\\boxed{{{answer}}}$."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": "msg_1",
            "role": "assistant",
            "model": "mock",
            "content": [],
            "usage": usage,
        }
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for kind, fields in {
            "message_start": {"message": message},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
            "message_stop": {},
        }.items():
            data = json.dumps({"type": kind} | fields)
            self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())


@contextmanager
def serve_model(tls=None):
    """Gives the variables that lead to it, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        try:
            yield {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy-key"}
        finally:
            server.shutdown()
