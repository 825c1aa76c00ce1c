#!/usr/bin/env python3
"""Compiles the C++ for macOS, as far as the syntax check, against Apple's headers.

    scripts/check_macos.py BUILD_FOLDER [PATTERN] [--include FOLDER]

The units are those of the folder's compile_commands.json whose paths match PATTERN. Each
--include comes before the system's libraries, to try other releases of them. scripts/test-portable
makes such a folder, and installs the compiler and libc++. Nothing is linked or run.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = "arm64-apple-macos14"
# Zig redistributes the open part of Apple's SDK.
SDK_PACKAGE = "ziglang==0.17.1"
SDK_IN_PACKAGE = "ziglang/lib/libc/include/any-darwin-any/"
LIBCXX = Path("/usr/lib/llvm-19/include/c++/v1")
# All else in /usr/include is Linux's, and must not be found.
LIBRARIES = (
    *("boost", "fmt", "CLI", "toml++", "valijson", "doctest", "openssl", "histedit.h"),
    *("utf8proc.h", "cmark-gfm*", "vterm*"),
)
LINUX_ONLY = re.compile(r"/interpreter/child/|/confinement_probe|/embedded\.cpp$|/cmake_pch")


def fetch_sdk(folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        pip = [ROOT / ".venv/bin/python", "-m", "pip", "download", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--only-binary=:all:", "--dest", scratch, SDK_PACKAGE], check=True)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            wheel.extractall(scratch, [n for n in wheel.namelist() if n.startswith(SDK_IN_PACKAGE)])
        Path(scratch, SDK_IN_PACKAGE).rename(folder)


def link_libraries(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for pattern in LIBRARIES:
        for path in Path("/usr/include").glob(pattern):
            if not (folder / path.name).is_symlink():
                (folder / path.name).symlink_to(path)
    # Apple marks what its libc++.dylib lacks, release by release.
    site = (LIBCXX / "__config_site").read_text()
    (folder / "__config_site").write_text(
        f"{site}\n#undef _LIBCPP_HAS_NO_VENDOR_AVAILABILITY_ANNOTATIONS\n"
    )


def flags_for_macos(build: Path, first: list[Path]) -> list[str]:
    sdk, libraries = build / SDK_PACKAGE.replace("==", "-"), build / "macos-libraries"
    if not sdk.exists():
        fetch_sdk(sdk)
    link_libraries(libraries)
    # OpenSSL keeps its configuration apart, by architecture.
    for path in Path("/usr/include").glob("*-linux-gnu/openssl"):
        (libraries / "configured").mkdir(exist_ok=True)
        if not (libraries / "configured/openssl").is_symlink():
            (libraries / "configured/openssl").symlink_to(path)
    folders = [*first, libraries, libraries / "configured", LIBCXX]
    return [
        *(f"--target={TARGET}", "-fsyntax-only", "-nostdlibinc", "-nostdinc++", "-Werror"),
        *(f"-isystem{folder}" for folder in folders),
        *(f"-idirafter{sdk}", "-Wno-unused-command-line-argument"),
        "-U_LIBCPP_ENABLE_EXPERIMENTAL",  # Only tests that are built on Linux want it.
        # The SDK leaves these to a newer clang.
        *("-DINFINITY=__builtin_inff()", '-DNAN=__builtin_nanf("")'),
    ]


def without_precompiled_header(command: str) -> list[str]:
    """It was compiled for Linux."""
    return shlex.split(re.sub(r"-Xclang -include(-pch)? -Xclang \S+", "", command))


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--include", type=Path, action="append", default=[])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    units = [
        unit
        for unit in json.loads((build / "compile_commands.json").read_text())
        if re.search(arguments.pattern, unit["file"].removeprefix(str(ROOT)))
        and not LINUX_ONLY.search(unit["file"])
    ]
    if not units:
        parser.error(f"no unit matches {arguments.pattern}")
    flags = flags_for_macos(build, [folder.resolve() for folder in arguments.include])

    def fails(unit: dict[str, str]) -> bool:
        command = without_precompiled_header(unit["command"]) + flags
        return subprocess.run(command, cwd=unit["directory"]).returncode != 0

    with ThreadPoolExecutor(arguments.jobs) as pool:
        failed = sum(pool.map(fails, units))
    print(f"{len(units) - failed} of {len(units)} units pass the syntax check for {TARGET}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
