import json

from mathsolver_cas.grading import matching
from mathsolver_cas.grading.memory import remembered
from mathsolver_cas.time_limit import OutOfTime
from mathsolver_cas.worker import reply_to


def test_it_keeps_only_the_latest_results():
    calls = []
    square = remembered(2)(lambda n: calls.append(n) or n * n)
    assert [square(n) for n in (1, 1, 2, 3, 3, 1)] == [1, 1, 4, 9, 9, 1]
    assert calls == [1, 2, 3, 1]


def test_a_time_out_is_reported_and_not_kept(monkeypatch):
    def too_slow(*_):
        raise OutOfTime

    request = json.dumps({"op": "grade", "expected": "77 + x", "given": "x + 77"})
    with monkeypatch.context() as patch:
        patch.setattr(matching, "same_answer", too_slow)
        first = reply_to(request)
    assert (first["correct"], first["unreadable"], first["timed_out"]) == (False, True, True)
    assert reply_to(request) == {"correct": True, "given": "x + 77"}
