"""A formula is parsed against an allow-list, and each format is written from its tree."""
