"""Run as `serve.py BACKEND FOLDER`: gives a bridge something to talk to, until the input ends.

The first line of output has the `endpoint`, `image` and `environment` that lead there, or says
what is `missing` on this machine. Each line of input is answered with the number of sandboxes that
are `alive` and the `requests` so far, after taking the line's JSON as faults to inject.
"""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "src" / "python"))

from rig import Missing

RIGS = {
    "ssh": ("real_sshd", "Sshd"),
    "podman": ("real_podman", "Podman"),
    "docker": ("real_podman", "DockerOnPodman"),
    "openshell": ("openshell_cli", "OpenShell"),
    "modal": ("modal_api", "Modal"),
    "agentcore": ("agentcore_api", "AgentCore"),
}


def main(backend, folder):
    os.environ["XDG_STATE_HOME"] = str(folder / "state")
    module, name = RIGS[backend]
    try:
        rig = getattr(import_module(module), name)(folder)
    except (Missing, ModuleNotFoundError) as error:
        print(json.dumps({"missing": str(error)}), flush=True)
        return
    try:
        way = {"endpoint": rig.endpoint, "image": rig.image, "environment": rig.environment}
        print(json.dumps(way), flush=True)
        for line in sys.stdin:
            rig.faults.update(json.loads(line))
            print(json.dumps({"alive": rig.alive(), "requests": rig.requests}), flush=True)
    finally:
        rig.close()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
