"""Turns a fork of the template into a sandbox, with the walls that bubblewrap would give it."""

import fcntl
import os
import socket
import struct

from . import linux, seccomp
from .linux import MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_RDONLY, MS_REMOUNT

SHARED_MEMORY_BYTES = 64 << 20
CALLS = ("unshare", "mount", "move_mount")
"""What this takes beyond a sandbox's system calls."""

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_PLAIN = MS_NOSUID | MS_NODEV


def _write(path: str, text: str) -> None:
    with open(path, "wb", buffering=0) as file:
        file.write(text.encode())


def unshare() -> None:
    """The next child of this process is process 1 of the new namespaces."""
    user, group = os.getuid(), os.getgid()
    linux.unshare(linux.ALL_NAMESPACES)
    _write("/proc/self/setgroups", "deny")
    _write("/proc/self/uid_map", f"{user} {user} 1")
    _write("/proc/self/gid_map", f"{group} {group} 1")
    _write("/proc/sys/user/max_user_namespaces", "0")


def _attach(detached: int, target: str) -> None:
    linux.attach_mount(detached, target)
    os.close(detached)
    # The kernel does not let the host's own restrictions go.
    kept = os.statvfs(target).f_flag & (MS_RDONLY | MS_NOEXEC)
    linux.mount("", target, "", MS_REMOUNT | MS_BIND | _PLAIN | kept)


def confine(folders: dict[str, int]) -> None:
    """As process 1. Covers every mount of the template that can be written or shows a process."""
    os.setsid()  # A signal to a process group would pass through the namespace.
    for target, detached in folders.items():
        _attach(detached, target)
    linux.mount("proc", "/proc", "proc", _PLAIN | MS_NOEXEC | MS_RDONLY)
    linux.mount("tmpfs", "/dev/shm", "tmpfs", _PLAIN, f"mode=755,size={SHARED_MEMORY_BYTES}")
    terminals = "newinstance,ptmxmode=0666,mode=620"
    linux.mount("devpts", "/dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, terminals)
    os.chdir(os.environ["HOME"])
    with socket.socket(type=socket.SOCK_DGRAM) as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    linux.drop_capabilities()
    linux.load_filter(seccomp.program())
