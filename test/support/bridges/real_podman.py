"""Real containers, in a Podman store of the test's own.

No registry is needed: the image is empty but for links, and this machine's /usr and Python are
mounted into it read-only.
"""

import json
import os
import shutil
import subprocess
import sys
import time

from rig import Rig, require


class Podman(Rig):
    def __init__(self, folder):
        super().__init__(folder)
        self._podman = require("podman")
        shown = {"/usr", "/etc/alternatives", "/etc/ld.so.cache", sys.prefix}
        shown |= {sys.base_prefix} - {"/usr"}
        volumes = [f"{path}:{self._inside(path)}:ro" for path in sorted(shown)]
        (folder / "containers.conf").write_text(f"""
            [containers]
            volumes = {json.dumps(volumes)}
            # Its own are more than a machine that is itself a container may give.
            default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
            [network]
            network_config_dir = "{folder}/networks"
            [engine]
            runtime = "{require("runc")}"
            cgroup_manager = "cgroupfs"
            events_logger = "file"
            lock_type = "file"
            exit_command_delay = 1
            tmp_dir = "{folder}/libpod"
        """)
        (folder / "storage.conf").write_text(f"""
            [storage]
            driver = "vfs"
            graphroot = "{folder}/images"
            rootless_storage_path = "{folder}/images"
            runroot = "{folder}/run"
        """)
        self.environment = {
            "CONTAINERS_CONF": str(folder / "containers.conf"),
            "CONTAINERS_STORAGE_CONF": str(folder / "storage.conf"),
        }
        os.environ.update(self.environment)

        root = folder / "root"
        (root / "tmp").mkdir(parents=True)
        (root / "tmp").chmod(0o1777)
        for name in ("bin", "lib", "lib64"):
            (root / name).symlink_to(f"usr/{name}")
        archive = shutil.make_archive(folder / "root", "tar", root)
        path = f"--change=ENV PATH={self._inside(sys.prefix)}/bin:/usr/bin"
        self._run("import", "--quiet", path, archive, "localhost/mathsolver-sandbox:latest")

    @staticmethod
    def _inside(path):
        return "/opt/python" if path == sys.prefix != sys.base_prefix else path

    def _run(self, *arguments):
        return subprocess.run([self._podman, *arguments], stdout=subprocess.PIPE, check=True).stdout

    def alive(self):
        return len(self._run("ps", "--all", "--quiet").split())

    def close(self):
        self._run("rm", "--all", "--force", "--time=0")
        self._run("rmi", "--all", "--force")


class DockerOnPodman(Podman):
    """Docker's real client, with Podman's Docker-compatible service for its engine."""

    def __init__(self, folder):
        require("docker")
        super().__init__(folder)
        self.endpoint = f"unix://{folder}/engine"
        self.environment = {"DOCKER_CONFIG": str(folder / "docker")}
        self._service = subprocess.Popen(
            [self._podman, "--log-level=fatal", "system", "service", "--time=0", self.endpoint],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        while not (folder / "engine").exists():
            assert self._service.poll() is None
            time.sleep(0.02)

    def close(self):
        self._service.terminate()
        self._service.wait()
        super().close()
