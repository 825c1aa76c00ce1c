"""On the host: starts a sandbox, and clears up when it ends, even if the application was killed.

Standard input and output are that sandbox's socket to the application.
"""

import json
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..protocol import Failure, Message, encode, error_reply
from . import bubblewrap, packages, privileges, template_client
from .store import Store, user_folder

_TRIAL_SECONDS = 60


@dataclass(frozen=True)
class Setup:
    """What all of a launcher's sandboxes have in common."""

    archive: str
    requirements: list[str]
    cache: str

    def install_packages(self) -> str | None:
        return packages.install(self.requirements, self.cache)


def _require_success(plan: bubblewrap.Plan) -> None:
    status, complaint = privileges.run_unprivileged(plan)
    if status != 0:
        raise bubblewrap.explain(complaint)


def _run(request: Message, setup: Setup, store: Store, template: socket.socket | None) -> None:
    with store.use(request["name"], request["ttl"]) as workspace:
        limits = {**request["limits"], "ttl": workspace.ttl}
        if not (template and template_client.run(template, workspace.path, limits)):
            extra = setup.install_packages()
            _require_success(bubblewrap.plan(workspace.path, extra, setup.archive, limits))


def _try_out(setup: Setup, store: Store) -> None:
    extra = setup.install_packages()
    with store.use("", _TRIAL_SECONDS) as workspace:
        _require_success(bubblewrap.trial_plan(workspace.path, extra))


@contextmanager
def _store(request: Message) -> Iterator[Store]:
    """A sandbox with no name need not be found again, so it can do without a home."""
    if root := user_folder(request["store"]):
        with suppress(OSError):
            os.makedirs(root, mode=0o700, exist_ok=True)
    if root and (os.access(root, os.W_OK) or request["name"] or request["action"] == "list"):
        yield Store(root)
    elif request["name"]:
        raise Failure(
            "unavailable",
            "A named sandbox is kept in the home folder, and there is none. "
            "Set HOME or XDG_STATE_HOME.",
        )
    else:
        with tempfile.TemporaryDirectory(prefix="mathsolver-") as temporary:
            yield Store(temporary)


def _perform(request: Message, setup: Setup, template: socket.socket | None) -> Message:
    with _store(request) as store:
        store.sweep()
        if request["action"] == "list":
            return {"sandboxes": store.describe()}
        if request["action"] == "delete":
            store.delete(request["name"])
        elif request["action"] == "try":
            _try_out(setup, store)
        else:
            _run(request, setup, store, template)
    return {}


def main(setup: Setup, template: socket.socket | None) -> None:
    """The supervisor announces a sandbox that has started. The last line is always from here."""
    with open(0, "rb", closefd=False) as requests:
        request = json.loads(requests.readline())
    try:
        reply = _perform(request, setup, template)
    except Failure as failure:
        reply = error_reply(failure)
    except OSError as error:
        reply = error_reply(error)
        reply["message"] = (
            f"The local sandbox could not be set up ({reply['message']}). Its files are kept in "
            f"{request['store']}; XDG_STATE_HOME moves them."
        )
    with socket.socket(fileno=1) as application:
        application.sendall(b"\n" + encode({**reply, "last": True}))
        application.shutdown(socket.SHUT_RDWR)  # A copy may be waiting for the template.


def keep_template(setup: Setup, control: int) -> None:
    """Runs a template to its end, unless this host could not give its forks their folders."""
    if template_client.can_send_folders():
        plan = bubblewrap.template_plan(setup.install_packages(), setup.archive, control)
        privileges.run_unprivileged(plan)
