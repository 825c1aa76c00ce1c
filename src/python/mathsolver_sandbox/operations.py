"""One request in, one reply out.

Each operation's module is imported when it is asked for, since start-up time counts.
"""

from importlib import import_module

from .protocol import Message, error_reply
from .session import Session

_ON_FILES = {
    **dict.fromkeys(("ls", "read", "write", "edit", "delete", "put", "get"), "files"),
    **dict.fromkeys(("glob", "grep"), "search"),
    "spill": "capture",
}
_ON_SESSIONS = {
    **dict.fromkeys(("python", "warm_up", "stop"), "kernel.client"),
    "execute": "shell",
    **dict.fromkeys(("find_inputs", "name_input"), "session"),
}


def import_all() -> None:
    for module in {*_ON_FILES.values(), *_ON_SESSIONS.values()}:
        import_module(f".{module}", __package__)


def _perform(name: str, arguments: Message, session: Session | None) -> Message:
    if name in _ON_SESSIONS:
        arguments["session"] = session
    elif session and "path" in arguments:
        arguments["path"] = session.resolve(arguments["path"])
    module = import_module(f".{(_ON_FILES | _ON_SESSIONS)[name]}", __package__)
    reply: Message = getattr(module, name)(**arguments)
    return reply


def handle(request: Message) -> Message:
    """Whatever goes wrong becomes an error reply.

    `new_session`, in any reply but a conversation's first, means that the sandbox had expired.
    """
    arguments = dict(request)
    common: Message = {}
    try:
        name = arguments.pop("op")
        if "session" not in arguments:
            return _perform(name, arguments, None)
        session = Session(**arguments.pop("session"))
        common["new_session"] = session.prepare()
        return {**_perform(name, arguments, session), **common, "outputs": session.list_outputs()}
    except Exception as error:
        return {**error_reply(error), **common}
