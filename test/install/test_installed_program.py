import os

import pytest

PNG = b"\x89PNG\r\n\x1a\n"


def test_the_checkout_really_is_gone(newcomer, build):
    for path in (build.source / "CMakeLists.txt", build.venv / "bin/python"):
        assert path.exists()
        assert newcomer.run("test", "-e", path).status == 1
    assert newcomer.run("python3", "-c", "import sympy").status == 1
    assert newcomer.run("id", "-u").out != "0\n"


def test_a_formula_is_solved_and_plotted(user):
    solution = user.solve("solve y'' + 2y' + 5y = 0, y(0) = 1, y'(0) = 0 and plot it")
    assert (solution["engine"], solution["check"]["verdict"]) == ("formula", "verified")
    assert (user.home / solution["files"][0]["path"]).read_bytes().startswith(PNG)
    assert "solution.png" in (user.home / solution["report"]).read_text()


def test_a_model_runs_code_in_the_local_sandbox_and_the_report_is_a_page(user, model):
    solution = user.solve("solve x^2 = 4", "--sandbox", "local", "--format", "html", **model)
    assert [run["exit_code"] for run in solution["runs"]] == [0], solution
    assert (solution["answer"], solution["check"]["verdict"]) == ("-2, 2", "verified")
    assert (user.home / solution["files"][0]["path"]).read_bytes().startswith(PNG)
    page = (user.home / solution["report"]).read_text()
    assert "data:image/png;base64," in page
    assert "data:font/woff2;base64," in page
    assert user.run("mathsolver", "verify", solution["record"]).status == 0


@pytest.mark.parametrize(
    ("path", "arguments"),
    [
        ("man/man1/mathsolver.1", ["--man"]),
        ("bash-completion/completions/mathsolver", ["--completion", "bash"]),
        ("zsh/site-functions/_mathsolver", ["--completion", "zsh"]),
        ("fish/vendor_completions.d/mathsolver.fish", ["--completion", "fish"]),
    ],
)
def test_the_man_page_and_completions_are_the_programs_own(newcomer, prefix, path, arguments):
    text = (prefix / "share" / path).read_text()
    assert "sandbox" in text
    assert text == newcomer.run("mathsolver", *arguments).out


def test_every_header_and_page_is_installed(prefix, build):
    for source, target in [("include", "include"), ("docs", "share/doc/mathsolver/docs")]:
        theirs, ours = (
            {path.relative_to(folder) for path in folder.rglob("*")}
            for folder in (prefix / target, build.source / source)
        )
        assert theirs == ours
    assert "MIT License" in (prefix / "share/doc/mathsolver/LICENSE").read_text()


def test_the_program_can_be_installed_alone(build, tmp_path, tool):
    tool("cmake", "--install", build.folder, "--prefix", tmp_path, "--component", "program")
    assert sorted(os.listdir(tmp_path)) == ["bin", "share"]
    assert tool(tmp_path / "bin/mathsolver", "--version").startswith("mathsolver ")
