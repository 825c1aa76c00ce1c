import re
from pathlib import Path

SCRIPTS = Path(__file__).parents[2] / "scripts"


def test_the_image_has_the_packages_of_the_local_sandbox():
    recipe = (SCRIPTS / "sandbox-image" / "Dockerfile").read_text()
    assert re.findall(r"\S+==\S+", recipe) == (SCRIPTS / "requirements.txt").read_text().split()
