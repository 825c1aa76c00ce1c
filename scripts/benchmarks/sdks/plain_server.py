"""The replies of sdks/server, sent as a simple Python server sends them: HTTP/1.1 only, with a
chunk, a TLS record and a packet for each event.

Arguments: that server's URL, and its authority's certificate. It prints its own URL, and ends
when its standard input closes.
"""

import asyncio
import contextlib
import functools
import os
import re
import ssl
import sys
import urllib.request

SETTING = re.compile(rb"[a-z]+=\d+")


@functools.cache
def original(path: str, body: bytes | None = None) -> tuple[str, bytes]:
    """The content type and the body that the other server gives."""
    trust = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=sys.argv[2]))
    opener = urllib.request.build_opener(trust, urllib.request.ProxyHandler({}))
    with opener.open(sys.argv[1] + path, body) as response:
        return response.headers["content-type"], response.read()


@functools.cache
def chunks(settings: bytes) -> list[bytes]:
    events = original("/v1/messages", settings)[1].split(b"\n\n")[:-1]
    return [b"%x\r\n%s\n\n\r\n" % (len(event) + 2, event) for event in events]


def head(content_type: str, framing: str) -> bytes:
    return f"HTTP/1.1 200 OK\r\ncontent-type: {content_type}\r\n{framing}\r\n\r\n".encode()


async def stream(body: bytes, out: asyncio.StreamWriter) -> None:
    settings = dict(setting.split(b"=") for setting in SETTING.findall(body))
    pace = int(settings.pop(b"pace")) / 1000
    out.write(head("text/event-stream", "transfer-encoding: chunked"))
    for chunk in chunks(b" ".join(map(b"=".join, settings.items()))):
        out.write(chunk)
        await out.drain()
        if pace:
            await asyncio.sleep(pace)
    out.write(b"0\r\n\r\n")


async def send_file(path: str, out: asyncio.StreamWriter) -> None:
    name, latency, rest = re.split(r"_(\d+)(?=/|$)", path)
    await asyncio.sleep(int(latency) / 1000)
    content_type, content = original(f"{name}_0{rest}")
    out.write(head(content_type, f"content-length: {len(content)}") + content)


async def serve(incoming: asyncio.StreamReader, out: asyncio.StreamWriter) -> None:
    with contextlib.suppress(asyncio.IncompleteReadError, OSError), contextlib.closing(out):
        while True:
            request = (await incoming.readuntil(b"\r\n\r\n")).decode()
            if length := re.search(r"(?im)^content-length: *([1-9]\d*)", request):
                await stream(await incoming.readexactly(int(length[1])), out)
            else:
                await send_file(request.split()[1].partition("?")[0], out)


async def main() -> None:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    identity = os.memfd_create("identity")
    os.write(identity, original("/identity")[1])
    context.load_cert_chain(f"/proc/self/fd/{identity}")
    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context, backlog=4096)
    print(f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    await asyncio.to_thread(sys.stdin.read)


asyncio.run(main())
