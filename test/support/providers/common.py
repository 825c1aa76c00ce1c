"""What all the stand-ins have: routes, sandboxes that expire, and a clock that a test moves."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP

from .machine import Machine

KEY = "dummy-provider-key"
NEVER = float("inf")


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes

    @property
    def json(self):
        if not self.headers.get("content-type", "").startswith("application/json"):
            raise Refusal(415, "the body must be JSON")
        return json.loads(self.body)

    @property
    def form(self):
        head = f"Content-Type: {self.headers['content-type']}\r\n\r\n".encode()
        parts = BytesParser(policy=HTTP).parsebytes(head + self.body).iter_parts()
        return {
            part.get_param("name", header="content-disposition"): part.get_payload(decode=True)
            for part in parts
        }


@dataclass
class Raw:
    """A reply that is not plain JSON with status 200."""

    body: bytes = b""
    type: str = "application/octet-stream"
    status: int = 200


class Refusal(Exception):
    def __init__(self, status, message):
        self.status = status
        self.message = message


def require(condition, message, status=400):
    if not condition:
        raise Refusal(status, message)


def as_text(output):
    """What a transport for text does to bytes."""
    return output.decode(errors="replace").replace("\0", "")


def route(operation, method, pattern):
    def mark(handler):
        handler.route = (operation, method, pattern)
        return handler

    return mark


@dataclass
class Box:
    id: str
    name: str
    image: str
    blocked: bool
    ttl: float
    machine: Machine
    created: float
    expires: float
    kept_for: float
    """How long it is stored, and paid for, once it has stopped."""
    settings: dict = field(default_factory=dict)
    starting: bool = True
    deleted: bool = False


class Provider:
    prefix = ""
    key_header = ("authorization", f"Bearer {KEY}")

    def __init__(self, url, folder):
        self.url = self.data_url = url
        self.now = float(int(time.time()))
        self.leaky = False
        self.boxes = {}
        self.most_alive = 0
        self._folder = folder
        self._lock = threading.Lock()

    def find_route(self, request):
        for handler in (getattr(self, name) for name in dir(self)):
            operation, method, pattern = getattr(handler, "route", (None, None, ""))
            expression = re.sub(r"\{\w+}", "([^/]+)", pattern)
            if method == request.method and (match := re.fullmatch(expression, request.path)):
                return operation, pattern, lambda h=handler: h(request, *match.groups())
        raise Refusal(404, f"no route {request.method} {request.path}")

    def authorize(self, request):
        name, value = self.key_header
        require(request.headers.get(name) == value, f"bad key {request.headers.get(name)}", 401)

    def error_body(self, refusal):
        return {"message": refusal.message}

    def add(self, name, image, blocked, ttl, kept_for=0, **settings):
        require(image != "unknown", f"image {image} not found", 404)
        with self._lock:
            id = f"sb{len(self.boxes) + 1}"
            machine = Machine(self._folder, image)
            times = (self.now, self.now + ttl, kept_for)
            box = self.boxes[id] = Box(id, name, image, blocked, ttl, machine, *times, settings)
            self.most_alive = max(self.most_alive, len(self.stored()))
        return box

    def is_running(self, box):
        return not box.deleted and self.now < box.expires

    def stored(self):
        boxes = list(self.boxes.values())
        return [box for box in boxes if not box.deleted and self.now < box.expires + box.kept_for]

    def get(self, key):
        """By id or name."""
        found = [box for box in self.stored() if key in (box.id, box.name)]
        require(found, f"sandbox {key} not found", 404)
        return found[0]

    def require_unused(self, name):
        require(all(box.name != name for box in self.stored()), f"{name} already exists", 409)

    def touch(self, box):
        box.expires = self.now + box.ttl
        return box

    def delete(self, box):
        box.deleted = True
        box.machine.stop()

    def advance(self, seconds):
        self.now += seconds
        for box in list(self.boxes.values()):
            if not self.is_running(box):
                box.machine.stop()

    def write(self, box, path, content):
        require(box.machine.write(path, content), f"{path} cannot be written")

    def read(self, box, path):
        content = box.machine.read(path)
        require(content is not None, f"{path} not found", 404)
        return Raw(content)
