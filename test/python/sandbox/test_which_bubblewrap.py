"""The choice between the system's bubblewrap and the one that the wheel brings."""

import pytest

from mathsolver_sandbox.local.bubblewrap import _find_program

OLD, RECENT = "--unshare-user", "--unshare-user --disable-userns"


@pytest.mark.parametrize(
    ("systems_options", "in_wheel", "chosen"),
    [
        (RECENT, True, "system"),
        (OLD, True, "wheel"),
        (None, True, "wheel"),
        (OLD, False, "system"),
        (None, False, None),
    ],
)
def test_the_wheels_stands_in_for_an_old_or_missing_one(
    tmp_path, monkeypatch, systems_options, in_wheel, chosen
):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("WHEEL_BWRAP", "/prefix/bwrap" if in_wheel else "")
    if systems_options:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\necho {systems_options}\n")
        (tmp_path / "bwrap").chmod(0o755)
    paths = {"system": str(tmp_path / "bwrap"), "wheel": "/prefix/bwrap", None: None}
    assert _find_program() == paths[chosen]
