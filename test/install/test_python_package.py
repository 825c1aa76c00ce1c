"""The Python package, installed from a git URL as its manual says."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
USE = """
import mathsolver, sys
assert mathsolver.__file__.startswith(sys.prefix)
solution = mathsolver.solve("solve x^2 = 4 and plot it")
print(solution.verdict, len(solution.files), mathsolver.solve("convert 3 km to m").verdict)
print(mathsolver.check("integrate e^(-x^2) from 0 to 1", "0.7468").basis)
"""


@pytest.mark.slow
def test_from_a_git_url_with_no_compiler(tool, tmp_path):
    """It needs the package index."""
    repository, environment = tmp_path / "repository", tmp_path / "environment"
    unwanted = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "src/python", repository / "src/python", ignore=unwanted)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Add the package"]):
        tool("git", *words, cwd=repository)
    tool(sys.executable, "-m", "venv", environment)
    python, url = environment / "bin/python", f"git+{repository.as_uri()}#subdirectory=src/python"
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "PIP_ONLY_BINARY": ":all:"}}
    tool(python, "-m", "pip", "install", "--no-compile", url, **outside)
    shutil.rmtree(repository)

    assert tool(python, "-c", USE, **outside) == "verified 1 verified\nproof\n"
    assert tool(python, ROOT / "docs/examples/reward.py", **outside) == "[1.0, 0.0, 1.0]\n"
