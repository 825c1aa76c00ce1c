"""Vercel: milliseconds that add up, a snapshot kept by default, lines of JSON, and gzipped tar."""

import io
import json
import tarfile

from .common import NEVER, Provider, Raw, as_text, require, route

LONGEST_SECONDS = 45 * 60


class StandIn(Provider):
    prefix = "/api"

    def authorize(self, request):
        if request.headers.get("authorization", "").count(".") != 2:  # An OIDC token.
            super().authorize(request)
        require(request.query.get("teamId") == "team_dummy", "not a member of that team", 403)

    def error_body(self, refusal):
        return {"error": {"code": "refused", "message": refusal.message}}

    def describe(self, box):
        status = "pending" if box.starting else "running" if self.is_running(box) else "stopped"
        created = int(box.created * 1000)
        common = {"status": status, "createdAt": created, "updatedAt": created}
        size = {"memory": 2048, "vcpus": 1, "region": "iad1", "cwd": "/home/sandbox"}
        times = {"requestedAt": created, "timeout": round((box.expires - box.created) * 1000)}
        names = {"name": box.name, "currentSessionId": box.id}
        return {
            "sandbox": {**names, "persistent": box.kept_for > 0, **common},
            "session": {"id": box.id, **common, **size, **times},
            "routes": [],
        }

    def named(self, request, name):
        require(request.query.get("projectId") == "prj_dummy", "project not found", 404)
        return self.get(name)

    def session(self, id):
        require(self.is_running(self.boxes[id]), "the sandbox has stopped", 410)
        require(not self.boxes[id].starting, "the sandbox is starting", 422)
        return self.boxes[id]

    @route("create", "POST", "/api/v3/sandboxes")
    def create(self, request):
        body = request.json
        require(body["projectId"] == "prj_dummy", "project not found", 404)
        self.require_unused(body["name"])
        ttl = body.get("timeout", 300_000) / 1000
        require(1 <= ttl <= LONGEST_SECONDS, "timeout is out of range")
        blocked = body.get("networkPolicy") == {"mode": "deny-all"}
        kept_for = NEVER if body.get("persistent", True) else 0
        image = body.get("image", "default")
        return self.describe(self.add(body["name"], image, blocked, ttl, kept_for))

    @route("find", "GET", "/api/v2/sandboxes/{name}")
    def look(self, request, name):
        box = self.named(request, name)
        box.starting = False
        return self.describe(box)

    @route("delete", "DELETE", "/api/v2/sandboxes/{name}")
    def destroy(self, request, name):
        self.delete(box := self.named(request, name))
        return self.describe(box)

    @route("renew", "POST", "/api/v2/sandboxes/sessions/{id}/extend-timeout")
    def extend(self, request, id):
        require(request.json["duration"] >= 1000, "duration is too short")
        self.session(id).expires += request.json["duration"] / 1000
        return self.describe(self.boxes[id])

    @route("execute", "POST", "/api/v2/sandboxes/sessions/{id}/cmd")
    def execute(self, request, id):
        body = request.json
        require(body.get("wait"), "this stand-in only runs commands that are waited for")
        timeout = body.get("timeout", 3_600_000) / 1000
        outcome = self.session(id).machine.run([body["command"], *body["args"]], timeout)
        command = {"id": "c", "name": "sh", "args": [], "cwd": "/", "sessionId": id, "startedAt": 0}
        lines = [{"command": {**command, "exitCode": None}}]
        for stream, output in (("stdout", outcome.stdout), ("stderr", outcome.stderr)):
            text = as_text(output) if body.get("logs") else ""
            starts = range(0, len(text), 16000)
            lines += ({"stream": stream, "data": text[at : at + 16000]} for at in starts)
        code = 137 if outcome.timed_out else outcome.exit_code
        lines.append({"command": {**command, "exitCode": code}})
        stream = "".join(json.dumps(line) + "\n" for line in lines)
        return Raw(stream.encode(), "application/x-ndjson")

    @route("upload", "POST", "/api/v2/sandboxes/sessions/{id}/fs/write")
    def upload(self, request, id):
        require(request.headers["content-type"] == "application/gzip", "not gzip", 415)
        folder = request.headers.get("x-cwd", "/home/sandbox").rstrip("/")
        with tarfile.open(fileobj=io.BytesIO(request.body), mode="r:gz") as archive:
            for member in archive:
                require(not member.name.startswith("/"), "an absolute name in the archive")
                content = archive.extractfile(member).read()
                self.write(self.session(id), f"{folder}/{member.name}", content)
        return {}

    @route("download", "POST", "/api/v2/sandboxes/sessions/{id}/fs/read")
    def download(self, request, id):
        return self.read(self.session(id), request.json["path"])
