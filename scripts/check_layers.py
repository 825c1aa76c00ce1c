#!/usr/bin/env python3
"""Holds the includes and the Linux-only calls to the layering in docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include from itself and from earlier rows.
ROWS = [
    ["mathsolver"],
    ["base"],
    ["config", "latex", "record"],
    ["net", "cas", "interpreter", "report"],
    ["input", "model"],
    ["sandbox"],
    ["tools"],
    ["engine"],
    ["solver"],
    ["batch", "mcp"],
    ["cli"],
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}
# Every other sub-folder of src/model is the adapter of one wire protocol. Only its own files and
# the factory may include an adapter's headers.
SHARED_BY_ADAPTERS = ("http", "transcript")
FACTORY = Path("src/model/factory.cpp")
HIDDEN_FROM_EMBEDDERS = ("boost/beast", "boost/asio/ssl", "openssl/", "fmt/")
# What differs between systems. The interpreter is built only on Linux.
LINUX_FILES = (
    "src/base/os/linux.cpp",
    "src/base/os/posix.cpp",
    "src/interpreter/child",
    "src/interpreter/process.cpp",
)
# These start the interpreter from /proc, and have macOS's way beside the use of `environ`.
EXCEPTIONS = {"src/base/os/child_process.cpp": '"/proc/', "src/base/os/system.cpp": "environ"}
LINUX_ONLY = re.compile(
    r"<linux/|<(?:malloc|pty|endian|byteswap|sys/(?:epoll|eventfd|inotify|prctl|sendfile|signalfd"
    r'|syscall|sysinfo|timerfd|vfs))\.h>|"/proc/|"/sys/|"/dev/shm'
    r"|\b(?:O_TMPFILE|O_PATH|O_DIRECT|O_NOATIME|AT_EMPTY_PATH|SOCK_CLOEXEC|SOCK_NONBLOCK|POLLRDHUP"
    r"|MSG_MORE|MSG_CMSG_CLOEXEC|TCP_(?:QUICKACK|CORK|KEEPIDLE|USER_TIMEOUT)|F_[GS]ETPIPE_SZ"
    r"|CLOCK_BOOTTIME|CLOCK_\w+_COARSE|MAP_POPULATE|HOST_NAME_MAX|SYS_\w+|st_[acm]tim"
    r"|program_invocation\w+)\b|(?<![\w.])environ\b"
    r"|\b(?:\w+_np|sched_[gs]et\w+|epoll_\w+|inotify_\w+|pidfd_\w+|syscall|prctl|memfd_create"
    r"|eventfd|signalfd|timerfd_create|pipe2|accept4|dup3|p(?:read|write)v2|renameat2|close_range"
    r"|closefrom|statx|fallocate|posix_fallocate|posix_fadvise|getrandom|fdatasync|syncfs"
    r"|sync_file_range|copy_file_range|ppoll|prlimit|memrchr|strchrnul|mallopt|malloc_trim"
    r"|secure_getenv|get_nprocs|gettid|sigtimedwait|execvpe)(?=\()"
    # Apple's libc++ lacks these, and the last are macros there.
    r"|\bstd::(?:jthread|stop_token|stop_source|osyncstream|execution|chars_format"
    r"|chrono::(?:zoned_time|current_zone|utc_clock|parse))\b"
    r"|::(?:sig(?:empty|fill|add|del)set|sigismember|[hn]to[hn][ls])(?=\()"
)
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)


def reaches_into_adapter(name: Path, header: str) -> bool:
    parts = header.split("/")
    if parts[0] != "model" or len(parts) < 3 or parts[1] in SHARED_BY_ADAPTERS:
        return False
    return name != FACTORY and not name.is_relative_to(Path("src/model", parts[1]))


def violations(root: Path) -> Iterator[str]:
    for file in sorted([*root.glob("include/**/*.hpp"), *root.glob("src/**/*.[ch]pp")]):
        name = file.relative_to(root)
        folder = name.parts[1]
        if folder not in ROW_OF:
            yield f"{name}: its folder has no row in {Path(__file__).name}"
            continue
        text = file.read_text(encoding="utf-8")
        if not any(name.is_relative_to(allowed) for allowed in LINUX_FILES):
            for call in LINUX_ONLY.findall(re.sub(r"(?<!\S)//.*", "", text)):
                if call != EXCEPTIONS.get(name.as_posix()):
                    yield f"{name}: macOS lacks {call}. See src/base/os/platform.hpp"
        for header in INCLUDE.findall(text):
            source = header.split("/")[0]
            upward = source != folder and ROW_OF.get(source, -1) >= ROW_OF[folder]
            leaks = folder == "mathsolver" and header.startswith(HIDDEN_FROM_EMBEDDERS)
            if upward or leaks or ".." in header or reaches_into_adapter(name, header):
                yield f"{name}: may not include {header}"


if __name__ == "__main__":
    found = list(violations(Path(__file__).resolve().parent.parent))
    sys.exit("\n".join(found) or None)
