"""`--sandbox modal`, on Modal's own SDK: its gRPC is not for direct use."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from mathsolver_sandbox.protocol import Failure

from .bridge import (
    IMAGE_GUIDE,
    LONGEST_OUTPUT,
    USUAL_IMAGE,
    Fatal,
    Gone,
    Settings,
    announce_wait,
    missing_sdk,
    require_https,
    serve,
)
from .programs import Finished
from .shell_bridge import SHORT_SECONDS, ShellBridge

if TYPE_CHECKING:
    import modal

_APP = "mathsolver"
_LONGEST_LIFE = 24 * 3600
_RESERVED_MIB = 128


class Modal(ShellBridge):
    def __init__(self, settings: Settings) -> None:
        if settings.endpoint:
            os.environ["MODAL_SERVER_URL"] = settings.endpoint
        try:
            import modal
            from modal.config import config
        except ImportError as error:
            raise missing_sdk("modal", error) from None
        if not hasattr(modal.Image, "from_name"):
            raise missing_sdk("modal", ImportError("this one is too old"))
        for url in config["server_url"].split(","):
            require_https(url.strip())
        self._sdk, self._settings = modal, settings
        self._known: dict[str, modal.Sandbox] = {}
        announce_wait(f"Modal at {config['server_url']}")
        try:
            modal.Client.from_env()
        except modal.exception.AuthError as error:
            raise _refused(error) from None

    def explain(self, error: Exception) -> Exception:
        errors = self._sdk.exception
        if isinstance(error, errors.AuthError | errors.PermissionDeniedError):
            return _refused(error)
        return error

    def create(self, name: str, ttl: int) -> None:
        image = self._settings.image or USUAL_IMAGE
        images = self._sdk.Image
        app = self._sdk.App.lookup(_APP, create_if_missing=True)
        try:
            self._known[name] = self._sdk.Sandbox.create(
                app=app,
                name=name,
                image=images.from_id(image) if image.startswith("im-") else images.from_name(image),
                block_network=not self._settings.network,
                memory=(_RESERVED_MIB, self._settings.limits["memory"]),
                idle_timeout=min(ttl, _LONGEST_LIFE),
                timeout=_LONGEST_LIFE,
            )
        except self._sdk.exception.AlreadyExistsError:
            self.find(name)
        except self._sdk.exception.NotFoundError as error:
            raise Fatal(
                f"Modal has no image {image}. Publish it as {IMAGE_GUIDE} shows, or name another "
                f"with --sandbox-image. Modal said: {error}"
            ) from None

    def find(self, name: str) -> None:
        self._known.pop(name, None)
        try:
            sandbox = self._sdk.Sandbox.from_name(_APP, name)
            if sandbox.poll() is not None:
                raise Gone
        except self._sdk.exception.NotFoundError:
            raise Gone from None
        self._known[name] = sandbox

    def run(self, name: str, arguments: list[str], stdin: bytes, timeout: int) -> Finished:
        if name not in self._known:
            self.find(name)
        errors = self._sdk.exception
        try:
            # The SDK's own retries carry one id, so the command starts once.
            process = self._known[name].exec(*arguments, timeout=timeout, text=False)
        except (errors.NotFoundError, errors.ConflictError):
            self.find(name)
            raise
        except (errors.ConnectionError, errors.ServiceError) as error:
            # An ended sandbox can look like this too. The next call will find that out.
            del self._known[name]
            raise Failure("failed", f"Modal could not be reached: {error}") from None
        process.stdin.write(stdin)
        process.stdin.write_eof()
        process.stdin.drain()
        output = bytearray()
        for piece in process.stdout:
            output += piece
            if len(output) > LONGEST_OUTPUT:
                return Finished(None, bytes(output))
        status = process.wait()
        return Finished(status if status >= 0 else None, bytes(output))

    def renew(self, name: str, ttl: int) -> None:
        """Any command starts the idle time again."""
        self.find(name)
        self.execute(name, "true", SHORT_SECONDS)

    def delete(self, name: str) -> None:
        self.find(name)
        self._known.pop(name).terminate()


def _refused(error: Exception) -> Fatal:
    return Fatal(
        "Modal did not accept a token. Set MODAL_TOKEN_ID and MODAL_TOKEN_SECRET, or run "
        f"`modal token new`. Modal said: {error}"
    )


def main() -> None:
    serve(Modal)
