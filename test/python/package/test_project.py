"""The project as it is built, and the examples of its manual."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import get_args, get_type_hints

import nbformat
from nbclient import NotebookClient

import mathsolver
from mathsolver_cas.conventions import Conventions

ROOT = Path(__file__).resolve().parents[3]
SOURCE = ROOT / "src/python"


def test_the_wheel_has_both_packages_and_the_version_of_the_program(tmp_path):
    before = sorted(SOURCE.iterdir())
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(command, cwd=SOURCE, check=True)
    assert sorted(SOURCE.iterdir()) == before

    version = re.search(r"project\(mathsolver VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert mathsolver.__version__ == version[1]
    with zipfile.ZipFile(tmp_path / f"mathsolver-{version[1]}-py3-none-any.whl") as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [*SOURCE.glob("mathsolver/**/*.*"), *SOURCE.glob("mathsolver_cas/**/*.*")]
    assert packed == {str(f.relative_to(SOURCE)) for f in files if "__pycache__" not in f.parts}
    assert "mathsolver/py.typed" in packed


def test_the_conventions_are_the_workers():
    theirs = get_type_hints(Conventions)
    for name, choices in get_type_hints(mathsolver.Conventions).items():
        assert choices == get_args(theirs[name])[0]


def test_the_reward_function(tmp_path):
    printed = subprocess.check_output(
        [sys.executable, ROOT / "docs/examples/reward.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(SOURCE)},
        text=True,
    )
    assert printed == "[1.0, 0.0, 1.0]\n"


def test_the_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(SOURCE))
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(ROOT / "docs/examples/notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, startup_timeout=300).execute(cwd=tmp_path)
    solved, checked, worked, graded = (
        output["data"] for cell in notebook.cells for output in cell.get("outputs", [])
    )
    for part in ("✓ verified", "data:image/png", "### Working", "$$"):
        assert part in solved["text/markdown"]
    assert "<code>" not in solved["text/markdown"]
    assert "✗ refuted" in checked["text/markdown"]
    assert "Line 2:" in worked["text/markdown"]
    assert graded["text/plain"] == "[True, True, False]"
