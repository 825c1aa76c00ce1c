"""Runs commands on the machine of machine.py, and holds shell blocks to what they say."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest
from pages import ROOT

# Where a page tells its reader to be, if not at the top of the checkout.
FOLDERS = {
    "docs/examples/data-analysis/README.md": "docs/examples/data-analysis",
    "docs/reference/sandbox-image.md": "scripts/sandbox-image",
}
# These come only when the machine is slow.
PROGRESS = re.compile(r"^(⏳ Still working|\d+/\d+ done · ).*\n", re.MULTILINE)


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


class Ran(NamedTuple):
    output: str
    status: int


@dataclass
class Shell:
    build: Path
    cache: Path

    def run(self, commands, files=None, typed=(), folder="."):
        needed = {ROOT, self.build, sys.prefix, sys.base_prefix}
        confined = [
            *("bwrap", "--unshare-net", "--die-with-parent", "--chdir", "/"),
            *(
                "--ro-bind",
                "/",
                "/",
                "--dev",
                "/dev",
                "--bind",
                "/proc",
                "/proc",
                "--tmpfs",
                "/run",
            ),
            *("--perms", "1777", "--tmpfs", "/tmp", "--bind", self.cache, "/tmp/cache"),
            *(word for path in needed for word in ("--ro-bind", path, path)),
        ]
        order = {"commands": commands, "files": files or {}, "typed": typed, "folder": folder}
        done = subprocess.run(
            [*confined, sys.executable, Path(__file__).with_name("machine.py")],
            input=json.dumps({"build": str(self.build), **order}),
            env={"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"},
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )
        assert done.returncode == 0, done.stderr
        ran = [Ran(PROGRESS.sub("", text), int(status)) for text, status in json.loads(done.stdout)]
        assert len(ran) == len(commands), f"The shell ended early: {ran}"
        return ran

    def outputs(self, commands, files=None):
        """Each command must succeed."""
        ran = self.run(commands, files)
        assert not any(one.status for one in ran), ran
        return [one.output for one in ran]


def is_whole(command):
    parsed = subprocess.run(["bash", "-n"], input=command, capture_output=True, encoding="utf-8")
    return parsed.returncode == 0 and not parsed.stderr and not command.endswith("\\\n")


def steps_of(block):
    """Pairs of a command and the output shown for it, which is None in an `sh` block."""
    steps, command = [], ""
    for line in block.text.splitlines(keepends=True):
        if block.language == "console" and not command and not line.startswith("$ "):
            assert steps, "A console block starts with `$ `"
            steps[-1][1] += line
        elif is_whole(command := command + line.removeprefix("$ ")):
            steps.append([command, "" if block.language == "console" else None])
            command = ""
    assert steps and not command, f"This is not a whole command: {command}"
    return steps


def shows(shown, output):
    """`…` stands for anything. Line breaks and the times in names may differ."""

    def plain(text):
        return re.sub(r"\d{8}_\d{6}", "TIME", " ".join(text.split()))

    pattern = ".*".join(re.escape(piece.strip()) for piece in plain(shown).split("…"))
    return re.fullmatch(pattern, plain(output)) is not None


def run_block(block, shell):
    """A command must exit with 0, unless its comment says "exit status N"."""
    steps = steps_of(block)
    for script, words in re.findall(r"(?<![\w/])(scripts/[\w./-]+)([^#\n]*)", block.text):
        assert (ROOT / script).exists(), f"There is no {script}"
        if script != "scripts/run":
            source = (ROOT / script).read_text()
            assert all(flag in source for flag in re.findall(r"--[a-z][\w-]*", words)), words

    require("agentcore" not in block.text or find_spec("boto3"), "boto3")
    require("chromium" not in block.text or Path("/usr/bin/chromium").exists(), "Chromium")
    files = {other.title: other.text for other in block.page.blocks() if other.title}
    typed = re.findall(r"^> (.*)", block.text, re.MULTILINE)
    folder = FOLDERS.get(block.page.name, ".")
    ran = shell.run([command for command, _ in steps], files, typed, folder)
    for (command, shown), (output, status) in zip(steps, ran, strict=True):
        stated = re.search(r"#.*exit status (\d+)", command)
        assert status == (int(stated[1]) if stated else 0), f"{command}exits {status}:\n{output}"
        assert shown is None or shows(shown, output), f"{command}prints:\n{output}"
    if shown := block.shown_output():
        output = "".join(one.output for one in ran)
        assert shows(shown.text, output), f"The block prints:\n{output}"
