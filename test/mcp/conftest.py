import os
import sys

import pytest


@pytest.fixture(scope="session")
def mcp_cache(tmp_path_factory):
    return str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def folder(tmp_path):
    """The host's working folder."""
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def environment(tmp_path, mcp_cache, held_model):
    """As under a host that has a key of its own."""
    return held_model.variables | {
        "HOME": str(tmp_path),
        "PATH": os.defpath,
        "XDG_CACHE_HOME": mcp_cache,
        "MATHSOLVER_PYTHON": sys.executable,
    }
