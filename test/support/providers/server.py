"""HTTP for a stand-in, the faults that a test can ask for, and a record of the requests.

`POST /_control` takes any of these, and answers with the state of the sandboxes:

advance   Seconds to move the clock on. It stands still otherwise.
fault     {on, do, times, after}. `on` is an operation, such as `create`, or `any`. The first
          `after` of them go through. `do` is a status to refuse it with, `drop` to do it and hang
          up, `cut` to do it and send half of the answer, `garble` to do it and answer nonsense,
          `hold` to do it and answer on release, or `stall` to do it only on release.
release   Ends the holding and stalling, and clears the faults.
data_url  Where sandboxes are said to be.
leaky     Whether a request to block the network has no effect, and the reply says so.
sought    A text. `saw` then says whether any request has held it.
"""

import json
import threading
from contextlib import contextmanager, suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from urllib.parse import parse_qsl, unquote, urlsplit

from .common import Raw, Refusal, Request


class Cut(Raw):
    """Only the first half of its body is sent."""


def as_raw(reply):
    return reply if isinstance(reply, Raw) else Raw(json.dumps(reply).encode(), "application/json")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def date_time_string(self, timestamp=None):
        return formatdate(self.server.provider.now, usegmt=True)

    def handle(self):
        with suppress(ConnectionError):  # The client has gone, or is to be hung up on.
            super().handle()

    def read_body(self):
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def answer(self):
        address = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        query = dict(parse_qsl(address.query))
        request = Request(self.command, unquote(address.path), query, headers, self.read_body())
        reply = as_raw(self.server.reply_to(request))
        self.send_response(reply.status)
        self.send_header("Content-Type", reply.type)
        self.send_header("Content-Length", str(len(reply.body)))
        if reply.status // 100 == 3:
            self.send_header("Location", f"{self.server.provider.url}/elsewhere")
        self.end_headers()
        if isinstance(reply, Cut):
            self.wfile.write(reply.body[: len(reply.body) // 2])
            raise ConnectionAbortedError
        self.wfile.write(reply.body)

    do_GET = do_POST = do_DELETE = answer


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, name, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        kind = import_module(f".{name}", __package__).StandIn
        self.provider = kind(f"http://127.0.0.1:{self.server_port}", folder)
        self.provider.record = self.record = []
        self.faults = []
        self.released = threading.Event()

    def reply_to(self, request):
        if request.path == "/_control":
            return self.control(json.loads(request.body))
        entry = {"operation": "unknown", "request": request}
        self.record.append(entry)
        try:
            entry["operation"], entry["route"], handle = self.provider.find_route(request)
            self.provider.authorize(request)
            return self.with_fault(entry["operation"], handle, request)
        except Refusal as refusal:
            body = json.dumps(self.provider.error_body(refusal)).encode()
            return Raw(body, "application/json", refusal.status)

    def with_fault(self, operation, handle, request):
        fault = next((f for f in self.faults if f["on"] in (operation, "any") and f["times"]), None)
        if fault is None:
            return handle()
        if fault["after"]:
            fault["after"] -= 1
            return handle()
        fault["times"] -= 1
        released = self.released
        if isinstance(fault["do"], int):
            raise Refusal(fault["do"], f"no, to {request.headers.get(self.provider.key_header[0])}")
        if fault["do"] == "stall":
            released.wait()
        reply = handle()
        if fault["do"] == "drop":
            raise ConnectionAbortedError
        if fault["do"] == "cut":
            return Cut(**vars(as_raw(reply)))
        if fault["do"] == "garble":
            return Raw(b"\x00\xff<html>{", "application/json")
        released.wait()
        return reply

    def control(self, order):
        provider = self.provider
        provider.advance(order.get("advance", 0))
        provider.data_url = order.get("data_url", provider.data_url)
        provider.leaky = order.get("leaky", provider.leaky)
        if "release" in order:
            self.faults = []
            self.released.set()
            self.released = threading.Event()
        if "fault" in order:
            self.faults.append({"times": 1, "after": 0, **order["fault"]})
        operations = [entry["operation"] for entry in list(self.record)]
        boxes = [
            {
                "image": box.image,
                "blocked": box.blocked,
                "left": int(min(box.expires - provider.now, 1e9)),
            }
            for box in provider.stored()
        ]
        return {
            "boxes": boxes,
            "made": len(provider.boxes),
            "most_alive": provider.most_alive,
            "requests": {operation: operations.count(operation) for operation in set(operations)},
            "saw": "sought" in order
            and any(order["sought"] in repr(entry["request"]) for entry in list(self.record)),
        }


@contextmanager
def serve(name, folder):
    with Server(name, folder) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.provider
        finally:
            server.shutdown()
            for box in list(server.provider.boxes.values()):
                box.machine.stop()
