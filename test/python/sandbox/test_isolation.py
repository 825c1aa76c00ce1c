"""No state passes between forks of the template. Each probe is tried on what the test has made."""

import json

import pytest

LEAVE_TRACES = """
import ctypes, os, random, socket, sys, warnings, numpy, sympy, mpmath, matplotlib.pyplot as plt
libc = ctypes.CDLL(None)
for folder in ('/home/sandbox', '/tmp', '/dev/shm', os.environ['OUTPUT_DIR']):
    open(folder + '/trace', 'w').close()
open(os.environ['MPLCONFIGDIR'] + '/matplotlibrc', 'w').write('lines.linewidth: 9')
open(plt.matplotlib.get_cachedir() + '/trace', 'w').close()
plt.rcParams['lines.linewidth'] = 9; plt.figure()
os.environ['TRACE'] = '1'
sympy.trace_left = True; mpmath.mp.dps = 99; numpy.set_printoptions(precision=1)
abstract = socket.socket(socket.AF_UNIX); abstract.bind('\\0trace'); abstract.listen()
loopback = socket.create_server(('127.0.0.1', 4567))
assert min(libc.shmget(77, 4096, 0o1600), libc.msgget(77, 0o1600), libc.semget(77, 1, 0o1600)) >= 0
assert libc.mq_open(b'/trace', os.O_CREAT | os.O_RDWR, 0o600, None) >= 0
terminal = os.openpty()
os.system('sleep 987 &')
"""

FIND_TRACES = """
import ctypes, glob, json, os, socket, numpy, sympy, mpmath, matplotlib.pyplot as plt
libc = ctypes.CDLL(None)
print(json.dumps({
    **{top: os.path.exists(top + '/trace') for top in ('/home/sandbox', '/tmp', '/dev/shm')},
    'outputs': bool(os.listdir(os.environ['OUTPUT_DIR'])),
    'config': os.path.exists(plt.matplotlib.get_configdir() + '/matplotlibrc'),
    'cache': os.path.exists(plt.matplotlib.get_cachedir() + '/trace'),
    'rc': plt.rcParams['lines.linewidth'] == 9,
    'figure': bool(plt.get_fignums()),
    'variable': 'TRACE' in os.environ,
    'module': hasattr(sympy, 'trace_left'),
    'digits': mpmath.mp.dps != 15,
    'printing': numpy.get_printoptions()['precision'] != 8,
    'abstract': socket.socket(socket.AF_UNIX).connect_ex('\\0trace') == 0,
    'loopback': socket.socket().connect_ex(('127.0.0.1', 4567)) == 0,
    'shm': libc.shmget(77, 0, 0) >= 0,
    'msg': libc.msgget(77, 0) >= 0,
    'sem': libc.semget(77, 0, 0) >= 0,
    'queue': libc.mq_open(b'/trace', os.O_RDONLY) >= 0,
    'terminal': os.listdir('/dev/pts') != ['ptmx'],
    'process': os.system("grep -qs '98[7]' /proc/[0-9]*/cmdline") == 0,
}))
"""

WALLS = r"""
grep -E '^(Cap|NoNewPrivs|Seccomp:|Uid|Gid|Umask)' /proc/self/status
for f in / /dev /dev/shm /usr /etc /opt/python/lib /opt/mathsolver /proc ~ /tmp; do
    touch $f/x 2>&1 | sed 's/.*: //'; rm -f $f/x 2>/dev/null; echo $f
done
ls / /dev /home /opt; hostname; env | sort; ulimit -a; cat /proc/self/cgroup
ls /proc/1/fd 2>&1; ls /proc/self/fd; unshare --user true 2>&1; cut -d: -f1 /proc/net/dev
df --output=size /dev/shm; python3 -c "import os; print(*(
    os.statvfs(f).f_flag for f in ('/tmp', '/home/sandbox', '/proc', '/dev/shm', '/dev/pts')))"
"""


@pytest.fixture(scope="module", params=["our user", "an ordinary user"])
def _anyones(request, launch, _launchers):
    if request.param == "our user":
        yield _launchers
    else:
        with launch(ordinary=True) as launcher:
            yield launcher


@pytest.fixture
def fork(_anyones):
    def open_fork(**request):
        sandbox = _anyones.open(**request)
        assert sandbox.is_fork() == request.get("shares", True)
        return sandbox

    yield open_fork
    _anyones.close_sandboxes()


def traces(sandbox):
    return json.loads(sandbox.value(FIND_TRACES))


def test_nothing_that_code_leaves_is_seen_beside_it_or_after_it(fork):
    first, beside = fork(), fork()
    first.value(LEAVE_TRACES)
    assert [name for name, found in traces(first).items() if not found] == []
    assert [name for name, found in traces(beside).items() if found] == []
    first.close()
    assert [name for name, found in traces(fork()).items() if found] == []


def test_a_fork_has_the_walls_that_bubblewrap_gives(fork):
    walls = fork().shell(WALLS)
    assert walls == fork(shares=False).shell(WALLS)
    assert "CapBnd:\t0000000000000000" in walls
    assert "unshare failed" in walls
    assert walls.count("Read-only") == 6


def test_each_has_namespaces_of_its_own(fork):
    listing = "cd /proc/self/ns; readlink user mnt pid net ipc uts cgroup"
    both = [fork(), fork()]
    first, second = (set(sandbox.shell(listing).split()) for sandbox in both)
    assert len(first) == 7
    assert not first & second


def test_each_draws_other_random_numbers(fork):
    draw = (
        "import random, numpy, tempfile, uuid, sympy.core.random as r\n"
        "print(random.random(), numpy.random.rand(), numpy.random.default_rng().random(),\n"
        "      r.random(), r._assumptions_rng.random(), uuid.uuid4(), tempfile.mktemp())"
    )
    drawn = [word for _ in range(3) for word in fork().value(draw).split()]
    assert len(set(drawn)) == 21


def test_no_descriptor_leads_to_the_template_or_a_sibling(fork):
    def held(sandbox):
        sandbox.value("1")
        return set(sandbox.shell("readlink /proc/[0-9]*/fd/*").split("\n")) - {""}

    first, second = fork(), fork()
    ours = held(first)
    assert all(
        name.startswith(("/dev/null", "/opt/", "/usr/", "/proc/")) for name in ours & held(second)
    )
    # Every socket that code can reach was made in this network namespace.
    made_here = first.shell("cat /proc/net/unix")
    sockets = [name[8:-1] for name in ours if name.startswith("socket:")]
    assert sockets
    assert all(inode in made_here.split() for inode in sockets)


def test_the_files_that_the_libraries_hold_open_have_offsets_of_their_own(fork):
    files = (
        "import os\nfiles = [n for n in range(3, 50) if os.path.isfile(f'/proc/self/fd/{n}')]\n"
        "assert files\n"
    )
    tell = files + "print([os.lseek(n, 0, os.SEEK_CUR) for n in files])"
    first, second = fork(), fork()
    before = second.value(tell)
    first.value(files + "for n in files: os.lseek(n, 12345, os.SEEK_SET)")
    assert second.value(tell) == before == fork().value(tell)


def test_signals_stay_inside(fork):
    first, second = fork(), fork()
    second.value("kept = 42")
    assert first.shell("cut -d' ' -f5,6 /proc/1/stat") == "1 1\n"  # Its group and its session.
    # Only in a namespace that is seen to be the sandbox's own.
    everyone = "grep -q template /proc/1/cmdline && kill -KILL -1 && echo sent"
    assert first.shell(everyone) == "sent\n"
    assert second.value("kept") == "42"
    assert fork().value("6 * 7") == "42"


def test_limits_are_each_sandbox_s_own(fork):
    limits = {"memory": 400, "disk": 10, "processes": 20}
    first, second = fork(limits=limits), fork(limits=limits | {"memory": 500})
    threads = (
        "import threading, time\nthreading.stack_size(1 << 16)\n"
        "for _ in range({}): threading.Thread(target=time.sleep, args=[900]).start()"
    )
    for sandbox in (first, second):  # Together they are over both limits.
        assert sandbox.python(threads.format(12))["limit"] == ""
        assert sandbox.python("open('big', 'wb').write(bytes(7 << 20))")["limit"] == ""
    assert (first.shell("ulimit -v"), second.shell("ulimit -v")) == ("409600\n", "512000\n")
    assert first.python(threads.format(40))["limit"] == "the sandbox's process limit of 20"
    assert second.value("threading.active_count()") == "13"
