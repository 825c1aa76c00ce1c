"""Runs docs/examples/sse_service.cpp."""

import base64
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

PATIENCE = 120


@pytest.fixture
def start(built, tmp_path):
    folder = tmp_path / "empty"
    folder.mkdir()
    with ExitStack() as stack:

        def start(variables):
            environment = {
                "HOME": tmp_path,
                "PATH": os.defpath,
                "MATHSOLVER_PYTHON": sys.executable,
            }
            service = subprocess.Popen(
                [built("test/sse_service")],
                env=environment | variables,
                cwd=folder,
                stdout=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(service)
            stack.callback(service.kill)
            service.url = service.stdout.readline().strip()
            assert service.url.startswith("http://127.0.0.1:")
            return service

        yield start
    assert list(folder.iterdir()) == []


def post(url, question, **headers):
    request = Request(url, question.encode(), headers)
    return build_opener(ProxyHandler({})).open(request, timeout=PATIENCE)


def events_in(response):
    assert response.headers["content-type"] == "text/event-stream"
    for name, data, _ in zip(response, response, response, strict=True):
        yield (
            name.decode().removeprefix("event: ").strip(),
            json.loads(data.removeprefix(b"data: ")),
        )


def test_a_plot_is_streamed_and_bad_requests_are_refused(start):
    service = start({})
    with post(service.url, "plot x^2") as response:
        *progress, (name, solution) = events_in(response)
    assert name == "solution"
    assert "file_finished" in [event["type"] for _, event in progress]
    assert base64.b64decode(solution["files"][0]["base64"]).startswith(b"\x89PNG")
    assert solution["files"][0]["name"] in solution["report_text"]

    with post(service.url, " ") as response:
        [(name, error)] = events_in(response)
    assert (name, error["kind"]) == ("error", "invalid_input")
    with pytest.raises(HTTPError, match="404"):
        post(service.url + "s", "1")
    with pytest.raises(HTTPError, match="403"):
        post(service.url, "1", Origin="null")


def test_a_client_that_leaves_cancels_its_solve_and_a_signal_the_rest(start, held_model):
    service = start(held_model.variables | {"MATHSOLVER_NO_CHECK": "true"})
    with post(service.url, "Why?") as staying:
        with post(service.url, "How?") as leaving:
            for response in (staying, leaving):
                assert any(
                    event.get("text", "").startswith("It") for _, event in events_in(response)
                )
        assert held_model.left.get(timeout=PATIENCE)
        assert held_model.left.empty()

        service.terminate()
        assert service.wait(PATIENCE) == 0
        assert held_model.left.get(timeout=PATIENCE)
