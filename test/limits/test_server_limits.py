import json
import os
import pty
from itertools import chain, count, repeat

import pytest

MIB = 2**20


def event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields}, separators=',:')}\n\n"


def block(index=0, **content):
    start = event("content_block_start", index=index, content_block=content)
    return start + event("content_block_stop", index=index)


def delta(kind, **fields):
    return event("content_block_delta", index=0, delta={"type": kind, **fields})


def reply(*parts, stop="end_turn"):
    """Each part is a text, or an iterable of them."""
    start = event("message_start", message={"content": []})
    end = event("message_delta", delta={"stop_reason": stop}) + event("message_stop")
    return lambda: chain([start], *([p] if isinstance(p, str) else p for p in parts), [end])


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


def files(number):
    outputs = [{"type": "bash_code_execution_output", "file_id": f"f{n}"} for n in range(number)]
    result = {"type": "bash_code_execution_result", "return_code": 0, "content": outputs}
    return block(type="bash_code_execution_tool_result", tool_use_id="a", content=result)


ANSWER = block(type="text", text=r"\boxed{1}")


def test_headers(solve, server, limits):
    server.head = "200 OK\r\nA: " + "a" * (limits["Headers"] - 100)
    assert solve(reply(ANSWER)).answer == "1"
    server.head += "\r\nB: " + "b" * 200
    assert "header limit" in solve(reply(ANSWER)).message


def test_event(solve, server, limits):
    size = limits["Event, or a reply that is not streamed"]
    largest = event("padding", a="a" * (size - 100))
    assert solve(reply(largest, largest, ANSWER), memory=224).answer == "1"
    for past in (
        [event("padding", a="a" * size)],
        chain(["data: "], repeat("a" * MIB)),
        repeat(f"data: {'a' * 100}\n" * 1000),
    ):
        failed = solve(reply(ANSWER, past))
        assert "event of more than 32 MiB" in failed.message
        assert failed.text == r"\boxed{1}"

    server.head = "200 OK\r\nContent-Type: application/json"
    whole = json.dumps({"content": [{"type": "text", "text": "1"}], "stop_reason": "end_turn"})
    assert solve(lambda: [whole.rjust(size - 1)]).text == "1"
    assert "larger than 32 MiB" in solve(lambda: chain(["{"], repeat(" " * MIB))).message


def test_reply(solve, limits):
    padding = event("padding", a="a" * (MIB - 100))
    most = limits["Reply, as the sum of its events"] // MIB
    assert solve(reply(repeat(padding, most), ANSWER)).answer == "1"
    assert "larger than 256 MiB" in solve(reply(repeat(padding, most + 1), ANSWER)).message


def test_blocks(solve, limits):
    most = limits["Blocks in a reply"]
    assert solve(reply(repeat(block(type="new"), most - 1), ANSWER)).answer == "1"
    calls = (block(type="server_tool_use", id=str(n), name="bash_code_execution") for n in count())
    for past in (repeat(block(type="new"), most), calls):
        assert "more than 10,000 blocks" in solve(reply(past, ANSWER)).message


def test_values(solve, limits):
    most = limits["JSON values in a reply"]
    assert solve(reply(block(type="new", a=[0] * (most - 100)), ANSWER), memory=512).answer == "1"
    for past in ([block(type="new", a=[0] * most)], repeat(block(type="new", a=[0] * 1000))):
        assert "1,000,000 JSON values" in solve(reply(past, ANSWER), memory=512).message


def test_nesting(solve, run, limits):
    inside = (
        limits["Nesting of an event or a tool input"] - 2
    )  # The event and its block are two levels.
    solved = solve(reply(block(type="new", a=nested(inside)), ANSWER))
    assert run("report", solved.record).status == 0
    for past in (block(type="new", a=nested(inside + 1)), f"data: {'[' * 100_000}\n\n"):
        assert "nested more than 100 deep" in solve(reply(past, ANSWER)).message


def test_nesting_of_a_tool_input(solve, run):
    start = event("content_block_start", index=0, content_block={"type": "server_tool_use"})
    for depth in (126, 10_000):
        deep = delta("input_json_delta", partial_json=f'{{"a":{"[" * depth}{"]" * depth}}}')
        failed = solve(reply(start, deep, ANSWER))
        assert "nested more than 100 deep" in failed.message
        assert run("report", failed.record).status == 0


def test_a_block_may_have_any_index(solve):
    blocks = [block(index, type="text", text="a") for index in (2**62, -5, 2**70)]
    assert solve(reply(blocks)).text.count("a") == 3


@pytest.mark.parametrize("stop", ["tool_use", "pause_turn"])
def test_turns(solve, server, limits, stop):
    most = limits["Turns for a question, paused ones included"]
    again = reply(block(type="tool_use", id="a", name="unknown", input={}), stop=stop)
    for options, turns in (((), most), (("--max-turns=300",), 300)):
        result = solve(again, "--sandbox=none", *options)
        assert (result.status, server.requests) == ("incomplete", turns)
        assert "Raise --max-turns" in result.message


def test_conversation(solve, server, limits):
    size = limits["Conversation, as a request"] // 3 - 10_000
    result = solve(reply(block(type="new", a="a" * size), stop="pause_turn"), memory=1024)
    assert (result.status, server.requests) == ("failed", 4)
    assert "larger than 64 MiB" in result.message


def test_number_of_files(solve, limits):
    most = limits["Generated files for a question"]
    assert [file["error"] for file in solve(reply(files(most), ANSWER)).files] == [None] * most
    assert "more than 1,000 files" in solve(reply(files(most + 1), ANSWER)).message


def test_size_of_a_file(solve, server, limits, tmp_path):
    server.file = lambda: chain(repeat(bytes(MIB), limits["Generated file"] // MIB), ["a"])
    result = solve(reply(files(1), ANSWER))
    assert result.answer == "1"
    assert "larger than 1 GiB" in result.files[0]["error"]
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < MIB

    server.file = lambda: repeat(bytes(MIB), 100)
    saved = tmp_path / solve(reply(files(1), ANSWER)).files[0]["path"]
    assert saved.stat().st_size == 100 * MIB
    saved.unlink()


def test_an_endless_error_is_cut(solve, server):
    server.head = "400 Bad Request"
    assert len(solve(lambda: repeat("a" * MIB)).message) < 2000


def test_endless_pings_meet_the_deadline(solve):
    assert "Raise --deadline" in solve(reply(repeat(event("ping"))), "--deadline=0.2").message


def test_formula_in_a_report(solve, limits, tmp_path):
    most = limits["Formula in a report"]
    for size, typeset in ((most - 1, True), (most + 1, False)):
        text = block(type="text", text=rf"\({'x' * size}\)")
        page = (tmp_path / solve(reply(text), "--format=html").report).read_text()
        assert "x" * size in page
        assert ('class="math">xxx' in page) == typeset


def test_nesting_in_a_report(solve, limits, tmp_path):
    text = block(type="text", text=">" * 100_000 + " deep")
    page = (tmp_path / solve(reply(text), "--format=html").report).read_text()
    assert page.count("<blockquote>") == limits["Nesting of Markdown in a report"]
    assert "deep</code>" in page


def test_nesting_on_the_terminal(run, server, limits):
    most = limits["Nesting of a formula on the terminal"]
    for depth, typeset in ((most, True), (most + 1, False)):
        formula = "{" * (depth - 1) + r"\pi" + "}" * (depth - 1)
        server.reply = reply(block(type="text", text=rf"\boxed{{{formula}}}"))
        screen, terminal = pty.openpty()
        run("?", "--no-check", terminal=terminal)
        shown = os.read(screen, 4096).decode().partition("Answer:")[2]
        os.close(terminal)
        os.close(screen)
        assert ("π" in shown, formula in shown) == (typeset, not typeset)


def test_question(solve, run, server, limits):
    most = limits["Question, or one problem of a file"]
    assert len(solve(reply(ANSWER), stdin=["a" * most]).problem) == most
    for past in (["a" * (most + 1)], repeat("a" * 1000)):
        done = run("-", stdin=past)
        assert (done.status, server.requests) == (2, 1)
        assert "longer than 1 MiB" in done.err


@pytest.mark.parametrize(
    ("row", "start"),
    [
        ("Attached picture", b"GIF89a"),
        ("Attached PDF", b"%PDF-"),
        ("Attached data", b"a"),
    ],
)
def test_attachment(solve, run, server, limits, tmp_path, row, start):
    with (tmp_path / "attached").open("wb", buffering=0) as file:
        file.write(start)
        file.truncate(limits[row])
        assert solve(reply(ANSWER), "--attach=attached", memory=512).answer == "1"
        file.truncate(limits[row] + 1)
    done = run("?", "--attach=attached")
    assert (done.status, server.requests) == (2, 1)
    assert "the limit is" in done.err
