"""`--sandbox ssh`, at the destination: serves one connection, by way of the sandboxes' keepers."""

import base64
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mathsolver_sandbox.protocol import Failure, Message, encode

from .bridge import Bridge, Fatal, Gone, Settings, execution, serve
from .programs import module_command, module_sources

GREETING = b"mathsolver-ssh-host\n"


def state_folder(part: str) -> str:
    """Machines that share a home folder cannot share sockets, so each has its own."""
    base = os.environ.get("XDG_STATE_HOME", "")
    base = base if os.path.isabs(base) else os.path.expanduser("~/.local/state")
    if not os.path.isabs(base):
        raise Fatal(
            "The SSH host has no home folder to keep sandboxes in. Set XDG_STATE_HOME there."
        )
    folder = os.path.join(base, "mathsolver", f"ssh-{socket.gethostname()}", part)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    return folder


@contextmanager
def address_of(name: str) -> Iterator[str]:
    """The socket of a sandbox's keeper, by a path that is short enough for one."""
    folder = os.open(state_folder("sockets"), os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{name}"
    finally:
        os.close(folder)


def ask_keeper(name: str, request: Message) -> Message:
    with socket.socket(socket.AF_UNIX) as connection, address_of(name) as address:
        try:
            connection.connect(address)
        except (FileNotFoundError, ConnectionRefusedError):
            raise Gone from None
        with connection.makefile("rb") as replies:
            try:
                connection.sendall(encode(request))
                reply: Message = json.loads(replies.readline())
            except (OSError, ValueError):
                if request["op"] in ("find", "renew", "delete"):
                    raise Gone from None
                raise Failure("failed", "The sandbox ended before this was finished.") from None
    if "error" in reply:
        raise Failure("failed", reply["message"])
    return reply


class Host(Bridge):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def create(self, name: str, ttl: int) -> None:
        wanted = {"limits": self._settings.limits, "network": self._settings.network}
        # It forks, and what is left outlives this connection.
        started = subprocess.run(
            module_command(sys.executable, "ssh_keeper"),
            input=module_sources() + encode({"name": name, "ttl": ttl, **wanted}),
            capture_output=True,
            start_new_session=True,
            check=False,
        )
        if started.stdout != b"ready\n":
            complaint = started.stderr.decode(errors="replace").strip()
            complaint = complaint.replace("--python", "--sandbox-image")
            raise Fatal(f"On the SSH host {socket.gethostname()}: {complaint}")

    def find(self, name: str) -> None:
        ask_keeper(name, {"op": "find"})

    def execute(self, name: str, command: str, timeout: int) -> Message:
        encoded = base64.b64encode(command.encode()).decode()
        reply = ask_keeper(name, {"op": "command", "command": encoded, "timeout": timeout})
        ran = execution(base64.b64decode(reply["base64"]), reply["exit_code"])
        return {**ran, "truncated": reply["truncated"], "limit": reply["limit"]}

    def upload(self, name: str, path: str, offset: int, data: bytes) -> None:
        piece = {"path": path, "offset": offset, "data": base64.b64encode(data).decode()}
        if limit := ask_keeper(name, {"op": "put", **piece}).get("limit"):
            raise Failure("failed", f"The upload was stopped by {limit}.")

    def renew(self, name: str, ttl: int) -> None:
        ask_keeper(name, {"op": "renew", "ttl": ttl})

    def delete(self, name: str) -> None:
        ask_keeper(name, {"op": "delete"})


def main() -> None:
    os.write(1, GREETING)
    serve(Host)
