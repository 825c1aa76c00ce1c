"""The program's side of the protocol: a JSON request a line, and a reply to each."""

import base64
import json
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from mathsolver_sandbox.protocol import Failure, Message, encode, error_reply

PROTOCOL = 1
LONGEST_OUTPUT = 32 << 20
USUAL_IMAGE = "mathsolver-sandbox"
IMAGE_GUIDE = "docs/reference/sandbox-image.md in mathsolver's source"


class Gone(Failure):
    """There is no such sandbox, so the request did nothing."""

    def __init__(self) -> None:
        super().__init__("gone", "The sandbox has expired or was deleted.")


class Fatal(Failure):
    """Nothing will work until the user has done what the message says."""

    def __init__(self, message: str) -> None:
        super().__init__("fatal", message)


class Unsupported(Failure):
    def __init__(self) -> None:
        super().__init__("unsupported", "This backend has no such operation.")


@dataclass(frozen=True)
class Settings:
    endpoint: str
    image: str
    network: bool
    limits: dict[str, int]
    """`memory` and `disk` in MiB, and `processes`."""


class Bridge(ABC):
    """One provider. It is made for `hello`, and each method serves the operation of its name."""

    blocks_network = True
    ttl = "renewable"

    @abstractmethod
    def create(self, name: str, ttl: int) -> None: ...

    @abstractmethod
    def find(self, name: str) -> None: ...

    @abstractmethod
    def execute(self, name: str, command: str, timeout: int) -> Message: ...

    @abstractmethod
    def delete(self, name: str) -> None: ...

    def renew(self, name: str, ttl: int) -> None:
        raise Unsupported

    def upload(self, name: str, path: str, offset: int, data: bytes) -> None:
        raise Unsupported

    def explain(self, error: Exception) -> Exception:
        """The failure to report for an exception of the provider's SDK."""
        return error

    def perform(self, request: Message) -> Message:
        operation, name = request["op"], request.get("name", "")
        if operation == "execute":
            return self.execute(name, request["command"], request["timeout"])
        if operation == "upload":
            self.upload(name, request["path"], request["offset"], base64.b64decode(request["data"]))
        elif operation in ("create", "renew"):
            getattr(self, operation)(name, request["ttl"])
        elif operation in ("find", "delete"):
            getattr(self, operation)(name)
        else:
            raise Unsupported
        return {}


def execution(output: bytes, exit_code: int | None) -> Message:
    return {
        "output": output[:LONGEST_OUTPUT].decode(errors="replace"),
        "exit_code": exit_code,
        "truncated": len(output) > LONGEST_OUTPUT,
    }


def require_https(url: str) -> None:
    """For an address that is about to be given a credential."""
    import ipaddress
    from urllib.parse import urlsplit

    parts = urlsplit(url)
    try:
        is_loopback = ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        is_loopback = parts.hostname == "localhost"
    is_plain = "@" not in parts.netloc and "\\" not in parts.netloc  # Parsers differ on these.
    if not is_plain or not (parts.scheme == "https" or (parts.scheme == "http" and is_loopback)):
        raise Fatal(
            f"The credential is not sent to {parts.scheme}://{parts.hostname or ''}. Give an "
            "https:// address with no user name in it (http:// is only for loopback)."
        )


def missing_sdk(package: str, error: ImportError) -> Fatal:
    return Fatal(
        f"It needs the Python package {package} ({error}). Install it with: "
        f"{sys.executable} -m pip install --upgrade {package}"
    )


def announce_wait(subject: str) -> None:
    """Only seen if no reply comes in time: the error then quotes it."""
    print(f"Waiting for {subject}. Check the address, or raise --timeout.", file=sys.stderr)


def answer_requests(answer: Callable[[Message], Message]) -> None:
    # Whatever an SDK or a child prints must not be taken for a reply.
    with open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        for line in sys.stdin.buffer:
            request = json.loads(line)
            try:
                reply = answer(request)
            except Exception as error:
                reply = error_reply(error)
            replies.write(encode({**reply, "id": request["id"]}))
            replies.flush()


def serve(make: Callable[[Settings], Bridge]) -> None:
    bridge: Bridge | None = None

    def answer(request: Message) -> Message:
        nonlocal bridge
        if bridge is None:
            fields = ("endpoint", "image", "network", "limits")
            bridge = make(Settings(*(request[field] for field in fields)))
            promises = {"blocks_network": bridge.blocks_network, "ttl": bridge.ttl}
            return {"protocol": PROTOCOL, **promises}
        try:
            return bridge.perform(request)
        except Exception as error:
            raise bridge.explain(error) from None

    answer_requests(answer)
