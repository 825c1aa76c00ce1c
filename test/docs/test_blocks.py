"""Every block of code in the README and the manual is run, or is part of a program that is."""

import json
import re
import sys
from importlib.util import find_spec
from unittest import mock

import pytest
from pages import ROOT, Page, all_pages
from shell import require, run_block
from stand_ins import MCP_PING, MODULES, PROGRAMS

BLOCKS = [block for page in all_pages() for block in page.blocks()]
# Files that other tests build and run.
BUILT = {
    "python": "docs/examples/*.py",
    "cpp": "docs/examples/*.cpp",
    "cmake": "test/install/consumer/*.cmake",
}
KEY = "export ANTHROPIC_API_KEY=…"


def find_its_commands(block, _):
    """The test of the `sh` block before it compares their output with this."""
    assert any(other.shown_output() == block for other in block.page.blocks()), "No command prints"


def load_config(block, shell):
    files = {"~/.config/mathsolver/config.toml": block.text}
    found = shell.outputs([KEY, 'mathsolver "Why?" --json --no-check 2>/dev/null'], files)[1]
    assert f'model = "{json.loads(found)["model"]}"' in block.text


def start_mcp_server(block, shell):
    [server] = json.loads(block.text)["mcpServers"].values()
    command = " ".join([server["command"], *server["args"]])
    [reply] = shell.outputs([f"echo '{MCP_PING}' | {command} 2>/dev/null"])
    assert json.loads(reply)["result"] == {}


def find_in_built_file(block, _):
    def lines(text):
        return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"

    sources = [lines(file.read_text()) for file in ROOT.glob(BUILT[block.language])]
    assert any(lines(block.text) in source for source in sources), "Nothing builds this"


def interpret(block, shell):
    command = "mathsolver Why? --sandbox local --interpreter --interpreter-tools python --json"
    found = shell.outputs([KEY, f"{command} 2>/dev/null"], {"/tmp/script.js": block.text})[1]
    script = json.loads(found)["runs"][0]
    assert (script["code"], script["exit_code"]) == (block.text, 0), script["output"]
    paragraph_after = block.page.text.partition(block.text)[2].split("\n\n")[1]
    for shown in re.findall("<result>(.*)</result>", paragraph_after):
        assert shown in script["output"]


def mock_of(name):
    module = mock.Mock()
    if name == "modal":
        require(find_spec("modal"), "modal")
        import modal

        module.App = mock.create_autospec(modal.App)
        module.Image = mock.create_autospec(modal.Image)
        image = module.Image.from_dockerfile.return_value = mock.create_autospec(
            modal.Image.debian_slim()
        )
        image.build.return_value = image
    return module


def register_image(block, _):
    names = [name for name in MODULES if re.search(rf"^(from|import) {name}\b", block.text, re.M)]
    assert names, "Python that is a program needs a title, and a command that runs it"
    module = mock_of(names[0])
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT / "scripts/sandbox-image")
        for name in (names[0], names[0].partition(".")[0]):
            patch.setitem(sys.modules, name, module)
        exec(block.text, {})  # noqa: S102
    assert "'mathsolver-sandbox'" in str(module.mock_calls)


def run_python(block, shell):
    is_ours = "mathsolver." in block.text
    (find_in_built_file if is_ours else register_image)(block, shell)


def run_session(block, shell):
    command = f"PYTHONPATH={ROOT}/src/python $MATHSOLVER_PYTHON -m doctest session.txt"
    shell.outputs([KEY, command], {"session.txt": block.text})


def find_in_real_report(block, shell):
    """The report's script must also print what the report says that it did."""
    question = re.search("## Problem\n\n(.*)", block.page.text)[1]
    _, report, printed = shell.outputs(
        [
            f'mathsolver "{question}"',
            "cat math_solver_output/reports/*.md",
            "$MATHSOLVER_PYTHON script.py 2>/dev/null && test -s solution.png",
        ],
        {"script.py": block.text},
    )

    def timeless(text):
        return re.sub(r"\d{8}_\d{6}_|\.\./images/", "", text.partition("## Details")[0])

    assert timeless(report) == timeless(block.page.text)
    assert printed == block.page.blocks()[-1].text


EXERCISES = {
    "sh": run_block,
    "console": run_block,
    "toml": load_config,
    "json": start_mcp_server,
    "text": find_its_commands,
    "cpp": find_in_built_file,
    "cmake": find_in_built_file,
    "js": interpret,
    "python": run_python,
    "pycon": run_session,
}


def exercise(block, shell):
    page = block.page
    if page.name == "docs/examples/report.md":
        script, _output = page.blocks()
        if block == script:
            find_in_real_report(block, shell)
    elif block.title:
        users = [other for other in page.blocks() if other.language in ("sh", "console")]
        assert any(block.title in user.text for user in users), "No command reads this file"
    else:
        assert block.language in EXERCISES, f"Nothing runs a block of `{block.language}`"
        EXERCISES[block.language](block, shell)


@pytest.mark.parametrize("block", BLOCKS, ids=str)
def test_block(block, shell):
    exercise(block, shell)


def test_the_program_that_the_cpp_blocks_come_from(shell):
    output = shell.outputs([KEY, "build/test/library_tour 2>/dev/null"])[1]
    assert re.fullmatch('verified, see ".*md"\n2 questions answered\nlooked up "g"\n', output)


def test_no_stand_in_is_left_over():
    code = "\n".join(block.text for block in BLOCKS)
    assert [name for name in [*PROGRAMS, *MODULES] if name.partition("*")[0] not in code] == []


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh\nmathsolver --colour 1+1\n```", "exits 2"),
        ("```sh\nmathsolver batch missing.md | cat\ntrue\n```", "exits 2"),
        ("```sh\nmathsolver --version # exit status 1\n```", "exits 0"),
        ('```sh\nmathsolver "1+1\n```', "not a whole command"),
        ("```sh\nexit\ntrue\n```", "ended early"),
        ("```sh\nscripts/missing\n```", "There is no scripts/missing"),
        ("```console\n$ mathsolver --version\nmathsolver 0.0.0\n```", "prints"),
        ("```console\n$ mathsolver --version\n```", "prints"),
        ('```toml\ncolour = "red"\n```', "status=2"),
        ("```cpp\nsolver.guess();\n```", "Nothing builds"),
        ("```sh\necho 1\n```\n\n```text\n2\n```", "prints"),
        ("```text\n2\n```", "No command prints"),
        ("```pycon\n>>> 1 + 1\n3\n```", "Failed example"),
        ("```python\nmathsolver.guess()\n```", "Nothing builds"),
        ("```js\nmissing();\n```", "missing"),
        ("```csv title=unused.csv\n1\n```", "No command reads"),
        ("```ruby\nputs 1\n```", "Nothing runs"),
        ("    mathsolver --version", "Nothing runs"),
    ],
)
def test_a_wrong_block_fails(text, complaint, shell):
    with pytest.raises(AssertionError, match=complaint):
        exercise(Page("docs/wrong.md", text).blocks()[0], shell)


def test_commands_have_no_network_no_credential_and_no_way_to_change_the_checkout(
    shell, monkeypatch
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-outer-key")
    interfaces, variables, writable = shell.run(["cat /proc/net/dev", "env", f"test -w {ROOT}"])
    assert re.findall(r"(\w+):", interfaces.output) == ["lo"]
    assert "ANTHROPIC" not in variables.output
    assert writable.status == 1
