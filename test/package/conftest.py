"""The Python package beside the built program."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Its path. The test runs in an empty folder, with no setting or credential of the user's."""
    path = Path(os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")).resolve()
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the built program is missing")
    for name in set(os.environ) - {"HOME", "XDG_CACHE_HOME", "PYTEST_CURRENT_TEST"}:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{path.parent}:{os.defpath}")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("MATHSOLVER_PYTHON", sys.executable)
    monkeypatch.chdir(tmp_path)
    return path
