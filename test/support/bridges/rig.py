"""What the rigs share. A stand-in's sandboxes are our local ones, held as on an SSH host."""

import base64
import os
import shlex
import shutil
from contextlib import suppress

from mathsolver_bridges.bridge import Gone, Settings
from mathsolver_bridges.ssh_host import Host, state_folder

HOST = Host(Settings("", "", False, {"memory": 1024, "disk": 1024, "processes": 128}))


class Missing(Exception):
    pass


def require(program):
    if path := shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin"):
        return path
    raise Missing(f"{program} is not installed")


def is_alive(name):
    with suppress(Gone):
        HOST.find(name)
        return True
    return False


def run(name, arguments, stdin=b"", timeout=600):
    """Gives the output and the exit code. A provider would set none of our variables."""
    program = f"env -u INPUT_DIR -u OUTPUT_DIR -u MPLBACKEND {shlex.join(arguments)}"
    command = f"base64 -d <<'END' | {program}\n{base64.encodebytes(stdin).decode()}END\n"
    ran = HOST.execute(name, command, timeout)
    return ran["output"].encode(), ran["exit_code"]


class Rig:
    endpoint = image = ""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {}
        self.faults = {}
        self.requests = []

    def alive(self):
        """Counts folders, so a sandbox whose files were left counts too."""
        return len(os.listdir(state_folder("sandboxes")))

    def close(self):
        for name in os.listdir(state_folder("sockets")):
            with suppress(Gone):
                HOST.delete(name)

    def put_on_path(self, name, arguments):
        program = self.folder / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, arguments))} "$@"\n')
        program.chmod(0o755)
        self.environment["PATH"] = f"{program.parent}:{os.environ['PATH']}"
