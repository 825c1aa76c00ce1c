"""Solves with a model, by running the mathsolver program."""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ._errors import Error, InvalidInput
from ._escapes import refuse_lost_backslash
from ._inputs import required
from ._processes import POLL_SECONDS, Child
from ._results import Solution, from_json
from ._settings import MEMORY, TIMEOUT, Settings

_BAD_INPUT = 2


def find_program() -> str:
    """That of this environment, even if it is not activated, or else the one on PATH."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    folders = [*(sysconfig.get_path("scripts", scheme) for scheme in schemes), *os.get_exec_path()]
    for folder in filter(os.path.isabs, folders):
        if found := shutil.which(os.path.join(folder, "mathsolver")):
            return found
    raise Error(
        f"A model is used through the mathsolver program, which is not in {folders[0]} or on PATH. "
        "Install it as docs/install.md says, or give no model, provider or base_url, and the "
        "formula engine answers.",
        "not_found",
    )


def _flags(name: object, value: object) -> list[str]:
    """A value is joined to its flag, so that it is never read as another flag."""
    if not (isinstance(name, str) and re.fullmatch("[a-z]+([-_][a-z]+)*", name)):
        raise InvalidInput("Name each option as its flag, with no dashes in front: max_tokens.")
    if name.endswith(("key", "token")):
        raise InvalidInput(
            "A credential is no option, since other users can see a command line. Set its "
            "provider's variable, such as ANTHROPIC_API_KEY."
        )
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, (list, tuple)):
        return [word for item in value for word in _flags(name, item)]
    text = json.dumps(dict(value)) if isinstance(value, Mapping) else str(value)
    if not text or "\0" in text:
        raise InvalidInput(f"The value of {name} is empty, or holds a NUL. Give one, or None.")
    return [f"{flag}={text}"]


def _with_whole_paths(result: dict[str, Any]) -> dict[str, Any]:
    """They must still open after the caller has changed its folder."""
    places = [(result, "report"), (result, "record"), *((file, "path") for file in result["files"])]
    for holder, name in places:
        holder[name] = holder[name] and os.path.abspath(holder[name])
    return result


@dataclass(frozen=True)
class Program:
    command: list[str]
    environment: dict[str, str]
    settings: Settings

    def _run(self, question: str) -> tuple[int, bytes, str]:
        temporary = tempfile.TemporaryFile
        with temporary() as given, temporary() as printed, temporary() as said:
            given.write(question.encode())
            given.seek(0)
            try:
                child = Child(self.command, self.environment, (given, printed, said), True)
            except OSError as error:
                raise Error(f"{self.command[0]} cannot be run: {error.strerror}.") from None
            try:
                while child.process.returncode is None:
                    self.settings.raise_if_cancelled()
                    with suppress(subprocess.TimeoutExpired):
                        child.process.wait(POLL_SECONDS)
            finally:
                child.end()
                child.close()
            printed.seek(0)
            said.seek(0)
            return child.process.returncode, printed.read(), said.read().decode(errors="replace")

    def solve(self, question: object) -> Solution:
        refuse_lost_backslash(question, "question")
        status, printed, said = self._run(required(question, "question"))
        for notice in re.findall("^⚠ (.*)", said, re.MULTILINE):
            warnings.warn(notice, stacklevel=3)
        with suppress(ValueError, KeyError, TypeError):
            return from_json(Solution, _with_whole_paths(json.loads(printed)))
        message = said.strip()[-2000:] or f"{self.command[0]} gave no result (status {status})."
        raise InvalidInput(message) if status == _BAD_INPUT else Error(message)


def program_for(
    model: str | None,
    provider: str | None,
    base_url: str | None,
    options: Mapping[str, object],
    settings: Settings,
) -> Program:
    chosen: dict[str, object] = {
        "model": model,
        "provider": provider,
        "math_timeout": None if settings.timeout == TIMEOUT else settings.timeout,
        "math_memory": None if settings.memory == MEMORY else settings.memory,
        **settings.conventions,
    }
    flags = [word for pair in (*chosen.items(), *options.items()) for word in _flags(*pair)]
    environment = dict(os.environ)
    if base_url is not None:  # It may hold a password.
        environment["MATHSOLVER_BASE_URL"] = required(base_url, "base URL")
    command = [find_program(), "solve", "-", "--json", "--engine=model", *flags]
    return Program(command, environment, settings)
