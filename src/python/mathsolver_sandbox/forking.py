"""Forking, and what a fork does with the descriptors that it inherits."""

import os
import signal
from collections.abc import Callable


def fork(work: Callable[[], object]) -> int:
    """Does `work` in a child, which never returns here. Its status is 1 if that raises."""
    child = os.fork()
    if child == 0:
        try:
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    return child


def silence(*descriptors: int) -> None:
    with open(os.devnull, "r+b", buffering=0) as nowhere:
        for descriptor in descriptors:
            os.dup2(nowhere.fileno(), descriptor)
