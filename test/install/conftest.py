"""An installation, and a user of it on a machine where the checkout is gone."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "test/support"))
from plotting_model import serve_model  # noqa: E402

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
ORDINARY_USER = 54321


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")
    return found


@pytest.fixture(scope="session")
def tool():
    """Runs a program that must succeed, and gives its output."""

    def run(name, *arguments, **options):
        done = subprocess.run([require(shutil.which(name), name), *arguments], **PIPES, **options)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return run


@pytest.fixture(scope="session")
def build():
    program = Path(os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")).resolve()
    require(program.exists(), "the built program")
    cache = (program.parent / "CMakeCache.txt").read_text()
    venv = re.search("^MATHSOLVER_VENV:.*?=(.*)", cache, re.MULTILINE)[1]
    # The list of a real installation must survive ours, and may be root's.
    manifest = program.parent / "install_manifest.txt"
    kept = manifest.rename(manifest.with_suffix(f".{os.getpid()}")) if manifest.exists() else None
    yield SimpleNamespace(folder=program.parent, source=ROOT, venv=Path(venv))
    manifest.unlink(missing_ok=True)
    if kept:
        kept.rename(manifest)


@pytest.fixture(scope="session")
def outside():
    """A folder that is not in the checkout, and that another user can reach."""
    with tempfile.TemporaryDirectory(prefix="mathsolver-install-") as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(scope="session")
def prefix(build, outside, tool):
    """Staged with DESTDIR, and then moved to a place that the build never heard of."""
    staging = os.environ | {"DESTDIR": str(outside / "staged")}
    tool("cmake", "--install", build.folder, "--prefix", "/opt/first", env=staging, umask=0o022)
    return (outside / "staged/opt/first").rename(outside / "moved prefix")


@pytest.fixture(scope="session")
def wheels(build, outside):
    source = Path(os.environ.get("MATHSOLVER_TEST_WHEELS", build.venv / "pinned-wheels"))
    require(source.is_dir(), "the folder of pinned wheels")
    return shutil.copytree(source, outside / "wheels")


class User:
    """Never root. Sees neither the checkout nor any package of the system's Python."""

    def __init__(self, home, prefix, hidden):
        self.home, self.hidden, self.mounts = home, hidden, []
        self.variables = {
            "HOME": str(home),
            "PATH": f"{prefix}/bin:/usr/bin:/bin",
            "PIP_NO_INDEX": "1",
            "PIP_CONFIG_FILE": os.devnull,
        }
        self._become = []
        if os.geteuid() == 0:
            os.chown(home, ORDINARY_USER, ORDINARY_USER)
            ids = [f"--reuid={ORDINARY_USER}", f"--regid={ORDINARY_USER}", "--clear-groups"]
            self._become = ["setpriv", *ids]

    def start(self, *command, **variables):
        confine = [require(shutil.which("bwrap"), "bubblewrap"), "--dev-bind", "/", "/"]
        for folder in self.hidden:
            confine += ["--tmpfs", folder]
        return subprocess.Popen(
            [*confine, *self.mounts, *self._become, *command],
            cwd=self.home,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            **PIPES,
        )

    @staticmethod
    def finish(process):
        try:
            out, err = process.communicate(timeout=600)
        finally:
            process.kill()
        return SimpleNamespace(status=process.returncode, out=out, err=err)

    def run(self, *command, **variables):
        return self.finish(self.start(*command, **variables))

    def solve(self, *arguments, **variables):
        done = self.run("mathsolver", "--json", *arguments, **variables)
        assert done.status == 0, done
        return json.loads(done.out) | {"said": done.err}

    def environments(self):
        return [
            path for path in self.home.glob(".local/share/mathsolver/python-*") if path.is_dir()
        ]


@pytest.fixture(scope="session")
def new_user(build, outside, prefix):
    packages = [Path("/usr/lib/python3/dist-packages"), *Path("/usr/local/lib").glob("python3*")]
    hidden = [path for path in (build.venv, build.folder, build.source, *packages) if path.exists()]
    return lambda: User(Path(tempfile.mkdtemp(prefix="home ", dir=outside)), prefix, hidden)


@pytest.fixture
def newcomer(new_user):
    return new_user()


@pytest.fixture(scope="session")
def first_runs(new_user, wheels):
    """A user who asks two questions at once, before there is any Python environment."""
    user = new_user()
    started = [
        user.start("mathsolver", question, PIP_FIND_LINKS=str(wheels))
        for question in ("solve x^2=4", "factor x^2 - 9")
    ]
    return user, [user.finish(process) for process in started]


@pytest.fixture(scope="session")
def user(first_runs):
    """One who has a Python environment."""
    user, runs = first_runs
    assert len(user.environments()) == 1, runs
    return user


@pytest.fixture(scope="session")
def model():
    with serve_model() as variables:
        yield variables
