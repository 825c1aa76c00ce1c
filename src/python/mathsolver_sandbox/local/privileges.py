"""Starts bubblewrap, and never as root.

For root the process limit does nothing, and root owns the devices and the system that are bound.
"""

import os
import signal
from contextlib import suppress

from . import linux
from .bubblewrap import Plan
from .hangup import read_to_end
from .linux import MS_BIND, MS_REC, MS_SLAVE

GRACE_SECONDS = 5
"""For a sandbox to end by itself once its input has closed."""

_NOBODY = 65534
_STAGE = "/tmp"


def _id_ranges(kind: str) -> list[tuple[int, int]]:
    with open(f"/proc/self/{kind}_map") as file:
        return [(int(first), int(size)) for first, _, size in map(str.split, file)]


def _can_become_nobody() -> bool:
    """Root of a namespace with one user is an ordinary user to the kernel."""
    ranges = _id_ranges("uid") if os.geteuid() == 0 else []
    return any(first <= _NOBODY < first + size for first, size in ranges)


def _become_nobody(plan: Plan) -> None:
    """First binds what may lie in root's home to a place that only this process sees."""
    linux.mount("none", "/", "", MS_REC | MS_SLAVE)
    sources = {at: os.open(plan.arguments[at], os.O_PATH) for at in plan.private_sources}
    program = os.open(plan.program, os.O_PATH)
    linux.mount("stage", _STAGE, "tmpfs", 0)

    def stage(descriptor: int) -> str:
        source, target = f"/proc/self/fd/{descriptor}", f"{_STAGE}/{descriptor}"
        if os.path.isdir(source):
            os.mkdir(target)
        else:
            open(target, "x").close()
        linux.mount(source, target, "", MS_BIND | MS_REC)
        return target

    for at, descriptor in sources.items():
        plan.arguments[at] = stage(descriptor)
    is_wheels = plan.program == os.environ.get("WHEEL_BWRAP")  # Perhaps in another user's home.
    if is_wheels or plan.program.startswith((f"{_STAGE}/", os.path.expanduser("~/"))):
        plan.program = stage(program)
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)


def _in_child(plan: Plan, switch_user: bool) -> None:
    os.umask(0o022)
    if switch_user:
        # A user namespace too, since root in a container may not mount without one.
        linux.unshare(linux.NEW_USERS | linux.NEW_MOUNTS)
        os.kill(os.getpid(), signal.SIGSTOP)  # Until the parent has mapped the ids.
        _become_nobody(plan)
    os.chdir("/")
    for descriptor in plan.descriptors:
        os.set_inheritable(descriptor, True)
    # Not --clearenv, which leaves our variables readable in /proc.
    os.execve(plan.program, ["bwrap", *plan.arguments], plan.environment)


def _map_ids(child: int) -> None:
    os.waitid(os.P_PID, child, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    with suppress(OSError):  # The child then fails, and says why.
        for kind in ("uid", "gid"):
            with open(f"/proc/{child}/{kind}_map", "w") as file:
                file.write("".join(f"{at} {at} {size}\n" for at, size in _id_ranges(kind)))
    os.kill(child, signal.SIGCONT)


def hand_over(folders: list[str]) -> None:
    """To the user that a sandbox runs as."""
    if _can_become_nobody():
        for folder in folders:
            os.chown(folder, _NOBODY, _NOBODY)


def run_unprivileged(plan: Plan) -> tuple[int, str]:
    """Runs it to its end, on our standard input and output. Gives its status and its errors."""
    switch_user = _can_become_nobody()
    hand_over(plan.writable)
    errors, their_end = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(their_end, 2)
            linux.die_with_parent()
            _in_child(plan, switch_user)
        except OSError as error:
            os.write(2, str(error).encode())
        finally:
            os._exit(1)
    for descriptor in (their_end, *plan.descriptors):
        os.close(descriptor)
    if switch_user:
        _map_ids(child)
    complaint = read_to_end(errors, GRACE_SECONDS)
    os.close(errors)
    if complaint is None:
        os.kill(child, signal.SIGKILL)
    return os.waitpid(child, 0)[1], complaint or ""
