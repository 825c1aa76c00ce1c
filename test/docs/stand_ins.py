"""All that the manual shows and these tests cannot run for real, and why.

A stand-in is a shell script. Unless it has a body it only succeeds, so the command around it is
shown to be sound shell, and one of our own scripts to exist and to know its flags.
"""

from typing import NamedTuple


class StandIn(NamedTuple):
    reason: str
    body: str = ""


PODMAN = """
case $1 in
    run) touch /tmp/container ;;
    container) test -e /tmp/container ;;
    exec) shift 2; cd /tmp && PATH=$VENV/bin:$PATH exec "$@" ;;
    rm) rm /tmp/container ;;
    *) exit 125 ;;
esac
"""
SSH = """
while [ "$1" != -- ]; do shift; done
cd && ln -sfn "$VENV" mathsolver && exec sh -c "$3"
"""
CHROMIUM = 'test -f "$4" && /usr/bin/chromium --no-sandbox "$@" && test -s solution.pdf'
MCP_PING = '{"jsonrpc":"2.0","id":1,"method":"ping"}'
CLAUDE = f"""
while [ "$1" != -- ]; do shift; done
shift
echo '{MCP_PING}' | "$@" | grep -q result
"""
NEEDS_ACCOUNT = "It needs an account at the provider"
READS_DOCKERFILE = "test -f Dockerfile"

PROGRAMS = {
    "git": StandIn("The project has no fixed address", '[ "$1" = clone ] && ln -s . "$3"'),
    "scripts/run": StandIn(
        "It has built the program already; scripts/trials/bare-trial runs it whole",
        'exec mathsolver "$@"',
    ),
    "scripts/test": StandIn("It is what runs these tests"),
    "scripts/bench": StandIn("It takes many minutes"),
    "scripts/benchmarks/*.py": StandIn("They take minutes"),
    "pip": StandIn("It needs the package index. test/install/test_python_package.py runs it"),
    "scripts/wheel": StandIn("It takes minutes. test/install/test_wheel.py runs it"),
    "pipx": StandIn("It needs the package index. scripts/trials/wheel-trial runs it"),
    "uv": StandIn("It needs the package index. scripts/trials/wheel-trial runs it"),
    "cmake": StandIn("scripts/test has built with it, and test/install installs"),
    "cpack": StandIn("test/install makes the package", 'test -f "$2"'),
    "sudo": StandIn("It would change this machine. test/install installs elsewhere"),
    "llama-server": StandIn("scripts/trials/real-model runs it. Here model.py is on its port"),
    "podman": StandIn("test/sandbox/cli_bridges_test.cpp runs the page's program on it", PODMAN),
    "ssh": StandIn("test/sandbox/cli_bridges_test.cpp uses a real sshd", SSH),
    "chromium": StandIn("It is the real one, with the flag that it needs under root", CHROMIUM),
    "claude": StandIn("It needs an account. This starts the server that it is given", CLAUDE),
    "docker": StandIn("Its base image is in a registry", READS_DOCKERFILE),
    "e2b": StandIn(NEEDS_ACCOUNT, READS_DOCKERFILE),
    "daytona": StandIn(NEEDS_ACCOUNT, READS_DOCKERFILE),
    "vercel": StandIn(NEEDS_ACCOUNT, READS_DOCKERFILE),
}

# Python that imports one of these runs on a mock of it. Modal's has the real SDK's signatures.
MODULES = dict.fromkeys(["runloop_api_client", "langsmith.sandbox", "modal"], NEEDS_ACCOUNT)
