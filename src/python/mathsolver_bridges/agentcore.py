"""`--sandbox agentcore`: the Code Interpreter of Amazon Bedrock AgentCore, on boto3."""

import os
import shlex
from typing import Any

from mathsolver_sandbox.protocol import Failure, Message

from .bridge import Bridge, Fatal, Gone, Settings, execution, missing_sdk, require_https, serve
from .shell_bridge import store_command

_USUAL_INTERPRETER = "aws.codeinterpreter.v1"
_LONGEST_LIFE = 8 * 3600
_REFUSALS = (
    *("AccessDeniedException", "UnrecognizedClientException"),
    *("InvalidSignatureException", "ExpiredTokenException"),
)
# The service has not said which of these an ended session gives.
_MAYBE_ENDED = ("ResourceNotFoundException", "ValidationException", "ConflictException")


class AgentCore(Bridge):
    blocks_network = False  # Even its sandbox mode reaches S3.
    ttl = "fixed"

    def __init__(self, settings: Settings) -> None:
        try:
            import boto3
            from botocore import config, exceptions
        except ImportError as error:
            raise missing_sdk("boto3", error) from None
        self._errors = exceptions
        self._target = {"codeInterpreterIdentifier": settings.image or _USUAL_INTERPRETER}
        self._sessions: dict[str, str] = {}

        url = settings.endpoint if "://" in settings.endpoint else None
        region = (None if url else settings.endpoint) or os.environ.get("AWS_REGION") or None
        if url:
            require_https(url)

        def connect(**choices: Any) -> Any:
            chosen = config.Config(**choices)
            return session.client("bedrock-agentcore", endpoint_url=url, config=chosen)

        try:
            session = boto3.Session(region_name=region)
            self._client = connect(retries={"mode": "standard"})
            # boto3 would send a command again after a lost connection or a server's error.
            self._single_shot = connect(retries={"total_max_attempts": 1}, read_timeout=None)
        except exceptions.UnknownServiceError:
            raise missing_sdk("boto3", ImportError("this one is too old")) from None
        except exceptions.NoRegionError:
            raise Fatal("AgentCore needs a region. Set AWS_REGION.") from None
        require_https(self._client.meta.endpoint_url)
        if session.get_credentials() is None:
            raise Fatal(
                "AgentCore needs AWS credentials. Set AWS_ACCESS_KEY_ID and "
                "AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
            )

    def _code(self, error: Exception) -> str:
        is_reply = isinstance(error, self._errors.ClientError)
        return str(getattr(error, "response", {})["Error"].get("Code")) if is_reply else ""

    def explain(self, error: Exception) -> Exception:
        if self._code(error) in _REFUSALS:
            return Fatal(
                "AWS refused the credentials. See that they are current, and that they allow "
                f"InvokeCodeInterpreter and the CodeInterpreterSession actions. AWS said: {error}"
            )
        return error

    def create(self, name: str, ttl: int) -> None:
        started = self._client.start_code_interpreter_session(
            **self._target, name=name, sessionTimeoutSeconds=min(ttl, _LONGEST_LIFE)
        )
        self._sessions[name] = started["sessionId"]

    def _named(self, name: str) -> list[str]:
        """Names are not unique. The oldest comes first, so that everybody picks the same."""
        found: list[Message] = []
        page: Message = {}
        while True:
            listed = self._client.list_code_interpreter_sessions(
                **self._target, status="READY", maxResults=100, **page
            )
            found += [item for item in listed["items"] if item.get("name") == name]
            if not listed.get("nextToken"):
                return [item["sessionId"] for item in sorted(found, key=lambda i: i["createdAt"])]
            page = {"nextToken": listed["nextToken"]}

    def find(self, name: str) -> None:
        self._sessions.pop(name, None)
        if not (sessions := self._named(name)):
            raise Gone
        self._sessions[name] = sessions[0]

    def _invoke(self, name: str, tool: str, arguments: Message) -> Message:
        if name not in self._sessions:
            self.find(name)
        try:
            response = self._single_shot.invoke_code_interpreter(
                **self._target, sessionId=self._sessions[name], name=tool, arguments=arguments
            )
        except self._errors.ClientError as error:
            if self._code(error) in _MAYBE_ENDED:
                self.find(name)
            raise
        results: list[Message] = [e["result"] for e in response["stream"] if "result" in e]
        if not results:
            raise Failure("failed", "AgentCore's reply ended before it gave a result.")
        return results[-1]

    def execute(self, name: str, command: str, timeout: int) -> Message:
        result = self._invoke(name, "executeCommand", {"command": command})
        streams = result.get("structuredContent", {})
        output = streams.get("stdout", "") + streams.get("stderr", "")
        output = output or "".join(block.get("text", "") for block in result["content"])
        if "exitCode" not in streams and result.get("isError"):
            raise Failure("failed", f"AgentCore could not run the command: {output}")
        return execution(output.encode(errors="replace"), streams.get("exitCode"))

    def upload(self, name: str, path: str, offset: int, data: bytes) -> None:
        # Only relative paths are documented, so the piece goes by way of the working folder.
        piece = f".mathsolver-upload-{os.urandom(8).hex()}"
        self._invoke(name, "writeFiles", {"content": [{"path": piece, "blob": data}]})
        store = f"{shlex.join(store_command(path, offset))} <{piece}"
        stored = self.execute(name, f"{store} && rm {piece} || {{ rm -f {piece}; false; }}", 0)
        if stored["exit_code"] != 0:
            raise Failure("failed", stored["output"])

    def delete(self, name: str) -> None:
        # One that has only just started may not be listed yet.
        known = [self._sessions.pop(name)] if name in self._sessions else []
        stopped = [self._stop(session) for session in {*known, *self._named(name)}]
        if not any(stopped):
            raise Gone

    def _stop(self, session: str) -> bool:
        try:
            self._client.stop_code_interpreter_session(**self._target, sessionId=session)
        except self._errors.ClientError as error:
            if self._code(error) not in _MAYBE_ENDED or self._is_ready(session):
                raise
            return False
        return True

    def _is_ready(self, session: str) -> bool:
        try:
            found = self._client.get_code_interpreter_session(**self._target, sessionId=session)
        except self._client.exceptions.ResourceNotFoundException:
            return False
        return bool(found.get("status") == "READY")


def main() -> None:
    serve(AgentCore)
