"""The system-call filter: a classic BPF program that refuses what numerical code never needs."""

import errno
import os
import struct
import sys
from collections.abc import Collection, Iterator
from functools import cache

from ..protocol import Failure
from .linux import ALL_NAMESPACES

# By the machine's name: the kernel's mark for its native ABI, and its column in the tables.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

REFUSED: dict[str, tuple[int, int | None]] = {
    # Namespaces and mounts.
    "unshare": (272, 97),
    "setns": (308, 268),
    "mount": (165, 40),
    "umount2": (166, 39),
    "pivot_root": (155, 41),
    "chroot": (161, 51),
    "open_tree": (428, 428),
    "move_mount": (429, 429),
    "fsopen": (430, 430),
    "fsconfig": (431, 431),
    "fsmount": (432, 432),
    "fspick": (433, 433),
    "mount_setattr": (442, 442),
    "name_to_handle_at": (303, 264),
    "open_by_handle_at": (304, 265),
    # The keyrings, which the sandbox would share with its user.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Reaching into other processes.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "process_madvise": (440, 440),
    "pidfd_getfd": (438, 438),
    "kcmp": (312, 272),
    # Large or intricate parts of the kernel.
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    "io_uring_enter": (426, 426),
    "io_uring_register": (427, 427),
    "fanotify_init": (300, 262),
    "memfd_secret": (447, 447),
    "modify_ldt": (154, None),
    "uselib": (134, None),
    # Memory placement. OpenBLAS asks for it, and does without.
    "mbind": (237, 235),
    "get_mempolicy": (239, 236),
    "set_mempolicy": (238, 237),
    "set_mempolicy_home_node": (450, 450),
    "migrate_pages": (256, 238),
    "move_pages": (279, 239),
    # Running the machine.
    "syslog": (103, 116),
    "acct": (163, 89),
    "quotactl": (179, 60),
    "quotactl_fd": (443, 443),
    "swapon": (167, 224),
    "swapoff": (168, 225),
    "reboot": (169, 142),
    "kexec_load": (246, 104),
    "kexec_file_load": (320, 294),
    "init_module": (175, 105),
    "finit_module": (313, 273),
    "delete_module": (176, 106),
    "settimeofday": (164, 170),
    "clock_settime": (227, 112),
    "vhangup": (153, 58),
    "iopl": (172, None),
    "ioperm": (173, None),
}
BY_ARGUMENT = {
    "clone": (56, 220),
    "clone3": (435, 435),
    "ioctl": (16, 29),
    "personality": (135, 92),
    "socket": (41, 198),
    "socketpair": (53, 199),
}

# Later calls look absent, as in Linux 6.12, and so do those of the x32 ABI, which set bit 30.
_LAST_KNOWN = 462
_TIOCSTI, _TIOCLINUX = 0x5412, 0x541C
_AF_UNIX, _AF_INET, _AF_INET6, _AF_NETLINK, _NETLINK_ROUTE = 1, 2, 10, 16, 0
_PER_LINUX, _ASK_PERSONALITY = 0, 0xFFFFFFFF

_LOAD, _EQUALS, _EXCEEDS, _HAS_BITS, _RETURN = 0x20, 0x15, 0x25, 0x45, 0x06
_NUMBER_AT, _ABI_AT, _ARGUMENTS_AT = 0, 4, 16


def _instruction(code: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("<HBBI", code, skip_if_true, skip_if_false, operand)


def _fail(code: int) -> bytes:
    return _instruction(_RETURN, 0x50000 | code)


_ALLOW, _KILL = _instruction(_RETURN, 0x7FFF0000), _instruction(_RETURN, 0x80000000)
_REFUSE = _fail(errno.EPERM)


def _if(test: int, operand: int, *then: bytes) -> bytes:
    """`then` must end in a verdict."""
    body = b"".join(then)
    return _instruction(test, operand, 0, len(body) // 8) + body


def _argument(index: int) -> bytes:
    """Its low half, which is all that the kernel reads of these."""
    return _instruction(_LOAD, _ARGUMENTS_AT + 8 * index)


def _if_among(values: Collection[int], verdict: bytes) -> bytes:
    return b"".join(_if(_EQUALS, value, verdict) for value in values)


def _argument_rules() -> Iterator[tuple[str, tuple[bytes, ...]]]:
    yield "clone", (_argument(0), _if(_HAS_BITS, ALL_NAMESPACES, _REFUSE), _ALLOW)
    # A filter cannot read its flags. The C library then uses clone.
    yield "clone3", (_fail(errno.ENOSYS),)
    yield "ioctl", (_argument(1), _if_among((_TIOCSTI, _TIOCLINUX), _REFUSE), _ALLOW)
    yield "personality", (_argument(0), _if_among((_PER_LINUX, _ASK_PERSONALITY), _ALLOW), _REFUSE)
    # Some other families, such as AF_VSOCK, pass through a network namespace.
    unsupported = _fail(errno.EAFNOSUPPORT)
    routes = (_argument(2), _if(_EQUALS, _NETLINK_ROUTE, _ALLOW), unsupported)
    usual = _if_among((_AF_UNIX, _AF_INET, _AF_INET6), _ALLOW)
    for name in ("socket", "socketpair"):
        yield name, (_argument(0), usual, _if(_EQUALS, _AF_NETLINK, *routes), unsupported)


def assemble(machine: str, spared: Collection[str] = ()) -> bytes:
    if machine not in MACHINES:
        raise Failure(
            "unavailable",
            f"The local sandbox has no system-call filter for this processor ({machine}), and "
            "code is never run without one. Use --sandbox podman, or --sandbox none.",
        )
    abi, column = MACHINES[machine]
    refused = (numbers[column] for name, numbers in REFUSED.items() if name not in spared)
    native = (
        _instruction(_LOAD, _NUMBER_AT),
        _if(_EXCEEDS, _LAST_KNOWN, _fail(errno.ENOSYS)),
        *(_if(_EQUALS, BY_ARGUMENT[name][column], *rule) for name, rule in _argument_rules()),
        _if_among([number for number in refused if number is not None], _REFUSE),
        _ALLOW,
    )
    return _instruction(_LOAD, _ABI_AT) + _if(_EQUALS, abi, *native) + _KILL


@cache
def program(*spared: str) -> bytes:
    """For this machine, less the calls that are named."""
    machine = os.uname().machine
    return assemble(machine if sys.maxsize > 1 << 32 else f"32-bit {machine}", spared)
