import importlib.util
import os
import shutil
from pathlib import Path

import pytest

from mathsolver_handouts.service import Converter


def found_or_skip(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")
    return found


@pytest.fixture(params=["the system's", "pip's"])
def pandoc(request):
    if request.param == "the system's":
        return found_or_skip(shutil.which("pandoc"), "Pandoc")
    package = found_or_skip(importlib.util.find_spec("pypandoc"), "pypandoc_binary")
    return str(Path(package.origin).parent / "files/pandoc")


@pytest.fixture
def convert(tmp_path):
    """Gives the files and the warnings."""
    (tmp_path / "root").mkdir()

    def convert(html, kind, pandoc=""):
        if kind == "pdf":
            found_or_skip(importlib.util.find_spec("typst"), "Typst")
        return Converter(kind, pandoc, tmp_path / "root").convert(html)

    return convert
