"""LangSmith: whole minutes in seconds, kept for two weeks once stopped, and only text."""

from .common import KEY, NEVER, Provider, Raw, as_text, require, route


class StandIn(Provider):
    prefix = "/api/v2/sandboxes"
    key_header = ("x-api-key", KEY)

    def error_body(self, refusal):
        return {"detail": {"error": "Error", "message": refusal.message}}

    def describe(self, box):
        if box.starting:
            return {"id": box.id, "name": box.name, "status": "provisioning"}
        return {
            "id": box.id,
            "name": box.name,
            "status": "ready" if self.is_running(box) else "stopped",
            "dataplane_url": f"{self.data_url}/dataplane/{box.id}",
        }

    def dataplane(self, id):
        box = self.get(id)
        require(self.is_running(box), "the sandbox is not ready")
        return self.touch(box)

    @route("create", "POST", "/api/v2/sandboxes/boxes")
    def create(self, request):
        body = request.json
        self.require_unused(body["name"])
        idle = body.get("idle_ttl_seconds", 600)
        kept = body.get("delete_after_stop_seconds", 14 * 86400)
        require(idle % 60 == 0 and kept % 60 == 0, "a TTL must be a multiple of 60", 422)
        image = body.get("snapshot_name", "default")
        box = self.add(body["name"], image, False, idle or NEVER, kept or NEVER)
        box.starting = not body["wait_for_ready"]
        return self.describe(box)

    @route("find", "GET", "/api/v2/sandboxes/boxes/{name}")
    def look(self, request, name):
        box = self.get(name)
        box.starting = False
        return self.describe(box)

    @route("delete", "DELETE", "/api/v2/sandboxes/boxes/{name}")
    def destroy(self, request, name):
        self.delete(self.get(name))
        return Raw(status=204)

    @route("execute", "POST", "/dataplane/{id}/execute")
    def execute(self, request, id):
        body = request.json
        words = [body["shell"], "-c", body["command"]]
        outcome = self.dataplane(id).machine.run(words, body.get("timeout", 60))
        streams = {"stdout": as_text(outcome.stdout), "stderr": as_text(outcome.stderr)}
        return {**streams, "exit_code": outcome.exit_code}

    @route("upload", "POST", "/dataplane/{id}/upload")
    def upload(self, request, id):
        self.write(self.dataplane(id), request.query["path"], request.form["file"])
        return {}

    @route("download", "GET", "/dataplane/{id}/download")
    def download(self, request, id):
        return self.read(self.dataplane(id), request.query["path"])
