"""`mathsolver mcp` with clients that misbehave, and with each kind of input."""

import json
import os
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack, suppress
from subprocess import PIPE

import pytest

PATIENCE = 120
MODEL = ("--model", "claude-sonnet-5-6", "--no-check")


def request(number, method, **params):
    """With its id last, as the TypeScript SDK writes it."""
    message = {"method": method, "params": params, "jsonrpc": "2.0", "id": number}
    return json.dumps(message).encode() + b"\n"


def call(number, tool, **arguments):
    return request(number, "tools/call", name=tool, arguments=arguments)


@pytest.fixture
def start(built, environment, folder):
    with ExitStack() as stack:

        def start(*flags, stdin=PIPE, stdout=PIPE):
            command = [built("mathsolver"), "mcp", *flags]
            server = subprocess.Popen(
                command, env=environment, cwd=folder, stdin=stdin, stdout=stdout, stderr=PIPE
            )
            watchdog = threading.Timer(PATIENCE, server.kill)
            watchdog.start()
            stack.enter_context(server)
            stack.callback(server.kill)
            stack.callback(watchdog.cancel)
            return server

        yield start


def send(server, data):
    server.stdin.write(data)
    server.stdin.flush()


def all_replies(server, data=None):
    output, errors = server.communicate(data)
    assert server.returncode == 0, errors
    return [json.loads(line) for line in output.splitlines()]


def test_a_bad_message_gets_an_error_with_its_id_and_the_server_goes_on(start):
    def ping_with(number, value):
        return request(number, "ping", a=0).replace(b'"a": 0', b'"a": ' + value)

    def ping_of(number, size):
        return ping_with(number, b'"' + b"a" * (size - len(ping_with(number, b'""')) + 1) + b'"')

    cases = [
        (b"hello\n", None, -32700),
        (b'{"jsonrpc": "2.0", "id": 1, "method": \n', None, -32700),
        (b"\0\xff\xfe\n", None, -32700),
        (ping_with(2, b'"\xff"'), 2, -32700),
        (ping_with(3, rb'"\ud800"'), 3, -32700),
        (ping_with(4, b"[" * 100_000 + b"]" * 100_000), 4, -32700),
        (ping_of(5, 4 * 2**20), 5, None),
        (ping_of(6, 4 * 2**20 + 1), 6, -32600),
        (b"\r\n" + request(7, "ping").replace(b"\n", b"\r\n"), 7, None),
        (request(8, "ping").rstrip(), 8, None),
    ]
    replies = all_replies(start(), b"".join(line for line, _, _ in cases))
    found = [(reply["id"], reply.get("error", {}).get("code")) for reply in replies]
    assert found == [(number, code) for _, number, code in cases]


def test_piped_calls_are_answered_after_the_input_ends(start):
    [reply] = all_replies(start(), call(1, "check", question="2 + 2", answer="4"))
    assert reply["result"]["structuredContent"]["verdict"] == "verified"


def test_a_file_may_hold_more_calls_than_can_be_open(start, tmp_path):
    file = tmp_path / "requests"
    file.write_bytes(b"".join(call(n, "grade", expected=n, given=n) for n in range(300)))
    with file.open("rb") as source:
        replies = all_replies(start(stdin=source))
    assert sorted(reply["id"] for reply in replies) == list(range(300))
    assert all(reply["result"]["structuredContent"]["correct"] for reply in replies)


@pytest.mark.parametrize("blocking", [True, False])
def test_one_socket_for_both_keeps_its_flags(start, blocking):
    ours, theirs = socket.socketpair()
    with ours, theirs, ours.makefile("rb") as replies:
        ours.settimeout(PATIENCE)
        theirs.setblocking(blocking)
        server = start(stdin=theirs, stdout=theirs)
        ours.sendall(b"".join(request(n, "tools/list") for n in range(100)))
        assert [json.loads(replies.readline())["id"] for _ in range(100)] == list(range(100))
        assert os.get_blocking(theirs.fileno()) == blocking
        ours.shutdown(socket.SHUT_WR)
        assert server.wait() == 0


def test_a_closed_input_stops_a_model_that_is_still_at_work(start, held_model):
    [reply] = all_replies(start(*MODEL), call(1, "solve", question="Why?"))
    assert reply["result"]["isError"]
    assert "input was closed" in reply["result"]["content"][0]["text"]
    assert held_model.left.get(timeout=PATIENCE)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_client_that_does_not_read_holds_up_nothing_else(start, held_model, number):
    server = start(*MODEL)
    send(server, b"".join(request(n, "tools/list") for n in range(100)))  # Many pipes full.
    send(server, call("a", "solve", question="Why?") + call("b", "solve", question="How?"))
    held_model.asked.get(timeout=PATIENCE)
    held_model.asked.get(timeout=PATIENCE)
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "a"}}
    send(server, json.dumps(cancel).encode() + b"\n")
    assert held_model.left.get(timeout=PATIENCE)

    server.send_signal(number)
    assert server.wait() == 130
    assert held_model.left.get(timeout=PATIENCE)


def test_unread_answers_stop_the_reading_and_none_is_lost(start):
    server = start()
    count, written = 400, []
    padded = "a" * 100_000

    def write():
        with suppress(OSError):
            for n in range(count):
                send(server, request(f"{n}{padded}", "ping"))
                written.append(n)

    writer = threading.Thread(target=write)
    writer.start()
    writer.join(2)
    assert len(written) < count
    assert all(json.loads(server.stdout.readline())["id"] == f"{n}{padded}" for n in range(count))
    writer.join()


def test_a_client_that_closes_its_end_of_the_output_ends_the_server(start, held_model):
    server = start(*MODEL)
    send(server, call(1, "solve", question="Why?"))
    held_model.asked.get(timeout=PATIENCE)
    server.stdout.close()
    send(server, request(2, "ping"))
    assert server.wait() == 0
    assert held_model.left.get(timeout=PATIENCE)


def test_the_trace_stays_off_standard_output(start, held_model):
    held_model.may_answer.set()
    server = start(*MODEL, "--verbose")
    send(server, call(1, "solve", question="Why?"))
    result = json.loads(server.stdout.readline())["result"]["structuredContent"]
    assert (result["answer"], result["verdict"]) == ("4", "unchecked")
    output, errors = server.communicate()
    assert output == b""
    assert b"/v1/messages" in errors


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--engine", "model"], "Add --model"),
        (["--provider", "anthropic"], "Add --model"),
        (["1 + 1"], "takes no question"),
    ],
)
def test_bad_usage(start, flags, complaint):
    server = start(*flags)
    output, errors = server.communicate(b"")
    assert (server.returncode, output) == (2, b"")
    assert complaint in errors.decode()


@pytest.mark.parametrize(
    ("redirection", "status", "complaint"),
    [("<&-", 2, "is closed"), ("<.", 2, "cannot be read"), (">/dev/full", 1, "cannot be written")],
)
def test_unusable_descriptors(built, environment, redirection, status, complaint):
    command = ["sh", "-c", f'exec "$0" mcp {redirection}', built("mathsolver")]
    done = subprocess.run(
        command, env=environment, input=request(1, "ping"), capture_output=True, timeout=PATIENCE
    )
    assert done.returncode == status
    assert complaint in done.stderr.decode()
