"""The bubblewrap backend. Linux only.

`launcher` runs on the host, and forks a `monitor` for each sandbox. Neither runs a model's code.
The monitor has `supervisor` started as process 1 of the sandbox, which then takes requests straight
from the application: by bubblewrap, or as a fork of the warm `template`.
"""
