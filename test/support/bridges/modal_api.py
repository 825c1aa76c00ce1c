"""Stands in for Modal's two gRPC services, built from the protos in its SDK."""

import asyncio
import base64
import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

from google.protobuf.json_format import MessageToDict
from google.protobuf.message_factory import GetMessageClass
from grpclib import GRPCError, Status
from grpclib.const import Cardinality, Handler
from grpclib.server import Server
from modal_proto import api_pb2, task_command_router_pb2
from rig import HOST, Rig, is_alive, run

from mathsolver_sandbox.protocol import Failure

TOKEN = {"x-modal-token-id": "ak-dummy", "x-modal-token-secret": "as-dummy-secret"}
CLAIMS = base64.urlsafe_b64encode(json.dumps({"exp": time.time() + 86400}).encode()).decode()
JWT = f"e30.{CLAIMS.rstrip('=')}.dummy"
PIECE = 1 << 18


class Modal(Rig):
    """A method named after a call gives its reply's fields, or a list of them for a stream."""

    def __init__(self, folder):
        super().__init__(folder)
        self._ids, self._idle_limits, self._runs = {}, {}, {}
        self._threads = ThreadPoolExecutor(64)
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.endpoint = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.environment = {
            "MODAL_TOKEN_ID": TOKEN["x-modal-token-id"],
            "MODAL_TOKEN_SECRET": TOKEN["x-modal-token-secret"],
            "MODAL_CONFIG_PATH": str(folder / "modal.toml"),
            "MODAL_SERVER_URL": self.endpoint,
        }
        threading.Thread(target=asyncio.run, args=(self._listen(listener),), daemon=True).start()

    async def _listen(self, listener):
        server = Server([self])
        await server.start(sock=listener)
        await server.wait_closed()

    def __mapping__(self):
        return {
            f"/{service.full_name}/{method.name}": Handler(
                self._handler(method.name, GetMessageClass(method.output_type), module is api_pb2),
                Cardinality((method.client_streaming, method.server_streaming)),
                GetMessageClass(method.input_type),
                GetMessageClass(method.output_type),
            )
            for module in (api_pb2, task_command_router_pb2)
            for service in module.DESCRIPTOR.services_by_name.values()
            for method in service.methods
            if hasattr(self, method.name)
        }

    def _handler(self, name, reply_type, needs_token):
        async def handle(stream):
            request = await stream.recv_message()
            wanted = TOKEN if needs_token else {"authorization": f"Bearer {JWT}"}
            if any(stream.metadata.get(key) != value for key, value in wanted.items()):
                raise GRPCError(Status.UNAUTHENTICATED, "Token not found")
            loop = asyncio.get_running_loop()
            replies = await loop.run_in_executor(self._threads, getattr(self, name), request)
            for fields in replies if isinstance(replies, list) else [replies]:
                await stream.send_message(reply_type(**fields))

        return handle

    def AuthTokenGet(self, request):
        return {"token": JWT}

    def AppGetOrCreate(self, request):
        return {"app_id": "ap-1"}

    def EnvironmentGetOrCreate(self, request):
        return {"environment_id": "en-1", "metadata": {"name": "main"}}

    def ImageGetByTag(self, request):
        if "mathsolver-sandbox" not in request.tag:
            raise GRPCError(Status.NOT_FOUND, "No such image")
        return {"image_id": "im-1"}

    def SandboxCreateV2(self, request):
        wanted = request.definition
        self.requests.append(MessageToDict(wanted, preserving_proto_field_name=True))
        if is_alive(self._ids.get(wanted.name, "none")):
            raise GRPCError(Status.ALREADY_EXISTS, "The name is taken")
        sandbox = self._ids[wanted.name] = f"sb-{len(self.requests):026}"
        self._idle_limits[sandbox] = wanted.idle_timeout_secs
        HOST.create(sandbox, wanted.idle_timeout_secs)
        return {"sandbox_id": sandbox, "task_id": sandbox, "metadata": {"app_id": "ap-1"}}

    def SandboxGetByName(self, request):
        if not is_alive(sandbox := self._ids.get(request.name, "none")):
            raise GRPCError(Status.NOT_FOUND, "No such sandbox")
        return {"sandbox": {"sandbox": {"id": sandbox, "metadata": {"app_id": "ap-1"}}}}

    def SandboxGetFromName(self, request):
        raise GRPCError(Status.NOT_FOUND, "No such sandbox of the older kind")

    def SandboxWaitV2(self, request):
        ended = {"status": api_pb2.GenericResult.GENERIC_STATUS_TERMINATED}
        return {} if is_alive(request.sandbox_id) else {"result": ended}

    def SandboxGetTaskIdV2(self, request):
        return {"task_id": request.sandbox_id}

    def SandboxGetCommandRouterAccess(self, request):
        return {"url": self.endpoint, "jwt": JWT}

    def SandboxTerminateV2(self, request):
        with suppress(Failure):
            HOST.delete(request.sandbox_id)
        return {}

    def TaskExecStart(self, request):
        try:
            HOST.renew(request.task_id, self._idle_limits[request.task_id])
        except Failure:
            raise GRPCError(Status.NOT_FOUND, "The task has ended") from None
        started = SimpleNamespace(request=request, stdin=b"", done=threading.Event())
        self._runs.setdefault(request.exec_id, started)
        if self.faults.pop("lose_reply", False):
            raise GRPCError(Status.UNAVAILABLE, "The connection was lost")
        return {}

    def TaskExecStdinWrite(self, request):
        started = self._runs[request.exec_id]
        started.stdin = started.stdin[: request.offset] + request.data
        if request.eof:
            self._threads.submit(self._run, started)
        return {}

    def _run(self, started):
        asked = started.request
        started.output, started.code = b"", 137
        with suppress(Failure):
            ran = run(asked.task_id, asked.command_args, started.stdin, asked.timeout_secs)
            started.output, started.code = ran
        started.done.set()

    def TaskExecStdioRead(self, request):
        (started := self._runs[request.exec_id]).done.wait(600)
        places = range(request.offset, len(started.output), PIECE)
        return [{"data": started.output[at : at + PIECE]} for at in places]

    def TaskExecWait(self, request):
        (started := self._runs[request.exec_id]).done.wait(600)
        return {"code": started.code}
