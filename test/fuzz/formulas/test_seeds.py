"""The seeds, the inputs that once broke a rule, and each way of stretching that once was slow."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def test_the_seeds_keep_every_rule(tmp_path):
    done = subprocess.run(
        [sys.executable, FOLDER, tmp_path, "--seed=1", "--runs=0"],
        env={"PYTHONPATH": FOLDER.parents[2] / "src/python"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
