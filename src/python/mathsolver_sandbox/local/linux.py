"""The system calls that Python's library lacks. Each raises OSError."""

import ctypes
import os
import signal

NEW_MOUNTS, NEW_CGROUPS, NEW_HOSTNAME, NEW_IPC = 0x20000, 0x2000000, 0x4000000, 0x8000000
NEW_USERS, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000
ALL_NAMESPACES = (
    NEW_MOUNTS | NEW_CGROUPS | NEW_HOSTNAME | NEW_IPC | NEW_USERS | NEW_PIDS | NEW_NETWORK
)
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_NOEXEC, MS_REMOUNT = 0x1, 0x2, 0x4, 0x8, 0x20
MS_BIND, MS_REC, MS_SLAVE = 0x1000, 0x4000, 0x80000

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_CAPBSET_DROP = 1, 4, 22, 24
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION = 0x20080522
# These have one number on every processor.
_PIDFD_SEND_SIGNAL, _OPEN_TREE, _MOVE_MOUNT, _PIDFD_OPEN = 424, 428, 429, 434
_AT_FDCWD, _OPEN_TREE_CLONE, _MOVE_MOUNT_F_EMPTY_PATH = -100, 1, 4

_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _call(action: str, function: str, *arguments: object) -> int:
    words = (ctypes.c_long(one) if isinstance(one, int) else one for one in arguments)
    result: int = getattr(_libc, function)(*words)
    if result < 0:
        raise OSError(f"cannot {action}: {os.strerror(ctypes.get_errno())}")
    return result


def unshare(namespaces: int) -> None:
    _call("make a namespace", "unshare", namespaces)


def mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    names = map(os.fsencode, (source, target, kind))
    _call(f"mount {target}", "mount", *names, flags, options.encode())


def detached_mount(folder: str) -> int:
    """A descriptor with which a process that cannot see the folder can mount it."""
    flags = _OPEN_TREE_CLONE | os.O_CLOEXEC
    return _call(f"bind {folder}", "syscall", _OPEN_TREE, _AT_FDCWD, os.fsencode(folder), flags)


def attach_mount(detached: int, target: str) -> None:
    place = (_AT_FDCWD, os.fsencode(target), _MOVE_MOUNT_F_EMPTY_PATH)
    _call(f"mount {target}", "syscall", _MOVE_MOUNT, detached, b"", *place)


def own_pidfd() -> int:
    """It is readable once this process has ended."""
    return _call("open a pidfd", "syscall", _PIDFD_OPEN, os.getpid(), 0)


def kill(pidfd: int) -> None:
    _call("kill the sandbox", "syscall", _PIDFD_SEND_SIGNAL, pidfd, signal.SIGKILL, None, 0)


def die_with_parent() -> None:
    _call("follow the parent", "prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def set_inspectable(allowed: bool) -> None:
    """If not, others with our user id can neither trace us nor open our descriptors."""
    _call("hide the process", "prctl", _PR_SET_DUMPABLE, allowed, 0, 0, 0)


def drop_capabilities() -> None:
    with open("/proc/sys/kernel/cap_last_cap") as file:
        last = int(file.read())
    for capability in range(last + 1):
        _call("drop a capability", "prctl", _PR_CAPBSET_DROP, capability, 0, 0, 0)
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _call("drop the capabilities", "capset", header, none)


def load_filter(program: bytes) -> None:
    """For this thread, and all that it starts."""
    given = ctypes.byref(_Filter(len(program) // 8, program))
    _call("filter system calls", "prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, given, 0, 0)
