import signal
import sys
from contextlib import suppress

import pytest

from mathsolver_cas import time_limit as limits
from mathsolver_cas.time_limit import OutOfTime, time_limit


@pytest.fixture(autouse=True, params=[limits._IntervalTimer, limits._ThreadTimer])
def timer(request, monkeypatch):
    monkeypatch.setattr(limits, "_timer", request.param())
    return limits._timer


def spin():
    while True:
        with suppress(Exception):
            sum(range(1000))


def test_a_body_that_catches_every_exception_is_still_stopped(timer):
    with pytest.raises(OutOfTime), time_limit(0.02):
        spin()
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)
    assert timer.left() == 0


def test_an_outer_limit_outlives_an_inner_one():
    with pytest.raises(OutOfTime, match=r"0\.2 seconds"), time_limit(0.2):
        with suppress(OutOfTime), time_limit(0.01):
            spin()
        spin()


def test_an_inner_handler_does_not_catch_the_outer_limit():
    with pytest.raises(OutOfTime), time_limit(0.02), suppress(OutOfTime), time_limit(60):
        spin()


def test_an_import_is_not_cut_short(tmp_path, monkeypatch):
    source = "import time\nend = time.process_time() + 0.1\nwhile time.process_time() < end: pass\n"
    (tmp_path / "slow_to_load.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)

    def load_and_spin():
        __import__("slow_to_load")
        while True:
            pass

    with pytest.raises(OutOfTime), time_limit(0.02):
        load_and_spin()
    assert sys.modules.pop("slow_to_load").end
