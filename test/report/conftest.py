import importlib.util
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")
    return found


@pytest.fixture
def render(tmp_path):
    """Makes reports of solutions, each given as the fields that differ from a plain one."""
    program = os.environ.get("MATHSOLVER_TEST_PROGRAM", ROOT / "build/mathsolver")
    require(Path(program).exists(), "the built program")
    (tmp_path / "records").mkdir()

    def render(solutions, *options):
        records = [tmp_path / "records" / f"{number}.json" for number in range(len(solutions))]
        for record, fields in zip(records, solutions, strict=True):
            plain = {"format": 1, "problem": "Why?", "status": "solved", "model": "m", "runs": []}
            record.write_text(json.dumps(plain | fields))
        command = [Path(program).resolve(), "report", *records, *options]
        done = subprocess.run(command, cwd=tmp_path, env={"HOME": tmp_path}, capture_output=True)
        assert done.returncode == 0, done.stderr
        return [Path(line) for line in done.stdout.decode().splitlines()]

    return render


@pytest.fixture(scope="session")
def browser():
    chromium = require(shutil.which("chromium"), "Chromium")
    require(importlib.util.find_spec("playwright"), "Playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    context = browser.new_context(offline=True)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def read_as_editors():
    modules = Path(os.environ.get("MATHSOLVER_TEST_VIEWERS", ROOT / ".venv/viewers"))
    require((modules / "node_modules").exists(), "the viewers' parsers")

    def read(texts):
        done = subprocess.run(
            ["node", Path(__file__).parent / "viewers/read.js"],
            input=json.dumps(texts).encode(),
            env={"PATH": os.environ["PATH"], "NODE_PATH": modules / "node_modules"},
            stdout=subprocess.PIPE,
            check=True,
        )
        return json.loads(done.stdout)

    return read


@pytest.fixture(scope="session")
def cmark_gfm():
    """GitHub's parser, with GitHub's extensions and no filter on HTML."""
    command = [require(shutil.which("cmark-gfm"), "cmark-gfm"), "--unsafe"]
    for extension in ("table", "autolink", "strikethrough", "tasklist", "footnotes"):
        command += ["-e", extension]
    return lambda text: subprocess.check_output(command, input=text, encoding="utf-8")


@pytest.fixture(scope="session")
def real_replies(test_data):
    lines = (test_data / "problems/math-qwen-outputs.jsonl").read_text().splitlines()
    return [
        {"problem": row["question"], "text": reply, "answer": answer or None}
        for row in map(json.loads, lines)
        for reply, answer in zip(row["response"], row["pred"], strict=True)
    ]


@pytest.fixture(scope="session")
def own_replies():
    """Each case's text, and the number of formulas in it."""
    cases = (Path(__file__).parent / "replies.txt").read_text().split("\n=== ")[1:]
    return [(case.split("\n", 1)[1], int(case.split()[0])) for case in cases]


@pytest.fixture(scope="session")
def hostile_solutions():
    """Each attack in every field that holds somebody else's text."""
    attacks = (Path(__file__).parent / "hostile.txt").read_text().split("\n===\n")[1:]
    return [
        dict.fromkeys(["problem", "text", "answer", "transcription", "interpretation"], text)
        | {
            "model": text,
            "attachments": [text],
            "earlier_questions": [text],
            "check": {"verdict": "refuted", "detail": text},
            "runs": [{"language": text, "code": text, "output": text}],
            "files": [{"name": text, "error": text}, {"name": text, "path": "../files/a.csv"}],
        }
        for text in attacks
    ]
