"""On the host: starts a sandbox, and clears up when it ends, even if the application was killed."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..protocol import Failure, Message, encode, error_reply
from . import bubblewrap, packages, privileges
from .store import Store


def _run(request: Message, archive: str, store: Store) -> None:
    extra = packages.install(request["packages"], os.path.expanduser(request["cache"]))
    with store.use(request["name"], request["ttl"]) as workspace:
        limits = {**request["limits"], "ttl": workspace.ttl}
        plan = bubblewrap.plan(workspace.path, extra, archive, limits)
        status, complaint = privileges.run_unprivileged(plan)
    if status != 0:
        raise bubblewrap.explain(complaint)


@contextmanager
def _store(request: Message) -> Iterator[Store]:
    """A sandbox with no name need not be found again, so it can do without a home."""
    root = os.path.expanduser(request["store"])
    with suppress(OSError):
        os.makedirs(root, mode=0o700, exist_ok=True)
    if os.access(root, os.W_OK) or request["name"] or request["action"] != "run":
        yield Store(root)
    else:
        with tempfile.TemporaryDirectory(prefix="mathsolver-") as temporary:
            yield Store(temporary)


def main(request: Message, archive: str) -> None:
    """The supervisor announces a sandbox that has started. Anything else is answered here."""
    reply: Message = {}
    try:
        with _store(request) as store:
            store.sweep()
            if request["action"] == "list":
                reply = {"sandboxes": store.describe()}
            elif request["action"] == "delete":
                store.delete(request["name"])
            else:
                _run(request, archive, store)
    except Failure as failure:
        reply = error_reply(failure)
    except OSError as error:
        reply = error_reply(error)
        reply["message"] = (
            f"The local sandbox could not be set up ({reply['message']}). Its files are kept in "
            f"{request['store']}; XDG_STATE_HOME moves them."
        )
    try:
        os.write(sys.stdout.fileno(), encode(reply))
    except BrokenPipeError:
        sys.exit(1)
