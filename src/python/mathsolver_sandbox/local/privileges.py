"""Starts bubblewrap, and never as root.

For root the process limit does nothing, and root owns the devices and the system that are bound.
"""

import ctypes
import os
import signal
from contextlib import suppress

from .bubblewrap import Plan

_NOBODY = 65534
_STAGE = "/tmp"
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_BIND, _MS_REC, _MS_SLAVE = 0x1000, 0x4000, 0x80000
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE = 1, 4

_libc = ctypes.CDLL(None, use_errno=True)


def _require(result: int, action: str) -> None:
    if result != 0:
        raise OSError(f"cannot {action}: {os.strerror(ctypes.get_errno())}")


def forbid_inspection() -> None:
    """Others with our user id can then neither trace us nor open our descriptors."""
    _require(_libc.prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0), "hide the process")


def _mount(source: str, target: str, kind: str, flags: int) -> None:
    names = map(os.fsencode, (source, target, kind))
    _require(_libc.mount(*names, ctypes.c_ulong(flags), None), f"mount {target}")


def _id_ranges(kind: str) -> list[tuple[int, int]]:
    with open(f"/proc/self/{kind}_map") as file:
        return [(int(first), int(size)) for first, _, size in map(str.split, file)]


def _can_become_nobody() -> bool:
    """Root of a namespace with one user is an ordinary user to the kernel."""
    ranges = _id_ranges("uid") if os.geteuid() == 0 else []
    return any(first <= _NOBODY < first + size for first, size in ranges)


def _become_nobody(plan: Plan) -> None:
    """First binds what may lie in root's home to a place that only this process sees."""
    _mount("none", "/", "", _MS_REC | _MS_SLAVE)
    sources = {at: os.open(plan.arguments[at], os.O_PATH) for at in plan.private_sources}
    program = os.open(plan.program, os.O_PATH)
    _mount("stage", _STAGE, "tmpfs", 0)

    def stage(descriptor: int) -> str:
        source, target = f"/proc/self/fd/{descriptor}", f"{_STAGE}/{descriptor}"
        if os.path.isdir(source):
            os.mkdir(target)
        else:
            open(target, "x").close()
        _mount(source, target, "", _MS_BIND | _MS_REC)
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
        _require(_libc.unshare(_CLONE_NEWUSER | _CLONE_NEWNS), "make a namespace")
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


def run_unprivileged(plan: Plan) -> tuple[int, str]:
    """Runs it to its end, on our standard input and output. Gives its status and its errors."""
    switch_user = _can_become_nobody()
    if switch_user:
        for folder in plan.writable:
            os.chown(folder, _NOBODY, _NOBODY)
    errors, their_end = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.dup2(their_end, 2)
            _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
            _in_child(plan, switch_user)
        except OSError as error:
            os.write(2, str(error).encode())
        finally:
            os._exit(1)
    os.close(their_end)
    if switch_user:
        _map_ids(child)
    with open(errors, errors="replace") as complaints:
        complaint = complaints.read()
    return os.waitpid(child, 0)[1], complaint
