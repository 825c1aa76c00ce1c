"""`--sandbox docker` and `--sandbox podman`, whose command lines agree in nearly everything."""

import os
import sys
from functools import partial

from .bridge import IMAGE_GUIDE, USUAL_IMAGE, Fatal, Gone, Settings, serve
from .programs import Finished, locate, run_program
from .shell_bridge import SHORT_SECONDS, ShellBridge, postpone_command, watchdog_command

_LABEL = "mathsolver.sandbox"
# They differ, so that code can neither stop the watchdog nor move its deadline.
_CODE_USER = "1000:1000"
_WATCHDOG_USER = "65534:65534"
_DEADLINE_FILE = "/dev/shm/.mathsolver-deadline"


class Containers(ShellBridge):
    def __init__(self, engine: str, settings: Settings) -> None:
        self._engine, self._settings = engine, settings
        self._cli = [os.path.abspath(locate(engine, "Install it, or use --sandbox local."))]
        if engine == "podman":
            # When memory runs out, its monitor makes a file `oom` in the current folder if it can.
            os.chdir("/proc")
        if settings.endpoint:
            self._cli.append(f"{'--host' if engine == 'docker' else '--url'}={settings.endpoint}")

    def _confinement(self) -> list[str]:
        limits = self._settings.limits
        # Its files are in memory. Were they to take it all, the container would be killed.
        disk = min(limits["disk"], limits["memory"] // 2)
        return [
            *([] if self._settings.network else ["--network=none"]),
            *("--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only"),
            f"--tmpfs=/tmp:rw,exec,nosuid,nodev,mode=1777,size={disk}m",
            *(f"--memory={limits['memory']}m", f"--memory-swap={limits['memory']}m"),
            f"--pids-limit={limits['processes']}",
            # Podman would copy in our proxy variables, with any password in them.
            *(["--http-proxy=false"] if self._engine == "podman" else []),
        ]

    def create(self, name: str, ttl: int) -> None:
        image = self._settings.image or USUAL_IMAGE
        program, *arguments = watchdog_command(_DEADLINE_FILE, ttl)
        options = [
            *("--detach", "--rm", f"--name={name}", f"--label={_LABEL}={name}"),
            *(f"--user={_WATCHDOG_USER}", "--workdir=/", f"--entrypoint={program}"),
            # Anybody could publish an image under the usual name.
            *([] if self._settings.image else ["--pull=never"]),
            *self._confinement(),
        ]
        started = run_program([*self._cli, "run", *options, "--", image, *arguments])
        if started.status != 0 and not self._is_running(name):
            raise Fatal(
                f"{self._engine} could not start a container of the image {image}. It needs "
                f"python3 and our packages: build it as {IMAGE_GUIDE} shows, or name another with "
                f"--sandbox-image. {self._engine} said: {started.complaint()}"
            )
        # This makes the file before any code can.
        self.renew(name, ttl)

    def _containers(self, name: str, selection: str) -> list[str]:
        wanted = f"--filter=label={_LABEL}={name}"
        listed = run_program([*self._cli, "ps", "--quiet", selection, wanted])
        if listed.status != 0:
            raise Fatal(
                f"{self._engine} cannot be used. See that `{self._engine} ps` works for you. "
                f"It said: {listed.complaint()}"
            )
        return listed.output.decode().split()

    def _is_running(self, name: str) -> bool:
        return bool(self._containers(name, "--filter=status=running"))

    def find(self, name: str) -> None:
        if not self._is_running(name):
            raise Gone

    def run(self, name: str, arguments: list[str], stdin: bytes, timeout: int) -> Finished:
        options = ["--interactive", f"--user={_CODE_USER}"]
        return run_program([*self._cli, "exec", *options, name, *arguments], stdin, timeout)

    def renew(self, name: str, ttl: int) -> None:
        command = ["exec", f"--user={_WATCHDOG_USER}", name, *postpone_command(_DEADLINE_FILE, ttl)]
        self.require_renewed(name, run_program([*self._cli, *command], timeout=SHORT_SECONDS))

    def delete(self, name: str) -> None:
        containers = self._containers(name, "--all")
        if not containers:
            raise Gone
        at_once = ["--time=0"] if self._engine == "podman" else []
        removed = run_program([*self._cli, "rm", "--force", "--volumes", *at_once, *containers])
        # That also fails if the container has begun to remove itself.
        if removed.status != 0 and self._is_running(name):
            raise Fatal(f"{self._engine} could not remove {name}: {removed.complaint()}")


def main() -> None:
    serve(partial(Containers, sys.argv[2]))
