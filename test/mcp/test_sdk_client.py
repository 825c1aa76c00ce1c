"""`mathsolver mcp` as the official SDK's client sees it. That validates every result's shape."""

import asyncio
import base64
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp_types.version import LATEST_HANDSHAKE_VERSION, LATEST_PROTOCOL_VERSION

PATIENCE = 120
MODEL = ("--model", "claude-sonnet-5-6")
WORDS = "Ann has two pears, and Ben gives her two more. How many has she now?"


@pytest.fixture
def connect(built, environment, folder):
    def run(scenario, *flags, mode="auto"):
        server = StdioServerParameters(
            command=built("mathsolver"), args=["mcp", *flags], env=environment, cwd=folder
        )

        async def main():
            async with Client(server, mode=mode) as client:
                await asyncio.wait_for(scenario(client), PATIENCE)

        asyncio.run(main())

    return run


def taken(queue):
    return asyncio.to_thread(queue.get, timeout=PATIENCE)


async def fields(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    assert result.structured_content["summary"] in result.content[0].text
    return result.structured_content


@pytest.mark.parametrize(
    ("mode", "version"), [("auto", LATEST_PROTOCOL_VERSION), ("legacy", LATEST_HANDSHAKE_VERSION)]
)
def test_each_era_lists_and_calls(connect, mode, version):
    async def scenario(client):
        assert client.protocol_version == version
        assert "unchecked" in client.instructions
        tools = (await client.list_tools()).tools
        assert {tool.name: tool.input_schema["required"] for tool in tools} == {
            "solve": ["question"],
            "check": ["question"],
            "grade": ["expected", "given"],
        }
        assert all(tool.output_schema and tool.annotations.read_only_hint for tool in tools)
        assert (
            max(len(text) for text in [client.instructions, *(t.description for t in tools)]) < 2048
        )
        assert (await fields(client, "grade", expected=r"\frac{5}{8}", given="0.625"))["correct"]

    connect(scenario, mode=mode)


def test_the_tools_with_a_key_that_only_lies_about(connect, environment, folder, held_model):
    config = Path(environment["HOME"], ".config/mathsolver/config.toml")
    config.parent.mkdir(parents=True)
    config.write_text('engine = "model"\nmodel = "a"\nsecond-opinion = "on"\nout = "reports"\n')
    environment |= {"MATHSOLVER_MODEL": "b", "MATHSOLVER_OUT": "more"}
    held_model.may_answer.set()

    async def verdict(client, question, answer):
        return (await fields(client, "check", question=question, answer=answer))["verdict"]

    async def scenario(client):
        solved = await fields(client, "solve", question="solve x^2 = 2x")
        assert (solved["verdict"], solved["model"], solved["report"]) == ("verified", None, None)
        assert await verdict(client, "solve x^2 = 2x", solved["answer"]) == "verified"
        assert await verdict(client, "solve x^2 = 2x", 2) == "refuted"
        assert await verdict(client, WORDS, "4") == "unchecked"

        both = await fields(client, "check", question="2 + 2", answer="4", working="2 + 2 = 5")
        assert (both["verdict"], both["steps"]["false"][0]["line"]) == ("verified", 1)
        assert "WRONG" in both["summary"]
        lines = await fields(client, "check", working="12 * 3 = 36")
        assert (lines["verdict"], lines["steps"]["tested"]) == ("unchecked", 1)

        thirds = {"expected": "2/3", "given": "0.667"}
        assert (await fields(client, "grade", **thirds))["correct"] is False
        assert (await fields(client, "grade", **thirds, tolerance=0.01))["correct"] is True
        assert (await fields(client, "grade", expected="2", given=r"\frac{"))["correct"] is None

        _, image = (await client.call_tool("solve", {"question": "plot x^2"})).content
        assert image.mime_type == "image/png"
        assert base64.b64decode(image.data).startswith(b"\x89PNG")

        declined = await client.call_tool("solve", {"question": WORDS})
        assert declined.is_error
        assert "`check`" in declined.content[0].text
        assert "API_KEY" not in declined.model_dump_json()

    connect(scenario)
    assert held_model.asked.empty()
    assert list(folder.iterdir()) == []


def test_the_questions_that_the_model_is_shown_are_answered(connect):
    async def scenario(client):
        solve = (await client.list_tools()).tools[0]
        examples = solve.input_schema["properties"]["question"]["description"].split('"')[1::2]
        assert len(examples) > 3
        for question in examples:
            assert (await fields(client, "solve", question=question))["verdict"] == "verified"

    connect(scenario)


def test_wrong_arguments_are_errors_that_a_model_can_mend(connect):
    async def scenario(client):
        for tool, arguments, complaint in [
            ("solve", {}, "`question` is missing"),
            ("solve", {"question": " "}, "`question` is empty"),
            ("solve", {"problem": "1"}, "`problem` is unknown. `solve` takes question"),
            ("solve", {"question": "1" * (2**20 + 1)}, "longer than 1 MiB"),
            ("check", {"question": "1/2"}, "nothing to test"),
            ("check", {"question": "1/2", "answer": 0.5}, "`answer` must be a string"),
            ("check", {"question": "1/2", "answer": "\frac12"}, r"Write \\frac"),
            ("grade", {"expected": "1", "given": "1", "tolerance": "1%"}, "must be a number"),
            ("grade", {"expected": "1", "given": "1", "tolerance": 5}, "give 0.01"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert complaint in result.content[0].text

    connect(scenario)


def test_out_stores_and_still_shows_the_plot(connect, folder):
    async def scenario(client):
        result = await client.call_tool("solve", {"question": "plot x^2"})
        [file] = result.structured_content["files"]
        assert Path(file["path"]).read_bytes() == base64.b64decode(result.content[1].data)
        assert Path(result.structured_content["report"]).parent == folder / "kept/reports"

    connect(scenario, "--out", "kept")


def test_calls_overlap_wait_report_progress_and_are_cancelled(connect, held_model, folder):
    async def scenario(client):
        assert not (await client.list_tools()).tools[0].annotations.read_only_hint
        beats = [asyncio.Queue() for _ in range(3)]

        def start(number):
            async def on_progress(progress, _total, message):
                beats[number].put_nowait((progress, message))

            return asyncio.create_task(
                client.call_tool("solve", {"question": "2 + 2"}, progress_callback=on_progress)
            )

        calls = []
        for number in range(2):
            calls.append(start(number))
            await taken(held_model.asked)
        calls.append(start(2))
        assert await beats[2].get() == (1, "waiting for earlier calls")
        assert [(await beats[0].get())[0] for _ in range(2)] == [1, 2]
        assert (await fields(client, "grade", expected="1", given="1"))["correct"]
        assert held_model.asked.empty()

        calls[0].cancel()
        await taken(held_model.left)
        await taken(held_model.asked)
        held_model.may_answer.set()
        for result in await asyncio.gather(*calls[1:]):
            assert result.structured_content["answer"] == "4"
            assert result.structured_content["verdict"] == "verified"

    connect(scenario, *MODEL, "--jobs", "2")
    assert list(folder.iterdir()) == []
