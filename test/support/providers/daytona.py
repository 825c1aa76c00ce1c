"""Daytona: minutes, kept for ever once stopped, ten seconds for a command, and only text."""

from .common import NEVER, Provider, Raw, as_text, require, route


class StandIn(Provider):
    prefix = "/api"

    def error_body(self, refusal):
        return {"statusCode": refusal.status, "message": refusal.message, "error": "Error"}

    def describe(self, box):
        state = "started" if self.is_running(box) else "stopped"
        return {
            "id": box.id,
            "name": box.name,
            "state": "destroying" if box.deleted else "creating" if box.starting else state,
            "networkBlockAll": box.blocked and not self.leaky,
            "toolboxProxyUrl": f"{self.data_url}/toolbox",
            **box.settings,
        }

    def toolbox(self, id):
        box = self.get(id)
        require(self.is_running(box) and not box.starting, "Is the Sandbox started?")
        return self.touch(box)

    @route("create", "POST", "/api/sandbox")
    def create(self, request):
        body = request.json
        self.require_unused(body["name"])
        idle, kept = body.get("autoStopInterval", 15), body.get("autoDeleteInterval", -1)
        require(isinstance(idle, int), "autoStopInterval must be an integer")
        times = (idle * 60 or NEVER, NEVER if kept < 0 else kept * 60)
        image, blocked = body.get("snapshot", "default"), body.get("networkBlockAll", False)
        return self.describe(self.add(body["name"], image, blocked, *times, labels=body["labels"]))

    @route("find", "GET", "/api/sandbox/{id}")
    def look(self, request, id):
        box = self.get(id)
        box.starting = False
        return self.describe(box)

    @route("renew", "POST", "/api/sandbox/{id}/last-activity")
    def renew(self, request, id):
        self.toolbox(id)
        return Raw(status=201)

    @route("delete", "DELETE", "/api/sandbox/{id}")
    def destroy(self, request, id):
        box = self.get(id)
        require(not box.starting, "Sandbox state change in progress", 409)
        self.delete(box)
        return self.describe(box)

    @route("execute", "POST", "/toolbox/{id}/process/execute")
    def execute(self, request, id):
        body = request.json
        outcome = self.toolbox(id).machine.run(
            ["sh", "-c", body["command"]], body.get("timeout", 10)
        )
        require(not outcome.timed_out, "command execution timeout", 408)
        return {"exitCode": outcome.exit_code, "result": as_text(outcome.stdout + outcome.stderr)}

    @route("upload", "POST", "/toolbox/{id}/files/upload-v2")
    def upload(self, request, id):
        self.write(self.toolbox(id), request.query["path"], request.form["file"])
        return {}

    @route("download", "GET", "/toolbox/{id}/files/download")
    def download(self, request, id):
        return self.read(self.toolbox(id), request.query["path"])
