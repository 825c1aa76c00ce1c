"""The shipped bridges, each as a program that is spoken to in the protocol.

test/support/bridge_checks.cpp puts them under the whole application.
"""

import base64
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from mathsolver_bridges.bridge import Fatal, require_https
from mathsolver_bridges.programs import module_command, module_sources, run_program

SERVE = Path(__file__).parents[2] / "support" / "bridges" / "serve.py"
MODULES = {"docker": "containers", "podman": "containers", "modal": "modal_sdk"}
BACKENDS = ("ssh", "podman", "docker", "openshell", "modal", "agentcore")
NAME = "mathsolver-" + "n" * 52
BARE = {"PATH": os.environ["PATH"], "AWS_EC2_METADATA_DISABLED": "true"}


class Talk:
    def __init__(self, arguments, environment, first=b""):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(arguments, stdin=pipe, stdout=pipe, env=environment)
        self.process.stdin.write(first)

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, **request):
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        self.process.stdin.flush()
        return self.receive()


class Bridge(Talk):
    def __init__(self, backend, environment, python, **hello):
        command = [*module_command(python[0], MODULES.get(backend, backend)), backend]
        super().__init__([*python, *command[1:]], environment, module_sources())
        limits = {"memory": 512, "disk": 64, "processes": 32}
        self.hello = self("hello", **{"protocol": 1, "network": False, "limits": limits, **hello})

    def __call__(self, op, **fields):
        reply = self.ask(id=7, op=op, **{"name": NAME, **fields})
        assert reply.pop("id") == 7
        return reply

    def run(self, command):
        return self("execute", command=command, timeout=30)


class Scene:
    def __init__(self, backend, folder):
        self.backend, self.folder = backend, folder
        self.bare = {**BARE, "HOME": str(folder)}
        self.talks = [Talk([sys.executable, SERVE, backend, folder], self.bare)]
        self.way = self.talks[0].receive()

    def state(self, **faults):
        return self.talks[0].ask(**faults)

    def start(self, variables=(), python=(sys.executable,), **hello):
        environment = {**self.bare, **self.way["environment"], **dict(variables)}
        hello = {"endpoint": self.way["endpoint"], "image": self.way["image"], **hello}
        self.talks.append(Bridge(self.backend, environment, python, **hello))
        return self.talks[-1]

    def created(self, ttl=120, **hello):
        bridge = self.start(**hello)
        assert bridge("create", ttl=ttl) == {}
        return bridge

    def becomes_empty(self):
        deadline = time.monotonic() + 60
        while self.state()["alive"] and time.monotonic() < deadline:
            time.sleep(0.5)
        return not self.state()["alive"]


@pytest.fixture
def scene(request, tmp_path_factory):
    # Podman wants short paths.
    made = Scene(request.param, tmp_path_factory.mktemp("r"))
    try:
        if "missing" in made.way:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(made.way["missing"])
        yield made
    finally:
        for talk in reversed(made.talks):
            talk.process.communicate()


def on(*backends):
    return pytest.mark.parametrize("scene", backends, indirect=True)


def is_gone(reply):
    return reply.get("error") == "gone"


@on(*BACKENDS)
def test_any_copy_of_the_program_reaches_a_sandbox_by_its_name(scene):
    first = scene.start()
    assert first.hello["blocks_network"] == (scene.backend != "agentcore")
    assert is_gone(first("find")) and is_gone(first("delete")) and is_gone(first.run("true"))
    assert first("create", ttl=120) == first("create", name="mathsolver-other", ttl=120) == {}
    assert scene.state()["alive"] == 2
    assert first("frobnicate")["error"] == "unsupported"

    path = "/tmp/a b/it's $(odd)\\"
    for offset, data in ((0, b"\xff\0"), (2, b"end")):
        sent = first("upload", path=path, offset=offset, data=base64.b64encode(data).decode())
        assert sent == {}
    assert first("upload", path="/tmp/a b", offset=0, data="")["error"] == "failed"

    second = scene.start()
    assert second("find") == {}
    ran = second.run(f"echo {'x' * 120_000} | wc -c; cat /tmp/a?b/* - | od -An -tx1 >&2; exit 3")
    assert (ran["output"], ran["exit_code"]) == ("120001\n ff 00 65 6e 64\n", 3)
    assert second("delete") == second("delete", name="mathsolver-other") == {}
    assert is_gone(first.run("true")) and is_gone(first("find"))
    assert scene.state()["alive"] == 0


@on(*BACKENDS)
def test_a_sandbox_ends_at_its_ttl_with_nobody_watching(scene):
    bridge = scene.created(ttl=600 if scene.backend in ("ssh", "podman", "docker") else 3)
    if scene.backend in ("ssh", "podman", "docker"):
        assert bridge("renew", ttl=2).get("error") in (None, "gone")
    bridge.process.kill()
    assert scene.becomes_empty()


@on("ssh", "podman", "openshell", "modal")
def test_renewal_keeps_a_sandbox(scene):
    bridge = scene.created(ttl=6)
    end = time.monotonic() + 7
    while time.monotonic() < end:
        assert bridge("renew", ttl=6) == {}
        time.sleep(1)
    assert bridge.run("echo here")["output"] == "here\n"
    assert bridge("delete") == {}
    assert is_gone(bridge("renew", ttl=6))


@on("ssh", "podman", "docker")
def test_code_is_confined(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    secret = scene.folder / "secret"
    secret.write_text("private")
    bridge = scene.created(variables={"PROVIDER_KEY": "private", "https_proxy": "private"})
    seen = bridge.run(f"env; cat {secret} /proc/*/environ; cat /proc/self/status")["output"]
    assert "private" not in seen
    assert "CapEff:\t0000000000000000" in seen and "NoNewPrivs:\t1" in seen
    assert "Uid:\t1000" in seen
    assert bridge.run("tail -n +3 /proc/net/dev | cut -d: -f1")["output"].split() == ["lo"]
    assert bridge.run("touch /file")["exit_code"] != 0
    assert bridge.run("python3 -c 'b\"x\" * (600 << 20)'")["exit_code"] != 0
    bridge.run("head -c 100000000 /dev/zero >/tmp/big")
    assert int(bridge.run("wc -c </tmp/big; rm /tmp/big")["output"]) <= 64 << 20
    assert not list(tmp_path.iterdir())


@on("podman")
def test_code_cannot_keep_its_container_past_the_ttl(scene):
    bridge = scene.created()
    deadline = "/dev/shm/.mathsolver-deadline"
    assert bridge.run(f"test -f {deadline}")["exit_code"] == 0
    for attempt in (f"touch -d tomorrow {deadline}", f"rm -f {deadline}", "kill -STOP 1"):
        assert bridge.run(attempt)["exit_code"] != 0


@on("podman")
def test_a_missing_image_is_not_fetched_and_has_a_remedy(scene):
    environment = {**scene.bare, **scene.way["environment"]}
    subprocess.run(["podman", "rmi", "--all"], env=environment, check=True, capture_output=True)
    reply = scene.start()("create", ttl=60)
    assert reply["error"] == "fatal" and "docs/reference/sandbox-image.md" in reply["message"]
    assert "image not known" in reply["message"]


@on("ssh")
def test_ssh_reaches_the_hosts_network_only_when_asked(scene):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f'python3 -c "import socket; socket.create_connection({listener.getsockname()})"'
        for network in (False, True):
            bridge = scene.created(network=network)
            assert (bridge.run(connect)["exit_code"] == 0) == network
            bridge("delete")


@on("ssh")
def test_ssh_says_what_is_wrong_with_a_host(scene):
    known = (scene.folder / "known_hosts").read_text()
    assert "Host key verification failed" in scene.start(endpoint="stranger").hello["message"]
    assert (scene.folder / "known_hosts").read_text() == known
    assert "could not connect" in scene.start(endpoint="-V").hello["message"]
    assert "--sandbox-image" in scene.start(image="no such; python").hello["message"]

    (scene.folder / ".bashrc").write_text("PATH=/nowhere\n")
    bridge = scene.start()
    assert "needs bubblewrap" in bridge("create", ttl=60)["message"]
    assert is_gone(bridge.run("true"))
    assert scene.becomes_empty()


@on("modal")
def test_modal_is_asked_for_a_closed_and_mortal_sandbox(scene):
    scene.created(ttl=90)
    asked = scene.state()["requests"][0]
    assert asked["network_access"] == {"network_access_type": "BLOCKED"}
    assert (asked["idle_timeout_secs"], asked["resources"]["memory_mb_max"]) == (90, 512)

    assert "Modal has no image other" in scene.start(image="other")("create", ttl=9)["message"]
    refused = scene.start({"MODAL_TOKEN_SECRET": "wrong"})("find")
    assert refused["error"] == "fatal" and "modal token new" in refused["message"]
    absent = scene.start({"MODAL_TOKEN_ID": "", "MODAL_TOKEN_SECRET": ""})
    assert "MODAL_TOKEN_ID" in absent.hello["message"]


@on("agentcore")
def test_agentcore_names_what_it_lacks(scene):
    refused = scene.start({"AWS_ACCESS_KEY_ID": "WRONG"})("find")
    assert refused["error"] == "fatal" and "InvokeCodeInterpreter" in refused["message"]
    assert "AWS_REGION" in scene.start({"AWS_REGION": ""}).hello["message"]


@on("modal", "agentcore")
def test_a_command_whose_reply_was_lost_runs_once(scene):
    bridge = scene.created()
    scene.state(lose_reply=True)
    assert not is_gone(bridge.run("echo ran >>/tmp/count"))
    assert bridge.run("cat /tmp/count")["output"] == "ran\n"


@on("modal", "agentcore")
def test_an_sdk_is_required_and_keeps_its_key_from_plain_http(scene):
    package = {"modal": "modal", "agentcore": "boto3"}[scene.backend]
    missing = scene.start(python=(sys.executable, "-S")).hello
    assert f"{sys.executable} -m pip install --upgrade {package}" in missing["message"]

    elsewhere = dict.fromkeys(("MODAL_SERVER_URL", "AWS_ENDPOINT_URL"), "http://provider.invalid")
    assert "not sent to http://provider" in scene.start(elsewhere, endpoint="").hello["message"]


@on("openshell")
def test_openshell_is_refused_if_its_gateway_opens_the_network(scene):
    scene.state(policy={"version": 1, "network_policies": {"pypi": {}}})
    bridge = scene.start()
    assert "--sandbox-network" in bridge("create", ttl=60)["message"]
    assert "--sandbox-network" in bridge.run("true")["message"]
    assert "network" not in scene.state()["requests"][0]["policy"]
    assert bridge("delete") == {}
    assert scene.created(network=True).run("true")["exit_code"] == 0


@pytest.mark.parametrize("url", ["https://a.test", "http://localhost:1", "http://[::1]:1/x"])
def test_addresses_that_may_have_a_key(url):
    require_https(url)


@pytest.mark.parametrize(
    "url",
    [
        "http://a.test",
        "http://127.0.0.1.a.test",
        "http://a.test\\@127.0.0.1",
        "a.test",
        "ftp://::1",
    ],
)
def test_addresses_that_may_not(url):
    with pytest.raises(Fatal):
        require_https(url)


def test_a_program_that_floods_or_hangs_is_stopped():
    assert run_program(["yes"]).status is None
    hung = run_program(["sleep", "600"], timeout=0.1)
    assert (hung.status, hung.complaint()) == (None, "no answer in time")
