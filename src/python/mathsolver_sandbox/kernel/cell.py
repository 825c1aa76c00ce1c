"""Runs the model's code as a notebook would. This is only ever reached inside a sandbox."""

import ast
import io
import linecache
import signal
import sys
import traceback
from contextlib import suppress
from functools import partial
from importlib import invalidate_caches
from types import ModuleType

from ..protocol import Message
from .figures import Figures
from .memory import Reserve

_CELL_PREFIX = "<cell "


def _print_traceback(error: BaseException) -> None:
    """Leaves out our own frames."""
    frames = error.__traceback__
    while frames and not frames.tb_frame.f_code.co_filename.startswith(_CELL_PREFIX):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames, file=sys.__stderr__)


def _exit_status(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 0xFF
    print(request.code, file=sys.__stderr__)
    return 1


def _unbuffered(descriptor: int) -> io.TextIOWrapper:
    """Output keeps its order, and survives a crash."""
    file = io.FileIO(descriptor, "w", closefd=False)
    return io.TextIOWrapper(file, "utf-8", "backslashreplace", write_through=True)


class Interpreter:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self._count = 0
        self._reserve = Reserve()
        # Pickling, and so multiprocessing, looks for the code's functions in __main__.
        self._main = sys.modules["__main__"] = ModuleType("__main__")
        sys.argv = [""]
        sys.path.insert(0, "")
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)  # Printing 2000! is no attack here.

    def run(self, code: str) -> Message:
        # Afresh, since earlier code may have closed or replaced them.
        sys.stdout, sys.stderr = _unbuffered(1), _unbuffered(2)
        status = 0
        out_of_memory = False
        try:
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                self._evaluate(code)
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
        except SystemExit as request:
            status = _exit_status(request)
        except BaseException as error:
            _print_traceback(error)
            status, out_of_memory = 1, isinstance(error, MemoryError)
        for stream in (sys.stdout, sys.__stdout__, sys.__stderr__):
            with suppress(Exception):  # The code may have closed or replaced it.
                stream.flush()  # type: ignore[union-attr]
        warnings = self._figures.end_cell()
        return {"exit_code": status, "warnings": warnings, "out_of_memory": out_of_memory}

    def _evaluate(self, code: str) -> None:
        self._count += 1
        name = f"{_CELL_PREFIX}{self._count}>"
        linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
        invalidate_caches()  # Another tool may just have written a module.

        tree = ast.parse(code, name)
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        variables = vars(self._main)
        self._reserve.run(partial(exec, compile(tree, name, "exec"), variables))
        if isinstance(last, ast.Expr):
            expression = compile(ast.Expression(last.value), name, "eval")
            self._reserve.run(lambda: self._display(eval(expression, variables)))  # noqa: S307

    def _display(self, value: object) -> None:
        if value is not None and not self._figures.show_if_figure(value):
            print(repr(value))
