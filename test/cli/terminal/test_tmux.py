"""The status line in real tmux, which has rules of its own for what goes to the scrollback."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]


@pytest.fixture
def tmux(tmp_path_factory):
    """Gives commands to a server of the test's own, which has none of the user's variables."""
    if not shutil.which("tmux") and not os.environ.get("CI"):
        pytest.skip("tmux is missing")
    home = tmp_path_factory.mktemp("tmux")
    environment = {"HOME": home, "TMUX_TMPDIR": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

    def tmux(*words):
        command = ["tmux", "-L", "test", "-f", os.devnull, *words]
        return subprocess.check_output(command, cwd=home, env=environment, encoding="utf-8")

    yield tmux
    tmux("kill-server")


def test_ticks_on_the_top_row_leave_nothing_in_the_scrollback(tmux):
    program = Path(os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")).resolve()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        command = ["env", "ANTHROPIC_API_KEY=dummy", str(program), "Why?", "--base-url", url]
        tmux("new-session", "-d", shlex.join([*command, "--no-check"]))
        seen, deadline = set(), time.monotonic() + 60
        while len(seen) < 3:
            assert time.monotonic() < deadline, tmux("capture-pane", "-p")
            seen.update(re.findall(r"\A⏳.*elapsed: (\d+)s", tmux("capture-pane", "-p")))
            time.sleep(0.2)
        assert tmux("display-message", "-p", "#{history_size}") == "0\n"
