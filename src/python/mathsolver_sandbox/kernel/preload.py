"""Imports the slow libraries ahead of the code that wants them."""

import gc
import io
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from .figures import Figures

_MODULES = ("numpy", "sympy", "mpmath")
_USUAL_MODULES = ("numpy.random", "numpy.fft", "numpy.polynomial", "fractions", "statistics")


@dataclass(frozen=True)
class Libraries:
    figures: Figures
    cache: dict[Path, bytes]
    """What Matplotlib wrote while it was loaded, for a fork that has another /tmp."""

    def restore_cache(self) -> None:
        """A script that is run by the shell would otherwise index the system's fonts."""
        for path, content in self.cache.items():
            with suppress(OSError):
                path.parent.mkdir(exist_ok=True)
                with path.open("xb") as file:
                    file.write(content)


def _rehearse_algebra() -> None:
    import sympy

    x = sympy.Symbol("x")
    sympy.latex([sympy.solve(x**2 - 2, x), sympy.integrate(x * sympy.sin(x), (x, 0, 1))])
    sympy.lambdify(x, sympy.Matrix([[x, 1], [1, x]]).det(), "numpy")  # SciPy would take much room.
    sympy.core.cache.clear_cache()


def _rehearse_plotting() -> None:
    from matplotlib import pyplot

    pyplot.plot([0, 1], label="$x^2$")
    pyplot.legend()
    pyplot.gcf().savefig(io.BytesIO(), dpi=20)
    pyplot.close("all")


def load(rehearse: bool) -> Libraries:
    """A rehearsal adds what they load on first use. That pays only if many forks will share it."""
    gc.disable()  # Imports make next to no garbage.
    for name in _MODULES + (_USUAL_MODULES if rehearse else ()):
        with suppress(ImportError):
            import_module(name)
    figures, cache = Figures(), {}
    if rehearse:
        for rehearsal in (_rehearse_algebra, _rehearse_plotting):
            with suppress(ImportError):
                rehearsal()
        written = Path(os.environ["MPLCONFIGDIR"]).glob("*.json")
        cache = {path: path.read_bytes() for path in written}
    gc.freeze()  # So that a fork's collections do not copy the shared pages.
    gc.enable()
    return Libraries(figures, cache)
