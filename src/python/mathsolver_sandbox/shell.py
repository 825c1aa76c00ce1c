"""Running a shell command."""

import base64
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from contextlib import suppress

from .capture import KEPT_BYTES, TIMEOUT_STATUS, Capture
from .protocol import Message
from .session import Session

_LONGEST_ARGUMENT = 100_000


def shell_status(code: int) -> int:
    """A shell's way of giving a fatal signal, which Python gives as a negative number."""
    return 128 - code if code < 0 else code


def _start(command: str, folder: str | None, variables: dict[str, str]) -> subprocess.Popen[bytes]:
    with tempfile.TemporaryFile() as script:
        inherited = []
        if len(data := os.fsencode(command)) > _LONGEST_ARGUMENT:
            script.write(data)
            script.seek(0)
            inherited = [script.fileno()]
            command = f". /dev/fd/{script.fileno()}"
        return subprocess.Popen(
            [shutil.which("bash") or "/bin/sh", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env={**os.environ, **variables},
            pass_fds=inherited,
            start_new_session=True,
        )


def run(command: str, timeout: float, session: Session | None = None) -> tuple[Capture, Message]:
    """Its merged output, and how it ended. Background jobs go on, unless time ran out."""
    capture = Capture()
    place = (session.home, session.variables()) if session else (None, {})
    with _start(command, *place) as process:
        assert process.stdout
        pipe = process.stdout.fileno()
        ended, announce_end = os.pipe()

        def wait() -> None:
            process.wait()
            os.close(announce_end)

        in_time = False
        try:
            threading.Thread(target=wait).start()
            in_time = capture.read_until(pipe, ended, timeout)
        finally:
            os.close(ended)
            if not in_time:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        code = shell_status(process.wait())
        capture.drain(pipe)
    return capture, {"exit_code": code if in_time else TIMEOUT_STATUS, "timed_out": not in_time}


def run_encoded(encoded: str, timeout: float) -> Message:
    """For the application: any bytes in and out, in base64."""
    capture, ending = run(os.fsdecode(base64.b64decode(encoded)), timeout)
    return {
        **ending,
        "base64": base64.b64encode(capture.kept).decode(),
        "output": capture.kept[-2000:].decode(errors="replace"),
        "truncated": capture.size > KEPT_BYTES,
    }


def execute(session: Session, command: str, timeout: float, call_id: str, longest: int) -> Message:
    capture, ending = run(command, timeout, session)
    return {**capture.for_model(call_id, longest), **ending}
