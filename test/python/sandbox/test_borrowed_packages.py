"""pipx leaves some packages in a shared environment, which a .pth file names."""

import sys
import tempfile
import venv
from pathlib import Path

import pytest


@pytest.mark.parametrize("shares", [True, False])
def test_they_are_seen_but_a_projects_folder_is_not(launch, monkeypatch, shares):
    # Not in /tmp, which a sandbox has of its own.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        top = Path(name)
        venv.create(top / "ours", symlinks=True)
        folders = {"borrowed": top / "shared/site-packages", "private": top / "project"}
        for module, folder in folders.items():
            folder.mkdir(parents=True)
            (folder / f"{module}.py").touch()
        packages = next(top.glob("ours/lib/*/site-packages"))
        (packages / "more.pth").write_text("\n".join(map(str, folders.values())))
        monkeypatch.setattr(sys, "executable", str(top / "ours/bin/python"))
        with launch() as launcher:
            sandbox = launcher.open(shares=shares)
            assert sandbox.python("import borrowed")["exit_code"] == 0
            assert "No module named 'private'" in sandbox.python("import private")["output"]
            assert "Read-only" in sandbox.shell(f"touch {folders['borrowed']}/new")
