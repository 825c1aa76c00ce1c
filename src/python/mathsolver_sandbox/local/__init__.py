"""The bubblewrap backend. Linux only.

`launcher` runs on the host and never runs a model's code. It starts `supervisor` as process 1 of
the sandbox, which then takes requests straight from the application.
"""
