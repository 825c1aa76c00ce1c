"""Measures, from inside, what the whole sandbox uses. The kernel's limits are per process."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
_SMALLEST_FILE_BYTES = 4096  # So that empty files are not free.


def _size(status: os.stat_result) -> int:
    return max(status.st_blocks * 512, _SMALLEST_FILE_BYTES)


def _read(path: str) -> str:
    with open(path, errors="replace") as file:
        return file.read()


@dataclass
class Processes:
    ids: list[str] = field(default_factory=list)
    tasks: int = 0
    resident: int = 0
    """Counts shared pages many times, but is quick to find."""
    nameless_in_memory: int = 0
    nameless_on_disk: int = 0
    sizes: dict[str, tuple[int, float]] = field(default_factory=dict)
    """Each one's address space, and the processor time that it has used."""

    def memory_exceeds(self, limit: int) -> bool:
        return self.resident + self.nameless_in_memory > limit and self._exact_memory() > limit

    def _exact_memory(self) -> int:
        total = self.nameless_in_memory
        for pid in self.ids:
            with suppress(OSError, IndexError):
                try:
                    share = _read(f"/proc/{pid}/smaps_rollup").split("\nPss:")[1].split()[0]
                    total += int(share) << 10
                except PermissionError:
                    total += int(_read(f"/proc/{pid}/statm").split()[1]) * _PAGE_BYTES
        return total


def _nameless_files(pid: str) -> Iterator[os.stat_result]:
    with suppress(OSError):
        for name in os.listdir(f"/proc/{pid}/fd"):
            with suppress(OSError):
                status = os.stat(f"/proc/{pid}/fd/{name}")
                if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                    yield status


def _detached_shared_memory() -> int:
    with suppress(OSError):
        segments = [line.split() for line in _read("/proc/sysvipc/shm").splitlines()[1:]]
        return sum(int(columns[14]) for columns in segments if columns[6] == "0")
    return 0


def activity() -> dict[int, int]:
    """The processor time of every other process. While it stays the same, so does all usage."""
    used = {}
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        if pid != 1:
            with suppress(OSError):
                used[pid] = time.clock_gettime_ns(~pid << 3 | 2)  # As clock_getcpuclockid makes it.
    return used


def processes() -> Processes:
    found = Processes(nameless_in_memory=_detached_shared_memory())
    nameless = {}
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError):
            columns = _read(f"/proc/{pid}/stat").rpartition(")")[2].split()
            found.tasks += int(columns[17])
            if pid != "1":
                found.ids.append(pid)
                seconds = (int(columns[11]) + int(columns[12])) / _TICKS_A_SECOND
                found.sizes[pid] = (int(columns[20]), seconds)
                found.resident += int(columns[21]) * _PAGE_BYTES
                nameless.update({(s.st_dev, s.st_ino): _size(s) for s in _nameless_files(pid)})
    disk = os.stat("/tmp").st_dev
    for (device, _), size in nameless.items():
        if device == disk:
            found.nameless_on_disk += size
        else:
            found.nameless_in_memory += size
    return found


def _walk(folder: str, mode: int) -> Iterator[tuple[str, os.stat_result]]:
    """Everything below it. Taking away a folder's permissions hides nothing."""
    closed = mode & stat.S_IRWXU != stat.S_IRWXU and not os.access(folder, os.R_OK | os.X_OK)
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
        if closed:
            os.chmod(folder, mode | stat.S_IRWXU)
        try:
            for name in os.listdir(folder):
                with suppress(FileNotFoundError):
                    status = os.lstat(path := os.path.join(folder, name))
                    yield path, status
                    if stat.S_ISDIR(status.st_mode):
                        yield from _walk(path, status.st_mode)
        finally:
            if closed:
                os.chmod(folder, mode)


def _stored() -> Iterator[tuple[str, os.stat_result]]:
    for root in (os.environ["HOME"], "/tmp"):
        yield from _walk(root, os.stat(root).st_mode)


def disk() -> int:
    return sum(_size(status) // _links(status) for _, status in _stored())


def _links(status: os.stat_result) -> int:
    return max(status.st_nlink, 1) if stat.S_ISREG(status.st_mode) else 1


def free_disk(wanted: int) -> None:
    """Cuts the files that were written last, as a full disk would have."""
    files = [(path, status) for path, status in _stored() if stat.S_ISREG(status.st_mode)]
    for path, status in sorted(files, key=lambda file: file[1].st_ctime_ns, reverse=True):
        if wanted <= 0:
            return
        with suppress(OSError):
            if _size(status) > wanted:
                os.chmod(path, status.st_mode | stat.S_IWUSR)
                os.truncate(path, min(status.st_size, _size(status) - wanted))
            else:
                os.unlink(path)
            wanted -= _size(status)
