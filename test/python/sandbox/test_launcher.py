"""The life of the launcher and its template. Only their own descendants are ever signalled."""

import os
import shutil
import signal
import tempfile
import time
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path


def children(pid):
    with suppress(OSError):
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return [int(child) for one in lists for child in one.read_text().split()]
    return []


def descendants(pid):
    return [one for child in children(pid) for one in (child, *descendants(child))]


def status(pid):
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        return dict(line.split(":\t", 1) for line in lines if ":\t" in line)
    return {}


def is_alive(pid):
    return status(pid).get("State", "Z")[0] not in "ZX"


def template_of(launcher):
    """One namespace down, and not its process 1."""
    depth = len(status(os.getpid())["NSpid"].split()) + 1
    ids = {pid: status(pid).get("NSpid", "").split() for pid in descendants(launcher.process.pid)}
    return next(pid for pid, own in ids.items() if len(own) == depth and own[-1] != "1")


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_template_is_confined_and_has_no_sandbox_s_folder(launcher, sandbox):
    sandbox.value("secret_of_the_problem = 1")
    template = template_of(launcher)
    facts = status(template)
    assert (int(facts["CapEff"], 16), facts["NoNewPrivs"], facts["Seccomp"]) == (0, "1", "2")
    assert facts["Uid"].split()[0] != "0"
    assert str(launcher.folder) not in Path(f"/proc/{template}/mountinfo").read_text()
    assert os.readlink(f"/proc/{template}/ns/net") != os.readlink("/proc/self/ns/net")


def test_sandboxes_survive_the_template_and_nothing_survives_the_application(launch):
    with launch() as launcher:
        first = launcher.open()
        first.value("kept = 42")
        os.kill(template := template_of(launcher), signal.SIGKILL)
        eventually(lambda: not is_alive(template))
        assert first.value("kept") == "42"
        second = launcher.open()
        assert second.is_fork()

        # As the kernel does for an application that is killed.
        second.shell("setsid sleep 900 &")
        first.send(
            {"id": 99, "request": {"op": "command", "command": "c2xlZXAgOTAw", "timeout": 900}}
        )
        started = descendants(launcher.process.pid)
        for sandbox in (first, second):
            sandbox.lines.close()
            sandbox.connection.close()
        launcher.input.close()
        launcher.process.wait(120)
        eventually(lambda: not any(map(is_alive, started)))
        assert list(launcher.store.iterdir()) == []


def test_a_fork_ends_with_its_monitor_and_the_next_monitor_clears_up(launcher):
    launcher.open().close()
    earlier = set(children(launcher.process.pid))
    sandbox = launcher.open()
    assert sandbox.is_fork()
    (monitor,) = set(children(launcher.process.pid)) - earlier
    os.kill(monitor, signal.SIGKILL)
    assert sandbox.receive() is None
    assert launcher.open(shares=False, action="list").greeting["sandboxes"] == []
    assert list(launcher.store.iterdir()) == []


def test_a_job_that_wakes_between_calls_is_still_held_to_the_limits(launcher):
    sandbox = launcher.open(limits={"memory": 400, "disk": 10, "processes": 20})
    sandbox.shell("(sleep 0.5; for f in a b; do head -c 6M /dev/zero > $f; done; sleep 900) &")
    (home,) = launcher.store.glob("*/home")
    eventually((home / "b").exists)
    family = partial(descendants, launcher.process.pid)
    eventually(lambda: not {"bash", "sleep"} & {status(pid).get("Name") for pid in family()})


def test_a_named_sandbox_keeps_its_files_whichever_way_it_is_started(launcher):
    launcher.open(name="lab").shell("echo one > kept")
    assert launcher.open(name="lab", shares=False).shell("cat kept; echo two >> kept") == "one\n"
    assert launcher.open(name="lab").shell("cat kept") == "one\ntwo\n"
    launcher.close_sandboxes()
    assert "error" not in launcher.open(shares=False, action="delete", name="lab").greeting


def test_where_namespaces_cannot_be_nested_each_sandbox_gets_its_own_bubblewrap(launch):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        strict = Path(folder, "bwrap")
        strict.write_text(f'#!/bin/sh\nexec {shutil.which("bwrap")} --disable-userns "$@"\n')
        strict.chmod(0o755)
        with launch(variables={"PATH": f"{folder}:{os.environ['PATH']}"}) as launcher:
            for _ in range(4):
                sandbox = launcher.open()
                assert not sandbox.is_fork()
                assert sandbox.shell("unshare --user true").startswith("unshare: unshare failed")


def test_a_trial_finds_what_would_stop_a_sandbox(launch, launcher):
    assert launcher.open(shares=False, action="try").greeting == {"last": True}
    assert list(launcher.store.iterdir()) == []
    with launch(variables={"PATH": "/nowhere"}) as lacking:
        assert "needs bubblewrap" in lacking.open(shares=False, action="try").greeting["message"]


def test_with_no_home_nothing_is_made_in_the_working_folder(launch):
    # Like a user whom the system does not know, this leaves the tilde as it is.
    home = "~nobody-of-this-name"
    with launch() as launcher:
        assert launcher.open(shares=False, store=f"{home}/s").shell("echo works") == "works\n"
        assert launcher.open(False, store=f"{home}/s", action="list").greeting["sandboxes"] == []
        for action in ("run", "try", "delete"):
            named = launcher.open(shares=False, store=f"{home}/s", action=action, name="lab")
            assert "Set HOME or XDG_STATE_HOME" in named.greeting["message"]
        launcher.close_sandboxes()
        assert list(launcher.folder.iterdir()) == []
    with launch(packages=["extra"], cache=f"{home}/c") as launcher:
        assert "Set HOME or XDG_CACHE_HOME" in launcher.open(shares=False).greeting["message"]
        assert not (launcher.folder / home).exists()


def test_a_fork_has_the_extra_packages(launch, tmp_path):
    with zipfile.ZipFile(tmp_path / "extra-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("extra.py", "ANSWER = 42")
        wheel.writestr(
            "extra-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 1"
        )
        wheel.writestr("extra-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("extra-1.dist-info/RECORD", "")
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_CACHE_DIR": "1", "PIP_FIND_LINKS": str(tmp_path)}
    with launch(variables=offline, packages=["extra"]) as launcher:
        sandbox = launcher.open()
        assert sandbox.is_fork()
        assert sandbox.value("import extra; extra.ANSWER") == "42"
        assert "Read-only" in sandbox.shell("touch /opt/packages/x")
