"""The `python` tool: an interpreter that stays alive between commands.

A client (one per call) reaches the keeper through a Unix socket. The keeper has imported the slow
libraries and runs no model's code; it forks the worker that does, and a new one if that dies.
"""
