"""Stands in for OpenShell's CLI, as its manual and source describe version 0.1."""

import argparse
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "src" / "python"))

from rig import HOST, Rig, is_alive, run

from mathsolver_sandbox.protocol import Failure


class OpenShell(Rig):
    endpoint = "lab"

    def __init__(self, folder):
        super().__init__(folder)
        (folder / "made").mkdir()
        self.put_on_path("openshell", [sys.executable, "-S", __file__, folder])

    def alive(self):
        (self.folder / "faults").write_text(json.dumps(self.faults))
        self.requests = [json.loads(made.read_text()) for made in (self.folder / "made").iterdir()]
        return super().alive()


def parse(words):
    parser = argparse.ArgumentParser("openshell", allow_abbrev=False)
    parser.add_argument("--gateway", choices=["lab"], required=True)
    parser.add_argument("group", choices=["sandbox"])
    actions = parser.add_subparsers(dest="action")
    for action, valued, switches, positional in (
        ("create", "name label from memory policy", "detach no-keep no-tty no-auto-providers", ""),
        ("exec", "name timeout", "no-tty no-login-shell", ""),
        ("list", "selector output", "", ""),
        ("get", "output", "", "name"),
        ("delete", "", "", "name"),
    ):
        flags = actions.add_parser(action, allow_abbrev=False)
        for flag in valued.split():
            flags.add_argument(f"--{flag}")
        for flag in switches.split():
            flags.add_argument(f"--{flag}", action="store_true")
        if positional:
            flags.add_argument(positional)
    cut = words.index("--") if "--" in words else len(words)
    command = words[cut + 1 :]
    if any(len(word) > 32 << 10 or "\n" in word for word in command):
        sys.exit("Error: invalid command argument")
    return parser.parse_args(words[:cut]), command


def create(folder, asked, command):
    if len(asked.name) > 19 or is_alive(asked.name) or not asked.detach:
        sys.exit("Error: invalid or existing name, or no terminal to attach")
    HOST.create(asked.name, 600)
    policy = Path(asked.policy).read_text() if asked.policy else None
    (folder / "made" / asked.name).write_text(json.dumps({**vars(asked), "policy": policy}))
    if os.fork() == 0:  # The gateway's part.
        os.setsid()
        for descriptor in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        with suppress(Failure):
            run(asked.name, command)
            if asked.no_keep:
                HOST.delete(asked.name)


def main(folder, words):
    os.environ["XDG_STATE_HOME"] = str(folder / "state")
    asked, command = parse(words)
    if asked.action == "create":
        create(folder, asked, command)
    elif asked.action == "list":
        made = [json.loads(file.read_text()) for file in (folder / "made").iterdir()]
        names = [one["name"] for one in made if one["label"] == asked.selector]
        ready = [{"name": name, "phase": "Ready"} for name in names if is_alive(name)]
        print(json.dumps({"sandboxes": ready, "next_page_token": ""}))
    elif asked.action == "delete":
        with suppress(Failure):
            HOST.delete(asked.name)
    elif not is_alive(asked.name):
        sys.exit("Error: sandbox not found")
    elif asked.action == "get":
        faults = json.loads((folder / "faults").read_text()) if (folder / "faults").exists() else {}
        print(json.dumps({"phase": "Ready", "policy": faults.get("policy", {"version": 1})}))
    else:
        stdin = sys.stdin.buffer.read()
        if len(stdin) > 4 << 20:
            sys.exit("Error: piped input is limited to 4 MiB")
        output, code = run(asked.name, command, stdin, int(asked.timeout))
        sys.stdout.buffer.write(output)
        sys.exit(code)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
