"""What the sandbox can see and do: bubblewrap's command line."""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field

from ..protocol import Failure, Message
from . import namespaces, seccomp

_HOME = "/home/sandbox"
_VENV = "/opt/python"
_PACKAGES = "/opt/packages"
_RUNTIME = "/opt/mathsolver/runtime.zip"
_PYTHON = f"{_VENV}/bin/python3"

_NAMESPACES = (
    *("--unshare-all", "--unshare-user", "--hostname", "sandbox"),
    *("--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--as-pid-1"),
)
_SYSTEM = ("/usr", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/matplotlibrc")
_USUALLY_LINKS = ("/bin", "/sbin", "/lib", "/lib32", "/lib64")
_ENVIRONMENT = {
    "PATH": f"{_VENV}/bin:/usr/local/bin:/usr/bin:/bin",
    "HOME": _HOME,
    "LANG": "C.UTF-8",
    "INPUT_DIR": f"{_HOME}/inputs",
    "OUTPUT_DIR": f"{_HOME}/outputs",
    "MPLBACKEND": "Agg",
    "MPLCONFIGDIR": "/tmp/.matplotlib",
    "PYTHONUNBUFFERED": "1",
    # Each further thread or arena would take over 60 MiB of the address space.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}
_SUPERVISOR = (
    f"import sys; sys.path.insert(0, '{_RUNTIME}'); "
    "from mathsolver_sandbox.local.supervisor import main; main(sys.argv[1])"
)
# It sees PYTHONPATH, as a keeper does, but not its working folder, which becomes a sandbox's.
_TEMPLATE = (
    f"import sys; sys.path[0] = '{_RUNTIME}'; "
    "from mathsolver_sandbox.local import supervisor, template; template.main(supervisor.supervise)"
)


@dataclass
class Plan:
    program: str
    arguments: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=lambda: dict(_ENVIRONMENT))
    descriptors: list[int] = field(default_factory=list)
    private_sources: list[int] = field(default_factory=list)
    """Which of the arguments are folders that another user may be unable to reach."""
    writable: list[str] = field(default_factory=list)

    def bind(self, source: str, target: str, writable: bool = False) -> None:
        self.private_sources.append(len(self.arguments) + 1)
        self.arguments += ["--bind" if writable else "--ro-bind", source, target]
        if writable:
            self.writable.append(source)

    def _descriptor_with(self, content: bytes) -> str:
        # Not memfd_create, which conda's Python lacks.
        descriptor, name = tempfile.mkstemp()
        os.unlink(name)
        os.pwrite(descriptor, content, 0)
        self.descriptors.append(descriptor)
        return str(descriptor)

    def add_file(self, target: str, content: bytes) -> None:
        self.arguments += ["--file", self._descriptor_with(content), target]

    def add_filter(self, program: bytes) -> None:
        self.arguments += ["--seccomp", self._descriptor_with(program)]


def _add_system(plan: Plan) -> None:
    for path in (*_SYSTEM, *_USUALLY_LINKS):
        if path in _USUALLY_LINKS and os.path.islink(path):
            plan.arguments += ["--symlink", os.readlink(path), path]
        else:
            plan.arguments += ["--ro-bind-try", path, path]
    plan.arguments += ["--proc", "/proc", "--dev", "/dev"]
    plan.arguments += ["--size", str(namespaces.SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"]
    plan.add_file("/etc/passwd", f"sandbox:x:1000:1000::{_HOME}:/bin/sh\n".encode())
    plan.add_file("/etc/group", b"sandbox:x:1000:\n")
    plan.add_file("/etc/hosts", b"127.0.0.1 localhost sandbox\n")


def _bind_libraries(plan: Plan, prefix: str, target: str) -> None:
    for name in ("lib", "lib64"):
        if os.path.isdir(source := os.path.join(prefix, name)):
            plan.bind(source, os.path.join(target, name))


def _bind_borrowed_packages(plan: Plan) -> None:
    """Another environment's, which a .pth file names, as pipx's do. Never a project's folder."""
    bound = ("/usr/", f"{sys.prefix}/", f"{sys.base_prefix}/")
    for folder in sys.path:
        if folder.endswith("/site-packages") and not folder.startswith(bound):
            plan.bind(folder, folder)


def _add_python(plan: Plan) -> None:
    """A prefix may be a project or `~/.local`, so only its libraries and the program are bound."""
    base = os.path.realpath(sys.base_prefix)
    program = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    if not program.startswith("/usr/"):
        # It keeps its path, which may be compiled in, unless the model could write there.
        target = "/opt/python-base" if base.startswith(("/tmp/", f"{_HOME}/")) else base
        _bind_libraries(plan, base, target)
        plan.bind(program, inside := os.path.join(target, "bin", os.path.basename(program)))
        program = inside

    if sys.prefix != sys.base_prefix:
        _bind_libraries(plan, sys.prefix, _VENV)
    _bind_borrowed_packages(plan)
    sees_base = str(sys.base_prefix in site.PREFIXES).lower()
    settings = f"home = {os.path.dirname(program)}\ninclude-system-site-packages = {sees_base}\n"
    plan.add_file(f"{_VENV}/pyvenv.cfg", os.fsencode(settings))
    for name in ("python", "python3"):
        plan.arguments += ["--symlink", program, f"{_VENV}/bin/{name}"]


def _is_recent(program: str) -> bool:
    return b"--disable-userns" in subprocess.run([program, "--help"], capture_output=True).stdout


def _find_program() -> str | None:
    """The system's before the wheel's, since a security policy may allow it by its path."""
    systems, own = shutil.which("bwrap"), os.environ.get("WHEEL_BWRAP")
    return own if own and not (systems and _is_recent(systems)) else systems


def _begin(packages: str | None) -> Plan:
    program = _find_program()
    if program is None:
        raise Failure(
            "unavailable",
            "The local sandbox needs bubblewrap, and code is never run without it. Install it "
            "(sudo apt install bubblewrap), or use --sandbox none.",
        )
    result = Plan(program, list(_NAMESPACES))
    _add_system(result)
    _add_python(result)
    if packages:
        result.bind(packages, _PACKAGES)
        result.environment["PYTHONPATH"] = _PACKAGES
    return result


def _add_runtime(plan: Plan, archive: str) -> None:
    with open(archive, "rb") as file:
        plan.add_file(_RUNTIME, file.read())


def _add_workspace(plan: Plan, workspace: str) -> None:
    """With the walls that a fork of the template puts up for itself."""
    plan.bind(os.path.join(workspace, "home"), _HOME, writable=True)
    plan.bind(os.path.join(workspace, "tmp"), "/tmp", writable=True)
    plan.arguments += ["--disable-userns", "--remount-ro", "/proc"]
    plan.add_filter(seccomp.program())


def _finish(plan: Plan, *python_arguments: str) -> Plan:
    plan.arguments += ["--symlink", "/tmp/large_tool_results", "/large_tool_results"]
    for path in ("/dev", "/"):
        plan.arguments += ["--remount-ro", path]
    plan.arguments += ["--chdir", _HOME, _PYTHON, *python_arguments]
    return plan


def plan(workspace: str, packages: str | None, archive: str, limits: Message) -> Plan:
    result = _begin(packages)
    _add_runtime(result, archive)
    _add_workspace(result, workspace)
    return _finish(result, "-I", "-c", _SUPERVISOR, json.dumps(limits))


def trial_plan(workspace: str, packages: str | None) -> Plan:
    """The same sandbox, in which Python only starts and ends."""
    result = _begin(packages)
    _add_workspace(result, workspace)
    return _finish(result, "-I", "-S", "-c", "")


def template_plan(packages: str | None, archive: str, control: int) -> Plan:
    result = _begin(packages)
    _add_runtime(result, archive)
    result.arguments += ["--dir", _HOME, "--tmpfs", "/tmp"]
    result.add_filter(seccomp.program(*namespaces.CALLS))
    result.descriptors.append(control)
    return _finish(result, "-s", "-c", _TEMPLATE, str(control))


def _remedy(complaint: str) -> str:
    if "Unknown option" in complaint:
        return "Install bubblewrap 0.8 or later."
    if "seccomp" in complaint.lower():
        return "Use a kernel that has seccomp filters (CONFIG_SECCOMP_FILTER)."
    if not any(sign in complaint for sign in ("namespace", "uid map", "RTM_NEW", "mount", "slave")):
        return "Check that --python names a Python 3.10 or later that every user may read."
    return (
        "This system forbids user namespaces. On Ubuntu 24.04 and later, install the package "
        "bubblewrap and allow them for it: "
        "echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | "
        "sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap . "
        "In Docker, start the container with --security-opt seccomp=unconfined --security-opt "
        "apparmor=unconfined --security-opt systempaths=unconfined. Elsewhere, see that the "
        "sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone are not 0."
    )


def explain(complaint: str) -> Failure:
    reason = (complaint.strip().splitlines() or ["no message"])[-1]
    return Failure(
        "unavailable",
        f"The local sandbox cannot start ({reason}), and code is never run without it. "
        f"{_remedy(complaint)} Or use --sandbox none.",
    )
