"""Hex coordinates, names and exact lines. Knows no game."""
