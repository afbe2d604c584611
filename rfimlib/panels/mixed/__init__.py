"""The panels of the chapter on mixed and noisy crowds."""
