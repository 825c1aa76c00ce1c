"""The one way in which the engine says no."""


class Declined(Exception):
    """The engine will not answer; the message is a plain sentence that says why."""
