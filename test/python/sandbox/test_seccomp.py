import errno
import os
import re
import struct
from pathlib import Path

import pytest

from mathsolver_sandbox.local import seccomp
from mathsolver_sandbox.protocol import Failure

ALLOW, KILL = 0x7FFF0000, 0x80000000
HEADERS = {
    "x86_64": "/usr/include/x86_64-linux-gnu/asm/unistd_64.h",
    "aarch64": "/usr/include/asm-generic/unistd.h",
}
I386, ARM = 0x40000003, 0x40000028


def fails(code):
    return 0x50000 | code


def verdict(program, abi, number, *arguments):
    """Runs the program as the kernel would, so that both machines' are tested on either."""
    data = struct.pack("<IIQ6Q", number, abi, 0, *arguments, *[0] * (6 - len(arguments)))
    instructions, at, value = list(struct.iter_unpack("<HBBI", program)), 0, 0
    while True:
        code, if_true, if_false, operand = instructions[at]
        at += 1
        if code == 0x06:
            return operand
        if code == 0x20:
            (value,) = struct.unpack_from("<I", data, operand)
        else:
            holds = {0x15: value == operand, 0x25: value > operand, 0x45: value & operand}[code]
            at += if_true if holds else if_false


@pytest.mark.parametrize("machine", seccomp.MACHINES)
def test_the_program_decides_by_the_numbers_in_the_kernel_s_headers(machine):
    if not (header := Path(HEADERS[machine])).exists():
        pytest.skip(f"{header} is not installed")
    found = re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", header.read_text())
    numbers = {name: int(number) for name, number in found if int(number) <= 450}
    abi, program = seccomp.MACHINES[machine][0], seccomp.assemble(machine)

    def call(name, *arguments):
        return verdict(program, abi, numbers[name], *arguments)

    refused = {name for name in numbers if call(name, 1) == fails(errno.EPERM)}
    assert refused == {"personality", *seccomp.REFUSED} & set(numbers)
    assert {"ptrace", "bpf", "keyctl", "io_uring_setup", "mount", "unshare", "setns"} < refused
    assert all(call(name, 1) == ALLOW for name in set(numbers) - refused - {"clone3"})

    thread = 0x3D0F00
    assert call("clone", thread) == call("personality", 0) == call("socket", 16, 3, 0) == ALLOW
    for namespace in (0x20000, *(1 << bit for bit in range(25, 31))):
        assert call("clone", namespace | 17) == fails(errno.EPERM)
    for request in (0x5412, 0x541C, 0x5412 | 1 << 32):
        assert call("ioctl", 0, request) == fails(errno.EPERM)
    for family in ((40, 1, 0), (38, 5, 0), (17, 3, 0), (16, 3, 12)):
        assert call("socket", *family) == call("socketpair", *family) == fails(errno.EAFNOSUPPORT)
    assert call("clone3") == verdict(program, abi, 0x40000000 | 39) == fails(errno.ENOSYS)
    assert verdict(program, I386, 20) == verdict(program, ARM, 20) == KILL


def test_a_machine_with_no_filter_is_refused():
    with pytest.raises(Failure, match="no system-call filter for this processor"):
        seccomp.assemble("s390x")


@pytest.mark.parametrize("shares", [True, False])
def test_the_kernel_applies_it(launcher, shares):
    column = seccomp.MACHINES[os.uname().machine][1]
    # With arguments that are invalid or mean nothing, a call that got through would do nothing.
    names = ("unshare", "setns", "keyctl", "ptrace", "bpf", "io_uring_enter", "mount", "move_mount")
    numbers = [seccomp.REFUSED[name][column] for name in names]
    script = f"""
import ctypes, os, termios
libc = ctypes.CDLL(None, use_errno=True)
for number in {numbers}:
    print(libc.syscall(number, -1, 0, 0, 0, 0, 0), ctypes.get_errno())
print(libc.ioctl(-1, termios.TIOCSTI, 0), ctypes.get_errno())
"""
    sandbox = launcher.open(shares=shares)
    assert sandbox.is_fork() == shares
    assert sandbox.shell(f"python3 -c '{script}'") == f"-1 {errno.EPERM}\n" * (len(names) + 1)


def test_numerical_code_still_works(launcher):
    sandbox = launcher.open(limits={"memory": 1024, "disk": 100, "processes": 64})
    code = """
import asyncio, concurrent.futures as futures, math, multiprocessing as mp, socket, subprocess
from multiprocessing import shared_memory
print(list(futures.ThreadPoolExecutor(2).map(math.isqrt, [4, 9])))
for method in ('fork', 'spawn', 'forkserver'):
    with mp.get_context(method).Pool(1) as pool: print(pool.map(math.isqrt, [16]))
block = shared_memory.SharedMemory(create=True, size=10); block.close(); block.unlink()
print(asyncio.run(asyncio.sleep(0, 5)), socket.getaddrinfo('localhost', 1)[0][4][0])
blas = 'import numpy; a = numpy.ones((300, 300)); print((a @ a)[0, 0])'
subprocess.run(f'OPENBLAS_NUM_THREADS=2 python3 -c "{blas}"', shell=True)
exec(blas)
"""
    assert sandbox.value(code) == "[2, 3]\n[4]\n[4]\n[4]\n5 127.0.0.1\n300.0\n300.0"
