import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def test_data():
    """The folder of outside data: `recorded/` and `problems/`."""
    folder = os.environ.get("MATHSOLVER_TEST_DATA")
    if not folder:
        pytest.skip("MATHSOLVER_TEST_DATA is not set")
    return Path(folder)
