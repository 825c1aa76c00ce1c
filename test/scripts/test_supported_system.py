"""scripts/run on systems that it cannot serve: a PATH of stand-ins, and another os-release."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
REAL = ["bash", "cat", "dirname", "grep", "mktemp", "readlink", "rm", "sed", "tail", "uname"]
NO_BOOST = """
[ "$1" != --version ] || { echo cmake version 3.30.2; exit; }
cat <<END
-- The CXX compiler identification is GNU 14.2.1
CMake Error at CMakeLists.txt:23 (find_package):
  Could not find a configuration file for package "Boost" that is compatible
  with requested version "1.81".

-- Configuring incomplete, errors occurred!
END
exit 1
"""
TOOLS = {
    "c++": "echo '#define __GNUC__ 14'",
    "cmake": "echo cmake version 4.1.0",
    "make": "",
    "pkg-config": "",
}
APT = {"apt-get": 'echo "$@" >>"$LOG"', "dpkg-query": "", "env": 'shift; exec "$@"'}
DEBIAN_12 = 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nVERSION_CODENAME=bookworm'


@pytest.fixture
def run(tmp_path):
    """Gives what it said, and whether it went on to install. It is stopped there."""
    checkout, programs, log = tmp_path / "a checkout", tmp_path / "bin", tmp_path / "log"
    shutil.copytree(ROOT / "scripts/setup", checkout / "scripts/setup")
    shutil.copy(ROOT / "scripts/run", checkout / "scripts")
    stop = '\ninstall_python() { echo pip >>"$LOG"; exit 9; }\n'
    (checkout / "scripts/setup.sh").write_text((ROOT / "scripts/setup.sh").read_text() + stop)
    programs.mkdir()
    for name in REAL:
        (programs / name).symlink_to(shutil.which(name))

    def run(stand_ins, release="", user=0):
        for name, body in (stand_ins | {"id": f"echo {user}"}).items():
            (programs / name).write_text(f"#!/bin/sh\n{body}\n")
            (programs / name).chmod(0o755)
        (tmp_path / "os-release").write_text(release)
        variables = {"PATH": programs, "LOG": log, "MATHSOLVER_OS_RELEASE": tmp_path / "os-release"}
        command = [programs / "bash", checkout / "scripts/run", "1 + 1"]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=60)
        refused = done.returncode == 1
        assert (done.returncode in (1, 9), done.stdout) == (True, ""), done
        assert refused != log.exists(), done
        assert refused == (
            "pipx install" in done.stderr and "a\\ checkout/src/python" in done.stderr
        )
        assert [path.name for path in checkout.iterdir()] == ["scripts"]
        return done.stderr if refused else None

    return run


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("Ubuntu 22.04.5 LTS", "VERSION_CODENAME=jammy\nUBUNTU_CODENAME=jammy"),
        ("Linux Mint 21.3", "VERSION_CODENAME=virginia\nUBUNTU_CODENAME=jammy"),
        ("Debian GNU/Linux 11 (bullseye)", "VERSION_CODENAME=bullseye"),
        ("LMDE 5 (elsie)", "VERSION_CODENAME=elsie\nDEBIAN_CODENAME=bullseye"),
    ],
)
def test_an_old_release_is_named(run, name, fields):
    assert f"the packages of {name} are too old" in run(APT, f'PRETTY_NAME="{name}"\n{fields}')


@pytest.mark.parametrize("release", [DEBIAN_12, "UBUNTU_CODENAME=noble", "ID=kali", ""])
def test_a_recent_or_unknown_release_is_served(run, release):
    assert run(APT, release) is None


@pytest.mark.parametrize("sudo", [{}, {"sudo": "exit 1"}], ids=["no sudo", "not in sudoers"])
def test_without_root_it_gives_the_administrators_command(run, sudo):
    assert "apt-get install --no-install-recommends g++" in run(APT | sudo, DEBIAN_12, user=1000)


def test_sudo_serves(run):
    sudo = {"sudo": '[ "$1" = -p ] || exec "$@"'}
    assert run(APT | sudo, DEBIAN_12, user=1000) is None


def test_root_is_not_needed_if_the_packages_are_there(run):
    installed = {"dpkg-query": "shift 3; printf '%s installed\\n' \"$@\""}
    assert run(APT | installed, DEBIAN_12, user=1000) is None


def test_without_apt_all_missing_tools_are_named(run):
    assert "too old: g++ 12 or clang 19, CMake 3.25, make, pkg-config." in run({})


@pytest.mark.parametrize(
    ("name", "body", "wanted"),
    [
        ("c++", "echo '#define __GNUC__ 11'", "g++ 12 or clang 19"),
        (
            "c++",
            "echo '#define __GNUC__ 4'; echo '#define __clang_major__ 14'",
            "g++ 12 or clang 19",
        ),
        ("cmake", "echo cmake version 3.22.1", "CMake 3.25"),
        ("cmake", "echo cmake version 3.5.1", "CMake 3.25"),
    ],
)
def test_without_apt_an_old_tool_is_named(run, name, body, wanted):
    assert f"too old: {wanted}." in run(TOOLS | {name: body})


def test_without_apt_an_old_boost_is_named(run):
    said = run(TOOLS | {"cmake": NO_BOOST})
    assert '"Boost" that is compatible\n  with requested version "1.81".\n\nTwo ways' in said


def test_without_apt_a_missing_library_is_named(run):
    missing = "--   Package 'libedit' not found\nCMake Error at x:1 (message):\n  Not found\nCall"
    cmake = f'[ "$1" != --version ] || {{ echo 3.25.1; exit; }}\necho "{missing}"; exit 1'
    assert "  Package 'libedit' not found\n  Not found\n\n" in run(TOOLS | {"cmake": cmake})


@pytest.mark.parametrize("compiler", ["__GNUC__ 12", "__clang_major__ 19"])
def test_without_apt_a_system_with_the_tools_is_served(run, compiler):
    assert run(TOOLS | {"c++": f"echo '#define {compiler}'"}) is None
