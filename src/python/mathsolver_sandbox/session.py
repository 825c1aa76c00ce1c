"""One conversation's place in a sandbox, which it may share with others."""

import os
import stat
from contextlib import suppress
from itertools import islice

from .protocol import Message

STATE_FOLDER = "/tmp/.mathsolver"
_MOST_OUTPUTS = 1000


class Session:
    def __init__(self, name: str, shared: bool) -> None:
        self.name = name
        self.home = os.getcwd()
        self.inputs = os.environ.get("INPUT_DIR") or os.path.join(self.home, "inputs")
        self.outputs = os.environ.get("OUTPUT_DIR") or os.path.join(self.home, "outputs")
        if shared:
            self.outputs = os.path.join(self.outputs, name)
        self.socket = os.path.join(STATE_FOLDER, f"{name}.socket")
        self.marker = os.path.join(STATE_FOLDER, name)

    def prepare(self) -> bool:
        """Makes its folders. True if the sandbox has not seen this conversation before."""
        for folder in (STATE_FOLDER, self.inputs, self.outputs):
            with suppress(FileExistsError):  # Code may have put a file there, and can remove it.
                os.makedirs(folder, exist_ok=True)
        if os.path.exists(self.marker):
            return False
        open(self.marker, "w").close()
        return True

    def variables(self) -> dict[str, str]:
        return {"INPUT_DIR": self.inputs, "OUTPUT_DIR": self.outputs, "MPLBACKEND": "Agg"}

    def resolve(self, path: str) -> str:
        """A path as a model may write it: relative, or starting with a variable."""
        first, slash, rest = path.partition("/")
        known = {"~": self.home}
        for name, folder in (("INPUT_DIR", self.inputs), ("OUTPUT_DIR", self.outputs)):
            known[f"${name}"] = known[f"${{{name}}}"] = folder
        if first in known:
            return known[first] + slash + rest
        return self.home if path in ("", ".") else os.path.join(self.home, path.removeprefix("./"))

    def list_outputs(self) -> list[Message]:
        """The regular files under $OUTPUT_DIR."""
        found = (
            os.path.join(folder, name)
            for folder, _, names in os.walk(self.outputs)
            for name in sorted(names)
        )
        outputs = []
        for path in islice(found, _MOST_OUTPUTS):
            with suppress(OSError):
                status = os.lstat(path)
                if stat.S_ISREG(status.st_mode):
                    facts = {"size": status.st_size, "written": status.st_mtime_ns}
                    name = os.path.relpath(path, self.outputs)
                    outputs.append({"name": name, "path": path, **facts})
        return outputs


def find_inputs(session: Session) -> Message:
    return {"folder": session.inputs}


def name_input(session: Session, draft: str, name: str) -> Message:
    """Gives an attachment its name once all of it has arrived."""
    os.replace(draft, os.path.join(session.inputs, os.path.basename(name)))
    return {}
