"""Argument checks, limits, random streams and shared types."""
