"""The `rfimlib` command and its server."""
