"""Stands in for AgentCore's Code Interpreter, as botocore's model of the service describes it."""

import base64
import json
import struct
import threading
import zlib
from contextlib import suppress
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from urllib.parse import parse_qsl, urlsplit

from rig import HOST, Missing, Rig, is_alive, run

from mathsolver_sandbox.protocol import Failure

KEY_ID = "DUMMYKEYID"
PREFIX = "/code-interpreters/aws.codeinterpreter.v1/"


class Refusal(Exception):
    """The status and the name of the exception."""


def event(kind, payload):
    """One message of AWS's binary event stream."""
    fields = {":message-type": "event", ":event-type": kind, ":content-type": "application/json"}
    headers = b"".join(
        struct.pack(">B", len(name)) + name.encode() + struct.pack(">BH", 7, len(v)) + v.encode()
        for name, v in fields.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        url = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        asked = {"sessionId": self.headers["x-amzn-code-interpreter-session-id"], **body}
        asked.update(parse_qsl(url.query))
        status, headers = 200, {}
        try:
            if f"Credential={KEY_ID}/" not in self.headers["Authorization"]:
                raise Refusal(403, "UnrecognizedClientException")
            if not url.path.startswith(PREFIX):
                raise Refusal(404, "ResourceNotFoundException")
            reply = getattr(self.server.rig, url.path.rpartition("/")[2])(asked)
        except Refusal as refusal:
            status, headers["x-amzn-ErrorType"] = refusal.args
            reply = {"message": "Refused"}
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        with suppress(OSError):
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_PUT = do_GET = do_POST

    def log_message(self, *arguments):
        pass


class AgentCore(Rig):
    """Each method serves the route that ends in its name."""

    def __init__(self, folder):
        if not find_spec("boto3"):
            raise Missing("boto3 is not installed")
        super().__init__(folder)
        self._sessions = {}
        server = ThreadingHTTPServer(("127.0.0.1", 0), Exchange)
        server.rig = self
        server.handle_error = lambda *_: None  # A bridge is killed when its call is cancelled.
        self.endpoint = f"http://127.0.0.1:{server.server_port}"
        self.environment = {
            "AWS_ACCESS_KEY_ID": KEY_ID,
            "AWS_SECRET_ACCESS_KEY": "dummy-secret-access-key",
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": str(folder / "config"),
            "AWS_SHARED_CREDENTIALS_FILE": str(folder / "credentials"),
            "AWS_ENDPOINT_URL": self.endpoint,
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()

    def start(self, asked):
        self.requests.append(asked)
        session = f"session{len(self.requests)}"
        HOST.create(session, asked["sessionTimeoutSeconds"])
        self._sessions[session] = {
            "codeInterpreterIdentifier": "aws.codeinterpreter.v1",
            "sessionId": session,
            "name": asked["name"],
            "createdAt": datetime.now(timezone.utc).isoformat(),
        }
        return self._sessions[session]

    def get(self, asked):
        status = "READY" if is_alive(asked["sessionId"]) else "TERMINATED"
        return {**self._sessions[asked["sessionId"]], "status": status}

    def list(self, asked):
        """One to a page, to try the paging."""
        sessions = [self.get({"sessionId": session}) for session in [*self._sessions]]
        wanted = [session for session in sessions if session["status"] == asked["status"]]
        at = int(asked.get("nextToken", 0))
        more = {"nextToken": str(at + 1)} if wanted[at + 1 :] else {}
        return {"items": wanted[at : at + 1], **more}

    def stop(self, asked):
        try:
            HOST.delete(asked["sessionId"])
        except Failure:
            raise Refusal(409, "ConflictException") from None
        return self._sessions[asked["sessionId"]]

    def invoke(self, asked):
        session, arguments = asked["sessionId"], asked["arguments"]
        if not is_alive(session):
            raise Refusal(400, "ValidationException")
        if asked["name"] == "writeFiles":
            for file in arguments["content"]:
                assert not file["path"].startswith("/")
                HOST.upload(
                    session, f"/home/sandbox/{file['path']}", 0, base64.b64decode(file["blob"])
                )
            return event("result", {"content": [{"type": "text", "text": "Written"}]})
        output, code = run(session, ["sh", "-c", arguments["command"]])
        if self.faults.pop("lose_reply", False):
            raise Refusal(500, "InternalServerException")
        streams = {"stdout": output.decode(), "stderr": "", "exitCode": code}
        content = [{"type": "text", "text": output.decode()}]
        return event(
            "result", {"content": content, "structuredContent": streams, "isError": code != 0}
        )
