"""`--sandbox openshell`: NVIDIA's OpenShell, through its CLI (0.1 or later)."""

import hashlib
import json
import tempfile
import time
from typing import Any

from mathsolver_sandbox.protocol import Message

from .bridge import IMAGE_GUIDE, USUAL_IMAGE, Fatal, Gone, Settings, serve
from .programs import Finished, locate, run_program
from .shell_bridge import SHORT_SECONDS, ShellBridge, postpone_command, watchdog_command

_LABEL = "mathsolver"
_DEADLINE_FILE = "/tmp/.mathsolver-deadline"
_ALIVE = ("Provisioning", "Starting", "Ready")
_POLL_SECONDS = 0.5

# OpenShell's default, which has no network rule. Left unsaid, it would give way to the image's.
_CLOSED_POLICY = """\
version: 1
filesystem_policy:
  include_workdir: true
  read_only: [/bin, /usr, /lib, /proc, /dev/urandom, /etc]
  read_write: [/tmp, /dev/null]
"""


def _short(name: str) -> str:
    """OpenShell's names have 19 characters at most. The label holds ours."""
    return "ms-" + hashlib.sha256(name.encode()).hexdigest()[:16]


class OpenShell(ShellBridge):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        program = locate("openshell", "Install the CLI from github.com/NVIDIA/OpenShell.")
        gateway = [f"--gateway={settings.endpoint}"] if settings.endpoint else []
        self._cli = [program, *gateway, "sandbox"]
        self._checked: set[str] = set()

    def _ask(self, *arguments: str) -> Any:
        answered = run_program([*self._cli, *arguments, "--output=json"])
        try:
            if answered.status == 0:
                return json.loads(answered.output)
        except ValueError:
            pass
        raise Fatal(
            "OpenShell cannot be used. See that it is version 0.1 or later, and that "
            f"`openshell sandbox list` works for you. It said: {answered.complaint()}"
        )

    def _phases(self, name: str) -> list[str]:
        listed = self._ask("list", f"--selector={_LABEL}={name}")
        sandboxes: list[Message] = listed["sandboxes"] if isinstance(listed, dict) else listed
        return [sandbox["phase"] for sandbox in sandboxes]

    def create(self, name: str, ttl: int) -> None:
        while "Deleting" in self._phases(name):  # An earlier one still holds the name.
            time.sleep(_POLL_SECONDS)
        image = self._settings.image or f"{USUAL_IMAGE}:latest"
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as policy:
            policy.write(_CLOSED_POLICY)
            policy.flush()
            options = [
                *(f"--name={_short(name)}", f"--label={_LABEL}={name}", f"--from={image}"),
                *("--detach", "--no-keep", "--no-tty", "--no-auto-providers"),
                f"--memory={self._settings.limits['memory']}Mi",
                *([] if self._settings.network else [f"--policy={policy.name}"]),
            ]
            watchdog = watchdog_command(_DEADLINE_FILE, ttl)
            created = run_program([*self._cli, "create", *options, "--", *watchdog])
        if created.status != 0:
            raise Fatal(
                f"OpenShell could not start a sandbox of the image {image}. It needs python3 and "
                f"our packages: build it as {IMAGE_GUIDE} shows, or name another with "
                f"--sandbox-image. OpenShell said: {created.complaint()}"
            )
        self._require_closed(name)

    def _require_closed(self, name: str) -> None:
        """A gateway's global policy overrides ours, and a policy can be changed later."""
        if self._settings.network or name in self._checked:
            return
        self.find(name)
        policy = self._ask("get", _short(name)).get("policy")
        if not isinstance(policy, dict) or policy.get("network_policies"):
            raise Fatal(
                "The policy that this OpenShell gateway gives the sandbox does not block the "
                "network. Remove its network rules, or accept them with --sandbox-network."
            )
        self._checked.add(name)

    def find(self, name: str) -> None:
        if not any(phase in _ALIVE for phase in self._phases(name)):
            raise Gone

    def run(self, name: str, arguments: list[str], stdin: bytes, timeout: int) -> Finished:
        self._require_closed(name)
        options = [f"--name={_short(name)}", f"--timeout={timeout}", "--no-tty", "--no-login-shell"]
        return run_program([*self._cli, "exec", *options, "--", *arguments], stdin, timeout)

    def renew(self, name: str, ttl: int) -> None:
        command = postpone_command(_DEADLINE_FILE, ttl)
        self.require_renewed(name, self.run(name, command, b"", SHORT_SECONDS))

    def delete(self, name: str) -> None:
        if all(phase == "Deleting" for phase in self._phases(name)):
            raise Gone
        deleted = run_program([*self._cli, "delete", _short(name)])
        if deleted.status != 0:
            raise Fatal(f"OpenShell could not delete {_short(name)}: {deleted.complaint()}")


def main() -> None:
    serve(OpenShell)
