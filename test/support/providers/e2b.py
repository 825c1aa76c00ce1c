"""E2B: seconds, no names, Connect frames, and no exit code when that is zero."""

import base64
import json
import struct
from urllib.parse import parse_qsl

from .common import KEY, Provider, Raw, require, route

DATE = "2026-01-01T00:00:00Z"


def envelope(message, flags=0):
    text = json.dumps(message).encode()
    return struct.pack(">BI", flags, len(text)) + text


class StandIn(Provider):
    key_header = ("x-api-key", KEY)

    def authorize(self, request):
        if "e2b-sandbox-id" in request.headers:
            require("x-api-key" not in request.headers, "the account's key entered a sandbox")
        else:
            super().authorize(request)

    def error_body(self, refusal):
        return {"code": refusal.status, "message": refusal.message}

    def describe(self, box):
        return {
            "sandboxID": box.id,
            "templateID": box.image,
            "clientID": "client",
            "envdVersion": "0.3.9" if box.image == "old" else "0.5.0",
            "envdAccessToken": f"token-of-{box.id}",
        }

    def daemon(self, request):
        box = self.boxes.get(request.headers.get("e2b-sandbox-id"))
        require(box and self.is_running(box), "The sandbox was not found", 502)
        require(request.headers.get("e2b-sandbox-port") == "49983", "nothing on that port", 502)
        require(request.headers.get("x-access-token") == f"token-of-{box.id}", "bad token", 401)
        if box.image == "old":  # Its daemon has no default user.
            is_named = request.headers.get("authorization") == "Basic dXNlcjo="
            require(request.query.get("username") if request.query else is_named, "no user", 401)
        return box

    def seconds(self, request):
        timeout = request.json.get("timeout", 300)
        require(isinstance(timeout, int) and timeout <= 3600, "Timeout cannot be over 1 hour")
        return timeout

    @route("create", "POST", "/v2/sandboxes")
    def create(self, request):
        body = request.json
        blocked = body.get("allow_internet_access") is False
        metadata = body.get("metadata", {})
        box = self.add("", body["templateID"], blocked, self.seconds(request), metadata=metadata)
        return Raw(json.dumps(self.describe(box)).encode(), "application/json", 201)

    @route("find", "GET", "/v2/sandboxes")
    def search(self, request):
        wanted = dict(parse_qsl(request.query.get("metadata", "")))
        facts = {"state": "running", "startedAt": DATE, "endAt": DATE}
        return [
            {"sandboxID": box.id, "templateID": box.image, **facts, **box.settings}
            for box in self.stored()
            if wanted.items() <= box.settings["metadata"].items()
        ]

    @route("connect", "POST", "/v2/sandboxes/{id}/connect")
    def connect(self, request, id):
        box = self.get(id)
        box.expires = max(box.expires, self.now + self.seconds(request))
        return self.describe(box)

    @route("renew", "POST", "/sandboxes/{id}/timeout")
    def renew(self, request, id):
        self.get(id).expires = self.now + self.seconds(request)
        return Raw(status=204)

    @route("delete", "DELETE", "/sandboxes/{id}")
    def kill(self, request, id):
        self.delete(self.get(id))
        return Raw(status=204)

    @route("execute", "POST", "/process.Process/Start")
    def start(self, request):
        box = self.daemon(request)
        require(request.headers["content-type"] == "application/connect+json", "bad type", 415)
        require(request.body[:5] == struct.pack(">BI", 0, len(request.body) - 5), "bad frame")
        process = json.loads(request.body[5:])["process"]
        timeout = int(request.headers.get("connect-timeout-ms", 3_600_000)) / 1000
        # A login shell would replace the PATH of the machine that stands in for the image.
        words = [process["cmd"], *(word for word in process["args"] if word != "-l")]
        outcome = box.machine.run(words, timeout)

        events = [{"start": {"pid": 7}}, {"keepalive": {}}]
        for stream, output in (("stdout", outcome.stdout), ("stderr", outcome.stderr)):
            pieces = (output[at : at + 32767] for at in range(0, len(output), 32767))
            events += ({"data": {stream: base64.b64encode(piece).decode()}} for piece in pieces)
        ending = {"error": {"code": "deadline_exceeded"}} if outcome.timed_out else {}
        if not outcome.timed_out:
            code = {"exitCode": outcome.exit_code} if outcome.exit_code else {}
            events.append({"end": {"exited": True, "status": "exit status", **code}})
        frames = b"".join(envelope({"event": event}) for event in events)
        return Raw(frames + envelope(ending, 2), "application/connect+json")

    @route("upload", "POST", "/files")
    def upload(self, request):
        path = request.query["path"]
        self.write(self.daemon(request), path, request.form["file"])
        return [{"name": path.rpartition("/")[2], "type": "file", "path": path}]

    @route("download", "GET", "/files")
    def download(self, request):
        return self.read(self.daemon(request), request.query["path"])
