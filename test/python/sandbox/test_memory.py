"""Running out of memory is named as that, and not left to the time limit."""

import pytest

LIMIT = "the sandbox's memory limit of 400 MiB"

# Address space that is never touched leaves little to fill.
BALLAST = """
import mmap, resource
room = resource.getrlimit(resource.RLIMIT_AS)[0] - int(open('/proc/self/statm').read().split()[0]) * mmap.PAGESIZE
ballast = mmap.mmap(-1, room - (24 << 20), flags=mmap.MAP_PRIVATE)
"""  # noqa: E501

FILLS = {
    "list": "a = []\nwhile True: a.append([len(a)])",
    "chain": "a = None\nwhile True: a = (a, 1000 + id(a))",
    "dict": "a = {}\nwhile True: a[len(a)] = (len(a), str(len(a)))",
    "strings": "a = []\nwhile True: a.append(str(len(a)) * 20)",
    "numpy": "import numpy\na = []\nwhile True: a.append(numpy.ones(50))",
    "one array": "import numpy\na = 0\na = numpy.ones((10**5, 10**5))",
    "expression": "a = 0\n[[n] for n in range(10**10)]",
}
# Python's own unwinding takes memory when a handler is this far into a function.
LATE_HANDLER = "b = 1\n" * 300 + (
    "a = None\ntry:\n    while True: a = (a, 1000 + id(a))\nfinally:\n    b = 2"
)
FILL = "a = None\ndef fill(_=0):\n    global a\n    while True: a = (a, 1000 + id(a))\n"


def assert_named(reply):
    assert (reply["limit"], reply["timed_out"]) == (LIMIT, False), reply


@pytest.mark.parametrize("kind", FILLS)
def test_it_is_named_each_time_and_the_variables_are_kept(sandbox, kind):
    sandbox.value(BALLAST + "kept = 42")
    for _ in range(2):
        reply = sandbox.python(FILLS[kind])
        assert_named(reply)
        assert "MemoryError" in reply["output"]
    assert sandbox.value("del a, ballast; kept") == "42"


def test_it_is_named_when_the_memory_is_still_full_from_before(sandbox):
    sandbox.value(BALLAST)
    for name in "abc":
        assert_named(sandbox.python(f"{name} = None\nwhile True: {name} = ({name}, id({name}))"))


def test_python_is_stopped_if_it_cannot_even_unwind(sandbox):
    sandbox.value(BALLAST)
    assert_named(sandbox.python(LATE_HANDLER))
    assert sandbox.shell("echo on") == "on\n"


@pytest.mark.parametrize(
    "start",
    [
        "import multiprocessing as m\nwith m.Pool(1) as pool: pool.map(fill, [0])",
        "import multiprocessing as m\np = m.Process(target=fill); p.start(); p.join()",
        "import concurrent.futures as c\nc.ProcessPoolExecutor(1).submit(fill).result()",
        "import threading\nt = threading.Thread(target=fill); t.start(); t.join()",
        "import subprocess\nsubprocess.run(['python3', 'fill.py'])",
    ],
    ids=["pool", "process", "executor", "thread", "subprocess"],
)
def test_it_is_named_in_a_child(sandbox, start):
    sandbox.call(op="write", path="/home/sandbox/fill.py", content=BALLAST + FILL + "fill()")
    assert_named(sandbox.python(BALLAST + FILL + start))


@pytest.mark.parametrize("code", [FILLS["dict"], FILLS["chain"], LATE_HANDLER], ids=range(3))
def test_it_is_named_in_a_script(sandbox, code):
    sandbox.call(op="write", path="/home/sandbox/fill.py", content=BALLAST + code)
    assert_named(sandbox.run("execute", command="python3 fill.py"))


def test_code_that_copes_is_not_blamed(sandbox):
    code = "try:\n    bytes(1 << 40)\nexcept MemoryError:\n    print('MemoryError: too large')"
    assert sandbox.python(code)["limit"] == ""
    assert sandbox.python("1 / 0")["limit"] == ""
