"""The panels of the chapter on the reader's own market."""
