"""The programs behind `--sandbox ssh`, `docker`, `podman`, `openshell`, `modal` and `agentcore`.

Each speaks the protocol of docs/reference/command-sandboxes.md, as any outside program would.
"""
