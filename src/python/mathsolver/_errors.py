"""What the package raises."""


class Error(Exception):
    """The message names the cause and the remedy. `kind` is as in the program's JSON."""

    def __init__(self, message: str, kind: str = "internal") -> None:
        super().__init__(message)
        self.kind = kind


class InvalidInput(Error, ValueError):
    """A question, an answer or an option that cannot be used."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "invalid_input")


class Cancelled(BaseException):
    """Ends a thread's share of a call that was interrupted in another thread."""
