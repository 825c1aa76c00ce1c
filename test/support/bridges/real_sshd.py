"""OpenSSH's real server on loopback, with keys and configuration of its own."""

import getpass
import os
import socket
import subprocess
import sys

from rig import Rig, require


class Sshd(Rig):
    endpoint = "lab"
    image = sys.executable

    def __init__(self, folder):
        super().__init__(folder)
        sshd, ssh = require("sshd"), require("ssh")
        for key in ("host", "user"):
            keygen = [require("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / key]
            subprocess.run(keygen, check=True)
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # Its service would make this.
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]

        (folder / "sshd_config").write_text(f"""
            ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host
            AuthorizedKeysFile {folder}/user.pub
            AuthenticationMethods publickey
            PidFile none
            StrictModes no
            PermitUserRC no
            SetEnv XDG_STATE_HOME={os.environ["XDG_STATE_HOME"]} HOME={folder}
        """)
        # What a login script prints must not be taken for a reply.
        (folder / ".bashrc").write_text("echo Welcome; printf 'no newline'\n")
        (folder / "known_hosts").write_text(f"lab {(folder / 'host.pub').read_text()}")
        (folder / "ssh_config").write_text(f"""
            Host lab
                HostKeyAlias lab
            Host *
                HostName 127.0.0.1
                Port {port}
                User {getpass.getuser()}
                IdentityFile {folder}/user
                IdentityAgent none
                UserKnownHostsFile {folder}/known_hosts
                GlobalKnownHostsFile none
                KexAlgorithms curve25519-sha256
        """)
        # ssh finds its configuration by the password file, whatever HOME says.
        self.put_on_path("ssh", [ssh, "-F", folder / "ssh_config"])

        log = folder / "sshd.log"
        log.touch()
        self._server = subprocess.Popen([sshd, "-D", "-E", log, "-f", folder / "sshd_config"])
        while "Server listening" not in log.read_text():
            try:
                self._server.wait(0.02)
            except subprocess.TimeoutExpired:
                continue
            raise RuntimeError(log.read_text())

    def close(self):
        super().close()
        self._server.terminate()
        self._server.wait()
