import runpy
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_layers.py"


@pytest.mark.parametrize(
    ("file", "header", "allowed"),
    [
        ("src/engine/a.cpp", '"net/url.hpp"', True),
        ("src/net/a.cpp", '"net/url.hpp"', True),
        ("src/net/a.cpp", '"engine/engine.hpp"', False),
        ("src/net/a.cpp", '"report/report.hpp"', False),
        ("src/net/a.cpp", '"../engine/engine.hpp"', False),
        ("src/report/a.cpp", '"latex/rewrite.hpp"', True),
        ("src/latex/a.cpp", '"report/tree.hpp"', False),
        ("src/input/a.cpp", '"solver/pipeline.hpp"', False),
        ("src/base/os/a.cpp", '"config/settings.hpp"', False),
        ("src/engine/a.cpp", '"model/transcript/history.hpp"', True),
        ("src/engine/a.cpp", '"model/anthropic/models.hpp"', False),
        ("src/model/a.cpp", '"model/anthropic/models.hpp"', False),
        ("src/model/other/a.cpp", '"model/anthropic/models.hpp"', False),
        ("src/model/anthropic/a.cpp", '"model/anthropic/models.hpp"', True),
        ("src/model/factory.cpp", '"model/anthropic/models.hpp"', True),
        ("src/new/a.cpp", "<string>", False),
        ("include/mathsolver/a.hpp", '"base/text.hpp"', False),
        ("include/mathsolver/a.hpp", "<openssl/ssl.h>", False),
    ],
)
def test_includes_go_one_way(tmp_path, file, header, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f"#include {header}\n")
    found = list(runpy.run_path(str(SCRIPT))["violations"](tmp_path))
    assert (found == []) == allowed


@pytest.mark.parametrize(
    ("file", "code", "allowed"),
    [
        ("src/base/os/linux.cpp", "::pipe2(ends, 0);", True),
        ("src/base/os/atomic_file.cpp", "::open(name, O_TMPFILE);", False),
        ("src/interpreter/child/a.cpp", "::prctl(1);", True),
        ("src/sandbox/a.cpp", "::prctl(1);", False),
        ("src/batch/a.cpp", "::fdatasync(file);", False),
        ("src/batch/a.cpp", "sync_data(file); // Not fdatasync(file).", True),
        ("src/cas/a.cpp", "char** entry = environ;", False),
        ("src/cas/a.cpp", 'advise("os.environ[name]");', True),
        ("src/base/os/system.cpp", "char** entry = environ;", True),
        ("src/base/os/system.cpp", "status.st_mtim;", False),
        ("src/net/a.cpp", "std::jthread reader;", False),
        ("src/cli/a.cpp", "::sigemptyset(&signals);", False),
        ("src/cli/a.cpp", "sigemptyset(&signals);", True),
        ("src/cli/a.cpp", "::pipe(ends);", True),
        ("src/cli/a.cpp", "::pipe2(ends, 0);", False),
        ("src/base/async/a.cpp", "::pthread_setname_np(self, name);", False),
        ("src/cas/a.cpp", 'read_symlink("/proc/self/exe");', False),
    ],
)
def test_linux_only_calls_stay_in_their_folders(tmp_path, file, code, allowed):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(code)
    found = list(runpy.run_path(str(SCRIPT))["violations"](tmp_path))
    assert (found == []) == allowed
