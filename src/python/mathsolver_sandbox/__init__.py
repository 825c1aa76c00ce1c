"""What runs inside a sandbox, on any backend. `local` is the bubblewrap backend itself.

Only the standard library is required.
"""
