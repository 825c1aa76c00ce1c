"""Waiting on the host, for no longer than the application does."""

import os
import select

_STANDARD_INPUT = 0


def await_readable(descriptor: int, grace: float) -> bool:
    """False if it is still not readable `grace` seconds after our input has been closed."""
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    poller.register(_STANDARD_INPUT, select.POLLRDHUP)
    if descriptor in dict(poller.poll()):
        return True
    poller.unregister(_STANDARD_INPUT)
    return bool(poller.poll(grace * 1000))


def read_to_end(pipe: int, grace: float) -> str | None:
    """None if nobody waits for it any more."""
    text = b""
    while await_readable(pipe, grace):
        if not (piece := os.read(pipe, 1 << 16)):
            return text.decode(errors="replace")
        text += piece
    return None
