"""Each case is a program of its own, run as on Linux and as on a system that lacks its calls."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import mathsolver
from mathsolver._workers import _WARM_UPS

SOURCE = Path(mathsolver.__file__).parent.parent
ENVIRONMENT = {
    "PYTHONPATH": str(SOURCE),
    "PATH": os.defpath,
    "HOME": str(Path.home()),
    "ANTHROPIC_API_KEY": "dummy",
}
LACKS = """
import os, select, signal, sys
sys.modules["resource"] = None
for module, names in [
    (signal, "setitimer getitimer alarm SIGALRM SIGPROF SIGHUP"),
    (os, "fork register_at_fork killpg getpgrp getuid sched_getaffinity"),
    (select, "poll"),
]:
    for name in names.split():
        delattr(module, name)
"""
# No real question is sure to stay slow or large, so in these workers some answers are.
MISBEHAVES = """
import os, runpy, sys
sys.path.insert(0, {source!r})
from mathsolver_cas import worker
real = worker.reply_to
def reply_to(line):
    if b"@" in line:
        open("busy", "w").close()
    if b"@spin" in line:
        sum(range(10**18))  # It holds the interpreter's lock, and heeds no signal.
    if b"@crash" in line:
        os._exit(1)
    if b"@grow" in line:
        try:
            kept = b"x" * (400 << 20)
        except MemoryError:
            return {{"error": "no memory"}}
        sys.stdin.read()
    return real(line)
worker.reply_to = reply_to
worker_main = sys.argv[-1]
runpy.run_path(worker_main, run_name="__main__")
"""
OPENING = """
import sys, time, psutil
{lacks}
sys.executable = {python!r}
import mathsolver
from mathsolver import _workers
_workers._WARM_UPS["grade"] = {{"expected": "1", "given": "1"}}
"""


@pytest.fixture
def start(tmp_path):
    started = []

    def start(code, system="linux"):
        lacks = LACKS if system == "other" else ""
        (tmp_path / "worker.py").write_text(lacks + MISBEHAVES.format(source=str(SOURCE)))
        python = tmp_path / "python"
        python.write_text(
            f'#!/bin/sh\n[ "$2" = -S ] && exec "{sys.executable}" "$@"\n'
            f'exec "{sys.executable}" -I "{tmp_path}/worker.py" "$@"\n'
        )
        python.chmod(0o755)
        (tmp_path / "main.py").write_text(OPENING.format(lacks=lacks, python=str(python)) + code)
        started.append(
            subprocess.Popen(
                [sys.executable, "-W", "error::ResourceWarning", "main.py"],
                cwd=tmp_path,
                env=ENVIRONMENT,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def output(process):
    return process.communicate(timeout=240)[0].strip()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


each_system = pytest.mark.parametrize("system", ["linux", "other"])


@each_system
def test_limits_hold_off_the_main_thread_and_cost_only_their_item(start, system):
    code = """
import threading
def work():
    print(mathsolver.grade("1", "@spin", timeout=0.3).error.kind)
    for grade in mathsolver.grade_many("1", ["@grow", "1", "@crash", "2"], memory=256, jobs=1):
        print(grade.correct, grade.error and grade.error.message[:26])
thread = threading.Thread(target=work)
thread.start()
thread.join()
mathsolver.close()
print(psutil.Process().children(), threading.active_count(), psutil.Process().num_fds() <= 4)
"""
    grown = "SymPy could not finish: no" if system == "linux" else "SymPy needed more than 256"
    assert output(start(code, system)).splitlines() == [
        "timeout",
        f"None {grown}",
        "True None",
        "None SymPy's process ended unex",
        "False None",
        "[] 1 True",
    ]


def test_the_mathematics_needs_none_of_the_calls_that_windows_lacks(start):
    code = """
solution = mathsolver.solve("solve x^2 = 4 and plot it")
print(solution.verdict, len(solution.files), mathsolver.check("integrate x", "x^2").verdict)
print(mathsolver.grade("x + x", response="1 + 1 = 3, so $2x$", steps=True).steps.false[0].line)
"""
    assert output(start(code, "other")) == "verified 1 refuted\n1"


def test_forked_daemons_have_workers_and_limits_of_their_own(start):
    code = """
import multiprocessing
def work(n):
    late = mathsolver.grade("1", "@spin", timeout=0.3)
    return late.error.kind, mathsolver.grade(n, n).given
mathsolver.grade(1, 1)
ours = psutil.Process().children()
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, [5, 6]))
print(mathsolver.grade(7, 7).given, psutil.Process().children() == ours)
"""
    printed = output(start("import warnings; warnings.filterwarnings('ignore', 'This pro')" + code))
    assert printed == "[('timeout', '5'), ('timeout', '6')]\n7 True"


@pytest.mark.parametrize(("system", "forks"), [("linux", True), ("other", False)])
def test_a_busy_worker_ends_when_its_caller_is_killed(start, system, forks, tmp_path):
    """Even though a fork of the caller lives on."""
    code = f"""
import os
mathsolver.grade(1, 1)
print(*(child.pid for child in psutil.Process().children()), flush=True)
if {forks} and os.fork() == 0:
    while os.path.exists("main.py"):
        time.sleep(0.1)
    os._exit(0)
mathsolver.grade("1", "@spin", timeout=600)
"""
    caller = start("import warnings; warnings.filterwarnings('ignore', 'This pro')" + code, system)
    children = [psutil.Process(int(pid)) for pid in caller.stdout.readline().split()]
    try:
        wait_until((tmp_path / "busy").exists)
        assert children and not any(map(has_ended, children))
        caller.kill()
        wait_until(lambda: all(map(has_ended, children)))
    finally:
        (tmp_path / "main.py").unlink()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()


@pytest.mark.parametrize("call", ['grade("1", "@spin"', 'grade_many("1", ["@spin"] * 9'])
def test_an_interrupt_ends_the_work_and_spoils_no_later_call(start, call, tmp_path):
    code = f"""
try:
    mathsolver.{call}, timeout=600)
except KeyboardInterrupt:
    print(psutil.Process().children(), mathsolver.grade("2", "3").correct)
"""
    caller = start(code)
    wait_until((tmp_path / "busy").exists)
    caller.send_signal(signal.SIGINT)
    assert output(caller) == "[] False"


def test_the_caller_is_left_as_it_was_and_the_worker_gets_no_key_or_stray_module(start, tmp_path):
    (tmp_path / "sympy.py").write_text("raise SystemExit")
    code = """
import os
print(psutil.Process().children())
print(mathsolver.grade("x + x", "2x").correct, "SYMPY_GROUND_TYPES" in os.environ)
print({"sympy", "numpy", "mathsolver_cas"} & set(sys.modules))
print(any("ANTHROPIC_API_KEY" in child.environ() for child in psutil.Process().children()))
"""
    assert output(start(code)).splitlines() == ["[]", "True False", "set()", "False"]


def test_only_a_short_limit_brings_a_warm_up(start):
    """The warm-up here is one that fails, so that it shows."""
    code = """
_workers._WARM_UPS["grade"] = {"expected": "1", "given": "@crash"}
print(mathsolver.grade(1, 1).correct, mathsolver.grade(1, 1, timeout=20).correct)
"""
    assert output(start(code)) == "True None"


def test_a_python_that_cannot_run_a_worker_fails_the_whole_call(start):
    code = """
sys.path[:] = [folder for folder in sys.path if "-packages" not in folder]
for python in (sys.executable, "/bin/false", "/missing"):
    sys.executable = python
    try:
        mathsolver.grade_many("1", ["1", "2"])
    except mathsolver.Error as error:
        print(error.kind, str(error).split("(")[1][:14])
"""
    assert output(start(code)).splitlines() == [
        "python it lacks sympy",
        "python it did not sta",
        "python [Errno 2] No s",
    ]


def test_the_graders_warm_up_loads_sympy():
    """It does without SymPy where it can."""
    request = json.dumps({"op": "grade", **_WARM_UPS["grade"]})
    code = f"from mathsolver_cas.worker import *; reply_to({request!r}); print(*sys.modules)"
    assert (
        b"sympy" in subprocess.check_output([sys.executable, "-c", code], env=ENVIRONMENT).split()
    )
