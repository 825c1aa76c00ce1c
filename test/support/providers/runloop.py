"""Runloop: pages with no filter by name, a policy for the network, and the last 100 lines."""

import re
from concurrent.futures import ThreadPoolExecutor, wait

from .common import Provider, as_text, require, route

UUID_V7 = r"[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"
# The real wait is 25 s. The real limit on output is not documented, only that there is one.
WAIT_SECONDS = 0.4
MOST_OUTPUT = 1 << 20
# Somebody else's, which fill the first page.
OTHERS = [{"id": f"other{n}", "name": "mathsolver-other", "status": "running"} for n in range(120)]


class StandIn(Provider):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.policies = {"np0": self.policy("np0", "mathsolver-no-network-but-pypi", True)}
        self.executions = []
        self.threads = ThreadPoolExecutor(32)

    def policy(self, id, name, allow_all):
        return {"id": id, "name": name, "egress": {"allow_all": allow_all, "allowed_hostnames": []}}

    def describe(self, box):
        status = "provisioning" if box.starting else "running"
        return {
            "id": box.id,
            "name": box.name,
            "status": status if self.is_running(box) else "shutdown",
        }

    def known(self, id):
        require(id in self.boxes, "devbox not found", 404)
        return self.boxes[id]

    def running(self, id):
        box = self.known(id)
        require(self.is_running(box) and not box.starting, "the devbox is not running")
        return self.touch(box)

    @route("find policy", "GET", "/v1/network-policies")
    def search_policies(self, request):
        found = [p for p in self.policies.values() if request.query.get("name", "") in p["name"]]
        return {"network_policies": found, "has_more": False}

    @route("create policy", "POST", "/v1/network-policies")
    def create_policy(self, request):
        name = request.json["name"]
        require(name not in self.policies, "the name is taken", 409)
        self.policies[name] = self.policy(name, name, request.json["allow_all"] or self.leaky)
        return self.policies[name]

    @route("create", "POST", "/v1/devboxes")
    def create(self, request):
        body = request.json
        launch = body.get("launch_parameters", {})
        idle = launch.get("lifecycle", {}).get("after_idle", {})
        require(idle.get("on_idle") == "shutdown", "this stand-in only shuts down when idle")
        policy = self.policies.get(launch.get("network_policy_id"))
        blocked = bool(policy) and not policy["egress"]["allow_all"]
        image = body.get("blueprint_name", "default")
        return self.describe(self.add(body["name"], image, blocked, idle["idle_time_seconds"]))

    @route("find", "GET", "/v1/devboxes")
    def search(self, request):
        every = OTHERS + [self.describe(box) for box in list(self.boxes.values())]
        found = [one for one in every if request.query.get("status") in (None, one["status"])]
        if after := request.query.get("starting_after"):
            found = found[[one["id"] for one in found].index(after) + 1 :]
        limit = int(request.query.get("limit", 20))
        return {"devboxes": found[:limit], "has_more": len(found) > limit}

    @route("look", "GET", "/v1/devboxes/{id}")
    def look(self, request, id):
        return self.describe(self.known(id))

    @route("await", "POST", "/v1/devboxes/{id}/wait_for_status")
    def await_status(self, request, id):
        box = self.known(id)
        was_starting, box.starting = box.starting, False
        require(not was_starting, "still provisioning", 408)
        require(self.describe(box)["status"] in request.json["statuses"], "not yet", 408)
        return self.describe(box)

    @route("renew", "POST", "/v1/devboxes/{id}/keep_alive")
    def renew(self, request, id):
        self.running(id)
        return {}

    @route("delete", "POST", "/v1/devboxes/{id}/shutdown")
    def shutdown(self, request, id):
        self.delete(self.known(id))
        return self.describe(self.known(id))

    def execution(self, request, id, number):
        state = {"devbox_id": id, "execution_id": str(number), "status": "running"}
        if not wait([self.executions[number]], WAIT_SECONDS).done:
            return state
        outcome = self.executions[number].result()
        for stream, output in (("stdout", outcome.stdout), ("stderr", outcome.stderr)):
            last = output.splitlines(keepends=True)[-int(request.query.get("last_n", 100)) :]
            shown = b"".join(last)[-MOST_OUTPUT:]
            state |= {stream: as_text(shown), f"{stream}_truncated": shown != output}
        return {**state, "status": "completed", "exit_status": outcome.exit_code}

    @route("execute", "POST", "/v1/devboxes/{id}/execute")
    def execute(self, request, id):
        require(re.fullmatch(UUID_V7, request.json["command_id"]), "command_id is no UUIDv7")
        words = ["bash", "-c", f"echo $PPID > /tmp/.group; {request.json['command']}"]
        self.executions.append(
            run := self.threads.submit(self.running(id).machine.run, words, 3600)
        )
        return self.execution(request, id, self.executions.index(run))

    @route("await command", "POST", "/v1/devboxes/{id}/executions/{execution}/wait_for_status")
    def await_command(self, request, id, number):
        state = self.execution(request, id, int(number))
        require(state["status"] in request.json["statuses"], "still running", 408)
        return state

    @route("kill", "POST", "/v1/devboxes/{id}/executions/{execution}/kill")
    def kill(self, request, id, number):
        """This one can only kill the latest."""
        require(request.json["kill_process_group"], "the command's children would go on")
        self.running(id).machine.run(["bash", "-c", "kill -KILL -- -$(cat /tmp/.group)"], 10)
        return self.execution(request, id, int(number))

    @route("upload", "POST", "/v1/devboxes/{id}/upload_file")
    def upload(self, request, id):
        form = request.form
        self.write(self.running(id), form["path"].decode(), form["file"])
        return {}

    @route("download", "POST", "/v1/devboxes/{id}/download_file")
    def download(self, request, id):
        return self.read(self.running(id), request.json["path"])
