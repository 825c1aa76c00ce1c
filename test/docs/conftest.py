import os
import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from pages import ROOT
from shell import Shell, require


@pytest.fixture(scope="session")
def shell(tmp_path_factory):
    program = Path(os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")).resolve()
    require(program.exists(), "the built program")
    require(shutil.which("bwrap"), "bubblewrap")
    return Shell(program.parent, tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def help_text(shell):
    return shell.outputs(["mathsolver --help"])[0]
