"""Entries, the position, the sequence of play, movement and the replay. Knows no game."""
