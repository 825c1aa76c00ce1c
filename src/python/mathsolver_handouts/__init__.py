"""Makes LaTeX, PDF, Word and Jupyter documents out of a report. See docs/handouts.md."""
