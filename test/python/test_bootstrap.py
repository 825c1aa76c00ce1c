"""The script that starts a worker: its limit on memory, and its end."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

BOOTSTRAP = Path(__file__).resolve().parents[2] / "src/python/bootstrap.py"
LEAST_MEMORY = "256"  # Of --math-memory.

# As macOS does, it refuses the limit on memory and counts a process's size in bytes.
AS_ON_MACOS = f"""
import resource, runpy, sys, types
def setrlimit(kind, limits, real=resource.setrlimit):
    if kind in (resource.RLIMIT_DATA, resource.RLIMIT_AS):
        raise ValueError("current limit exceeds maximum limit")
    real(kind, limits)
def getrusage(who):
    with open("/proc/self/statm") as sizes:
        pages = int(sizes.read().split()[1])
    return types.SimpleNamespace(ru_maxrss=pages * resource.getpagesize())
if sys.platform != "darwin":
    sys.platform, resource.setrlimit, resource.getrusage = "darwin", setrlimit, getrusage
runpy.run_path({str(BOOTSTRAP)!r}, run_name="__main__")
"""
ON_MACOS = (sys.executable, "-I", "-c", AS_ON_MACOS)
WITH_CHILD = "import subprocess; subprocess.run(['/bin/sh', '-c', 'echo up; sleep 30; echo left'])"


def start(tmp_path, code, command=(sys.executable, "-I", BOOTSTRAP)):
    """A worker that runs `code`, started as the library starts one."""
    worker = subprocess.Popen(
        [*command, LEAST_MEMORY],
        env={"HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    sources = {"mathsolver_cas/__init__.py": "", "mathsolver_cas/worker.py": f"def main(): {code}"}
    print(json.dumps(sources), file=worker.stdin, flush=True)
    assert worker.stdout.readline() == "{}\n"
    return worker


def test_the_least_memory_leaves_room_for_flint_and_z3(tmp_path):
    pytest.importorskip("flint")
    pytest.importorskip("z3")
    code = "import sympy, flint, z3; s = z3.Solver(); s.add(z3.Real('x') ** 2 < 0); "
    with start(tmp_path, code + "print(s.check(), flint.arb(4).sqrt() == 2)") as worker:
        assert worker.stdout.read() == "unsat True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the parent itself is watched")
def test_a_worker_that_loses_its_parent_leaves_no_child(tmp_path):
    with start(tmp_path, WITH_CHILD) as worker:
        assert worker.stdout.readline() == "up\n"
        worker.stdin.close()
        assert worker.stdout.read() == ""


def test_on_macos_an_orphaned_worker_leaves_no_child(tmp_path):
    parent = "import subprocess, sys; subprocess.run(sys.argv[1:], start_new_session=True)"
    with start(tmp_path, WITH_CHILD, (sys.executable, "-c", parent, *ON_MACOS)) as worker:
        assert worker.stdout.readline() == "up\n"
        worker.kill()
        assert worker.stdout.read() == ""


@pytest.mark.parametrize(("mebibytes", "seconds", "said"), [(50, 0.3, "kept\n"), (300, 30, "")])
def test_on_macos_a_worker_ends_if_it_outgrows_its_memory(tmp_path, mebibytes, seconds, said):
    code = f"import time; held = b'x' * ({mebibytes} << 20); time.sleep({seconds}); print('kept')"
    with start(tmp_path, code, ON_MACOS) as worker:
        assert worker.stdout.read() == said


def test_a_file_that_has_gone_from_the_cache_is_unpacked_again(tmp_path):
    for _ in range(2):
        with start(tmp_path, "print('here')") as worker:
            assert worker.stdout.read() == "here\n"
        (source,) = tmp_path.rglob("worker.py")
        source.unlink()
