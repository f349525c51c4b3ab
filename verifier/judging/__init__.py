"""Replays a loaded file, and gives its report or answers questions about it."""
