"""What the wheel holds. scripts/trials/wheel-trial installs and uses it."""

import os
import re
import shutil
import subprocess
import zipfile
from email import message_from_string
from pathlib import Path

import pytest
import tomllib

pytestmark = pytest.mark.slow
ROOT = Path(__file__).resolve().parents[2]
GLIBC = {"libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2", "libpthread.so.0", "librt.so.1"}
GLIBC |= {"libdl.so.2"}
OF_EVERY_SYSTEM = GLIBC | {"libstdc++.so.6", "libgcc_s.so.1", "libz.so.1"}
# RHEL 9's.
NEWEST = {"GLIBC": (2, 34), "GLIBCXX": (3, 4, 29), "CXXABI": (1, 3, 13)}


@pytest.fixture(scope="module")
def wheel():
    """MATHSOLVER_TEST_WHEEL names one that is built already."""
    if name := os.environ.get("MATHSOLVER_TEST_WHEEL"):
        return Path(name)
    if not shutil.which("micromamba"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("micromamba is missing")
    return Path(subprocess.check_output([ROOT / "scripts/wheel"], text=True).strip())


@pytest.fixture(scope="module")
def content(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    with zipfile.ZipFile(wheel) as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, folder), entry.external_attr >> 16 & 0o777)
    return folder


@pytest.fixture(scope="module")
def data(content):
    return next(content.glob("*.data/data"))


@pytest.fixture(scope="module")
def programs(data, tmp_path_factory):
    """Every file of machine code, with the interpreter, which is inside the program."""
    program = (data / "bin/mathsolver").read_bytes()
    interpreter = tmp_path_factory.mktemp("embedded") / "interpreter"
    interpreter.write_bytes(program[program.index(b"\x7fELF\x02\x01\x01", 1) :])
    files = [path for path in data.rglob("*") if path.is_file()]
    return [interpreter, *(path for path in files if path.read_bytes().startswith(b"\x7fELF"))]


def test_it_is_for_any_python_on_an_old_linux(wheel):
    assert re.fullmatch(r"mathsolver-[\d.]+-py3-none-manylinux_2_34_x86_64\.whl", wheel.name)


def test_the_command_is_the_program_and_has_the_wheels_version(wheel, content, data, tool):
    assert (data / "bin/mathsolver").read_bytes().startswith(b"\x7fELF")
    version = wheel.name.split("-")[1]
    assert tool(str(data / "bin/mathsolver"), "--version", env={}) == f"mathsolver {version}\n"
    assert not list(content.glob("*.dist-info/entry_points.txt"))
    assert (data / "share/man/man1/mathsolver.1").read_text().count(".SH") > 2


def test_each_program_needs_only_what_is_brought_or_on_every_system(data, programs, tool):
    brought = {path.name for path in (data / "lib/mathsolver").iterdir()}
    for program in programs:
        listing = tool("readelf", "--dynamic", "--version-info", "--wide", program)
        allowed = {"interpreter": set(), "bwrap": {"libcap.so.2"}}.get(program.name, brought)
        needed = set(re.findall(r"Shared library: \[(.*)\]", listing))
        assert "libc.so.6" in needed
        assert needed <= OF_EVERY_SYSTEM | allowed, program
        for library, version in re.findall(r"Name: (GLIBC|GLIBCXX|CXXABI)_([\d.]+)", listing):
            assert tuple(map(int, version.split("."))) <= NEWEST[library], program
        for path in re.findall(r"Library r\w*path: \[(.*)\]", listing):
            assert path in ("$ORIGIN", "$ORIGIN/../lib/mathsolver"), program


def test_no_program_names_a_folder_of_the_build(programs):
    folders = [ROOT, Path(os.environ.get("MATHSOLVER_WHEEL_FOLDER", ROOT)).resolve()]
    for program in programs:
        code = program.read_bytes()
        assert [folder for folder in folders if bytes(folder) + b"/" in code] == [], program
        assert b"placehold_placehold" not in code, program


def test_openssl_reads_settings_and_modules_only_where_root_writes(data):
    code = (data / "bin/mathsolver").read_bytes()
    assert b"\0/usr/ssl\0" in code
    assert b"\0/usr/lib/ossl-modules\0" in code


def test_katex_has_each_font_that_it_names(data):
    katex = data / "lib/mathsolver/katex"
    fonts = re.findall(r"src:url\((.*?)\)", (katex / "katex.min.css").read_text())
    assert len(fonts) >= 20
    assert [font for font in fonts if not (katex / font).is_file()] == []


def test_it_has_all_of_the_python_package_and_its_dependencies(content):
    project = tomllib.loads((ROOT / "src/python/pyproject.toml").read_text())
    for package in project["tool"]["hatch"]["build"]["only-include"]:
        ours, its = (
            {path.relative_to(top) for path in (top / package).rglob("*")}
            for top in (ROOT / "src/python", content)
        )
        assert its == {path for path in ours if "__pycache__" not in path.parts}

    metadata = message_from_string(next(content.glob("*.dist-info/METADATA")).read_text())
    required = [line for line in metadata.get_all("Requires-Dist") if "extra ==" not in line]
    wanted = [*project["project"]["dependencies"], "scipy", "pandas", "pip"]
    assert [re.match(r"[\w-]+", line)[0] for line in required] == [
        re.match(r"[\w-]+", line)[0] for line in wanted
    ]
    assert 'pyarrow; extra == "tables"' in metadata.get_all("Requires-Dist")
    assert 'typst; extra == "handouts"' in metadata.get_all("Requires-Dist")


def test_all_that_it_brings_has_its_licence(content, data):
    licences = next(content.glob("*.dist-info/licenses"))
    packages = " ".join(path.parent.name for path in licences.glob("*/*") if path.stat().st_size)
    libraries = [re.match("lib([a-z0-9]+)", path.name)[1] for path in data.rglob("*.so*")]
    compiled_in = ["openssl", "cli11", "tomlplusplus", "valijson", "quickjs", "seccomp"]
    for name in [*libraries, *compiled_in, "bubblewrap", "katex", "wqy"]:
        assert name.replace("tinfo", "ncurses").removesuffix("w") in packages
    assert (licences / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
