"""For providers that can start a program in a sandbox and give it some input."""

import posixpath
from abc import abstractmethod

from mathsolver_sandbox.protocol import Failure, Message

from .bridge import Bridge, execution
from .programs import Finished

SHORT_SECONDS = 60
_STARTED = "mathsolver-started"

# Providers limit arguments to 32 or 64 KiB, so the command comes as input. Its home is below /tmp,
# which is writable in any image and for any user.
_RUN_INPUT = (
    'export HOME=/tmp/home LANG=C.UTF-8; mkdir -p "$HOME" && cd "$HOME" && '
    'exec sh -c "$(cat)" </dev/null'
)
_WRITE = 'mkdir -p "$1" && { [ -f "$2" ] || [ ! -e "$2" ]; } && cat >"$2"'
_APPEND = '[ -f "$2" ] && cat >>"$2"'

# The sandbox's main process, which ends at the time that a file's date gives. It starts no other
# process, so a full process table cannot end it, and as process 1 it leaves no zombies.
_WATCHDOG = """
import os, signal, sys, time
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
end = time.time() + int(sys.argv[2])
while time.time() < end:
    time.sleep(0.5)
    try:
        end = os.stat(sys.argv[1]).st_mtime
    except OSError:
        pass
"""
_POSTPONE = """
import os, sys, time
draft = sys.argv[1] + os.urandom(8).hex()
open(draft, "x").close()
os.utime(draft, (time.time() + int(sys.argv[2]),) * 2)
os.replace(draft, sys.argv[1])
"""


def _python(script: str, *arguments: str) -> list[str]:
    # OpenShell refuses an argument with a newline in it.
    return ["python3", "-I", "-S", "-c", f"exec({script!r})", *arguments]


def watchdog_command(file: str, ttl: int) -> list[str]:
    """A TTL for a provider that has none, but removes a sandbox whose main process has ended."""
    return _python(_WATCHDOG, file, str(ttl))


def postpone_command(file: str, ttl: int) -> list[str]:
    return _python(_POSTPONE, file, str(ttl))


def store_command(path: str, offset: int) -> list[str]:
    """Writes its input as one piece of an upload."""
    return ["sh", "-c", _APPEND if offset else _WRITE, "sh", posixpath.dirname(path), path]


class ShellBridge(Bridge):
    @abstractmethod
    def run(self, name: str, arguments: list[str], stdin: bytes, timeout: int) -> Finished:
        """Runs a program in the sandbox, once."""

    def _run_started(self, name: str, arguments: list[str], stdin: bytes, timeout: int) -> Finished:
        """A CLI's own failure looks like the program's, so the program first says that it runs."""
        announced = ["sh", "-c", f'echo {_STARTED}; exec "$@" 2>&1', "sh", *arguments]
        finished = self.run(name, announced, stdin, timeout)
        _, started, output = finished.output.partition(f"{_STARTED}\n".encode())
        if started:
            return Finished(finished.status, output, finished.errors)
        if finished.status is not None:
            self.find(name)
        raise Failure("failed", f"The sandbox did not take the command: {finished.complaint()}")

    def execute(self, name: str, command: str, timeout: int) -> Message:
        # With the braces, a command that arrives only in part does not run.
        script = f"{{ {command}\n}}".encode()
        finished = self._run_started(name, ["sh", "-c", _RUN_INPUT], script, timeout)
        return execution(finished.output + finished.errors, finished.status)

    def upload(self, name: str, path: str, offset: int, data: bytes) -> None:
        finished = self._run_started(name, store_command(path, offset), data, SHORT_SECONDS)
        if finished.status != 0:
            raise Failure("failed", finished.complaint())

    def require_renewed(self, name: str, finished: Finished) -> None:
        if finished.status != 0:
            self.find(name)
            raise Failure("failed", f"The sandbox could not be renewed: {finished.complaint()}")
