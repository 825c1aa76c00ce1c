"""What the manual names outside its blocks of code exists: links, commands, flags and files."""

import re
import subprocess

import pytest
from pages import ROOT, Page, all_pages, page

# An example's pages are a template, a prompt and a report.
PAGES = [one for one in all_pages() if "examples" not in one.name or "README" in one.name]
OUR_FOLDERS = ("docs", "fixtures", "include", "scripts", "src", "test", ".ci", ".github")
OTHER_PROGRAMS_FLAGS = {"--prefer-binary", "--jinja", "--enable-auto-tool-choice", "--security-opt"}
each_page = pytest.mark.parametrize("one", PAGES, ids=str)


def is_in_source(text, *folders):
    return subprocess.run(["grep", "-rsqIFw", "--", text, *folders], cwd=ROOT).returncode == 0


def broken_links(one):
    broken = []
    for link in one.links():
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = (one.path.parent / name).resolve() if name else one.path
            if not target.exists() or (
                anchor and anchor not in page(str(target.relative_to(ROOT))).anchors()
            ):
                broken.append(link)
    return broken


def missing_files(one):
    words = (word for span in one.spans() for word in span.split())
    paths = (word for word in words if "/" in word and word.split("/")[0] in OUR_FOLDERS)
    return [path for path in paths if not any(ROOT.glob(path.rstrip("/")))]


def unknown_names(one, help_text):
    """Flags and variables that neither the program nor a script of ours has."""
    flags = set(re.findall(r"^  (--[\w-]+)", help_text, re.MULTILINE))
    variables = {"MATHSOLVER_" + flag[2:].upper().replace("-", "_") for flag in flags}
    names = [span.split()[0].partition("=")[0] for span in one.spans() if span.startswith("--")]
    names += re.findall(r"MATHSOLVER_[A-Z_]*[A-Z]", " ".join(one.spans()))
    places = [
        "scripts",
        "test/fuzz",
        "test/install",
        "test/faults",
        "test/python",
        "CMakeLists.txt",
        "src/report/html.cpp",
    ]
    return [
        name
        for name in set(names) - flags - variables - OTHER_PROGRAMS_FLAGS
        if not is_in_source(name, *places)
    ]


def misused_commands(one, shell, help_text):
    """Each is run with no Python and no input, so that it ends once its arguments are read."""
    known = re.findall(r"^  mathsolver \[?([a-z]+)", help_text, re.MULTILINE)
    found = re.findall(
        rf"^(?:mathsolver|scripts/run) (.+?)(?: \| .*)?$|^((?:{'|'.join(known)}) -.+)",
        "\n".join(span for span in one.spans() if span != "scripts/run ARGS…"),
        re.MULTILINE,
    )
    lines = sorted({re.sub(r"--sandbox NAME", "--sandbox local", "".join(pair)) for pair in found})
    wrong = [line for line in lines if line[0] not in '-"' and line.split()[0] not in known]
    # These name an action, and leave its operands out.
    whole = [line for line in lines if not re.fullmatch(r"sandbox [a-z|]+", line)]
    wrong += [
        line
        for line in set(lines) - set(whole)
        if not all(action in help_text for action in line.split()[1].split("|"))
    ]
    no_python = "MATHSOLVER_PYTHON=/missing XDG_DATA_HOME=/missing"
    commands = [f"{no_python} mathsolver {line} </dev/null" for line in whole]
    for line, (output, status) in zip(whole, shell.run(commands) if whole else [], strict=True):
        if status == 2 and re.search("mathsolver --help|Use one of| must be ", output):
            wrong.append(line)
    return wrong


@each_page
def test_links(one):
    assert broken_links(one) == []


@each_page
def test_files(one):
    assert missing_files(one) == []


@each_page
def test_flags_and_variables(one, help_text):
    assert unknown_names(one, help_text) == []


@each_page
def test_commands(one, shell, help_text):
    assert misused_commands(one, shell, help_text) == []


def test_each_of_those_can_fail(shell, help_text):
    wrong = Page(
        "docs/wrong.md",
        "[a](missing.md) [b](batch.md#missing) `scripts/missing x` `--colour` `MATHSOLVER_COLOUR` "
        "`mathsolver guess` `mathsolver check --fresh` `doctor --format odt` "
        "`mathsolver sandbox sweep`",
    )
    assert broken_links(wrong) == ["missing.md", "batch.md#missing"]
    assert missing_files(wrong) == ["scripts/missing"]
    assert sorted(unknown_names(wrong, help_text)) == ["--colour", "MATHSOLVER_COLOUR"]
    assert len(misused_commands(wrong, shell, help_text)) == 4


def test_every_page_can_be_reached_from_the_readme():
    reached, waiting = set(), [ROOT / "README.md"]
    while waiting:
        if (file := waiting.pop()).suffix == ".md" and file not in reached:
            reached.add(file)
            links = page(str(file.relative_to(ROOT))).links() if file.is_file() else []
            waiting += [(file.parent / link.partition("#")[0]).resolve() for link in links]
    assert [one.name for one in all_pages() if one.path not in reached] == []


def test_the_pages_that_the_code_names_exist():
    search = ["grep", "-rhoIE", r"docs/[a-z/-]+\.md", "include", "src", "scripts"]
    named = set(subprocess.check_output(search, cwd=ROOT, text=True).split())
    assert [name for name in named if not (ROOT / name).exists()] == []
