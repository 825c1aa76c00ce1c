"""Stand-ins on loopback for the sandbox providers. `python -m providers NAME FOLDER` serves one."""
