"""`solve` with a model, which is a server on loopback."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import pytest

import mathsolver

KEY = "dummy-model-key"
PLAIN = {"sandbox": "none", "second_opinion": "off", "no_check": True}


class Model(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append((request, self.headers["authorization"]))
        self.server.commands += [one.cmdline() for one in psutil.Process().children()]
        if "Wait" in str(request["messages"][-1]):
            self.server.waits.set()
            self.rfile.read(1)
            self.server.was_left.set()
            return
        delta = {
            "choices": [{"delta": {"content": r"It is $\boxed{2}$."}, "finish_reason": "stop"}]
        }
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(delta)}\n\ndata: [DONE]\n\n".encode())


@pytest.fixture
def model(program, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        server.seen, server.commands = [], []
        server.waits, server.was_left = threading.Event(), threading.Event()
        url = f"http://127.0.0.1:{server.server_port}"
        server.named = {"provider": "openai-chat", "model": "small", "base_url": f"{url}/v1"}
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_key_alone_uses_no_model(model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("MATHSOLVER_ENGINE", "model")
    assert mathsolver.solve("Why?").status == "declined"
    assert model.seen == []


def test_a_models_answer_is_checked_and_stored(model, tmp_path):
    options = {"sandbox": "none", "second_opinion": "off", "stop": ["--a", "b"]}
    options["extra_body"] = {"top_k": 3}
    solution = mathsolver.solve("solve 2x = 4", **model.named, options=options)
    assert (solution.engine, solution.answer, solution.verdict) == ("model", "2", "verified")
    request = model.seen[0][0]
    assert (request["model"], request["stop"], request["top_k"]) == ("small", ["--a", "b"], 3)
    assert Path(solution.report).is_relative_to(tmp_path)
    stored = json.loads(Path(solution.record).read_text())
    assert stored.keys() - {"messages"} == solution.to_dict().keys()
    assert stored["check"] == solution.check.to_dict()


def test_no_question_key_or_address_is_on_the_command_line(model):
    questions = ["--version", "", "doctor"]
    with pytest.warns(UserWarning, match="1 of 3"):
        solutions = mathsolver.solve_many(questions, **model.named, options=PLAIN)
    assert [(one.problem, one.answer) for one in solutions] == [
        ("--version", "2"),
        ("", None),
        ("doctor", "2"),
    ]
    words = " ".join(word for command in model.commands for word in command)
    assert "--model=small" in words
    assert not any(secret in words for secret in ("--version", "doctor", KEY, "127.0.0.1"))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"colour": "red"}, "no option --colour"),
        ({"--seed": 1}, "no dashes"),
        ({"api_key": KEY}, "credential is no option"),
        ({"stop": ""}, "is empty"),
    ],
)
def test_a_bad_option_sends_nothing(model, options, complaint):
    with pytest.raises(mathsolver.InvalidInput, match=complaint) as raised:
        mathsolver.solve("1+1", **model.named, options=options)
    assert KEY not in str(raised.value)
    assert model.seen == []


def test_the_program_is_found_in_the_environment_or_asked_for(model, program, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sysconfig, "get_path", lambda *_: "/missing")
    with pytest.raises(mathsolver.Error, match="not in /missing or on PATH"):
        mathsolver.solve_many(["1+1"], **model.named)
    monkeypatch.setattr(sysconfig, "get_path", lambda *_: str(program.parent))
    assert mathsolver.solve("1+1", **model.named, options=PLAIN).answer == "2"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_request_ends_with_its_caller(model, ending):
    code = f"import mathsolver; mathsolver.solve('Wait', **{model.named}, options={PLAIN})"
    with subprocess.Popen(
        [sys.executable, "-c", code],
        env=os.environ | {"PYTHONPATH": str(Path(mathsolver.__file__).parent.parent)},
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as caller:
        try:
            assert model.waits.wait(120)
            while len(psutil.Process(caller.pid).children()) < 2:  # Its guard starts just after it.
                time.sleep(0.01)
            caller.send_signal(ending)
            assert model.was_left.wait(20)
            assert caller.wait(120) == -ending
        finally:
            caller.kill()
