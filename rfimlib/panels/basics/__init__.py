"""The start page and chapters 1 to 3."""
