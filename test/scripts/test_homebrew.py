"""scripts/run on a stand-in for a Mac, whose PATH lacks what macOS lacks."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
ON_A_MAC = ("bash", "cat", "chmod", "cp", "dirname", "mkdir", "readlink", "tail", "touch")
STAND_INS = {
    "uname": "echo Darwin",
    "xcode-select": 'test ! -e "$MAC/no-compiler"',
    "sysctl": "case $2 in hw.ncpu) echo 10 ;; hw.memsize) echo 8589934592 ;; *) exit 1 ;; esac",
    "brew": """
        [ "$1" != --prefix ] || { echo "$MAC/home brew"; exit; }
        echo "brew $*" >>"$MAC/log"
        [ ! -e "$MAC/offline" ] || { echo "Error: no bottle could be fetched"; exit 1; }
        shift 2
        for formula; do mkdir -p "$MAC/home brew/opt/$formula/bin"; done
        cp "$MAC/bin/stand-in-python" "$MAC/home brew/opt/python@3.13/bin/python3.13"
    """,
    "stand-in-python": f"""
        [ "$1" != -c ] || exec {sys.executable} "$@"
        echo "$0 $*" >>"$MAC/log"
        [ "$2" != venv ] || {{ mkdir -p "$4/bin" && cp "$0" "$4/bin/python"; }}
        [ "$2" != pip ] || [ ! -e "$MAC/no-index" ]
    """,
    "cmake": """
        echo "cmake $*" >>"$MAC/log"
        if [ "$1" = -S ]; then mkdir -p "$4" && touch "$4/Makefile"; exit; fi
        printf '#!/bin/sh\\necho "ran $*"' >"$2/mathsolver" && chmod +x "$2/mathsolver"
    """,
}


@pytest.fixture
def mac(tmp_path):
    shutil.copytree(SCRIPTS, tmp_path / "checkout/scripts")
    (tmp_path / "bin").mkdir()
    (tmp_path / "log").touch()
    for name in ON_A_MAC:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    for name, body in STAND_INS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}")
        (tmp_path / "bin" / name).chmod(0o755)
    return tmp_path


def run(mac, script="run"):
    """What it did, and the commands that the stand-ins were given."""
    (mac / "log").write_text("")
    done = subprocess.run(
        [mac / "checkout/scripts" / script, "1 + 1"],
        env={"PATH": str(mac / "bin"), "MAC": str(mac)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    return done, (mac / "log").read_text()


def test_it_installs_what_is_missing_and_only_once(mac):
    (mac / "home brew/opt/boost").mkdir(parents=True)
    done, log = run(mac)
    assert (done.returncode, done.stdout) == (0, "ran 1 + 1\n"), done.stderr
    installed = re.search(r"brew install --formula (.*)", log)[1].split()
    assert {"cmake", "fmt", "libedit", "cmark-gfm"} <= set(installed)
    assert "boost" not in installed
    assert "opt/python@3.13/bin/python3.13 -m venv" in log
    assert f"-DCMAKE_PREFIX_PATH={mac}/home brew/opt/libedit;" in log
    assert "--parallel 5\n" in log  # Memory, not the ten cores, is the bound.
    assert not (mac / "checkout/.quickjs").exists()

    done, log = run(mac)
    assert (done.stdout, done.stderr) == ("ran 1 + 1\n", "")
    assert [line.split()[:2] for line in log.splitlines()] == [["cmake", "--build"]]


@pytest.mark.parametrize(
    ("trouble", "said"),
    [
        ("no-compiler", "xcode-select --install"),
        ("offline", "no bottle could be fetched"),
        ("no-index", "pip's settings"),
    ],
)
def test_a_step_that_fails_says_why_and_nothing_is_built(mac, trouble, said):
    (mac / trouble).touch()
    done, log = run(mac)
    assert done.returncode == 1
    assert said in done.stderr
    assert "cmake -" not in log


def test_a_mac_without_homebrew_is_told_of_it(mac):
    for name in ("brew", "cmake"):
        (mac / "bin" / name).unlink()
    done, _ = run(mac)
    assert done.returncode == 1
    assert "with Homebrew" in done.stderr


def test_the_linux_suite_names_the_one_for_macos(mac):
    done, log = run(mac, "test")
    assert (done.returncode, log) == (2, "")
    assert "scripts/test-portable" in done.stderr


@pytest.mark.parametrize("script", ["run", "test-portable"])
def test_the_scripts_have_nothing_that_is_newer_than_bash_3(script):
    text = (SCRIPTS / script).read_text() + (SCRIPTS / "setup.sh").read_text()
    for sourced in set(re.findall(r'source "\$root/scripts/(setup/\S+)"', text)):
        text += (SCRIPTS / sourced).read_text()
    newer = (
        r"\b(?:mapfile|readarray|coproc|wait -n|(?:declare|local) -\w*[Agn]\b)|\|&|&>>|;;?&"
        r"|\$\{\w+(?:,,?|\^\^?|@[A-Za-z])\}|\[-\d+\]|\[\[ -v|\{\w+\}[<>]"
    )
    assert re.findall(newer, text) == []
