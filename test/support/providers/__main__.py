"""Serves one provider until it is terminated, or the process that started it ends."""

import os
import signal
import sys
import time

from .server import serve


def main(name, folder):
    parent = os.getppid()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with serve(name, folder) as provider:
        print(f"{provider.url} is ready", file=sys.stderr, flush=True)
        while os.getppid() == parent:
            time.sleep(0.2)


main(*sys.argv[1:])
