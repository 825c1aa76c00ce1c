"""The whole job on Anthropic's Python SDK. Arguments: a file of questions, how many at once, a
folder. It takes raw events, since `messages.stream()` is quadratic."""

import asyncio
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import httpx2
import uvloop
from anthropic import AsyncAnthropic, DefaultAioHttpClient


def publish(path: str, content: bytes) -> None:
    Path(path + ".draft").write_bytes(content)
    os.rename(path + ".draft", path)


async def download(client: AsyncAnthropic, file_id: str, stem: str) -> str:
    metadata, response = await asyncio.gather(
        client.files.retrieve_metadata(file_id), client.files.download(file_id)
    )
    publish(stem + metadata.filename, await response.read())
    return f"\n![]({stem + metadata.filename})"


async def solve(client: AsyncAnthropic, question: str, stem: str) -> None:
    events = await client.messages.create(
        model="claude-sonnet-5-6",
        max_tokens=32000,
        stream=True,
        messages=[{"role": "user", "content": question}],
        tools=[{"type": "code_execution_20260521", "name": "code_execution"}],
    )
    text, code, downloads = [], [], []
    async for event in events:
        if event.type == "content_block_delta":
            if event.delta.type == "text_delta":
                text.append(event.delta.text)
            elif event.delta.type == "input_json_delta":
                code.append(event.delta.partial_json)
        elif event.type == "content_block_start" and event.content_block.type.endswith("result"):
            for output in event.content_block.content.content:
                downloads.append(asyncio.create_task(download(client, output.file_id, stem)))
    text += await asyncio.gather(*downloads)
    report = f"# {question}\n{''.join(text)}\n```\n{''.join(code)}\n```\n"
    publish(stem + "report.md", report.encode())


async def lane(client: AsyncAnthropic, questions: Iterator[tuple[int, str]], folder: str) -> None:
    for number, question in questions:
        await solve(client, question, f"{folder}/{number}_")


async def main(file: str, jobs: str, folder: str) -> None:
    questions = enumerate(Path(file).read_text().split("\n"))
    limits = httpx2.Limits(max_connections=2000, max_keepalive_connections=2000)
    # The usual 5 s to connect is too short for a thousand handshakes at once.
    transport = DefaultAioHttpClient(limits=limits)
    async with AsyncAnthropic(http_client=transport, timeout=600) as client:
        await asyncio.gather(*(lane(client, questions, folder) for _ in range(int(jobs))))


uvloop.run(main(*sys.argv[1:]))
