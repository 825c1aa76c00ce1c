"""The functions whose source is shown in a report's script, because they are what ran.

A recipe is short, reads well on its own, and uses only the libraries, other recipes and constants
of its own module.
"""
