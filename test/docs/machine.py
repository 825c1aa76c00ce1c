"""A reader's machine: a checkout with the built program, sample files, and servers on loopback.

shell.py runs this file where there is no network and nothing else can be written. It reads the
commands as JSON, runs them in one shell on a terminal, and prints each one's status and output.
"""

import json
import os
import pty
import re
import shutil
import site
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from model import PORT, serve_model
from pages import ROOT
from stand_ins import PROGRAMS

sys.path += [
    str(ROOT / folder) for folder in ("test/support", "test/support/bridges", "src/python")
]

HOME, BIN, CHECKOUT = Path("/tmp/home"), Path("/tmp/bin"), Path("/tmp/checkout")
PROBLEMS = "".join(
    json.dumps({"problem": f"{n} * 7", "answer": n * 7, "level": n}) + "\n" for n in range(1, 5)
)
# The files that the manual takes its reader to have.
SAMPLES = {"data.csv": "t,y\n0,1\n1,-0.5\n", "math500.jsonl": PROBLEMS, "big.jsonl": PROBLEMS}


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    interpreter = "/usr/bin/env python3" if path.suffix == ".py" else "/bin/sh"
    path.write_text(f"#!{interpreter}\n{body}\n")
    path.chmod(0o755)


def furnish(build):
    for folder in (HOME, BIN, CHECKOUT):
        folder.mkdir()
    for folder in ("fixtures", "docs/examples", "scripts/sandbox-image"):
        shutil.copytree(ROOT / folder, CHECKOUT / folder, ignore=shutil.ignore_patterns("fuzz"))
    for name, text in SAMPLES.items():
        (CHECKOUT / name).write_text(text)
    shutil.copy(ROOT / "docs/examples/solution.png", CHECKOUT / "sheet.jpg")
    (CHECKOUT / "build").symlink_to(build)
    (BIN / "mathsolver").symlink_to(build / "mathsolver")
    for name, stand_in in PROGRAMS.items():
        ours = [CHECKOUT / script.relative_to(ROOT) for script in ROOT.glob(name)]
        for path in ours if "/" in name else [BIN / name]:
            write_program(path, stand_in.body)


def start_providers(script, stack):
    """Those of test/support that the commands name. Gives the variables that lead to them."""
    variables = {}
    if "e2b" in script:
        from providers.server import serve

        url = stack.enter_context(serve("e2b", "/tmp/e2b")).url
        variables |= {"E2B_API_URL": url, "E2B_SANDBOX_URL": url}
    if "agentcore" in script:
        from agentcore_api import AgentCore

        variables |= stack.enter_context(closing(AgentCore(HOME))).environment
    return variables


def with_blanks_filled(command):
    from providers.common import KEY

    model = f"ANTHROPIC_API_KEY=dummy-model-key ANTHROPIC_BASE_URL=http://127.0.0.1:{PORT}"
    command = command.replace("INTERPRETER_ID", "aws.codeinterpreter.v1")
    return command.replace("ANTHROPIC_API_KEY=…", model).replace("_KEY=…", f"_KEY={KEY}")


def on_terminal(script, typed, environment):
    """At each prompt the next line is typed, and after the last, Ctrl-D."""
    child, terminal = pty.fork()
    if child == 0:
        os.execve("/bin/bash", ["bash", "-o", "pipefail", "-c", script], environment)
    shown = b""
    while not shown.endswith(b"\x04"):
        shown += os.read(terminal, 1 << 16)
        if shown.endswith(b"\n> "):
            os.write(terminal, f"{typed.pop(0)}\n".encode() if typed else b"\x04")
    os.waitpid(child, 0)
    return shown.decode(errors="replace").replace("\r\n", "\n")


def main(build, commands, typed, files, folder):
    os.environ.update(HOME=str(HOME), PATH=f"{BIN}:/usr/local/bin:/usr/bin:/bin")
    furnish(Path(build))
    os.chdir(CHECKOUT / folder)
    for name, text in files.items():
        path = Path(name).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    script = "trap \"printf '\\4'\" EXIT\n" + "".join(
        f"{with_blanks_filled(command)}\nprintf '\\36%s\\36' $?\n" for command in commands
    )
    environment = os.environ | {
        "TERM": "dumb",
        "VENV": sys.prefix,
        "MATHSOLVER_PYTHON": sys.executable,
        "XDG_CACHE_HOME": "/tmp/cache",
        # pip has no index, but finds what set-up has installed or fetched.
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": f"{sys.prefix}/wheels",
    }
    if "/bin/pip install" in script:
        environment["PYTHONPATH"] = site.getsitepackages()[0]
    serve_model()
    with ExitStack() as stack:
        shown = on_terminal(script, typed, environment | start_providers(script, stack))
    print(json.dumps(re.findall("([^\x1e]*)\x1e([0-9]+)\x1e", shown)))


if __name__ == "__main__":
    main(**json.load(sys.stdin))
