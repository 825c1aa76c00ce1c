"""The sandboxes' folders on the host.

One that is in use has a shared lock on it, which the kernel releases however its user ends.
What is inside was written by a model's code, so no link in there is ever followed.
"""

import fcntl
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from ..protocol import Failure, Message

_CONVERSATION_TTL = 3600.0
_NAMED_TTL = 7 * 86400.0
_UNNAMED_PREFIX = "_"  # No name can start with it.


@dataclass(frozen=True)
class Workspace:
    path: str
    ttl: float


def user_folder(path: str) -> str | None:
    """None if it is in the home folder, and neither HOME nor the user database names one."""
    expanded = os.path.expanduser(path)
    return expanded if os.path.isabs(expanded) else None


@contextmanager
def locked(folder: str, kind: int = fcntl.LOCK_EX) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, kind)
        yield
    finally:
        os.close(descriptor)


def _in_use(folder: str) -> bool:
    try:
        with locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True


def _remove(folder: str) -> None:
    # Unlike shutil, these cope with any depth and with folders that were made unreadable.
    for command in (["rm", "-rf"], ["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
        if os.path.lexists(folder):
            subprocess.run([*command, "--", folder], env={}, stderr=subprocess.DEVNULL, check=False)


def _idle_and_ttl(folder: str) -> tuple[float, float]:
    """The file `ttl` holds the one, and its age is the other."""
    try:
        with open(os.path.join(folder, "ttl")) as file:
            return time.time() - os.fstat(file.fileno()).st_mtime, float(file.read())
    except (OSError, ValueError):
        return time.time() - os.stat(folder).st_mtime, _NAMED_TTL


class Store:
    def __init__(self, root: str) -> None:
        self._root = root

    def _folders(self) -> list[os.DirEntry[str]]:
        with os.scandir(self._root) as entries:
            return sorted((e for e in entries if e.is_dir()), key=lambda entry: entry.name)

    def sweep(self) -> None:
        """Removes what has expired, and what a crash left behind."""
        with locked(self._root):
            for folder in self._folders():
                with suppress(FileNotFoundError):  # Its own launcher is removing it.
                    idle, ttl = _idle_and_ttl(folder.path)
                    unwanted = folder.name.startswith(_UNNAMED_PREFIX) or idle >= ttl
                    if unwanted and not _in_use(folder.path):
                        _remove(folder.path)

    def describe(self) -> list[Message]:
        described = []
        with locked(self._root):
            for folder in self._folders():
                if not folder.name.startswith(_UNNAMED_PREFIX):
                    idle, ttl = _idle_and_ttl(folder.path)
                    in_use = _in_use(folder.path)
                    left = ttl if in_use else max(ttl - idle, 0)
                    described.append({"name": folder.name, "in_use": in_use, "left": int(left)})
        return described

    def delete(self, name: str) -> None:
        folder = os.path.join(self._root, name)
        with locked(self._root):
            if not os.path.isdir(folder):
                raise Failure("not_found", f'There is no sandbox named "{name}".')
            if _in_use(folder):
                raise Failure("in_use", f'The sandbox "{name}" is in use. Let that work end first.')
            _remove(folder)

    @contextmanager
    def use(self, name: str, ttl: float) -> Iterator[Workspace]:
        """Without a name it is removed afterwards. A `ttl` of 0 keeps the one that it has."""
        folder = os.path.join(self._root, name or _UNNAMED_PREFIX + os.urandom(8).hex())
        with ExitStack() as stack:
            with locked(self._root):
                for part in ("home", "tmp"):
                    os.makedirs(os.path.join(folder, part), exist_ok=True)
                    os.chmod(os.path.join(folder, part), 0o755)  # Code may have closed it.
                stack.enter_context(locked(folder, fcntl.LOCK_SH))
                ttl = ttl or (_idle_and_ttl(folder)[1] if name else _CONVERSATION_TTL)
                with open(os.path.join(folder, "ttl"), "w") as file:
                    file.write(str(ttl))
            try:
                yield Workspace(folder, ttl)
            finally:
                if name:
                    os.utime(os.path.join(folder, "ttl"))
                else:
                    _remove(folder)
