"""The worker's protocol, through a real process."""

import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import mathsolver_cas
from mathsolver_cas.worker import _REHEARSALS, reply_to

SOURCE = str(Path(mathsolver_cas.__file__).parent.parent)


def converse(lines, program="from mathsolver_cas.worker import main; main()"):
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
    ran = subprocess.run(
        [sys.executable, "-c", program],
        input=text.encode(),
        capture_output=True,
        env={**os.environ, "PYTHONPATH": SOURCE},
        timeout=120,
        check=True,
    )
    return [json.loads(line) for line in ran.stdout.decode("ascii").splitlines()], ran.stderr


def test_each_operation_is_answered_and_a_bad_request_does_not_end_the_worker():
    replies, _ = converse(
        [
            "not json",
            {"op": "dance"},
            {"op": "solve"},
            {"op": "solve", "question": "解方程 x²=4"},
            {"op": "solve", "question": "prove it"},
            {"op": "check", "question": "solve x^2=4", "answer": "2"},
            {"op": "grade", "expected": "1/2", "response": r"so \boxed{0.5}"},
            {"op": "versions"},
        ]
    )
    garbled, unknown, incomplete, solved, declined, checked, graded, versions = replies
    assert list(garbled) == list(unknown) == ["error"]
    assert "question" in incomplete["error"]
    assert (solved["status"], solved["answer"], solved["figures"]) == ("solved", "-2, 2", [])
    assert solved.keys() >= {"answer_text", "text", "script", "output", "interpretation"}
    assert declined["status"] == "declined" and "“prove”" in declined["reason"]
    assert (checked["verdict"], checked["basis"], checked["parts"]) == ("refuted", "proof", [])
    assert graded == {"correct": True, "given": "0.5"}
    assert " ".join(versions) == "python sympy mpmath lark matplotlib flint z3 pint giac"


def test_a_stray_print_does_not_reach_the_replies():
    program = (
        "from mathsolver_cas import worker\n"
        "worker._OPERATIONS['noisy'] = lambda request: print('noise', flush=True) or {}\n"
        "worker.main()"
    )
    assert converse([{"op": "noisy"}], program) == ([{}], b"noise\n")


def test_a_plain_equation_imports_neither_numpy_nor_matplotlib():
    program = (
        "import sys; from mathsolver_cas.worker import main; main()\n"
        "assert not {'numpy', 'matplotlib'} & set(sys.modules)"
    )
    (reply,), _ = converse([{"op": "solve", "question": "solve x^2-5x+6=0"}], program)
    assert reply["answer"] == "2, 3"


@pytest.mark.parametrize("op", ["solve", "check"])
@pytest.mark.parametrize(
    ("conventions", "remedy"),
    [
        ("10", "must be an object"),
        ({"base": "10"}, "use log_base, arccot_range"),
        ({"log_base": 10}, 'must be "e" or "10" or "2", not 10'),
        ({"roots": ["real"]}, 'must be "real" or "complex"'),
    ],
)
def test_a_bad_convention_is_an_error_that_names_the_choices(op, conventions, remedy):
    request = {"op": op, "question": "1 + 1", "answer": "2", "conventions": conventions}
    assert remedy in reply_to(json.dumps(request))["error"]


def test_a_warm_up_is_answered_at_once_and_done_while_no_request_waits():
    program = (
        "import os, sys\n"
        "from mathsolver_cas import worker\n"
        "loaded = lambda _: {n: n in sys.modules for n in ('sympy', 'matplotlib.figure')}\n"
        "worker._OPERATIONS['loaded'] = loaded\n"
        "worker._OPERATIONS['done'] = lambda _: os.write(2, b'done\\n')\n"
        "worker._REHEARSALS['plot'].append({'op': 'done'})\n"
        "worker.main()"
    )
    warm_up, loaded = {"op": "warm_up", "for": ["solve", "plot"]}, {"op": "loaded"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {**os.environ, "PYTHONPATH": SOURCE}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes) as worker:

        def ask(request):
            worker.stdin.write(json.dumps(request).encode() + b"\n")
            worker.stdin.flush()
            return json.loads(worker.stdout.readline())

        assert ask(loaded) == {"sympy": False, "matplotlib.figure": False}
        assert ask(warm_up) == {}
        assert b"done\n" in iter(worker.stderr.readline, b"")
        assert ask(loaded) == {"sympy": True, "matplotlib.figure": True}
        assert "solve, check" in ask({"op": "warm_up", "for": ["lunch"]})["error"]
        worker.stdin.close()


def test_every_rehearsal_succeeds():
    for step in (step for steps in _REHEARSALS.values() for step in steps):
        if isinstance(step, str):
            import_module(step, "mathsolver_cas")
        else:
            reply = reply_to(json.dumps(step))
            assert "error" not in reply and reply.get("status") != "declined"
