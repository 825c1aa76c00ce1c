"""Gives scikit-build-core the wheel's version and dependencies, from where they are stated."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomllib

ROOT = Path(__file__).resolve().parents[2]
# Code in the local sandbox may import the first two. The program adds optional packages with the
# last, which uv leaves out of an environment.
FOR_THE_PROGRAM = ["scipy", "pandas", "pip"]
EXTRAS = ["tables", "handouts"]


def unpinned(extra: str) -> list[str]:
    """The pinned version may not exist for the user's Python."""
    path = ROOT / f"scripts/requirements-{extra}.txt"
    return re.findall(r"^([\w.-]+)==", path.read_text(), re.MULTILINE) if path.exists() else []


def dynamic_metadata(settings: Mapping[str, Any], project: Mapping[str, Any]) -> dict[str, Any]:
    package = tomllib.loads((ROOT / "src/python/pyproject.toml").read_text())["project"]
    (version,) = re.findall(
        r"project\(mathsolver VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text()
    )
    return {
        "version": version,
        "requires-python": package["requires-python"],
        "dependencies": package["dependencies"] + FOR_THE_PROGRAM,
        "optional-dependencies": {extra: unpinned(extra) for extra in EXTRAS}
        | package.get("optional-dependencies", {}),
    }
